/** The objects loaded in the page, and their scores and ranks at each available step. */

import { countBelow, createRange } from "./math.ts";
import { Timeline } from "./timeline.ts";

/** Built by widgets/payloads/objects.py. Matrices are flat and row-major, one row per object. */
export interface ObjectsPayload {
  revision: number;
  displayLimits: { top: number; bottom: number; selected: number; bins: number };
  rankedCount: number;
  /** Each row's index in the input table, in ascending order. */
  positions: Float64Array;
  labels: string[];
  ranked: Float64Array;
  /** The input values. NaN is a missing value. */
  values: Float64Array;
  /** The values after capping, transforming and ranking. Absent if no attribute is preprocessed. */
  preprocessed?: Float64Array;
  preprocessing: Preprocessing[];
  /** Whether each attribute is ordinal, in which case its values are the ordinals of its levels. */
  ordinal: boolean[];
  /** The imputed normalised value for each cell that is missing in `values`. */
  imputed: Float64Array;
  /** Equation 1, per attribute: `zeros` maps to 0, and `zeros + scales` maps to 100. */
  zeros: Float64Array;
  scales: Float64Array;
  options: { normalize: string; correlation: string; missing: string; outliers: string | null };
  /**
   * Built by widgets/panels/explanation.py. Only an excerpt has `spans`: see `computeMeanAndRange`.
   */
  explanation: { templates: Record<string, string>; maxBars: number; spans?: number[][] };
  /** Only in a complete table. A ranking recomputed in the page reuses the baseline's. */
  outlierCandidates?: OutlierCandidate[];
  /** Only in a complete table: the rows that orient the baseline, as with `best=`. */
  bestRows?: number[];
  /**
   * The remaining fields exist only in an excerpt. `ranks`, `spans` and `counts` are computed from
   * the complete table, and have one row for each of `steps`.
   */
  steps?: number[];
  /** The input indices of rows sampled evenly from the complete table, regardless of score. */
  sample?: number[];
  ranks?: Float64Array;
  spans?: Float64Array;
  counts?: Float64Array;
}

/** Values that account for most of an attribute's variance, but do not decide the ranking. */
export interface OutlierCandidate {
  attribute: number;
  rows: number[];
  /** Whether the values are likely to be data errors. */
  isLikelyError: boolean;
  /**
   * The question to show if a what-if makes the values decisive. `keepLabel` labels the only remedy
   * that works offline.
   */
  message: string;
  keepLabel: string;
}

/** The operations applied to an attribute's values before Equation 1, in this order. */
export interface Preprocessing {
  caps: [number, number] | null;
  transform: string | null;
  /** The transform with {} for the value, as in "ln({})". */
  formula: string | null;
  ranked: boolean;
}

export interface HistogramBin {
  start: number;
  stop: number;
  objects: number;
}

/**
 * Return the non-NaN scores in ascending order. Sorting puts NaN last, and truncating is much
 * faster than filtering.
 */
function sortRankedScores(scores: Float64Array): Float64Array {
  const sorted = scores.slice().sort();
  return sorted.subarray(0, sorted.findLastIndex((score) => !Number.isNaN(score)) + 1);
}

/** Return 1-based ranks. Port of `rank_scores` in engine/scoring.py. */
export function rankScores(scores: Float64Array, tolerance: number): Float64Array {
  const sorted = sortRankedScores(scores);
  const sortedRanks = new Float64Array(sorted.length);
  for (let index = sorted.length - 1; index >= 0; index--) {
    sortedRanks[index] =
      sorted[index + 1] - sorted[index] <= tolerance
        ? sortedRanks[index + 1]
        : sorted.length - index;
  }
  return scores.map((score) =>
    Number.isNaN(score) ? score : sortedRanks[countBelow(sorted, score)],
  );
}

export class ObjectTableData {
  readonly data: ObjectsPayload;
  readonly timeline: Timeline;
  readonly labels: string[];
  /** Whether this is the complete table rather than an excerpt. */
  readonly isComplete: boolean;
  readonly hasMissingValues: boolean;
  /** The values that are scored: normalised, with missing values imputed. */
  readonly normalizedValues: Float64Array;
  private cachedRanks: StepRanks | undefined;

  constructor(data: ObjectsPayload, timeline: Timeline) {
    this.data = data;
    this.timeline = timeline;
    this.labels = data.labels;
    this.isComplete = !data.steps;
    this.hasMissingValues = data.values.includes(Number.NaN);
    const { values, preprocessed = values, imputed, zeros, scales } = data;
    this.normalizedValues = preprocessed.map((value, cellIndex) => {
      const attribute = cellIndex % zeros.length;
      return Number.isNaN(value)
        ? imputed[cellIndex]
        : ((value - zeros[attribute]) / scales[attribute]) * 100;
    });
  }

