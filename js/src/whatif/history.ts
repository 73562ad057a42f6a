/** The Undo, Redo and Reset buttons, and the offer to restore an earlier run's changes. */

import { createButton, createIcon, h, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { requestChange } from "../rpc/requests.ts";

const HISTORY_ACTIONS = [
  ["undo", "Undo", "M6 2 2 6l4 4M2 6h8a4 4 0 0 1 0 8H6"],
  ["redo", "Redo", "m10 2 4 4-4 4M14 6H6a4 4 0 0 0 0 8h4"],
  ["reset", "Reset", ""],
] as const;

/** Create the button that replaces Undo and Reset while a checkpoint can be restored. */
function createRestoreButton(app: App): HTMLElement {
  function restoreCheckpoint() {
    const checkpoint = app.state.restorableCheckpoint;
    if (checkpoint) requestChange(app, "restore_checkpoint", { checkpoint });
  }
  const element = createButton({ class: "urmc-tool urmc-restore" }, restoreCheckpoint);
  app.watch(["restorableCheckpoint", "scenario", "connection"], (state) => {
    const reason = app.backend.getUnavailableReason("restore_checkpoint");
    const labels = state.restorableCheckpoint?.labels ?? [];
    element.hidden = !state.restorableCheckpoint;
    // The header has room for the longer caption only without Redo and a lesson's extra tab.
    element.textContent = state.scenario?.redo || state.lessonData ? "Restore" : "Restore changes";
    setAttributes(element, {
      "aria-disabled": Boolean(reason) && "true",
      title: reason ?? ["Made before this cell was run again:", ...labels].join("\n"),
    });
  });
  return element;
}

/** Ignore a double click's second click if another button has moved under the pointer. */
function guardDoubleClicks(container: HTMLElement): void {
  let firstButton: Element | null = null;
  function handleClick(event: MouseEvent) {
    const button = (event.target as Element).closest("button");
    if (event.detail < 2) firstButton = button;
    else if (button !== firstButton || button?.matches(".urmc-restore")) event.stopPropagation();
  }
  container.addEventListener("click", handleClick, { capture: true });
}

export function createHistoryButtons(app: App): HTMLElement {
  const buttons = HISTORY_ACTIONS.map(([name, caption, iconPath]) => {
    const isDisabled = () => {
      const { scenario, pendingCount } = app.state;
      return !pendingCount && !(name === "reset" ? scenario?.changed : scenario?.[name]);
    };
    const element = createButton(
      { class: iconPath ? "urmc-tool urmc-icon" : "urmc-tool", "aria-label": caption },
      () => isDisabled() || requestChange(app, name, {}),
      iconPath ? createIcon(iconPath) : caption,
    );
    app.watch(["scenario", "connection", "restorableCheckpoint"], (state) => {
      const { scenario, restorableCheckpoint } = state;
      element.hidden = Boolean(restorableCheckpoint) && !(name === "redo" && scenario?.redo);
      const reason = app.backend.getUnavailableReason(name);
      const description =
        name === "reset" ? "back to the ranking as it was given" : scenario?.[name];
      const hasNoEffect = name === "reset" ? !scenario?.changed : !description;
      // Use `aria-disabled`, because `disabled` would drop the focus at the end of the history.
      setAttributes(element, {
        "aria-disabled": Boolean(reason || hasNoEffect) && "true",
        title: reason ?? (hasNoEffect ? caption : `${caption}: ${description}`),
      });
    });
    return element;
  });
  const container = h("div", { class: "urmc-history" }, ...buttons, createRestoreButton(app));
  guardDoubleClicks(container);
  // A focused button that becomes hidden keeps the focus until the next frame.
  app.watch(["restorableCheckpoint"], () => {
    if (container.contains(document.activeElement)) app.restoreFocus();
  });
  return container;
}
