/** Pointer coordinates in the widget's layout pixels. */

import type { App } from "./store.ts";

/**
 * Return the pointer's position relative to the top left corner of `element`.
 *
 * Full-screen mode uses CSS `zoom`, which some browsers include in bounding rectangles and WebKit
 * does not. In that mode, rectangles are therefore compared only with each other, and the pointer
 * only with the viewport.
 */
export function getPointerPosition(
  { root }: App,
  element: Element,
  { clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">,
): { x: number; y: number } {
  const [rootRect, elementRect] = [root, element].map((target) => target.getBoundingClientRect());
  const viewportRect = { left: 0, top: 0, width: innerWidth };
  const visibleRect = root.matches(":fullscreen") ? viewportRect : rootRect;
  const [pointerScale, rectScale] = [visibleRect, rootRect].map(
    ({ width }) => root.offsetWidth / width,
  );
  return {
    x: (clientX - visibleRect.left) * pointerScale - (elementRect.left - rootRect.left) * rectScale,
    y: (clientY - visibleRect.top) * pointerScale - (elementRect.top - rootRect.top) * rectScale,
  };
}
