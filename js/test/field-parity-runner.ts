/** Returns the SVG paths of the field lines for each trial that pytest sends. */

import { buildPairPath, buildSweepPath } from "../src/field/lines.ts";

type Trial = [x: number, y: number, x2: number, y2: number, r: number, size: number];

function getPaths([x, y, x2, y2, r, size]: Trial): string[] {
  const first = { x, y };
  const second = { x: x2, y: y2 };
  return [buildPairPath(first, second, r, size), buildSweepPath(first, second, r > 0, size)];
}

export function runAll(trials: string): string {
  return JSON.stringify(JSON.parse(trials).map(getPaths));
}
