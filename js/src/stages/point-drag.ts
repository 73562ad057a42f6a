/** Edits an object's two values by moving its scatter point with the pointer or the arrow keys. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import { getPointerPosition } from "../core/pointer.ts";
import { applySelectionClick } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { clamp, createRange } from "../data/math.ts";
import { formatExact } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { releaseFocusAfterClick } from "../lesson/presenter-focus.ts";
import {
  computeExtent,
  type Extent,
  SCATTER_PADDING,
  type ScatterPlot,
} from "../lesson/scatter.ts";
import { applyCellEdits, type CellEdit } from "../offline/rerank.ts";
import { sendChange } from "../rpc/requests.ts";

/**
 * A press within this many pixels of a point starts a drag. Until the pointer has moved by
 * `DRAG_THRESHOLD` pixels, it counts as a click.
 */
const HIT_RADIUS = 24;
const DRAG_THRESHOLD = 3;
/** The axis margin beyond the points, and the step of an arrow key, as fractions of the range. */
const AXIS_MARGIN_FRACTION = 0.2;
const KEY_STEP_FRACTION = 0.02;
const ARROW_KEY_MOVES: Record<string, [axis: number, direction: number]> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowDown: [1, -1],
  ArrowUp: [1, 1],
};

/** Round `value` to the largest power of ten that is at most 1/200 of the axis length. */
function roundToAxisPrecision(value: number, [low, high]: Extent): number {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 200));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

export class PointDragController {
  /** Displays the error if an edit is rejected. */
  readonly errorElement = h("p", { class: "urmc-problem", role: "alert" });
  /** The table with the dragged point's current values, until the edit has been applied. */
  preview: ObjectTableData | undefined;
  private readonly handle = createButton({ class: "urmc-handle", "data-arrows": true }, () => {});
  private pair: number[] = [];
  private pairKey = "";
  /** In the table's original units, so that other points do not move when a maximum changes. */
  private extents: Extent[] = [];
  private activeDrag: { row: number; x: number; y: number; hasMoved: boolean } | undefined;
  /** Whether the point has moved since the last edit request was sent. */
  private hasUnsentEdit = false;
  /** The number of edit requests that are awaiting a response. */
  private pendingEditCount = 0;

  constructor(
    private readonly app: App,
    private readonly scatter: ScatterPlot,
    private readonly redraw: () => void,
  ) {
    const { element } = scatter;
    element.append(this.handle);
    element.addEventListener("pointerdown", (event) => this.handlePointerDown(event));
    element.addEventListener("pointermove", (event) => this.handlePointerMove(event));
    element.addEventListener("pointerup", (event) => this.handlePointerUp(event));
    element.addEventListener("pointercancel", () => this.cancelDrag());
    // Allow touch scrolling unless the touch started on a point.
    const preventTouchScroll = (event: Event) => this.activeDrag && event.preventDefault();
    element.addEventListener("touchstart", preventTouchScroll, { passive: false });
    this.handle.addEventListener("keydown", (event) => this.handleKeyDown(event));
    for (const type of ["keyup", "blur"])
      this.handle.addEventListener(type, () => this.submitEdit());
    releaseFocusAfterClick(app, element);
    app.onResize(element, redraw);
  }

  /** The row to move: the dragged row, else the last selected row, else the first row. */
  get row(): number {
    return (
      this.activeDrag?.row ?? this.objects.findRows(this.app.state.selectedObjects).at(-1) ?? 0
    );
  }

  private get objects(): ObjectTableData {
    return this.preview ?? (this.app.state.objects as ObjectTableData);
  }

  /** Set the attribute pair to edit (empty for none), and return the normalised axis extents. */
  setPair(pair: number[]): Extent[] | undefined {
    const { objects, row } = this;
    const { labels, timeline, data } = objects;
    this.pair = pair;
    this.handle.hidden = !pair.length;
    if (!pair.length) return;

    const pairKey = JSON.stringify(pair.map((attribute) => timeline.names[attribute]));
    const previousExtents = pairKey === this.pairKey ? this.extents : [];
    this.pairKey = pairKey;
    this.extents = pair.map((attribute, axis) => {
      const values = labels.map((_, rowIndex) => objects.getValue(rowIndex, attribute));
      const [[low, high], [previousLow, previousHigh]] = [
        computeExtent(values, KEY_STEP_FRACTION),
        previousExtents[axis] ?? [],
      ];
      const isExtentReusable =
        previousLow <= low && high <= previousHigh && previousHigh - previousLow < 4 * (high - low);
      return previousExtents[axis] && (isExtentReusable || this.hasUnsentEdit)
        ? previousExtents[axis]
        : computeExtent(values, AXIS_MARGIN_FRACTION);
    });
    const { x, y } = this.getPointPosition(row);
    this.handle.style.translate = `${x}px ${y}px`;
    const values = pair.map(
      (attribute) =>
        `${timeline.names[attribute]} ${formatExact(objects.getValue(row, attribute))}`,
    );
    const label = `${labels[row]}: ${values.join(", ")}. Move it with the arrow keys`;
    setAttributes(this.handle, { "aria-label": label });
    return pair.map(
      (attribute, axis) =>
        this.extents[axis].map(
          (bound) => ((bound - data.zeros[attribute]) / data.scales[attribute]) * 100,
        ) as Extent,
    );
  }

