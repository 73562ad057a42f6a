/** The paper's ten cases, with those of the current transition highlighted. */

import { h, setAttributes } from "../core/dom.ts";
import { getCurrentCases } from "../core/state.ts";
import type { App } from "../core/store.ts";

export function createCaseIndicator(app: App): HTMLElement {
  const chips = app.state.timeline.data.rules.map(({ letter, attracts }) => {
    const force = attracts ? "attract" : "repel";
    return h("span", { "data-case": letter, "data-force": force, title: force }, letter);
  });
  app.watch(["timeline", "step", "stepUnit", "isAwaitingPrediction"], (state) => {
    const currentCases = getCurrentCases(state);
    for (const chip of chips) {
      setAttributes(chip, { "aria-current": currentCases.has(chip.textContent) && "true" });
    }
  });
  return h("div", { class: "urmc-cases" }, h("span", {}, "Case"), ...chips);
}
