/** An analysis chart with its summary sentence and its data table. */

import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { type ChartData, createLinkedChart } from "./linked-chart.ts";
import { createAnalysisTable, type TableData } from "./table.ts";

export type Row = Record<string, unknown>;

/** Built by widgets/panels/chart_payload.py, which documents the fields. */
export interface ChartPanelData extends Omit<ChartData, "rows"> {
  data: string;
  sentence: string;
  columns: [string, string][];
  selectionKind: "object" | "attribute" | null;
  listedObjects: number[] | null;
}

export function createChartPanel(app: App) {
  const chart = createLinkedChart(app);
  const sentence = h("p", { class: "urmc-findings" });
  const table = createAnalysisTable(app);
  const details = h("details", {}, h("summary", {}, "Figures"), table.element);

  function showChart(panelData: ChartPanelData, rows: Row[]) {
    const { objects, selectedObjects } = app.state;
    const listedObjects = new Set<unknown>([
      ...(panelData.listedObjects ?? []),
      // Only the most recently selected objects get a chart row.
      ...(objects ? selectedObjects.slice(-objects.data.displayLimits.selected) : []),
    ]);
    const listedRows = panelData.listedObjects
      ? rows.filter((row) => listedObjects.has(row.object))
      : rows;
    const indexedRows = listedRows.map((fields, rowIndex) => ({ ...fields, row: rowIndex }));
    chart.drawChart({ ...panelData, rows: panelData.hasRowLayout ? indexedRows : rows });
    sentence.textContent = panelData.sentence;
    const tableRows: TableData["rows"] = listedRows.map((row) => ({
      key: Number(row[panelData.selectionKind ?? ""]),
      cells: panelData.columns.map(([field]) => String(row[field] ?? "–")),
    }));
    table.showTable({
      columns: panelData.columns.map(([, title]) => title),
      rows: tableRows,
      selectionKind: panelData.selectionKind,
    });
  }
  return { chart: chart.element, sentence, details, showChart };
}
