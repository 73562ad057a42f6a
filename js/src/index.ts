/** The entry point: renders one view of the widget's model. */

import type { AnyModel } from "@anywidget/types";
import { h } from "./core/dom.ts";
import { createInitialState } from "./core/state.ts";
import { App } from "./core/store.ts";
import { watchTheme } from "./core/theme.ts";
import type { LessonData } from "./data/lesson-data.ts";
import { unpackPayload } from "./data/serialization.ts";
import { OfflineBackend } from "./offline/backend.ts";
import { syncCheckpoints } from "./rpc/checkpoints.ts";
import {
  type ConnectionUpdate,
  getConnectionMessage,
  KernelBackend,
} from "./rpc/kernel-backend.ts";
import {
  createTableReader,
  loadInitialScenario,
  readSyncedTraits,
  syncModel,
} from "./rpc/model-sync.ts";
import { withPreviewPayloads } from "./rpc/preview-model.ts";
import { createExplorerView, createPolesView } from "./shell/explorer.ts";
import { waitForRanking } from "./shell/initial-prompt.ts";
import { STYLES } from "./shell/styles.ts";

export async function render({ model: hostModel, el }: { model: AnyModel; el: HTMLElement }) {
  const controller = new AbortController();
  const { signal } = controller;
  const model = withPreviewPayloads(hostModel, signal);
  const root = h("div", {
    class: "urmc",
    role: "group",
    "aria-label": "URMC ranking",
    tabindex: -1,
  });
  // The styles are a sibling of `root`, not in the page's head, so that they apply in shadow DOM.
  const styles = h("style", {}, STYLES);
  el.classList.add("urmc-host");
  // Stop the host from handling the widget's key events as its own shortcuts.
  root.addEventListener("keydown", (event) => {
    const runsCell = event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey);
    if (!runsCell) event.stopPropagation();
  });

  // Connection and theme updates can arrive before `app` exists; `initialStatus` buffers them.
  let app: App | undefined;
  const initialStatus: ConnectionUpdate & { isDark?: boolean } = {};
  const notice = h("p", { class: "urmc-caption", "aria-live": "polite" });
  function applyStatus(status: typeof initialStatus) {
    if (app) return app.set(status);
    Object.assign(initialStatus, status);
    notice.textContent = getConnectionMessage(kernel);
  }
  const kernel: KernelBackend = new KernelBackend(model, signal, applyStatus);
  const markReady = () => root.setAttribute("data-ready", "");

  function attachRoot() {
    if (root.parentNode) return;
    el.append(styles, root);
    watchTheme(root, signal, (isDark) => applyStatus({ isDark }));
  }

  async function startApp() {
    const readTables = createTableReader(model);
    const [tables, lessonData] = await Promise.all([
      readTables(),
      unpackPayload<LessonData>(model.get("_lesson_data")),
    ]);
    if (signal.aborted) return;
    attachRoot();
    const traitState = { ...tables, ...readSyncedTraits(model, tables.timeline), lessonData };
    const state = {
      ...createInitialState(traitState),
      connection: kernel.connection,
      ...initialStatus,
    };
    const offlineBackend =
      kernel.connection === "none" && new OfflineBackend(model, tables.objects, () => app as App);
    const context = { state, root, backend: offlineBackend || kernel };
    app = new App({ ...context, watchers: new Set(), pendingRenders: new Set() }, signal);
    const isPolesOnly = model.get("_kind") === "poles";
    syncModel(app, model, readTables);
    syncCheckpoints(app, model);
    if (!isPolesOnly) loadInitialScenario(app);
    const hadFocus = root.matches(":focus-within");
    root.removeAttribute("data-ready");
    root.replaceChildren(isPolesOnly ? createPolesView(app) : createExplorerView(app));
    if (hadFocus) app.restoreFocus();
    app.watch(["step"], ({ step }) => root.setAttribute("data-step", String(step)));
    app.waitForRenders().then(markReady);
  }

  if (model.get("_timeline_data")?.byteLength) await startApp();
  else {
    const promptContainer = h("div", { class: "urmc-opening" });
    root.append(promptContainer, notice);
    attachRoot();
    waitForRanking(model, kernel, promptContainer, markReady, signal).then(startApp);
  }
  return () => {
    controller.abort();
    styles.remove();
    root.remove();
  };
}
