/** The current step's scores, stacked by attribute, with a histogram for a long table. */

import chartSpecs from "urmc:chart-specs";
import { h } from "../core/dom.ts";
import { getCurrentRanks } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { measureMaxWidth } from "../core/text-metrics.ts";
import { clamp } from "../data/math.ts";
import { formatGrouped } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { Chart } from "./chart.ts";
import { ChartContainer, type ChartContainerOptions, type Size } from "./container.ts";
import {
  buildBarSegments,
  buildLegend,
  buildObjectRows,
  computeBarExtent,
  computeScoreDomain,
  limitRows,
  selectUnpooledAttributes,
} from "./score-data.ts";

const { LEGEND_ROW_HEIGHT, MAX_DETAILED_ATTRIBUTES } = chartSpecs.constants;
const ROW_HEIGHT = { min: 15, preferred: 16.5, max: 44 };
const HISTOGRAM_HEIGHT = { min: 42, max: 84 };
/**
 * Labels are truncated only to keep the plot this wide, in pixels and as a fraction of the chart.
 */
const MIN_PLOT_WIDTH = 80;
const MIN_PLOT_WIDTH_FRACTION = 0.3;

/** Return each name's line and indent in a legend that wraps at `width`. */
function layoutLegend(names: string[], width: number) {
  let [lineIndex, indent] = [0, 0];
  return names.map((text) => {
    const entryWidth = measureMaxWidth([text], 12, 700) + 15;
    if (indent && indent + entryWidth > width) [lineIndex, indent] = [lineIndex + 1, 0];
    const entry = { text, line: lineIndex, indent };
    indent += entryWidth + 8;
    return entry;
  });
}

/** Allocate the height. As it shrinks, drop the histogram, then the legend, then rows. */
function computeLayout(objects: ObjectTableData, { width, height }: Size) {
  const { timeline, data } = objects;
  const rowCount = objects.getStepRanks(timeline.lastStep).selectVisibleRows([]).length;
  const isTruncated = rowCount < data.rankedCount;
  // Omit the legend if there are too many shades to distinguish. Tooltips still name the segments,
  // and selecting an attribute highlights its segment.
  const legendEntries =
    timeline.names.length <= MAX_DETAILED_ATTRIBUTES
      ? layoutLegend(timeline.names, width - 10)
      : [];
  const legendHeight =
    legendEntries.length &&
    (legendEntries[legendEntries.length - 1].line + 1) * LEGEND_ROW_HEIGHT + 4;
  // A truncated table reserves a row for a selected object, so that selecting shifts nothing.
  const showsLegend =
    legendHeight <=
    Math.min(height - (rowCount + Number(isTruncated)) * ROW_HEIGHT.min, height / 3);
  const bottom = showsLegend ? legendHeight : 0;
  const availableHeight = height - bottom - rowCount * ROW_HEIGHT.preferred;
  const histogramHeight =
    isTruncated && availableHeight >= HISTOGRAM_HEIGHT.min
      ? Math.round(clamp(availableHeight / 2, HISTOGRAM_HEIGHT.min, HISTOGRAM_HEIGHT.max))
      : 0;
  return {
    legendEntries: showsLegend ? legendEntries : [],
    bottom,
    histogram: histogramHeight,
    plot: height - bottom - histogramHeight,
  };
}

