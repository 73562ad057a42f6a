/** An analysis chart that is linked to the selected objects and attributes. */

import chartSpecs from "urmc:chart-specs";
import { Chart } from "../charts/chart.ts";
import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { createScopeFactory } from "../core/store.ts";

/**
 * Chart data from analysis/chart_data.py. If `hasRowLayout`, the height depends on `rows.length`.
 */
export interface ChartData {
  design: string;
  title: string;
  subtitle: string;
  signals: Record<string, unknown>;
  hasRowLayout: boolean;
  rows: object[];
}

/** In a wider chart, the marks are too far from their labels. */
const MAX_CHART_WIDTH = 640;
const LABEL_WIDTH_FRACTION = 0.36;
const CHART_HEIGHT = 170;
/** The minimum and maximum row height. Within this range, rows divide `CHART_HEIGHT` equally. */
const ROW_HEIGHT_RANGE = [17, 26];
const AUTOSIZE = { type: "fit-x", contains: "padding", resize: true } as const;

export function createLinkedChart(app: App) {
  const subtitle = h("div", { class: "urmc-caption" });
  const container = h("div");
  const element = h("div", { class: "urmc-figure" }, subtitle, container);
  const resetScope = createScopeFactory(app);
  let current: { design: string; chart: Chart; rows?: object[] } | undefined;

  function createChart(design: string) {
    const chartApp = resetScope();
    const spec = chartSpecs.charts[design as keyof typeof chartSpecs.charts];
    const chart = new Chart(chartApp, { ...spec, autosize: AUTOSIZE }, "");
    const resizeChart = (availableWidth: number) => {
      const width = Math.min(availableWidth, MAX_CHART_WIDTH);
      chart.update({ signals: { width, label_width: Math.round(width * LABEL_WIDTH_FRACTION) } });
    };
    resizeChart(element.clientWidth || MAX_CHART_WIDTH / 2);
    chartApp.onResize(element, resizeChart);
    chartApp.watch(
      ["selectedObjects", "selectedAttributes"],
      ({ selectedObjects, selectedAttributes }) =>
        chart.update({
          signals: { selected: selectedObjects, selected_attributes: selectedAttributes },
        }),
    );
    container.replaceChildren(chart.element);
    return { design, chart };
  }

  function drawChart({
    design,
    title,
    rows,
    hasRowLayout,
    signals,
    ...chartData
  }: ChartData): void {
    if (current?.design !== design) current = createChart(design);
    const rowHeight = Math.max(
      ROW_HEIGHT_RANGE[0],
      Math.min(ROW_HEIGHT_RANGE[1], Math.floor(CHART_HEIGHT / rows.length)),
    );
    const height = hasRowLayout ? rowHeight * Math.max(1, rows.length) : CHART_HEIGHT;
    subtitle.textContent = chartData.subtitle;
    current.chart.element.ariaLabel = `${title}. The table has the figures.`;
    const dataUpdate =
      rows === current.rows ? {} : { data: { rows: rows.map((row) => ({ ...row })) } };
    current.chart.update({ ...dataUpdate, signals: { ...signals, height } });
    current.rows = rows;
  }
  return { element, drawChart };
}
