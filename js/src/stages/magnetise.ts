/** The Magnetise stage: the field and its controls, with the ranking or an analysis beside them. */

import { createComparisonView } from "../analysis/comparison.ts";
import { createExplanationView } from "../analysis/explanation.ts";
import { createStabilityView } from "../analysis/stability.ts";
import { createRanksChart, createWeightsChart } from "../charts/line-charts.ts";
import { createScoresChart } from "../charts/scores.ts";
import { h, setAttributes } from "../core/dom.ts";
import { createSegmentedControl } from "../core/segmented-control.ts";
import type { LowerChart, SidePanel, State } from "../core/state.ts";
import type { App, ViewFactory } from "../core/store.ts";
import { measureMaxWidth } from "../core/text-metrics.ts";
import { createStepCaseCards } from "../lesson/cases.ts";
import { createPredictView } from "../lesson/predict.ts";
import { createPseudocodeView } from "../lesson/pseudocode.ts";
import { createSandboxView } from "../lesson/sandbox.ts";
import { createPlayer } from "../player/controls.ts";
import { createCorrelationMatrix } from "../player/correlation-matrix.ts";
import { createStepDescription } from "../player/step-description.ts";
import { isUnsupportedOffline } from "../rpc/requests.ts";
import { listAttributes } from "../whatif/attribute-list.ts";
import { createAttributePanel } from "../whatif/attribute-panel.ts";
import { createMovementView } from "../whatif/movement.ts";
import { createLessonToolbar } from "./lesson-toolbar.ts";

/** With more attributes, the field takes the full height and one small chart is shown at a time. */
const MAX_COMPACT_ATTRIBUTES = 8;
/** A lesson shows the correlation matrix in the ranking panel for up to this many attributes. */
const MAX_SMALL_MATRIX_ATTRIBUTES = 5;
/** The width in pixels of an attribute row's controls, excluding the name. */
const ROW_CONTROLS_WIDTH = 173;
/** A wider name wraps to two lines, and also lengthens the step description. */
const MAX_NAME_WIDTH = 170;

const SIDE_PANEL_LABELS: Record<SidePanel, string> = {
  ranking: "Ranking",
  explanation: "Why",
  stability: "Would it hold",
  comparison: "Other methods",
  movement: "Who moved",
};
const ANALYSIS_VIEWS: Record<Exclude<SidePanel, "ranking">, ViewFactory> = {
  explanation: createExplanationView,
  stability: createStabilityView,
  comparison: createComparisonView,
  movement: createMovementView,
};
const LOWER_CHART_LABELS: Record<LowerChart, string> = {
  ranks: "Ranks",
  weights: "Weights",
  correlations: "Correlations",
};

const createContainer = (name: string, ...children: (HTMLElement | false)[]) =>
  h("div", { class: `urmc-${name}` }, ...children);

function createChartSwitcher(app: App): HTMLElement {
  const views = {
    ranks: createRanksChart,
    weights: createWeightsChart,
    correlations: createCorrelationMatrix,
  };
  const chart = app.mount(createContainer("fill"), ["lowerChart"], (scopedApp) =>
    views[scopedApp.state.lowerChart](scopedApp, { title: false }),
  );
  return createContainer(
    "turns",
    createSegmentedControl(app, "lowerChart", "Chart", LOWER_CHART_LABELS),
    chart,
  );
}

/** Create the panel below the field. Predict mode omits the charts, which reveal the answers. */
function createBottomPanel(app: App, isTall: boolean): HTMLElement | null {
  const { showCases, mode } = app.state;
  if (showCases) return createStepCaseCards(app);
  return isTall || mode === "predict"
    ? null
    : createContainer("pair", createCorrelationMatrix(app), createWeightsChart(app));
}

function createRankingPanel(app: App, isTall: boolean): HTMLElement {
  const matrixContainer = app.mount(createContainer("pairs"), ["showCases"], (scopedApp) =>
    scopedApp.state.showCases &&
    scopedApp.state.timeline.names.length <= MAX_SMALL_MATRIX_ATTRIBUTES
      ? createCorrelationMatrix(scopedApp)
      : null,
  );
  const lowerContainer = app.mount(createContainer("lower"), ["showCode"], (scopedApp) =>
    (scopedApp.state.showCode
      ? createPseudocodeView
      : isTall
        ? createChartSwitcher
        : createRanksChart)(scopedApp),
  );
  return createContainer(
    "stack",
    createContainer("fill", createScoresChart(app)),
    matrixContainer,
    lowerContainer,
  );
}

