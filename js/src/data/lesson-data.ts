/** The lesson's payload, built by widgets/lesson.py. */

export type SliderKey = "noise" | "useless" | "redundant" | "independent" | "outliers";
export type SimulationSettings = Record<SliderKey, number>;
export type SampleKind = "quality" | "own" | "error" | "repeat" | "junk";

/**
 * Built by steps/simulation_config.py. Each `SampleKind` maps to standard normal samples in
 * column-major order.
 */
export interface SimulationData extends Record<SampleKind, Float64Array> {
  model: {
    centre: number;
    spread: number;
    noiseShares: number[];
    repeatNoise: number;
    outlierFactor: number;
    nouns: string[];
  };
  controls: { key: SliderKey; name: string; max: number; step: number; note: string }[];
  kinds: { name: string; settings: SimulationSettings; about: SliderKey }[];
  sentences: Record<string, string>;
  verdictSampleCount: number;
  agreementTolerance: number;
  minSimilarCosine: number;
}

export interface LessonData extends SimulationData {
  /** For each rule: its condition, and an example [first weight, second weight, r]. */
  cases: { when: string; example: [number, number, number] }[];
  /** Pseudocode. A line runs in each of `cases`: case letters, or the kinds "start" and "turn". */
  code: { text: string; depth: number; cases: string[] }[];
  /**
   * Weights and r vary in steps of 0.1. `grid` encodes one outcome per combination, as a character.
   */
  sandbox: { reach: number; grid: string; outcomes: { rule: number; template: string }[] };
  /** [attribute name, description] pairs. */
  meanings: [string, string][];
}

/** Return `state.lessonData`, for the views that exist only in a lesson. Throws if it is null. */
export function getLessonData({ state }: { state: { lessonData: LessonData | null } }): LessonData {
  if (!state.lessonData) throw new Error("This view requires a lesson: state.lessonData is null.");
  return state.lessonData;
}
