/** The what-if options that apply to the entire table: row filters and method settings. */

import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { requestChange } from "../rpc/requests.ts";
import { createFilterSection } from "./filter-list.ts";
import type { ChangeRequester } from "./panel-types.ts";
import { createSettingsSection } from "./settings.ts";

export function createOptionsView(app: App): HTMLElement {
  const submitChange: ChangeRequester = (name, params, errorElement) =>
    requestChange(app, name, params, errorElement);
  const sections = [
    createFilterSection(app, submitChange),
    createSettingsSection(app, submitChange),
  ];
  app.watch(["scenario", "pendingCount"], ({ scenario, pendingCount }) => {
    // While a change is pending, the controls are newer than `scenario`, so do not overwrite them.
    if (scenario && !pendingCount) for (const section of sections) section.showScenario(scenario);
  });
  return h("div", { class: "urmc-options" }, ...sections.map((section) => section.element));
}
