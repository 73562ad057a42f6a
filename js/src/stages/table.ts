/**
 * The object table of the Data, Normalise, Score and Rank stages: sorting, filtering and paging.
 */

import {
  createBidiText,
  createButton,
  createWrappableText,
  h,
  setAttributes,
} from "../core/dom.ts";
import { applySelectionClick } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { formatGrouped } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import type { Page, Row, SortKey } from "../rpc/protocol.ts";
import { createPager, isSmallLessonTable, NavigableTable, PAGE_SIZE } from "./navigable-table.ts";
import { fetchPage, type PageQuery } from "./pagination.ts";

export interface Column {
  title: string;
  /** A second line of the heading. */
  note?: string;
  /** The full name for an abbreviated `title`. */
  description?: string;
  /** The sort key, or null if the column is not sortable. */
  key: SortKey | null;
  /** Whether the displayed values decrease as the sort key increases. */
  isReversed?: boolean;
  formatCell(row: Row): string;
  /** Return whether the cell depends on an imputed value. */
  isEstimated?(row: Row): boolean;
  /** Handle a click. Return true to suppress the default action, which selects the object. */
  onClick?(cell: HTMLTableCellElement, row: Row): boolean;
  /** Handle the Delete or Backspace key. */
  onDelete?(row: Row): void;
  decorateCell?(cell: HTMLTableCellElement, row: Row): void;
}

export interface TableOptions {
  caption: string;
  defaultSortKey: "input" | "rank";
  buildColumns(objects: ObjectTableData): Column[];
  /** The key of the column that initially contains the cursor. */
  initialColumnKey: SortKey;
  onCursorMove(row: Row, column: Column, objects: ObjectTableData): void;
  onRender?(rows: Row[]): void;
}

export const LABEL_COLUMN: Column = {
  title: "Object",
  key: "label",
  formatCell: (row) => row.label,
};

export class ObjectTable {
  readonly element: HTMLElement;
  private readonly table: NavigableTable;
  private readonly footnote = h("span", { class: "urmc-caption" });
  private readonly updatePager: (start: number, total: number) => void;
  private query: PageQuery;
  /** The rendered columns, rows and objects, which stay consistent while the next page loads. */
  private columns: Column[] = [];
  private rows: Row[] = [];
  private objects!: ObjectTableData;
  private hasStaleColumns = false;
  /** Identifies the objects and columns of the rendered cells. */
  private layoutKey = "";

  constructor(
    private readonly app: App,
    private readonly options: TableOptions,
  ) {
    const { defaultSortKey } = options;
    this.query = {
      text: "",
      key: defaultSortKey,
      descending: false,
      start: 0,
      count: PAGE_SIZE,
      target: null,
    };
    this.table = new NavigableTable(app, options.caption, 0, (row, column) => {
      options.onCursorMove(this.rows[row], this.columns[column], this.objects);
    });
    const filterInput = h("input", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter the table by name",
    });
    filterInput.addEventListener("input", () =>
      this.loadPage({ text: filterInput.value.trim(), start: 0 }),
    );
    const [pager, updatePager] = createPager((start) => this.loadPage({ start }));
    this.updatePager = updatePager;
    const bar = h("div", { class: "urmc-bar" }, filterInput, pager);
    this.element = h("div", { class: "urmc-paged" }, this.table.element, bar, this.footnote);

