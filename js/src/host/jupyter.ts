/** Functions that need a Jupyter widget manager. In other hosts they have no effect. */

import type { AnyModel } from "@anywidget/types";
import { getJupyterModel, type JupyterModel } from "../rpc/jupyter-model.ts";
import type { SavedBuffer, SavedModel } from "./model.ts";
import { parseOutputData, readPageBuffers } from "./output-data.ts";

interface Output {
  data?: Record<string, unknown>;
}

interface Outputs {
  length: number;
  get(index: number): { toJSON(): Output };
  set(index: number, output: Output): void;
}

interface WidgetState {
  state: Record<string, SavedModel>;
}

export interface NotebookModel {
  cells?: Iterable<{ outputs?: Outputs }>;
  toJSON(): { cells: { outputs?: Output[] }[] };
  getMetadata(key: "widgets"): Record<string, WidgetState | undefined> | undefined;
  setMetadata(key: "widgets", value: Record<string, WidgetState | undefined>): void;
}

/** JupyterLab's widget manager. It has a `context` only in a notebook. */
export interface NotebookManager {
  context?: {
    model: NotebookModel;
    saveState?: { connect(slot: (sender: unknown, phase: string) => void): void };
  };
  get_state_sync(options: { drop_defaults: boolean }): WidgetState;
}

export interface Summary {
  "text/plain": string;
  "text/html": string;
}

export async function isKernelMissing(model: AnyModel): Promise<boolean> {
  return (await getJupyterModel(model))?.comm_live === false;
}

/**
 * anywidget drops every message for a model that took over 2 s to initialise, as on a busy machine.
 * Route messages to the base class's `_handle_comm_msg`, and ask Python to resend the dropped
 * state.
 */
export async function restoreMessageHandler(model: AnyModel): Promise<void> {
  const jupyterModel = await getJupyterModel(model);
  try {
    await jupyterModel?._handle_comm_msg?.({ content: { data: {} } });
  } catch {
    const basePrototype: JupyterModel = Object.getPrototypeOf(Object.getPrototypeOf(jupyterModel));
    jupyterModel?.comm?.on_msg((message) =>
      basePrototype._handle_comm_msg?.call(jupyterModel, message),
    );
    if (jupyterModel?.comm_live) model.send({ type: "resend" });
  }
}

export function getNotebookManager(model: AnyModel): NotebookManager | undefined {
  return model.widget_manager as unknown as NotebookManager | undefined;
}

/** Yield each output of the notebook with its HTML, and a function that replaces its data. */
export function* iterOutputs(manager: NotebookManager | undefined) {
  for (const { outputs } of manager?.context?.model?.cells ?? []) {
    for (let index = 0; outputs && index < outputs.length; index++) {
      const output = outputs.get(index).toJSON();
      const replaceData = (data: Output["data"]) => outputs.set(index, { ...output, data });
      yield { output, html: String(output.data?.["text/html"] ?? ""), replaceData };
    }
  }
}

/** Return the buffers that the notebook's outputs, or else the page's, have for `model`. */
export function readOutputBuffers(model: AnyModel): SavedBuffer[] {
  const id: string = model.get("_id");
  // JupyterLab removes the script elements of an untrusted output from the page.
  for (const { html } of iterOutputs(getNotebookManager(model))) {
    const outputData = parseOutputData(html);
    if (outputData?.id === id) return JSON.parse(outputData.json);
  }
  return readPageBuffers(id);
}

/** Replace the summary in cell outputs, which Python cannot update after a page reload. */
export function replaceSummary(model: AnyModel, summary: Summary): void {
  const idAttribute = `data-urmc-widget="${model.get("_id")}"`;
  for (const { html, replaceData } of iterOutputs(getNotebookManager(model))) {
    if (!html.includes(idAttribute) || html.includes(summary["text/html"])) continue;
    const updatedHtml = html.replace(
      /<div class="urmc-fallback.*<\/div>/s,
      () => summary["text/html"],
    );
    replaceData({ ...summary, "text/html": updatedHtml });
  }
}
