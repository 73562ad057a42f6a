/** The top-level layout of each kind of widget. */

import { h, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { Field } from "../field/field.ts";
import { createSimulationStage } from "../lesson/simulation.ts";
import { createPlayer } from "../player/controls.ts";
import { createStepDescription } from "../player/step-description.ts";
import { createCorrelateStage } from "../stages/correlate.ts";
import { createMagnetiseStage } from "../stages/magnetise.ts";
import { createNormaliseStage } from "../stages/normalise.ts";
import { createRankStage } from "../stages/rank.ts";
import { createDataStage } from "../stages/schema/editor.ts";
import { createScoreStage } from "../stages/score.ts";
import { watchPageRegions } from "../whatif/baseline-labels.ts";
import { watchFindings } from "../whatif/findings.ts";
import { createHistoryButtons } from "../whatif/history.ts";
import { createBanner, createFooter } from "./banner.ts";
import { createDrawer, createDrawerButton } from "./drawer.ts";
import { createFullscreenButton } from "./fullscreen.ts";
import {
  createConnectionOverlay,
  createErrorOverlay,
  createQuestionOverlay,
} from "./notifications.ts";
import { createSearchBox } from "./search.ts";
import { createTabs } from "./tabs.ts";

/** A change that completes within this delay does not dim the view, which avoids a repaint. */
const PENDING_INDICATOR_DELAY_MS = 300;

function markSlowChanges(app: App, element: HTMLElement): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  app.watch(["pendingCount"], ({ pendingCount }) => {
    clearTimeout(timer);
    if (pendingCount)
      timer = setTimeout(setAttributes, PENDING_INDICATOR_DELAY_MS, element, {
        "data-pending": true,
      });
    else element.removeAttribute("data-pending");
  });
}

export function createPolesView(app: App): HTMLElement {
  const children = [
    new Field(app).element,
    createStepDescription(app),
    createPlayer(app),
    createFooter(app),
  ];
  return h("div", { class: "urmc-alone" }, ...children);
}

export function createExplorerView(app: App): HTMLElement {
  const [tabList, tabPanel] = createTabs(app, {
    Data: createDataStage,
    Normalise: createNormaliseStage,
    Correlate: createCorrelateStage,
    Magnetise: createMagnetiseStage,
    Score: createScoreStage,
    Rank: createRankStage,
    ...(app.state.lessonData && { "Why it works": createSimulationStage }),
  });
  const toolbar = h(
    "div",
    { class: "urmc-tools" },
    createHistoryButtons(app),
    createDrawerButton(app, "options"),
    createDrawerButton(app, "code"),
  );
  const searchBox = createSearchBox(app);
  const header = h(
    "div",
    { class: "urmc-header" },
    tabList,
    toolbar,
    searchBox,
    createFullscreenButton(app),
  );
  const body = h(
    "div",
    { class: "urmc-body" },
    createErrorOverlay(app),
    createQuestionOverlay(app),
    createBanner(app),
    createDrawer(app),
    tabPanel,
    createConnectionOverlay(app),
  );
  const element = h("div", { class: "urmc-screen" }, header, body);
  watchFindings(app);
  watchPageRegions(app);
  app.watch(["stage"], ({ stage }) => {
    const isSimulationStage = stage === "Why it works";
    for (const control of [toolbar, searchBox]) control.hidden = isSimulationStage;
    if (isSimulationStage) app.set({ drawer: null });
  });
  markSlowChanges(app, element);
  return element;
}
