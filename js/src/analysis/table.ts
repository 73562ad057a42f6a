/** An analysis table. Clicking a row header selects the row's item, as clicking its mark does. */

import {
  createBidiText,
  createButton,
  createWrappableText,
  enableRovingTabIndex,
  h,
} from "../core/dom.ts";
import { applySelectionClick } from "../core/state.ts";
import type { App } from "../core/store.ts";

export interface TableData {
  columns: string[];
  /** `key` is the index of the object, attribute or chart that the row selects. */
  rows: { key: number; cells: string[] }[];
  selectionKind: "object" | "attribute" | "chart" | null;
  /** The index of the displayed chart. */
  selectedChartIndex?: number;
}

export function createAnalysisTable(app: App, onSelectChart?: (chartIndex: number) => void) {
  const element = h("div", { class: "urmc-figures" });
  let buttons = new Map<number, HTMLButtonElement>();
  let tableData: TableData | undefined;

  function selectRow(key: number, event: MouseEvent) {
    const { selectedObjects, selectedAttributes } = app.state;
    if (tableData?.selectionKind === "chart") onSelectChart?.(key);
    else if (tableData?.selectionKind === "object")
      app.set({ selectedObjects: applySelectionClick(selectedObjects, key, event) });
    else app.set({ selectedAttributes: applySelectionClick(selectedAttributes, key, event) });
  }

  function highlightSelection() {
    if (!tableData?.selectionKind) return;
    const { selectedObjects, selectedAttributes } = app.state;
    const selectionByKind = {
      object: selectedObjects,
      attribute: selectedAttributes,
      chart: [tableData.selectedChartIndex],
    };
    const selectedKeys = new Set(selectionByKind[tableData.selectionKind]);
    for (const [key, button] of buttons) button.ariaPressed = String(selectedKeys.has(key));
  }

  function createRow({ key, cells: [name, ...cells] }: TableData["rows"][number]) {
    const label = createWrappableText(name);
    label.title = name;
    const selectButton =
      tableData?.selectionKind &&
      createButton({ tabindex: -1 }, (event) => selectRow(key, event), label);
    if (selectButton) buttons.set(key, selectButton);
    const rowHeader = h("th", { scope: "row" }, selectButton ?? label);
    return h("tr", {}, rowHeader, ...cells.map((cell) => h("td", {}, createBidiText(cell))));
  }

  function showTable(nextData: TableData) {
    const [focusedKey] = [...buttons].find(([, button]) => button.matches(":focus")) ?? [];
    tableData = nextData;
    buttons = new Map();
    const columnHeaders = nextData.columns.map((name) =>
      h("th", { scope: "col" }, createWrappableText(name)),
    );
    const head = h("thead", {}, h("tr", {}, ...columnHeaders));
    element.replaceChildren(h("table", {}, head, h("tbody", {}, ...nextData.rows.map(createRow))));
    highlightSelection();
    const tabStop = buttons.get(focusedKey ?? -1) ?? [...buttons.values()][0];
    tabStop?.setAttribute("tabindex", "0");
    if (focusedKey !== undefined) tabStop?.focus({ preventScroll: true });
  }

  enableRovingTabIndex(element, () => [...buttons.values()]);
  app.watch(["selectedObjects", "selectedAttributes"], highlightSelection);
  return { element, showTable };
}
