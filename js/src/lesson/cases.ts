/** The ten cases as small magnet diagrams (Figure 2 of the paper). */

import { createButton, createSvg, h, setAttributes } from "../core/dom.ts";
import { getCurrentCases } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { getLessonData } from "../data/lesson-data.ts";
import { formatCount } from "../data/number-format.ts";
import type { Rule } from "../data/timeline.ts";

const CENTER_X = 52;
const PIXELS_PER_WEIGHT = 19;

function createCaseDiagram({ moves }: Rule, weights: number[]): SVGElement {
  const magnets = moves.map((direction, index) => {
    const [x, y] = [CENTER_X + PIXELS_PER_WEIGHT * weights[index], 10 + 19 * index];
    const arrowTipX = x + direction * 22;
    return createSvg(
      "g",
      { "data-cluster": weights[index] < 0 ? "negative" : "positive" },
      createSvg("path", {
        d: `M${x} ${y}H${arrowTipX}m${-4 * direction} -4l${4 * direction} 4l${-4 * direction} 4`,
      }),
      createSvg("circle", { cx: x, cy: y, r: 8 }),
      createSvg("text", { x, y: y + 3.5 }, "ab"[index]),
    );
  });
  const zeroLine = createSvg("line", { x1: CENTER_X, x2: CENTER_X, y1: 0, y2: 39 });
  return createSvg(
    "svg",
    { viewBox: `0 0 ${2 * CENTER_X} 39`, "aria-hidden": "true" },
    zeroLine,
    ...magnets,
  );
}

/** Create a card per case, in one row per force. `onSelect` receives the clicked card's index. */
export function createCaseCards(
  app: App,
  onSelect: (index: number) => void,
): [HTMLElement, HTMLElement[]] {
  const { rules } = app.state.timeline.data;
  const cards: HTMLElement[] = rules.map((rule, index) => {
    const { when, example } = getLessonData(app).cases[index];
    const force = rule.attracts ? "attract" : "repel";
    const [firstMove, secondMove] = rule.moves.map((direction) => (direction > 0 ? "up" : "down"));
    const createScreenReaderText = (text: string) =>
      h("span", { class: "urmc-visually-hidden" }, text);
    return createButton(
      { class: "urmc-card", "data-card": rule.letter, "data-force": force },
      () => onSelect(index),
      createScreenReaderText("Case "),
      h("b", {}, rule.letter),
      createScreenReaderText(`, ${force}, `),
      createCaseDiagram(rule, example),
      h("span", {}, when.replace(", ", ",\n")),
      createScreenReaderText(`: a moves ${firstMove} and b ${secondMove}`),
    );
  });
  const legend = h(
    "p",
    {},
    h("b", { "data-force": "attract" }, "A to D attract, r ≥ 0. "),
    h("b", { "data-force": "repel" }, "E to J repel, r < 0. "),
    "a is the pair's earlier column. A weight that goes up moves right. The dashes mark 0.",
  );
  const attractingCount = rules.filter((rule) => rule.attracts).length;
  const children = cards.toSpliced(attractingCount, 0, legend);
  return [
    h("div", { class: "urmc-cards", role: "group", "aria-label": "The ten cases" }, ...children),
    cards,
  ];
}

/**
 * Create the cards with the current case highlighted. A click seeks to the next step with that
 * case, or opens the sandbox if there is none.
 */
export function createStepCaseCards(app: App): HTMLElement {
  const [element, cards] = createCaseCards(app, (index) => {
    const { timeline, step } = app.state;
    const nextPairIndex = timeline.data.cases.indexOf(index, step);
    const pairIndex = nextPairIndex < 0 ? timeline.data.cases.indexOf(index) : nextPairIndex;
    if (pairIndex >= 0) app.set({ step: pairIndex + 1, isPlaying: false, mode: "run" });
    else app.set({ mode: "sandbox", sandboxCase: index });
  });
  app.watch(["timeline"], ({ timeline }) => {
    for (const [index, card] of cards.entries()) {
      const stepCount = timeline.data.cases.filter((caseIndex) => caseIndex === index).length;
      card.title = stepCount
        ? `${formatCount(stepCount, "step")} of this run`
        : "Not in this run: try it in the sandbox";
    }
  });
  app.watch(["timeline", "step", "stepUnit", "isAwaitingPrediction"], (state) => {
    const currentCases = getCurrentCases(state);
    for (const card of cards) {
      setAttributes(card, { "aria-current": currentCases.has(card.dataset.card ?? "") && "true" });
    }
  });
  return element;
}
