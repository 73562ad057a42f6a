/**
 * Plain-text tooltips inside the widget's root, so that they use its theme and work in full screen.
 */

import type { TooltipHandler } from "vega";
import { createBidiText, h } from "../core/dom.ts";
import { getPointerPosition } from "../core/pointer.ts";
import type { App } from "../core/store.ts";
import { clamp } from "../data/math.ts";

export function createTooltipHandler(app: App): TooltipHandler {
  const element = h("dl", { class: "urmc-tooltip" });
  app.onDispose(() => element.remove());
  return (_handler, event, _item, value) => {
    if (value == null || value === "") return element.remove();
    const entries = typeof value === "object" ? Object.entries(value) : [["", value]];
    element.replaceChildren(
      ...entries.flatMap(([name, text]) => [
        h("dt", {}, name),
        h("dd", {}, createBidiText(String(text))),
      ]),
    );
    app.root.append(element);
    const pointer = getPointerPosition(app, app.root, event);
    const [x, y] = [pointer.x + 12, pointer.y + app.root.scrollTop - element.offsetHeight - 12];
    element.style.left = `${clamp(x, 0, app.root.clientWidth - element.offsetWidth - 4)}px`;
    element.style.top = `${Math.max(0, y)}px`;
  };
}
