/** The payloads of an unconfirmed ranking. They arrive in messages, which no notebook saves. */

import type { AnyModel } from "@anywidget/types";

type Listener = (...values: unknown[]) => void;

/** Return a proxy of `model` that serves the payloads as traits, until it has a ranking of its own. */
export function withPreviewPayloads(model: AnyModel, signal: AbortSignal): AnyModel {
  const bufferByTrait = new Map<string, DataView>();
  const listenersByEvent = new Map<string, Set<Listener>>();
  const getListeners = (event: string) =>
    listenersByEvent.get(event) ?? listenersByEvent.set(event, new Set()).get(event);

  /** Sent by widgets/explorer.py. `preview` has the trait name of each buffer. */
  function handleMessage({ preview = [] }: { preview?: string[] }, buffers: DataView[]) {
    for (const [index, trait] of preview.entries()) bufferByTrait.set(trait, buffers[index]);
    for (const trait of preview)
      for (const listener of [...(getListeners(`change:${trait}`) ?? [])]) listener();
  }
  model.on("msg:custom", handleMessage);
  signal.addEventListener("abort", () => model.off("msg:custom", handleMessage));

  const overrides: Record<PropertyKey, unknown> = {
    get(trait: string) {
      if (model.get("_timeline_data")?.byteLength) bufferByTrait.clear();
      return bufferByTrait.get(trait) ?? model.get(trait);
    },
    on(event: string, listener: Listener) {
      getListeners(event)?.add(listener);
      model.on(event, listener);
    },
    off(event: string, listener: Listener) {
      getListeners(event)?.delete(listener);
      model.off(event, listener);
    },
  };
  return new Proxy(model, {
    get: (_, key: keyof AnyModel) => (Object.hasOwn(overrides, key) ? overrides[key] : model[key]),
  });
}
