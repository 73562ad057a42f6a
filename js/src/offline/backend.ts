/** Handles requests in a page with no kernel, using the TypeScript engine and saved results. */

import type { AnyModel } from "@anywidget/types";
import {
  type Backend,
  type ChangeName,
  RequestError,
  type RequestName,
  type RequestOptions,
  type RequestParams,
  type RequestResult,
} from "../core/backend.ts";
import type { App } from "../core/store.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { decompressGzip, unpackPayload } from "../data/serialization.ts";
import type { OthersOption } from "../data/timeline.ts";
import type { Direction, Question, ScenarioState } from "../rpc/protocol.ts";
import { standardizeValues } from "./engine.ts";
import { type DirectionQuestion, formatList } from "./messages.ts";
import {
  chooseBestRows,
  computeOrientedScores,
  computeScores,
  selectTopRows,
} from "./orientation.ts";
import { findDecisiveOutliers } from "./outliers.ts";
import {
  getEditUnavailableReason,
  getRerankOptions,
  getRerankUnavailableReason,
  getSwitchUnavailableReason,
  type RerankOptions,
  rerankObjects,
  scoreWithReference,
} from "./rerank.ts";

const NO_KERNEL_MESSAGE = "This needs Python, and the page has none.";
const NOT_SAVED_MESSAGE = "This was not saved with the page, and needs Python.";
const BASELINE_ONLY_MESSAGE =
  "This was worked out for the author's ranking. Press Reset to see it.";
const OTHER_REMEDIES_MESSAGE = "Any other answer needs Python.";
const KEEP_OUTLIERS_REMEDY_ID = "outliers";
/** The trait in which a saved page stores the precomputed result of each request. */
const TRAIT_BY_REQUEST: Partial<Record<RequestName, string>> = {
  export_csv: "_csv",
  get_findings: "_findings",
  get_stability: "_stability",
  get_comparison: "_comparison",
};
const DIRECTION_TEMPLATES = {
  1: "Higher {} is better",
  "-1": "Lower {} is better",
  0: "No direction for {}",
};
const NUMBER_PATTERN = /^[-+]?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?(e[-+]?\d+)?$/i;
/** A single comma before three digits can be a thousands separator or a decimal separator. */
const AMBIGUOUS_COMMA_PATTERN = /^[^,.]*\d,\d{3}(?!\d)[^,.]*$/;

/**
 * Rerank options whose `attributeOrder` includes the disabled attributes. `label` describes the
 * change that produced the scenario.
 */
interface Scenario extends RerankOptions {
  disabledAttributes: number[];
  /** Whether the user has chosen to keep the outliers that decide the ranking. */
  keepsOutliers: boolean;
  /** The scenario in which `bestRows` were chosen, and its ranking, once a change inherits them. */
  orientation?: { scenario: Scenario; objects: ObjectTableData };
  label: string;
}

type ChangeHandlers = {
  [Name in ChangeName]?: (params: RequestParams<Name>) => Partial<Scenario> | number;
};
type StateStore = Pick<App, "state" | "set">;

function isSameScenario(a: Scenario, b: Scenario): boolean {
  const serializeScenario = (scenario: Scenario) =>
    JSON.stringify({ ...scenario, label: "", orientation: undefined });
  return serializeScenario(a) === serializeScenario(b);
}

function toQuestion({ message, answers }: DirectionQuestion): Question {
  return { message, remedies: answers.map(({ others, label }) => ({ id: others, label })) };
}

export class OfflineBackend implements Backend {
  private readonly model: Pick<AnyModel, "get">;
  private readonly baselineOrNull: ObjectTableData | null;
  private readonly getStore: () => StateStore;
  private history: Scenario[] = [];
  private historyIndex = 0;
  private pendingQuestion: { scenario: Scenario; question: Question } | null = null;
  /** The revision that was last flipped. A double click sends the same revision twice. */
  private lastFlippedRevision: number | undefined;

  constructor(
    model: Pick<AnyModel, "get">,
    baseline: ObjectTableData | null,
    getStore: () => StateStore,
  ) {
    this.model = model;
    this.baselineOrNull = baseline;
    this.getStore = getStore;
    if (baseline)
      this.history = [
        { ...getRerankOptions(baseline), disabledAttributes: [], keepsOutliers: false, label: "" },
      ];
  }

