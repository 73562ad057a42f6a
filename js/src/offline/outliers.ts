/** Port of ranking/diagnostics/outlier_remedies.py: retests Python's candidates for a what-if. */

import { createRange } from "../data/math.ts";
import type { ObjectTableData, OutlierCandidate } from "../data/objects.ts";
import * as engine from "./engine.ts";
import { type RerankOptions, rerankObjects } from "./rerank.ts";

/**
 * Return the outlier candidates of `baseline` if they decide the ranking `withOutliers`, which was
 * computed from `baseline` with `options`. Otherwise return an empty array.
 */
export function findDecisiveOutliers(
  baseline: ObjectTableData,
  options: RerankOptions,
  withOutliers: ObjectTableData,
): OutlierCandidate[] {
  const isEdited = ({ attribute, rows }: OutlierCandidate) =>
    options.cells.some((cell) => cell.attribute === attribute && rows.includes(cell.row));
  const candidates = (baseline.data.outlierCandidates ?? []).filter(
    (candidate) => options.attributeOrder.includes(candidate.attribute) && !isEdited(candidate),
  );
  if (!candidates.length) return [];
  const missingCells = candidates.flatMap(({ attribute, rows }) =>
    rows.map((row) => ({ row, attribute, value: Number.NaN })),
  );
  const excludedRows = new Set(missingCells.map(({ row }) => row));
  // The page cannot impute, so a row with a masked value cannot orient the ranking.
  const completeRows = options.bestRows.filter((row) => !excludedRows.has(row));
  const bestRows = completeRows.length ? completeRows : options.bestRows;
  const withoutOutliers = rerankObjects(
    baseline,
    { ...options, bestRows, cells: [...options.cells, ...missingCells] },
    0,
  ).objects;
  const likelyErrorNames = candidates
    .filter(({ isLikelyError }) => isLikelyError)
    .map((candidate) => baseline.timeline.names[candidate.attribute]);
  return hasWeightChange(withOutliers, withoutOutliers, likelyErrorNames) ||
    hasOrderChange(withOutliers, withoutOutliers, excludedRows)
    ? candidates
    : [];
}

/** Return whether the outliers flip or suppress an attribute that is influential without them. */
function hasWeightChange(
  withOutliers: ObjectTableData,
  withoutOutliers: ObjectTableData,
  likelyErrorNames: string[],
): boolean {
  const [before, after] = [withOutliers.timeline.data, withoutOutliers.timeline.data];
  const { silenced: suppressionRatio, telling: minRelativeInfluence } =
    before.offline.decisiveThresholds;
  // With `strongestFirst`, the two rankings may order the attributes differently.
  const afterIndices = before.names.map((name) => after.names.indexOf(name));
  const spreads = afterIndices.map(
    (afterIndex, index) =>
      (after.offline.spreads[afterIndex] * withoutOutliers.data.scales[afterIndex]) /
      withOutliers.data.scales[index],
  );
  const inlierInfluence = engine.computeInfluence([...before.finalWeights], spreads);
  return afterIndices.some((afterIndex, index) => {
    const influence = after.influence[afterIndex];
    const isSuppressed =
      likelyErrorNames.includes(before.names[index]) &&
      inlierInfluence[index] < suppressionRatio * influence;
    const isFlipped = before.rewarded[index] * after.finalWeights[afterIndex] < 0;
    return (isSuppressed || isFlipped) && influence >= minRelativeInfluence / afterIndices.length;
  });
}

/** Return whether the rank correlation, ignoring `excludedRows`, is below `sameOrder`. */
function hasOrderChange(
  withOutliers: ObjectTableData,
  withoutOutliers: ObjectTableData,
  excludedRows: Set<number>,
): boolean {
  const { decisiveThresholds, decimals } = withOutliers.timeline.data.offline;
  const rows = createRange(withOutliers.labels.length).filter(
    (row) => withOutliers.data.ranked[row] && !excludedRows.has(row),
  );
  const [x, y] = [withOutliers, withoutOutliers].map((objects) => {
    const { scores } = objects.getStepRanks(objects.timeline.lastStep);
    return engine.standardizeValues(engine.computeAverageRanks(rows.map((row) => scores[row]))).z;
  });
  return engine.correlateStandardized(x, y, decimals) < decisiveThresholds.sameOrder;
}
