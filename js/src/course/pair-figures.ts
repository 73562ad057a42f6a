/** The figures about one pair of attributes. */

import { h } from "../core/dom.ts";
import { formatSigned } from "../data/number-format.ts";
import { type PairValues, PolePair } from "../lesson/pole-pair.ts";
import { ScatterPlot } from "../lesson/scatter.ts";
import { buildScatterData } from "../offline/scatter-data.ts";
import { renderStepDescription } from "../player/step-description.ts";
import { PointDragController } from "../stages/point-drag.ts";
import {
  animateValue,
  createColumns,
  createSlider,
  type Figure,
  type FigureContext,
} from "./figure.ts";
import { RankingTable } from "./ranking-table.ts";

const POLE_NAMES: [string, string] = ["X", "Y"];
/** The scatter plot's axis range, in standard deviations. */
const SAMPLE_EXTENT: [number, number] = [-3.2, 3.2];

function createPlotFrame(plot: ScatterPlot, [xName, yName]: string[]): HTMLElement {
  const [xLabel, yLabel] = [`${xName} →`, `↑ ${yName}`].map((text) => h("span", {}, text));
  return h("div", { class: "course-plot" }, yLabel, plot.element, xLabel);
}

/** A slider for r, with points that have that correlation and two poles that start at 0. */
export function createCorrelationFigure({
  app,
  options: { label, samples, goalR },
  completeTask,
}: FigureContext<{
  label: string;
  /** Two uncorrelated columns with equal variances. */
  samples: [number[], number[]];
  goalR: number;
}>): Figure {
  const plot = new ScatterPlot(app, `Scatter plot of ${POLE_NAMES.join(" and ")}`, false);
  const [x, noise] = samples;
  const pair = new PolePair(app, {
    names: POLE_NAMES,
    values: [0, 0, 0],
    isDraggable: false,
    extent: 1.2,
    onDraw(_, r) {
      const y = x.map((value, row) => r * value + Math.sqrt(1 - r ** 2) * noise[row]);
      const points = { rows: [...x.keys()], x, y, means: { x: 0, y: 0 } };
      plot.draw(points, undefined, [SAMPLE_EXTENT, SAMPLE_EXTENT]);
      if (r < 0) completeTask();
    },
  });
  const [slider, setR] = createSlider(
    { label, min: -1, max: 1, step: 0.1, value: -goalR },
    formatSigned,
    (r) => pair.setValue(2, 10 * r),
  );
  return {
    children: [
      slider,
      createColumns(createPlotFrame(plot, POLE_NAMES), pair.field),
      pair.statusElement,
    ],
    demonstrate: () => setR(goalR),
  };
}

/** Two draggable poles with a fixed r. Moving the second to `goalTenths` reaches a goal case. */
export function createForceFigure({
  app,
  options: { values, goalTenths, goalCases },
  completeTask,
}: FigureContext<{ values: PairValues; goalTenths: number; goalCases: string }>): Figure {
  const pair = new PolePair(app, {
    names: POLE_NAMES,
    values,
    extent: 2.2,
    isDraggable: true,
    onDraw: ({ letter }) => goalCases.includes(letter) && completeTask(),
  });
  pair.draw();
  return {
    children: [pair.field, pair.statusElement],
    demonstrate: () =>
      animateValue(values[1], goalTenths, 1, (tenths) => pair.draw(values.with(1, tenths))),
  };
}

/** A two-attribute table as draggable points. The task is to make their correlation positive. */
export function createPointFigure({
  app,
  objects: baseline,
  options: { label, goalCells },
  completeTask,
}: FigureContext<{ label: string; goalCells: Record<string, string> }>): Figure {
  const position = baseline.labels.indexOf(label);
  const [plot, table] = [new ScatterPlot(app, "Scatter plot of the pair"), new RankingTable()];
  const statusElement = h("div", { role: "status" });
  const dragController = new PointDragController(app, plot, drawPair);
  function drawPair() {
    const objects = dragController.preview ?? app.state.objects ?? baseline;
    plot.draw(buildScatterData(objects, 0, 1), objects, dragController.setPair([0, 1]));
    table.draw(objects, { highlightedLabel: objects.labels[dragController.row] });
    statusElement.replaceChildren(...renderStepDescription(objects.timeline, 1, "pair"));
    if (objects.timeline.data.r[0] > 0) completeTask();
  }
  app.set({ selectedObjects: [position] });
  app.watch(["objects"], () => dragController.clearStalePreview());
  app.watch(["objects", "selectedObjects"], drawPair);
  return {
    children: [
      createColumns(createPlotFrame(plot, baseline.timeline.names), table.element),
      statusElement,
      dragController.errorElement,
    ],
    async demonstrate() {
      await app.backend.request("restore_cells", {});
      const object = { revision: app.state.timeline.data.revision, position };
      await app.backend.request("edit_cells", { object, cells: goalCells });
    },
  };
}
