/** The bars of an explanation's chart. Port of `_build_bars` in charts/explanation.py. */

import { formatSignificant } from "../data/number-format.ts";
import { sumValues } from "./engine.ts";
import type { Contribution, ExplanationConfig } from "./explanation.ts";
import { formatTemplate } from "./messages.ts";

/** Return the positive contributions, then the negative ones, then the total. */
export function buildWaterfallBars(
  contributions: Contribution[],
  { templates, maxBars }: ExplanationConfig,
) {
  const bars = contributions.map(({ attribute, name, values, difference }) => {
    const [value, versus] = values.map(({ value, estimated: isEstimated }) =>
      isEstimated
        ? formatTemplate(templates.estimated, { value: formatSignificant(value) })
        : formatSignificant(value),
    );
    return {
      attribute: attribute as number | undefined,
      name,
      value: versus ? formatTemplate(templates.against, { value, versus }) : value,
      estimated: values.some((cell) => cell.estimated),
      points: difference,
    };
  });
  const createSumBar = (name: string, summedBars: typeof bars, isEstimated: boolean) => {
    const points = sumValues(summedBars.map((bar) => bar.points));
    return { attribute: undefined, name, value: "", estimated: isEstimated, points };
  };
  const summaryBars = [createSumBar(templates.total, bars, false)];
  if (bars.length > maxBars) {
    const pooledBars = bars
      .sort((a, b) => Math.abs(b.points) - Math.abs(a.points))
      .splice(maxBars - 1);
    const isEstimated = pooledBars.some((bar) => bar.estimated);
    summaryBars.unshift(
      createSumBar(
        formatTemplate(templates.others, { count: formatSignificant(pooledBars.length) }),
        pooledBars,
        isEstimated,
      ),
    );
  }
  let runningTotal = 0;
  return [...bars.sort((a, b) => b.points - a.points), ...summaryBars].map((bar, row, allBars) => {
    const isTotal = row === allBars.length - 1;
    const start = isTotal ? 0 : runningTotal;
    runningTotal = start + bar.points;
    const note = formatSignificant(bar.points, bar.points ? "+" : "");
    return {
      ...bar,
      row,
      total: isTotal,
      start,
      stop: runningTotal,
      positive: bar.points >= 0,
      note,
    };
  });
}
