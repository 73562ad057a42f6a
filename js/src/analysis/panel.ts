/** Displays an analysis result: the headline, a summary table and the selected chart. */

import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { type ChartPanelData, createChartPanel, type Row } from "./chart-panel.ts";
import { createAnalysisTable } from "./table.ts";

/** Built in widgets/panels. If `partial` is true, `data` omits some objects. */
export interface AnalysisResult {
  headline: string;
  sentences: string[];
  summary: { columns: string[]; rows: string[][] };
  data: Record<string, Row[]>;
  partial: boolean;
  charts: ChartPanelData[];
}

interface AnalysisPanelOptions {
  /** The control that selects the chart. If omitted, each summary row selects one chart. */
  chartSelector?: HTMLElement;
  /** Called when a selected object is missing from the result's `data`. */
  onMissingSelection(): void;
}

const NOT_STORED_MESSAGE =
  "The page stores these figures for a sample, which lacks what is picked.";

export function createAnalysisPanel(
  app: App,
  { chartSelector, onMissingSelection }: AnalysisPanelOptions,
) {
  const headline = h("p", { class: "urmc-headline", role: "status" });
  const sentences = h("ul", { class: "urmc-findings" });
  const summary = createAnalysisTable(app, selectChart);
  const chartPanel = createChartPanel(app);
  const notStoredNotice = h("p", { class: "urmc-caption" }, NOT_STORED_MESSAGE);
  const children = [
    chartSelector ?? null,
    chartPanel.chart,
    notStoredNotice,
    chartPanel.sentence,
    sentences,
    chartPanel.details,
  ];
  const element = h("div", {}, headline, summary.element, ...children);
  let result: AnalysisResult | undefined;
  let selectedChartIndex = 0;

  function isSelectionMissing(): boolean {
    const storedObjects = result?.partial && new Set(result.data.objects.map((row) => row.object));
    return Boolean(
      storedObjects && app.state.selectedObjects.some((object) => !storedObjects.has(object)),
    );
  }

  function selectChart(index: number) {
    if (!result) return;
    selectedChartIndex = index;
    notStoredNotice.hidden = app.state.isLive || !isSelectionMissing();
    const rows = result.summary.rows.map((cells, key) => ({ key, cells }));
    summary.showTable({
      ...result.summary,
      rows,
      selectionKind: chartSelector ? null : "chart",
      selectedChartIndex,
    });
    chartPanel.showChart(result.charts[index], result.data[result.charts[index].data]);
  }

  function showResult(nextResult: AnalysisResult) {
    const joinTitles = (candidate?: AnalysisResult) =>
      String(candidate?.charts.map(({ title }) => title));
    if (joinTitles(nextResult) !== joinTitles(result)) selectedChartIndex = 0;
    result = nextResult;
    // A screen reader announces a status on every write, even if the text is unchanged.
    if (headline.textContent !== nextResult.headline) headline.textContent = nextResult.headline;
    sentences.replaceChildren(...nextResult.sentences.map((sentence) => h("li", {}, sentence)));
    selectChart(selectedChartIndex);
  }

  app.watch(["selectedObjects"], ({ isLive }) => {
    selectChart(selectedChartIndex);
    if (isLive && isSelectionMissing()) onMissingSelection();
  });
  return { element, showResult, selectChart };
}
