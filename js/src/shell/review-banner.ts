/** The banner that asks the user to check the best guess at the table's layout and roles. */

import { createButton, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { bindAvailability, requestChange } from "../rpc/requests.ts";

export function createReviewBanner(app: App): HTMLElement {
  const message = app.state.scenario?.review ?? "";
  const showButton = createButton(
    { class: "urmc-chip" },
    () => app.set({ stage: "Data", dataView: "columns" }),
    "Show the columns",
  );
  const confirmButton = createButton(
    { class: "urmc-button urmc-primary" },
    ({ detail }) => detail < 2 && requestChange(app, "confirm_schema", {}),
    "Rank like this",
  );
  app.watch(["stage", "dataView"], ({ stage, dataView }) => {
    const hadFocus = showButton.matches(":focus");
    showButton.hidden = stage === "Data" && dataView === "columns";
    if (hadFocus) app.restoreFocus();
  });
  return h(
    "div",
    { class: "urmc-banner urmc-review", "data-open": true, "data-question": true },
    h("p", { title: message }, message),
    h(
      "div",
      { class: "urmc-answers" },
      showButton,
      bindAvailability(app, confirmButton, "confirm_schema"),
    ),
  );
}
