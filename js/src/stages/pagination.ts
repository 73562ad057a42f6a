/** Fetches a sorted, filtered page of objects with their final scores and ranks. */

import type { RequestParams } from "../core/backend.ts";
import type { App } from "../core/store.ts";
import { createRange } from "../data/math.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { normalizeText } from "../offline/search.ts";
import type { Page, Row } from "../rpc/protocol.ts";

export type PageQuery = RequestParams<"get_page">;

const collator = new Intl.Collator("en", { numeric: true });

function buildRow(objects: ObjectTableData, row: number): Row {
  const { scores, ranks } = objects.getStepRanks(objects.timeline.lastStep);
  const replaceNanWithNull = (number: number) => (Number.isNaN(number) ? null : number);
  const attributes = createRange(objects.timeline.names.length);
  return {
    revision: objects.data.revision,
    position: objects.data.positions[row],
    label: objects.labels[row],
    values: attributes.map((attribute) => replaceNanWithNull(objects.getValue(row, attribute))),
    normalized: attributes.map((attribute) =>
      replaceNanWithNull(objects.getNormalizedValue(row, attribute)),
    ),
    score: replaceNanWithNull(scores[row]),
    rank: replaceNanWithNull(ranks[row]),
  };
}

/** Return the stored rows that match the query, in its sort order with missing values last. */
function queryRows(objects: ObjectTableData, { text, key, descending }: PageQuery): number[] {
  const { labels } = objects;
  const { ranks } = objects.getStepRanks(objects.timeline.lastStep);
  const normalizedQuery = normalizeText(text);
  const rows = createRange(labels.length).filter(
    (row) => !text || normalizeText(labels[row]).includes(normalizedQuery),
  );
  const sign = descending ? -1 : 1;
  if (key === "label") return rows.sort((a, b) => sign * collator.compare(labels[a], labels[b]));
  const getSortValue = (row: number) =>
    key === "input" ? row : key === "rank" ? ranks[row] : objects.getValue(row, key);
  const isMissing = (row: number) => Number(Number.isNaN(getSortValue(row)));
  return rows.sort(
    (a, b) => isMissing(a) - isMissing(b) || sign * (getSortValue(a) - getSortValue(b)) || 0,
  );
}

/**
 * Request a large table's page from the kernel. Without one, use the objects stored in the page.
 */
export async function fetchPage(
  app: App,
  objects: ObjectTableData,
  query: PageQuery,
): Promise<Page> {
  if (!objects.isComplete && app.state.isLive) {
    const page = await app.backend.request("get_page", query).catch(() => null);
    if (page) return page;
  }
  const rows = queryRows(objects, query);
  const targetIndex = rows.findIndex((row) => objects.data.positions[row] === query.target);
  const start = targetIndex < 0 ? query.start : targetIndex - (targetIndex % query.count);
  const pageRows = rows.slice(start, start + query.count);
  return { start, total: rows.length, rows: pageRows.map((row) => buildRow(objects, row)) };
}
