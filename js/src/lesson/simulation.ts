/** Compares each method with the true ranking of a simulated table that sliders configure. */

import { createButton, h, renderTemplate, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import type { SimulationData, SimulationSettings, SliderKey } from "../data/lesson-data.ts";
import { getLessonData } from "../data/lesson-data.ts";
import { formatFixed } from "../data/number-format.ts";
import {
  computeVerdict,
  evaluateMethods,
  simulateTable,
  type TrialResult,
  type Verdict,
} from "../offline/simulation.ts";
import { releaseFocusAfterClick } from "./presenter-focus.ts";
import { ScatterPlot } from "./scatter.ts";
import { createWeightBars } from "./weight-bars.ts";

export const METHOD_LABELS = { urmc: "URMC", equal: "Equal weights", pca: "First component" };
const WEIGHT_TOLERANCE = 1e-9;
/** The verdict takes many samples, so it is debounced while a slider moves. */
const VERDICT_DEBOUNCE_MS = 80;

interface SimulationState {
  settings: SimulationSettings;
  /** The key of the most recently changed slider, whose note is displayed. */
  about: SliderKey;
  sampleIndex: number;
}

// Preserves the slider values when the user switches to another stage and back.
const stateByRoot = new WeakMap<HTMLElement, SimulationState>();

/** Create a scatter plot of one method's ranks against the true ranks. */
export function createMethodPlot(app: App, method: string, name: string) {
  const plot = new ScatterPlot(app, `${name} against the truth`, false);
  const agreementLabel = h("b", { "data-agreement": method });
  const element = h(
    "figure",
    {},
    h("figcaption", {}, h("span", {}, name), agreementLabel),
    plot.element,
    h("p", {}, h("span", {}, "↑ its order"), h("span", {}, "true order →")),
  );
  function drawResult({ ranks, agreement }: TrialResult["methods"][number], trueRanks: number[]) {
    agreementLabel.textContent = formatFixed(agreement);
    const meanRank = (ranks.length + 1) / 2;
    plot.draw({
      rows: [...ranks.keys()],
      x: trueRanks,
      y: ranks,
      means: { x: meanRank, y: meanRank },
    });
  }
  return { element, drawResult };
}

export function describeVerdict(data: SimulationData, { outcome, urmc, equal }: Verdict): Node {
  return renderTemplate(data.sentences[outcome], {
    urmc: () => formatFixed(urmc),
    equal: () => formatFixed(equal),
    samples: () => `${data.verdictSampleCount}`,
  });
}

/** Compare the weights of `trial` with the sums of |r|, and with the first principal component. */
function describeWeights(
  { sentences, minSimilarCosine }: SimulationData,
  { weights, correlationSums, cosine }: TrialResult,
): Node[] {
  const shortfallCount = correlationSums.filter(
    (sum, index) => sum - weights[index] > WEIGHT_TOLERANCE,
  ).length;
  const placeholders = {
    short: () => `${shortfallCount}`,
    count: () => `${correlationSums.length}`,
    cosine: () => formatFixed(cosine, 4),
  };
  return [shortfallCount ? "short" : "exact", cosine > minSimilarCosine ? "near" : "apart"].map(
    (sentenceKey) => renderTemplate(sentences[sentenceKey], placeholders),
  );
}

export function createSimulationStage(app: App): HTMLElement {
  const data = getLessonData(app);
  const simulationState = stateByRoot.get(app.root) ?? { ...data.kinds[0], sampleIndex: 0 };
  stateByRoot.set(app.root, simulationState);
  let verdictTimer: ReturnType<typeof setTimeout> | undefined;
  app.onDispose(() => clearTimeout(verdictTimer));
  const updateState = (changes: Partial<SimulationState>, isSliding = false) => {
    Object.assign(simulationState, changes);
    drawSimulation();
    clearTimeout(verdictTimer);
    if (isSliding) verdictTimer = setTimeout(drawVerdict, VERDICT_DEBOUNCE_MS);
    else drawVerdict();
  };

  const sliders = data.controls.map(({ key, name, max, step }) => {
    const input = h("input", { type: "range", min: 0, max, step, "aria-label": name });
    input.addEventListener("input", () =>
      updateState(
        {
          settings: { ...simulationState.settings, [key]: input.valueAsNumber },
          about: key,
        },
        true,
      ),
    );
    const valueLabel = h("b", { "aria-hidden": "true" });
    return {
      key,
      input,
      value: valueLabel,
      element: h("label", {}, h("span", {}, name), input, valueLabel),
    };
  });
  const presetButtons = data.kinds.map(({ name, settings, about }) =>
    createButton({ class: "urmc-button" }, () => updateState({ settings, about }), name),
  );
  const resampleButton = createButton(
    { class: "urmc-link" },
    () => updateState({ sampleIndex: simulationState.sampleIndex + 1 }),
    "Another sample",
  );
  const methodPlots = Object.entries(METHOD_LABELS).map(([method, name]) =>
    createMethodPlot(app, method, name),
  );
  const [bars, updateBars] = createWeightBars(data.model.nouns);
  const verdictElement = h("b", { role: "status" });
  const sentenceElements = [h("li", { "data-mark": "sum" }), h("li", { "data-mark": "component" })];
  const note = h("span");

  function drawSimulation() {
    const { settings, about, sampleIndex } = simulationState;
    const table = simulateTable(data, settings, sampleIndex);
    const trial = evaluateMethods(table, app.state.timeline.data);
    for (const { key, input, value: valueLabel } of sliders)
      input.value = valueLabel.textContent = `${settings[key]}`;
    for (const [index, kind] of data.kinds.entries()) {
      const isSelected = sliders.every(({ key }) => kind.settings[key] === settings[key]);
      setAttributes(presetButtons[index], { "aria-pressed": `${isSelected}` });
    }
    for (const [index, { drawResult }] of methodPlots.entries())
      drawResult(trial.methods[index], trial.trueRanks);
    updateBars(table.groups, trial);
    for (const [index, sentence] of describeWeights(data, trial).entries())
      sentenceElements[index].replaceChildren(sentence);
    note.textContent = data.controls.find(({ key }) => key === about)?.note ?? "";
  }

  function drawVerdict() {
    const verdict = computeVerdict(data, simulationState.settings, app.state.timeline.data);
    verdictElement.replaceChildren(describeVerdict(data, verdict));
  }
  updateState({});

  const caption =
    `Each dot is one of ${data.quality.length} objects, purple if it is put in the wrong half. ` +
    "The large figure is Spearman's r with the truth in this sample: 1 is perfect. URMC and equal weights are " +
    "told that higher is better.";
  const controls = h(
    "div",
    { class: "urmc-dials" },
    ...sliders.map(({ element }) => element),
    h("div", { role: "group", "aria-label": "Kinds of table" }, ...presetButtons, resampleButton),
    h("p", { class: "urmc-verdict" }, verdictElement, note),
    h("p", { class: "urmc-solved" }, data.sentences.solved),
  );
  releaseFocusAfterClick(app, controls);
  return h(
    "div",
    { class: "urmc-simulation" },
    h("p", { class: "urmc-lead" }, data.sentences.lead),
    h("div", { class: "urmc-attempts" }, ...methodPlots.map(({ element }) => element)),
    bars,
    controls,
    h("p", { class: "urmc-caption" }, caption),
    h("ul", { class: "urmc-facts" }, ...sentenceElements),
  );
}
