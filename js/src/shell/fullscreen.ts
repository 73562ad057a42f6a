/** The full-screen button. In full screen, the widget is scaled up for projection. */

import { createButton, createIcon, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";

/** The widget's unscaled size in pixels, from which the full-screen zoom is computed. */
const DESIGN_SIZE = { width: 1008, height: 600 };

export function createFullscreenButton(app: App): HTMLElement {
  const { root, signal } = app;
  const isFullscreen = () => root.matches(":fullscreen");
  const element = createButton(
    { class: "urmc-tool urmc-icon", hidden: !document.fullscreenEnabled },
    () => (isFullscreen() ? document.exitFullscreen() : root.requestFullscreen()),
    createIcon("M1 6V1h5M10 1h5v5M15 10v5h-5M6 15H1v-5"),
  );
  const { isPresenting: wasPresenting } = app.state;

  function updateFullscreenState() {
    const label = isFullscreen() ? "Leave full screen" : "Full screen";
    setAttributes(element, { "aria-label": label, title: label });
    const zoom = Math.max(
      1,
      Math.min(innerWidth / DESIGN_SIZE.width, innerHeight / DESIGN_SIZE.height),
    );
    root.style.setProperty("--urmc-zoom", String(zoom));
    app.set({ isPresenting: wasPresenting || isFullscreen() });
  }
  root.addEventListener("fullscreenchange", () => {
    updateFullscreenState();
    root.focus({ preventScroll: true });
  });
  window.addEventListener("resize", updateFullscreenState, { signal });
  updateFullscreenState();
  return element;
}
