/** The "lower" and "higher" buttons of one attribute. */

import { createButton, setAttributes } from "../core/dom.ts";
import type { Direction } from "../rpc/protocol.ts";

const BUTTON_SPECS = [
  { sign: -1, label: "lower", cluster: "negative" },
  { sign: 1, label: "higher", cluster: "positive" },
] as const;

export class DirectionButtons {
  readonly elements: HTMLElement[];
  private specifiedDirection: Direction = 0;

  constructor(name: string, setDirection: (direction: Direction) => void) {
    // Clicking the pressed button clears the direction. A double click's second click is ignored.
    this.elements = BUTTON_SPECS.map(({ sign, label, cluster }) =>
      createButton(
        {
          class: "urmc-direction-button",
          "data-cluster": cluster,
          "aria-label": `${label} ${name} is better`,
        },
        ({ detail }) => detail < 2 && setDirection(sign === this.specifiedDirection ? 0 : sign),
        label,
      ),
    );
  }

  update(direction: Direction, rewardedSign: number, disabledReason: string | null): void {
    this.specifiedDirection = direction;
    for (const [index, { sign, label }] of BUTTON_SPECS.entries()) {
      const isRewarded = rewardedSign === sign;
      const title = direction === sign ? "Stated. Press to let go" : `Say that ${label} is better`;
      setAttributes(this.elements[index], {
        "aria-disabled": disabledReason !== null && "true",
        title: disabledReason ?? (isRewarded && !direction ? `Rewarded now. ${title}` : title),
        "aria-pressed": String(direction === sign),
        "data-rewarded": isRewarded,
      });
    }
  }
}
