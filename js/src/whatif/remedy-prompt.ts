/** A question or a finding, with a button for each remedy. */

import { createButton, h } from "../core/dom.ts";
import type { Question, RemedyButton } from "../rpc/protocol.ts";

type RemedyHandler = (remedy: RemedyButton) => void;

/** Put a label's final parenthesis in an element that wraps as a whole. */
function splitDetail(label: string): (Node | string)[] {
  const [, action, detail] = label.match(/^(.*? )(\(.*\))$/s) ?? [];
  return detail ? [action, h("span", { class: "urmc-remedy-detail" }, detail)] : [label];
}

/** Ignores a double click's second click, which could hit a button of the next question. */
export function createRemedyButtons(
  remedies: RemedyButton[],
  onSelect: RemedyHandler,
): HTMLElement {
  const buttons = remedies.map((remedy) =>
    createButton(
      { class: "urmc-chip" },
      ({ detail }) => detail < 2 && onSelect(remedy),
      ...splitDetail(remedy.label),
    ),
  );
  return h("div", { class: "urmc-answers" }, ...buttons);
}

/** If `onCancel` is passed, the bar also has a Cancel button. */
export function createQuestionBar(
  { message, remedies }: Question,
  onSelect: RemedyHandler,
  onCancel?: () => void,
): HTMLElement {
  const buttonGroup = createRemedyButtons(remedies, onSelect);
  if (onCancel) buttonGroup.append(createButton({ class: "urmc-link" }, onCancel, "Cancel"));
  const attributes = { class: "urmc-question", role: "group", "aria-label": "Question" };
  return h(
    "div",
    { ...attributes, "data-question": true },
    h("p", { role: "alert" }, message),
    buttonGroup,
  );
}
