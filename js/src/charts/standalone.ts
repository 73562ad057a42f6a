/** The entry point of the bundle embedded with an Altair chart. See charts/offline_renderer.py. */

import embed, { type EmbedOptions, type VisualizationSpec } from "vega-embed";

export async function drawChart(el: HTMLElement, spec: VisualizationSpec, options: EmbedOptions) {
  // These actions copy the data to another window, which for `editor` is a third-party site.
  const actions = { source: false, compiled: false, editor: false };
  await embed(el, spec, { mode: "vega-lite", actions, ...options });
}
