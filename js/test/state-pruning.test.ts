import type { AnyModel } from "@anywidget/types";
import { expect, test } from "vitest";
import type { SavedModel } from "../src/host/model.ts";
import { enableStatePruning } from "../src/host/state-pruning.ts";

const STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json";
type SavedModels = Record<string, SavedModel>;

function createView(id: string) {
  return { data: { "application/vnd.jupyter.widget-view+json": { model_id: id } } };
}

function createLink(source: string, target: string): SavedModel {
  const state = { source: [`IPY_MODEL_${source}`], target: [`IPY_MODEL_${target}`] };
  return { model_name: "LinkModel", state };
}

/** Save a notebook that displays `displayedIds`, and return the models in its metadata. */
function saveNotebook(displayedIds: string[], saved: SavedModels | undefined, open: SavedModels) {
  let metadata = saved && { [STATE_MIME_TYPE]: { state: saved } };
  const context = {
    model: {
      toJSON: () => ({ cells: [{}, { outputs: displayedIds.map(createView) }] }),
      getMetadata: () => metadata,
      setMetadata(_: string, value: typeof metadata) {
        metadata = value;
      },
    },
    saveState: { connect: (slot: (sender: null, phase: string) => void) => slot(null, "started") },
  };
  const manager = { context, get_state_sync: () => ({ state: open }) };
  enableStatePruning({ widget_manager: manager } as unknown as AnyModel);
  return metadata?.[STATE_MIME_TYPE].state;
}

test("a save keeps the displayed models, their dependencies and the links between them", () => {
  const displayed = {
    box: { state: { children: ["IPY_MODEL_output", "IPY_MODEL_missing"] } },
    output: { state: { outputs: [createView("explorer"), createView("box")] } },
    explorer: { state: { _asset: "anywidget:asset" } },
    asset: { state: {} },
    link: createLink("box", "explorer"),
  };
  const undisplayed = { old: displayed.explorer, oldLink: createLink("box", "old") };
  expect(saveNotebook(["box"], { ...displayed, ...undisplayed }, {})).toEqual(displayed);
});

test("a save updates the saved models, and adds no widget that the user did not save", () => {
  const updated = { box: { state: { children: ["IPY_MODEL_child"] } }, child: { state: {} } };
  const open = { ...updated, unsaved: { state: {} } };
  expect(saveNotebook(["box", "unsaved"], { box: { state: {} } }, open)).toEqual(updated);
  expect(saveNotebook(["box", "unsaved"], undefined, open)).toBeUndefined();
});
