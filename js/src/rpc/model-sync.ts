/** Synchronises the widget's traits with the view's state. */

import type { AnyModel } from "@anywidget/types";
import { canShowStep, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { clamp, countBelow } from "../data/math.ts";
import { type ObjectsPayload, ObjectTableData } from "../data/objects.ts";
import { unpackPayload } from "../data/serialization.ts";
import { Timeline, type TimelineData } from "../data/timeline.ts";
import type { ScenarioState } from "./protocol.ts";

/** The names of the two-way synced traits, by state key. */
const SYNCED_TRAITS = {
  step: "step",
  stepUnit: "by",
  stage: "stage",
  selectedObjects: "_selected_indices",
  selectedAttributes: "_selected_attribute_indices",
} as const;
const SAVE_THROTTLE_MS = 100;
const PAYLOAD_TRAITS = ["_timeline_data", "_objects", "_step_excerpt"];

type SyncedKey = keyof typeof SYNCED_TRAITS;
type Tables = Pick<State, "timeline" | "objects" | "stepObjects">;
const SYNCED_KEYS = Object.keys(SYNCED_TRAITS) as SyncedKey[];

/** Return a function that unpacks the tables. Unchanged tables keep their object identity. */
export function createTableReader(model: AnyModel): () => Promise<Tables> {
  const payloadCache = new Map<string, { packed: unknown; fields: Promise<unknown> }>();
  let previous: Tables | undefined;

  function readPayload<Fields>(trait: string): Promise<Fields | null> {
    const packed = model.get(trait);
    if (payloadCache.get(trait)?.packed !== packed)
      payloadCache.set(trait, { packed, fields: unpackPayload(packed) });
    return payloadCache.get(trait)?.fields as Promise<Fields | null>;
  }

  return async () => {
    const [timelineData, ...excerpts] = await Promise.all([
      readPayload<TimelineData>("_timeline_data"),
      readPayload<ObjectsPayload>("_objects"),
      readPayload<ObjectsPayload>("_step_excerpt"),
    ]);
    if (!timelineData) throw new Error("The widget has no ranking.");
    const timeline =
      previous?.timeline.data === timelineData ? previous.timeline : new Timeline(timelineData);
    const [objects, stepObjects] = [previous?.objects, previous?.stepObjects].map(
      (previousTable, index) => {
        const data = excerpts[index];
        if (data?.revision !== timelineData.revision) return null;
        return previousTable?.data === data && previousTable.timeline === timeline
          ? previousTable
          : new ObjectTableData(data, timeline);
      },
    );
    previous = { timeline, objects, stepObjects };
    return previous;
  };
}

/** Read the synced traits. A value equal to the one in `previous` keeps its object identity. */
export function readSyncedTraits(
  model: AnyModel,
  timeline: Timeline,
  previous?: State,
): Pick<State, SyncedKey> {
  const entries = SYNCED_KEYS.map((key) => {
    const value = model.get(SYNCED_TRAITS[key]) ?? [];
    return [key, previous && String(previous[key]) === String(value) ? previous[key] : value];
  });
  const syncedState = Object.fromEntries(entries);
  return { ...syncedState, step: clamp(syncedState.step, 0, timeline.lastStep) };
}

/** Request the scenario once the backend is available. Later ones are sent with each change. */
export function loadInitialScenario(app: App): void {
  let isRequestPending = false;
  app.watch(["connection"], async ({ scenario }) => {
    if (isRequestPending || scenario || app.backend.getUnavailableReason("get_scenario")) return;
    isRequestPending = true;
    // Prefetch the menus, so that they are available even if the kernel becomes busy.
    app.backend.request("get_menus", {}).catch(() => {});
    app.set({
      scenario: await app.backend.request("get_scenario", {}).catch(() => app.state.scenario),
    });
    isRequestPending = false;
  });
}

/** Synchronise `app` and `model` in both directions until `app` is disposed. */
export function syncModel(app: App, model: AnyModel, readTables: () => Promise<Tables>): void {
  let activeReloadId = 0;
  let isWritingTraits = false;
  /** A scenario arrives just before its ranking, and is held so that both render together. */
  let pendingScenario: { scenario: ScenarioState; revision: number; resolve(): void } | undefined;

  function handleScenarioMessage({
    scenario,
    revision,
  }: {
    scenario?: ScenarioState;
    revision: number;
  }) {
    if (!scenario) return;
    pendingScenario?.resolve();
    app.trackRender(
      new Promise<void>((resolve) => {
        pendingScenario = { scenario, revision, resolve };
      }),
    );
    app.set(popPendingScenario(app.state.timeline));
  }

  function popPendingScenario(timeline: Timeline): Partial<State> {
    if (!pendingScenario || pendingScenario.revision > timeline.data.revision) return {};
    const { scenario, resolve } = pendingScenario;
    pendingScenario = undefined;
    resolve();
    return { scenario };
  }

  function applyModelState(tables: Partial<Tables> = {}) {
    const { state } = app;
    const timeline = tables.timeline ?? state.timeline;
    const syncedState = readSyncedTraits(model, timeline, state);
    // Stop playback if Python or another view of this widget changed `step`.
    const isPlaying = state.isPlaying && syncedState.step === state.step;
    app.set({ ...tables, ...syncedState, ...popPendingScenario(timeline), isPlaying });
  }

  async function reloadTables() {
    const reloadId = ++activeReloadId;
    // Traits that change together emit separate events, so wait for all of them.
    await Promise.resolve();
    const tables = await readTables();
    if (reloadId !== activeReloadId || app.signal.aborted) return;
    activeReloadId = 0;
    applyModelState(tables);
  }

  function handleTraitChange() {
    if (!isWritingTraits)
      queueMicrotask(() => activeReloadId || app.signal.aborted || applyModelState());
  }

  function watchTrait(trait: string, listener: () => void) {
    model.on(`change:${trait}`, listener);
    app.onDispose(() => model.off(`change:${trait}`, listener));
  }

  model.on("msg:custom", handleScenarioMessage);
  app.onDispose(() => model.off("msg:custom", handleScenarioMessage));
  for (const trait of PAYLOAD_TRAITS) watchTrait(trait, reloadTables);
  for (const key of SYNCED_KEYS) watchTrait(SYNCED_TRAITS[key], handleTraitChange);

  // Each message makes the host redraw its kernel status, so throttle saves while scrubbing.
  let throttleTimer: ReturnType<typeof setTimeout> | undefined;
  let hasUnsavedChanges = false;
  function saveChanges() {
    hasUnsavedChanges = app.state.isScrubbing && throttleTimer !== undefined;
    if (hasUnsavedChanges) return;
    model.save_changes();
    clearTimeout(throttleTimer);
    throttleTimer = setTimeout(() => {
      throttleTimer = undefined;
      if (hasUnsavedChanges) saveChanges();
    }, SAVE_THROTTLE_MS);
  }

  app.watch(["isScrubbing"], () => hasUnsavedChanges && saveChanges());

  let lastSyncedState = app.state;
  app.watch(SYNCED_KEYS, (state) => {
    const changedKeys = SYNCED_KEYS.filter(
      (key) =>
        state[key] !== lastSyncedState[key] &&
        String(state[key]) !== String(model.get(SYNCED_TRAITS[key])),
    );
    lastSyncedState = state;
    if (!changedKeys.length) return;
    isWritingTraits = true;
    for (const key of changedKeys) model.set(SYNCED_TRAITS[key], state[key]);
    // Send the revision that the indices refer to, because Python may be replacing the ranking.
    if (changedKeys.includes("selectedObjects") || changedKeys.includes("selectedAttributes")) {
      model.set("_selection_revision", [state.timeline.data.revision, Math.random()]);
    }
    isWritingTraits = false;
    saveChanges();
  });

  // With no kernel, a large table can be shown only at the steps that its excerpt includes.
  app.watch(["step", "isLive"], (state) => {
    if (canShowStep(state, state.step)) return;
    const steps = state.objects?.data.steps ?? [];
    app.set({ step: steps[countBelow(steps, state.step)] });
  });

  // Python may have changed a trait while the first tables were being unpacked.
  reloadTables();
}
