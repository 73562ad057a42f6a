// Generated from urmc_widgets/widgets/rpc/protocol.py. Do not edit.
// To regenerate, run `python js/generate_protocol.py`.

/** Higher is better (1), lower is better (-1), or unspecified (0). */
export type Direction = -1 | 0 | 1;

/** An integer sorts by the attribute at that index of `TimelineData.names`. */
export type SortKey = "input" | "label" | "rank" | number;

/** The name of a column that holds an official ranking, and the kind of its values. */
export type Reference = [string, "ranks" | "scores"];

export type Role = "label" | "attribute" | "time" | "ignored";

export type MovementBaseline = "original" | "last";

/** An analysis result. js/src/analysis/panel.ts declares its fields. */
export type AnalysisPayload = Record<string, unknown>;

/** An object's position in one revision of the ranking. It stays valid in later revisions. */
export interface ObjectId {
  revision: number;
  position: number;
}

/** A remedy. Its `id` is the argument of the `apply_remedy` request. */
export interface RemedyButton {
  id: string;
  label: string;
}

/** Why a request was rejected, with any remedies, the most likely first. */
export interface Question {
  message: string;
  remedies: Array<RemedyButton>;
}

export interface Finding extends Question {
  kind: string;
  attributes: Array<string>;
}

/** An attribute or candidate column. If it is scored, its name is in `TimelineData.names`. */
export interface Attribute {
  name: string;
  on: boolean;
  direction: Direction;
  transform: string | null;
  /** The reason for excluding the column, if it was excluded. */
  exclusion_reason: string | null;
}

/** An active row filter. */
export interface ActiveFilter {
  id: string;
  caption: string;
  column: string | null;
}

/** The current scenario. It names private columns, so it is never stored. */
export interface ScenarioState {
  attributes: Array<Attribute>;
  columns: Array<string>;
  settings: Record<string, string | number | null>;
  filters: Array<ActiveFilter>;
  edits: number;
  /** The number of rows that pass the filters, and the total number of rows. */
  rows: [number, number];
  changed: boolean;
  /** Whether any direction has been specified or confirmed. */
  confirmed: boolean;
  /** The label of the change to undo, or an empty string. `redo` is analogous. */
  undo: string;
  redo: string;
  /** Raised by the last change, which is not applied until a remedy is selected. */
  question: Question | null;
  /** The `revision` of the current `SchemaState`. A page with no kernel has none. */
  schema_revision?: number;
  /** What to check, while the ranking is an unconfirmed guess. */
  review?: string;
}

/** A column of the input. `ScenarioState.attributes` says whether it is an attribute. */
export interface SchemaColumn {
  name: string;
  label_role: "label" | "time" | null;
  inferred_role: string;
  reason: string;
  uncertain: boolean;
  is_time: boolean;
  /** The bin counts, or empty if `summary` has sample values instead of the range. */
  histogram: Array<number>;
  summary: string;
}

/** A row that is left out of the table, or that might be. */
export interface ListedRow {
  number: number;
  label: string;
  reason: string;
  kept: boolean;
  uncertain: boolean;
}

/** The question about the table's layout, and the index of the selected remedy. */
export interface LayoutQuestion {
  message: string;
  options: Array<string>;
  selected: number | null;
}

/** How the input was read. It has the values of private columns, so it is never stored. */
export interface SchemaState {
  revision: number;
  columns: Array<SchemaColumn>;
  /** The header's row numbers. This and `row_range` are null unless they can be changed. */
  header: Array<number> | null;
  row_range: [number, number] | null;
  rows: Array<ListedRow>;
  /** The number of left-out rows that `rows` omits. */
  omitted_row_count: number;
  layout: LayoutQuestion | null;
}

/** A ranking option that is selected from a menu. `options` has (value, caption) pairs. */
export interface Menu {
  option: string;
  label: string;
  options: Array<[string | null, string]>;
}

/** The changes in rank. `lines` is the data of the slope chart. */
export interface Movement {
  sentence: string;
  last: number;
  lines: Array<Record<string, unknown>>;
}

/** The available range and the selected bounds of a filter on a numeric column. */
export interface ColumnRange {
  range: [string, string];
  bounds: [string, string];
  missing_count: number;
}

/** A filter on a non-numeric column: each value with its count. Null is a missing value. */
export interface ColumnValues {
  values: Array<[string | null, number]>;
  omitted_count: number;
  selected: Array<string | null>;
  only: boolean;
}

/** An enabled attribute that has become constant. `index` is its index among the enabled. */
export interface ConstantAttribute {
  name: string;
  reason: string;
  index: number;
  /** One value for each requested position. */
  values: Array<number | null>;
}

export interface EditedCells {
  /** The position and attribute of each visible cell that differs from the original. */
  cells: Array<[number, string]>;
  constant_attributes: Array<ConstantAttribute>;
}

export interface Match {
  position: number;
  label: string;
  rank: number | null;
}

export interface Matches {
  matches: Array<Match>;
  total: number;
}

/** Null is a missing value, or a result that is undefined for an unranked object. */
export interface Row extends ObjectId {
  label: string;
  values: Array<number | null>;
  normalized: Array<number | null>;
  score: number | null;
  rank: number | null;
}

export interface Page {
  start: number;
  total: number;
  rows: Array<Row>;
}