  getUnavailableReason(name: RequestName, params?: object): string | null {
    const { baselineOrNull: baseline } = this;
    if (name === "get_notes") return null;
    if (!baseline) return NO_KERNEL_MESSAGE;
    if (name === "get_scenario" || name === "get_edited_cells") return null;
    if (name === "set_attributes_enabled") return getSwitchUnavailableReason(baseline);
    if (name === "edit_cells") {
      const names = Object.keys((params as Partial<RequestParams<"edit_cells">>)?.cells ?? {});
      const reasons = names.map((attributeName) =>
        getEditUnavailableReason(baseline, baseline.timeline.names.indexOf(attributeName)),
      );
      return reasons.find(Boolean) ?? getEditUnavailableReason(baseline);
    }
    if (name in this.changeHandlers) return getRerankUnavailableReason(baseline);
    const trait = TRAIT_BY_REQUEST[name];
    if (!trait) return NO_KERNEL_MESSAGE;
    return this.model.get(trait) ? null : NOT_SAVED_MESSAGE;
  }

  async request<Name extends RequestName>(
    name: Name,
    params: RequestParams<Name>,
    options?: RequestOptions,
  ) {
    const reason = this.getUnavailableReason(name, params);
    if (reason) throw new RequestError(reason);
    try {
      return (await this.handleRequest(name, params, options)) as RequestResult<Name>;
    } catch (error) {
      throw error instanceof RangeError ? new RequestError(error.message) : error;
    }
  }

  private async handleRequest(name: RequestName, params: object, options?: RequestOptions) {
    const handler = this.changeHandlers[name as ChangeName];
    if (handler) {
      // As in Python, a rejected change also dismisses the pending question.
      if (this.pendingQuestion && name !== "apply_remedy") this.applyChange(0);
      return this.applyChange(handler(params as never));
    }
    if (name === "get_notes") return this.getStore().state.timeline.data.notes;
    if (name === "get_scenario") return this.buildScenarioState();
    if (name === "get_edited_cells") {
      const cells = this.currentScenario.cells.map(({ row, attribute }) => [
        row,
        this.names[attribute],
      ]);
      return { cells, constant_attributes: [] };
    }
    // The analyses' charts link to the selection by index, which only the baseline's timeline matches.
    if (this.isModified && (name === "get_stability" || name === "get_comparison"))
      throw new RequestError(BASELINE_ONLY_MESSAGE);
    const packed = this.model.get(TRAIT_BY_REQUEST[name] as string);
    if (name === "export_csv") {
      const csvBuffer = await decompressGzip(packed);
      options?.onProgress?.({}, new DataView(csvBuffer));
      return csvBuffer.byteLength;
    }
    const payload = await unpackPayload<{ result: { error?: string } }>(packed);
    if (payload?.result.error) throw new RequestError(payload.result.error);
    return payload?.result;
  }

  private readonly changeHandlers: ChangeHandlers = {
    set_attributes_enabled: ({ attributes, on: isEnabled }) => {
      const attributeIndices = attributes.map((name) => this.names.indexOf(name));
      const isDisabled = (index: number) =>
        attributeIndices.includes(index)
          ? !isEnabled
          : this.currentScenario.disabledAttributes.includes(index);
      const disabledAttributes = this.history[0].attributeOrder.filter(isDisabled);
      if (this.names.length - disabledAttributes.length < 2) {
        throw new RequestError("A ranking needs at least 2 attributes, so keep 2 switched on.");
      }
      const label = `${formatList(attributes, 3)} switched ${isEnabled ? "on" : "off"}`;
      return {
        disabledAttributes,
        bestRows: this.preserveOrientation(disabledAttributes),
        label,
      };
    },
    move_attribute: ({ attribute, before }) => {
      if (before === attribute) return 0;
      const attributeOrder = this.currentScenario.attributeOrder.filter(
        (index) => this.names[index] !== attribute,
      );
      const insertionIndex =
        before === null
          ? attributeOrder.length
          : attributeOrder.indexOf(this.names.indexOf(before));
      attributeOrder.splice(insertionIndex, 0, this.names.indexOf(attribute));
      return { attributeOrder, label: `${attribute} moved to place ${insertionIndex + 1}` };
    },
    set_direction: ({ attribute, direction }) => ({
      directions: this.currentScenario.directions.with(this.names.indexOf(attribute), direction),
      label: DIRECTION_TEMPLATES[direction].replace("{}", () => attribute),
    }),
    flip_ranking: ({ revision }) => {
      if (revision === this.lastFlippedRevision) return 0;
      const { directions, others } = this.currentScenario;
      const { names } = this.getStore().state.timeline;
      const isHigher = (index: number) => others === "higher" && names.includes(this.names[index]);
      const bestRows = this.selectEndRows(-1);
      this.lastFlippedRevision = revision;
      return {
        bestRows,
        directions: directions.map(
          (direction, index) => 0 - (direction || Number(isHigher(index))),
        ),
        others: others === "higher" ? null : others,
        label: "Turned round",
      };
    },
    confirm_orientation: () => ({ bestRows: this.selectEndRows(1), label: "Best end confirmed" }),
    edit_cells: ({ object, cells }) => this.parseCellEdits(object.position, cells),
    restore_cells: () => ({ cells: [], label: "Edited cells restored" }),
    reset: () => ({ ...this.history[0], label: "Reset" }),
    undo: () => -1,
    redo: () => 1,
    apply_remedy: ({ id }) => {
      const remedy = this.pendingQuestion?.question.remedies.find(
        (candidate) => candidate.id === id,
      );
      if (!this.pendingQuestion || !remedy) return 0;
      const { scenario } = this.pendingQuestion;
      const remedyOptions =
        id === KEEP_OUTLIERS_REMEDY_ID ? { keepsOutliers: true } : { others: id as OthersOption };
      return { ...scenario, ...remedyOptions, label: `${scenario.label}: ${remedy.label}` };
    },
    dismiss_question: () => 0,
  };

