/**
 * A saved notebook stores a widget's binary traits in the output that has its summary, so that
 * clearing the output removes them. See publish/templates/notebook_output.html.
 */

import type { SavedBuffer } from "./model.ts";

const DATA_ELEMENT_PATTERN = /(data-urmc-data="(\w+)">)([^<]*)/;

/** Return the widget id and the JSON of the buffers in an output's `html`, if it has them. */
export function parseOutputData(html: string): { id: string; json: string } | undefined {
  const match = DATA_ELEMENT_PATTERN.exec(html);
  return match ? { id: match[2], json: match[3] } : undefined;
}

export function replaceOutputData(html: string, buffers: SavedBuffer[]): string {
  return html.replace(DATA_ELEMENT_PATTERN, (_, startTag) => startTag + JSON.stringify(buffers));
}

/** Return the buffers that the page's outputs have for the widget `id`. */
export function readPageBuffers(id: string): SavedBuffer[] {
  return JSON.parse(document.querySelector(`script[data-urmc-data="${id}"]`)?.textContent ?? "[]");
}