    let { names } = app.state.timeline;
    app.watch(["objects", "isLive"], ({ timeline }) => {
      bar.hidden = timeline.data.objectCount <= PAGE_SIZE && !this.query.text;
      setAttributes(this.element, { "data-few": isSmallLessonTable(app.state) });
      // A what-if can reorder or remove the sort attribute, so look up its new index by name.
      const previousSortKey = this.query.key;
      const key =
        typeof previousSortKey === "number"
          ? timeline.names.indexOf(names[previousSortKey])
          : previousSortKey;
      names = timeline.names;
      this.loadPage(key === -1 ? { key: defaultSortKey, descending: false } : { key });
    });
    app.watch(["selectedObjects"], () => this.showSelectedObject());
    app.watch(["selectedObjects", "selectedAttributes"], () => this.highlightSelection());
  }

  /** Move the cursor within its row to the last column with `key`. */
  selectColumn(key: SortKey): void {
    const column = this.columns.findLastIndex((candidate) => candidate.key === key);
    this.table.selectCell(this.table.cursor[0], column);
    this.table.scrollToCursor();
  }

  /** Rebuild the columns and redraw the table. */
  refresh(): void {
    this.hasStaleColumns = true;
    this.loadPage({});
  }

  private loadPage(changes: Partial<PageQuery>): void {
    const { objects } = this.app.state;
    if (!objects) return;
    const query = { ...this.query, ...changes };
    this.query = query;
    const loadPromise = fetchPage(this.app, objects, query).then((page) => {
      if (query !== this.query || this.app.signal.aborted) return;
      if (page.start && page.start >= page.total) return this.loadPage({ start: 0 });
      this.query = { ...query, start: page.start, target: null };
      const selectedRowIndex = page.rows.findIndex(
        (row) => row.position === this.app.state.selectedObjects.at(-1),
      );
      const isFirstRender = !this.objects;
      this.updateColumns(objects);
      this.drawPage(page);
      if (selectedRowIndex >= 0 && !this.element.matches(":has(td:focus-within)"))
        this.table.selectCell(selectedRowIndex, this.table.cursor[1]);
      if (selectedRowIndex >= 0 && isFirstRender) this.revealRow(selectedRowIndex);
    });
    this.app.trackRender(loadPromise);
  }

  /** Scroll to a row. If the cursor is on an attribute, move it to the row's first estimate. */
  private revealRow(rowIndex: number): void {
    const estimatedColumn = this.columns.find((column) =>
      column.isEstimated?.(this.rows[rowIndex]),
    );
    if (
      typeof estimatedColumn?.key === "number" &&
      typeof this.options.initialColumnKey === "number"
    )
      this.selectColumn(estimatedColumn.key);
    this.table.scrollToCursorRow();
  }

  private updateColumns(objects: ObjectTableData): void {
    if (objects === this.objects && !this.hasStaleColumns) return;
    const isFirstRender = !this.objects;
    [this.objects, this.hasStaleColumns, this.columns] = [
      objects,
      false,
      this.options.buildColumns(objects),
    ];
    if (isFirstRender)
      this.table.cursor[1] = this.columns.findLastIndex(
        ({ key }) => key === this.options.initialColumnKey,
      );
    this.drawHead();
  }

  private drawPage({ rows, start, total }: Page): void {
    this.rows = rows;
    const layoutKey = JSON.stringify([
      this.columns.map(({ title }) => title),
      rows.map(({ position, label }) => [position, label]),
    ]);
    // Reuse the cells if only values changed, because an edit or a click may be in progress.
    if (layoutKey === this.layoutKey) this.table.moveCursor(...this.table.cursor);
    else this.table.setRows(rows.map((_, index) => this.drawRow(index)));
    this.layoutKey = layoutKey;
    for (const [index, row] of rows.entries()) this.writeRow(this.table.body.rows[index], row);
    this.updatePager(start, total);
    this.footnote.textContent = this.formatFootnote();
    this.highlightSelection();
    this.options.onRender?.(rows);
  }

  private formatFootnote(): string {
    const { isComplete, labels, timeline } = this.objects;
    const mayHaveMissingValues = !isComplete || this.objects.hasMissingValues;
    const isImputed = mayHaveMissingValues && this.objects.data.options.missing !== "drop";
    const hasEstimateMarkers = isImputed && this.columns.some((column) => column.isEstimated);
    const sampleNote = `This page holds ${formatGrouped(labels.length)} of the ${formatGrouped(timeline.data.objectCount)} objects; their ranks are in the whole table. `;
    return (
      (isComplete || this.app.state.isLive ? "" : sampleNote) +
      (hasEstimateMarkers ? "* marks a gap that was filled in." : "")
    );
  }

  /** Move the cursor to the last selected object, loading its page if necessary. */
  private showSelectedObject(): void {
    const target = this.app.state.selectedObjects.at(-1);
    if (target === undefined) return;
    const isUpToDate = this.objects?.timeline === this.app.state.timeline;
    const rowIndex = isUpToDate ? this.rows.findIndex((row) => row.position === target) : -1;
    if (rowIndex >= 0) this.table.selectCell(rowIndex, this.table.cursor[1]);
    else this.loadPage({ target });
  }

  private drawHead(): void {
    const cells = this.columns.map(({ title, note, description, key, isReversed = false }) => {
      const sortByColumn = () => {
        if (key === null) return;
        const isAlreadySorted = this.query.key === key;
        const descending = isAlreadySorted
          ? !this.query.descending
          : typeof key === "number" && !isReversed;
        this.loadPage({ key, descending, start: 0 });
      };
      const heading = createButton(
        { title: `Sort by ${title}`, disabled: key === null },
        sortByColumn,
        createWrappableText(title),
        note ? h("small", {}, note) : null,
      );
      return h(
        "th",
        { scope: "col", "data-text": key === "label" },
        heading,
        description ? h("span", {}, createBidiText(description)) : null,
      );
    });
    this.table.head.replaceChildren(h("tr", {}, ...cells));
  }

  private drawRow(index: number): HTMLTableRowElement {
    const { label, position } = this.rows[index];
    const cells = this.columns.map(({ key }, columnIndex) => {
      const cell =
        key === "label"
          ? h(
              "th",
              { scope: "row", tabindex: -1, title: label, "data-text": true },
              createBidiText(label),
            )
          : h("td", { tabindex: -1 }, "");
      cell.addEventListener("click", (event) => {
        if (this.columns[columnIndex].onClick?.(cell, this.rows[index])) return;
        this.app.set({
          selectedObjects: applySelectionClick(this.app.state.selectedObjects, position, event),
        });
      });
      cell.addEventListener("keydown", (event) => {
        const isDeleteKey = event.key === "Delete" || event.key === "Backspace";
        if (isDeleteKey && event.target === cell)
          this.columns[columnIndex].onDelete?.(this.rows[index]);
      });
      return cell;
    });
    return h("tr", {}, ...cells);
  }

  private writeRow({ cells }: HTMLTableRowElement, row: Row): void {
    for (const [columnIndex, column] of this.columns.entries()) {
      if (column.key === "label") continue;
      cells[columnIndex].childNodes[0].nodeValue = column.formatCell(row);
      setAttributes(cells[columnIndex], { "data-estimated": column.isEstimated?.(row) });
      column.decorateCell?.(cells[columnIndex], row);
    }
  }

  private highlightSelection(): void {
    const { selectedObjects, selectedAttributes } = this.app.state;
    for (const [index, row] of this.rows.entries()) {
      setAttributes(this.table.body.rows[index], {
        "aria-selected": `${selectedObjects.includes(row.position)}`,
      });
    }
    const sortedColumnIndex = this.columns.findIndex(({ key }) => key === this.query.key);
    for (const [index, { key, isReversed = false }] of this.columns.entries()) {
      setAttributes(this.table.head.rows[0].cells[index], {
        "aria-sort":
          index === sortedColumnIndex &&
          (this.query.descending !== isReversed ? "descending" : "ascending"),
        "data-selected": typeof key === "number" && selectedAttributes.includes(key),
      });
    }
  }
}
