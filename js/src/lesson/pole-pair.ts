/** A field with two poles. Outcomes come from a lookup table built in Python. */

import { h, setAttributes } from "../core/dom.ts";
import { getPointerPosition } from "../core/pointer.ts";
import type { App } from "../core/store.ts";
import { getLessonData } from "../data/lesson-data.ts";
import { clamp } from "../data/math.ts";
import { formatWeightChange } from "../data/number-format.ts";
import type { Rule } from "../data/timeline.ts";
import { FieldBackground } from "../field/background.ts";
import { FieldGeometry } from "../field/geometry.ts";
import { Pole } from "../field/pole.ts";
import { renderPairSentence } from "../player/step-description.ts";

const POLE_WIDTH = 74;

/** The first weight, the second and r, in tenths. */
export type PairValues = number[];

interface PolePairOptions {
  names: [string, string];
  values: PairValues;
  /**
   * Draggable poles are drawn before the step, with markers at their new weights. Other poles are
   * drawn after the step, with markers at their old weights.
   */
  isDraggable: boolean;
  /** The largest absolute weight on the axis. A pole can be dragged to 1 less than this. */
  extent?: number;
  onDraw(rule: Rule, r: number): void;
}

export class PolePair {
  private readonly background = new FieldBackground();
  private readonly poles: Pole[];
  readonly field = h("div", { class: "urmc-field urmc-pole-pair", "data-style": "pills" });
  /** The step's sentence and its two weight updates. */
  readonly statusElement = h("div", { role: "status" });
  private readonly maxTenths: number;
  private values: PairValues;
  private geometry: FieldGeometry;

  constructor(
    private readonly app: App,
    private readonly options: PolePairOptions,
  ) {
    this.values = options.values;
    const { names, extent = getLessonData(app).sandbox.reach / 10 + 1, isDraggable } = options;
    this.maxTenths = Math.round(10 * (extent - 1));
    this.poles = names.map((name) => new Pole(name, () => {}));
    this.field.append(...this.background.layers, ...this.poles.map((pole) => pole.element));
    const createGeometry = (width: number, height: number) =>
      new FieldGeometry(width, height, 2, [-extent, extent], 20);
    this.geometry = createGeometry(640, 220);
    for (const [index, { element }] of this.poles.entries()) {
      setAttributes(element, { "data-lead": true, inert: !isDraggable });
      if (isDraggable) this.enableDragging(element, index);
    }
    app.onResize(this.field, (width, height) => {
      this.geometry = createGeometry(width, height);
      this.background.drawAxis(this.geometry);
      this.draw();
    });
  }

  setValue(index: number, tenths: number): void {
    const limit = index < 2 ? this.maxTenths : 10;
    this.draw(this.values.with(index, clamp(Math.round(tenths), -limit, limit)));
  }

  draw(values = this.values): void {
    this.values = values;
    const { background, geometry, poles } = this;
    const { rule, template } = this.lookupOutcome();
    const r = values[2] / 10;
    const moves = poles.map((pole, index) => {
      const [weight, change] = [values[index] / 10, rule.moves[index] * Math.abs(r)];
      const [poleWeight, markerWeight] = this.options.isDraggable
        ? [weight, weight + change]
        : [weight + change, weight];
      const [x, markerX] = [geometry.weightToX(poleWeight), geometry.weightToX(markerWeight)];
      const y = geometry.rowToY(index);
      pole.draw(x, y, poleWeight, true);
      pole.setCluster(
        this.app.state.timeline.isPositive(poleWeight),
        pole.isPositive !== undefined,
      );
      setAttributes(pole.element, { "aria-valuenow": poleWeight, "data-weight": poleWeight });
      const side = rule.moves[index];
      const textX = x + side * Math.max(POLE_WIDTH / 2 + 7, side * (markerX - x) + 12);
      const doesTextFit = textX > 52 && textX < geometry.width - 52;
      const text = doesTextFit
        ? { x: textX, side }
        : { x: x - side * (POLE_WIDTH / 2 + 7), side: -side };
      return { weight, change, y, markerX, text: this.options.isDraggable ? text : undefined };
    });
    background.setForceLabel({ r, rule });
    background.drawShifts(r ? moves : []);
    background.draw(poles, [{ first: 0, second: 1, r, rule }], POLE_WIDTH, 1);
    const weightChanges = moves.map(({ weight, change }, index) =>
      h("span", {}, `${poles[index].name}: ${formatWeightChange(weight, weight + change)} `),
    );
    this.statusElement.replaceChildren(
      h(
        "p",
        { class: "urmc-sentence" },
        h("b", {}, `Case ${rule.letter}: `),
        renderPairSentence(template, ...this.options.names, r),
      ),
      h("p", { class: "urmc-sums" }, ...weightChanges),
    );
    this.options.onDraw(rule, r);
  }

  private lookupOutcome(): { rule: Rule; template: string } {
    const [first, second, r] = this.values;
    const { reach, grid, outcomes } = getLessonData(this.app).sandbox;
    const gridIndex = ((first + reach) * (2 * reach + 1) + second + reach) * 21 + r + 10;
    const { rule, template } = outcomes[grid.charCodeAt(gridIndex) - "0".charCodeAt(0)];
    return { rule: this.app.state.timeline.data.rules[rule], template };
  }

  private enableDragging(element: HTMLElement, index: number): void {
    setAttributes(element, {
      role: "slider",
      "aria-label": `Weight of ${this.poles[index].name}`,
      "aria-valuemin": -this.maxTenths / 10,
      "aria-valuemax": this.maxTenths / 10,
      "data-arrows": true,
    });
    element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      const { x } = getPointerPosition(this.app, this.field, event);
      const [zeroX, unitX] = [0, 1].map((weight) => this.geometry.weightToX(weight));
      this.setValue(index, (10 * (x - zeroX)) / (unitX - zeroX));
    });
    element.addEventListener("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      this.setValue(index, this.values[index] + direction);
    });
  }
}
