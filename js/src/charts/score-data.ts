/** Builds the score chart's data. charts/scoring.py builds the same data for static figures. */

import chartSpecs from "urmc:chart-specs";
import { createRange } from "../data/math.ts";
import { formatCount, formatExact, formatGrouped } from "../data/number-format.ts";
import type { StepRanks } from "../data/objects.ts";

const { UNPOOLED_SEGMENT_COUNT, MAX_BAR_SEGMENTS } = chartSpecs.constants;

export function buildLegend({ objects: { timeline }, weights }: StepRanks) {
  return timeline.names.map((name, attribute) => {
    return { attribute, name, positive: timeline.isPositive(weights[attribute]) };
  });
}

/** Return the attributes that are drawn as separate bar segments. */
export function selectUnpooledAttributes(
  { objects: { timeline } }: StepRanks,
  selectedAttributes: number[],
): Set<number> {
  const { finalWeights } = timeline.data;
  const byMagnitude = createRange(finalWeights.length).sort(
    (a, b) => Math.abs(finalWeights[b]) - Math.abs(finalWeights[a]),
  );
  return new Set([
    ...byMagnitude.slice(
      0,
      finalWeights.length > MAX_BAR_SEGMENTS ? UNPOOLED_SEGMENT_COUNT : MAX_BAR_SEGMENTS,
    ),
    ...selectedAttributes,
  ]);
}

export function buildBarSegments(
  stepRanks: StepRanks,
  rows: number[],
  unpooledAttributes: Set<number>,
) {
  const { objects, weights, ranks } = stepRanks;
  const legend = buildLegend(stepRanks);
  return rows.flatMap((objectRow, row) => {
    if (!ranks[objectRow]) return [];
    const objectFields = {
      row,
      object: objects.data.positions[objectRow],
      label: objects.labels[objectRow],
    };
    const computeTerm = (attribute: number) =>
      weights[attribute] * objects.getNormalizedValue(objectRow, attribute);
    const isMissing = (attribute: number) => Number.isNaN(objects.getValue(objectRow, attribute));
    const segments = [...unpooledAttributes].map((attribute) => {
      const isEstimated = isMissing(attribute);
      const value = isEstimated
        ? "missing, filled in"
        : formatExact(objects.getValue(objectRow, attribute));
      return {
        ...objectFields,
        ...legend[attribute],
        pooled: false,
        estimated: isEstimated,
        value,
        contribution: computeTerm(attribute),
      };
    });
    for (const isPositive of [true, false]) {
      const pooledAttributes = createRange(legend.length).filter(
        (attribute) =>
          !unpooledAttributes.has(attribute) && computeTerm(attribute) >= 0 === isPositive,
      );
      if (!pooledAttributes.length) continue;
      const missingCount = pooledAttributes.filter(isMissing).length;
      segments.push({
        ...objectFields,
        attribute: legend.length,
        name: formatCount(pooledAttributes.length, "lighter attribute"),
        positive: isPositive,
        pooled: true,
        estimated: missingCount > 0,
        value: missingCount ? `${missingCount} missing, filled in` : "several",
        contribution: pooledAttributes.reduce(
          (total, attribute) => total + computeTerm(attribute),
          0,
        ),
      });
    }
    return segments;
  });
}

export function buildObjectRows({ objects, scores, ranks }: StepRanks, rows: number[]) {
  return rows.map((objectRow, row) => {
    const previousRank = ranks[rows[row - 1]];
    return {
      row,
      object: objects.data.positions[objectRow],
      label: objects.labels[objectRow],
      rank_text: ranks[objectRow] ? formatGrouped(ranks[objectRow]) : "–",
      score: ranks[objectRow] ? scores[objectRow] : null,
      follows_omitted:
        ranks[objectRow] >
        previousRank + rows.filter((otherRow) => ranks[otherRow] === previousRank).length,
    };
  });
}

/** Return the minimum and maximum x of the stacked bars of `rows`. */
export function computeBarExtent(
  { objects, weights, ranks }: StepRanks,
  rows: number[],
): [number, number] {
  const extent: [number, number] = [0, 0];
  for (const row of rows.filter((objectRow) => ranks[objectRow])) {
    const sums = [0, 0];
    for (const [attribute, weight] of weights.entries()) {
      const term = weight * objects.getNormalizedValue(row, attribute);
      sums[Number(term > 0)] += term;
    }
    [extent[0], extent[1]] = [Math.min(extent[0], sums[0]), Math.max(extent[1], sums[1])];
  }
  return extent;
}

/** Return a domain that the bars fill, with zero fixed at its position in the final ranking. */
export function computeScoreDomain(
  [left, right]: number[],
  [finalLeft, finalRight]: number[],
): number[] {
  const [low, high] = [Math.min(left, finalLeft), Math.max(right, finalRight) || 1];
  const scale = Math.max(left / low || 0, right / high) || 1;
  return [low * scale, high * scale];
}

/**
 * Limit `rows` to `maxRows`, dropping those nearest the middle first. `selectedRows` are kept even
 * if they exceed the limit.
 */
export function limitRows(rows: number[], selectedRows: number[], maxRows: number): number[] {
  const unselectedRows = rows.filter((row) => !selectedRows.includes(row));
  const keptCount = Math.max(0, maxRows - (rows.length - unselectedRows.length));
  const droppedRows = unselectedRows.splice(
    Math.ceil((2 * keptCount) / 3),
    Math.max(0, unselectedRows.length - keptCount),
  );
  return rows.filter((row) => !droppedRows.includes(row));
}
