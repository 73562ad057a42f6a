/** A table with a cell cursor that follows the pointer and the arrow keys. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { clamp } from "../data/math.ts";
import { formatGrouped } from "../data/number-format.ts";
import { releaseFocusAfterClick } from "../lesson/presenter-focus.ts";

export const PAGE_SIZE = 12;
/** This many pixels of a cell can be clipped without clipping its text. */
const CELL_PADDING = 6;
const ARROW_KEY_OFFSETS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Return whether this is a lesson whose table is small enough for a large font. */
export function isSmallLessonTable({ lessonData, timeline }: State): boolean {
  return Boolean(lessonData) && timeline.data.objectCount <= 8 && timeline.names.length <= 4;
}

export class NavigableTable {
  readonly head = h("thead");
  readonly body = h("tbody");
  readonly element: HTMLElement;
  /** The row and column indices of the cursor's cell in the table body. */
  cursor: [number, number];
  /** The cell selected by click or key. The cursor returns to it when the pointer leaves. */
  private selectedCell: [number, number] | undefined;

  constructor(
    app: App,
    caption: string,
    column: number,
    private readonly onCursorMove: (row: number, column: number) => void,
  ) {
    this.cursor = [0, column];
    const table = h("table", { role: "grid", "aria-label": caption }, this.head, this.body);
    this.element = h("div", { class: "urmc-table", "data-arrows": true }, table);
    for (const type of ["pointermove", "pointerdown", "focusin"]) {
      this.body.addEventListener(type, (event) => {
        const cell = (event.target as Element).closest<HTMLTableCellElement>("td, th");
        if (cell && type !== "pointermove") this.selectCell(...this.getCellIndices(cell));
        else if (cell && cell !== this.getCursorCell())
          this.moveCursor(...this.getCellIndices(cell));
      });
    }
    this.body.addEventListener(
      "pointerleave",
      () => this.selectedCell && this.moveCursor(...this.selectedCell),
    );
    releaseFocusAfterClick(app, this.body, () => app.state.isPresenting);
    this.body.addEventListener("keydown", (event) => {
      const cell = event.target as HTMLTableCellElement;
      if (!cell.matches("td, th")) return;
      if (event.key === "Enter") cell.click();
      else if (ARROW_KEY_OFFSETS[event.key]) {
        const [row, column] = this.getCellIndices(cell);
        this.selectCell(
          row + ARROW_KEY_OFFSETS[event.key][0],
          column + ARROW_KEY_OFFSETS[event.key][1],
        )?.focus();
      } else return;
      event.preventDefault();
    });
    this.element.addEventListener("scroll", () => this.hideClippedColumns());
    for (const target of [this.element, table])
      app.onResize(target, () => this.hideClippedColumns());
  }

  /** Replace the rows, keeping the cursor and any focus at the same indices. */
  setRows(rows: HTMLTableRowElement[]): void {
    const focusedCell = this.body.querySelector(":focus-within:is(td, th)");
    const focusedIndices = focusedCell && this.getCellIndices(focusedCell as HTMLTableCellElement);
    this.body.replaceChildren(...rows);
    this.selectedCell = undefined;
    if (focusedIndices) this.selectCell(...focusedIndices)?.focus();
    else this.moveCursor(...this.cursor);
    if (this.element.querySelector("[data-cut]")) this.hideClippedColumns();
  }

  /** Move the cursor to a cell, and restore it there when the pointer leaves the table. */
  selectCell(row: number, column: number): HTMLElement | undefined {
    const cell = this.moveCursor(row, column);
    this.selectedCell = this.cursor;
    return cell;
  }

  moveCursor(row: number, column: number): HTMLElement | undefined {
    const { rows } = this.body;
    if (!rows.length) return;
    const previousCell = this.getCursorCell();
    if (previousCell) setAttributes(previousCell, { tabindex: -1, "data-pointed": false });
    this.cursor = [clamp(row, 0, rows.length - 1), clamp(column, 0, rows[0].cells.length - 1)];
    const cell = this.getCursorCell() as HTMLElement;
    setAttributes(cell, { tabindex: 0, "data-pointed": true });
    this.onCursorMove(...this.cursor);
    return cell;
  }

