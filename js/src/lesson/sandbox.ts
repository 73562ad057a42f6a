/** Two draggable poles, a slider for r, and a record of the cases that they have reached. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { getLessonData } from "../data/lesson-data.ts";
import { formatSigned } from "../data/number-format.ts";
import type { Rule } from "../data/timeline.ts";
import { createCaseCards } from "./cases.ts";
import { PolePair } from "./pole-pair.ts";
import { releaseFocusAfterClick } from "./presenter-focus.ts";

// Preserves the visited cases when the student switches to another view and back.
const visitedCasesByRoot = new WeakMap<HTMLElement, Set<string>>();

export function createSandboxView(app: App): HTMLElement {
  const getExampleValues = (index: number) =>
    getLessonData(app).cases[index].example.map((weight) => Math.round(10 * weight));
  const visitedCases = visitedCasesByRoot.get(app.root) ?? new Set<string>();
  visitedCasesByRoot.set(app.root, visitedCases);
  const pair = new PolePair(app, {
    names: ["a", "b"],
    values: getExampleValues(app.state.sandboxCase),
    isDraggable: true,
    onDraw: updateControls,
  });
  const slider = h("input", {
    type: "range",
    min: -1,
    max: 1,
    step: 0.1,
    "aria-label": "Correlation r",
  });
  slider.addEventListener("input", () => pair.setValue(2, 10 * slider.valueAsNumber));
  const progressLabel = h("span", { class: "urmc-tally" });
  const [cardsElement, cards] = createCaseCards(app, (index) => pair.draw(getExampleValues(index)));

  function updateControls(rule: Rule, r: number) {
    slider.valueAsNumber = r;
    setAttributes(slider, { "aria-valuetext": `r = ${formatSigned(r)}` });
    visitedCases.add(rule.letter);
    progressLabel.textContent =
      visitedCases.size < cards.length
        ? `${visitedCases.size} of ${cards.length} cases met`
        : "All ten cases met";
    for (const card of cards) {
      const letter = card.dataset.card ?? "";
      setAttributes(card, {
        "aria-current": letter === rule.letter && "true",
        "data-met": visitedCases.has(letter),
      });
    }
  }

  pair.draw();
  const backButton = createButton(
    { class: "urmc-button" },
    () => app.set({ mode: "run" }),
    "Back to the run",
  );
  const introText =
    "Drag the poles a and b, and slide r. The rings show where the step would take them.";
  const element = h(
    "div",
    { class: "urmc-sandbox" },
    h("div", { class: "urmc-bar" }, h("p", { class: "urmc-lead" }, introText), backButton),
    pair.field,
    h(
      "div",
      { class: "urmc-bar" },
      h("span", { "data-force": "repel" }, "r = −1"),
      slider,
      h("span", { "data-force": "attract" }, "r = +1"),
      progressLabel,
    ),
    pair.statusElement,
    cardsElement,
  );
  releaseFocusAfterClick(app, element);
  return element;
}
