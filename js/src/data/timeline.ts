/** Replays a trace: applies the recorded weight updates, without classifying any case. */

import { countBelow, createRange } from "./math.ts";

export type StepUnit = "pair" | "sweep";
/** How stated directions affect the attributes that have none. */
export type OthersOption = "keep" | "follow" | "higher";

export interface Rule {
  letter: string;
  attracts: boolean;
  /** The sign of the update (1 or -1) to the first and the second attribute's weight. */
  moves: [number, number];
}

/** Built by widgets/payloads/timeline.py. `r`, `cases` and `templateIndices` are per pair. */
export interface TimelineData {
  revision: number;
  names: string[];
  objectCount: number;
  rules: Rule[];
  zeroTolerance: number;
  tieTolerance: number;
  r: Float64Array;
  cases: Float64Array;
  finalWeights: Float64Array;
  flipped: number[];
  templates: string[];
  templateIndices: Float64Array;
  startSentence: string;
  sweepSentences: string[];
  flipSentence: string;
  /** Each attribute's fraction of the spread in scores. */
  influence: Float64Array;
  /** 1 if high values are rewarded, -1 if low values are, and 0 if the influence is negligible. */
  rewarded: Float64Array;
  /** The stated directions: 1 if higher is better, -1 if lower is better, otherwise 0. */
  directions: Float64Array;
  others: OthersOption | null;
  /** The sign that `best=` gave to the sweep's weights, or 0 without that option. */
  orientation: number;
  /** Whether the table's own evidence says that the ranking is reversed. */
  hasReversalEvidence: boolean;
  /** Whether the user has stated the best end or any direction. */
  confirmed: boolean;
  rewards: string;
  notes: string[];
  offline: OfflineData;
}

/** The data needed to recompute a ranking with no kernel. The constants come from Python. */
export interface OfflineData {
  /** Indices into `names`, in column order. `names` is in sweep order, which may differ. */
  columnOrder: number[];
  strongestFirst: boolean;
  /** For each of `names`: its display name and its spread. */
  displayNames: string[];
  spreads: number[];
  /** See `PreprocessingNote` in ranking/notes.py. */
  preprocessingNotes: { template: string; parts: string[]; separator: string }[];
  /** The notes that do not depend on the attributes or the weights. */
  invariantNotes: string[];
  /** The number of values that a row needs to be ranked, indexed by the number of attributes. */
  minPresentCounts: number[];
  /** See `build_missing_value_templates` in ranking/notes.py. */
  missingValueTemplates: Record<string, [string, string]>;
  minSharedCount: number;
  decimals: number;
  influenceThresholds: [number, number];
  inTableOrder: number;
  othersChoices: OthersOption[];
  /** The number of rows that name an end of the ranking. */
  endRowCount: number;
  scoreDecimals: number;
  maxNamedFlips: number;
  /**
   * The minimum object count, and the minimum fraction of the variance, of an outlier candidate.
   */
  outlierThresholds: [number, number];
  decisiveThresholds: { sameOrder: number; silenced: number; telling: number };
  templates: Record<"steps" | "rewards" | "flipping", Record<string, string>>;
}

export interface Pair {
  step: number;
  first: number;
  second: number;
  r: number;
  rule: Rule;
}

/** The updates that lead to a step. For the kind "ask", the next pair, which a student predicts. */
export interface Transition {
  kind: "start" | "pair" | "sweep" | "turn" | "ask";
  fromStep: number;
  pairs: Pair[];
}

function replayPairWeights({ names, r, cases, rules }: TimelineData): Float64Array {
  const weights = new Float64Array(names.length);
  const weightsAfterPair = new Float64Array(2 * r.length);
  let pairIndex = 0;
  for (let first = 0; first < names.length; first++) {
    for (let second = first + 1; second < names.length; second++, pairIndex++) {
      const { moves } = rules[cases[pairIndex]];
      weights[first] += moves[0] * Math.abs(r[pairIndex]);
      weights[second] += moves[1] * Math.abs(r[pairIndex]);
      weightsAfterPair[2 * pairIndex] = weights[first];
      weightsAfterPair[2 * pairIndex + 1] = weights[second];
    }
  }
  return weightsAfterPair;
}

