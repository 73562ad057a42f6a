/** Renders each Altair chart that charts/offline_renderer.py displays. */

import type * as Standalone from "../charts/standalone.ts";
import { importBundle } from "./bundle.ts";
import { disableMathJax } from "./fallback.ts";
import { decodeBase64 } from "./model.ts";

interface ChartJob {
  place: string;
  spec: Parameters<typeof Standalone.drawChart>[1];
  options: Parameters<typeof Standalone.drawChart>[2];
  version: string;
  bundle: string;
}

// Every output has its own copy of this module, so a global cache compiles Vega once per page.
const globalScope = globalThis as {
  urmcChartBundles?: Record<string, Promise<unknown>>;
  urmcDrawChart?: (job: ChartJob) => Promise<void>;
};

globalScope.urmcDrawChart = async ({ place: chartId, spec, options, version, bundle }) => {
  const el = document.querySelector<HTMLElement>(`[data-urmc-chart="${chartId}"]:not([data-seen])`);
  if (!el) return;
  el.dataset.seen = "";
  el.textContent = "";
  disableMathJax(el);
  globalScope.urmcChartBundles ??= {};
  globalScope.urmcChartBundles[version] ??= importBundle(decodeBase64(bundle));
  try {
    await ((await globalScope.urmcChartBundles[version]) as typeof Standalone).drawChart(
      el,
      spec,
      options,
    );
  } catch (error) {
    el.textContent = `The chart cannot be drawn. ${error}`;
  }
};
