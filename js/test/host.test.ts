import { expect, test, vi } from "vitest";
import { createStandaloneModel } from "../src/host/model.ts";

test("a saved buffer is decoded to a DataView, like a buffer from a kernel", () => {
  const model = createStandaloneModel({
    state: {},
    buffers: [{ path: ["_timeline_data"], data: "AP8=" }],
  });
  expect((model.get("_timeline_data") as DataView).getUint16(0)).toBe(255);
});

test("a listener fires only when its trait's value changes, until it is removed", () => {
  const model = createStandaloneModel({ state: { step: 1, _selected_indices: [3] } });
  const [removedListener, retainedListener] = [vi.fn(), vi.fn()];
  model.on("change:_selected_indices", removedListener);
  model.on("change:_selected_indices", retainedListener);
  model.set("_selected_indices", [3]);
  model.set("step", 2);
  model.set("_selected_indices", [4]);
  model.off("change:_selected_indices", removedListener);
  model.set("_selected_indices", []);
  expect([removedListener.mock.calls.length, retainedListener.mock.calls.length]).toEqual([1, 2]);
});
