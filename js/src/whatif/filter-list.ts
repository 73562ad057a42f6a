/** The row filter section: the active filters and the controls that add one. */

import { createBidiText, createButton, createSelect, h } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { createScopeFactory } from "../core/store.ts";
import { formatCount, formatGrouped } from "../data/number-format.ts";
import { formatList } from "../offline/messages.ts";
import type { ScenarioState } from "../rpc/protocol.ts";
import { createFilterEditor } from "./filter-editor.ts";
import type { ChangeRequester, PanelSection } from "./panel-types.ts";

/** Ignore a double click's second click, because another chip may have moved under the pointer. */
function ignoreDoubleClick(action: () => void): (click: MouseEvent) => void {
  return ({ detail }) => detail < 2 && action();
}

/** List the labels of the last selected objects, which an excerpt includes, and count the rest. */
function formatSelectedLabels({ objects, selectedObjects }: State): string {
  if (!objects) return "";
  const rows = objects.findRows(selectedObjects.slice(-objects.data.displayLimits.selected));
  const labels = rows.map((row) => objects.labels[row]);
  const omittedCount = selectedObjects.length - labels.length;
  if (omittedCount) labels.push(`${formatGrouped(omittedCount)} more`);
  return formatList(labels, labels.length);
}

export function createFilterSection(app: App, submitChange: ChangeRequester): PanelSection {
  const countLabel = h("span", { class: "urmc-caption" });
  const chips = h("ul", { class: "urmc-chips", "aria-label": "Filters and edits" });
  const menu = createSelect("Filter by a column", [], () =>
    editFilter(columnNames[menu.selectedIndex - 1]),
  );
  const excludeButton = createButton({ class: "urmc-exclude" }, ignoreDoubleClick(excludeSelected));
  const editorContainer = h("div", { class: "urmc-editor-slot" });
  const resetScope = createScopeFactory(app);
  let columnNames: string[] = [];
  let renderedKeys = { columns: "", chips: "" };

  function editFilter(column?: string) {
    const editorApp = resetScope();
    const hadFocus = editorContainer.matches(":focus-within");
    menu.selectedIndex = column === undefined ? 0 : columnNames.indexOf(column) + 1;
    const closeEditor = () => editFilter();
    editorContainer.replaceChildren(
      ...(column === undefined
        ? []
        : [createFilterEditor(editorApp, column, submitChange, closeEditor)]),
    );
    if (hadFocus) menu.focus();
  }

  function excludeSelected() {
    const { revision } = app.state.timeline.data;
    submitChange("exclude_objects", {
      objects: app.state.selectedObjects.map((position) => ({ revision, position })),
    });
  }

  function createChip(caption: string, onRemove: () => void, column: string | null = null) {
    const reopenEditor = () => {
      editFilter(column ?? undefined);
      menu.focus();
    };
    const text =
      column === null
        ? h("span", { title: caption }, createBidiText(caption))
        : createButton(
            { title: caption },
            ignoreDoubleClick(reopenEditor),
            createBidiText(caption),
          );
    const removeButton = createButton(
      { "aria-label": `Remove: ${caption}` },
      ignoreDoubleClick(onRemove),
      "×",
    );
    return h("li", {}, text, removeButton);
  }

  function showScenario({ columns, filters, edits, rows: [keptCount, totalCount] }: ScenarioState) {
    countLabel.textContent =
      keptCount === totalCount
        ? `all ${formatGrouped(totalCount)}`
        : `${formatGrouped(keptCount)} of ${formatGrouped(totalCount)}`;
    const currentKeys = {
      columns: JSON.stringify(columns),
      chips: JSON.stringify([filters, edits]),
    };
    if (currentKeys.columns !== renderedKeys.columns) {
      const options = columns.map((name, value) => h("option", { value }, name));
      menu.replaceChildren(h("option", { value: "" }, "Filter by…"), ...options);
      columnNames = columns;
      editFilter();
    }
    if (currentKeys.chips !== renderedKeys.chips) {
      if (chips.matches(":focus-within")) menu.focus();
      chips.replaceChildren(
        ...filters.map(({ id, caption, column }) =>
          createChip(caption, () => submitChange("remove_filter", { id }), column),
        ),
        ...(edits
          ? [createChip(formatCount(edits, "edited cell"), () => submitChange("restore_cells", {}))]
          : []),
      );
    }
    renderedKeys = currentKeys;
  }

  app.watch(["selectedObjects", "objects"], (state) => {
    const { selectedObjects } = state;
    if (!selectedObjects.length && excludeButton.matches(":focus")) menu.focus();
    excludeButton.hidden = !selectedObjects.length;
    excludeButton.replaceChildren(
      h("b", {}, `Leave out picked (${formatGrouped(selectedObjects.length)}): `),
      formatSelectedLabels(state),
    );
  });
  const heading = h("div", { class: "urmc-panel-heading" }, h("b", {}, "Rows"), countLabel);
  return {
    element: h("div", { class: "urmc-rows" }, heading, menu, editorContainer, chips, excludeButton),
    showScenario,
  };
}