export class Timeline {
  readonly data: TimelineData;
  readonly names: string[];
  readonly pairCount: number;
  /** The final step: `pairCount`, plus 1 if stated directions flip any weight. */
  readonly lastStep: number;
  /** The minimum and maximum weight over all steps. */
  readonly weightExtent: [number, number];
  /** The two weights after each pair's update, interleaved. */
  private readonly weightsAfterPair: Float64Array;
  private readonly sweepEnds: number[];
  private readonly stopsByUnit: Record<StepUnit, number[]>;

  constructor(data: TimelineData) {
    this.data = data;
    this.names = data.names;
    this.pairCount = data.r.length;
    this.lastStep = this.pairCount + (data.flipped.length ? 1 : 0);
    const attributeCount = data.names.length;
    this.sweepEnds = createRange(attributeCount - 1).map((first) =>
      this.getPairStep(first, attributeCount - 1),
    );
    this.stopsByUnit = {
      pair: createRange(this.lastStep + 1),
      sweep: [...new Set([0, ...this.sweepEnds, this.lastStep])],
    };
    this.weightsAfterPair = replayPairWeights(data);
    const weights = [...this.weightsAfterPair, ...data.finalWeights];
    this.weightExtent = [
      weights.reduce((low, weight) => Math.min(low, weight), 0),
      weights.reduce((high, weight) => Math.max(high, weight), 0),
    ];
  }

  listStops(stepUnit: StepUnit): number[] {
    return this.stopsByUnit[stepUnit];
  }

  /** Return the index of `step` among the stops, interpolated if it is between two stops. */
  getAxisPosition(step: number, stepUnit: StepUnit): number {
    const stops = this.listStops(stepUnit);
    const nextIndex = countBelow(stops, step);
    return (
      nextIndex && nextIndex - (stops[nextIndex] - step) / (stops[nextIndex] - stops[nextIndex - 1])
    );
  }

  /** Return the step that processes the pair (`first`, `second`), where `first < second`. */
  getPairStep(first: number, second: number): number {
    return (first * (2 * this.names.length - first - 1)) / 2 + second - first;
  }

  getPair(step: number): Pair {
    const first = countBelow(this.sweepEnds, step);
    const second = step - this.getPairStep(first, first) + first;
    const { r, rules, cases } = this.data;
    return { step, first, second, r: r[step - 1], rule: rules[cases[step - 1]] };
  }

  getWeights(step: number): Float64Array {
    const { weightsAfterPair } = this;
    if (step >= this.lastStep) return this.data.finalWeights;
    const weights = new Float64Array(this.names.length);
    if (step === 0) return weights;
    const currentPair = this.getPair(step);
    // Each attribute has its weight from the most recent pair that included it.
    return weights.map((_, attribute) => {
      if (attribute < currentPair.first) return weightsAfterPair[2 * this.sweepEnds[attribute] - 2];
      if (attribute === currentPair.first) return weightsAfterPair[2 * step - 2];
      const partner = attribute <= currentPair.second ? currentPair.first : currentPair.first - 1;
      return partner < 0 ? 0 : weightsAfterPair[2 * this.getPairStep(partner, attribute) - 1];
    });
  }

  buildTransition(step: number, stepUnit: StepUnit): Transition {
    if (step === 0) return { kind: "start", fromStep: 0, pairs: [] };
    if (step > this.pairCount) return { kind: "turn", fromStep: step - 1, pairs: [] };
    const pair = this.getPair(step);
    if (stepUnit === "pair" || step !== this.sweepEnds[pair.first]) {
      return { kind: "pair", fromStep: step - 1, pairs: [pair] };
    }
    const fromStep = this.getPairStep(pair.first, pair.first);
    const pairs = createRange(step - fromStep).map((index) => this.getPair(fromStep + index + 1));
    return { kind: "sweep", fromStep, pairs };
  }

  isPositive(weight: number): boolean {
    return weight >= -this.data.zeroTolerance;
  }
}
