/** One attribute's controls: a drag handle, a checkbox, an influence bar and direction buttons. */

import { createSvg, createWrappableText, h, setAttributes } from "../core/dom.ts";
import { formatPercent } from "../data/number-format.ts";
import type { Attribute, Direction } from "../rpc/protocol.ts";
import { DirectionButtons } from "./direction-buttons.ts";

export interface AttributeRowActions {
  toggleAttribute(name: string, isEnabled: boolean, isRangeSelection: boolean): void;
  setDirection(name: string, direction: Direction): void;
}

/** The final ranking's results for an attribute that it includes. */
export interface AttributeStatus {
  rewardedSign: number;
  influence: number;
  /** The largest influence of any attribute, which corresponds to a full bar. */
  maxInfluence: number;
}

/** For each kind of control, the reason that it is disabled, or null if it is enabled. */
export type DisabledReasons = Record<"move" | "toggle" | "direction", string | null>;

export class AttributeRow {
  readonly element: HTMLElement;
  /**
   * The reason that the attribute is excluded, if it is. Displayed in the field instead of a pole.
   */
  readonly exclusionReason = h("li");
  /** The focusable controls. The drag handle is at index 0. */
  readonly controls: HTMLElement[];
  private readonly dragHandle = h(
    "button",
    { type: "button", class: "urmc-grip" },
    createSvg(
      "svg",
      { viewBox: "0 0 10 14", "aria-hidden": "true" },
      createSvg("path", { d: "M3 2v11M7 2v11" }),
    ),
  );
  private readonly checkbox = h("input", { type: "checkbox" });
  private readonly influenceBar = h("span", { class: "urmc-influence" });
  private readonly directionButtons: DirectionButtons;

  constructor(
    readonly name: string,
    actions: AttributeRowActions,
  ) {
    this.dragHandle.ariaLabel = `Move ${name}`;
    this.checkbox.addEventListener("click", (event) => {
      if (event.detail > 1) event.preventDefault();
      else actions.toggleAttribute(name, this.checkbox.checked, event.shiftKey);
    });
    this.directionButtons = new DirectionButtons(name, (direction) =>
      actions.setDirection(name, direction),
    );
    const buttons = this.directionButtons.elements;
    this.controls = [this.dragHandle, this.checkbox, ...buttons];
    const labelElement = h("label", { title: name }, this.checkbox, createWrappableText(name));
    const children = [this.dragHandle, labelElement, this.influenceBar, ...buttons];
    this.element = h("li", { "data-attribute": name }, ...children);
  }

  update(
    { on: isEnabled, direction, exclusion_reason: exclusionReason }: Attribute,
    status: AttributeStatus | undefined,
    disabledReasons: DisabledReasons,
  ): void {
    const { dragHandle, checkbox, influenceBar } = this;
    const buildHintAttributes = (disabledReason: string | null, title: string | null) => ({
      "aria-disabled": disabledReason !== null && "true",
      title: disabledReason ?? title,
    });
    checkbox.checked = isEnabled;
    setAttributes(
      checkbox,
      buildHintAttributes(
        disabledReasons.toggle,
        exclusionReason && `Set aside: ${exclusionReason}`,
      ),
    );
    setAttributes(
      dragHandle,
      buildHintAttributes(disabledReasons.move, "Drag, or press the up or down arrow"),
    );
    const influenceText = status ? formatPercent(status.influence) : "";
    if (influenceBar.textContent !== influenceText) influenceBar.textContent = influenceText;
    setAttributes(influenceBar, {
      title: status && `${this.name} accounts for ${influenceText} of the spread in scores`,
      "data-cluster": (status?.rewardedSign ?? 0) < 0 ? "negative" : "positive",
    });
    influenceBar.style.setProperty(
      "--urmc-share",
      String(status ? status.influence / status.maxInfluence : 0),
    );
    this.directionButtons.update(direction, status?.rewardedSign ?? 0, disabledReasons.direction);
    if (this.exclusionReason.textContent !== (exclusionReason ?? ""))
      this.exclusionReason.textContent = exclusionReason;
  }
}
