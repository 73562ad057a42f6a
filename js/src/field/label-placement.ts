/** Chooses a side for each pole's label so that labels do not overlap. */

export interface LabelAnchor {
  x: number;
  y: number;
  labelWidth: number;
  /** The side away from zero, where the label does not overlap the pole's stem. */
  preferredSide: number;
  /** Whether the label may overlap other dots. */
  isRequired: boolean;
}

/** Return each label's side: left (-1), right (1) or hidden (0). Earlier anchors have priority. */
export function chooseLabelSides(
  anchors: LabelAnchor[],
  width: number,
  radius: number,
  labelHeight: number,
): number[] {
  const placedLabels: { left: number; right: number; y: number }[] = [];
  return anchors.map((anchor) => {
    const sides = [anchor.preferredSide, -anchor.preferredSide];
    // A required label gets a second pass, in which it may overlap dots.
    for (const [attempt, side] of (anchor.isRequired ? [...sides, ...sides] : sides).entries()) {
      const left = side > 0 ? anchor.x + radius + 3 : anchor.x - radius - 3 - anchor.labelWidth;
      const right = left + anchor.labelWidth;
      const overlapsLabel = placedLabels.some(
        (box) =>
          Math.abs(box.y - anchor.y) < labelHeight && box.left < right + 5 && left - 5 < box.right,
      );
      const overlapsDot = ({ x, y }: LabelAnchor) =>
        Math.abs(y - anchor.y) < labelHeight / 2 + radius - 2 &&
        x > left - radius &&
        x < right + radius;
      if (
        left < 2 ||
        right > width - 2 ||
        overlapsLabel ||
        (attempt < 2 && anchors.some(overlapsDot))
      )
        continue;
      placedLabels.push({ left, right, y: anchor.y });
      return side;
    }
    return 0;
  });
}
