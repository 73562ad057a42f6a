/**
 * Keeps each explorer's checkpoint in `sessionStorage`, which outlives a kernel restart and a page
 * reload, and is not saved with the notebook. See widgets/whatif/change_log.py.
 */

import type { AnyModel } from "@anywidget/types";
import type { App } from "../core/store.ts";
import type { Checkpoint, CheckpointMessage } from "./protocol.ts";

/** The notebook that JupyterLab's widget manager exposes. Other hosts expose none. */
interface WidgetManager {
  context?: { path: string };
}

function readCheckpoint(key: string): Checkpoint | null {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null; // A sandboxed frame has no storage.
  }
}

function writeCheckpoint(key: string, checkpoint: Checkpoint): void {
  try {
    // Remove first, so that an outdated checkpoint is not offered if the quota is exceeded.
    sessionStorage.removeItem(key);
    if (checkpoint.labels.length) sessionStorage.setItem(key, JSON.stringify(checkpoint));
  } catch {
    // The storage is full or unavailable. The code is still cached in the view.
  }
}

/** Store the checkpoints that Python sends, and offer a stored one to an unchanged explorer. */
export function syncCheckpoints(app: App, model: AnyModel): void {
  /** The earlier run's checkpoint. It is offered again if the new changes are all undone. */
  let earlierCheckpoint: Checkpoint | null = null;

  async function handleMessage(message: Partial<CheckpointMessage>) {
    const { storage_key: storageKey, accepts_restore: acceptsRestore, checkpoint } = message;
    if (!storageKey) return;
    const notebookPath = (model.widget_manager as WidgetManager | undefined)?.context?.path;
    const key = `urmc:${notebookPath}:${storageKey}`;
    if (checkpoint) {
      const restorableCheckpoint = acceptsRestore ? earlierCheckpoint : null;
      writeCheckpoint(key, restorableCheckpoint ?? checkpoint);
      return app.set({ restorableCheckpoint });
    }
    earlierCheckpoint = null;
    app.set({ restorableCheckpoint: null });
    const stored = readCheckpoint(key);
    if (!stored) return;
    const request = app.backend.request("can_restore", { digest: stored.digest });
    if (!(await request.catch(() => false))) return;
    earlierCheckpoint = stored;
    app.set({ restorableCheckpoint: stored });
  }

  model.on("msg:custom", handleMessage);
  app.onDispose(() => model.off("msg:custom", handleMessage));
}
