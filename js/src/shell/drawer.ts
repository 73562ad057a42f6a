/** The drawer at the bottom of the widget, which leaves the poles and the ranking visible. */

import type { RequestName } from "../core/backend.ts";
import { CLOSE_ICON_PATH, createButton, createIcon, h } from "../core/dom.ts";
import { canShowRewards, type DrawerName } from "../core/state.ts";
import type { App, ViewFactory } from "../core/store.ts";
import { bindAvailability, checkAvailability, isUnsupportedOffline } from "../rpc/requests.ts";
import { createCodeView } from "../whatif/code.ts";
import { createFindingsView, createRewardsView } from "../whatif/findings.ts";
import { createOptionsView } from "../whatif/options.ts";

const DRAWERS: Record<
  DrawerName,
  { title: string; view: ViewFactory; requiredRequest?: RequestName }
> = {
  options: { title: "Rows, method", view: createOptionsView, requiredRequest: "set_option" },
  code: { title: "Code", view: createCodeView, requiredRequest: "get_code" },
  findings: { title: "Findings and notes", view: createFindingsView },
  sides: { title: "All that is rewarded", view: createRewardsView },
};

export function createDrawerButton(
  app: App,
  name: DrawerName,
  className = "urmc-tool",
): HTMLElement {
  const { title, requiredRequest } = DRAWERS[name];
  function toggleDrawer({ detail }: MouseEvent) {
    if (detail > 1) return;
    if (app.state.drawer === name) app.set({ drawer: null });
    else if (!requiredRequest || checkAvailability(app, requiredRequest)) app.set({ drawer: name });
  }
  const element = createButton({ class: className, "data-opens": name }, toggleDrawer, title);
  app.watch(["drawer"], ({ drawer }) => {
    element.ariaExpanded = String(drawer === name);
  });
  if (!requiredRequest) return element;
  element.hidden = isUnsupportedOffline(app, requiredRequest);
  return bindAvailability(app, element, requiredRequest);
}

function createDrawerContent(app: App, name: DrawerName): HTMLElement {
  const { title, view: createView } = DRAWERS[name];
  function closeDrawer() {
    app.root.querySelector<HTMLElement>(`[data-opens=${name}]`)?.focus({ preventScroll: true });
    app.set({ drawer: null });
  }
  const element = h(
    "div",
    { class: "urmc-drawer", role: "group", "aria-label": title, "data-arrows": true },
    h("div", { class: "urmc-drawer-body", tabindex: 0 }, createView(app)),
    createButton(
      { class: "urmc-tool urmc-icon", "aria-label": "Close" },
      closeDrawer,
      createIcon(CLOSE_ICON_PATH),
    ),
  );
  const handleEscape = (event: KeyboardEvent) =>
    event.key === "Escape" && !event.defaultPrevented && closeDrawer();
  app.root.addEventListener("keydown", handleEscape, { signal: app.signal });
  return element;
}

export function createDrawer(app: App): HTMLElement {
  // Drawers without a `requiredRequest` show the rewards, which a lesson hides in some stages.
  app.watch(["stage"], (state) => {
    if (state.drawer && !DRAWERS[state.drawer].requiredRequest && !canShowRewards(state))
      app.set({ drawer: null });
  });
  return app.mount(
    h("div", { class: "urmc-drawer-slot" }),
    ["drawer"],
    (scopedApp) => scopedApp.state.drawer && createDrawerContent(scopedApp, scopedApp.state.drawer),
  );
}
