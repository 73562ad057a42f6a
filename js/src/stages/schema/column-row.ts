/** One column's row in the schema editor. */

import {
  createBidiText,
  createSelect,
  createSvg,
  createWrappableText,
  h,
  setAttributes,
} from "../../core/dom.ts";
import type { App } from "../../core/store.ts";
import type { Attribute, Role, SchemaColumn } from "../../rpc/protocol.ts";
import { requestChange } from "../../rpc/requests.ts";
import { DirectionButtons } from "../../whatif/direction-buttons.ts";

const BAR_WIDTH = 6;
const HISTOGRAM_HEIGHT = 20;
/** The height of a bin with one value, which would otherwise be invisible beside a full bin. */
const MIN_BAR_HEIGHT = 1.5;

function createHistogram({ histogram, summary }: SchemaColumn): SVGElement {
  const maxCount = Math.max(...histogram);
  const bars = histogram.map((count, bin) => {
    const height = count && Math.max(MIN_BAR_HEIGHT, (HISTOGRAM_HEIGHT * count) / maxCount);
    return `M${bin * BAR_WIDTH} ${HISTOGRAM_HEIGHT}v${-height}h${BAR_WIDTH - 1}v${height}z`;
  });
  const viewBox = `0 0 ${histogram.length * BAR_WIDTH} ${HISTOGRAM_HEIGHT}`;
  return createSvg(
    "svg",
    { viewBox, role: "img", "aria-label": summary, preserveAspectRatio: "none" },
    createSvg("path", { d: bars.join("") }),
  );
}

export class ColumnRow {
  readonly element: HTMLElement;
  /** The focusable elements: the name, the role menu and the direction buttons. */
  readonly controls: HTMLElement[];
  private readonly roleMenu: HTMLSelectElement;
  private readonly directionButtons: DirectionButtons;
  private readonly valuesCell = h("div", { role: "cell", class: "urmc-column-values" });
  private readonly reasonCell = h("div", { role: "cell", class: "urmc-column-reason" });
  private column: SchemaColumn | undefined;
  private role: Role = "ignored";

  constructor(
    private readonly app: App,
    readonly name: string,
  ) {
    this.roleMenu = createSelect(`Role of ${name}`, [], async (role) => {
      const wasApplied = await requestChange(app, "set_role", { column: name, role: role as Role });
      if (!wasApplied) this.roleMenu.value = this.role;
    });
    this.directionButtons = new DirectionButtons(name, (direction) =>
      requestChange(app, "set_direction", { attribute: name, direction }),
    );
    const nameCell = h(
      "div",
      { role: "rowheader", tabindex: -1, title: name },
      createWrappableText(name),
    );
    this.controls = [nameCell, this.roleMenu, ...this.directionButtons.elements];
    this.element = h(
      "div",
      { role: "row", "data-column": name },
      nameCell,
      this.valuesCell,
      h("div", { role: "cell", class: "urmc-column-role" }, this.roleMenu),
      h("div", { role: "cell", class: "urmc-column-direction" }, ...this.directionButtons.elements),
      this.reasonCell,
    );
  }

  get isUncertain(): boolean {
    return this.element.hasAttribute("data-uncertain");
  }

  /** `attribute` is undefined for a column that cannot be enabled without reading the table again. */
  update(column: SchemaColumn, attribute: Attribute | undefined, rewardedSign: number): void {
    if (column !== this.column) this.renderColumn(column);
    this.role = attribute?.on ? "attribute" : (column.label_role ?? "ignored");
    const disabledReason = this.app.backend.getUnavailableReason("set_role");
    const isInferred = this.role === column.inferred_role;
    this.roleMenu.value = this.role;
    setAttributes(this.roleMenu, { disabled: disabledReason !== null, title: disabledReason });
    this.directionButtons.update(attribute?.direction ?? 0, rewardedSign, disabledReason);
    for (const button of this.directionButtons.elements) button.hidden = !attribute?.on;
    const exclusionReason = attribute?.on && attribute.exclusion_reason;
    const reason = isInferred ? column.reason : "your choice";
    const text = exclusionReason ? `not ranked on: ${exclusionReason}` : reason;
    if (this.reasonCell.textContent !== text) this.reasonCell.textContent = text;
    this.reasonCell.title = text;
    setAttributes(this.element, {
      "data-role": this.role,
      "data-uncertain": isInferred && column.uncertain,
    });
  }

  private renderColumn(column: SchemaColumn): void {
    this.column = column;
    const roles = ["label", ...(column.is_time ? ["time"] : []), "attribute", "ignored"];
    this.roleMenu.replaceChildren(...roles.map((value) => h("option", { value }, value)));
    this.valuesCell.title = column.summary;
    this.valuesCell.replaceChildren(
      column.histogram.length ? createHistogram(column) : createBidiText(column.summary),
    );
  }
}
