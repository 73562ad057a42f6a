/** The interface between a chapter and its figure, and the controls that figures share. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { animate } from "../field/easing.ts";

const DEMONSTRATION_MS = 1200;

export interface FigureContext<Options> {
  /** The figure's own store, at the last step of its table's ranking. */
  app: App;
  objects: ObjectTableData;
  /** The arguments of the `figure` macro in widgets/templates/course.html. */
  options: Options;
  /** Report that the student has done the chapter's task. */
  completeTask(): void;
}

export interface Figure {
  children: HTMLElement[];
  /** Do the chapter's task for the student. */
  demonstrate?(): void;
}

export interface SliderOptions {
  label: string;
  min: number;
  max: number;
  step: number;
  value: number;
}

/** Call `setValue` with multiples of `step` from `start` to `end`, over time unless motion is reduced. */
export function animateValue(
  start: number,
  end: number,
  step: number,
  setValue: (value: number) => void,
): void {
  let previousValue: number | undefined;
  animate(DEMONSTRATION_MS, (time) => {
    const value = Number((Math.round((start + (end - start) * time) / step) * step).toFixed(6));
    if (value !== previousValue) setValue(value);
    previousValue = value;
  });
}

/**
 * Return a labelled slider, and a function that animates it to a value. `onChange` is also called
 * with the initial value.
 */
export function createSlider(
  { label, ...attributes }: SliderOptions,
  formatValue: (value: number) => string,
  onChange: (value: number) => void,
): [HTMLElement, (value: number) => void] {
  const input = h("input", { type: "range", "aria-label": label, ...attributes });
  const valueLabel = h("b", { "aria-hidden": "true" });
  function setValue(value: number) {
    input.valueAsNumber = value;
    valueLabel.textContent = input.ariaValueText = formatValue(value);
    onChange(value);
  }
  input.addEventListener("input", () => setValue(input.valueAsNumber));
  setValue(attributes.value);
  return [
    h("label", { class: "course-control" }, h("span", {}, label), input, valueLabel),
    (value) => animateValue(input.valueAsNumber, value, attributes.step, setValue),
  ];
}

/** Return a group of toggle buttons and its setter. The first button is initially selected. */
export function createToggleGroup(
  label: string,
  captions: string[],
  onChange: (index: number) => void,
): [HTMLElement, (index: number) => void] {
  const buttons = captions.map((caption, index) =>
    createButton({ class: "urmc-button" }, () => selectIndex(index), caption),
  );
  function selectIndex(selectedIndex: number) {
    for (const [index, button] of buttons.entries())
      setAttributes(button, { "aria-pressed": `${index === selectedIndex}` });
    onChange(selectedIndex);
  }
  selectIndex(0);
  const group = h("div", { role: "group", "aria-label": label }, ...buttons);
  return [h("div", { class: "course-control" }, h("span", {}, label), group), selectIndex];
}

export function createColumns(...children: HTMLElement[]): HTMLElement {
  return h("div", { class: "course-columns" }, ...children);
}
