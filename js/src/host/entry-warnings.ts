/** Warns about homework entries that the marker cannot read: those that fail their `pattern`. */

import { h, setAttributes } from "../core/dom.ts";

export function findUnreadableInputs(container: Element): HTMLInputElement[] {
  return [...container.querySelectorAll("input")].filter(
    (input) => input.value.trim() && input.validity.patternMismatch,
  );
}

/** Show a warning at the end of `fieldset` while any of its inputs is unreadable. */
export function addEntryWarning(fieldset: HTMLElement): void {
  const status = h("div", { role: "status", "data-right": "false" });

  /** `editedInput` may be incomplete, such as "-", so it gets no new warning. */
  function updateWarning(editedInput?: EventTarget | null) {
    const unreadable = findUnreadableInputs(fieldset).filter(
      (input) => input !== editedInput || input.hasAttribute("aria-invalid"),
    );
    for (const input of fieldset.querySelectorAll("input"))
      setAttributes(input, { "aria-invalid": unreadable.includes(input) && "true" });
    const entries = unreadable.map((input) => `“${input.value.trim()}”`).join(", ");
    const text = entries && `${entries} cannot be marked. Enter just a number, such as 80 or −0.3.`;
    if (status.textContent !== text) status.textContent = text;
  }

  fieldset.append(status);
  fieldset.addEventListener("input", ({ target }) => updateWarning(target));
  // A warning moves the content below it. On blur, that would be between a press and its click.
  addEventListener("click", () => updateWarning(document.activeElement));
  addEventListener("keyup", ({ key }) =>
    updateWarning(key === "Enter" ? null : document.activeElement),
  );
  addEventListener("storage", () => updateWarning());
  updateWarning();
}
