/** A simulated table's weights as bars, with marks for the sum of |r| and the first component. */

import { h } from "../core/dom.ts";
import { formatFixed } from "../data/number-format.ts";
import type { SimulatedTable, TrialResult } from "../offline/simulation.ts";

/** With more bars than this, the value labels do not fit. */
const MAX_LABELLED_BARS = 8;

export function createWeightBars(
  groupNames: string[],
): [HTMLElement, (groups: SimulatedTable["groups"], trial: TrialResult) => void] {
  const plot = h("div");
  function updateBars(
    groups: SimulatedTable["groups"],
    { weights, correlationSums, component }: TrialResult,
  ) {
    const maxValue = Math.max(...correlationSums, ...component);
    const createMark = (name: string, size: number) => {
      const element = h("i", { "data-mark": name });
      element.style.setProperty("--urmc-size", `${(100 * size) / maxValue}%`);
      return element;
    };
    let attributeIndex = 0;
    const createBar = (name: string) => {
      const weight = weights[attributeIndex];
      const sum = correlationSums[attributeIndex];
      const loading = component[attributeIndex++];
      const description = `${name}: weight ${formatFixed(weight)}, sum of |r| ${formatFixed(sum)}`;
      return h(
        "span",
        { role: "img", "aria-label": description, title: description, "data-weight": weight },
        createMark("weight", weight),
        createMark("sum", sum),
        createMark("component", loading),
        weights.length <= MAX_LABELLED_BARS &&
          h("small", {}, h("span", {}, `${name}: `), formatFixed(weight)),
      );
    };
    const groupElements = groups.map(({ length }, group) => {
      const groupName = groupNames[group];
      const bars = Array.from({ length }, (_, column) => createBar(`${groupName} ${column + 1}`));
      const groupElement = h("div", { "data-group": groupName, hidden: !length }, ...bars);
      groupElement.style.flexGrow = `${length}`;
      return groupElement;
    });
    plot.replaceChildren(...groupElements);
  }
  const legend = groupNames.map((groupName) => h("span", { "data-group": groupName }, groupName));
  const title = h("p", {}, h("b", {}, "URMC's weights"), ...legend);
  return [h("div", { class: "urmc-weight-bars" }, title, plot), updateBars];
}
