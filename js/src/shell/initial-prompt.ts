/** The prompt for a question about the table that must be answered before it can be ranked. */

import type { AnyModel } from "@anywidget/types";
import type { Backend } from "../core/backend.ts";
import type { Question } from "../rpc/protocol.ts";
import { createQuestionBar } from "../whatif/remedy-prompt.ts";

/** Show each question in `container` and call `onQuestionRender`. Resolve once a ranking exists. */
export function waitForRanking(
  model: AnyModel,
  backend: Backend,
  container: HTMLElement,
  onQuestionRender: () => void,
  signal: AbortSignal,
): Promise<void> {
  function showQuestion(question: Question) {
    const hadFocus = container.matches(":focus-within");
    const bar = createQuestionBar(question, ({ id }) => {
      if (bar.ariaBusy) return;
      bar.ariaBusy = "true";
      backend.request("apply_remedy", { id }).catch(showQuestion);
    });
    container.replaceChildren(bar);
    if (hadFocus) bar.querySelector("button")?.focus({ preventScroll: true });
    onQuestionRender();
  }
  backend.request("send_preview", {}).catch(showQuestion);

  return new Promise((resolve) => {
    const removeListener = () => model.off("change:_timeline_data", handleRanking);
    function handleRanking() {
      removeListener();
      resolve();
    }
    model.on("change:_timeline_data", handleRanking);
    signal.addEventListener("abort", removeListener);
  });
}
