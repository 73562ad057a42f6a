/** A widget's model for pages with no kernel and no widget manager. */

export interface SavedBuffer {
  path: string[];
  /** In base64. */
  data: string;
}

/** A model in Jupyter's saved-state format. All binary traits are at the top level. */
export interface SavedModel {
  model_name?: string;
  state: Record<string, unknown>;
  buffers?: SavedBuffer[];
}

type Listener = () => void;

export function decodeBase64(base64: string): DataView {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new DataView(bytes.buffer);
}

export function createStandaloneModel({ state, buffers = [] }: SavedModel) {
  const values = new Map<string, unknown>(Object.entries({ ...state, _standalone: true }));
  for (const { path, data } of buffers) values.set(path[0], decodeBase64(data));
  let listeners: [string, Listener][] = [];
  return {
    get: (name: string) => values.get(name),
    set(name: string, value: unknown) {
      if (JSON.stringify(values.get(name)) === JSON.stringify(value)) return;
      values.set(name, value);
      for (const [event, listener] of listeners) if (event === `change:${name}`) listener();
    },
    on(event: string, listener: Listener) {
      listeners = [...listeners, [event, listener]];
    },
    off(event?: string | null, listener?: Listener | null) {
      listeners = listeners.filter(
        ([registeredEvent, registeredListener]) =>
          (event && registeredEvent !== event) || (listener && registeredListener !== listener),
      );
    },
    save_changes() {},
    send() {},
  };
}
