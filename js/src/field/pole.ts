/** One attribute as a magnetic pole. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import { formatSigned } from "../data/number-format.ts";

export class Pole {
  readonly element: HTMLButtonElement;
  /** The current drawn position, which differs from the target during an animation. */
  readonly position = { x: 0, y: 0, weight: 0 };
  isPositive: boolean | undefined;
  private readonly valueText = new Text();

  constructor(
    readonly name: string,
    onClick: (event: MouseEvent) => void,
  ) {
    const label = h("bdi", { class: "urmc-pole-name" }, name);
    this.element = createButton(
      { class: "urmc-pole", "data-pole": name, title: name },
      onClick,
      h(
        "span",
        { class: "urmc-pole-text" },
        label,
        h("span", { class: "urmc-pole-value" }, this.valueText),
      ),
    );
  }

  /** Set the target state immediately, for assistive technology and scripts. */
  updateAttributes(weight: number, isPositive: boolean, isSelected: boolean): void {
    const ariaLabel = `${this.name} ${formatSigned(weight)}, ${isPositive ? "positive" : "negative"} cluster`;
    setAttributes(this.element, {
      "data-weight": weight,
      "aria-label": ariaLabel,
      "aria-pressed": String(isSelected),
    });
  }

  draw(x: number, y: number, weight: number, showValue: boolean): void {
    const { position, element, valueText } = this;
    if (position.x !== x || position.y !== y)
      element.style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
    const text = showValue ? formatSigned(weight) : "";
    if (valueText.data !== text) valueText.data = text;
    Object.assign(position, { x, y, weight });
  }

  /** Set the pole's cluster. With `shouldAnimate`, a change plays a flip and ripple animation. */
  setCluster(isPositive: boolean, shouldAnimate: boolean): void {
    if (isPositive === this.isPositive) return;
    this.isPositive = isPositive;
    this.element.dataset.cluster = isPositive ? "positive" : "negative";
    if (!shouldAnimate) return;
    const colour = `color-mix(in srgb, var(--urmc-${this.element.dataset.cluster}) 50%, transparent)`;
    this.element.animate(
      [
        { transform: "translate(-50%, -50%) scaleY(0.15)", boxShadow: `0 0 0 0 ${colour}` },
        { transform: "translate(-50%, -50%)", offset: 0.3 },
        { boxShadow: "0 0 0 18px transparent" },
      ],
      { duration: 600, easing: "ease-out" },
    );
  }
}
