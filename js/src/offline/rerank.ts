/** Recomputes a ranking in the page with different attributes, directions or values. */

import { createRange } from "../data/math.ts";
import { ObjectTableData } from "../data/objects.ts";
import { type OthersOption, Timeline } from "../data/timeline.ts";
import * as engine from "./engine.ts";
import { imputeMissingValues } from "./imputation.ts";
import {
  buildStepDescriptions,
  type DirectionQuestion,
  formatPreprocessingNotes,
  RewardFormatter,
} from "./messages.ts";
import {
  computeOrientation,
  computeOrientedScores,
  computeScores,
  scoreBestRows,
  selectTopRows,
} from "./orientation.ts";

/** `attribute` is an index into the baseline's `timeline.names`. */
export interface CellEdit {
  row: number;
  attribute: number;
  value: number;
}

export interface RerankOptions {
  /** The enabled attributes, in column order. */
  attributeOrder: number[];
  /** One direction per attribute, including the disabled ones. */
  directions: number[];
  others: OthersOption | null;
  /** The rows that are stated to be near the top, as with `best=`. */
  bestRows: number[];
  cells: CellEdit[];
}

export function getRerankOptions({ timeline, data }: ObjectTableData): RerankOptions {
  const { offline, directions, others } = timeline.data;
  return {
    attributeOrder: offline.columnOrder,
    directions: [...directions],
    others,
    bestRows: data.bestRows ?? [],
    cells: [],
  };
}

/** Return why attributes cannot be reordered or given directions offline, or null if they can. */
export function getRerankUnavailableReason(objects: ObjectTableData): string | null {
  return objects.isComplete ? null : "This needs Python: the page holds only a part of the table.";
}

/**
 * Return why an attribute cannot be disabled offline, or null if it can. With `missing="drop"`,
 * disabling one changes the rows that the correlations, scales and caps are fitted on.
 */
export function getSwitchUnavailableReason(objects: ObjectTableData): string | null {
  const dropsRows = objects.hasMissingValues && objects.data.options.missing === "drop";
  return (
    getRerankUnavailableReason(objects) ??
    (dropsRows ? "This needs Python: the author dropped the rows with gaps." : null)
  );
}

/** Return why a value of `attribute` (by default, any) cannot be edited offline, or null. */
export function getEditUnavailableReason(
  objects: ObjectTableData,
  attribute?: number,
): string | null {
  const { preprocessed, options, ordinal } = objects.data;
  if (preprocessed || options.outliers === "cap") {
    return "This needs Python: values are capped, transformed or ranked first.";
  }
  if (ordinal[attribute ?? -1]) return "This needs Python: the attribute has named levels.";
  return (
    getRerankUnavailableReason(objects) ??
    (objects.hasMissingValues ? "This needs Python: the table has gaps." : null)
  );
}

/** Rerank with `cells` edited. Unlike a what-if, this never raises a direction question. */
export function applyCellEdits(objects: ObjectTableData, cells: CellEdit[]): ObjectTableData {
  return rerankObjects(objects, { ...getRerankOptions(objects), cells }, objects.data.revision)
    .objects;
}

/**
 * Score the rows of `baseline`, with `cells` edited, by the weights and scales of `reference`. See
 * `OrientationReference` in widgets/whatif/orientation.py.
 */
export function scoreWithReference(
  baseline: ObjectTableData,
  reference: ObjectTableData,
  cells: CellEdit[],
): number[] {
  const { names } = reference.timeline;
  const attributes = names.map((name) => baseline.timeline.names.indexOf(name));
  const values = Float64Array.from(reference.data.values, (_, index) =>
    baseline.getValue(Math.floor(index / names.length), attributes[index % names.length]),
  );
  for (const { row, attribute, value } of cells)
    if (attributes.includes(attribute))
      values[row * names.length + attributes.indexOf(attribute)] = value;
  return computeOrientedScores(
    new ObjectTableData({ ...reference.data, values }, reference.timeline),
  );
}

