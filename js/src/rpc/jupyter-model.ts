/** Finds the ipywidgets model of a widget, in the hosts that have one. */

import type { AnyModel } from "@anywidget/types";

/** The ipywidgets model that anywidget's `AnyModel` wraps. */
export interface JupyterModel {
  comm?: { on_msg(handler: (message: unknown) => void): void };
  comm_live?: boolean;
  _handle_comm_msg?(message: unknown): Promise<void>;
}

export async function getJupyterModel(model: AnyModel): Promise<JupyterModel | undefined> {
  try {
    return (await model.widget_manager.get_model(model.get("_id"))) as JupyterModel;
  } catch {}
}
