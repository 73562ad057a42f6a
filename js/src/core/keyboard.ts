/** Keyboard shortcuts that apply while the focus is anywhere in the widget. */

import type { App } from "./store.ts";

/** A handler that returns false passes the key event on to later listeners. */
type KeyHandler = () => unknown;

/**
 * Bind `handlers` by key. With `isFallback`, they get only events that no other listener handled.
 */
export function bindKeys(app: App, handlers: Record<string, KeyHandler>, isFallback = false): void {
  function handleKeyDown(event: KeyboardEvent) {
    const target = event.target as Element;
    const { key } = event;
    // PageUp and PageDown, which presentation remotes send, apply even if an input has the focus.
    const isTextInput =
      !key.startsWith("Page") &&
      target.matches("input:not([type=checkbox], [type=radio]), select, textarea");
    const isPlayerSlider = target.matches(".urmc-player [type=range]");
    const activatesControl =
      key === " " && target.matches("button, summary, input:not([type=range])");
    const targetUsesArrows =
      key.startsWith("Arrow") && target.closest("[data-arrows], [type=radio]");
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (
      event.defaultPrevented ||
      (isTextInput && !isPlayerSlider) ||
      activatesControl ||
      targetUsesArrows ||
      hasModifier
    )
      return;
    if (handlers[key] && handlers[key]() !== false) event.preventDefault();
  }
  // Views mount in any order, so the event phase sets the priority, not the registration order.
  app.root.addEventListener("keydown", handleKeyDown, { signal: app.signal, capture: !isFallback });
}

/** Bind a presentation remote's keys. `onNavigate` receives 1 for forward and -1 for back. */
export function bindPresenterKeys(
  app: App,
  onNavigate: (direction: 1 | -1) => unknown,
  isFallback = false,
): void {
  const [goBack, goForward] = [() => onNavigate(-1), () => onNavigate(1)];
  const handlers = {
    ArrowLeft: goBack,
    PageUp: goBack,
    ArrowRight: goForward,
    PageDown: goForward,
  };
  bindKeys(app, handlers, isFallback);
}