/** Return the values with `cells` applied, and the resulting scales, spreads and correlations. */
function computeEditedStatistics({ data, timeline }: ObjectTableData, cells: CellEdit[]) {
  const attributes = createRange(timeline.names.length);
  const { spreads, decimals } = timeline.data.offline;
  const getCorrelation = (a: number, b: number) => timeline.data.r[timeline.getPairStep(a, b) - 1];
  const r = attributes.map((a) =>
    attributes.map((b) => (a < b ? getCorrelation(a, b) : a > b ? getCorrelation(b, a) : 1)),
  );
  const { values, preprocessed, zeros, scales } = data;
  if (!cells.length) return { values, zeros, scales, spreads, r };

  const statistics = {
    values: values.slice(),
    zeros: zeros.slice(),
    scales: scales.slice(),
    r,
    spreads: [...spreads],
  };
  // Only `findDecisiveOutliers` edits a preprocessed table, and it only sets values to NaN.
  const editedValues = preprocessed?.slice() ?? statistics.values;
  for (const { row, attribute, value } of cells)
    editedValues[row * attributes.length + attribute] = value;
  const columns = attributes.map((attributeIndex) =>
    data.ranked.map((_, row) => editedValues[row * attributes.length + attributeIndex]),
  );
  const isSpearman = data.options.correlation === "spearman";
  for (const attributeIndex of new Set(cells.map((cell) => cell.attribute))) {
    const presentValues = selectSharedValues(columns[attributeIndex], columns[attributeIndex]);
    const low = presentValues.reduce((a, b) => Math.min(a, b));
    const high = presentValues.reduce((a, b) => Math.max(a, b));
    if (low === high)
      throw new RangeError(`${timeline.names[attributeIndex]} would be the same for every object.`);
    const isMinMax = data.options.normalize === "minmax";
    statistics.zeros[attributeIndex] = isMinMax ? low : 0;
    statistics.scales[attributeIndex] = isMinMax ? high - low : Math.max(-low, high);
    statistics.spreads[attributeIndex] =
      (engine.standardizeValues(presentValues).deviation / statistics.scales[attributeIndex]) * 100;
    for (const otherIndex of attributes.filter((index) => index !== attributeIndex)) {
      const pair = [
        selectSharedValues(columns[attributeIndex], columns[otherIndex]),
        selectSharedValues(columns[otherIndex], columns[attributeIndex]),
      ];
      const [x, y] = pair.map((column) =>
        engine.standardizeValues(isSpearman ? engine.computeAverageRanks(column) : column),
      );
      r[attributeIndex][otherIndex] = r[otherIndex][attributeIndex] =
        engine.correlateStandardized(x.z, y.z, decimals) || 0;
    }
  }
  return statistics;
}

/** Return the values of `column` in the rows where neither it nor `otherColumn` is missing. */
function selectSharedValues(column: Float64Array, otherColumn: Float64Array): Float64Array {
  return column.filter((value, row) => !Number.isNaN(value) && !Number.isNaN(otherColumn[row]));
}

function selectByIndex<Item>(items: ArrayLike<Item>, indices: number[]): Item[] {
  return indices.map((index) => items[index]);
}

/**
 * Rerank `baseline` with `options`. If Python would ask about the attributes with no stated
 * direction, `directionQuestion` is set and they keep their signs. Throws a RangeError if a column
 * becomes constant.
 */
