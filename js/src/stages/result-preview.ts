/** A compact view of the final weights and ranks, which updates while a point is dragged. */

import {
  createBidiText,
  createButton,
  enableRovingTabIndex,
  h,
  setAttributes,
} from "../core/dom.ts";
import { positionRows } from "../core/row-positioning.ts";
import type { App } from "../core/store.ts";
import { formatFixed, formatGrouped, formatSigned } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { createHeading } from "./stage-layout.ts";

const MAX_LISTED_OBJECTS = 8;

function createWeightRow(name: string) {
  const pole = h("b", { "data-pole": name });
  return { pole, element: h("li", { title: name }, createBidiText(name), h("span", {}, pole)) };
}

/** Return the element, and a function that draws `objects` in it, always including `trackedRow`. */
export function createResultPreview(
  app: App,
  { timeline, labels, data }: ObjectTableData,
): [HTMLElement, (objects: ObjectTableData, trackedRow: number) => void] {
  const weightRows = timeline.names.map(createWeightRow);
  const rankList = h("div", { class: "urmc-places", role: "group", "aria-label": "Ranks" });
  rankList.style.setProperty("--urmc-rows", `${Math.min(MAX_LISTED_OBJECTS, labels.length)}`);
  const elementByRow = new Map<number, HTMLElement>();
  let visibleRows: number[] = [];
  enableRovingTabIndex(rankList, () => visibleRows.map(getRankRow));

  /** Return the cached element for `row`. Reusing it lets CSS animate a change of position. */
  function getRankRow(row: number): HTMLElement {
    const selectObject = () => app.set({ selectedObjects: [data.positions[row]] });
    const rowElement =
      elementByRow.get(row) ??
      createButton({}, selectObject, h("span"), createBidiText(labels[row]), h("span"));
    elementByRow.set(row, rowElement);
    return rowElement;
  }

  function updatePreview(objects: ObjectTableData, trackedRow: number) {
    const finalRanks = objects.getStepRanks(objects.timeline.lastStep);
    for (const [attribute, weight] of finalRanks.weights.entries()) {
      const { pole } = weightRows[attribute];
      const cluster = timeline.isPositive(weight) ? "positive" : "negative";
      setAttributes(pole, { "data-weight": weight, "data-cluster": cluster });
      pole.textContent = formatSigned(weight);
      // |weight| is at most the number of other attributes, so the axis range is constant.
      pole.style.left = `${50 + (50 * weight) / (weightRows.length - 1)}%`;
    }
    visibleRows = finalRanks.sortAllRows().slice(0, MAX_LISTED_OBJECTS);
    if (!visibleRows.includes(trackedRow)) visibleRows[MAX_LISTED_OBJECTS - 1] = trackedRow;
    positionRows(rankList, visibleRows.map(getRankRow));
    for (const row of visibleRows) {
      const rowElement = getRankRow(row);
      rowElement.children[0].textContent = formatGrouped(finalRanks.ranks[row]);
      rowElement.children[2].textContent = formatFixed(finalRanks.scores[row]);
      const isTracked = row === trackedRow;
      setAttributes(rowElement, { "aria-pressed": `${isTracked}`, tabindex: isTracked ? 0 : -1 });
    }
  }

  const weightList = h(
    "ul",
    { class: "urmc-ends", tabindex: 0 },
    ...weightRows.map(({ element }) => element),
  );
  const children = [
    h("div", {}, createHeading("Final weights"), weightList),
    h("div", {}, createHeading("Ranks"), rankList),
  ];
  return [h("div", { class: "urmc-result" }, ...children), updatePreview];
}
