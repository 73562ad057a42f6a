/** The layout that stages share: an introduction, a table and a formula beside it. */

import { createBidiText, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { clamp, createRange } from "../data/math.ts";
import { formatFixed } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import type { Column } from "./table.ts";

type InlineContent = Node | string;

export function createIntro(introText: string): HTMLElement {
  return h("p", { class: "urmc-lead" }, introText);
}

export function createStageLayout(
  introText: string,
  table: HTMLElement,
  ...sidebarChildren: HTMLElement[]
): HTMLElement {
  const sidebar = h("div", { class: "urmc-beside" }, ...sidebarChildren);
  return h("div", { class: "urmc-stage" }, createIntro(introText), table, sidebar);
}

export function getAttributeDescription({ state }: App, name: string): string | undefined {
  return state.lessonData?.meanings.find(([attributeName]) => attributeName === name)?.[1];
}

/** Create a label with the attribute's name and, in a lesson, its description. */
export function createAttributeLabel(app: App, name: string): HTMLElement {
  const description = getAttributeDescription(app, name);
  return description
    ? h("span", {}, createBidiText(name), " (", createBidiText(description), ")")
    : createBidiText(name);
}

/** Create the container for the formula of the cell under the cursor. */
export function createFormulaBox(): HTMLElement {
  return h("div", { class: "urmc-formula", role: "status" });
}

export function createHeading(...children: InlineContent[]): HTMLElement {
  return h("p", { class: "urmc-heading" }, ...children);
}

/** Create a formula line in symbolic form. */
export function createGeneralFormula(...children: InlineContent[]): HTMLElement {
  return h("p", { class: "urmc-line urmc-general" }, ...children);
}

/** Create a formula line with the values substituted, followed by `result`. */
export function createWorkedFormula(children: InlineContent[], result: string): HTMLElement {
  return h("p", { class: "urmc-line" }, ...children, h("span", {}, " = ", h("b", {}, result)));
}

export function createNote(...children: InlineContent[]): HTMLElement {
  return h("p", { class: "urmc-aside" }, ...children);
}

export function createFraction(numerator: string, denominator: string): HTMLElement {
  const screenReaderText = h("span", { class: "urmc-visually-hidden" }, " divided by ");
  return h(
    "span",
    { class: "urmc-fraction" },
    h("span", {}, numerator),
    screenReaderText,
    h("span", {}, denominator),
  );
}

/** Build a column of raw values per attribute, with more decimals for smaller magnitudes. */
export function buildValueColumns(objects: ObjectTableData): Column[] {
  return objects.timeline.names.map((title, key) => {
    const values = createRange(objects.labels.length)
      .map((row) => Math.abs(objects.getValue(row, key)))
      .filter((value) => value > 0);
    const magnitude = Math.log10(Math.max(...values));
    const digits = values.every(Number.isInteger) ? 0 : clamp(Math.ceil(2 - magnitude), 2, 8);
    const formatValue = (value: number) =>
      magnitude > 15 || magnitude < -6
        ? value.toExponential(2).replace(/^-/, "−")
        : formatFixed(value, digits);
    return {
      title,
      key,
      formatCell: ({ values }) => (values[key] === null ? "–" : formatValue(values[key])),
    };
  });
}