export function rerankObjects(baseline: ObjectTableData, options: RerankOptions, revision: number) {
  const baselineData = baseline.timeline.data;
  const { offline, zeroTolerance } = baselineData;
  const { attributeOrder, others, bestRows } = options;
  const { r, spreads, ...table } = computeEditedStatistics(baseline, options.cells);
  const selectSubmatrix = (attributes: number[]) =>
    selectByIndex(r, attributes).map((row) => selectByIndex(row, attributes));

  // `sweepOrder` lists indices into `attributeOrder` in sweep order; `columnOrder` is its inverse.
  const sweepOrder = offline.strongestFirst
    ? engine.orderByStrength(
        selectSubmatrix(attributeOrder),
        selectByIndex(baselineData.names, attributeOrder),
        offline.decimals,
      )
    : createRange(attributeOrder.length);
  const columnOrder = attributeOrder.map((_, index) => sweepOrder.indexOf(index));
  const sweepAttributes = selectByIndex(attributeOrder, sweepOrder);
  const { weights: rawWeights, steps } = engine.computeWeights(
    selectSubmatrix(sweepAttributes),
    baselineData,
  );

  /** Select the `sweepAttributes` columns of a row-major matrix, which may have a single row. */
  function selectColumns(cells: Float64Array): Float64Array {
    const selectedCells = new Float64Array(
      (cells.length / baselineData.names.length) * sweepAttributes.length,
    );
    for (
      let sourceOffset = 0, targetIndex = 0;
      sourceOffset < cells.length;
      sourceOffset += baselineData.names.length
    ) {
      for (const attribute of sweepAttributes)
        selectedCells[targetIndex++] = cells[sourceOffset + attribute];
    }
    return selectedCells;
  }
  const { preprocessed, imputed, preprocessing, ordinal } = baseline.data;
  const data = {
    ...baseline.data,
    revision,
    values: selectColumns(table.values),
    preprocessed: preprocessed && selectColumns(preprocessed),
    imputed: selectColumns(imputed),
    zeros: selectColumns(table.zeros),
    scales: selectColumns(table.scales),
    preprocessing: selectByIndex(preprocessing, sweepAttributes),
    ordinal: selectByIndex(ordinal, sweepAttributes),
  };
  const names = selectByIndex(baselineData.names, sweepAttributes);
  const imputation = baseline.hasMissingValues
    ? imputeMissingValues(
        new ObjectTableData(data, baseline.timeline),
        names,
        selectSubmatrix(sweepAttributes),
      )
    : null;
  Object.assign(data, imputation?.fields);
  const scoredObjects = new ObjectTableData(data, baseline.timeline);
  const toSweepOrder = (numbers: number[]) => Float64Array.from(selectByIndex(numbers, sweepOrder));
  const scoreRows = (sweepOrderWeights: ArrayLike<number>) =>
    computeScores(scoredObjects, sweepOrderWeights);

  const tieTolerance = baselineData.tieTolerance * engine.sumValues(rawWeights.map(Math.abs));
  const bestScores = scoreBestRows(scoredObjects, rawWeights, bestRows, imputation?.means ?? []);
  if (bestRows.length && !bestScores.length)
    throw new RangeError("The rows that mark the best end have no value for these attributes.");
  const orientation =
    bestRows.length && computeOrientation(scoreRows(rawWeights), bestScores, tieTolerance);
  const sweepWeights = selectByIndex(rawWeights, columnOrder).map(
    (weight) => weight * (orientation || 1),
  );
  const directions = selectByIndex(options.directions, attributeOrder);
  const weights = engine.orientWeights(sweepWeights, directions, others ?? "keep", zeroTolerance);
  const influence = engine.computeInfluence(weights, selectByIndex(spreads, attributeOrder));
  const displayNames = selectByIndex(offline.displayNames, attributeOrder);
  const fit = {
    displayNames,
    orientation,
    sweepWeights,
    directions,
    others,
    weights,
    influence,
  };
  const formatter = new RewardFormatter(fit, offline);
  const needsQuestion =
    !others &&
    !orientation &&
    engine.isOpposed(sweepWeights, directions, zeroTolerance) &&
    weights.some((weight, index) => weight && !directions[index]);
  function getLeader(choice: OthersOption): string {
    const choiceWeights = engine.orientWeights(sweepWeights, directions, choice, zeroTolerance);
    return baseline.labels[selectTopRows(scoreRows(toSweepOrder(choiceWeights)), offline)[0]];
  }
  const directionQuestion: DirectionQuestion | null = needsQuestion
    ? formatter.buildQuestion(getLeader)
    : null;

  const flipped = createRange(sweepAttributes.length).filter(
    (index) => rawWeights[index] * weights[sweepOrder[index]] < 0,
  );
  const notes = [
    ...(imputation?.notes ?? []),
    formatter.describeFlips(),
    ...formatPreprocessingNotes(offline, attributeOrder),
    ...offline.invariantNotes,
  ];
  const timeline = new Timeline({
    ...baselineData,
    ...buildStepDescriptions(names, steps, flipped, baselineData),
    revision,
    names,
    r: Float64Array.from(steps, (step) => step.r),
    cases: Float64Array.from(steps, (step) => step.rule),
    finalWeights: toSweepOrder(weights),
    flipped,
    influence: toSweepOrder(influence),
    rewarded: toSweepOrder(
      weights.map((weight, index) => (formatter.isInfluential(index) ? Math.sign(weight) : 0)),
    ),
    directions: toSweepOrder(directions),
    others,
    orientation,
    confirmed: orientation !== 0 || attributeOrder.some((_, index) => formatter.isConfirmed(index)),
    rewards: formatter.describeRewards(),
    notes: notes.filter(Boolean),
    offline: {
      ...offline,
      columnOrder,
      displayNames: selectByIndex(displayNames, sweepOrder),
      spreads: selectByIndex(spreads, sweepAttributes),
    },
  });

  return { objects: new ObjectTableData(data, timeline), directionQuestion };
}
