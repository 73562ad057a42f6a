/** The Correlate stage: the matrix of r, with the scatter plot and formula of the cursor's pair. */

import { createBidiText, h, setAttributes } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { measureMaxWidth } from "../core/text-metrics.ts";
import { createRange } from "../data/math.ts";
import { formatCount, formatFixed, formatGrouped, formatSigned } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import type { Timeline } from "../data/timeline.ts";
import { MAX_SCATTER_POINTS, ScatterPlot } from "../lesson/scatter.ts";
import { getEditUnavailableReason } from "../offline/rerank.ts";
import { buildScatterData, type ScatterData } from "../offline/scatter-data.ts";
import { createResetButton } from "./data.ts";
import { createPager, isSmallLessonTable, NavigableTable, PAGE_SIZE } from "./navigable-table.ts";
import { PointDragController } from "./point-drag.ts";
import { createResultPreview } from "./result-preview.ts";
import {
  createAttributeLabel,
  createFormulaBox,
  createFraction,
  createGeneralFormula,
  createHeading,
  createIntro,
  createNote,
  createWorkedFormula,
} from "./stage-layout.ts";

const INTRO_TEXT =
  "r says whether two attributes rise together (up to +1) or one falls as the other rises " +
  "(down to −1). It will be the force between their poles.";
const LEGEND_TEXT =
  "The dashed lines are the means. Green points count towards a positive r, and purple towards a negative one.";
/** If any name is wider than this, the column headings are row numbers instead of names. */
const MAX_HEADING_WIDTH = 50;

function getCorrelation(timeline: Timeline, first: number, second: number): number {
  if (first === second) return 1;
  return timeline.data.r[
    timeline.getPairStep(Math.min(first, second), Math.max(first, second)) - 1
  ];
}

function createRow(names: string[], first: number, isNumbered: boolean): HTMLTableRowElement {
  const name = names[first];
  const numberLabel = isNumbered && h("b", {}, `${first + 1} `);
  return h(
    "tr",
    {},
    h(
      "th",
      { scope: "row", tabindex: -1, title: name, "data-text": true },
      numberLabel,
      createBidiText(name),
    ),
    ...names.map(() => h("td", { tabindex: -1 })),
  );
}

function writeRow({ cells }: HTMLTableRowElement, timeline: Timeline, first: number): void {
  for (const second of timeline.names.keys()) {
    const [cell, r] = [cells[second + 1], getCorrelation(timeline, first, second)];
    cell.textContent = formatFixed(r);
    setAttributes(cell, { "data-force": first !== second && (r < 0 ? "repel" : "attract") });
    cell.style.setProperty("--urmc-strength", String(Math.abs(r)));
  }
}

function renderFormula(
  { sums, rows }: ScatterData,
  r: number,
  { isComplete }: ObjectTableData,
): HTMLElement[] {
  const generalFormula = createGeneralFormula(
    "r = ",
    createFraction("Σ (x − x̄)(y − ȳ)", "√( Σ (x − x̄)² × Σ (y − ȳ)² )"),
  );
  if (!isComplete) {
    const sampleNote = `r is from the whole table; the plot is a sample of ${formatCount(rows.length, "object")}.`;
    return [generalFormula, createWorkedFormula(["r"], formatSigned(r)), createNote(sampleNote)];
  }
  if (rows.length < 3 || (r === 0 && sums.xx * sums.yy < 1e-20)) {
    return [
      generalFormula,
      createNote(
        "Too few objects have both values, or one never varies among them, so r is taken as 0.",
      ),
    ];
  }
  const formatSum = (sum: number) =>
    Math.abs(sum) < 1 && r ? sum.toPrecision(3).replace(/^-/, "−") : formatFixed(sum);
  const fraction = createFraction(
    formatSum(sums.xy),
    `√( ${formatSum(sums.xx)} × ${formatSum(sums.yy)} )`,
  );
  const sampleNote = `The sums are over ${formatGrouped(rows.length)} objects; the plot shows ${MAX_SCATTER_POINTS} of them.`;
  return [
    generalFormula,
    createWorkedFormula(["r = ", fraction], formatSigned(r)),
    ...(rows.length > MAX_SCATTER_POINTS ? [createNote(sampleNote)] : []),
  ];
}

/** Return why a lesson's scatter points cannot be dragged, or null if they can. */
function getDragUnavailableReason(objects: ObjectTableData): string | null {
  const { labels, data, timeline } = objects;
  if (labels.length > MAX_SCATTER_POINTS)
    return `Points can be dragged in tables of up to ${MAX_SCATTER_POINTS} objects.`;
  const usesRanks = data.options.correlation === "spearman" || data.ordinal.includes(true);
  return getEditUnavailableReason(objects) || usesRanks || timeline.data.offline.strongestFirst
    ? "Points can be dragged in a complete table of numbers, ranked as in the paper."
    : null;
}

