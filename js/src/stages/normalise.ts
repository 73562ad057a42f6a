/** The Normalise stage (Equation 1), which maps every attribute to a common scale. */

import { createBidiText } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { clamp } from "../data/math.ts";
import { formatExact, formatFixed } from "../data/number-format.ts";
import type { ObjectTableData, Preprocessing } from "../data/objects.ts";
import type { Row } from "../rpc/protocol.ts";
import {
  createAttributeLabel,
  createFormulaBox,
  createFraction,
  createGeneralFormula,
  createHeading,
  createNote,
  createStageLayout,
  createWorkedFormula,
} from "./stage-layout.ts";
import { LABEL_COLUMN, ObjectTable } from "./table.ts";

const INTRO_TEXT =
  "Attributes come in different units, so each value is turned into a percentage. " +
  "Only then can they be added up.";
const IMPUTATION_MESSAGES: Record<string, string> = {
  estimate: "It is estimated from the most strongly correlated attribute that the object has.",
  mean: "The attribute's mean stands in for it.",
  zero: "It counts as zero.",
};

export function isEstimated(row: Row, attribute: number): boolean {
  return row.values[attribute] === null && row.score !== null;
}

/** Format a computed `value`, rounded to 6 significant digits. */
function formatComputedValue(value: number): string {
  return formatExact(Number(value.toPrecision(6)));
}

/** Render one formula line for each preprocessing step that is applied before scaling. */
function renderPreprocessing(
  value: number,
  preprocessedValue: number,
  { caps, formula, ranked }: Preprocessing,
) {
  const capped = caps ? clamp(value, ...caps) : value;
  const lines = [];
  if (caps) {
    const limits = `from ${formatExact(caps[0])} to ${formatExact(caps[1])}`;
    lines.push(
      createWorkedFormula([`${formatExact(value)}, capped to lie ${limits}`], formatExact(capped)),
    );
  }
  const transformed = formula?.replaceAll("{}", formatExact(capped)) ?? formatExact(capped);
  if (ranked)
    lines.push(
      createWorkedFormula([`percentile rank of ${transformed}`], formatFixed(preprocessedValue)),
    );
  else if (formula)
    lines.push(createWorkedFormula([transformed], formatComputedValue(preprocessedValue)));
  return lines;
}

function renderMissingValue(row: Row, attribute: number, { data }: ObjectTableData): HTMLElement[] {
  const normalizedValue = row.normalized[attribute];
  if (row.score === null || normalizedValue === null)
    return [createNote("This value is missing. The object is unranked, so it stays a gap.")];
  const { formula, ranked } = data.preprocessing[attribute];
  const value = data.zeros[attribute] + (normalizedValue / 100) * data.scales[attribute];
  const originalValueText = formatExact(
    Number(value.toPrecision(Math.max(3, `${Math.round(value)}`.length))),
  );
  const originalUnitsNote =
    formula || ranked ? "" : ` In the table's own units, that is ${originalValueText}.`;
  return [
    createWorkedFormula(["filled in"], formatFixed(normalizedValue)),
    createNote(
      `This value is missing. ${IMPUTATION_MESSAGES[data.options.missing]}${originalUnitsNote}`,
    ),
  ];
}

function renderFormula(row: Row, attribute: number, objects: ObjectTableData): HTMLElement[] {
  const { zeros, scales, options, preprocessing } = objects.data;
  const zero = zeros[attribute];
  const scale = scales[attribute];
  const columnPreprocessing = preprocessing[attribute];
  const [value, normalizedValue] = [row.values[attribute], row.normalized[attribute]];
  const isMinMax = options.normalize === "minmax";
  const valueLabel = columnPreprocessing.formula?.replaceAll("{}", "value") ?? "value";
  const generalFraction = isMinMax
    ? createFraction(`${valueLabel} − lowest`, "highest − lowest")
    : createFraction(valueLabel, "largest in its column");
  const generalFormula = createGeneralFormula(
    columnPreprocessing.ranked
      ? createFraction("place from the lowest", "objects with a value")
      : generalFraction,
    " × 100",
  );
  if (value === null || normalizedValue === null)
    return [generalFormula, ...renderMissingValue(row, attribute, objects)];

  // A `Row` omits the preprocessed value, so recover it by inverting the normalisation.
  const isTransformed = columnPreprocessing.formula || columnPreprocessing.ranked;
  const capped = columnPreprocessing.caps ? clamp(value, ...columnPreprocessing.caps) : value;
  const preprocessedValue = isTransformed ? zero + (normalizedValue / 100) * scale : capped;
  const preprocessingLines = renderPreprocessing(value, preprocessedValue, columnPreprocessing);
  if (columnPreprocessing.ranked)
    return [
      generalFormula,
      ...preprocessingLines,
      createNote("Equal values share the mean of their places."),
    ];

  const formatValue = isTransformed ? formatComputedValue : formatExact;
  const formatDifference = (number: number) =>
    `${formatValue(number)} − ${zero < 0 ? `(${formatValue(zero)})` : formatValue(zero)}`;
  const workedFraction = isMinMax
    ? createFraction(formatDifference(preprocessedValue), formatDifference(zero + scale))
    : createFraction(formatValue(preprocessedValue), formatValue(scale));
  const note = isMinMax
    ? "The lowest value becomes 0 and the highest 100."
    : preprocessedValue < 0
      ? "“Largest” means furthest from zero, so that negative values keep their order."
      : "The largest value becomes 100. This is the paper's Equation 1.";
  return [
    generalFormula,
    ...preprocessingLines,
    createWorkedFormula([workedFraction, " × 100"], formatFixed(normalizedValue)),
    createNote(note),
  ];
}

export function createNormaliseStage(app: App): HTMLElement {
  const formulaBox = createFormulaBox();
  const table = new ObjectTable(app, {
    caption: "Normalised values",
    defaultSortKey: "input",
    initialColumnKey: 0,
    buildColumns: ({ timeline }) => [
      LABEL_COLUMN,
      ...timeline.names.map((title, key) => ({
        title,
        key,
        formatCell: ({ values, normalized, score }: Row) =>
          values[key] === null && score === null ? "–" : formatFixed(normalized[key] ?? 0),
        isEstimated: (row: Row) => isEstimated(row, key),
      })),
    ],
    onCursorMove(row, { key }, objects) {
      const attribute = typeof key === "number" ? key : 0;
      const title = createHeading(
        createBidiText(row.label),
        ", ",
        createAttributeLabel(app, objects.timeline.names[attribute]),
      );
      formulaBox.replaceChildren(title, ...renderFormula(row, attribute, objects));
    },
  });
  return createStageLayout(INTRO_TEXT, table.element, formulaBox);
}
