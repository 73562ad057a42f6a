/** The Python code that reproduces the current ranking. */

import { createButton, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { createRefresher } from "../rpc/requests.ts";

export function createCodeView(app: App): HTMLElement {
  const codeElement = h("pre", {
    tabindex: 0,
    role: "group",
    "aria-label": "Python for this ranking",
  });
  const copyButton = createButton({ class: "urmc-button" }, copyText, "Copy");

  async function copyText() {
    try {
      await navigator.clipboard.writeText(codeElement.textContent ?? "");
      copyButton.textContent = "Copied";
    } catch {
      // The Clipboard API requires a secure context. Select the text so that the user can copy it.
      getSelection()?.selectAllChildren(codeElement);
      copyButton.textContent = "Selected";
    }
  }

  const refreshCode = createRefresher(app, codeElement, "get_code", Object, (source) => {
    codeElement.textContent = source;
    copyButton.textContent = "Copy";
  });
  app.watch(["timeline"], refreshCode);
  return h("div", { class: "urmc-source" }, codeElement, copyButton);
}
