/** The Score stage (Equation 2): one object's score, accumulated term by term. */

import { createBidiText, createButton, h } from "../core/dom.ts";
import { bindPresenterKeys } from "../core/keyboard.ts";
import type { App } from "../core/store.ts";
import { createRange } from "../data/math.ts";
import { formatCount, formatFixed, formatSigned } from "../data/number-format.ts";
import type { Timeline } from "../data/timeline.ts";
import type { Row, SortKey } from "../rpc/protocol.ts";
import { isEstimated } from "./normalise.ts";
import {
  createFormulaBox,
  createGeneralFormula,
  createHeading,
  createNote,
  createStageLayout,
} from "./stage-layout.ts";
import { LABEL_COLUMN, ObjectTable } from "./table.ts";

const INTRO_TEXT =
  "Each normalised value is multiplied by its attribute's final weight. " +
  "An object's score is the sum of these terms: the paper's Equation 2.";
/** A longer sum lists only this many of its most recent terms. */
const MAX_LISTED_TERMS = 8;

function computeTerm(timeline: Timeline, row: Row, attribute: number): number {
  return timeline.data.finalWeights[attribute] * (row.normalized[attribute] ?? 0);
}

/**
 * Render the sum of the first `termCount` terms. Later terms keep their rows, with `data-ahead`.
 */
function renderPartialSum(timeline: Timeline, row: Row, termCount: number): HTMLElement {
  const totals = [0];
  for (const attribute of timeline.names.keys())
    totals.push(totals[attribute] + computeTerm(timeline, row, attribute));
  const [low, high] = [Math.min(...totals), Math.max(...totals)];
  const toPercent = (total: number) => (100 * (total - low)) / (high - low || 1);
  const firstTermIndex = Math.max(0, termCount - MAX_LISTED_TERMS);

  const lines = createRange(timeline.names.length)
    .slice(firstTermIndex, firstTermIndex + MAX_LISTED_TERMS)
    .map((attribute) => {
      const [previousTotal, nextTotal] = [totals[attribute], totals[attribute + 1]];
      const bar = h("i", {
        "data-cluster": timeline.isPositive(timeline.data.finalWeights[attribute])
          ? "positive"
          : "negative",
      });
      bar.style.marginLeft = `${toPercent(Math.min(previousTotal, nextTotal))}%`;
      bar.style.width = `${Math.abs(toPercent(nextTotal) - toPercent(previousTotal))}%`;
      const value = `${formatFixed(row.normalized[attribute] ?? 0)}${isEstimated(row, attribute) ? "*" : ""}`;
      return h(
        "li",
        {
          title: timeline.names[attribute],
          "data-ahead": attribute >= termCount,
          "aria-current":
            attribute === termCount - 1 && termCount < timeline.names.length && "step",
        },
        createBidiText(timeline.names[attribute]),
        h("span", {}, ` ${formatSigned(timeline.data.finalWeights[attribute], 4)} × ${value} =`),
        h("span", {}, ` ${formatSigned(nextTotal - previousTotal)} `),
        h("span", {}, bar),
      );
    });
  const createTotalRow = (label: string, total: number) =>
    h("li", { "data-total": true }, h("b", {}, label), h("b", {}, ` ${formatFixed(total)} `));
  const isComplete = termCount === timeline.names.length;
  return h(
    "ol",
    { class: "urmc-terms" },
    timeline.names.length > MAX_LISTED_TERMS &&
      createTotalRow(`${formatCount(firstTermIndex, "term")} before`, totals[firstTermIndex]),
    ...lines,
    createTotalRow(
      isComplete ? "Score" : "So far",
      isComplete ? (row.score ?? 0) : totals[termCount],
    ),
  );
}

export function createScoreStage(app: App): HTMLElement {
  const formulaBox = createFormulaBox();
  let cursorKey: SortKey | null = "rank";
  let isBuildingSum = false;
  /** Add a term to the displayed sum (`direction` is 1) or remove one (-1). */
  function moveTermCursor(direction: 1 | -1) {
    const lastTermIndex = typeof cursorKey === "number" ? cursorKey + direction : 0;
    table.selectColumn(
      lastTermIndex < app.state.timeline.names.length - 1 ? lastTermIndex : "rank",
    );
    isBuildingSum = cursorKey !== "rank";
  }
  const nextTermButton = createButton({ class: "urmc-button" }, () => moveTermCursor(1));
  // While a sum is incomplete, the presenter keys step through its terms instead of the stages.
  // Going back from the first term leaves the stage.
  bindPresenterKeys(app, (direction) => {
    if (!isBuildingSum || cursorKey === "rank" || (cursorKey === 0 && direction < 0)) return false;
    moveTermCursor(direction);
  });
  const table = new ObjectTable(app, {
    caption: "Weights, terms and scores",
    defaultSortKey: "input",
    initialColumnKey: "rank",
    buildColumns: ({ timeline }) => [
      { ...LABEL_COLUMN, note: "weight" },
      ...timeline.names.map((title, key) => ({
        title,
        key,
        note: formatSigned(timeline.data.finalWeights[key]),
        isReversed: timeline.data.finalWeights[key] < 0,
        formatCell: (row: Row) =>
          row.score === null ? "–" : formatFixed(computeTerm(timeline, row, key)),
        isEstimated: (row: Row) => isEstimated(row, key),
      })),
      {
        title: "Score",
        key: "rank",
        isReversed: true,
        formatCell: ({ score }) => (score === null ? "unranked" : formatFixed(score)),
      },
    ],
    onCursorMove(row, { key }, { timeline }) {
      const termCount = typeof key === "number" ? key + 1 : timeline.names.length;
      cursorKey = termCount < timeline.names.length ? key : "rank";
      nextTermButton.textContent =
        termCount < timeline.names.length ? "Add the next term" : "Build it term by term";
      const sum =
        row.score === null
          ? createNote("It has too few values to be scored.")
          : renderPartialSum(timeline, row, termCount);
      formulaBox.replaceChildren(
        createHeading(createBidiText(row.label)),
        createGeneralFormula("score = Σ weight × normalised value"),
        sum,
      );
    },
  });
  const element = createStageLayout(INTRO_TEXT, table.element, formulaBox, nextTermButton);
  element.classList.add("urmc-totalled");
  return element;
}
