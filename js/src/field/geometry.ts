/** The field's coordinates: weight on the x axis, and one row per attribute on the y axis. */

import chartSpecs from "urmc:chart-specs";
import { clamp } from "../data/math.ts";

export const { LABEL_HEIGHT, MAX_DETAILED_ATTRIBUTES } = chartSpecs.constants;
const { HEADER_HEIGHT, FOOTER_HEIGHT, MIN_CLUSTER_FRACTION, MIN_TICK_SPACING } =
  chartSpecs.constants;

/** The heights of the captions above the rows, and of the axis below them. */
export type VerticalMargins = readonly [number, number];
/** Smaller margins, for a field whose rows have controls beside them. */
export const COMPACT_MARGINS: VerticalMargins = [24, 22];

export function computeFieldHeight(attributeCount: number): number {
  const plotHeight =
    attributeCount <= MAX_DETAILED_ATTRIBUTES
      ? Math.max(250, 34 * attributeCount)
      : clamp(15 * attributeCount, 330, 440);
  return HEADER_HEIGHT + plotHeight + FOOTER_HEIGHT;
}

export class FieldGeometry {
  readonly rowHeight: number;
  private readonly minWeight: number;
  private readonly maxWeight: number;

  /** `inset` is the padding, in pixels, between each edge and the centre of an extreme pole. */
  constructor(
    readonly width: number,
    readonly height: number,
    rowCount: number,
    [lowestWeight, highestWeight]: [number, number],
    private readonly inset: number,
    readonly margins: VerticalMargins = [HEADER_HEIGHT, FOOTER_HEIGHT],
  ) {
    this.rowHeight = (height - margins[0] - margins[1]) / rowCount;
    // An empty cluster shrinks, but keeps `MIN_CLUSTER_FRACTION` of the other's extent.
    const minExtent = MIN_CLUSTER_FRACTION * Math.max(-lowestWeight, highestWeight) || 1;
    [this.minWeight, this.maxWeight] = [
      Math.min(lowestWeight, -minExtent),
      Math.max(highestWeight, minExtent),
    ];
  }

  weightToX(weight: number): number {
    const fraction = (weight - this.minWeight) / (this.maxWeight - this.minWeight);
    return this.inset + fraction * (this.width - 2 * this.inset);
  }

  rowToY(rowIndex: number): number {
    return this.margins[0] + (rowIndex + 0.5) * this.rowHeight;
  }

  /** Return round tick values at least `MIN_TICK_SPACING` pixels apart, or less if it is narrow. */
  computeTicks(): number[] {
    const weightPerPixel = 1 / (this.weightToX(1) - this.weightToX(0));
    const minTickStep = Math.min(MIN_TICK_SPACING, this.width / 7) * weightPerPixel;
    const power = 10 ** Math.floor(Math.log10(minTickStep));
    const tickStep = power * ([1, 2, 5].find((factor) => factor * power >= minTickStep) ?? 10);
    const margin = (this.inset - 18) * weightPerPixel;
    const ticks = [];
    for (
      let tickIndex = Math.ceil((this.minWeight - margin) / tickStep);
      tickIndex * tickStep <= this.maxWeight + margin;
      tickIndex++
    ) {
      ticks.push(Number((tickIndex * tickStep).toPrecision(6)));
    }
    return ticks;
  }
}
