/** Requests an analysis from the kernel, with a progress bar and a cancel button. */

import type { RequestParams } from "../core/backend.ts";
import { createButton, h } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import type { Analyses, Progress } from "../rpc/protocol.ts";
import { createErrorElement } from "../rpc/requests.ts";

interface RemoteAnalysisOptions<Name extends keyof Analyses, Result> {
  request: Name;
  getParams(): RequestParams<Name>;
  /** The state keys whose changes trigger a new request. */
  stateKeys: (keyof State)[];
  /** The element that displays the result. `renderResult` populates it. */
  body: HTMLElement;
  renderResult(result: Result): void;
  /** Controls above `body`, which stay visible if the request fails. */
  controls?: HTMLElement;
}

export function createRemoteAnalysis<Name extends keyof Analyses, Result>(
  app: App,
  {
    request,
    getParams,
    stateKeys,
    body,
    renderResult,
    controls,
  }: RemoteAnalysisOptions<Name, Result>,
) {
  const progress = h("progress", { "aria-label": "Working" });
  const cancelButton = createButton(
    { class: "urmc-button" },
    () => activeController?.abort(),
    "Cancel",
  );
  const progressOverlay = h("div", { class: "urmc-working" }, progress, cancelButton);
  const errorElement = createErrorElement();
  const retryButton = createButton(
    { class: "urmc-button", hidden: true },
    scheduleRequest,
    "Try again",
  );
  const element = h(
    "div",
    { class: "urmc-chart-panel" },
    progressOverlay,
    controls ?? null,
    errorElement,
    retryButton,
    body,
  );
  let activeController: AbortController | undefined;
  let isScheduled = false;

  async function requestAnalysis() {
    activeController?.abort();
    const controller = new AbortController();
    activeController = controller;
    element.dataset.state = "asking";
    progress.removeAttribute("value");
    setErrorState("", Boolean(body.hidden));
    const onProgress = ({ fraction }: Progress) => {
      if (fraction !== undefined) progress.value = fraction;
    };
    try {
      const result = await app.backend.request(request, getParams(), {
        onProgress,
        signal: controller.signal,
      });
      if (activeController !== controller) return;
      setErrorState("", false);
      renderResult(result as Result);
    } catch (error) {
      if (activeController !== controller) return;
      // Hide the previous result, so that it is not mistaken for the result of this request.
      setErrorState((error as Error).message, true);
    }
    activeController = undefined;
    if (progressOverlay.matches(":focus-within") && !retryButton.hidden) retryButton.focus();
    element.dataset.state = "done";
  }

  function setErrorState(message: string, isBodyHidden: boolean) {
    errorElement.textContent = message;
    const canRetry = app.state.connection !== "none" && !app.backend.getUnavailableReason(request);
    retryButton.hidden = !message || !canRetry;
    body.hidden = isBodyHidden;
  }

  /** Coalesce the calls from state keys that change together into one request. */
  function scheduleRequest() {
    if (isScheduled) return;
    isScheduled = true;
    queueMicrotask(() => {
      isScheduled = false;
      if (!app.signal.aborted) requestAnalysis();
    });
  }

  body.hidden = true;
  app.onDispose(() => activeController?.abort());
  app.watch(stateKeys, scheduleRequest);
  app.watch(["isLive"], ({ isLive }) => isLive && errorElement.textContent && scheduleRequest());
  return { element, scheduleRequest };
}
