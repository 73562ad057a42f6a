/** Port of engine/imputation.py, on normalised values, and of the notes on missing values. */

import { clamp, createRange } from "../data/math.ts";
import { formatGrouped } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import type { OfflineData } from "../data/timeline.ts";
import { sumValues } from "./engine.ts";
import { formatTemplate } from "./messages.ts";

const isPresent = (value: number) => !Number.isNaN(value);

/** Return each attribute's normalised values, with NaN for the missing ones. */
function getNormalizedColumns({ data }: ObjectTableData): Float64Array[] {
  const { values, preprocessed = values, zeros, scales, ranked } = data;
  return Array.from(zeros, (zero, attribute) =>
    ranked.map(
      (_, row) => ((preprocessed[row * zeros.length + attribute] - zero) / scales[attribute]) * 100,
    ),
  );
}

/** Return Pearson's r and the least-squares line of `y` on `x`, over the rows that have both. */
function fitLine(x: Float64Array, y: Float64Array, constants: OfflineData) {
  // Welford's updates, in which a constant column's deviations are exactly 0.
  let [count, xMean, yMean, xSquares, ySquares, products] = [0, 0, 0, 0, 0, 0];
  for (let row = 0; row < x.length; row++) {
    const xDeviation = x[row] - xMean;
    const yDeviation = y[row] - yMean;
    if (Number.isNaN(xDeviation + yDeviation)) continue;
    count++;
    xMean += xDeviation / count;
    yMean += yDeviation / count;
    xSquares += xDeviation * (x[row] - xMean);
    ySquares += yDeviation * (y[row] - yMean);
    products += xDeviation * (y[row] - yMean);
  }
  const r = count < constants.minSharedCount ? 0 : products / Math.sqrt(xSquares * ySquares);
  return { r: r || 0, predict: (value: number) => yMean + (products / xSquares) * (value - xMean) };
}

/**
 * Return the fields of `objects` that depend on which attributes it has, the notes on them, and
 * each attribute's normalised mean. `r` is in the order of `names`, as the attributes of `objects`.
 */
export function imputeMissingValues(objects: ObjectTableData, names: string[], r: number[][]) {
  const { offline } = objects.timeline.data;
  const { missing, correlation } = objects.data.options;
  const columns = getNormalizedColumns(objects);
  const minPresentCount = offline.minPresentCounts[names.length];
  const missingCounts = objects.data.ranked.map(
    (_, row) => columns.filter((column) => !isPresent(column[row])).length,
  );
  const ranked = missingCounts.map((count) => Number(names.length - count >= minPresentCount));
  const imputed = new Float64Array(ranked.length * names.length);

  const means = columns.map((column, attribute) => {
    const presentValues = column.filter(isPresent).sort();
    const mean = sumValues(presentValues) / presentValues.length;
    if (presentValues.length === column.length) return mean;
    // Lines are fitted on demand, because most estimates use only the first predictor.
    const lines: ReturnType<typeof fitLine>[] = [];
    const getLine = (other: number) => (lines[other] ??= fitLine(columns[other], column, offline));
    const strengths = names.map((_, other) => {
      const pearson = correlation === "spearman" ? getLine(other).r : r[attribute][other];
      return Math.round(Math.abs(pearson) * 10 ** offline.decimals);
    });
    const predictors = createRange(names.length).sort(
      (a, b) => strengths[b] - strengths[a] || (names[a] < names[b] ? -1 : 1),
    );
    function estimateValue(row: number): number {
      if (missing === "zero") return 0;
      const other = predictors.find((index) => isPresent(columns[index][row])) as number;
      if (missing === "mean" || !strengths[other]) return mean;
      const estimate = getLine(other).predict(columns[other][row]);
      return clamp(estimate, presentValues[0], presentValues[presentValues.length - 1]);
    }
    for (const [row, value] of column.entries())
      if (!isPresent(value))
        imputed[row * names.length + attribute] = ranked[row] ? estimateValue(row) : Number.NaN;
    return mean;
  });

  const rankedCount = sumValues(ranked);
  const imputedCounts = missingCounts.filter((count, row) => count && ranked[row]);
  const formatNote = (key: string, count: number) =>
    count
      ? formatTemplate(offline.missingValueTemplates[key][Number(count > 1)], {
          count: formatGrouped(count),
          total: formatGrouped(ranked.length),
          rows: formatGrouped(imputedCounts.length),
          minimum: minPresentCount,
          attributes: names.length,
        })
      : "";
  const notes = [
    formatNote(
      minPresentCount < names.length ? "sparse" : "incomplete",
      ranked.length - rankedCount,
    ),
    formatNote("imputed", sumValues(imputedCounts)),
  ];
  return { fields: { ranked, rankedCount, imputed }, notes, means };
}
