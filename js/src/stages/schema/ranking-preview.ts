/** The top of the finished ranking, beside the schema editor. */

import { createBidiText, h } from "../../core/dom.ts";
import type { App } from "../../core/store.ts";
import { formatGrouped } from "../../data/number-format.ts";

const MAX_LISTED_OBJECTS = 12;

export function createRankingPreview(app: App): HTMLElement {
  const list = h("ol", { "aria-label": "Top of the ranking" });
  const caption = h("span", { class: "urmc-caption" });
  app.watch(["objects"], ({ objects }) => {
    if (!objects) return;
    const finalRanks = objects.getStepRanks(objects.timeline.lastStep);
    const { ranks } = finalRanks;
    const topRows = finalRanks
      .sortAllRows()
      .slice(0, MAX_LISTED_OBJECTS)
      // An excerpt continues with a sample after its top rows, and the list ends at the first gap.
      .filter((row, index) => ranks[row] <= index + 1);
    caption.textContent = `${formatGrouped(objects.data.rankedCount)} rows`;
    list.replaceChildren(
      ...topRows.map((row) =>
        h(
          "li",
          { title: objects.labels[row] },
          h("span", {}, formatGrouped(ranks[row])),
          createBidiText(objects.labels[row]),
        ),
      ),
    );
  });
  const heading = h("div", { class: "urmc-panel-heading" }, h("b", {}, "Ranking"), caption);
  return h("div", { class: "urmc-leaders" }, heading, list);
}
