/** A group of toggle buttons that sets one state key. */

import { createButton, h } from "./dom.ts";
import type { State } from "./state.ts";
import type { App } from "./store.ts";

export function createSegmentedControl<Key extends "dataView" | "sidePanel" | "lowerChart">(
  app: App,
  key: Key,
  label: string,
  captions: Partial<Record<State[Key], string>>,
): HTMLElement {
  const buttons = Object.entries(captions as Record<string, string>).map(([value, caption]) =>
    createButton({ value }, () => app.set({ [key]: value }), caption),
  );
  app.watch([key], (state) => {
    for (const button of buttons) button.ariaPressed = String(button.value === state[key]);
  });
  return h("div", { class: "urmc-switcher", role: "group", "aria-label": label }, ...buttons);
}
