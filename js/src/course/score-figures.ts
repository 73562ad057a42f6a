/** The figures about scores: choosing weights, normalising, and looking up one object. */

import { createSelect, h } from "../core/dom.ts";
import { formatFixed, formatSigned, formatSignificant } from "../data/number-format.ts";
import { ObjectTableData } from "../data/objects.ts";
import { Timeline } from "../data/timeline.ts";
import { createSlider, createToggleGroup, type Figure, type FigureContext } from "./figure.ts";
import { type RankingColumn, RankingTable } from "./ranking-table.ts";

const LISTED_LEADER_COUNT = 6;

/** Build a column per attribute, headed by its final weight. An asterisk marks an imputed value. */
export function buildColumns(objects: ObjectTableData, isNormalized: boolean): RankingColumn[] {
  const { names, data } = objects.timeline;
  return names.map((title, attribute) => ({
    title,
    note: `× ${formatSigned(data.finalWeights[attribute])}`,
    formatCell(row) {
      const value = objects.getValue(row, attribute);
      if (!isNormalized) return value < 1000 ? formatFixed(value, 1) : formatSignificant(value);
      const percentage = formatFixed(objects.getNormalizedValue(row, attribute), 1);
      return Number.isNaN(value) ? `${percentage}*` : percentage;
    },
  }));
}

/** A slider that divides the weight between the first two attributes. */
export function createWeightingFigure({
  objects,
  options: { label, goalLeader },
  completeTask,
}: FigureContext<{ label: string; goalLeader: string }>): Figure {
  const table = new RankingTable();
  function drawWeights(percent: number) {
    const { data } = objects.timeline;
    const shares = [100 - percent, percent];
    const finalWeights = data.finalWeights.map((_, index) => (shares[index] ?? 0) / 100);
    const weighted = new ObjectTableData(objects.data, new Timeline({ ...data, finalWeights }));
    const columns = shares.map((share, index) => ({
      ...buildColumns(objects, false)[index],
      note: `${share}%`,
    }));
    table.draw(weighted, { columns, highlightedLabel: goalLeader });
    const { ranks } = weighted.getStepRanks(weighted.timeline.lastStep);
    if (ranks[objects.labels.indexOf(goalLeader)] === 1) completeTask();
  }
  const [slider, setPercent] = createSlider(
    { label, min: 0, max: 100, step: 1, value: 20 },
    (percent) => `${percent}%`,
    drawWeights,
  );
  return { children: [slider, table.element], demonstrate: () => setPercent(100) };
}

/** A toggle between scoring the input values and the normalised values. */
export function createNormalizationFigure({
  objects,
  options: { label, captions, highlightedLabel },
  completeTask,
}: FigureContext<{ label: string; captions: string[]; highlightedLabel: string }>): Figure {
  const table = new RankingTable();
  const scales = objects.data.scales.map(() => 100);
  const unscaled = new ObjectTableData({ ...objects.data, scales }, objects.timeline);
  const [toggles, selectIndex] = createToggleGroup(label, captions, (index) => {
    const columns = buildColumns(objects, index > 0);
    if (!index)
      return table.draw(unscaled, { columns, highlightedLabel, formatScore: formatSignificant });
    table.draw(objects, { columns, highlightedLabel });
    completeTask();
  });
  return { children: [toggles, table.element], demonstrate: () => selectIndex(1) };
}

/** The top of a long ranking, with the rank and the weighted sum of an object chosen by name. */
export function createLookupFigure({
  objects,
  options: { label, placeholder, example },
  completeTask,
}: FigureContext<{ label: string; placeholder: string; example: string }>): Figure {
  const table = new RankingTable();
  const equation = h("p", { class: "course-equation", role: "status" });
  const stepRanks = objects.getStepRanks(objects.timeline.lastStep);
  const [sortedRows, columns] = [stepRanks.sortAllRows(), buildColumns(objects, true)];
  function drawObject(name: string) {
    const row = name ? objects.labels.indexOf(name) : sortedRows[0];
    const rows = sortedRows.slice(0, LISTED_LEADER_COUNT + 1);
    if (!rows.includes(row)) rows[LISTED_LEADER_COUNT] = row;
    table.draw(objects, { columns, rows, highlightedLabel: objects.labels[row] });
    const terms = columns.map(({ formatCell }, attribute) => {
      const weight = stepRanks.weights[attribute];
      const operator = weight < 0 ? "− " : attribute ? "+ " : "";
      return h("span", {}, `${operator}${formatFixed(Math.abs(weight), 3)} × ${formatCell(row)} `);
    });
    equation.replaceChildren(
      h("b", {}, `${objects.labels[row]}: `),
      ...terms,
      h("b", {}, `≈ ${formatFixed(stepRanks.scores[row], 1)}`),
    );
    select.value = name;
    if (name) completeTask();
  }
  const names = objects.labels.toSorted().map((name): [string, string] => [name, name]);
  const select = createSelect(label, [["", placeholder], ...names], drawObject);
  drawObject("");
  const control = h("label", { class: "course-control" }, h("span", {}, label), select);
  return { children: [control, table.element, equation], demonstrate: () => drawObject(example) };
}
