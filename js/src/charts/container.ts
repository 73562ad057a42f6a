/** A titled chart container that fills its parent element. */

import { h } from "../core/dom.ts";
import type { App } from "../core/store.ts";

export interface ChartContainerOptions {
  /** False where a tab or a heading already names the chart. */
  title?: boolean;
}

export interface Size {
  width: number;
  height: number;
}

export class ChartContainer {
  readonly title = h("div", { class: "urmc-title" });
  readonly body = h("div", { class: "urmc-part-body" });
  readonly element: HTMLElement;
  /** The size of `body`. The default applies until the container is visible. */
  size: Size = { width: 360, height: 240 };

  constructor(
    app: App,
    name: string,
    { title: showTitle = true }: ChartContainerOptions,
    onResize: () => void,
  ) {
    const attributes = { class: "urmc-part", "data-chart": name };
    this.element = h("section", attributes, showTitle && this.title, this.body);
    const measureBody = () => {
      const { clientWidth: width, clientHeight: height } = this.body;
      if (!width || (width === this.size.width && height === this.size.height)) return;
      this.size = { width, height };
      onResize();
    };
    // By the next microtask the element is attached but not drawn, so the first render fits it.
    queueMicrotask(measureBody);
    app.onResize(this.body, measureBody);
  }
}
