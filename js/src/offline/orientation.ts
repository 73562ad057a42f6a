/** Port of `compute_orientation` in engine/directions.py, and of ranking/best_labels.py. */

import { createRange } from "../data/math.ts";
import type { ObjectTableData } from "../data/objects.ts";
import type { OfflineData } from "../data/timeline.ts";
import { sumValues } from "./engine.ts";

const computeMean = (values: number[]) => sumValues(values) / values.length;

/** Return each row's weighted sum of normalised values, or NaN if it is unranked. */
export function computeScores(objects: ObjectTableData, weights: ArrayLike<number>): number[] {
  const attributes = createRange(weights.length);
  const { normalizedValues, data } = objects;
  return Array.from(data.ranked, (isRanked, row) =>
    isRanked
      ? sumValues(
          attributes.map(
            (index) => weights[index] * normalizedValues[row * weights.length + index],
          ),
        )
      : Number.NaN,
  );
}

/** Port of `score_reference_rows` in ranking/orientation.py. Rows with no value are omitted. */
export function scoreBestRows(
  objects: ObjectTableData,
  weights: number[],
  bestRows: number[],
  means: number[],
): number[] {
  const { normalizedValues } = objects;
  return bestRows
    .map((row) => normalizedValues.subarray(row * weights.length, (row + 1) * weights.length))
    .filter((values) => !values.every(Number.isNaN))
    .map((values) =>
      sumValues(
        values.map((value, index) => weights[index] * (Number.isNaN(value) ? means[index] : value)),
      ),
    );
}

/** Return -1 if the mean of `bestScores` is below the median score, and otherwise 1. */
export function computeOrientation(
  scores: number[],
  bestScores: number[],
  tolerance: number,
): number {
  const sorted = scores.filter((score) => !Number.isNaN(score)).sort((a, b) => a - b);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  const bestScore = computeMean(bestScores);
  const reference = Math.abs(bestScore - median) <= tolerance ? computeMean(sorted) : median;
  return bestScore - reference < -tolerance ? -1 : 1;
}

/** Return the rows that name the top end of `scores`, highest first. */
export function selectTopRows(scores: ArrayLike<number>, constants: OfflineData): number[] {
  const rows = createRange(scores.length).filter((row) => !Number.isNaN(scores[row]));
  const keys = Array.from(scores, (score) => Math.round(score * 10 ** constants.scoreDecimals));
  return rows
    .sort((a, b) => keys[b] - keys[a])
    .slice(0, Math.max(1, Math.min(constants.endRowCount, rows.length >> 1)));
}

/** Return the scores after the best rows are applied, and before the directions are. */
export function computeOrientedScores(objects: ObjectTableData): number[] {
  const { timeline } = objects;
  const sign = timeline.data.orientation || 1;
  return computeScores(objects, timeline.getWeights(timeline.pairCount)).map(
    (score) => sign * score,
  );
}

/** Return `preferredRows` if they are above the median, or else the top rows. */
export function chooseBestRows(
  scores: number[],
  preferredRows: number[],
  constants: OfflineData,
): number[] {
  const negatedScores = scores.map((score) => -score);
  const preferredScores = preferredRows.map((row) => negatedScores[row]);
  return computeOrientation(negatedScores, preferredScores, 10 ** -constants.scoreDecimals) < 0
    ? preferredRows
    : selectTopRows(scores, constants);
}
