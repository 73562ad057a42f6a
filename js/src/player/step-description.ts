/** The description of the current step, from Python's templates, and its weight arithmetic. */

import { createBidiText, h, renderTemplate } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { formatSigned, formatWeightChange } from "../data/number-format.ts";
import type { StepUnit, Timeline } from "../data/timeline.ts";

const MAX_LISTED_FLIPS = 2;
/** The longest sentence may not wrap to the most lines, so this many of the longest are used. */
const SPACER_SENTENCE_COUNT = 4;

export function renderPairSentence(
  template: string,
  first: string,
  second: string,
  r: number,
): Node {
  return renderTemplate(template, {
    first: () => createBidiText(first),
    second: () => createBidiText(second),
    r: () => formatSigned(r),
  });
}

/** Render the sentence for the transition to `step`, and the equations of its weight updates. */
export function renderStepDescription(
  timeline: Timeline,
  step: number,
  stepUnit: StepUnit,
): HTMLElement[] {
  const { data, names } = timeline;
  const { kind, fromStep, pairs } = timeline.buildTransition(step, stepUnit);
  const [before, after] = [timeline.getWeights(fromStep), timeline.getWeights(step)];
  const createParagraphs = (
    sentence: Node | string,
    attributes: number[],
    formatChange = formatWeightChange,
  ) => [
    h("p", { class: "urmc-sentence" }, sentence),
    h(
      "p",
      { class: "urmc-sums" },
      ...attributes.map((attribute) =>
        h(
          "span",
          {},
          createBidiText(names[attribute]),
          `: ${formatChange(before[attribute], after[attribute])} `,
        ),
      ),
    ),
  ];
  if (kind === "start") return createParagraphs(data.startSentence, []);
  if (kind === "turn") {
    const listedAttributes = data.flipped.length <= MAX_LISTED_FLIPS ? data.flipped : [];
    return createParagraphs(
      data.flipSentence,
      listedAttributes,
      (oldWeight, newWeight) => `${formatSigned(oldWeight)} → ${formatSigned(newWeight)}`,
    );
  }
  const { first, second, r } = pairs[0];
  if (kind === "sweep") return createParagraphs(data.sweepSentences[first], [first]);
  const template = data.templates[data.templateIndices[step - 1]];
  return createParagraphs(renderPairSentence(template, names[first], names[second], r), [
    first,
    second,
  ]);
}

/** Create hidden copies of the longest descriptions, which reserve height to avoid layout shift. */
export function createSpacers({ data, names }: Timeline, prefix = ""): HTMLElement[] {
  const sortLongestFirst = (texts: string[]) => texts.toSorted((a, b) => b.length - a.length);
  const [first, second] = sortLongestFirst(names);
  const createSumsLine = () =>
    h(
      "p",
      { class: "urmc-sums" },
      ...[first, second].map((name) => h("span", {}, `${name}: ${formatWeightChange(-1, -2)} `)),
    );
  const sentences = sortLongestFirst([
    ...data.templates.map(
      (template) => renderPairSentence(template, first, second, -1).textContent ?? "",
    ),
    ...data.sweepSentences,
    data.flipSentence,
  ]).slice(0, SPACER_SENTENCE_COUNT);
  // CSS generated content occupies space, but is not found by search or read by screen readers.
  const createInvisibleCopy = (line: HTMLElement) =>
    h("p", { class: line.className, "data-ghost": line.textContent });
  return sentences.map((text) =>
    h(
      "div",
      { "aria-hidden": "true" },
      createInvisibleCopy(h("p", { class: "urmc-sentence" }, prefix, text)),
      createInvisibleCopy(createSumsLine()),
    ),
  );
}

export function createStepDescription(app: App): HTMLElement {
  const statusElement = h("div", { role: "status" });
  const element = h("div", { class: "urmc-step-description", "data-held": true }, statusElement);
  let maxNameLength = -1;
  // A what-if must not shift the layout, so rebuild the spacers only for a longer name.
  app.watch(["timeline"], ({ timeline }) => {
    const nameLength = Math.max(...timeline.names.map((name) => name.length));
    if (nameLength <= maxNameLength) return;
    maxNameLength = nameLength;
    while (statusElement.nextSibling) statusElement.nextSibling.remove();
    element.append(...createSpacers(timeline));
  });
  app.watch(["timeline", "step", "stepUnit"], ({ timeline, step, stepUnit }) =>
    statusElement.replaceChildren(...renderStepDescription(timeline, step, stepUnit)),
  );
  return element;
}
