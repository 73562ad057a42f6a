/**
 * Temporary overlays for questions, errors and the connection status. They cause no layout shift.
 */

import { CLOSE_ICON_PATH, createButton, createIcon, h } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { getConnectionMessage } from "../rpc/kernel-backend.ts";
import { getErrorElement, requestChange } from "../rpc/requests.ts";
import { createQuestionBar } from "../whatif/remedy-prompt.ts";

/** Create the overlay for the latest what-if's question. It covers the ranking, not the field. */
export function createQuestionOverlay(app: App): HTMLElement {
  function renderQuestion({ state: { scenario } }: App) {
    if (!scenario?.question) return null;
    const bar = createQuestionBar(
      scenario.question,
      ({ id }) => requestChange(app, "apply_remedy", { id }),
      () => requestChange(app, "dismiss_question", {}),
    );
    // Scroll to the question only in the focused view, where the change was requested.
    if (app.root.matches(":focus-within")) {
      queueMicrotask(() => bar.scrollIntoView({ block: "nearest" }));
    }
    return bar;
  }
  const getQuestionKey = ({ scenario }: State) => JSON.stringify(scenario?.question);
  return app.mount(
    h("div", { class: "urmc-question-slot" }),
    ["scenario"],
    renderQuestion,
    getQuestionKey,
  );
}

/** Create the overlay that shows why the latest action failed. */
export function createErrorOverlay(app: App): HTMLElement {
  const errorElement = getErrorElement(app);
  function dismissError() {
    errorElement.replaceChildren();
    app.restoreFocus();
  }
  const closeButton = createButton(
    { class: "urmc-tool urmc-icon", "aria-label": "Dismiss" },
    dismissError,
    createIcon(CLOSE_ICON_PATH),
  );
  app.watch(["timeline", "stage", "connection"], () => errorElement.replaceChildren());
  const element = h("div", { class: "urmc-refused" }, errorElement, closeButton);
  const handleOutsideClick = ({ target }: Event) =>
    element.contains(target as Node) || errorElement.replaceChildren();
  app.root.addEventListener("pointerdown", handleOutsideClick, { signal: app.signal });
  return h("div", { class: "urmc-notices" }, element);
}

/** Create the overlay that shows the connection status while the kernel is not responding. */
export function createConnectionOverlay(app: App): HTMLElement {
  const message = h("p", { "aria-live": "polite" });
  app.watch(["connection"], (state) => {
    message.textContent = getConnectionMessage(state);
  });
  return h("div", { class: "urmc-connection" }, message);
}
