/** The method settings: the ranking options other than the choice of columns and rows. */

import { createSelect, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import type { Attribute, Menu, ScenarioState } from "../rpc/protocol.ts";
import { createErrorElement, createRefresher } from "../rpc/requests.ts";
import type { ChangeRequester, PanelSection } from "./panel-types.ts";

interface SettingField {
  label: HTMLElement;
  showScenario(scenario: ScenarioState): void;
}

function createMenu({ label, options }: Menu, onSelect: (value: string | null) => void) {
  const captions = options.map(([value, caption]): [string, string] => [value ?? "", caption]);
  return createSelect(label, captions, (value) => onSelect(value || null));
}

function createOptionField(menu: Menu, submitChange: ChangeRequester): SettingField {
  const { option } = menu;
  const control = createMenu(menu, (value) => submitChange("set_option", { option, value }));
  return {
    label: h("label", {}, menu.label, control),
    showScenario({ settings }) {
      control.value = String(settings[option] ?? "");
    },
  };
}

function createCoverageField(submitChange: ChangeRequester): SettingField {
  const input = h("input", {
    type: "number",
    min: 0,
    max: 100,
    step: 5,
    "aria-label": "Coverage: the percentage of its values that a row needs, to be ranked",
  });
  input.addEventListener("change", () =>
    submitChange("set_min_coverage", { percent: input.value }),
  );
  const title = "A row with fewer of its values is listed last, unranked";
  return {
    label: h("label", { title }, "Coverage", h("span", {}, input, " % of values")),
    showScenario({ settings }) {
      input.value = String(Number((100 * Number(settings.min_coverage)).toPrecision(10)));
      input.disabled = settings.missing === "drop";
    },
  };
}

/**
 * Create an attribute menu and a transform menu. The attribute labels show the active transforms.
 */
function createTransformField(menu: Menu, submitChange: ChangeRequester): SettingField {
  let attributes: Attribute[] = [];
  const getSelectedAttribute = (): Attribute | undefined =>
    attributes[attributeSelect.selectedIndex];
  const syncTransformMenu = () => {
    transformSelect.value = getSelectedAttribute()?.transform ?? "";
  };
  const attributeSelect = createSelect("Attribute to transform", [], syncTransformMenu);
  const transformSelect = createMenu(menu, (transform) =>
    submitChange("set_transform", { attribute: getSelectedAttribute()?.name ?? "", transform }),
  );
  const captions = new Map(menu.options);
  return {
    label: h(
      "label",
      {},
      menu.label,
      h("span", { class: "urmc-transform" }, attributeSelect, transformSelect),
    ),
    showScenario(scenario) {
      const previousName = getSelectedAttribute()?.name;
      attributes = scenario.attributes.filter(
        ({ on, exclusion_reason: exclusionReason }) => on && !exclusionReason,
      );
      const options = attributes.map(({ name, transform }) =>
        h("option", {}, transform ? `${name} (${captions.get(transform)})` : name),
      );
      attributeSelect.replaceChildren(...options);
      const previousIndex = attributes.findIndex(({ name, transform }) =>
        previousName === undefined ? transform : name === previousName,
      );
      attributeSelect.selectedIndex = Math.max(previousIndex, 0);
      syncTransformMenu();
    },
  };
}

export function createSettingsSection(app: App, submitChange: ChangeRequester): PanelSection {
  const errorElement = createErrorElement();
  const heading = h("div", { class: "urmc-panel-heading" }, h("b", {}, "Method"));
  const element = h("div", { class: "urmc-settings" }, heading, errorElement);
  let fields: SettingField[] = [];
  let latestScenario: ScenarioState | undefined;

  function showScenario(scenario: ScenarioState) {
    latestScenario = scenario;
    for (const field of fields) field.showScenario(scenario);
  }

  const fetchMenus = createRefresher(app, errorElement, "get_menus", Object, (menus) => {
    fields = menus
      .map((menu) =>
        (menu.option === "transform" ? createTransformField : createOptionField)(
          menu,
          submitChange,
        ),
      )
      .toSpliced(1, 0, createCoverageField(submitChange));
    element.replaceChildren(heading, ...fields.map(({ label }) => label));
    if (latestScenario) showScenario(latestScenario);
  });
  app.watch(["isLive"], () => fields.length || fetchMenus());
  return { element, showScenario };
}