  private getPointPosition(row: number): { x: number; y: number } {
    const [xFraction, yFraction] = this.extents.map(
      ([low, high], axis) => (this.objects.getValue(row, this.pair[axis]) - low) / (high - low),
    );
    const { width, height } = this.scatter.size;
    return {
      x: SCATTER_PADDING.left + xFraction * width,
      y: SCATTER_PADDING.top + (1 - yFraction) * height,
    };
  }

  private handlePointerDown(event: PointerEvent): void {
    if (!this.pair.length || event.button || !event.isPrimary) return;
    const { x, y } = getPointerPosition(this.app, this.scatter.element, event);
    const distances = createRange(this.objects.labels.length).map((row) => {
      const point = this.getPointPosition(row);
      return Math.hypot(point.x - x, point.y - y);
    });
    const minDistance = Math.min(...distances);
    if (minDistance > HIT_RADIUS) return;
    const row = distances[this.row] === minDistance ? this.row : distances.indexOf(minDistance);
    this.activeDrag = { row, x, y, hasMoved: false };
    this.scatter.element.setPointerCapture(event.pointerId);
  }

  private handlePointerMove(event: PointerEvent): void {
    const { activeDrag, extents } = this;
    if (!activeDrag || !event.isPrimary) return;
    const { x, y } = getPointerPosition(this.app, this.scatter.element, event);
    if (!activeDrag.hasMoved && Math.hypot(x - activeDrag.x, y - activeDrag.y) < DRAG_THRESHOLD)
      return;
    activeDrag.hasMoved = true;
    const { width, height } = this.scatter.size;
    const fractions = [(x - SCATTER_PADDING.left) / width, 1 - (y - SCATTER_PADDING.top) / height];
    this.previewValues(extents.map(([low, high], axis) => low + fractions[axis] * (high - low)));
  }

  private handlePointerUp(event: PointerEvent): void {
    const { activeDrag, app } = this;
    if (!activeDrag || !event.isPrimary) return;
    this.activeDrag = undefined;
    const position = this.objects.data.positions[activeDrag.row];
    // Select only on release, because a selection change can shift the header's layout.
    app.set({
      selectedObjects: activeDrag.hasMoved
        ? [position]
        : applySelectionClick(app.state.selectedObjects, position, event),
    });
    this.submitEdit();
  }

  private handleKeyDown(event: KeyboardEvent): void {
    if (!ARROW_KEY_MOVES[event.key]) return;
    event.preventDefault();
    const [axis, direction] = ARROW_KEY_MOVES[event.key];
    const [low, high] = this.extents[axis];
    const step = direction * KEY_STEP_FRACTION * (high - low) * (event.shiftKey ? 5 : 1);
    const values: (number | undefined)[] = [];
    values[axis] = this.objects.getValue(this.row, this.pair[axis]) + step;
    this.previewValues(values);
  }

  /**
   * Preview the table with the point at `values`. An undefined entry leaves that axis unchanged.
   */
  private previewValues(values: (number | undefined)[]): void {
    const { objects, row } = this;
    const cells = values.flatMap((value, axis) => {
      if (value === undefined) return [];
      const [attribute, extent] = [this.pair[axis], this.extents[axis]];
      const hasNegativeValues = objects.labels.some(
        (_, rowIndex) => objects.getValue(rowIndex, attribute) < 0,
      );
      const clampedValue = clamp(
        value,
        hasNegativeValues ? extent[0] : Math.max(0, extent[0]),
        extent[1],
      );
      return { row, attribute, value: roundToAxisPrecision(clampedValue, extent) };
    });
    const keepsColumnVarying = ({ attribute, value }: CellEdit) =>
      objects.labels.some(
        (_, otherRow) => otherRow !== row && objects.getValue(otherRow, attribute) !== value,
      );
    if (!cells.every(keepsColumnVarying)) return;
    [this.preview, this.hasUnsentEdit] = [applyCellEdits(objects, cells), true];
    this.redraw();
  }

  private async submitEdit(): Promise<void> {
    const { preview, row, app } = this;
    if (!preview || !this.hasUnsentEdit || this.activeDrag) return;
    this.hasUnsentEdit = false;
    const { positions } = preview.data;
    const object = { revision: app.state.timeline.data.revision, position: positions[row] };
    const cells = this.pair.map((attribute) => [
      preview.timeline.names[attribute],
      `${preview.getValue(row, attribute)}`,
    ]);
    this.pendingEditCount++;
    this.redraw();
    const isApplied = await sendChange(app, this.errorElement, "edit_cells", {
      object,
      cells: Object.fromEntries(cells),
    });
    this.pendingEditCount--;
    if (!isApplied) this.cancelDrag();
  }

  /** Discard the preview after a table update, unless an edit is still unsent or pending. */
  clearStalePreview(): void {
    if (!this.hasUnsentEdit && !this.pendingEditCount) this.preview = undefined;
  }

  private cancelDrag(): void {
    [this.activeDrag, this.preview, this.hasUnsentEdit] = [undefined, undefined, false];
    this.redraw();
  }
}
