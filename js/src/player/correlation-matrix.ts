/** The correlation of every pair, in sweep order. Clicking a cell seeks to its step. */

import {
  createBidiText,
  createButton,
  enableRovingTabIndex,
  h,
  setAttributes,
} from "../core/dom.ts";
import { getCurrentTransition } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { createRange } from "../data/math.ts";
import { formatSigned } from "../data/number-format.ts";
import type { Pair, Timeline } from "../data/timeline.ts";
import { createHeatmap } from "./heatmap.ts";

/** With more attributes than this, the values do not fit in the cells, so a heatmap is used. */
const MAX_GRID_ATTRIBUTES = 8;
/** With more attributes than this, the values omit their leading zero. */
const MAX_FULL_WIDTH_ATTRIBUTES = 5;

export function createCorrelationMatrix(app: App, { title: showTitle = true } = {}): HTMLElement {
  const body = app.mount(h("div", { class: "urmc-matrix" }), ["timeline"], (scopedApp) =>
    scopedApp.state.timeline.names.length <= MAX_GRID_ATTRIBUTES
      ? createGrid(scopedApp)
      : createHeatmap(scopedApp),
  );
  return h(
    "section",
    { class: "urmc-part" },
    showTitle && h("div", { class: "urmc-title" }, "Correlations"),
    body,
  );
}

function createCell(app: App, { step, first, second, r, rule }: Pair): HTMLElement {
  const { names } = app.state.timeline;
  const description = `${names[first]} and ${names[second]}: r = ${formatSigned(r)}, step ${step}`;
  const valueText =
    names.length > MAX_FULL_WIDTH_ATTRIBUTES
      ? formatSigned(r).replace("0.", ".").replace("1.00", "1")
      : formatSigned(r);
  const element = createButton(
    {
      "aria-label": description,
      title: description,
      tabindex: step > 1 ? -1 : 0,
      "data-cell": step,
    },
    () => app.set({ step, isPlaying: false }),
    valueText,
  );
  element.dataset.force = rule.attracts ? "attract" : "repel";
  element.style.gridArea = `${first + 2} / ${second + 1}`;
  element.style.setProperty("--urmc-strength", String(Math.abs(r)));
  return element;
}

/** If the names are too long for column headings, number the columns and the row labels. */
function createHeadings({ names }: Timeline): [HTMLElement[], HTMLElement[]] {
  const isNumbered = Math.max(...names.map((name) => name.length)) * (names.length - 1) > 28;
  const rows = names.slice(0, isNumbered ? undefined : -1).map((name, index) => {
    const label = h("span", { class: "urmc-row", title: name }, createBidiText(name));
    if (isNumbered) label.append(h("i", {}, `${index + 1}`));
    label.style.gridArea = `${index + 2} / 1 / auto / ${index + 2}`;
    return label;
  });
  const columns = names.map((name, index) => {
    const label = h("span", { class: "urmc-column", title: name, hidden: index === 0 });
    label.append(isNumbered ? h("i", {}, `${index + 1}`) : createBidiText(name));
    label.style.gridArea = `1 / ${index + 1}`;
    return label;
  });
  return [rows, columns];
}

function createGrid(app: App): HTMLElement {
  const { timeline } = app.state;
  const cells = createRange(timeline.pairCount).map((index) =>
    createCell(app, timeline.getPair(index + 1)),
  );
  const labels = createHeadings(timeline);
  const element = h("div", { class: "urmc-grid" }, ...labels.flat(), ...cells);
  element.style.setProperty("--urmc-columns", String(timeline.names.length - 1));
  element.style.setProperty("--urmc-rows", String(labels[0].length));
  element.dataset.tight = String(timeline.names.length > MAX_FULL_WIDTH_ATTRIBUTES);
  enableRovingTabIndex(element, () => cells);
  app.watch(["step", "stepUnit", "isAwaitingPrediction", "selectedAttributes"], (state) => {
    const { step, selectedAttributes } = state;
    const { fromStep, pairs } = getCurrentTransition(state);
    for (const [index, cell] of cells.entries()) {
      const isCurrent = index >= fromStep && index < fromStep + pairs.length;
      setAttributes(cell, { "aria-current": isCurrent && "step", "data-ahead": index >= step });
    }
    for (const axisLabels of labels) {
      for (const [index, label] of axisLabels.entries()) {
        setAttributes(label, { "data-selected": selectedAttributes.includes(index) });
      }
    }
  });
  return element;
}
