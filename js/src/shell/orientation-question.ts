/** The banner's question, whose two answers name the rows at each end of the ranking. */

import { h, setAttributes } from "../core/dom.ts";
import { isConfirmed, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { selectTopRows } from "../offline/orientation.ts";
import { createRevisionButton } from "../rpc/requests.ts";

const QUESTION = "Which end is the best?";

/** A page with no kernel is for readers, so it asks only if the table contradicts the ranking. */
export function needsOrientation(state: State): boolean {
  const { finalWeights, hasReversalEvidence } = state.timeline.data;
  const canAsk = state.connection !== "none" || hasReversalEvidence;
  return canAsk && !isConfirmed(state) && finalWeights.some(Boolean);
}

/** Return the labels at the top (`sign` is 1) or the bottom (-1) of the final ranking. */
function listEndLabels({ objects }: State, sign: number): string[] {
  if (!objects) return [];
  const { timeline, labels } = objects;
  const scores = objects.getStepRanks(timeline.lastStep).scores.map((score) => sign * score);
  return selectTopRows(scores, timeline.data.offline).map((row) => labels[row]);
}

export function createOrientationQuestion(app: App): HTMLElement {
  const buttons = [
    createRevisionButton(app, "confirm_orientation", ""),
    createRevisionButton(app, "flip_ranking", ""),
  ];
  const element = h(
    "div",
    { class: "urmc-orientation", role: "group", "aria-label": QUESTION },
    h("p", {}, QUESTION),
    ...buttons,
  );
  app.watch(["timeline", "objects", "scenario", "connection"], (state) => {
    const hadFocus = element.matches(":focus-within");
    element.hidden = !needsOrientation(state);
    if (element.hidden) {
      if (hadFocus) app.restoreFocus();
      return;
    }
    for (const [index, button] of buttons.entries()) {
      const names = listEndLabels(state, index ? -1 : 1).join(", ");
      const action = index ? "Turn it round" : "Keep it as it is";
      button.replaceChildren(h("span", { title: `${action}: ${names}` }, names));
      setAttributes(button, { "aria-label": `${action}: ${names}` });
    }
  });
  return element;
}
