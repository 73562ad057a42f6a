import type { App } from "../core/store.ts";

/**
 * Focus the root after a pointer click inside `element`, if `shouldRelease` returns true (by
 * default, in full screen). A focused cell, slider or point would otherwise consume the arrow keys,
 * which some presentation remotes send.
 */
export function releaseFocusAfterClick(
  { root }: App,
  element: HTMLElement,
  shouldRelease = () => root.matches(":fullscreen"),
): void {
  element.addEventListener("click", ({ detail }) => {
    if (detail && shouldRelease() && element.querySelector(":focus:not([type=text])"))
      root.focus({ preventScroll: true });
  });
}
