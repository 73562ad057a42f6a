/**
 * Runs in the output of every displayed widget. In a page exported from the notebook, it renders
 * the widget from the page's saved state, because the page's widget manager needs network access.
 */

import { importBundleOnce } from "./bundle.ts";
import { disableMathJax, renderedWidgetIds } from "./fallback.ts";
import { createStandaloneModel, decodeBase64, type SavedModel } from "./model.ts";
import { readPageBuffers } from "./output-data.ts";
import { enableStyleIsolation } from "./styles.ts";

const HOST_TIMEOUT_MS = 4000;
const POLL_INTERVAL_MS = 100;

type SavedModelEntry = SavedModel & { model?: ReturnType<typeof createStandaloneModel> };
const globalScope = globalThis as { urmcSaved?: Record<string, SavedModelEntry> };

function findWidgetScripts(kind: "state" | "view") {
  return [
    ...document.querySelectorAll(`script[type="application/vnd.jupyter.widget-${kind}+json"]`),
  ];
}

function readSavedModels(): Record<string, SavedModelEntry> {
  globalScope.urmcSaved ??= Object.assign(
    {},
    ...findWidgetScripts("state").map((script) => JSON.parse(script.textContent).state),
  );
  return globalScope.urmcSaved ?? {};
}

async function renderSavedWidget(fallback: HTMLElement, id: string): Promise<boolean> {
  const savedEntry = readSavedModels()[id];
  const asset = String(savedEntry?.state._asset);
  const bundle = readSavedModels()[asset.replace("anywidget:", "")]?.buffers?.[0];
  // A widget inside a Box must be rendered by the page's widget manager, within that Box.
  if (!bundle || fallback.closest("[data-urmc-boxed]")) return false;
  const buffers = savedEntry.state._withheld ? readPageBuffers(id) : savedEntry.buffers;
  if (!buffers?.length) return false;

  const viewScript = findWidgetScripts("view").findLast(
    (script) =>
      script.textContent.includes(id) &&
      script.compareDocumentPosition(fallback) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const el = document.createElement("div");
  disableMathJax(el);
  // Removing the view script stops the page's widget manager from rendering the widget again.
  if (viewScript) viewScript.replaceWith(el);
  else fallback.before(el);
  // Two displays of one widget share a model, as they do with a kernel.
  savedEntry.model ??= createStandaloneModel({ state: savedEntry.state, buffers });
  const view = await importBundleOnce(asset, () => decodeBase64(bundle.data));
  await view.render({ model: savedEntry.model, el });
  return true;
}

/** JupyterLab shows "model not found" if it has neither a kernel nor saved state for a widget. */
function hasHostFailed(fallback: HTMLElement): boolean {
  return Boolean(fallback.closest(".jp-OutputArea")?.textContent.includes("model not found"));
}

async function startWidget(fallback: HTMLElement, id: string) {
  try {
    if (await renderSavedWidget(fallback, id)) renderedWidgetIds.add(id);
    for (let elapsedMs = 0; elapsedMs < HOST_TIMEOUT_MS; elapsedMs += POLL_INTERVAL_MS) {
      if (renderedWidgetIds.has(id) || hasHostFailed(fallback)) break;
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    }
  } finally {
    // If the widget was not rendered, as in a notebook saved without state, show the summary.
    if (renderedWidgetIds.has(id)) fallback.remove();
    else fallback.style.removeProperty("display");
  }
}

enableStyleIsolation();
for (const fallback of document.querySelectorAll<HTMLElement>(
  "[data-urmc-widget]:not([data-seen])",
)) {
  fallback.dataset.seen = "";
  fallback.style.display = "none";
  const startThisWidget = () => startWidget(fallback, fallback.dataset.urmcWidget ?? "");
  if (document.readyState === "loading")
    document.addEventListener("DOMContentLoaded", startThisWidget);
  else startThisWidget();
}
