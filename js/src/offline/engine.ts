/** Port of engine/: the paper's algorithm on a complete table. Tested for parity with Python. */

import { countBelow, createRange } from "../data/math.ts";
import type { OthersOption, TimelineData } from "../data/timeline.ts";

type NumberSequence = ArrayLike<number> & Iterable<number>;
type EngineConstants = Pick<TimelineData, "rules" | "zeroTolerance">;

/** One pair's update: its case index, and its two weights before and after. */
export interface PairStep {
  r: number;
  rule: number;
  before: [number, number];
  after: [number, number];
}

export function sumValues(numbers: Iterable<number>): number {
  let sum = 0;
  for (const number of numbers) sum += number;
  return sum;
}

/** Return 1-based ascending ranks. Tied values get the mean of their ranks. */
export function computeAverageRanks(values: NumberSequence): Float64Array {
  const sorted = Float64Array.from(values).sort();
  const negated = sorted.map((value) => -value).reverse();
  return Float64Array.from(
    values,
    (value) => (countBelow(sorted, value) + 1 + values.length - countBelow(negated, -value)) / 2,
  );
}

/** Return the z-scores of `values` and their population standard deviation. */
export function standardizeValues(values: NumberSequence): { z: Float64Array; deviation: number } {
  // Shift by the first value and rescale, so that no square overflows or loses precision.
  const shifted = Float64Array.from(values, (value) => value - values[0]);
  const maxDeviation = shifted.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  const mean = sumValues(shifted) / maxDeviation / values.length;
  const centred = shifted.map((value) => value / maxDeviation - mean);
  const scaledDeviation = Math.sqrt(
    sumValues(centred.map((value) => value * value)) / values.length,
  );
  return {
    z: centred.map((value) => value / scaledDeviation),
    deviation: scaledDeviation * maxDeviation,
  };
}

/** Return Pearson's r between two standardised columns, rounded to `decimals`. */
export function correlateStandardized(x: Float64Array, y: Float64Array, decimals: number): number {
  let productSum = 0;
  for (let index = 0; index < x.length; index++) productSum += x[index] * y[index];
  return Math.round((productSum / x.length) * 10 ** decimals) / 10 ** decimals + 0;
}

/** Return Pearson's r for every pair of `columns`, none of which may be constant. */
export function computeCorrelationMatrix(columns: NumberSequence[], decimals: number): number[][] {
  const standardized = columns.map((column) => standardizeValues(column).z);
  return standardized.map((x) =>
    standardized.map((y) => (x === y ? 1 : correlateStandardized(x, y, decimals))),
  );
}

/** Return the attribute indices in descending order of the sum of |r|, with ties sorted by name. */
export function orderByStrength(r: number[][], names: string[], decimals: number): number[] {
  const strengths = r.map((row) =>
    sumValues(row.map((correlation) => Math.round(Math.abs(correlation) * 10 ** decimals))),
  );
  return createRange(r.length).sort(
    (a, b) => strengths[b] - strengths[a] || (names[a] < names[b] ? -1 : 1),
  );
}

function classifyCase(first: number, second: number, r: number, zeroTolerance: number): number {
  const [isFirstNegative, isFirstLower] = [
    Number(first < -zeroTolerance),
    Number(first - second < -zeroTolerance),
  ];
  const isSameCluster = isFirstNegative === Number(second < -zeroTolerance);
  if (r >= 0) return (isSameCluster ? 0 : 2) + isFirstNegative;
  return isSameCluster ? 5 + 2 * isFirstNegative - isFirstLower : 8 + isFirstLower;
}

/** Algorithm 1: return the weights for `correlations`, and each pair's update. */
export function computeWeights(
  correlations: number[][],
  { rules, zeroTolerance }: EngineConstants,
) {
  const weights = correlations.map(() => 0);
  const steps: PairStep[] = [];
  for (let first = 0; first < weights.length; first++) {
    for (let second = first + 1; second < weights.length; second++) {
      const r = correlations[first][second];
      const before: PairStep["before"] = [weights[first], weights[second]];
      const rule = classifyCase(...before, r, zeroTolerance);
      weights[first] += rules[rule].moves[0] * Math.abs(r);
      weights[second] += rules[rule].moves[1] * Math.abs(r);
      steps.push({ r, rule, before, after: [weights[first], weights[second]] });
    }
  }
  return { weights, steps };
}

/** Return whether the dot product of `weights` and `directions` is negative. */
export function isOpposed(weights: number[], directions: number[], zeroTolerance: number): boolean {
  return sumValues(weights.map((weight, index) => weight * directions[index])) < -zeroTolerance;
}

export function orientWeights(
  weights: number[],
  directions: number[],
  others: OthersOption,
  zeroTolerance: number,
) {
  const sign = others === "follow" && isOpposed(weights, directions, zeroTolerance) ? -1 : 1;
  return weights.map((weight, index) => {
    const magnitude = Math.abs(weight);
    if (magnitude <= zeroTolerance) return 0;
    return directions[index] * magnitude || (others === "higher" ? magnitude : sign * weight);
  });
}

export function computeInfluence(weights: number[], spreads: number[]): number[] {
  const weightedSpreads = weights.map((weight, index) => Math.abs(weight) * spreads[index]);
  const sum = sumValues(weightedSpreads) || 1;
  return weightedSpreads.map((weightedSpread) => weightedSpread / sum);
}
