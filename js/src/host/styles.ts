/** Isolates the styles of view versions that share a notebook and use the same class names. */

import { viewModules } from "./bundle.ts";
import { renderedWidgetIds } from "./fallback.ts";

/** Scope each widget's styles to that widget. `:where` leaves their specificity unchanged. */
function applyStyleScopes() {
  if (viewModules.size < 2) return;
  for (const firstStyle of document.querySelectorAll(
    ":not([data-urmc-scope]) > style:has(+ .urmc)",
  )) {
    const host = firstStyle.parentElement as HTMLElement;
    const scopeId = Math.random().toString(36).slice(2);
    host.dataset.urmcScope = scopeId;
    for (const style of host.querySelectorAll("style")) {
      style.textContent = `:where([data-urmc-scope="${scopeId}"]) {${style.textContent}}`;
    }
  }
}

/**
 * Hook `renderedWidgetIds.add`, which every version calls after rendering a widget, including
 * versions that have no style isolation.
 */
export function enableStyleIsolation() {
  renderedWidgetIds.add = (id) => {
    applyStyleScopes();
    // A host may attach the widget to the page only after rendering it.
    requestAnimationFrame(applyStyleScopes);
    return Set.prototype.add.call(renderedWidgetIds, id);
  };
}
