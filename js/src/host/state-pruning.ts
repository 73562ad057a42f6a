/**
 * Keeps undisplayed data out of a notebook that JupyterLab saves. By default JupyterLab leaves
 * `metadata.widgets` as it loaded it, and with "Save Widget State Automatically" it saves every
 * open widget. publish/notebook_cleaning.py applies the same reachability rule to a file.
 */

import type { AnyModel } from "@anywidget/types";
import {
  getNotebookManager,
  iterOutputs,
  type NotebookManager,
  type NotebookModel,
} from "./jupyter.ts";
import type { SavedModel } from "./model.ts";
import { parseOutputData, replaceOutputData } from "./output-data.ts";

type SavedModels = Record<string, SavedModel>;

const STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json";
/** In JSON text: a reference in a trait, or the id of a view, which may be quoted inside HTML. */
const REFERENCE_PATTERN = /(?:IPY_MODEL_|anywidget:|"model_id\\?": ?\\?")([^"\\\s]+)/g;
/** `jslink` and `jsdlink` reference the widgets that they connect, and nothing references them. */
const LINK_MODEL_NAMES = ["LinkModel", "DirectionalLinkModel"];

const observedManagers = new WeakSet<NotebookManager>();

function findReferences(value: unknown): string[] {
  return Array.from(JSON.stringify(value).matchAll(REFERENCE_PATTERN), (match) => match[1]);
}

/** Return the `models` reachable from `rootIds`, and the links between them. */
function selectReachableModels(rootIds: string[], models: SavedModels): SavedModels {
  const ids = new Set(rootIds);
  // A Set's iterator also visits the ids that are added during the loop.
  for (const id of ids) {
    for (const reference of findReferences(models[id]?.state ?? {})) ids.add(reference);
  }
  const isLinkReachable = ({ model_name: name = "", state }: SavedModel) =>
    LINK_MODEL_NAMES.includes(name) && findReferences(state).every((id) => ids.has(id));
  return Object.fromEntries(
    Object.entries(models).filter(([id, model]) => ids.has(id) || isLinkReachable(model)),
  );
}

/** Move each widget's buffers to its summary outputs, and return `models` without them. */
function moveBuffersToOutputs(manager: NotebookManager, models: SavedModels): SavedModels {
  const strippedModels = { ...models };
  for (const { output, html, replaceData } of iterOutputs(manager)) {
    const id = parseOutputData(html)?.id;
    // The outputs already have the buffers of a model that was restored from the notebook.
    if (!id || models[id]?.state._withheld) continue;
    const buffers = models[id]?.buffers ?? [];
    const updatedHtml = replaceOutputData(html, buffers);
    if (updatedHtml !== html) replaceData({ ...output.data, "text/html": updatedHtml });
    if (!models[id]) continue;
    strippedModels[id] = {
      ...models[id],
      state: { ...models[id].state, _withheld: true },
      buffers: buffers.map((buffer) => ({ ...buffer, data: "" })),
    };
  }
  return strippedModels;
}

function pruneSavedState(manager: NotebookManager, notebook: NotebookModel): void {
  const metadata = notebook.getMetadata("widgets");
  const savedState = metadata?.[STATE_MIME_TYPE];
  if (!savedState?.state) return;
  // A saved widget that is still open may no longer show what it showed when it was saved.
  const models = { ...savedState.state, ...manager.get_state_sync({ drop_defaults: true }).state };
  const outputs = notebook.toJSON().cells.map((cell) => cell.outputs);
  const rootIds = findReferences(outputs).filter((id) => id in savedState.state);
  const state = moveBuffersToOutputs(manager, selectReachableModels(rootIds, models));
  notebook.setMetadata("widgets", { ...metadata, [STATE_MIME_TYPE]: { ...savedState, state } });
}

/** Prune the widget state whenever the notebook of `model` is saved. Other hosts are unaffected. */
export function enableStatePruning(model: AnyModel): void {
  const manager = getNotebookManager(model);
  if (!manager?.context?.saveState || observedManagers.has(manager)) return;
  observedManagers.add(manager);
  const { saveState, model: notebook } = manager.context;
  // The manager connected to this signal first, so it has stored its state when this slot runs.
  saveState.connect((_, phase) => {
    if (phase === "started") pruneSavedState(manager, notebook);
  });
}
