/** The static summary shown until a widget renders. See publish/static_fallback.py. */

const globalScope = globalThis as { urmcDrawn?: Set<string> };
globalScope.urmcDrawn ??= new Set();

/** The IDs of the widgets that this page has rendered. */
export const renderedWidgetIds = globalScope.urmcDrawn;

export function findFallbacks(id: string) {
  return document.querySelectorAll(`[data-urmc-widget="${id}"]`);
}

export function dismissFallback(id: string) {
  renderedWidgetIds.add(id);
  for (const fallback of findFallbacks(id)) fallback.remove();
}

/** Keep MathJax 2, 3 and 4 from typesetting a label such as "$x$". */
export function disableMathJax(el: HTMLElement) {
  el.classList.add("tex2jax_ignore", "mathjax_ignore");
}
