/** Reorders a list by dragging its handles with a mouse, pen or touch. */

import { getPointerPosition } from "../core/pointer.ts";
import type { App } from "../core/store.ts";
import { clamp } from "../data/math.ts";

/** The auto-scroll speed while the pointer is within `SCROLL_MARGIN` of an edge, or beyond it. */
const SCROLL_PIXELS_PER_FRAME = 8;
const SCROLL_MARGIN = 20;

/** `onMove` receives the old and new indices. All children of `list` must have the same height. */
export function enableDragReorder(
  app: App,
  list: HTMLElement,
  onMove: (fromIndex: number, toIndex: number) => void,
): void {
  list.addEventListener("pointerdown", (downEvent) => {
    const handle = (downEvent.target as Element).closest<HTMLElement>(".urmc-grip");
    const scroller = list.closest(".urmc-has-field-rows");
    if (!handle || !scroller || downEvent.button !== 0) return;
    const rows = [...list.children] as HTMLElement[];
    const fromIndex = rows.findIndex((row) => row.contains(handle));
    const rowHeight = list.offsetHeight / rows.length;
    const startY = getPointerPosition(app, list, downEvent).y;
    const dragController = new AbortController();
    let [latestEvent, toIndex] = [downEvent, fromIndex];

    function updateOffsets(event = latestEvent) {
      latestEvent = event;
      const pointerOffset = getPointerPosition(app, list, latestEvent).y - startY;
      const dragOffset = clamp(
        pointerOffset,
        -fromIndex * rowHeight,
        (rows.length - 1 - fromIndex) * rowHeight,
      );
      toIndex = fromIndex + Math.round(dragOffset / rowHeight);
      for (const [index, row] of rows.entries()) {
        const shift =
          index > fromIndex && index <= toIndex
            ? -rowHeight
            : index < fromIndex && index >= toIndex
              ? rowHeight
              : 0;
        row.style.translate = `0 ${index === fromIndex ? dragOffset : shift}px`;
      }
    }

    const scrollNearEdge = () => {
      if (dragController.signal.aborted || !list.isConnected) return;
      const { y } = getPointerPosition(app, scroller, latestEvent);
      scroller.scrollTop +=
        y < SCROLL_MARGIN
          ? -SCROLL_PIXELS_PER_FRAME
          : y > scroller.clientHeight - SCROLL_MARGIN
            ? SCROLL_PIXELS_PER_FRAME
            : 0;
      updateOffsets();
      requestAnimationFrame(scrollNearEdge);
    };

    function finishDrag(isDropped: boolean) {
      dragController.abort();
      delete rows[fromIndex].dataset.dragged;
      delete list.dataset.dragging;
      for (const row of rows) row.style.translate = "";
      if (isDropped && toIndex !== fromIndex) onMove(fromIndex, toIndex);
    }

    const { signal } = dragController;
    handle.setPointerCapture(downEvent.pointerId);
    rows[fromIndex].dataset.dragged = list.dataset.dragging = "";
    handle.addEventListener("pointermove", updateOffsets, { signal });
    handle.addEventListener("pointerup", () => finishDrag(true), { signal });
    handle.addEventListener("lostpointercapture", () => finishDrag(false), { signal });
    handle.addEventListener("keydown", ({ key }) => key === "Escape" && finishDrag(false), {
      signal,
    });
    scrollNearEdge();
  });
}
