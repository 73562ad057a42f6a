/** The stability analysis: the headline and one selectable chart of evidence. */

import { createButton, createSelect, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { type AnalysisResult, createAnalysisPanel } from "./panel.ts";
import { createRemoteAnalysis } from "./remote-analysis.ts";

/** Returned instead of a result if resampling is slow: resample counts and their button labels. */
interface ResampleCountPrompt {
  headline: string;
  resampleOptions: [number, string][];
}

export function createStabilityView(app: App): HTMLElement {
  let resamples: number | null = null;
  const chartSelector = createSelect("Evidence", [], (value) => panel.selectChart(Number(value)));
  const panel = createAnalysisPanel(app, {
    chartSelector,
    onMissingSelection: () => scheduleRequest(),
  });
  const resampleOptions = h("div", { class: "urmc-chart-panel-controls" });

  function startResampling(count: number) {
    resamples = count;
    scheduleRequest();
  }

  function renderResult(result: AnalysisResult | ResampleCountPrompt) {
    const hadFocus = resampleOptions.matches(":focus-within");
    panel.element.hidden = "resampleOptions" in result;
    resampleOptions.hidden = !panel.element.hidden;
    if ("resampleOptions" in result) {
      const buttons = result.resampleOptions.map(([count, label]) =>
        createButton({ class: "urmc-button" }, () => startResampling(count), label),
      );
      return resampleOptions.replaceChildren(h("p", {}, result.headline), ...buttons);
    }
    if (!chartSelector.length) {
      chartSelector.append(
        ...result.charts.map(({ title }, value) => h("option", { value }, title)),
      );
    }
    panel.showResult(result);
    if (hadFocus) chartSelector.focus();
  }

  const { element, scheduleRequest } = createRemoteAnalysis(app, {
    request: "get_stability",
    // Send `resamples` only once: later requests use the cached trials, or are for another ranking.
    getParams: () => {
      const params = { resamples, selected: app.state.selectedObjects };
      resamples = null;
      return params;
    },
    stateKeys: ["timeline"],
    body: h("div", { class: "urmc-chart-panel-body" }, resampleOptions, panel.element),
    renderResult,
  });
  return element;
}
