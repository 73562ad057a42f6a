/** The store passed to every view: the state, the backend, and a signal that ends its listeners. */

import type { Backend } from "./backend.ts";
import type { State } from "./state.ts";

export type ViewFactory = (app: App) => HTMLElement;
type StateKey = keyof State;
type Watcher = { keys: StateKey[]; update(state: State): void };

/** The data shared by all `App` scopes of one rendered widget. */
export interface AppContext {
  state: State;
  root: HTMLElement;
  backend: Backend;
  watchers: Set<Watcher>;
  pendingRenders: Set<Promise<unknown>>;
}

export class App {
  constructor(
    private readonly context: AppContext,
    readonly signal: AbortSignal,
  ) {}

  get state(): Readonly<State> {
    return this.context.state;
  }

  get root(): HTMLElement {
    return this.context.root;
  }

  get backend(): Backend {
    return this.context.backend;
  }

  set(changes: Partial<State>): void {
    const { context } = this;
    const changedKeys = (Object.keys(changes) as StateKey[]).filter(
      (key) => changes[key] !== context.state[key],
    );
    if (!changedKeys.length) return;
    context.state = { ...context.state, ...changes };
    for (const watcher of [...context.watchers]) {
      const isAffected = watcher.keys.some((key) => changedKeys.includes(key));
      if (isAffected && context.watchers.has(watcher)) watcher.update(context.state);
    }
  }

  /** Call `update` immediately, and whenever one of `keys` changes. */
  watch(keys: StateKey[], update: (state: State) => void): void {
    const watcher = { keys, update };
    this.context.watchers.add(watcher);
    this.onDispose(() => this.context.watchers.delete(watcher));
    update(this.state);
  }

  onDispose(cleanup: () => void): void {
    if (this.signal.aborted) cleanup();
    else this.signal.addEventListener("abort", cleanup, { once: true });
  }

  /** Call `update` whenever `element` is resized, except while it is hidden (zero width). */
  onResize(element: Element, update: (width: number, height: number) => void): void {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width > 0) update(contentRect.width, contentRect.height);
    });
    observer.observe(element);
    this.onDispose(() => observer.disconnect());
  }

  /**
   * Mount the result of `createView` in `container`. When one of `keys` changes, dispose of the
   * view and create a new one. If `getViewKey` is passed, do so only when its result changes too.
   */
  mount(
    container: HTMLElement,
    keys: StateKey[],
    createView: (app: App) => HTMLElement | null,
    getViewKey: (state: State) => unknown = () => ({}),
  ): HTMLElement {
    let controller: AbortController | undefined;
    let currentViewKey: unknown;
    this.onDispose(() => controller?.abort());
    this.watch(keys, (state) => {
      if (controller && getViewKey(state) === currentViewKey) return;
      currentViewKey = getViewKey(state);
      const hadFocus = container.matches(":focus-within");
      controller?.abort();
      controller = new AbortController();
      container.replaceChildren(createView(new App(this.context, controller.signal)) ?? "");
      if (hadFocus) this.restoreFocus();
    });
    return container;
  }

  /** Focus `root` if the focused element was removed or hidden, so that the host gets no keys. */
  restoreFocus(): void {
    const { root } = this;
    if (!root.querySelector(":focus")?.checkVisibility()) root.focus({ preventScroll: true });
  }

  /** Make `waitForRenders` wait until `renderPromise` settles. */
  trackRender(renderPromise: Promise<unknown>): void {
    const { pendingRenders } = this.context;
    pendingRenders.add(renderPromise);
    renderPromise.finally(() => pendingRenders.delete(renderPromise));
  }

  async waitForRenders(): Promise<void> {
    while (this.context.pendingRenders.size) await Promise.allSettled(this.context.pendingRenders);
  }
}

/** Return a function that creates a new scope of `app` and aborts the previous scope. */
export function createScopeFactory(app: App): () => App {
  let controller: AbortController | undefined;
  app.onDispose(() => controller?.abort());
  return () => {
    controller?.abort();
    controller = new AbortController();
    return Object.create(app, { signal: { value: controller.signal } });
  };
}