/** The progress that a long request sends before its result. File chunks are sent with it. */
export interface Progress {
  fraction?: number;
}

/** A request of `Changes`, and whether it raised an error or a question. */
export interface ChangeRequest {
  name: string;
  arguments: Record<string, unknown>;
  failed: boolean;
}

/** The requests that restore an explorer's changes on the table whose hash is `digest`. */
export interface Checkpoint {
  digest: string;
  requests: Array<ChangeRequest>;
  /** The labels of the changes. It is empty if they have no net effect. */
  labels: Array<string>;
}

/** Sent to every view after a change, and after `get_scenario`. */
export interface CheckpointMessage {
  storage_key: string;
  /** Null until the first change. */
  checkpoint: Checkpoint | null;
  /** Whether no change is in effect, and no checkpoint has been restored. */
  accepts_restore: boolean;
  /** The generated code, or an empty string if the widget has not changed the ranking. */
  code: string;
}

/** The what-ifs. The view receives the updated state and a null result, or an error. */
export interface Changes<Result = null> {
  set_attributes_enabled: { params: { attributes: Array<string>; on: boolean }; result: Result };
  /** Move `attribute` to just before `before`, or to the end if that is null. */
  move_attribute: { params: { attribute: string; before: string | null }; result: Result };
  set_direction: { params: { attribute: string; direction: Direction }; result: Result };
  /** Negate every weight of `revision`. */
  flip_ranking: { params: { revision: number }; result: Result };
  /** State that the top rows of `revision` are the best. */
  confirm_orientation: { params: { revision: number }; result: Result };
  set_transform: { params: { attribute: string; transform: string | null }; result: Result };
  set_option: { params: { option: string; value: string | null }; result: Result };
  set_min_coverage: { params: { percent: string }; result: Result };
  filter_range: { params: { column: string; low: string; high: string }; result: Result };
  filter_values: { params: { column: string; values: Array<string | null>; only: boolean }; result: Result };
  exclude_objects: { params: { objects: Array<ObjectId> }; result: Result };
  remove_filter: { params: { id: string }; result: Result };
  /** `cells` maps attribute names to the text that the user entered. */
  edit_cells: { params: { object: ObjectId; cells: Record<string, string> }; result: Result };
  restore_cells: { params: Record<string, never>; result: Result };
  set_role: { params: { column: string; role: Role }; result: Result };
  set_header: { params: { rows: string }; result: Result };
  set_row_range: { params: { first: string; last: string }; result: Result };
  set_row_kept: { params: { number: number; kept: boolean }; result: Result };
  exclude_row: { params: { text: string }; result: Result };
  select_layout: { params: { index: number }; result: Result };
  /** Accept the best guess at the layout and the roles. */
  confirm_schema: { params: Record<string, never>; result: Result };
  reset: { params: Record<string, never>; result: Result };
  undo: { params: Record<string, never>; result: Result };
  redo: { params: Record<string, never>; result: Result };
  /** Apply a remedy of a question or a finding. */
  apply_remedy: { params: { id: string }; result: Result };
  /** Discard the change that raised the pending question. */
  dismiss_question: { params: Record<string, never>; result: Result };
}

/** The state of the what-if controls. `selected` and `positions` index the current ranking. */
export interface WhatIfs {
  get_scenario: { params: Record<string, never>; result: ScenarioState };
  get_schema: { params: Record<string, never>; result: SchemaState };
  get_menus: { params: Record<string, never>; result: Array<Menu> };
  get_findings: { params: Record<string, never>; result: Array<Finding> };
  get_movement: { params: { since: MovementBaseline; selected: Array<number> }; result: Movement };
  get_column_values: { params: { column: string; search: string }; result: ColumnRange | ColumnValues };
  get_edited_cells: { params: { positions: Array<number> }; result: EditedCells };
}

/** Restore the changes that were made before the cell was run again. */
export interface Checkpoints {
  can_restore: { params: { digest: string }; result: boolean };
  restore_checkpoint: { params: { checkpoint: Checkpoint }; result: null };
}

/** The objects of a table that is too large for the browser to hold. */
export interface Tables {
  search_objects: { params: { text: string }; result: Matches };
  /** If the object at position `target` matches `text`, return its page and ignore `start`. */
  get_page: { params: { text: string; key: SortKey; descending: boolean; start: number; count: number; target: number | null }; result: Page };
}

/** Each reports its progress. widgets/panels builds the results. */
export interface Analyses {
  get_stability: { params: { resamples: number | null; selected: Array<number> }; result: AnalysisPayload };
  get_comparison: { params: { reference: Reference | null; selected: Array<number> }; result: AnalysisPayload };
}

/** Exports of the ranking. A file is sent in chunks, and the result is its size. */
export interface Exports {
  get_notes: { params: Record<string, never>; result: Array<string> };
  /** Send the payloads of an unconfirmed guess, or fail with the initial question. */
  send_preview: { params: Record<string, never>; result: null };
  get_code: { params: Record<string, never>; result: string };
  export_csv: { params: Record<string, never>; result: number };
}

/** The requests that report progress and can be cancelled. */
export type LongRequestName = "get_stability" | "get_comparison" | "export_csv";

export interface Requests extends Changes, WhatIfs, Checkpoints, Tables, Analyses, Exports {}
