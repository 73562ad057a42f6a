/** The state of a view, and the selectors that derive values from it. */

import type { LessonData } from "../data/lesson-data.ts";
import type { ObjectTableData, StepRanks } from "../data/objects.ts";
import type { StepUnit, Timeline, Transition } from "../data/timeline.ts";
import type {
  Checkpoint,
  Finding,
  Reference,
  ScenarioState,
  SchemaState,
} from "../rpc/protocol.ts";

/** "Why it works" exists only in a lesson, and uses a separate table. */
export type Stage =
  "Data" | "Normalise" | "Correlate" | "Magnetise" | "Score" | "Rank" | "Why it works";

/**
 * "none": the page has no kernel. "waiting": no response yet. "live": the kernel responds. "busy":
 * it is running other code. "lost": it was restarted or does not respond.
 */
export type ConnectionStatus = "none" | "waiting" | "live" | "busy" | "lost";

/** The panel beside the field, and the lower chart that is visible when only one is displayed. */
export type SidePanel = "ranking" | "explanation" | "stability" | "comparison" | "movement";
export type LowerChart = "ranks" | "weights" | "correlations";
export type DrawerName = "options" | "code" | "findings" | "sides";

export interface State {
  timeline: Timeline;
  /** The complete table, or the main excerpt of a large one. Null in the poles-only widget. */
  objects: ObjectTableData | null;
  /** An excerpt for one step that `objects` has no data for. */
  stepObjects: ObjectTableData | null;
  step: number;
  stepUnit: StepUnit;
  /** Row indices in the input table. */
  selectedObjects: number[];
  /** Indices into `timeline.names`. */
  selectedAttributes: number[];
  stage: Stage;
  /** The visible part of the Data stage. */
  dataView: "columns" | "cells";
  sidePanel: SidePanel;
  lowerChart: LowerChart;
  drawer: DrawerName | null;
  /** Whether the field shows all poles at once, instead of attribute rows with controls. */
  isOverview: boolean;
  /** The lesson's content. Null in an explorer. */
  lessonData: LessonData | null;
  /** The mode of the Magnetise stage. */
  mode: "run" | "predict" | "sandbox";
  /** Whether the student is predicting the next step, whose outcome must stay hidden. */
  isAwaitingPrediction: boolean;
  /** The index of the sandbox's initial case. */
  sandboxCase: number;
  showCases: boolean;
  showCode: boolean;
  /** Whether the navigation keys continue from one stage to the next. */
  isPresenting: boolean;
  isPlaying: boolean;
  /** Whether the slider is being dragged. */
  isScrubbing: boolean;
  speed: number;
  connection: ConnectionStatus;
  /** Whether a kernel is connected, either idle or busy. */
  isLive: boolean;
  /** The current what-if scenario. Null until it is received, and in the poles-only widget. */
  scenario: ScenarioState | null;
  /** The schema editor's data. Null until the editor has requested it. */
  schema: SchemaState | null;
  /** The changes from before the cell was run again, while they can be restored. */
  restorableCheckpoint: Checkpoint | null;
  /** Null until the findings have been computed. */
  findings: Finding[] | null;
  /** The number of change requests from this view that are pending. */
  pendingCount: number;
  /** The column with the official ranking that the other methods are compared with. */
  reference: Reference | null;
  isDark: boolean;
}

/** With more attributes than this, `isOverview` is initially true. */
const MAX_ATTRIBUTE_ROWS = 100;

type TraitStateKey =
  "timeline" | "objects" | "stepObjects" | "step" | "stepUnit" | "stage" | "lessonData";

/** Create a view's initial state from the values of the widget's traits. */
export function createInitialState(
  traitState: Pick<State, TraitStateKey | "selectedObjects" | "selectedAttributes">,
): State {
  const isLesson = traitState.lessonData !== null;
  return {
    ...traitState,
    dataView: isLesson ? "cells" : "columns",
    sidePanel: "ranking",
    lowerChart: "ranks",
    drawer: null,
    isOverview: traitState.timeline.names.length > MAX_ATTRIBUTE_ROWS,
    mode: "run",
    isAwaitingPrediction: false,
    sandboxCase: 0,
    showCases: isLesson,
    showCode: isLesson,
    isPresenting: isLesson,
    isPlaying: false,
    isScrubbing: false,
    speed: 1,
    connection: "none",
    isLive: false,
    scenario: null,
    schema: null,
    restorableCheckpoint: null,
    findings: null,
    pendingCount: 0,
    reference: null,
    isDark: false,
  };
}

/** Return whether the rewards summary may be shown. A lesson hides it until the Score stage. */
export function canShowRewards({ lessonData, stage }: State): boolean {
  return !lessonData || stage === "Score" || stage === "Rank";
}

export function isConfirmed({ timeline, scenario }: State): boolean {
  return scenario?.confirmed ?? timeline.data.confirmed;
}

/** Return the transition to display for the current step. */
export function getCurrentTransition({
  timeline,
  step,
  stepUnit,
  isAwaitingPrediction,
}: State): Transition {
  if (!isAwaitingPrediction || step >= timeline.pairCount)
    return timeline.buildTransition(step, stepUnit);
  return { kind: "ask", fromStep: step, pairs: [timeline.getPair(step + 1)] };
}

/** Return the letters of the cases that apply in the current transition. */
export function getCurrentCases(state: State): Set<string> {
  const { kind, pairs } = getCurrentTransition(state);
  return new Set(kind === "ask" ? [] : pairs.map((pair) => pair.rule.letter));
}

/** Return whether exact ranks for `step` are loaded or can be requested. */
export function canShowStep({ objects, stepObjects, isLive }: State, step: number): boolean {
  return isLive || !objects || objects.hasStep(step) || Boolean(stepObjects?.hasStep(step));
}

/** Return the steps that the player can stop at. */
export function getAvailableStops(state: State): number[] {
  const stops = state.timeline.listStops(state.stepUnit);
  return state.objects?.isComplete === false
    ? stops.filter((step) => canShowStep(state, step))
    : stops;
}

/** Return the ranks after the current step, or null while Python is computing them. */
export function getCurrentRanks({ objects, stepObjects, step }: State): StepRanks | null {
  return [objects, stepObjects].find((source) => source?.hasStep(step))?.getStepRanks(step) ?? null;
}

/**
 * Return the selection after a click on `item`. With a modifier key, toggle `item` in `selection`.
 * Otherwise select only `item`, or clear the selection if `item` was its only member.
 */
export function applySelectionClick(
  selection: number[],
  item: number,
  event: MouseEvent,
): number[] {
  if (event.shiftKey || event.ctrlKey || event.metaKey) {
    return selection.includes(item)
      ? selection.filter((selectedItem) => selectedItem !== item)
      : [...selection, item];
  }
  return selection.length === 1 && selection[0] === item ? [] : [item];
}
