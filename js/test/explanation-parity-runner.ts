/** Runs the offline explanation on the trials from tests/widgets/test_explanation_parity.py. */

import { formatSignificant } from "../src/data/number-format.ts";
import { type ObjectsPayload, ObjectTableData } from "../src/data/objects.ts";
import { unpackPayload } from "../src/data/serialization.ts";
import { Timeline, type TimelineData } from "../src/data/timeline.ts";
import { decodeBase64 } from "../src/host/model.ts";
import { explainRank, formatRequiredValue } from "../src/offline/explanation.ts";
import { buildWaterfallBars } from "../src/offline/waterfall.ts";

type Trial = { run: string; objects: string; selections: number[][] } | { numbers: number[] };

async function runTrial(trial: Trial) {
  if ("numbers" in trial) return trial.numbers.map((number) => formatSignificant(number));
  const timeline = new Timeline((await unpackPayload(decodeBase64(trial.run))) as TimelineData);
  const objects = new ObjectTableData(
    (await unpackPayload(decodeBase64(trial.objects))) as ObjectsPayload,
    timeline,
  );
  return trial.selections.map((selectedObjects) => {
    try {
      const { sentence, contributions } = explainRank(objects, objects.findRows(selectedObjects));
      return {
        sentence,
        needed: contributions.map(formatRequiredValue),
        bars: buildWaterfallBars(contributions, objects.data.explanation),
      };
    } catch (error) {
      return { error: (error as Error).message };
    }
  });
}

export async function runAll(trials: string): Promise<string> {
  return JSON.stringify(await Promise.all(JSON.parse(trials).map(runTrial)));
}
