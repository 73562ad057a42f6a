/** The Rank stage: all objects, sorted by rank. */

import { createBidiText } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { formatCount, formatFixed, formatGrouped } from "../data/number-format.ts";
import type { Row } from "../rpc/protocol.ts";
import { createCsvButton } from "./download.ts";
import {
  buildValueColumns,
  createFormulaBox,
  createGeneralFormula,
  createHeading,
  createNote,
  createStageLayout,
  createWorkedFormula,
} from "./stage-layout.ts";
import { LABEL_COLUMN, ObjectTable } from "./table.ts";

const INTRO_TEXT =
  "The highest score ranks first. Objects with equal scores share the best of their ranks.";

function renderFormula({ rank, score }: Row, rankedCount: number): HTMLElement[] {
  if (rank === null || score === null)
    return [createNote("It has too few values to be scored, so it is unranked.")];
  return [
    createWorkedFormula([`1 + ${formatGrouped(rank - 1)}`], formatGrouped(rank)),
    createNote(
      `Its score is ${formatFixed(score)}. Of ${formatCount(rankedCount, "ranked object")}, ${rank > 1 ? formatGrouped(rank - 1) : "none"} scored higher.`,
    ),
  ];
}

export function createRankStage(app: App): HTMLElement {
  const formulaBox = createFormulaBox();
  const table = new ObjectTable(app, {
    caption: "The ranking",
    defaultSortKey: "rank",
    initialColumnKey: "rank",
    buildColumns: (objects) => [
      {
        title: "Rank",
        key: "rank",
        formatCell: (row) => (row.rank === null ? "–" : formatGrouped(row.rank)),
      },
      LABEL_COLUMN,
      {
        title: "Score",
        key: "rank",
        isReversed: true,
        formatCell: ({ score }) => (score === null ? "unranked" : formatFixed(score)),
        isEstimated: ({ score, values }) => score !== null && values.includes(null),
      },
      ...buildValueColumns(objects),
    ],
    onCursorMove(row, _column, { data }) {
      const generalFormula = createGeneralFormula(
        "rank = 1 + the number of objects with a higher score",
      );
      formulaBox.replaceChildren(
        createHeading(createBidiText(row.label)),
        generalFormula,
        ...renderFormula(row, data.rankedCount),
      );
    },
  });
  return createStageLayout(INTRO_TEXT, table.element, formulaBox, createCsvButton(app));
}
