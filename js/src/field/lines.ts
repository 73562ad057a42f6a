/** Field lines as SVG paths. Attraction lines join two poles; repulsion lines diverge. */

import { createRange } from "../data/math.ts";

export interface Point {
  x: number;
  y: number;
}

/**
 * Return a function that formats the point at `fraction` of the segment from `from` to `to`,
 * displaced perpendicularly by `offset` pixels.
 */
function createPointFormatter(
  from: Point,
  to: Point,
): (fraction: number, offset: number) => string {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  return (fraction, offset) => {
    const x = from.x + dx * fraction - (dy / length) * offset;
    const y = from.y + dy * fraction + (dx / length) * offset;
    return `${x.toFixed(1)} ${y.toFixed(1)}`;
  };
}

/** Build a curve from `first` to `second` that deviates `offset` pixels from the straight line. */
function buildAttractionPath(first: Point, second: Point, offset: number): string {
  const formatPoint = createPointFormatter(first, second);
  const controlPoints = `${formatPoint(0.15, 1.33 * offset)} ${formatPoint(0.85, 1.33 * offset)}`;
  return `M${formatPoint(0, 0)}C${controlPoints} ${formatPoint(1, 0)}`;
}

/** Build a diverging curve from each pole. `relativeOffset` is ±1 for the outermost curves. */
function buildRepulsionPath(
  first: Point,
  second: Point,
  relativeOffset: number,
  spread: number,
): string {
  const endFraction = 0.5 - 0.16 * Math.abs(relativeOffset);
  const [controlOffset, endOffset] = [
    relativeOffset * spread,
    Math.sign(relativeOffset) * 1.3 * spread,
  ];
  return [createPointFormatter(first, second), createPointFormatter(second, first)]
    .map((formatPoint) => {
      const firstControl = formatPoint(0.85 * endFraction, 0.3 * controlOffset);
      const secondControl = formatPoint(endFraction, 0.3 * controlOffset);
      const endPoint = formatPoint(endFraction, endOffset);
      return `M${formatPoint(0, 0)}C${firstControl} ${secondControl} ${endPoint}`;
    })
    .join("");
}

/** Build the path of one pair in a sweep: a single curve, split in two for repulsion. */
export function buildSweepPath(
  first: Point,
  second: Point,
  attracts: boolean,
  offset: number,
): string {
  if (attracts) return buildAttractionPath(first, second, offset);
  return [createPointFormatter(first, second), createPointFormatter(second, first)]
    .map(
      (formatPoint) => `M${formatPoint(0, 0)}Q${formatPoint(0.42, 0)} ${formatPoint(0.44, offset)}`,
    )
    .join("");
}

/** Build all field lines of one pair. Their number and spread increase with |r|. */
export function buildPairPath(first: Point, second: Point, r: number, poleWidth: number): string {
  const strength = Math.abs(r);
  const linesPerSide = 2 + Math.floor(strength * 3.99);
  // Vertically aligned poles cover the space between them, so widen the spread.
  const verticality =
    Math.abs(second.y - first.y) / Math.hypot(second.x - first.x, second.y - first.y);
  const spread = 12 + 34 * strength + 0.3 * poleWidth * verticality ** 2;
  const relativeOffsets = createRange(2 * linesPerSide).map(
    (lineIndex) => (lineIndex + 0.5 - linesPerSide) / (linesPerSide - 0.5),
  );
  return relativeOffsets
    .map((relativeOffset) =>
      r > 0
        ? buildAttractionPath(first, second, relativeOffset * spread)
        : buildRepulsionPath(first, second, relativeOffset, spread),
    )
    .join("");
}
