/** Chooses the poles' style for the available space, and positions their labels. */

import { measureMaxWidth } from "../core/text-metrics.ts";
import { clamp, createRange } from "../data/math.ts";
import { formatSigned } from "../data/number-format.ts";
import type { Timeline } from "../data/timeline.ts";
import type { WeightShift } from "./background.ts";
import {
  COMPACT_MARGINS,
  computeFieldHeight,
  FieldGeometry,
  LABEL_HEIGHT,
  MAX_DETAILED_ATTRIBUTES,
} from "./geometry.ts";
import { chooseLabelSides, type LabelAnchor } from "./label-placement.ts";

const POLE_PADDING = 22;
const SHIFT_LABEL_WIDTH = 58;

/** Rows that are labelled outside the field: their count, and each attribute's row index. */
export interface RowAssignment {
  rowCount: number;
  rowIndices: number[];
}

export class FieldLayout {
  /**
   * "pills" contain the name and the weight. If they would be wide enough to obscure their
   * position, "tags" contain the weight and have the name beside them. Many attributes are drawn as
   * "dots". In rows that are already labelled, "figures" show only the weight.
   */
  readonly style: "pills" | "tags" | "dots" | "figures";
  readonly geometry: FieldGeometry;
  readonly maxNameWidth: number;
  readonly radius: number;
  private readonly nameWidths: number[];
  private readonly valueWidth: number;

  constructor(
    { names, weightExtent }: Timeline,
    width: number,
    height: number,
    private readonly rowAssignment?: RowAssignment,
  ) {
    const isDetailed = names.length <= MAX_DETAILED_ATTRIBUTES;
    const measureText = (text: string) => measureMaxWidth([text], isDetailed ? 13 : 11, 600);
    this.maxNameWidth = Math.round(clamp(width / 2 - 40, 60, isDetailed ? 260 : 150));
    this.nameWidths = names.map((name) => Math.min(measureText(name), this.maxNameWidth));
    this.valueWidth = measureText(
      formatSigned(Math.max(-weightExtent[0], weightExtent[1], 1)).replace(/\d/g, "0"),
    );
    const longestNameWidth = Math.max(...this.nameWidths);
    const pillWidth = longestNameWidth + 5 + this.valueWidth + POLE_PADDING;
    const pillFits =
      isDetailed && pillWidth <= (rowAssignment ? 0.3 * width : Math.max(100, 0.28 * width));
    this.style = pillFits ? "pills" : rowAssignment ? "figures" : isDetailed ? "tags" : "dots";
    const inset =
      this.style === "dots"
        ? Math.min(longestNameWidth + 20, width * 0.14)
        : (pillFits ? pillWidth : this.valueWidth + POLE_PADDING) / 2 + 8;
    const fieldHeight = height || computeFieldHeight(names.length);
    const rowCount = rowAssignment?.rowCount ?? names.length;
    this.geometry = new FieldGeometry(
      width,
      fieldHeight,
      rowCount,
      weightExtent,
      inset,
      rowAssignment && COMPACT_MARGINS,
    );
    this.radius = clamp(this.geometry.rowHeight / 2, 2.5, 5.5);
  }

  getPoleY(attribute: number): number {
    return this.geometry.rowToY(this.rowAssignment?.rowIndices[attribute] ?? attribute);
  }

  /** Return the pole's width in pixels, excluding any external label. */
  getPoleWidth(attribute: number): number {
    if (this.style === "dots") return 2 * this.radius;
    return (
      this.valueWidth + POLE_PADDING + (this.style === "pills" ? this.nameWidths[attribute] + 5 : 0)
    );
  }

  /** Return the side of each pole's external label: left (-1), right (1) or none (0). */
  computeLabelSides(weights: Float64Array, highlightedPoles: Set<number>): number[] {
    const attributes = createRange(weights.length);
    if (this.style === "pills" || this.rowAssignment) return attributes.map(() => 0);
    const createAnchor = (attribute: number): LabelAnchor => ({
      x: this.geometry.weightToX(weights[attribute]),
      y: this.getPoleY(attribute),
      labelWidth:
        this.nameWidths[attribute] + (highlightedPoles.has(attribute) ? this.valueWidth + 5 : 0),
      preferredSide: weights[attribute] < 0 ? -1 : 1,
      isRequired: highlightedPoles.has(attribute),
    });
    if (this.style === "tags") {
      return attributes.map((attribute) => {
        const { x, preferredSide } = createAnchor(attribute);
        const getAvailableWidth = (side: number) => (side > 0 ? this.geometry.width - x : x);
        const nameFits =
          getAvailableWidth(preferredSide) >
          this.getPoleWidth(attribute) / 2 + 10 + this.nameWidths[attribute];
        return nameFits || getAvailableWidth(preferredSide) > getAvailableWidth(-preferredSide)
          ? preferredSide
          : -preferredSide;
      });
    }
    // Label the highlighted dots first, then the rest in descending order of absolute weight.
    const byMagnitude = attributes.toSorted((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]));
    const priorityOrder = [...new Set([...highlightedPoles, ...byMagnitude])];
    const sides = chooseLabelSides(
      priorityOrder.map(createAnchor),
      this.geometry.width,
      this.radius,
      LABEL_HEIGHT,
    );
    return attributes.map((attribute) => sides[priorityOrder.indexOf(attribute)]);
  }

  /**
   * Return each moved pole's previous position, and a delta label position that avoids its name.
   */
  computeShifts(before: Float64Array, after: Float64Array, labelSides: number[]): WeightShift[] {
    const changedAttributes = createRange(after.length).filter(
      (attribute) => after[attribute] !== before[attribute],
    );
    const isCrowded = this.style === "dots" || changedAttributes.length > MAX_DETAILED_ATTRIBUTES;
    return (isCrowded ? [] : changedAttributes).map((attribute) => {
      const [startX, endX] = [before, after].map((weights) =>
        this.geometry.weightToX(weights[attribute]),
      );
      const change = after[attribute] - before[attribute];
      const direction = Math.sign(change);
      const markerX = labelSides[attribute] === -direction ? undefined : startX;
      const candidates = [direction, -direction].map((side) => {
        const nameOffset = side === labelSides[attribute] ? this.nameWidths[attribute] + 8 : 0;
        const markerOffset =
          side === direction || markerX === undefined ? 0 : Math.abs(endX - startX) + 14;
        return {
          side,
          x:
            endX + side * Math.max(this.getPoleWidth(attribute) / 2 + 7 + nameOffset, markerOffset),
        };
      });
      const inBounds = candidates.filter(({ side, x }) => {
        const labelEndX = x + side * SHIFT_LABEL_WIDTH;
        return labelEndX > 0 && labelEndX < this.geometry.width;
      });
      const text = inBounds.find(({ side }) => side !== labelSides[attribute]) ?? inBounds[0];
      return { y: this.getPoleY(attribute), change, markerX, text };
    });
  }
}
