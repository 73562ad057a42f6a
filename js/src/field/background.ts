/** The layers behind the poles: the axis, stems, field lines and previous-position markers. */

import { createSvg, h, setAttributes } from "../core/dom.ts";
import { formatFixed, formatSigned } from "../data/number-format.ts";
import type { Pair } from "../data/timeline.ts";
import type { FieldGeometry } from "./geometry.ts";
import { buildPairPath, buildSweepPath } from "./lines.ts";
import type { Pole } from "./pole.ts";

const STRENGTH_LEVEL_COUNT = 4;

/**
 * A weight update: a marker at `markerX`, and a label that extends from `text.x` to `text.side`.
 */
export interface WeightShift {
  y: number;
  change: number;
  markerX?: number;
  text?: { x: number; side: number };
}

/**
 * The nested spans let container queries hide "cluster", then the cluster's name, as space shrinks.
 */
function createClusterCaption(cluster: string, prefix: string, suffix: string): HTMLElement {
  const label = h("span", {}, ` ${cluster}`, h("span", {}, " cluster"), " ");
  return h("span", { "data-cluster": cluster }, prefix, label, suffix);
}

export class FieldBackground {
  private readonly axis = createSvg("line", { class: "urmc-axis" });
  private readonly ticks = createSvg("svg", { "aria-hidden": "true" });
  private readonly stems = ["negative", "positive"].map((cluster) =>
    createSvg("path", { class: "urmc-stems", "data-cluster": cluster }),
  );
  // Lines of equal force and strength share one path, so a sweep of 200 pairs needs few elements.
  private readonly lines = ["repel", "attract"].map((force) =>
    Array.from({ length: STRENGTH_LEVEL_COUNT }, (_, strength) =>
      createSvg("path", {
        class: "urmc-lines",
        "data-force": force,
        "stroke-width": 1 + strength * 0.2,
      }),
    ),
  );
  private readonly pulsePath = createSvg("path", { class: "urmc-sparks" });
  private readonly shifts = createSvg("g", { class: "urmc-shifts" });
  private readonly forceLabel = h("span", { class: "urmc-force" });
  private readonly tint = h("div", { class: "urmc-tint" });
  /** The header and footer, which cover the field lines and stay visible when the rows scroll. */
  private readonly marginElements = [
    h(
      "div",
      { class: "urmc-captions" },
      createClusterCaption("negative", "S", ""),
      this.forceLabel,
      createClusterCaption("positive", "", "N"),
    ),
    h("div", { class: "urmc-ticks" }, this.ticks),
  ];
  private zeroX = 0;
  /** The layers, from the back to the front. */
  readonly layers = [
    this.tint,
    createSvg("svg", { "aria-hidden": "true" }, this.axis, ...this.stems),
    createSvg("svg", { "aria-hidden": "true" }, ...this.lines.flat(), this.pulsePath),
    createSvg("svg", { "aria-hidden": "true" }, this.shifts),
    ...this.marginElements,
  ];

  drawAxis(geometry: FieldGeometry): void {
    const { margins, height } = geometry;
    this.zeroX = geometry.weightToX(0);
    for (const { style } of [this.tint, ...this.marginElements]) {
      style.setProperty("--urmc-zero", `${this.zeroX}px`);
    }
    for (const [index, { style }] of this.marginElements.entries())
      style.height = `${margins[index]}px`;
    setAttributes(this.axis, {
      x1: this.zeroX,
      x2: this.zeroX,
      y1: margins[0],
      y2: height - margins[1],
    });
    this.ticks.replaceChildren(
      ...geometry
        .computeTicks()
        .map((tick) =>
          createSvg("text", { x: geometry.weightToX(tick), y: 15 }, `${tick}`.replace("-", "−")),
        ),
    );
  }

  /** Show the force and r of `pair`, or only r if `isForceHidden`, as during a prediction. */
  setForceLabel(pair: Pick<Pair, "r" | "rule"> | undefined, isForceHidden = false): void {
    const force = pair?.rule.attracts ? "attract" : "repel";
    setAttributes(this.forceLabel, { "data-force": !isForceHidden && force });
    setAttributes(this.marginElements[0], { "data-pair": Boolean(pair) });
    const label = isForceHidden ? "" : pair?.r ? `${force} ` : "no force ";
    this.forceLabel.textContent = pair ? `${label}r = ${formatSigned(pair.r)}` : "";
  }

  drawShifts(shifts: WeightShift[]): void {
    const elements = shifts.flatMap(({ y, change, markerX, text }) => {
      const label = change > 0 ? `${formatFixed(change)} →` : `← ${formatFixed(-change)}`;
      const anchor = text?.side === 1 ? "start" : "end";
      return [
        markerX === undefined ? [] : createSvg("circle", { cx: markerX, cy: y, r: 7 }),
        text ? createSvg("text", { x: text.x, y: y + 4, "text-anchor": anchor }, label) : [],
      ].flat();
    });
    this.shifts.replaceChildren(...elements);
  }

  /**
   * Draw the stems and field lines at the poles' positions. `time` is the progress, from 0 to 1.
   */
  draw(poles: Pole[], pairs: Omit<Pair, "step">[], poleWidth: number, time: number): void {
    const stemPaths = ["", ""];
    for (const { position, isPositive } of poles) {
      stemPaths[Number(isPositive)] +=
        `M${this.zeroX.toFixed(1)} ${position.y.toFixed(1)}H${position.x.toFixed(1)}`;
    }
    for (const [index, d] of stemPaths.entries()) setAttributes(this.stems[index], { d });

    const isSinglePair = pairs.length === 1;
    const paths = this.lines.map((force) => force.map(() => ""));
    for (const { first, second, r, rule } of pairs) {
      const [firstPosition, secondPosition] = [poles[first].position, poles[second].position];
      if (r === 0) continue;
      const strength = Math.min(
        STRENGTH_LEVEL_COUNT - 1,
        Math.floor(Math.abs(r) * STRENGTH_LEVEL_COUNT),
      );
      const curveOffset =
        Math.sign(firstPosition.x - secondPosition.x || 1) * Math.min(26, 6 + 4 * (second - first));
      paths[Number(rule.attracts)][strength] += isSinglePair
        ? buildPairPath(firstPosition, secondPosition, r, poleWidth)
        : buildSweepPath(firstPosition, secondPosition, rule.attracts, curveOffset);
    }
    for (const [force, elements] of this.lines.entries()) {
      for (const [strength, element] of elements.entries()) {
        const opacity = isSinglePair
          ? 0.7
          : (0.25 + 0.2 * strength) * Math.min(1, 3.5 / pairs.length ** 0.5);
        setAttributes(element, { d: paths[force][strength], "stroke-opacity": opacity });
      }
    }
    setAttributes(this.pulsePath, {
      d: isSinglePair && time < 1 ? paths.flat().join("") : "",
      "data-force": pairs[0]?.rule.attracts ? "attract" : "repel",
      "stroke-dashoffset": -70 * time,
      opacity: Math.sin(Math.PI * time).toFixed(2),
    });
    this.shifts.style.opacity = String(time ** 3);
  }
}
