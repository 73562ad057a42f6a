/** Helpers that send requests from controls and display their errors. */

import type {
  ChangeName,
  RequestError,
  RequestName,
  RequestParams,
  RequestResult,
} from "../core/backend.ts";
import { createButton, h, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";

/** Create an empty alert element, which must be in the DOM before an error message is set. */
export function createErrorElement(): HTMLElement {
  return h("p", { class: "urmc-error", role: "alert" });
}

/** Disable `control`, with the reason as its tooltip, while request `name` is unavailable. */
export function bindAvailability<E extends HTMLElement, Name extends RequestName>(
  app: App,
  control: E,
  name: Name,
  params?: Partial<RequestParams<Name>>,
): E {
  const { title } = control;
  app.watch(["connection", "timeline"], () => {
    const reason = app.backend.getUnavailableReason(name, params);
    setAttributes(control, { "aria-disabled": reason && "true", title: reason ?? (title || null) });
  });
  return control;
}

/**
 * Send a change request, and resolve with whether it was applied. Errors are shown in
 * `errorElement`, except for a question or a lost connection, which are rendered from the state.
 */
export async function sendChange<Name extends ChangeName | "restore_checkpoint">(
  app: App,
  errorElement: HTMLElement,
  name: Name,
  params: RequestParams<Name>,
): Promise<boolean> {
  app.set({ pendingCount: app.state.pendingCount + 1 });
  try {
    await app.backend.request(name, params);
    await app.waitForRenders();
    errorElement.textContent = "";
    return true;
  } catch (error) {
    const { message, remedies } = error as RequestError;
    const isRenderedFromState = remedies?.length || app.state.connection === "lost";
    errorElement.textContent = isRenderedFromState ? "" : message;
    return false;
  } finally {
    app.set({ pendingCount: app.state.pendingCount - 1 });
  }
}

/**
 * Return a function that runs `task`. Calls made while it is running are coalesced into one rerun,
 * so that rapid input does not queue requests in the kernel. `isCurrent` returns false if a rerun
 * is pending or `app` is disposed.
 */
export function coalesceCalls(
  app: App,
  task: (isCurrent: () => boolean) => Promise<void>,
): () => void {
  let isRunning = false;
  let shouldRerun = false;

  async function runTask() {
    [isRunning, shouldRerun] = [true, false];
    try {
      await task(() => !shouldRerun && !app.signal.aborted);
    } finally {
      isRunning = false;
    }
    if (shouldRerun && !app.signal.aborted) runTask();
  }

  let isScheduled = false;
  return () => {
    // Several state keys may change at once, each triggering a call.
    if (isScheduled) return;
    isScheduled = true;
    queueMicrotask(() => {
      isScheduled = false;
      if (isRunning) shouldRerun = true;
      else if (!app.signal.aborted) runTask();
    });
  };
}

/** Return a function that sends request `name` and passes the latest result to `onResult`. */
export function createRefresher<Name extends RequestName>(
  app: App,
  errorElement: HTMLElement,
  name: Name,
  getParams: () => RequestParams<Name>,
  onResult: (result: RequestResult<Name>) => void,
): () => void {
  return coalesceCalls(app, (isCurrent) =>
    app.backend.request(name, getParams()).then(
      (result) => {
        if (isCurrent()) onResult(result);
      },
      (error: Error) => {
        if (isCurrent()) errorElement.textContent = error.message;
      },
    ),
  );
}

const errorElementByRoot = new WeakMap<HTMLElement, HTMLElement>();

/** Return the element that displays request errors for this view of the widget. */
export function getErrorElement({ root }: App): HTMLElement {
  const errorElement = errorElementByRoot.get(root) ?? createErrorElement();
  errorElementByRoot.set(root, errorElement);
  return errorElement;
}

/** Return whether the page has no kernel and request `name` is unavailable without one. */
export function isUnsupportedOffline({ state, backend }: App, name: RequestName): boolean {
  return state.connection === "none" && backend.getUnavailableReason(name) !== null;
}

/** Return whether request `name` is available. If it is not, display the reason. */
export function checkAvailability<Name extends RequestName>(
  app: App,
  name: Name,
  params?: Partial<RequestParams<Name>>,
): boolean {
  const reason = app.backend.getUnavailableReason(name, params);
  getErrorElement(app).textContent = reason;
  return !reason;
}

/** Send a change request if it is available, and resolve with whether it was applied. */
export async function requestChange<Name extends ChangeName | "restore_checkpoint">(
  app: App,
  name: Name,
  params: RequestParams<Name>,
  errorElement = getErrorElement(app),
): Promise<boolean> {
  const wasApplied =
    checkAvailability(app, name, params) && (await sendChange(app, errorElement, name, params));
  const { timeline, stage, mode } = app.state;
  // Directions apply only at the last step, so seek to it to make the change visible.
  const flipsWeights =
    ["set_direction", "flip_ranking", "apply_remedy"].includes(name) &&
    timeline.data.flipped.length > 0;
  if (wasApplied && flipsWeights && stage === "Magnetise" && mode === "run") {
    app.set({ step: timeline.lastStep, isPlaying: false });
  }
  return wasApplied;
}

/** Create a button that sends `name` for the current revision, once per double click. */
export function createRevisionButton(
  app: App,
  name: "confirm_orientation" | "flip_ranking",
  label: string,
): HTMLElement {
  const handleClick = ({ detail }: MouseEvent) =>
    detail < 2 && requestChange(app, name, { revision: app.state.timeline.data.revision });
  return bindAvailability(app, createButton({ class: "urmc-chip" }, handleClick, label), name);
}