  /** Scroll horizontally only, so that a repeatedly clicked button stays under the pointer. */
  scrollToCursor(): void {
    const cell = this.getCursorCell();
    if (!cell) return;
    const lastCellWidth = cell.parentElement?.lastElementChild?.clientWidth ?? 0;
    this.element.scrollLeft =
      cell.offsetLeft + cell.offsetWidth + lastCellWidth - this.element.clientWidth;
  }

  /** Scroll the table, and not the page, until the cursor's row is visible. */
  scrollToCursorRow(): void {
    const cell = this.getCursorCell();
    const { element } = this;
    if (cell) element.scrollTop = cell.offsetTop + 2 * cell.offsetHeight - element.clientHeight;
  }

  /** Hide the text of partly visible columns, because a clipped number reads as a different one. */
  private hideClippedColumns(): void {
    const headings = [...(this.head.rows[0]?.cells ?? [])];
    const isPinned = (cell: Element) => getComputedStyle(cell).getPropertyValue("--urmc-pinned");
    const lastHeading = headings[headings.length - 1];
    let [visibleLeft, columnRight] = [this.element.scrollLeft, 0];
    const visibleRight =
      visibleLeft +
      this.element.clientWidth -
      (lastHeading && isPinned(lastHeading) ? lastHeading.offsetWidth : 0);
    const isColumnClipped = headings.map((heading) => {
      const width = Number.parseFloat(getComputedStyle(heading).width);
      columnRight += width;
      const isVisible = columnRight > visibleLeft && columnRight - width < visibleRight;
      const isTextFullyVisible =
        columnRight - width + CELL_PADDING >= visibleLeft &&
        columnRight - CELL_PADDING <= visibleRight;
      if (!isPinned(heading)) return isVisible && !isTextFullyVisible;
      visibleLeft += width;
      return false;
    });
    for (const row of [...this.head.rows, ...this.body.rows]) {
      for (const cell of row.cells)
        cell.toggleAttribute("data-cut", isColumnClipped[cell.cellIndex]);
    }
  }

  private getCursorCell(): HTMLTableCellElement | undefined {
    return this.body.rows[this.cursor[0]]?.cells[this.cursor[1]];
  }

  private getCellIndices(cell: HTMLTableCellElement): [number, number] {
    return [(cell.parentElement as HTMLTableRowElement).sectionRowIndex, cell.cellIndex];
  }
}

/**
 * Create page buttons and a label ("13 to 24 of 235"). `onPageChange` gets the first row's index.
 */
export function createPager(
  onPageChange: (start: number) => void,
): [HTMLElement, (start: number, total: number) => void] {
  let [pageStart, rowCount] = [0, 0];
  const getLastPageStart = () => Math.max(0, Math.ceil(rowCount / PAGE_SIZE) - 1) * PAGE_SIZE;
  const createPageButton = (name: string, icon: string, getTargetStart: () => number) =>
    createButton(
      { "aria-label": name, title: name },
      () => onPageChange(clamp(getTargetStart(), 0, getLastPageStart())),
      icon,
    );
  const pageLabel = h("span", { "aria-live": "polite" });
  const element = h(
    "div",
    { class: "urmc-pager" },
    pageLabel,
    createPageButton("First page", "«", () => 0),
    createPageButton("Previous page", "‹", () => pageStart - PAGE_SIZE),
    createPageButton("Next page", "›", () => pageStart + PAGE_SIZE),
    createPageButton("Last page", "»", getLastPageStart),
  );
  function updatePageLabel(start: number, total: number) {
    [pageStart, rowCount] = [start, total];
    const end = Math.min(start + PAGE_SIZE, total);
    pageLabel.textContent = total
      ? `${formatGrouped(start + 1)} to ${formatGrouped(end)} of ${formatGrouped(total)}`
      : "No match";
  }
  return [element, updatePageLabel];
}
