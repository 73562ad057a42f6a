/** The `_esm` of every widget. A notebook stores one copy per widget, so it only loads the view. */

import type { AnyModel, InitializeProps, RenderProps } from "@anywidget/types";
import { importBundleOnce, type ViewModule, viewModules } from "./bundle.ts";
import { disableMathJax, dismissFallback, findFallbacks, renderedWidgetIds } from "./fallback.ts";
import { isKernelMissing, replaceSummary, restoreMessageHandler, type Summary } from "./jupyter.ts";
import { enableStatePruning } from "./state-pruning.ts";
import { enableStyleIsolation } from "./styles.ts";
import { ViewTracker } from "./view-tracking.ts";

const ASSET_TIMEOUT_MS = 500;
const NOTICE_DELAY_MS = 3000;

/** Keyed by widget ID, because some hosts load one copy of `_esm` for all their widgets. */
type ViewTrackers = Map<string, ViewTracker>;

function rejectAfter(milliseconds: number): Promise<never> {
  return new Promise((_, reject) => setTimeout(reject, milliseconds));
}

async function fetchBundleFromAsset({ model, host }: RenderProps): Promise<DataView> {
  // `host` is undefined before anywidget 0.10.
  const asset: string = model.get("_asset");
  const assetModel = host?.getModel(asset) ?? model.widget_manager.get_model(asset.split(":")[1]);
  return (await assetModel).get("_bundle");
}

function fetchBundleFromKernel(model: AnyModel): Promise<DataView> {
  return new Promise((resolve) => {
    model.on("msg:custom", function handleMessage(message, buffers) {
      if (message?.type !== "bundle") return;
      model.off("msg:custom", handleMessage);
      resolve(buffers[0]);
    });
    model.send({ type: "bundle" });
  });
}

/**
 * Fetch the bundle from the asset widget, or from the kernel on failure or timeout: some hosts
 * cannot access another widget's model, and some never resolve a closed one.
 */
async function fetchView(props: RenderProps): Promise<ViewModule> {
  const assetBundle = fetchBundleFromAsset(props);
  const bundle = await Promise.race([assetBundle, rejectAfter(ASSET_TIMEOUT_MS)]).catch(() =>
    Promise.any([assetBundle, fetchBundleFromKernel(props.model)]),
  );
  return importBundleOnce(props.model.get("_asset"), () => bundle);
}

function readSummary(model: AnyModel): Summary | undefined {
  const bytes: DataView | undefined = model.get("_summary");
  return bytes?.byteLength ? JSON.parse(new TextDecoder().decode(bytes)) : undefined;
}

/** Create the element that is shown while the widget cannot be rendered. */
async function createPlaceholder(model: AnyModel): Promise<HTMLElement> {
  const reason = (await isKernelMissing(model))
    ? "This page was saved without what it takes to draw the widget."
    : "Waiting for the kernel. If it is not busy, run this cell again.";
  const element = document.createElement("pre");
  const summary = findFallbacks(model.get("_id")).length ? "" : readSummary(model)?.["text/plain"];
  element.textContent = [reason, summary].filter(Boolean).join("\n\n");
  return element;
}

function getViewTracker(trackers: ViewTrackers, model: AnyModel): ViewTracker {
  const tracker = trackers.get(model.get("_id")) ?? new ViewTracker(model);
  trackers.set(model.get("_id"), tracker);
  return tracker;
}

function initializeWidget(trackers: ViewTrackers, { model }: InitializeProps) {
  enableStatePruning(model);
  // The asset arrives first, so the browser can compile the view while Python is still computing.
  // Nothing here is awaited, because that would count towards anywidget's 2 s timeout.
  const bundle = model.get("_bundle");
  if (bundle) return void importBundleOnce(model.get("_asset"), () => bundle);
  const id = model.get("_id");
  const tracker = getViewTracker(trackers, model);
  restoreMessageHandler(model);
  model.on("change:_summary", () => {
    const summary = readSummary(model);
    if (summary) replaceSummary(model, summary);
  });
  return () => {
    tracker.dispose();
    trackers.delete(id);
  };
}

function renderWidget(trackers: ViewTrackers, props: RenderProps) {
  const { model, el } = props;
  const tracker = getViewTracker(trackers, model);
  let state: "waiting" | "drawn" | "removed" = "waiting";
  let disposeView: (() => void) | undefined;

  async function renderView() {
    const viewPromise = viewModules.get(model.get("_asset")) ?? fetchView(props);
    const [view] = await Promise.all([viewPromise, tracker.addView(el)]);
    if (state === "removed") return;
    state = "drawn";
    el.replaceChildren();
    disposeView = await view.render({ model: tracker.wrapModel(model), el });
    dismissFallback(model.get("_id"));
    if (state !== "drawn") disposeView();
  }

  disableMathJax(el);
  const noticeTimer = setTimeout(async () => {
    const placeholder = state === "waiting" && (await createPlaceholder(model));
    if (placeholder && state === "waiting") el.replaceChildren(placeholder);
  }, NOTICE_DELAY_MS);
  // Not awaited, so that the cleanup also runs for a view that is removed before it renders.
  renderView();
  return () => {
    state = "removed";
    clearTimeout(noticeTimer);
    disposeView?.();
    const id = model.get("_id");
    if (trackers.has(id)) tracker.removeView(el);
    // If the notebook is reopened in this page without its kernel, the summary must be shown.
    if (!trackers.has(id) || !tracker.hasViews) renderedWidgetIds.delete(id);
  };
}

enableStyleIsolation();

/**
 * Create the default export of one copy of `_esm`. Copies do not share trackers, because a reopened
 * notebook reuses its widget IDs.
 */
export function createWidget() {
  const trackers: ViewTrackers = new Map();
  return {
    initialize: initializeWidget.bind(null, trackers),
    render: renderWidget.bind(null, trackers),
  };
}
