/**
 * Applies the changes from tests/widgets/test_offline_parity.py, and returns the state after each.
 */

import { type ChangeName, RequestError } from "../src/core/backend.ts";
import type { State } from "../src/core/state.ts";
import { type ObjectsPayload, ObjectTableData } from "../src/data/objects.ts";
import { unpackPayload } from "../src/data/serialization.ts";
import { Timeline, type TimelineData } from "../src/data/timeline.ts";
import { decodeBase64 } from "../src/host/model.ts";
import { OfflineBackend } from "../src/offline/backend.ts";

interface Trial {
  run: string;
  objects: string;
  changes: [ChangeName, Record<string, unknown>][];
}

async function runTrial(trial: Trial) {
  const timeline = new Timeline((await unpackPayload(decodeBase64(trial.run))) as TimelineData);
  const objects = new ObjectTableData(
    (await unpackPayload(decodeBase64(trial.objects))) as ObjectsPayload,
    timeline,
  );
  const state = {
    timeline,
    objects,
    step: timeline.lastStep,
    selectedAttributes: [],
  } as unknown as State;
  const app = { state, set: (changes: Partial<State>) => void Object.assign(state, changes) };
  const backend = new OfflineBackend({ get: () => undefined }, objects, () => app);
  state.scenario = await backend.request("get_scenario", {});
  const snapshots = [];
  for (const [name, params] of trial.changes) {
    // Python's remedies have different IDs, so match them by label.
    const id = state.scenario.question?.remedies.find(({ label }) => label === params.label)?.id;
    const errorMessage = await backend
      .request(name, { ...params, id, revision: state.timeline.data.revision } as never)
      .catch((error) => (error instanceof RequestError ? error.message : Promise.reject(error)));
    const { scores, ranks } = (state.objects as ObjectTableData).getStepRanks(state.step);
    snapshots.push({
      error: errorMessage,
      scenario: state.scenario,
      scores,
      ranks,
      run: state.timeline.data,
      objects: state.objects?.data,
    });
  }
  return snapshots;
}

export async function runAll(trials: string): Promise<string> {
  const replaceTypedArray = (_: string, value: unknown) =>
    value instanceof Float64Array ? [...value] : value;
  return JSON.stringify(await Promise.all(JSON.parse(trials).map(runTrial)), replaceTypedArray);
}
