/**
 * Labels the content that a page with no kernel cannot recompute, while a what-if is active. It
 * describes the baseline: the ranking that the author saved.
 */

import { h, setAttributes } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";

const LABEL_TEXT = "The author's version, without your changes";
/** Inline, because the view's stylesheet can be scoped to the widget. See host/styles.ts. */
const LABEL_STYLE = `position: sticky; top: 0; z-index: 1; margin: 4px 0; padding: 2px 8px;
  border-radius: 6px; background: color-mix(in srgb, #e0a100 24%, Canvas); color: CanvasText;
  font: 600 13px / 20px system-ui, sans-serif`;
/** A saved page's static parts, a widget, and a cell output of nbconvert, Quarto or MyST-NB. */
const REGION_SELECTOR =
  "[data-static], .urmc-host, .jp-OutputArea-output, .cell-output, .cell_output > .output";

/** Return whether the page has no kernel and its ranking differs from the baseline. */
export function isReaderWhatIf({ connection, scenario }: State): boolean {
  return connection === "none" && Boolean(scenario?.changed);
}

/** Add the label to the start of `region`, or remove it. */
export function toggleBaselineLabel(region: Element, isLabelled: boolean): void {
  const label = region.querySelector(":scope > .urmc-baseline-label");
  if (!isLabelled) label?.remove();
  else if (!label)
    region.prepend(h("div", { class: "urmc-baseline-label", style: LABEL_STYLE }, LABEL_TEXT));
}

function hasContent(region: HTMLElement): boolean {
  // biome-ignore lint/performance/useDomNodeTextContent: `textContent` includes scripts.
  return Boolean(region.innerText.trim() || region.querySelector("img, svg, canvas, iframe"));
}

/** While any widget in the page has a reader's what-if, label every region that has none. */
export function watchPageRegions(app: App): void {
  const { root } = app;
  app.watch(["scenario"], (state) => {
    if (isReaderWhatIf(state) === root.hasAttribute("data-what-if")) return;
    setAttributes(root, { "data-what-if": isReaderWhatIf(state) });
    const changedRoots = [...document.querySelectorAll(".urmc[data-what-if]")];
    const regions = [...document.querySelectorAll<HTMLElement>(REGION_SELECTOR)];
    const baselineRegions = regions.filter(
      (region) => hasContent(region) && !changedRoots.some((other) => region.contains(other)),
    );
    const previousTop = root.getBoundingClientRect().top;
    for (const region of regions) {
      const isNested = baselineRegions.some((other) => other.contains(region.parentNode));
      const isLabelled = changedRoots.length > 0 && baselineRegions.includes(region) && !isNested;
      toggleBaselineLabel(region, isLabelled);
    }
    // The labels above the widget would otherwise move its controls from under the pointer.
    scrollBy({ top: root.getBoundingClientRect().top - previousTop, behavior: "instant" });
  });
}
