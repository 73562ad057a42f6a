/** The figures that show every attribute in the field. */

import type { App } from "../core/store.ts";
import { Field } from "../field/field.ts";
import { createPredictView } from "../lesson/predict.ts";
import { getRerankOptions, rerankObjects } from "../offline/rerank.ts";
import { createPlayer } from "../player/controls.ts";
import { createStepDescription } from "../player/step-description.ts";
import { createColumns, createToggleGroup, type Figure, type FigureContext } from "./figure.ts";
import { RankingTable } from "./ranking-table.ts";

function createFieldAndRanking(app: App, highlightedLabel?: string): HTMLElement {
  const table = new RankingTable();
  app.watch(["objects", "step"], ({ objects, step }) => {
    if (objects) table.draw(objects, { step, highlightedLabel });
  });
  return createColumns(new Field(app).element, table.element);
}

/** The whole sweep with its player. It plays once, unless the user prefers reduced motion. */
export function createPlaybackFigure({ app }: FigureContext<unknown>): Figure {
  if (matchMedia("(prefers-reduced-motion: no-preference)").matches)
    app.set({ step: 0, isPlaying: true, speed: 0.5 });
  return { children: [createFieldAndRanking(app), createStepDescription(app), createPlayer(app)] };
}

/** The lesson's Predict mode. The task is to reveal the last step. */
export function createPredictionFigure({ app, completeTask }: FigureContext<unknown>): Figure {
  app.set({ step: 0 });
  app.watch(["step"], ({ step, timeline }) => step === timeline.lastStep && completeTask());
  return { children: [new Field(app).element, createPredictView(app)] };
}

/** A choice of the first attribute. The task is to put `goalAttribute` first. */
export function createOrderFigure({
  app,
  objects: baseline,
  options: { label, goalAttribute, highlightedLabel },
  completeTask,
}: FigureContext<{ label: string; goalAttribute: string; highlightedLabel: string }>): Figure {
  const { names } = baseline.timeline;
  const [toggles, selectIndex] = createToggleGroup(label, names, (firstIndex) => {
    const attributeOrder = [...new Set([firstIndex, ...names.keys()])];
    const rerankOptions = { ...getRerankOptions(baseline), attributeOrder };
    const { objects } = rerankObjects(baseline, rerankOptions, firstIndex);
    app.set({ objects, timeline: objects.timeline });
    if (names[firstIndex] === goalAttribute) completeTask();
  });
  return {
    children: [toggles, createFieldAndRanking(app, highlightedLabel)],
    demonstrate: () => selectIndex(names.indexOf(goalAttribute)),
  };
}
