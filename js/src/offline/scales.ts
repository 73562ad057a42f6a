/** Statistics of an attribute's normalised values, and their conversion back to input units. */

import { countBelow, createRange } from "../data/math.ts";
import type { ObjectTableData } from "../data/objects.ts";

type TransformFunction = (value: number) => number;

const makeSignPreserving = (transform: TransformFunction) => (value: number) =>
  Math.sign(value) * transform(Math.abs(value));
/** Each transform in engine/preprocessing.py, and its inverse. */
const TRANSFORM_FUNCTIONS: Record<string, [TransformFunction, TransformFunction]> = {
  none: [Number, Number],
  log: [Math.log, Math.exp],
  log1p: [makeSignPreserving(Math.log1p), makeSignPreserving(Math.expm1)],
  sqrt: [makeSignPreserving(Math.sqrt), makeSignPreserving((value) => value * value)],
};

/** Return the rows whose values determine the scale of `attribute`. */
function findScaledRows(objects: ObjectTableData, attribute: number): number[] {
  const { ranked, options } = objects.data;
  return createRange(ranked.length).filter(
    (row) =>
      !Number.isNaN(objects.getValue(row, attribute)) &&
      (ranked[row] || options.missing !== "drop"),
  );
}

/** Return the normalised [mean over the ranked objects, minimum, maximum] of `attribute`. */
export function computeMeanAndRange(objects: ObjectTableData, attribute: number): number[] {
  const { explanation, ranked, rankedCount } = objects.data;
  if (explanation.spans) return explanation.spans[attribute];
  const getNormalizedValue = (row: number) => objects.getNormalizedValue(row, attribute);
  const presentValues = findScaledRows(objects, attribute).map(getNormalizedValue);
  return [
    ranked.reduce((sum, isRanked, row) => (isRanked ? sum + getNormalizedValue(row) : sum), 0) /
      rankedCount,
    presentValues.reduce((low, value) => Math.min(low, value)),
    presentValues.reduce((high, value) => Math.max(high, value)),
  ];
}

/** Port of `FittedParameters.to_input_values`. Returns NaN for a percentile in an excerpt. */
export function toOriginalUnits(
  objects: ObjectTableData,
  attribute: number,
  normalized: number,
): number {
  const { zeros, scales, preprocessing } = objects.data;
  const { caps, transform, ranked } = preprocessing[attribute];
  const [forward, inverse] = TRANSFORM_FUNCTIONS[transform ?? "none"];
  const preprocessed = zeros[attribute] + (normalized / 100) * scales[attribute];
  if (!ranked) return inverse(preprocessed);
  if (!objects.isComplete) return Number.NaN;
  const [low, high] = caps ?? [-Infinity, Infinity];
  const rows = findScaledRows(objects, attribute);
  const getCappedValue = (row: number) =>
    Math.min(high, Math.max(low, objects.getValue(row, attribute)));
  const sortedValues = Float64Array.from(rows, (row) => forward(getCappedValue(row))).sort();
  const percentiles = Float64Array.from(rows, (row) =>
    objects.getPreprocessedValue(row, attribute),
  ).sort();
  const upperIndex = countBelow(percentiles, preprocessed);
  if (upperIndex === 0 || upperIndex === rows.length)
    return inverse(sortedValues[Math.max(0, upperIndex - 1)]);
  const fraction =
    (preprocessed - percentiles[upperIndex - 1]) /
    (percentiles[upperIndex] - percentiles[upperIndex - 1]);
  return inverse(
    sortedValues[upperIndex - 1] +
      fraction * (sortedValues[upperIndex] - sortedValues[upperIndex - 1]),
  );
}
