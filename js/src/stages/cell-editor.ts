/** An inline text input for editing a table cell. */

import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";

/**
 * Add an input to `cell`. `onSave` receives the trimmed text, unless it is unchanged or cancelled.
 */
export function showCellEditor(
  { root }: App,
  cell: HTMLElement,
  label: string,
  initialText: string,
  onSave: (text: string) => void,
): void {
  if (cell.querySelector("input")) return;
  const input = h("input", {
    type: "text",
    inputmode: "decimal",
    enterkeyhint: "done",
    "aria-label": label,
    value: initialText,
  });
  let isOpen = true;
  function closeEditor(shouldSave: boolean, focusTarget?: HTMLElement) {
    if (!isOpen) return;
    isOpen = false;
    focusTarget?.focus({ preventScroll: true });
    input.remove();
    if (shouldSave && input.value.trim() !== initialText) onSave(input.value.trim());
  }
  input.addEventListener("keydown", (event) => {
    const { key } = event;
    if (key === "Enter" || key === "Escape") return closeEditor(key === "Enter", cell);
    // In full screen, an arrow key before any edit is forwarded as a presentation remote's key.
    if (
      /^Arrow(Left|Right)/.test(key) &&
      root.matches(":fullscreen") &&
      input.value === initialText
    ) {
      closeEditor(false, root);
      root.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
      event.preventDefault();
    }
  });
  // Discard the text if a table update removed the input: it is incomplete, and the row may now
  // show another object.
  input.addEventListener("blur", () => queueMicrotask(() => closeEditor(input.isConnected)));
  cell.append(input);
  input.focus();
  input.select();
}
