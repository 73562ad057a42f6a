/** Returns the simulation's verdict for each of the settings from tests/steps/test_simulation.py. */

import type { SimulationData, SimulationSettings } from "../src/data/lesson-data.ts";
import { unpackPayload } from "../src/data/serialization.ts";
import type { TimelineData } from "../src/data/timeline.ts";
import { decodeBase64 } from "../src/host/model.ts";
import { computeVerdict, evaluateMethods, simulateTable } from "../src/offline/simulation.ts";

export async function runAll(request: string): Promise<string> {
  const { run, lesson, settings: scenarios } = JSON.parse(request);
  const timelineData = (await unpackPayload(decodeBase64(run))) as TimelineData;
  const data = (await unpackPayload(decodeBase64(lesson))) as SimulationData;
  const results = scenarios.map((settings: SimulationSettings) => {
    const { methods } = evaluateMethods(simulateTable(data, settings, 0), timelineData);
    const sample = methods.map(({ agreement }) => agreement);
    return { ...computeVerdict(data, settings, timelineData), sample };
  });
  return JSON.stringify(results);
}