function createSidePanel(app: App, isTall: boolean): HTMLElement {
  if (app.state.mode === "predict") {
    const codeContainer = app.mount(createContainer("lower"), ["showCode"], (scopedApp) =>
      scopedApp.state.showCode ? createPseudocodeView(scopedApp) : null,
    );
    return createContainer(
      "stack",
      createContainer("fill", createCorrelationMatrix(app)),
      codeContainer,
    );
  }
  const pane = app.mount(createContainer("pane"), ["sidePanel"], (scopedApp) => {
    const { sidePanel } = scopedApp.state;
    return sidePanel === "ranking"
      ? createRankingPanel(scopedApp, isTall)
      : createContainer("analysis", ANALYSIS_VIEWS[sidePanel](scopedApp));
  });
  const labels: Partial<typeof SIDE_PANEL_LABELS> = { ...SIDE_PANEL_LABELS };
  for (const panel of ["stability", "comparison", "movement"] as const)
    if (isUnsupportedOffline(app, `get_${panel}`)) delete labels[panel];
  return createContainer(
    "stack",
    createSegmentedControl(app, "sidePanel", "Beside the field", labels),
    pane,
  );
}

function createTimelineView(app: App): HTMLElement {
  const [bottomContainer, rightColumn] = [createContainer("under"), createContainer("right")];
  const controls = app.mount(createContainer("controls"), ["mode"], (scopedApp) =>
    scopedApp.state.mode === "predict"
      ? createPredictView(scopedApp)
      : h("div", {}, createStepDescription(scopedApp), createPlayer(scopedApp)),
  );
  const leftColumn = createContainer(
    "left",
    createAttributePanel(app),
    controls,
    Boolean(app.state.lessonData) && createLessonToolbar(app),
    bottomContainer,
  );
  const element = createContainer("magnetise", leftColumn, rightColumn);

  // Recompute the layout only if the set of names changes, not when an attribute is toggled.
  let [previousNames, isTall] = [new Set<string>(), false];
  app.watch(["timeline", "scenario"], (state) => {
    const names = listAttributes(state).map(({ name }) => name);
    const rankedNames = state.timeline.names;
    if (names.length === previousNames.size && names.every((name) => previousNames.has(name)))
      return;
    previousNames = new Set(names);
    const maxNameWidth = Math.max(
      measureMaxWidth(rankedNames, 13),
      Math.min(110, measureMaxWidth(names, 13)),
      40,
    );
    isTall =
      rankedNames.length >
      (maxNameWidth > MAX_NAME_WIDTH ? MAX_SMALL_MATRIX_ATTRIBUTES : MAX_COMPACT_ATTRIBUTES);
    element.style.setProperty(
      "--urmc-gutter",
      `${ROW_CONTROLS_WIDTH + Math.min(maxNameWidth, MAX_NAME_WIDTH)}px`,
    );
    element.style.setProperty("--urmc-name-size", maxNameWidth > MAX_NAME_WIDTH ? "12px" : "13px");
    element.style.setProperty("--urmc-used", String(rankedNames.length));
    setAttributes(element, { "data-tall": isTall });
  });
  app.mount(
    bottomContainer,
    ["timeline", "scenario", "mode", "showCases"],
    (scopedApp) => createBottomPanel(scopedApp, isTall),
    ({ mode, showCases }) => showCases || `${mode} ${isTall}`,
  );
  app.mount(
    rightColumn,
    ["timeline", "scenario", "mode"],
    (scopedApp) => createSidePanel(scopedApp, isTall),
    ({ mode }) => `${mode} ${isTall}`,
  );
  // In the stacked phone layout, the ranking is far below the search box, so scroll to it.
  app.watch(["selectedObjects"], () => {
    const isStacked = () => rightColumn.offsetTop > element.offsetTop;
    if (app.root.querySelector(".urmc-search input:focus") && isStacked()) {
      rightColumn.querySelector(".urmc-fill, .urmc-analysis")?.scrollIntoView({ block: "nearest" });
    }
  });
  app.watch(["showCases", "showCode"], ({ showCases, showCode }) =>
    setAttributes(element, { "data-cases": showCases, "data-code": showCode }),
  );
  return element;
}

export function createMagnetiseStage(app: App): HTMLElement {
  const isSandboxMode = ({ mode }: State) => mode === "sandbox";
  return app.mount(
    createContainer("fill"),
    ["mode"],
    (scopedApp) =>
      isSandboxMode(scopedApp.state) ? createSandboxView(scopedApp) : createTimelineView(scopedApp),
    isSandboxMode,
  );
}
