/** The algorithm's pseudocode, with the current branch highlighted. */

import { h, setAttributes } from "../core/dom.ts";
import { getCurrentCases, getCurrentTransition } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { getLessonData } from "../data/lesson-data.ts";

export function createPseudocodeView(app: App): HTMLElement {
  const { code } = getLessonData(app);
  const lines = code.map(({ text, depth, cases }, index) => {
    const isLeaf = (code[index + 1]?.depth ?? 0) <= depth;
    const letters = isLeaf && depth > 0 && h("small", {}, cases.join(" "));
    const line = h("li", { "data-acts": isLeaf }, h("span", {}, text), letters);
    line.style.paddingLeft = `${16 + 14 * depth}px`;
    return line;
  });
  app.watch(["timeline", "step", "stepUnit", "isAwaitingPrediction"], (state) => {
    const currentCases = getCurrentCases(state).add(getCurrentTransition(state).kind);
    for (const [index, { cases }] of code.entries()) {
      setAttributes(lines[index], {
        "aria-current": cases.some((caseName) => currentCases.has(caseName)) && "step",
        hidden: cases.includes("turn") && !state.timeline.data.flipped.length,
      });
    }
  });
  return h("ol", { class: "urmc-code", "aria-label": "Pseudocode" }, ...lines);
}
