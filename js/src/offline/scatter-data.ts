/** The points of one pair's correlation, and the intermediate sums of its formula. */

import { createRange } from "../data/math.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { computeAverageRanks, sumValues } from "./engine.ts";

export interface ScatterData {
  rows: number[];
  /** The correlated values: normalised values, or average ranks for Spearman's r. */
  x: number[];
  y: number[];
  means: { x: number; y: number };
  sums: { xy: number; xx: number; yy: number };
}

export function buildScatterData(
  objects: ObjectTableData,
  first: number,
  second: number,
): ScatterData {
  const { options, ranked, sample } = objects.data;
  const rows = (sample ? objects.findRows(sample) : createRange(ranked.length)).filter(
    (row) =>
      (ranked[row] || options.missing !== "drop") &&
      [first, second].every((attribute) => !Number.isNaN(objects.getValue(row, attribute))),
  );
  const [x, y] = [first, second].map((attribute) =>
    options.correlation === "spearman"
      ? [...computeAverageRanks(rows.map((row) => objects.getPreprocessedValue(row, attribute)))]
      : rows.map((row) => objects.getNormalizedValue(row, attribute)),
  );
  const means = { x: sumValues(x) / rows.length, y: sumValues(y) / rows.length };
  const [dx, dy] = [x.map((value) => value - means.x), y.map((value) => value - means.y)];
  const sumProducts = (a: number[], b: number[]) =>
    sumValues(a.map((value, index) => value * b[index]));
  const sums = { xy: sumProducts(dx, dy), xx: sumProducts(dx, dx), yy: sumProducts(dy, dy) };
  return { rows, x, y, means, sums };
}
