/** A correlation heatmap for many attributes: one pixel per pair, with a readout of r below it. */

import { createBidiText, h } from "../core/dom.ts";
import { getPointerPosition } from "../core/pointer.ts";
import { getCurrentTransition } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { formatSigned } from "../data/number-format.ts";
import type { Pair, Timeline } from "../data/timeline.ts";

function drawCorrelations(
  canvas: HTMLCanvasElement,
  timeline: Timeline,
  getForceColour: (force: string) => string,
): void {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const image = context.createImageData(canvas.width, canvas.height);
  const [repel, attract] = ["repel", "attract"].map((force) =>
    [1, 3, 5].map((offset) => Number.parseInt(getForceColour(force).slice(offset, offset + 2), 16)),
  );
  for (let step = 1; step <= timeline.pairCount; step++) {
    const { first, second, r, rule } = timeline.getPair(step);
    const pixel = [...(rule.attracts ? attract : repel), 14 + 241 * Math.abs(r)];
    image.data.set(pixel, 4 * (first * canvas.width + second - 1));
  }
  context.putImageData(image, 0, 0);
}

export function createHeatmap(app: App): HTMLElement {
  const { timeline } = app.state;
  const gridSize = timeline.names.length - 1;
  const canvas = h("canvas", { width: gridSize, height: gridSize, role: "img" });
  canvas.ariaLabel = "Correlations: a row for the first attribute, a column for the second";
  const overlays = h("div");
  const readout = h("p", { class: "urmc-readout" });
  const legend = h(
    "div",
    { class: "urmc-heat-legend" },
    h("span", { "data-force": "attract" }, "attract"),
    h("span", { "data-force": "repel" }, "repel"),
  );

  /** Create an overlay that covers `rowCount` by `columnCount` cells. */
  function createOverlay(
    kind: string,
    row: number,
    column: number,
    rowCount: number,
    columnCount: number,
  ) {
    const element = h("div", { class: `urmc-heat-${kind}` });
    const [top, left, height, width] = [row, column, rowCount, columnCount].map(
      (cellCount) => `${(100 * cellCount) / gridSize}%`,
    );
    Object.assign(element.style, { top, left, height, width });
    return element;
  }

  function updateReadout(hoveredPair?: Pair) {
    const { pairs } = getCurrentTransition(app.state);
    const pair = hoveredPair ?? (pairs.length === 1 ? pairs[0] : undefined);
    if (pair) {
      const [first, second] = [pair.first, pair.second].map((attribute) =>
        createBidiText(timeline.names[attribute]),
      );
      readout.replaceChildren(h("b", {}, `r = ${formatSigned(pair.r)}`), first, second);
    } else if (pairs.length)
      readout.replaceChildren(createBidiText(timeline.names[pairs[0].first]), "and the rest");
    else readout.replaceChildren("Point at a pair");
  }

  function findPairAtPointer(event: MouseEvent): Pair | undefined {
    const { x, y } = getPointerPosition(app, canvas, event);
    const first = Math.floor((y / canvas.clientHeight) * gridSize);
    const second = Math.floor((x / canvas.clientWidth) * gridSize) + 1;
    const isInTriangle = first >= 0 && first < second && second <= gridSize;
    return isInTriangle ? timeline.getPair(timeline.getPairStep(first, second)) : undefined;
  }

  canvas.addEventListener("pointermove", (event) => updateReadout(findPairAtPointer(event)));
  canvas.addEventListener("pointerleave", () => updateReadout());
  canvas.addEventListener("click", (event) => {
    const pair = findPairAtPointer(event);
    if (pair) app.set({ step: pair.step, isPlaying: false });
  });
  app.watch(["isDark"], () => {
    drawCorrelations(canvas, timeline, (force) =>
      app.root.style.getPropertyValue(`--urmc-${force}`),
    );
  });
  app.watch(["step", "stepUnit", "isAwaitingPrediction", "selectedAttributes"], (state) => {
    const { step, selectedAttributes } = state;
    const { pairs } = getCurrentTransition(state);
    const completedRowCount =
      step > timeline.pairCount ? gridSize : pairs.length && pairs[0].first + 1;
    overlays.replaceChildren(
      createOverlay(
        "mask",
        completedRowCount,
        completedRowCount,
        gridSize - completedRowCount,
        gridSize - completedRowCount,
      ),
      ...selectedAttributes.flatMap((attribute) => [
        createOverlay("selected", 0, attribute - 1, attribute, Math.min(1, attribute)),
        createOverlay(
          "selected",
          attribute,
          attribute,
          Math.min(1, gridSize - attribute),
          gridSize - attribute,
        ),
      ]),
      ...pairs
        .slice(0, 1)
        .map(({ first, second }) => createOverlay("current", first, second - 1, 1, pairs.length)),
    );
    updateReadout();
  });
  // The footer occupies the empty corner below the triangle.
  return h("div", { class: "urmc-heat" }, canvas, overlays, h("footer", {}, readout, legend));
}
