/** A persistent Vega view that is updated with new data and signals. */

import { changeset, type Item, type Padding, parse, type Spec, View } from "vega";
import { h } from "../core/dom.ts";
import { applySelectionClick } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { createTooltipHandler } from "./tooltip.ts";

type Row = Record<string, unknown>;

export interface ChartUpdate {
  data?: Record<string, object[]>;
  signals?: Record<string, unknown>;
}

interface ChartOptions {
  /** The data sets that change at every step, and whose rows always have the same fields. */
  inPlaceDatasets?: string[];
}

export class Chart {
  readonly element = h("div", { class: "urmc-chart", role: "img" });
  private readonly view: View;
  private readonly serializedSignals = new Map<string, string>();
  private readonly rowsByDataset = new Map<string, Row[]>();
  private pendingUpdates: ChartUpdate[] = [];
  private isRendering = false;

  constructor(
    private readonly app: App,
    spec: Spec,
    description: string,
    private readonly options: ChartOptions = {},
  ) {
    this.element.ariaLabel = description;
    const container = this.element.appendChild(h("div", { "aria-hidden": "true" }));
    this.view = new View(parse(spec), { renderer: "svg", container, hover: true });
    this.view.tooltip(createTooltipHandler(app));
    this.view.addEventListener("click", (event, item) =>
      this.handleClick(event as MouseEvent, item),
    );
    app.onDispose(() => this.view.finalize());
  }

  /** Queue `changes` for rendering. Changes that arrive during a render are batched. */
  update(changes: ChartUpdate): void {
    this.pendingUpdates.push(changes);
    if (!this.isRendering) this.app.trackRender(this.flushUpdates());
  }

  /** Set the outer size to `width` by `height` pixels, with the plot inset by `padding`. */
  resize(width: number, height: number, padding: Required<Exclude<Padding, number>>): void {
    const { left, right, top, bottom } = padding as Record<string, number>;
    this.element.style.height = `${height}px`;
    const plotSize = {
      width: Math.max(20, width - left - right),
      height: Math.max(20, height - top - bottom),
    };
    this.update({ signals: { ...plotSize, padding } });
  }

  private async flushUpdates(): Promise<void> {
    this.isRendering = true;
    try {
      // Wait one microtask, to batch all the updates from the current state change.
      await Promise.resolve();
      while (this.pendingUpdates.length && !this.app.signal.aborted) {
        this.applyUpdates(this.pendingUpdates.splice(0));
        await this.view.runAsync();
      }
    } finally {
      this.isRendering = false;
    }
  }

  private applyUpdates(updates: ChartUpdate[]): void {
    const data = Object.assign({}, ...updates.map((update) => update.data));
    const signals = Object.assign({}, ...updates.map((update) => update.signals));
    for (const [name, rows] of Object.entries<Row[]>(data)) this.replaceDataset(name, rows);
    for (const [name, value] of Object.entries(signals)) {
      // Vega compares arrays by identity, so an equal one would redraw every dependent mark.
      const serialized = JSON.stringify(value);
      if (this.serializedSignals.get(name) !== serialized) this.view.signal(name, value);
      this.serializedSignals.set(name, serialized);
    }
  }

  /** Rows modified in place keep their SVG elements, which halves the rendering time. */
  private replaceDataset(name: string, rows: Row[]): void {
    const currentRows = this.rowsByDataset.get(name);
    if (!currentRows || !this.options.inPlaceDatasets?.includes(name)) {
      this.rowsByDataset.set(name, rows);
      this.view.data(name, rows);
      return;
    }
    const [added, removed] = [rows.slice(currentRows.length), currentRows.slice(rows.length)];
    const retained = currentRows.slice(0, rows.length);
    const changes = changeset().insert(added).remove(removed);
    for (const [index, currentRow] of retained.entries()) {
      for (const [field, value] of Object.entries(rows[index])) {
        if (currentRow[field] !== value) changes.modify(currentRow, field, () => value);
      }
    }
    this.rowsByDataset.set(name, [...retained, ...added]);
    this.view.change(name, changes);
  }

  private handleClick(event: MouseEvent, item: Item | null | undefined): void {
    const { object, attribute } = item?.datum ?? {};
    const { selectedObjects, selectedAttributes } = this.app.state;
    if (object !== undefined)
      this.app.set({ selectedObjects: applySelectionClick(selectedObjects, object, event) });
    else if (attribute !== undefined) {
      this.app.set({
        selectedAttributes: applySelectionClick(selectedAttributes, attribute, event),
      });
    }
  }
}
