/** The field with each attribute's controls at the start of its row. They scroll together. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import { canShowRewards, getCurrentTransition } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { formatGrouped } from "../data/number-format.ts";
import { Field, getActivePoles } from "../field/field.ts";
import { COMPACT_MARGINS, MAX_DETAILED_ATTRIBUTES } from "../field/geometry.ts";
import { normalizeText } from "../offline/search.ts";
import { requestChange } from "../rpc/requests.ts";
import { AttributeList } from "./attribute-list.ts";

export function createAttributePanel(app: App): HTMLElement {
  const createView = (scopedApp: App) =>
    scopedApp.state.isOverview ? createOverview(scopedApp) : createFieldWithControls(scopedApp);
  return app.mount(h("div", { class: "urmc-main-view" }), ["isOverview"], createView);
}

/** Create a view of all poles without the attribute controls. */
function createOverview(app: App): HTMLElement {
  const backButton = createButton(
    { class: "urmc-chip" },
    () => app.set({ isOverview: false }),
    "Controls",
  );
  return h("div", { class: "urmc-overview" }, new Field(app).element, backButton);
}

function createFieldWithControls(app: App): HTMLElement {
  const element = h("div", { class: "urmc-has-field-rows" });
  let field: Field | undefined;
  let rowOrder: string[] = [];
  const attributeList = new AttributeList(app, (names) => {
    rowOrder = names;
    element.style.setProperty("--urmc-row-count", String(names.length));
    field?.setRowOrder(names);
  });
  field = new Field(app, rowOrder);
  field.element.append(attributeList.exclusionReasons);
  const headings = h(
    "div",
    { class: "urmc-field-headings" },
    h("span", { hidden: !canShowRewards(app.state) }, "influence"),
    h("span", {}, "better when"),
  );
  const gutter = h(
    "div",
    { class: "urmc-gutter" },
    headings,
    attributeList.element,
    createAttributeToolbar(app, attributeList),
  );
  element.style.setProperty("--urmc-above", `${COMPACT_MARGINS[0]}px`);
  element.style.setProperty("--urmc-below", `${COMPACT_MARGINS[1]}px`);
  element.append(h("div", {}, gutter, field.element), attributeList.liveRegion);

  let isScrollable = false;
  for (const target of [element, gutter]) {
    app.onResize(target, () => {
      isScrollable = gutter.offsetHeight > element.clientHeight + 1;
    });
  }
  /** Scroll the row container, never the page. Do nothing while the pointer is over it. */
  function scrollToAttribute(attribute: number | undefined) {
    if (attribute === undefined || !isScrollable || element.matches(":hover")) return;
    const rowElement =
      attributeList.rows[rowOrder.indexOf(app.state.timeline.names[attribute])].element;
    // Measure the row after the next paint, to avoid a forced layout.
    requestAnimationFrame(() => setTimeout(scrollRowIntoView, 0, rowElement));
  }
  app.watch(["step"], (state) =>
    scrollToAttribute(getActivePoles(getCurrentTransition(state), []).at(-1)),
  );
  app.watch(["selectedAttributes"], (state) => scrollToAttribute(state.selectedAttributes.at(-1)));
  return element;
}

function scrollRowIntoView(rowElement: HTMLElement): void {
  const scroller = rowElement.closest(".urmc-has-field-rows");
  if (!scroller) return;
  const { scrollTop, clientHeight } = scroller;
  const top = rowElement.offsetTop - COMPACT_MARGINS[0];
  const bottom = rowElement.offsetTop + rowElement.offsetHeight + COMPACT_MARGINS[1];
  if (top < scrollTop || bottom > scrollTop + clientHeight) scroller.scrollTop = top - 40;
}

/** Create the toolbar for long attribute lists, shown below the row controls beside the axis. */
function createAttributeToolbar(app: App, attributeList: AttributeList): HTMLElement {
  const searchInput = h("input", {
    type: "search",
    placeholder: "Find",
    "aria-label": "Find an attribute",
  });
  searchInput.addEventListener("input", () => {
    const query = normalizeText(searchInput.value);
    const matches = attributeList.rows.filter(
      ({ name }) => query && normalizeText(name).includes(query),
    );
    for (const row of attributeList.rows) {
      setAttributes(row.element, { "data-found": matches.includes(row) });
    }
    if (matches.length) scrollRowIntoView(matches[0].element);
  });
  const overviewButton = createButton({ class: "urmc-link" }, () => app.set({ isOverview: true }));
  const keepSelectedButton = createButton({ class: "urmc-link" }, () => {
    const { timeline, selectedAttributes } = app.state;
    const attributes = timeline.names.filter((_, index) => !selectedAttributes.includes(index));
    requestChange(app, "set_attributes_enabled", { attributes, on: false });
  });
  app.watch(
    ["timeline", "scenario", "selectedAttributes"],
    ({ timeline, selectedAttributes: { length } }) => {
      const hadFocus = keepSelectedButton.matches(":focus");
      keepSelectedButton.hidden = length < 2 || length === timeline.names.length;
      keepSelectedButton.textContent = `Keep the ${length} picked`;
      searchInput.hidden = attributeList.rows.length <= MAX_DETAILED_ATTRIBUTES;
      overviewButton.hidden =
        timeline.names.length <= MAX_DETAILED_ATTRIBUTES || !keepSelectedButton.hidden;
      overviewButton.textContent = `All ${formatGrouped(timeline.names.length)} at once`;
      if (hadFocus) app.restoreFocus();
    },
  );
  return h("div", { class: "urmc-field-tools" }, searchInput, overviewButton, keepSelectedButton);
}