function canDrag({ lessonData, objects }: State): boolean {
  return Boolean(lessonData && objects && !getDragUnavailableReason(objects));
}

function createCorrelationView(app: App, initialObjects: ObjectTableData): HTMLElement {
  const { names } = initialObjects.timeline;
  const [formulaBox, title, legend] = [createFormulaBox(), createHeading(), createNote()];
  const plot = new ScatterPlot(app, "Scatter plot of the pair");
  const dragController = canDrag(app.state)
    ? new PointDragController(app, plot, drawSelectedPair)
    : undefined;
  const [resultPreview, updatePreview] = dragController
    ? createResultPreview(app, initialObjects)
    : [];
  const table = new NavigableTable(app, "Correlations", 2, drawSelectedPair);
  let pageStart = 0;
  let renderedTimeline: Timeline | undefined;

  function drawSelectedPair() {
    const objects = dragController?.preview ?? app.state.objects;
    if (!objects) return;
    const { timeline } = objects;
    if (renderedTimeline !== timeline)
      for (const row of table.body.rows) writeRow(row, timeline, pageStart + row.sectionRowIndex);
    renderedTimeline = timeline;
    const [first, second] = [pageStart + table.cursor[0], Math.max(0, table.cursor[1] - 1)];
    const scatterData = buildScatterData(objects, first, second);
    const unit = objects.data.options.correlation === "spearman" ? "places" : "normalised values";
    const [xLabel, yLabel] = [first, second].map((attribute) =>
      createAttributeLabel(app, names[attribute]),
    );
    title.replaceChildren(h("span", {}, "x, across: ", xLabel), h("span", {}, " y, up: ", yLabel));
    formulaBox.replaceChildren(
      ...renderFormula(scatterData, getCorrelation(timeline, first, second), objects),
    );
    plot.draw(
      scatterData,
      objects,
      dragController?.setPair(first === second ? [] : [first, second]),
    );
    if (dragController) updatePreview?.(objects, dragController.row);
    const dragHint = app.state.lessonData && (getDragUnavailableReason(objects) ?? "Drag a point.");
    legend.replaceChildren(
      h(dragController ? "b" : "span", {}, dragHint),
      ` The axes show ${unit}. ${LEGEND_TEXT}`,
    );
  }

  const isNumbered = measureMaxWidth(names, 13, 600) > MAX_HEADING_WIDTH;
  const headings = names.map((name, attribute) =>
    h(
      "th",
      { scope: "col", title: name, "aria-label": name },
      isNumbered ? `${attribute + 1}` : createBidiText(name),
    ),
  );
  const cornerCell = h("th", { scope: "col", "data-text": true }, "r");
  table.head.append(h("tr", {}, cornerCell, ...headings));
  const [pager, updatePager] = createPager(showPage);
  function showPage(start: number) {
    [pageStart, renderedTimeline] = [start, undefined];
    table.setRows(
      createRange(names.length)
        .slice(pageStart, pageStart + PAGE_SIZE)
        .map((attribute) => createRow(names, attribute, isNumbered)),
    );
    updatePager(pageStart, names.length);
  }
  showPage(0);
  app.watch(["objects"], () => dragController?.clearStalePreview());
  app.watch(["objects", "selectedObjects"], drawSelectedPair);
  app.watch(["selectedAttributes"], ({ selectedAttributes }) => {
    for (const [attribute, heading] of headings.entries())
      setAttributes(heading, { "data-selected": selectedAttributes.includes(attribute) });
  });

  const bar = h("div", { class: "urmc-bar", hidden: names.length <= PAGE_SIZE }, pager);
  const dragControls = dragController
    ? [dragController.errorElement, createResetButton(app, dragController.errorElement)]
    : [];
  return h(
    "div",
    {
      class: "urmc-stage urmc-correlate",
      "data-few": isSmallLessonTable(app.state),
      "data-draggable": Boolean(dragController),
    },
    createIntro(INTRO_TEXT),
    h("div", { class: "urmc-beside" }, table.element, bar, formulaBox, ...dragControls),
    h("div", { class: "urmc-beside" }, title, plot.element, legend),
    resultPreview ?? null,
  );
}

export function createCorrelateStage(app: App): HTMLElement {
  return app.mount(
    h("div", { class: "urmc-filling" }),
    ["objects"],
    (scopedApp) =>
      scopedApp.state.objects && createCorrelationView(scopedApp, scopedApp.state.objects),
    // Reuse the view when only the values change, because a drag may be in progress.
    (state) => JSON.stringify([state.timeline.names, canDrag(state) && state.objects?.labels]),
  );
}