  private get names(): string[] {
    return this.baseline.timeline.names;
  }

  private get baseline(): ObjectTableData {
    return this.baselineOrNull as ObjectTableData;
  }

  private get currentObjects(): ObjectTableData {
    return this.getStore().state.objects as ObjectTableData;
  }

  private get currentScenario(): Scenario {
    return this.history[this.historyIndex];
  }

  private get isModified(): boolean {
    return !isSameScenario(this.currentScenario, this.history[0]);
  }

  /**
   * Apply `change`: a scenario update, or an offset in the history. If it raises a question, leave
   * it unapplied and throw a RequestError with the remedies.
   */
  private applyChange(change: Partial<Scenario> | number): null {
    const app = this.getStore();
    this.pendingQuestion = null;
    let [history, historyIndex] = [this.history, this.historyIndex];
    if (typeof change === "number") historyIndex += history[historyIndex + change] ? change : 0;
    else {
      const scenario = this.inheritOrientation({ ...this.currentScenario, ...change });
      if (!isSameScenario(scenario, this.currentScenario))
        history = [...history.slice(0, ++historyIndex), scenario];
    }
    const result =
      historyIndex === this.historyIndex ? null : this.rankScenario(history[historyIndex]);
    if (result?.question)
      this.pendingQuestion = { scenario: history[historyIndex], question: result.question };
    if (!result || this.pendingQuestion) {
      app.set({ scenario: this.buildScenarioState() });
      if (this.pendingQuestion)
        throw new RequestError(
          this.pendingQuestion.question.message,
          this.pendingQuestion.question.remedies,
        );
      return null;
    }
    [this.history, this.historyIndex] = [history, historyIndex];
    const { objects } = result;
    const { timeline, step, selectedAttributes } = app.state;
    app.set({
      objects,
      timeline: objects.timeline,
      scenario: this.buildScenarioState(),
      step:
        step === timeline.lastStep
          ? objects.timeline.lastStep
          : Math.min(step, objects.timeline.lastStep),
      selectedAttributes: selectedAttributes
        .map((attributeIndex) => objects.timeline.names.indexOf(timeline.names[attributeIndex]))
        .filter((attributeIndex) => attributeIndex >= 0),
    });
    return null;
  }

  private rankScenario(scenario: Scenario): {
    objects: ObjectTableData;
    question?: Question | null;
  } {
    const revision = this.getStore().state.timeline.data.revision + 1;
    // Reuse the baseline ranking from Python, which has all its notes.
    if (isSameScenario(scenario, this.history[0]))
      return { objects: this.baseline.withRevision(revision) };
    const attributeOrder = scenario.attributeOrder.filter(
      (index) => !scenario.disabledAttributes.includes(index),
    );
    const rerankOptions = { ...scenario, attributeOrder };
    const { objects, directionQuestion } = rerankObjects(this.baseline, rerankOptions, revision);
    const [decisiveOutlier] = scenario.keepsOutliers
      ? []
      : findDecisiveOutliers(this.baseline, rerankOptions, objects);
    if (!decisiveOutlier)
      return { objects, question: directionQuestion && toQuestion(directionQuestion) };
    const message = `${decisiveOutlier.message} ${OTHER_REMEDIES_MESSAGE}`;
    return {
      objects,
      question: {
        message,
        remedies: [{ id: KEEP_OUTLIERS_REMEDY_ID, label: decisiveOutlier.keepLabel }],
      },
    };
  }

  /** Return the rows at the top (`sign` is 1) or the bottom (-1), from the end inwards. */
  private selectEndRows(sign: number): number[] {
    const { finalWeights, offline } = this.currentObjects.timeline.data;
    if (!finalWeights.some(Boolean))
      throw new RangeError("Every weight is 0, so all objects tie and neither end is the best.");
    const scores = computeOrientedScores(this.currentObjects).map((score) => sign * score);
    return selectTopRows(scores, offline);
  }

