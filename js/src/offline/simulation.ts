/** Port of `datasets.simulate` on Python's random samples, and three methods' accuracy on it. */

import type { SampleKind, SimulationData, SimulationSettings } from "../data/lesson-data.ts";
import { createRange } from "../data/math.ts";
import type { TimelineData } from "../data/timeline.ts";
import {
  computeAverageRanks,
  computeCorrelationMatrix,
  computeWeights,
  standardizeValues,
  sumValues,
} from "./engine.ts";

export interface SimulatedTable {
  /** The column groups: measures, redundant columns and useless columns. */
  groups: Float64Array[][];
  truth: Float64Array;
}

export interface TrialResult {
  /** The absolute URMC weights, which result from stating that higher is better. */
  weights: number[];
  correlations: number[][];
  /** Each attribute's sum of |r| with the others. */
  correlationSums: number[];
  /** The first principal component's absolute loadings, scaled to the norm of `weights`. */
  component: number[];
  cosine: number;
  /** Ascending true ranks. `methods` has those of URMC, equal weights and the first component. */
  trueRanks: number[];
  methods: { ranks: number[]; agreement: number }[];
}

/** The mean agreements of URMC and equal weights with the truth, and URMC's standing. */
export interface Verdict {
  urmc: number;
  equal: number;
  outcome: "ahead" | "level" | "behind";
}

/** Enough squarings to separate two eigenvalues that differ in their sixth digit. */
const SQUARING_COUNT = 24;

/** Return a function that draws from Python's samples, with the Park–Miller generator at `seed`. */
function createResampler({ junk: samples }: SimulationData, seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return samples[state % samples.length];
  };
}

/** `sampleIndex` 0 reproduces Python's table. Other values resample with replacement. */
export function simulateTable(
  data: SimulationData,
  settings: SimulationSettings,
  sampleIndex: number,
): SimulatedTable {
  const { centre, spread, noiseShares: noiseFractions, repeatNoise, outlierFactor } = data.model;
  const { noise, independent } = settings;
  const objectCount = data.quality.length;
  const drawSample = createResampler(data, sampleIndex);
  const drawColumns = (kind: SampleKind) =>
    createRange(data[kind].length / objectCount).map((column) => {
      const samples = data[kind].subarray(column * objectCount, (column + 1) * objectCount);
      return sampleIndex ? samples.map(drawSample) : samples;
    });
  const combineColumns = (
    first: Float64Array,
    firstWeight: number,
    second: Float64Array,
    secondWeight: number,
  ) => {
    const norm = Math.hypot(firstWeight, secondWeight);
    return first.map((value, row) => (firstWeight * value + secondWeight * second[row]) / norm);
  };

  const [quality] = drawColumns("quality");
  const [commonWeight, independentWeight] = [1 - independent, independent].map(Math.sqrt);
  const criteria = drawColumns("own").map((criterion) =>
    combineColumns(quality, commonWeight, criterion, independentWeight),
  );
  const measures = drawColumns("error").map((error, index) =>
    combineColumns(criteria[index], 1, error, noise * noiseFractions[index]),
  );
  const noisiestMeasure = measures[measures.length - 1];
  const repeats = drawColumns("repeat").map((error) =>
    combineColumns(noisiestMeasure, 1, error, repeatNoise),
  );
  const groups = [
    measures,
    repeats.slice(0, settings.redundant),
    drawColumns("junk").slice(0, settings.useless),
  ].map((group) => group.map((column) => column.map((value) => centre + spread * value)));
  for (const row of createRange(settings.outliers))
    groups[0][row % measures.length][row] *= outlierFactor;
  return {
    groups,
    truth: quality.map((_, row) => sumValues(criteria.map((criterion) => criterion[row]))),
  };
}

