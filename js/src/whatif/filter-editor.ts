/**
 * The editor for one filter. It applies on request, as a partial selection may keep too few rows.
 */

import {
  createBidiText,
  createButton,
  createSelect,
  enableRovingTabIndex,
  h,
} from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { formatCount, formatGrouped } from "../data/number-format.ts";
import type { ColumnRange, ColumnValues } from "../rpc/protocol.ts";
import { createErrorElement, createRefresher } from "../rpc/requests.ts";
import type { ChangeRequester } from "./panel-types.ts";

/** The inputs of one kind of filter, and the function that submits their values. */
interface FilterDraft {
  fields: HTMLElement[];
  apply(submitChange: ChangeRequester, errorElement: HTMLElement): Promise<boolean>;
}

/** A longer list of values has a search box. */
const MAX_VALUES_WITHOUT_SEARCH = 6;

export function createFilterEditor(
  app: App,
  column: string,
  submitChange: ChangeRequester,
  onClose: () => void,
): HTMLElement {
  const errorElement = createErrorElement();
  const element = h("div", { class: "urmc-editor", role: "group" }, errorElement);
  element.ariaLabel = `Filter by ${column}`;
  let draft: FilterDraft | undefined;

  async function applyFilter() {
    if ((await draft?.apply(submitChange, errorElement)) && !app.signal.aborted) onClose();
  }

  function renderDraft(result: ColumnRange | ColumnValues) {
    draft =
      "range" in result
        ? createRangeDraft(column, result)
        : createValuesDraft(app, errorElement, column, result);
    const buttons = [
      createButton({ class: "urmc-button urmc-primary" }, applyFilter, "Apply"),
      createButton({ class: "urmc-button" }, onClose, "Cancel"),
    ];
    element.replaceChildren(...draft.fields, errorElement, h("div", {}, ...buttons));
  }

  // Handle the keys directly, because a sandboxed iframe may block form submission.
  element.addEventListener("keydown", (event) => {
    const isInputTarget = (event.target as Element).matches("input");
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter" && isInputTarget) applyFilter();
    else return;
    event.preventDefault();
  });
  createRefresher(
    app,
    errorElement,
    "get_column_values",
    () => ({ column, search: "" }),
    renderDraft,
  )();
  return element;
}

function createRangeDraft(
  column: string,
  { range, bounds, missing_count: missingCount }: ColumnRange,
): FilterDraft {
  const [low, high] = ["From", "To"].map((label, boundIndex) =>
    h("input", {
      type: "text",
      "aria-label": label,
      placeholder: range[boundIndex],
      value: bounds[boundIndex],
    }),
  );
  const fields = [h("div", {}, low, "to", high)];
  const note = `This also leaves out ${formatCount(missingCount, "row")} with no value.`;
  if (missingCount) fields.push(h("div", { class: "urmc-caption" }, note));
  return {
    fields,
    apply: (submitChange, errorElement) =>
      submitChange("filter_range", { column, low: low.value, high: high.value }, errorElement),
  };
}

function createValuesDraft(
  app: App,
  errorElement: HTMLElement,
  column: string,
  initialValues: ColumnValues,
): FilterDraft {
  const selectedValues = new Set(initialValues.selected);
  const modeOptions: [string, string][] = [
    ["only", "Only"],
    ["except", "All but"],
  ];
  const modeSelect = createSelect("Keep", modeOptions, () => {});
  modeSelect.value = initialValues.only ? "only" : "except";
  const searchInput = h("input", {
    type: "search",
    placeholder: "Find",
    "aria-label": "Find a value",
  });
  searchInput.hidden = initialValues.values.length <= MAX_VALUES_WITHOUT_SEARCH;
  const list = h("div", { class: "urmc-values" });

  function createCheckbox([value, rowCount]: ColumnValues["values"][number]) {
    const checkbox = h("input", {
      type: "checkbox",
      checked: selectedValues.has(value),
      tabindex: -1,
    });
    checkbox.addEventListener("change", () =>
      checkbox.checked ? selectedValues.add(value) : selectedValues.delete(value),
    );
    const text = value ?? "(blank)";
    return h(
      "label",
      { title: text },
      checkbox,
      createBidiText(text),
      " ",
      h("small", {}, formatGrouped(rowCount)),
    );
  }

  function renderValues({ values, omitted_count: omittedCount }: ColumnValues) {
    const note = omittedCount
      ? `Search for the other ${formatGrouped(omittedCount)}.`
      : values.length
        ? ""
        : "No match.";
    list.replaceChildren(...values.map(createCheckbox), h("div", { class: "urmc-caption" }, note));
    list.querySelector("input")?.setAttribute("tabindex", "0");
  }

  renderValues(initialValues);
  enableRovingTabIndex(list, () => [...list.querySelectorAll("input")]);
  const getParams = () => ({ column, search: searchInput.value });
  searchInput.addEventListener(
    "input",
    createRefresher(
      app,
      errorElement,
      "get_column_values",
      getParams,
      (result) => "values" in result && renderValues(result),
    ),
  );
  return {
    fields: [h("div", {}, modeSelect, searchInput), list],
    apply: (submitChange, errorElement) =>
      submitChange(
        "filter_values",
        { column, values: [...selectedValues], only: modeSelect.value === "only" },
        errorElement,
      ),
  };
}