  /** Port of `History._inherit_orientation` in widgets/whatif/history.py. */
  private inheritOrientation(scenario: Scenario): Scenario {
    const { currentScenario, baseline } = this;
    const isInherited = `${scenario.bestRows}` === `${currentScenario.bestRows}`;
    if (!isInherited || !scenario.bestRows.length || isSameScenario(scenario, this.history[0]))
      return { ...scenario, orientation: undefined };
    const orientation = currentScenario.orientation ?? {
      scenario: currentScenario,
      objects: this.currentObjects,
    };
    let { bestRows } = orientation.scenario;
    if (JSON.stringify(scenario.cells) !== JSON.stringify(orientation.scenario.cells)) {
      const scores = scoreWithReference(baseline, orientation.objects, scenario.cells);
      bestRows = chooseBestRows(scores, bestRows, baseline.timeline.data.offline);
    }
    return { ...scenario, bestRows, orientation };
  }

  /**
   * Return the best rows after disabling `disabledAttributes`. Port of
   * `Scenario.preserve_orientation` in widgets/whatif/scenario.py.
   */
  private preserveOrientation(disabledAttributes: number[]): number[] {
    const { directions, others, bestRows } = this.currentScenario;
    const { data } = this.currentObjects.timeline;
    const hasDirection = directions.some(
      (direction, index) => direction && !disabledAttributes.includes(index),
    );
    return others === "follow" && data.directions.some(Boolean) && !hasDirection
      ? selectTopRows(computeScores(this.currentObjects, data.finalWeights), data.offline)
      : bestRows;
  }

  private parseCellEdits(row: number, textByAttribute: Record<string, string>): Partial<Scenario> {
    let { cells } = this.currentScenario;
    for (const [name, text] of Object.entries(textByAttribute)) {
      const normalizedText = text.trim().replace("−", "-");
      if (!normalizedText) throw new RequestError("A gap needs Python, and the page has none.");
      if (AMBIGUOUS_COMMA_PATTERN.test(normalizedText)) {
        const [integer, decimal] = ["", "."].map((mark) => normalizedText.replace(",", mark));
        throw new RequestError(`"${text}" is ambiguous. Write ${integer} or ${decimal}.`);
      }
      const value = Number(normalizedText.replaceAll(",", ""));
      if (!NUMBER_PATTERN.test(normalizedText) || Math.abs(value) > 1e300)
        throw new RequestError(`"${text}" is not a number. Write one such as 1234.5.`);
      const cell = {
        row,
        attribute: this.names.indexOf(name),
        value,
      };
      cells = cells.filter((edit) => edit.row !== row || edit.attribute !== cell.attribute);
      if (cell.value === this.baseline.getValue(row, cell.attribute)) continue;
      cells = [...cells, cell];
      if (this.isOutlierCandidate(cells, cell.attribute, row)) {
        throw new RequestError(`That value could decide the ranking alone. ${NO_KERNEL_MESSAGE}`);
      }
    }
    const values = formatList(Object.values(textByAttribute).map((text) => text.trim()));
    return {
      cells,
      label: `${formatList(Object.keys(textByAttribute))} of ${this.baseline.labels[row]} set to ${values}`,
    };
  }

  /** Return whether the cell's fraction of its column's variance reaches the outlier threshold. */
  private isOutlierCandidate(
    cells: RerankOptions["cells"],
    attribute: number,
    row: number,
  ): boolean {
    const { baseline } = this;
    const [minObjectCount, minVarianceFraction] = baseline.timeline.data.offline.outlierThresholds;
    if (baseline.data.options.outliers || baseline.labels.length < minObjectCount) return false;
    const column = baseline.labels.map((_, rowIndex) => baseline.getValue(rowIndex, attribute));
    for (const cell of cells) if (cell.attribute === attribute) column[cell.row] = cell.value;
    return standardizeValues(column).z[row] ** 2 >= minVarianceFraction * column.length;
  }

  private buildScenarioState(): ScenarioState {
    const { baseline, currentScenario, history, historyIndex } = this;
    const enabledAttributes = currentScenario.attributeOrder.filter(
      (attribute) => !currentScenario.disabledAttributes.includes(attribute),
    );
    const { objectCount } = baseline.timeline.data;
    return {
      attributes: currentScenario.attributeOrder.map((attribute) => ({
        name: this.names[attribute],
        on: enabledAttributes.includes(attribute),
        direction: currentScenario.directions[attribute] as Direction,
        transform: baseline.data.preprocessing[attribute].transform,
        exclusion_reason: null,
      })),
      columns: this.names,
      settings: { ...baseline.data.options, others: currentScenario.others },
      filters: [],
      edits: currentScenario.cells.length,
      rows: [objectCount, objectCount],
      changed: this.isModified,
      confirmed:
        currentScenario.bestRows.length > 0 ||
        currentScenario.others === "higher" ||
        enabledAttributes.some((attribute) => currentScenario.directions[attribute]),
      undo: currentScenario.label,
      redo: history[historyIndex + 1]?.label ?? "",
      question: this.pendingQuestion?.question ?? null,
    };
  }
}
