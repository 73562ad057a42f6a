/** The line charts of weights and ranks by step. A step change moves only their playhead. */

import chartSpecs from "urmc:chart-specs";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { measureMaxWidth } from "../core/text-metrics.ts";
import { clamp, sampleEvenly } from "../data/math.ts";
import { formatFixed, formatGrouped } from "../data/number-format.ts";
import { Chart } from "./chart.ts";
import { ChartContainer, type ChartContainerOptions } from "./container.ts";

const { MAX_DETAILED_ATTRIBUTES, MAX_SAMPLED_STEPS, MAX_WEIGHT_POINTS } = chartSpecs.constants;
/**
 * Labels are truncated only to keep the plot this wide, in pixels and as a fraction of the chart.
 */
const MIN_PLOT_WIDTH = 90;
const MIN_PLOT_WIDTH_FRACTION = 0.42;
const LEADER_LINE_WIDTH = 16;

const LINE_CHART_KINDS = {
  weights: ["Weights", chartSpecs.charts.weight_paths, "Each attribute's weight through the run"],
  ranks: ["Ranks", chartSpecs.charts.rank_paths, "Ranks of the best and worst through the run"],
} as const;

function createLineChart(
  app: App,
  kind: keyof typeof LINE_CHART_KINDS,
  options: ChartContainerOptions,
) {
  const [title, spec, description] = LINE_CHART_KINDS[kind];
  const container = new ChartContainer(app, kind, options, resizeChart);
  const chart = new Chart(app, spec, description, { inPlaceDatasets: ["paths", "ends"] });
  container.body.append(chart.element);
  const requiredWidths = { axis: 0, names: 0 };

  function resizeChart() {
    const { width, height } = container.size;
    const availableWidth =
      width -
      requiredWidths.axis -
      LEADER_LINE_WIDTH -
      Math.max(MIN_PLOT_WIDTH, MIN_PLOT_WIDTH_FRACTION * width);
    const labelWidth = clamp(availableWidth, 24, requiredWidths.names + 2);
    chart.resize(width, height, {
      left: requiredWidths.axis,
      right: labelWidth + LEADER_LINE_WIDTH,
      top: 12,
      bottom: 24,
    });
    chart.update({ signals: { label_width: labelWidth } });
  }

  /** Draw `lines`, reserving enough axis width for the label `widestTick`. */
  function drawLines(
    lines: { name: string }[][],
    widestTick: string,
    signals: Record<string, unknown>,
  ) {
    const ends = lines.map((line) => ({ ...line[line.length - 1] }));
    const names = ends.map((end) => end.name);
    requiredWidths.axis = measureMaxWidth([widestTick.replace(/\d/g, "0")]) + 10;
    requiredWidths.names = measureMaxWidth(names, 12, 700);
    chart.update({ data: { paths: lines.flat(), ends }, signals });
    resizeChart();
  }

  app.watch(["timeline", "stepUnit", "step"], ({ timeline, stepUnit, step }) => {
    container.title.textContent = `${title} by ${stepUnit === "pair" ? "step" : "sweep"}`;
    chart.update({
      signals: {
        now: timeline.getAxisPosition(step, stepUnit),
        last: timeline.listStops(stepUnit).length - 1,
      },
    });
  });
  return { element: container.element, chart, drawLines };
}

function buildWeightLines({ timeline, stepUnit }: State) {
  const stops = timeline.listStops(stepUnit);
  const needsSampling =
    timeline.names.length > MAX_SAMPLED_STEPS ||
    stops.length * timeline.names.length > MAX_WEIGHT_POINTS;
  const steps = needsSampling ? sampleEvenly(stops, MAX_SAMPLED_STEPS) : stops;
  const weights = steps.map((step) => timeline.getWeights(step));
  return timeline.names.map((name, attribute) => {
    const isPositive = timeline.isPositive(timeline.data.finalWeights[attribute]);
    return steps.flatMap((step, index) => {
      const weight = weights[index][attribute];
      const isFlat = [index - 1, index + 1].every(
        (neighbour) => weights[neighbour]?.[attribute] === weight,
      );
      return isFlat
        ? []
        : {
            attribute,
            name,
            positive: isPositive,
            x: timeline.getAxisPosition(step, stepUnit),
            weight,
          };
    });
  });
}

/** Create the chart of each attribute's weight by step. */
export function createWeightsChart(app: App, options: ChartContainerOptions = {}): HTMLElement {
  const { element, chart, drawLines } = createLineChart(app, "weights", options);
  app.watch(["timeline", "stepUnit"], (state) => {
    const lines = buildWeightLines(state);
    const [low, high] = state.timeline.weightExtent;
    const margin = 0.04 * (high - low) || 1;
    // The axis has up to six ticks, so the smaller the weights, the more decimals it shows.
    const digits = Math.max(0, Math.ceil(-Math.log10((high - low || 2) / 8)));
    drawLines(lines, formatFixed(-Math.max(-low, high, 1), digits), {
      low: low - margin,
      high: high + margin,
      thickness: lines.length <= MAX_DETAILED_ATTRIBUTES ? 2 : 1,
    });
  });
  app.watch(["selectedAttributes"], ({ selectedAttributes }) => {
    chart.update({ signals: { selected: selectedAttributes } });
  });
  return element;
}

/** Create the chart of ranks by step for the top, bottom and selected objects. */
export function createRanksChart(app: App, options: ChartContainerOptions = {}): HTMLElement {
  const { element, drawLines } = createLineChart(app, "ranks", options);
  let samples: { x: number; ranks: Float64Array }[] = [];

  app.watch(["objects", "stepUnit"], ({ objects, stepUnit }) => {
    if (!objects) return;
    const { timeline } = objects;
    const stops = timeline.listStops(stepUnit).filter((step) => objects.hasStep(step));
    // At step 0 all objects tie for first, so omit it unless there is only one other stop.
    const steps = sampleEvenly(stops.slice(stops.length > 2 ? 1 : 0), MAX_SAMPLED_STEPS);
    samples = steps.map((step) => ({
      x: timeline.getAxisPosition(step, stepUnit),
      ranks: objects.getStepRanks(step).ranks,
    }));
  });
  app.watch(["objects", "stepUnit", "selectedObjects"], ({ objects, selectedObjects }) => {
    if (!objects) return;
    const finalRanks = objects.getStepRanks(objects.timeline.lastStep);
    const rows = finalRanks
      .selectVisibleRows(selectedObjects)
      .filter((row) => finalRanks.ranks[row]);
    const lines = rows.map((row) => {
      const objectFields = { object: objects.data.positions[row], name: objects.labels[row] };
      return samples.map(({ x, ranks }) => ({ ...objectFields, x, rank: ranks[row] }));
    });
    const rankedCount = objects.data.rankedCount;
    drawLines(lines, formatGrouped(rankedCount), {
      first: samples[0].x,
      count: rankedCount,
      selected: selectedObjects,
    });
  });
  return element;
}
