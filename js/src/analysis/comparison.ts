/** The comparison with other methods, and with a reference ranking if the table has one. */

import { createSelect, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { type AnalysisResult, createAnalysisPanel } from "./panel.ts";
import { createRemoteAnalysis } from "./remote-analysis.ts";

/** A result from a kernel also lists the columns that could contain a reference ranking. */
type ComparisonResult = AnalysisResult & { references?: string[] };

const REFERENCE_KIND_LABELS = { ranks: "lowest is best", scores: "highest is best" };

export function createComparisonView(app: App): HTMLElement {
  const menu = createSelect("Official ranking", [["null", "none"]], (value) =>
    app.set({ reference: JSON.parse(value) }),
  );
  const controls = h("label", { class: "urmc-chart-panel-controls" }, "Official ranking", menu);
  const panel = createAnalysisPanel(app, { onMissingSelection: () => scheduleRequest() });
  let renderedReferencesKey = "";

  function updateReferenceMenu(references: string[]) {
    controls.hidden = !references.length;
    if (JSON.stringify(references) === renderedReferencesKey) return;
    renderedReferencesKey = JSON.stringify(references);
    const options = references.flatMap((column) =>
      Object.entries(REFERENCE_KIND_LABELS).map(([kind, kindLabel]) =>
        h("option", { value: JSON.stringify([column, kind]) }, `${column} (${kindLabel})`),
      ),
    );
    menu.replaceChildren(menu.options[0], ...options);
    menu.value = JSON.stringify(app.state.reference);
    menu.selectedIndex = Math.max(0, menu.selectedIndex);
  }

  // Populate the menu before the request, so that the user can deselect a rejected column.
  updateReferenceMenu(app.state.reference ? [app.state.reference[0]] : []);
  const { element, scheduleRequest } = createRemoteAnalysis(app, {
    request: "get_comparison",
    getParams: () => ({ reference: app.state.reference, selected: app.state.selectedObjects }),
    stateKeys: ["timeline", "reference"],
    controls,
    body: h("div", { class: "urmc-chart-panel-body" }, panel.element),
    renderResult: (result: ComparisonResult) => {
      updateReferenceMenu(result.references ?? []);
      panel.showResult(result);
    },
  });
  return element;
}
