/**
 * Label search in the page. Port of `Paginator.search_objects` in widgets/payloads/pagination.py.
 */

import { createRange } from "../data/math.ts";

export const MAX_MATCHES = 8;

/** Return `text` in lower case and without diacritics. */
export function normalizeText(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("ς", "σ");
}

/** Return the rows whose labels contain `query`: prefix matches first, then by label length. */
export function findMatchingRows(labels: string[], query: string): number[] {
  const [normalizedQuery, normalizedLabels] = [normalizeText(query), labels.map(normalizeText)];
  const getMatchOrder = (row: number) => Number(!normalizedLabels[row].startsWith(normalizedQuery));
  return createRange(normalizedLabels.length)
    .filter((row) => normalizedLabels[row].includes(normalizedQuery))
    .sort(
      (a, b) =>
        getMatchOrder(a) - getMatchOrder(b) ||
        normalizedLabels[a].length - normalizedLabels[b].length,
    );
}
