/** A lesson's toolbar below the player: the current case indicator and the view toggles. */

import { createButton, h } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { createCaseIndicator } from "../player/case-indicator.ts";

interface ToolbarToggle {
  name: string;
  /** The CSS selector of the element that the toggle shows. */
  targetSelector: string;
  isActive(state: State): boolean;
  buildUpdate(isEnabled: boolean): Partial<State>;
}

const createFlagAccessors = (key: "showCases" | "showCode") => ({
  isActive: (state: State) => state[key],
  buildUpdate: (isEnabled: boolean) => ({ [key]: isEnabled }),
});
const createModeAccessors = (targetMode: State["mode"]) => ({
  isActive: ({ mode }: State) => mode === targetMode,
  buildUpdate: (isEnabled: boolean) => ({ mode: isEnabled ? targetMode : "run" }) as const,
});
const TOOLBAR_TOGGLES: ToolbarToggle[] = [
  { name: "Ten cases", targetSelector: ".urmc-cards", ...createFlagAccessors("showCases") },
  { name: "Pseudocode", targetSelector: ".urmc-code", ...createFlagAccessors("showCode") },
  { name: "Predict", targetSelector: ".urmc-predict", ...createModeAccessors("predict") },
  {
    name: "Sandbox",
    targetSelector: ".urmc-sandbox .urmc-field",
    ...createModeAccessors("sandbox"),
  },
];

export function createLessonToolbar(app: App): HTMLElement {
  const buttons = TOOLBAR_TOGGLES.map(({ name, targetSelector, isActive, buildUpdate }) => {
    function handleClick() {
      app.set(buildUpdate(!isActive(app.state)));
      // On a phone, the target element may be outside the viewport.
      app.root.querySelector(targetSelector)?.scrollIntoView({ block: "nearest" });
    }
    const element = createButton({ class: "urmc-chip" }, handleClick, name);
    app.watch(["mode", "showCases", "showCode"], (state) => {
      element.ariaPressed = String(isActive(state));
    });
    return element;
  });
  // Predict needs every step, which requires either the complete table or a live kernel.
  app.watch(["objects", "isLive", "mode"], ({ objects, isLive, mode }) => {
    buttons[2].hidden = !objects?.isComplete && !isLive && mode !== "predict";
  });
  const attributes = { class: "urmc-teaching", role: "group", "aria-label": "Learn the rule" };
  return h("div", attributes, createCaseIndicator(app), ...buttons);
}