  /** Return a copy with the given `revision`. */
  withRevision(revision: number): ObjectTableData {
    return new ObjectTableData(
      { ...this.data, revision },
      new Timeline({ ...this.timeline.data, revision }),
    );
  }

  hasStep(step: number): boolean {
    return this.data.steps?.includes(step) ?? true;
  }

  /** Map `inputIndices` to row indices, omitting the objects that are not loaded. */
  findRows(inputIndices: number[]): number[] {
    const { positions } = this.data;
    return inputIndices
      .map((inputIndex) => countBelow(positions, inputIndex))
      .filter((row, index) => positions[row] === inputIndices[index]);
  }

  getValue(row: number, attribute: number): number {
    return this.data.values[row * this.timeline.names.length + attribute];
  }

  /** Return the value that is correlated and normalised. */
  getPreprocessedValue(row: number, attribute: number): number {
    return (this.data.preprocessed ?? this.data.values)[
      row * this.timeline.names.length + attribute
    ];
  }

  getNormalizedValue(row: number, attribute: number): number {
    return this.normalizedValues[row * this.timeline.names.length + attribute];
  }

  getStepRanks(step: number): StepRanks {
    if (this.cachedRanks?.step !== step) this.cachedRanks = new StepRanks(this, step);
    return this.cachedRanks;
  }
}

/** The scores and ranks after one step, indexed by row. Both are NaN for unranked objects. */
export class StepRanks {
  readonly objects: ObjectTableData;
  readonly step: number;
  readonly weights: Float64Array;
  readonly scores: Float64Array;
  readonly ranks: Float64Array;

  constructor(objects: ObjectTableData, step: number) {
    this.objects = objects;
    this.step = step;
    const { timeline, data, normalizedValues } = objects;
    const weights = timeline.getWeights(step);
    this.weights = weights;
    this.scores = data.ranked.map((ranked, row) => {
      if (!ranked) return Number.NaN;
      let score = 0;
      for (let attribute = 0; attribute < weights.length; attribute++) {
        score += weights[attribute] * normalizedValues[row * weights.length + attribute];
      }
      return score;
    });
    const absoluteWeightSum = weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
    this.ranks =
      this.sliceStepRow(data.ranks) ??
      rankScores(this.scores, timeline.data.tieTolerance * absoluteWeightSum);
  }

  /** Return all rows, best first. Ties keep the input order, and unranked rows come last. */
  sortAllRows(): number[] {
    return this.sortByRank(createRange(this.ranks.length));
  }

  /** Return the rows to draw: the top and bottom of the ranking, and `selectedObjects`. */
  selectVisibleRows(selectedObjects: number[]): number[] {
    const { top, bottom, selected: maxSelected } = this.objects.data.displayLimits;
    const rankedRows = this.sortAllRows().filter((row) => !Number.isNaN(this.ranks[row]));
    if (rankedRows.length > top + bottom + 2)
      rankedRows.splice(top, rankedRows.length - top - bottom);
    return this.sortByRank([
      ...new Set([...rankedRows, ...this.objects.findRows(selectedObjects.slice(-maxSelected))]),
    ]);
  }

  computeHistogram(): HistogramBin[] {
    const { spans, counts, displayLimits } = this.objects.data;
    const sorted = sortRankedScores(this.scores);
    const [low, high] = this.sliceStepRow(spans) ?? [sorted[0], sorted[sorted.length - 1]];
    const getBinEdge = (bin: number) => low + ((high - low) * bin) / displayLimits.bins;
    const countBelowBin = (bin: number) =>
      bin < displayLimits.bins ? countBelow(sorted, getBinEdge(bin)) : sorted.length;
    const exactCounts = this.sliceStepRow(counts);
    return createRange(displayLimits.bins).map((bin) => ({
      start: getBinEdge(bin),
      stop: getBinEdge(bin + 1),
      objects: exactCounts?.[bin] ?? countBelowBin(bin + 1) - countBelowBin(bin),
    }));
  }

  private sortByRank(rows: number[]): number[] {
    const getSortKey = (row: number) => this.ranks[row] || Number.MAX_SAFE_INTEGER;
    return rows.sort((a, b) => getSortKey(a) - getSortKey(b) || a - b);
  }

  /** Return this step's row of `table`, which is an excerpt's `ranks`, `spans` or `counts`. */
  private sliceStepRow(table: Float64Array | undefined): Float64Array | undefined {
    const { steps = [] } = this.objects.data;
    const length = (table?.length ?? 0) / steps.length;
    const start = steps.indexOf(this.step) * length;
    return table?.subarray(start, start + length);
  }
}
