/** Positions point labels within a plot so that they overlap neither each other nor the points. */

export interface Point {
  x: number;
  y: number;
}

export interface PointLabel extends Point {
  width: number;
  /** Whether to draw the label even if every candidate position overlaps something. */
  isRequired: boolean;
}

const LABEL_HEIGHT = 14;
/** The distance from a point's centre to its label, which exceeds the selection ring's radius. */
const LABEL_OFFSET = 13;
const POINT_SIZE = 10;
const LABEL_DIRECTIONS = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
];

/**
 * Return each label's centre in pixels, or null if it does not fit. Earlier labels take priority.
 */
export function layoutPointLabels(
  labels: PointLabel[],
  plotSize: { width: number; height: number },
): (Point | null)[] {
  const occupiedBoxes = labels.map(({ x, y }) => ({ x, y, width: POINT_SIZE, height: POINT_SIZE }));
  return labels.map(({ x, y, width, isRequired }) => {
    const candidates = LABEL_DIRECTIONS.map(([dx, dy]) => ({
      x: x + dx * (LABEL_OFFSET + width / 2),
      y: y + dy * (LABEL_OFFSET + LABEL_HEIGHT / 2),
    })).filter(
      (center) =>
        Math.min(center.x, plotSize.width - center.x) >= width / 2 &&
        Math.min(center.y, plotSize.height - center.y) >= LABEL_HEIGHT / 2,
    );
    const isUnoccupied = (center: Point) =>
      occupiedBoxes.every(
        (box) =>
          Math.abs(box.x - center.x) >= (box.width + width) / 2 ||
          Math.abs(box.y - center.y) >= (box.height + LABEL_HEIGHT) / 2,
      );
    const position =
      candidates.find(isUnoccupied) ??
      (isRequired ? (candidates[0] ?? { x: plotSize.width / 2, y }) : null);
    if (position) occupiedBoxes.push({ ...position, width: width + 4, height: LABEL_HEIGHT });
    return position;
  });
}