/** Create the chart of the ranking at the current step. */
export function createScoresChart(app: App, options: ChartContainerOptions = {}): HTMLElement {
  const container = new ChartContainer(app, "scores", options, () => {
    updateLayout();
    drawScores();
  });
  const barChart = new Chart(app, chartSpecs.charts.score_bars, "Scores at this step", {
    inPlaceDatasets: ["rows", "bars", "legend"],
  });
  const histogram = new Chart(app, chartSpecs.charts.histogram, "Histogram of all the scores", {
    inPlaceDatasets: ["bins"],
  });
  const caption = h("div", { class: "urmc-caption" });
  const histogramSection = h("div", { class: "urmc-all-scores" }, caption, histogram.element);
  const legend = h("span", { class: "urmc-caption" });
  container.title.append("Scores at this step ", legend);
  container.body.append(barChart.element, histogramSection);
  let layout: ReturnType<typeof computeLayout>;
  let finalExtent = [0, 0];
  // The margins start at the final ranking's and only grow, so that playback does not jitter.
  let requiredWidths = { label: 0, score: 0 };

  function expandMargins(labels: string[], extent: number[], hasUnranked: boolean) {
    const totals = extent.map((end) => `${formatGrouped(Math.trunc(end))}.0`.replace("-", "−"));
    requiredWidths = {
      label: Math.max(requiredWidths.label, measureMaxWidth(labels, 12, 700)),
      score: Math.max(
        requiredWidths.score,
        measureMaxWidth(hasUnranked ? [...totals, "unranked"] : totals, 12, 700),
      ),
    };
  }

  function updateLayout() {
    const { objects, selectedObjects } = app.state;
    if (!objects) return;
    const finalRanks = objects.getStepRanks(objects.timeline.lastStep);
    const rows = finalRanks.selectVisibleRows(selectedObjects);
    const labels = rows.map((row) => objects.labels[row]);
    finalExtent = computeBarExtent(finalRanks, rows);
    expandMargins(labels, finalExtent, false);
    layout = computeLayout(objects, container.size);
    histogramSection.hidden = !layout.histogram;
    caption.textContent = `All ${formatGrouped(objects.data.rankedCount)}`;
  }

  function resizeCharts(objectCount: number) {
    const { width } = container.size;
    const rankWidth = measureMaxWidth([formatGrouped(objectCount).replace(/\d/g, "0")], 12, 700);
    const scoreWidth = requiredWidths.score + 8;
    const availableWidth =
      width -
      rankWidth -
      scoreWidth -
      24 -
      Math.max(MIN_PLOT_WIDTH, MIN_PLOT_WIDTH_FRACTION * width);
    const labelWidth = Math.round(rankWidth + clamp(availableWidth, 24, requiredWidths.label) + 14);
    const [left, right] = [labelWidth + 5, scoreWidth + 5];
    barChart.resize(width, layout.plot + layout.bottom, {
      left,
      right,
      top: 0,
      bottom: layout.bottom,
    });
    barChart.update({
      signals: {
        rank_width: rankWidth,
        score_width: scoreWidth,
        label_width: labelWidth,
        legend_width: width - 25,
      },
    });
    if (!layout.histogram) return;
    const captionWidth = measureMaxWidth([caption.textContent]) + 16;
    histogram.resize(width, layout.histogram, { left: captionWidth, right: 5, top: 4, bottom: 18 });
  }

  function drawScores() {
    const { selectedObjects, selectedAttributes } = app.state;
    const stepRanks = getCurrentRanks(app.state);
    container.element.ariaBusy = String(!stepRanks);
    if (!stepRanks) return;
    const { objects } = stepRanks;
    const maxRows = Math.max(2, Math.floor(layout.plot / ROW_HEIGHT.min));
    const visibleRows = limitRows(
      stepRanks.selectVisibleRows(selectedObjects),
      objects.findRows(selectedObjects),
      maxRows,
    );
    const rows = buildObjectRows(stepRanks, visibleRows);
    const extent = computeBarExtent(stepRanks, visibleRows);
    const [low, high] = computeScoreDomain(extent, finalExtent);
    const labels = rows.map((row) => row.label);
    const hasUnranked = rows.some((row) => row.score === null);
    expandMargins(labels, extent, hasUnranked);
    resizeCharts(objects.timeline.data.objectCount);
    const attributes = buildLegend(stepRanks);
    barChart.element.ariaLabel = `Scores at this step. ${rows.map((row) => `${row.rank_text} ${row.label}`).join("; ")}`;
    barChart.update({
      data: {
        rows,
        bars: buildBarSegments(
          stepRanks,
          visibleRows,
          selectUnpooledAttributes(stepRanks, selectedAttributes),
        ),
        legend: layout.legendEntries.map((entry, attribute) => ({
          ...entry,
          ...attributes[attribute],
        })),
      },
      signals: {
        low,
        high,
        row_height: Math.min(ROW_HEIGHT.max, layout.plot / rows.length),
        selected: selectedObjects,
        selected_attributes: selectedAttributes,
      },
    });
    if (!layout.histogram) return;
    const markedRows = rows.filter(
      (row) => row.score !== null && selectedObjects.includes(row.object),
    );
    histogram.update({
      data: { bins: stepRanks.computeHistogram(), marks: markedRows.map((row) => ({ ...row })) },
    });
  }

  app.watch(["objects"], ({ objects }) => {
    requiredWidths = { label: 0, score: 0 };
    legend.textContent = objects?.hasMissingValues ? "(○ sum; dashed: gap)" : "(○ sum)";
  });
  app.watch(["objects", "selectedObjects"], updateLayout);
  app.watch(
    ["objects", "stepObjects", "step", "selectedObjects", "selectedAttributes"],
    drawScores,
  );
  return container.element;
}
