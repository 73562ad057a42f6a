/** Explains the selected object's rank, or the difference between the last two selected objects. */

import { createButton, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { formatSignificant } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import {
  type Contribution,
  type Explanation,
  explainRank,
  formatRequiredValue,
} from "../offline/explanation.ts";
import { buildWaterfallBars } from "../offline/waterfall.ts";
import { createErrorElement } from "../rpc/requests.ts";
import { createLinkedChart } from "./linked-chart.ts";
import { createAnalysisTable } from "./table.ts";

const SELECTION_HINTS = [
  "These are the first two. Pick or find an object to explain it.",
  "Pick another with Shift to set the two against each other.",
  "The last two that were picked.",
];
const TOO_FEW_OBJECTS_MESSAGE =
  "Fewer than 2 objects are ranked, so there is no other object to compare with.";
const OBJECT_NOT_STORED_MESSAGE = "This page does not hold that object.";

export function createExplanationView(app: App): HTMLElement {
  const hint = h("span", { class: "urmc-caption" });
  const swapButton = createButton({ class: "urmc-link" }, swapComparedObjects, "Swap them");
  const controls = h("div", { class: "urmc-chart-panel-controls" }, hint, swapButton);
  const errorElement = createErrorElement();
  const sentence = h("p", { class: "urmc-findings", role: "status" });
  const title = h("b");
  const [chart, table] = [createLinkedChart(app), createAnalysisTable(app)];
  const caption = h("p", { class: "urmc-caption" });
  const body = h("div", {}, sentence, title, chart.element, table.element, caption);

  function swapComparedObjects() {
    const { selectedObjects } = app.state;
    app.set({
      selectedObjects: [...selectedObjects.slice(0, -2), ...selectedObjects.slice(-2).reverse()],
    });
  }

  function renderExplanation(objects: ObjectTableData, rows: number[]) {
    const { explanation } = objects.data;
    const rankExplanation = explainRank(objects, rows);
    const bars = buildWaterfallBars(rankExplanation.contributions, explanation);
    if (sentence.textContent !== rankExplanation.sentence)
      sentence.textContent = rankExplanation.sentence;
    title.textContent = explanation.templates[rows.length > 1 ? "from_versus" : "from_average"];
    const subtitle = bars.some((bar) => bar.estimated) ? explanation.templates.dashed : "";
    const chartData = {
      design: "waterfall",
      title: title.textContent,
      signals: {},
      hasRowLayout: true,
    };
    chart.drawChart({ ...chartData, subtitle, rows: bars });
    const sortedContributions = rankExplanation.contributions.toSorted(
      (a, b) => Math.abs(b.difference) - Math.abs(a.difference),
    );
    table.showTable({
      columns: ["Attribute", ...rankExplanation.names, "Points", "To tie"],
      rows: sortedContributions.map((contribution) => ({
        key: contribution.attribute,
        cells: formatContributionCells(contribution),
      })),
      selectionKind: "attribute",
    });
    caption.textContent = formatCaption(rankExplanation);
  }

  app.watch(["objects", "selectedObjects"], ({ objects, selectedObjects, isLive }) => {
    hint.textContent = SELECTION_HINTS[Math.min(selectedObjects.length, 2)];
    swapButton.hidden = selectedObjects.length < 2;
    if (!objects) return;
    const comparedObjects = selectedObjects.slice(-2);
    const getTopTwoRows = () =>
      objects.getStepRanks(objects.timeline.lastStep).sortAllRows().slice(0, 2);
    const rows = comparedObjects.length ? objects.findRows(comparedObjects) : getTopTwoRows();
    // The kernel is about to send an excerpt that contains the missing objects.
    if (isLive && rows.length < comparedObjects.length) return;
    try {
      if (objects.data.rankedCount < 2) throw new RangeError(TOO_FEW_OBJECTS_MESSAGE);
      if (rows.length < comparedObjects.length) throw new RangeError(OBJECT_NOT_STORED_MESSAGE);
      body.hidden = false;
      renderExplanation(objects, rows);
      errorElement.textContent = "";
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      body.hidden = true;
      errorElement.textContent = error.message;
    }
  });
  return h(
    "div",
    { class: "urmc-chart-panel", "data-state": "done" },
    controls,
    errorElement,
    body,
  );
}

function formatContributionCells(contribution: Contribution): string[] {
  const tieText = contribution.isWithinRange
    ? formatRequiredValue(contribution)
    : `(${formatRequiredValue(contribution)})`;
  return [
    contribution.name,
    ...contribution.values.map(
      ({ value, estimated }) => (estimated ? "≈ " : "") + formatSignificant(value),
    ),
    formatSignificant(contribution.difference, contribution.difference ? "+" : ""),
    Number.isNaN(contribution.requiredChange) ? "–" : tieText,
  ];
}

function formatCaption({
  names: [subject, versus],
  referenceName,
  contributions,
}: Explanation): string {
  return [
    `Points are against ${versus ?? "the average object"}.`,
    `To tie is the value with which ${subject} would tie with ${referenceName}, all else the same.`,
    contributions.some(
      (contribution) => contribution.requiredChange && !contribution.isWithinRange,
    ) && "Brackets: outside the table's range.",
    contributions.some((contribution) => contribution.values.some((cell) => cell.estimated)) &&
      "≈ marks an estimate.",
  ]
    .filter(Boolean)
    .join(" ");
}
