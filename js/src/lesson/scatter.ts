/** The scatter plot of one attribute pair, and the layout of its point labels. */

import chartSpecs from "urmc:chart-specs";
import { Chart } from "../charts/chart.ts";
import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { measureMaxWidth } from "../core/text-metrics.ts";
import { clamp, createRange, sampleEvenly } from "../data/math.ts";
import type { ObjectTableData } from "../data/objects.ts";
import type { ScatterData } from "../offline/scatter-data.ts";
import { layoutPointLabels, type Point } from "./label-placement.ts";

export const MAX_SCATTER_POINTS = 600;
/** Up to this many points, every label that fits is drawn. With more, only selected points' are. */
const MAX_FULLY_LABELLED_POINTS = 12;
const MAX_LABEL_WIDTH = 140;
export const SCATTER_PADDING = { left: 44, right: 8, top: 4, bottom: 20 };

/** The minimum and maximum of an axis. */
export type Extent = [number, number];

interface ScatterPoint extends Point {
  object: number | undefined;
  label: string;
}

/** Return the extent of `values`, padded at each end by `marginFraction` of their range. */
export function computeExtent(values: number[], marginFraction: number): Extent {
  const low = values.reduce((min, value) => Math.min(min, value), values[0] ?? 0);
  const high = values.reduce((max, value) => Math.max(max, value), low);
  const margin = marginFraction * (high - low) || 1;
  return [low - margin, high + margin];
}

/** A scatter plot that resizes to fill its element. */
export class ScatterPlot {
  readonly element: HTMLElement;
  /** The size of the plot area in pixels, excluding the padding. */
  size = { width: 1, height: 1 };
  private readonly chart: Chart;
  private updateLabels = () => {};

  constructor(
    private readonly app: App,
    description: string,
    private readonly hasAxisLabels = true,
  ) {
    const padding = hasAxisLabels ? SCATTER_PADDING : { left: 1, right: 1, top: 1, bottom: 1 };
    this.chart = new Chart(app, chartSpecs.charts.scatter_plot, description, {
      inPlaceDatasets: ["points", "names"],
    });
    this.element = h("div", { class: "urmc-scatter" }, this.chart.element);
    app.onResize(this.element, (width, height) => {
      this.chart.resize(width, height, padding);
      const { left, right, top, bottom } = padding;
      this.size = { width: width - left - right, height: height - top - bottom };
      this.updateLabels();
    });
  }

  /** Draw the points. If `objects` is omitted, they are not selectable. */
  draw(
    { rows, x, y, means }: Omit<ScatterData, "sums">,
    objects?: ObjectTableData,
    extents = [computeExtent(x, 0.06), computeExtent(y, 0.06)],
  ): void {
    const selectedObjects = objects ? this.app.state.selectedObjects : [];
    const selectedIndices =
      objects?.findRows(selectedObjects).map((row) => rows.indexOf(row)) ?? [];
    const drawnIndices = new Set([
      ...sampleEvenly(createRange(x.length), MAX_SCATTER_POINTS),
      ...selectedIndices.filter((index) => index >= 0),
    ]);
    const points = [...drawnIndices].map((index) => ({
      object: objects?.data.positions[rows[index]],
      label: objects?.labels[rows[index]] ?? `Object ${rows[index] + 1}`,
      x: x[index],
      y: y[index],
      together: (x[index] - means.x) * (y[index] - means.y) >= 0,
    }));
    const size = clamp(3000 / x.length, 14, 90);
    this.chart.update({
      data: { points, means: x.length ? [{ ...means }] : [] },
      signals: { selected: selectedObjects, size, extents, labelled: this.hasAxisLabels },
    });
    this.updateLabels = () =>
      this.chart.update({ data: { names: this.layoutLabels(points, selectedObjects, extents) } });
    this.updateLabels();
  }

  private layoutLabels(
    points: ScatterPoint[],
    selectedObjects: number[],
    [xExtent, yExtent]: Extent[],
  ) {
    const toFraction = (value: number, [low, high]: Extent) => (value - low) / (high - low);
    const shouldLabelAll = points.length <= MAX_FULLY_LABELLED_POINTS;
    const labels = points
      .map((point) => ({ point, isRequired: selectedObjects.includes(point.object ?? -1) }))
      .filter(({ isRequired }) => shouldLabelAll || isRequired)
      .sort((a, b) => +b.isRequired - +a.isRequired)
      .map(({ point: { label, x, y }, isRequired }) => ({
        label,
        isRequired,
        x: toFraction(x, xExtent) * this.size.width,
        y: (1 - toFraction(y, yExtent)) * this.size.height,
        width: Math.min(MAX_LABEL_WIDTH, measureMaxWidth([label], 12, isRequired ? 700 : 400) + 2),
      }));
    return layoutPointLabels(labels, this.size).flatMap((position, index) =>
      position ? [{ ...labels[index], ...position }] : [],
    );
  }
}
