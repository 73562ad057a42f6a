/** A ranking as a table whose rows slide to their new positions. */

import { h, setAttributes } from "../core/dom.ts";
import { positionRows } from "../core/row-positioning.ts";
import { formatFixed } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";

export interface RankingColumn {
  title: string;
  /** A second line of the heading. */
  note: string;
  formatCell(row: number): string;
}

interface DrawOptions {
  step?: number;
  columns?: RankingColumn[];
  /** The rows to draw, in order. By default all, best first. */
  rows?: number[];
  highlightedLabel?: string;
  formatScore?(score: number): string;
}

const createCell = (text: string, role = "cell") => h("span", { role }, text);

export class RankingTable {
  private readonly header = h("div", { role: "row" });
  private readonly body = h("div", { role: "rowgroup" });
  readonly element = h(
    "div",
    { class: "course-ranking", role: "table", "aria-label": "Ranking" },
    this.header,
    this.body,
  );
  private readonly elementByRow = new Map<number, HTMLElement>();

  draw(objects: ObjectTableData, options: DrawOptions = {}): void {
    const stepRanks = objects.getStepRanks(options.step ?? objects.timeline.lastStep);
    const { scores, ranks } = stepRanks;
    const {
      columns = [],
      rows = stepRanks.sortAllRows(),
      formatScore = (score) => formatFixed(score, 1),
    } = options;
    const [low, high] = [Math.min(0, ...scores), Math.max(0, ...scores)];
    const toPercent = (length: number) => `${(100 * length) / (high - low || 1)}%`;
    this.body.style.setProperty("--course-row-count", `${rows.length}`);
    this.header.replaceChildren(
      h("span", { role: "columnheader", "aria-label": "Rank" }, "#"),
      createCell("Country", "columnheader"),
      ...columns.map(({ title, note }) =>
        h("span", { role: "columnheader", "data-value": true }, title, h("small", {}, note)),
      ),
      createCell("Score", "columnheader"),
    );
    const rowElements = rows.map((row) => {
      const rowElement = this.elementByRow.get(row) ?? h("div", { role: "row" });
      this.elementByRow.set(row, rowElement);
      const bar = h("i", { "data-cluster": scores[row] < 0 ? "negative" : "positive" });
      bar.style.marginLeft = toPercent(Math.min(0, scores[row]) - low);
      bar.style.width = toPercent(Math.abs(scores[row]));
      setAttributes(rowElement, {
        "data-highlighted": objects.labels[row] === options.highlightedLabel,
      });
      rowElement.replaceChildren(
        createCell(`${ranks[row]}`),
        createCell(objects.labels[row], "rowheader"),
        ...columns.map(({ formatCell }) =>
          h("span", { role: "cell", "data-value": true }, formatCell(row)),
        ),
        h("span", { role: "cell" }, h("span", {}, bar), h("b", {}, formatScore(scores[row]))),
      );
      return rowElement;
    });
    positionRows(this.body, rowElements);
  }
}
