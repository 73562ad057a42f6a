/** The rank movement view: a summary sentence and a slope chart. */

import chartSpecs from "urmc:chart-specs";
import { Chart } from "../charts/chart.ts";
import type { RequestParams } from "../core/backend.ts";
import { createSelect, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { measureMaxWidth } from "../core/text-metrics.ts";
import { formatGrouped } from "../data/number-format.ts";
import type { Movement } from "../rpc/protocol.ts";
import { createErrorElement, createRefresher } from "../rpc/requests.ts";

type MovementBaseline = RequestParams<"get_movement">["since"];
const BASELINE_OPTIONS: [MovementBaseline, string][] = [
  ["original", "Since the original"],
  ["last", "In the last change"],
];

export function createMovementView(app: App): HTMLElement {
  const errorElement = createErrorElement();
  const sentence = h("p", { role: "status" });
  const chart = new Chart(app, chartSpecs.charts.slopes, "Each object's rank before and after");
  const chartContainer = h("div", { class: "urmc-slopes" }, chart.element);
  const getParams = () => ({
    since: baselineSelect.value as MovementBaseline,
    selected: app.state.selectedObjects,
  });
  const refreshMovement = createRefresher(
    app,
    errorElement,
    "get_movement",
    getParams,
    renderMovement,
  );
  const baselineSelect = createSelect("Moved since", BASELINE_OPTIONS, refreshMovement);
  let [width, height, lastRank] = [0, 0, 0];

  function resizeChart() {
    if (!width || !lastRank) return;
    const labelWidth = Math.min(170, Math.round(width * 0.46));
    const leftPadding = measureMaxWidth([formatGrouped(lastRank)]) + 8;
    chart.resize(width, height, { left: leftPadding, right: labelWidth + 16, top: 22, bottom: 12 });
    chart.update({ signals: { label_width: labelWidth } });
  }

  function renderMovement(movement: Movement) {
    lastRank = movement.last;
    errorElement.replaceChildren();
    if (sentence.textContent !== movement.sentence) sentence.textContent = movement.sentence;
    chart.update({ data: { lines: movement.lines }, signals: { last: lastRank } });
    resizeChart();
  }

  app.watch(["selectedObjects"], ({ selectedObjects }) =>
    chart.update({ signals: { selected: selectedObjects } }),
  );
  // Refresh on selection, because the chart of a large table may omit the selected object.
  app.watch(["timeline", "selectedObjects", "isLive"], refreshMovement);
  app.onResize(chartContainer, (...size) => {
    [width, height] = size;
    resizeChart();
  });
  return h(
    "div",
    { class: "urmc-movement" },
    baselineSelect,
    errorElement,
    sentence,
    chartContainer,
  );
}
