/** The figures about the lesson's simulated table, each with one of its sliders. */

import { h } from "../core/dom.ts";
import { getLessonData, type SimulationSettings, type SliderKey } from "../data/lesson-data.ts";
import { formatFixed } from "../data/number-format.ts";
import { createMethodPlot, describeVerdict, METHOD_LABELS } from "../lesson/simulation.ts";
import { createWeightBars } from "../lesson/weight-bars.ts";
import {
  computeVerdict,
  evaluateMethods,
  simulateTable,
  type Verdict,
} from "../offline/simulation.ts";
import { createSlider, type Figure, type FigureContext } from "./figure.ts";

/** The task is to raise the slider `sliderKey` from 0 to at least `goalValue`. */
type SimulationContext = FigureContext<{ sliderKey: SliderKey; goalValue: number }>;

const COMPARED_METHODS = ["urmc", "equal"] as const;
/** Verdicts by settings. Every figure starts with the same settings. */
const verdictCache = new Map<string, Verdict>();

function createSliderFigure(
  { app, options: { sliderKey, goalValue }, completeTask }: SimulationContext,
  children: HTMLElement[],
  draw: (settings: SimulationSettings) => void,
): Figure {
  const { controls, kinds } = getLessonData(app);
  const [{ name, max, step }] = controls.filter(({ key }) => key === sliderKey);
  const [slider, setValue] = createSlider(
    { label: name, min: 0, max, step, value: 0 },
    String,
    (value) => {
      draw({ ...kinds[0].settings, [sliderKey]: value });
      if (value >= goalValue) completeTask();
    },
  );
  app.root.dataset.slider = sliderKey;
  return { children: [slider, ...children], demonstrate: () => setValue(goalValue) };
}

/** The measures' correlation matrix, with each row's weight beside it. */
export function createAgreementFigure(context: SimulationContext): Figure {
  const data = getLessonData(context.app);
  const table = h("table", { class: "course-matrix", "aria-label": "Correlations and weights" });
  const createHeader = (scope: string, text: string) => h("th", { scope }, text);
  function createCell(value: number, strength: number) {
    const cell = h("td", { "data-force": value < 0 ? "repel" : "attract" }, formatFixed(value));
    cell.style.setProperty("--urmc-strength", `${strength}`);
    return cell;
  }
  return createSliderFigure(context, [table], (settings) => {
    const { correlations, weights } = evaluateMethods(
      simulateTable(data, settings, 0),
      context.app.state.timeline.data,
    );
    const rows = correlations.map((rowValues, row) =>
      h(
        "tr",
        {},
        createHeader("row", `${row + 1}`),
        ...rowValues.map((r, column) => (column === row ? h("td") : createCell(r, Math.abs(r)))),
        createCell(weights[row], weights[row] / Math.max(...weights)),
      ),
    );
    const titles = [data.model.nouns[0], ...weights.map((_, index) => `${index + 1}`), "Weight"];
    table.replaceChildren(
      h("tr", {}, ...titles.map((title) => createHeader("col", title))),
      ...rows,
    );
  });
}

/** URMC's weights, and its mean agreement with the truth beside that of equal weights. */
export function createComparisonFigure(context: SimulationContext): Figure {
  const { app } = context;
  const [data, timelineData] = [getLessonData(app), app.state.timeline.data];
  const plots = COMPARED_METHODS.map((method) =>
    createMethodPlot(app, method, METHOD_LABELS[method]),
  );
  const plotContainer = h(
    "div",
    { class: "urmc-attempts" },
    ...plots.map(({ element }) => element),
  );
  const [bars, updateBars] = createWeightBars(data.model.nouns);
  const verdictElement = h("p", { class: "urmc-sentence", role: "status" });
  return createSliderFigure(context, [bars, plotContainer, verdictElement], (settings) => {
    const table = simulateTable(data, settings, 0);
    const trial = evaluateMethods(table, timelineData);
    const cacheKey = JSON.stringify(settings);
    const verdict = verdictCache.get(cacheKey) ?? computeVerdict(data, settings, timelineData);
    verdictCache.set(cacheKey, verdict);
    updateBars(table.groups, trial);
    for (const [index, method] of COMPARED_METHODS.entries())
      plots[index].drawResult(
        { ...trial.methods[index], agreement: verdict[method] },
        trial.trueRanks,
      );
    verdictElement.replaceChildren(describeVerdict(data, verdict));
  });
}