function computeDotProduct(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

/** Repeatedly square `r`, so that each row converges to a multiple of the first eigenvector. */
function computeFirstComponent(r: number[][]): number[] {
  let power = r;
  for (const _ of createRange(SQUARING_COUNT)) {
    const trace = sumValues(power.map((row, index) => row[index]));
    power = power.map((row, _, rows) =>
      rows.map((otherRow) => computeDotProduct(row, otherRow) / trace ** 2),
    );
  }
  const maxNormRow = power.reduce((best, row) =>
    computeDotProduct(row, row) > computeDotProduct(best, best) ? row : best,
  );
  const norm = Math.hypot(...maxNormRow) * (sumValues(maxNormRow) < 0 ? -1 : 1);
  return maxNormRow.map((loading) => loading / norm);
}

/** Rank the objects by the sum of `columns` times `factors`, and compare with `trueRanks`. */
function evaluateFactors(
  columns: Float64Array[],
  factors: number[],
  trueRanks: number[],
  decimals: number,
): TrialResult["methods"][number] {
  const scores = new Float64Array(trueRanks.length);
  for (const [index, column] of columns.entries())
    for (let row = 0; row < scores.length; row++) scores[row] += factors[index] * column[row];
  const ranks = [...computeAverageRanks(scores)];
  return { ranks, agreement: computeCorrelationMatrix([trueRanks, ranks], decimals)[0][1] };
}

/** Evaluate URMC and equal weights. The latter scales the table as in `urmc.compare`. */
function evaluateDirectedMethods({ groups, truth }: SimulatedTable, timelineData: TimelineData) {
  const { decimals } = timelineData.offline;
  const columns = groups.flat();
  const r = computeCorrelationMatrix(columns, decimals);
  const sweepWeights = computeWeights(r, timelineData).weights;
  const trueRanks = [...computeAverageRanks(truth)];
  const extents = columns.map((column) => [Math.min(...column), Math.max(...column)]);
  const methods = [
    extents.map(([low, high], index) => Math.abs(sweepWeights[index]) / Math.max(-low, high)),
    extents.map(([low, high]) => 1 / (high - low)),
  ].map((factors) => evaluateFactors(columns, factors, trueRanks, decimals));
  return { columns, r, sweepWeights, trueRanks, methods };
}

/** Evaluate URMC, equal weights and the first principal component. */
export function evaluateMethods(table: SimulatedTable, timelineData: TimelineData): TrialResult {
  const { columns, r, sweepWeights, trueRanks, methods } = evaluateDirectedMethods(
    table,
    timelineData,
  );
  const loadings = computeFirstComponent(r);
  const norm = Math.hypot(...sweepWeights);
  const componentFactors = columns.map(
    (column, index) => loadings[index] / standardizeValues(column).deviation,
  );
  return {
    weights: sweepWeights.map(Math.abs),
    correlations: r,
    correlationSums: r.map((row) => sumValues(row.map(Math.abs)) - 1),
    component: loadings.map((loading) => Math.abs(loading) * norm),
    cosine: Math.abs(computeDotProduct(sweepWeights, loadings)) / norm,
    trueRanks,
    methods: [
      ...methods,
      evaluateFactors(columns, componentFactors, trueRanks, timelineData.offline.decimals),
    ],
  };
}

/** Compare URMC with equal weights on `verdictSampleCount` samples, since one can be a fluke. */
export function computeVerdict(
  data: SimulationData,
  settings: SimulationSettings,
  timelineData: TimelineData,
): Verdict {
  const trials = createRange(data.verdictSampleCount).map((sampleIndex) =>
    evaluateDirectedMethods(simulateTable(data, settings, sampleIndex), timelineData),
  );
  const [urmc, equal] = [0, 1].map(
    (index) => sumValues(trials.map(({ methods }) => methods[index].agreement)) / trials.length,
  );
  const isLevel = Math.abs(urmc - equal) < data.agreementTolerance;
  return { urmc, equal, outcome: isLevel ? "level" : urmc > equal ? "ahead" : "behind" };
}
