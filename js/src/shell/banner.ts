/** The banner that states what the ranking rewards or asks which end of it is the best. */

import { h, setAttributes } from "../core/dom.ts";
import { canShowRewards, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { countWrappedLines, measureMaxWidth } from "../core/text-metrics.ts";
import { formatCount, formatGrouped } from "../data/number-format.ts";
import { RewardFormatter } from "../offline/messages.ts";
import { createRevisionButton } from "../rpc/requests.ts";
import { isReaderWhatIf } from "../whatif/baseline-labels.ts";
import { createNotesList } from "../whatif/findings.ts";
import { createDrawerButton } from "./drawer.ts";
import { createOrientationQuestion, needsOrientation } from "./orientation-question.ts";
import { createReviewBanner } from "./review-banner.ts";

const LINE_HEIGHT = 17;
/** The width in pixels that each line reserves for the extra width of bold words. */
const BOLD_TEXT_MARGIN = 8;

/** Split `rewards` into nodes, with the first "high" and "low" in their clusters' colours. */
function highlightSides(rewards: string): (Node | string)[] {
  return rewards.split(/(?<=, )(?=and low )/).flatMap((clause) => {
    const [, before, side, after] = clause.match(/^(.*?)\b(high|low)( .*)$/s) ?? [];
    const cluster = side === "low" ? "negative" : "positive";
    return side ? [before, h("b", { "data-cluster": cluster }, side), after] : clause;
  });
}

/**
 * Describe both sides with as many top attributes as `doesFit` accepts, and a count of the rest.
 */
function truncateRewards(state: State, doesFit: (text: string) => boolean): string {
  const formatter = RewardFormatter.fromTimeline(state.timeline);
  const formatRewards = (maxNames: number) =>
    `${formatter.describeRewardedSides(maxNames)} ${formatter.describeConfirmation(2)}`.trim();
  let maxNames = 2;
  while (maxNames < state.timeline.names.length && doesFit(formatRewards(maxNames + 1))) maxNames++;
  return formatRewards(maxNames);
}

/** Create the rewards sentence, truncated to fit. Screen readers always get the full text. */
function createRewardsText(app: App): HTMLElement {
  const paragraph = h("p", { "data-rewards": true });
  const showAllButton = createDrawerButton(app, "sides", "urmc-link");
  const element = h("div", { class: "urmc-rewards" }, paragraph, showAllButton);
  let availableSize = { width: Number.POSITIVE_INFINITY, lines: 2 };
  function updateText() {
    const { data, names } = app.state.timeline;
    const doesFit = (text: string, fontSize = 12, reservedWidth = 0) =>
      countWrappedLines(text, availableSize.width - reservedWidth - BOLD_TEXT_MARGIN, fontSize) <=
      availableSize.lines;
    const fitsAtFullSize = doesFit(data.rewards, 13);
    const fitsUntruncated = fitsAtFullSize || doesFit(data.rewards);
    paragraph.style.fontSize = fitsAtFullSize ? "" : "12px";
    showAllButton.hidden = fitsUntruncated;
    showAllButton.textContent = `All ${formatGrouped(names.length)}`;
    setAttributes(paragraph, { title: !fitsUntruncated && data.rewards });
    if (fitsUntruncated) return paragraph.replaceChildren(...highlightSides(data.rewards));
    const reservedWidth = measureMaxWidth([showAllButton.textContent], 13, 600) + 16;
    const truncatedText = truncateRewards(app.state, (text) => doesFit(text, 12, reservedWidth));
    paragraph.replaceChildren(
      h("span", { class: "urmc-visually-hidden" }, data.rewards),
      h("span", { "aria-hidden": "true" }, ...highlightSides(truncatedText)),
    );
  }
  app.watch(["timeline", "scenario"], updateText);
  app.onResize(element, (width, height) => {
    availableSize = { width, lines: Math.round(height / LINE_HEIGHT) };
    updateText();
  });
  return element;
}

/** Count the findings on the displayed ranking. A reader's what-if has only the baseline's. */
function countFindings(state: State): number {
  return isReaderWhatIf(state) ? 0 : (state.findings?.length ?? 0);
}

function formatFindingCount(state: State): string {
  const { notes } = state.timeline.data;
  if (countFindings(state)) return formatCount(countFindings(state), "finding");
  return notes.length ? formatCount(notes.length, "note") : "Details";
}

function createBannerContent(app: App): HTMLElement {
  const flipButton = createRevisionButton(app, "flip_ranking", "Turn it round");
  const findingsButton = createDrawerButton(app, "findings", "urmc-chip urmc-count");
  const element = h(
    "div",
    { class: "urmc-banner" },
    createOrientationQuestion(app),
    createRewardsText(app),
    h("div", { class: "urmc-answers" }, flipButton, findingsButton),
  );
  app.watch(["timeline", "scenario", "connection"], (state) => {
    const isAsking = needsOrientation(state);
    flipButton.hidden = isAsking;
    setAttributes(element, {
      "data-question": isAsking && !state.scenario?.question,
      "data-open": isAsking,
    });
  });
  app.watch(["timeline", "scenario", "findings"], (state) => {
    findingsButton.textContent = formatFindingCount(state);
    setAttributes(findingsButton, { "data-warns": countFindings(state) > 0 });
  });
  return element;
}

export function createBanner(app: App): HTMLElement {
  const container = h("div", { class: "urmc-banner-slot" });
  function createContent(scopedApp: App) {
    if (scopedApp.state.scenario?.review) return createReviewBanner(scopedApp);
    return canShowRewards(scopedApp.state) ? createBannerContent(scopedApp) : null;
  }
  const getContentKey = (state: State) => state.scenario?.review ?? canShowRewards(state);
  return app.mount(container, ["stage", "scenario"], createContent, getContentKey);
}

/**
 * Create the rewards sentence and notes for the field-only widget, which has no what-if buttons.
 */
export function createFooter(app: App): HTMLElement {
  const paragraph = h("p", { "data-rewards": true });
  app.watch(["timeline"], ({ timeline }) =>
    paragraph.replaceChildren(...highlightSides(timeline.data.rewards)),
  );
  return h("div", { class: "urmc-footer" }, paragraph, createNotesList(app));
}
