/** The schema editor's table: a row for each column of the input. */

import { createButton, h } from "../../core/dom.ts";
import type { App } from "../../core/store.ts";
import { formatCount } from "../../data/number-format.ts";
import { normalizeText } from "../../offline/search.ts";
import { ColumnRow } from "./column-row.ts";

/** With more columns than this, the list has a filter, and only one row is in the tab order. */
const MAX_SHORT_LIST_LENGTH = 20;
const HEADINGS = ["Column", "Values", "Role", "Better when", "Why this role"];

export function createColumnList(app: App): HTMLElement {
  let rows: ColumnRow[] = [];
  let activeRow: ColumnRow | undefined;
  const headings = HEADINGS.map((text) => h("div", { role: "columnheader" }, text));
  const body = h("div", { role: "rowgroup" });
  const table = h(
    "div",
    { role: "table", class: "urmc-columns", "aria-label": "Columns", "data-arrows": true },
    h("div", { role: "row" }, ...headings),
    body,
  );
  const searchLabel = "Find a column";
  const searchBox = h("input", {
    type: "search",
    placeholder: searchLabel,
    "aria-label": searchLabel,
  });
  const markedButton = createButton(
    { class: "urmc-button", "aria-pressed": "false" },
    () => {
      markedButton.ariaPressed = String(markedButton.ariaPressed !== "true");
      applyFilter();
    },
    "Marked only",
  );
  const countLabel = h("span", { class: "urmc-caption", role: "status" });
  const filterBar = h("div", { class: "urmc-bar" }, searchBox, markedButton, countLabel);
  const getVisibleRows = () => rows.filter((row) => !row.element.hidden);
  const findRow = ({ target }: Event) => rows.find((row) => row.element.contains(target as Node));

  function applyFilter() {
    const query = filterBar.hidden ? "" : normalizeText(searchBox.value);
    const isMarkedOnly = !filterBar.hidden && markedButton.ariaPressed === "true";
    for (const { element, name, isUncertain } of rows)
      element.hidden = !normalizeText(name).includes(query) || (isMarkedOnly && !isUncertain);
    const visibleRows = getVisibleRows();
    const prefix = visibleRows.length < rows.length ? `${visibleRows.length} of ` : "";
    countLabel.textContent = prefix + formatCount(rows.length, "column");
    setActiveRow(activeRow && visibleRows.includes(activeRow) ? activeRow : visibleRows[0]);
  }

  function setActiveRow(nextRow: ColumnRow | undefined) {
    activeRow = nextRow;
    const isShort = rows.length <= MAX_SHORT_LIST_LENGTH;
    for (const row of rows)
      for (const [index, control] of row.controls.entries()) {
        const tabIndex = (isShort ? index > 0 : row === activeRow) ? 0 : -1;
        if (control.tabIndex !== tabIndex) control.tabIndex = tabIndex;
      }
  }

  function renderRows(names: string[]) {
    rows = names.map((name) => new ColumnRow(app, name));
    const hadFocus = body.matches(":focus-within");
    body.replaceChildren(...rows.map((row) => row.element));
    filterBar.hidden = rows.length <= MAX_SHORT_LIST_LENGTH;
    if (hadFocus) app.restoreFocus();
  }

  searchBox.addEventListener("input", applyFilter);
  body.addEventListener("focusin", (event) => setActiveRow(findRow(event)));
  body.addEventListener("keydown", (event) => {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const row = findRow(event);
    if (!offset || !row || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    const visibleRows = getVisibleRows();
    const { length } = visibleRows;
    const { controls } = visibleRows[(visibleRows.indexOf(row) + offset + length) % length];
    const control = controls[row.controls.indexOf(event.target as HTMLElement)];
    (control.hidden ? controls[0] : control).focus();
  });

  app.watch(["schema", "scenario", "timeline", "connection"], ({ schema, scenario, timeline }) => {
    table.ariaBusy = String(schema?.revision !== scenario?.schema_revision);
    if (!schema || !scenario || schema.revision !== scenario.schema_revision) return;
    const names = schema.columns.map(({ name }) => name);
    const hasNewNames = JSON.stringify(names) !== JSON.stringify(rows.map(({ name }) => name));
    if (hasNewNames) renderRows(names);
    const attributeByName = new Map(scenario.attributes.map((item) => [item.name, item]));
    const signByName = new Map(
      timeline.names.map((name, index) => [name, timeline.data.rewarded[index]]),
    );
    for (const [index, column] of schema.columns.entries())
      rows[index].update(
        column,
        attributeByName.get(column.name),
        signByName.get(column.name) ?? 0,
      );
    const firstMarkedRow = rows.find((row) => row.isUncertain);
    markedButton.hidden = !firstMarkedRow && markedButton.ariaPressed !== "true";
    if (!hasNewNames) return;
    activeRow = firstMarkedRow;
    applyFilter();
    requestAnimationFrame(() => {
      const { offsetTop = 0 } = firstMarkedRow?.element ?? {};
      table.scrollTop =
        offsetTop > table.clientHeight - 40 ? offsetTop - table.clientHeight / 3 : 0;
    });
  });
  filterBar.hidden ||= !rows.length;
  return h("div", { class: "urmc-paged" }, filterBar, table);
}
