/** The ordered list of attribute rows, with controls to toggle, reorder and set directions. */

import { h, setAttributes } from "../core/dom.ts";
import { canShowRewards, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { clamp } from "../data/math.ts";
import type { Attribute, Direction } from "../rpc/protocol.ts";
import { getErrorElement, requestChange } from "../rpc/requests.ts";
import { AttributeRow, type DisabledReasons } from "./attribute-row.ts";
import { enableDragReorder } from "./drag-reorder.ts";

const FIXED_ORDER_MESSAGE = "The strongest go first. Change the order under Rows, method.";

/** List the attributes, excluded columns last. Until `scenario` loads, use those of `timeline`. */
export function listAttributes({ timeline, scenario }: State): Attribute[] {
  const scenarioAttributes = scenario?.attributes ?? [];
  const byName = new Map(scenarioAttributes.map((attribute) => [attribute.name, attribute]));
  const rankedAttributes = timeline.names.map(
    (name, index): Attribute =>
      byName.get(name) ?? {
        name,
        on: true,
        direction: timeline.data.directions[index] as Direction,
        transform: null,
        exclusion_reason: null,
      },
  );
  const rankedSet = new Set(rankedAttributes);
  const isExcluded = (attribute: Attribute) =>
    attribute.exclusion_reason !== null && !rankedSet.has(attribute);
  const orderedAttributes = [
    ...scenarioAttributes.filter((attribute) => !isExcluded(attribute)),
    ...rankedAttributes.filter(({ name }) => !byName.has(name)),
    ...scenarioAttributes.filter(isExcluded),
  ];
  if (scenario?.settings.order !== "strongest") return orderedAttributes;
  return orderedAttributes.map((attribute) =>
    rankedSet.has(attribute) ? (rankedAttributes.shift() as Attribute) : attribute,
  );
}

export class AttributeList {
  readonly element = h("ul", { class: "urmc-field-rows", "aria-label": "Attributes, in order" });
  readonly exclusionReasons = h("ul", { class: "urmc-reasons", "aria-hidden": "true" });
  readonly liveRegion = h("span", { class: "urmc-visually-hidden", "aria-live": "polite" });
  private attributeRows: AttributeRow[] = [];
  private lastToggledName: string | undefined;

  /** `onReorder` receives the row names whenever their order may have changed. */
  constructor(
    private readonly app: App,
    private readonly onReorder: (names: string[]) => void,
  ) {
    const { element } = this;
    element.addEventListener("focusin", () => this.updateTabStops());
    element.addEventListener("keydown", (event) => this.handleKeyDown(event));
    enableDragReorder(app, element, (fromIndex, toIndex) => this.moveRow(fromIndex, toIndex));
    app.watch(["timeline", "scenario", "pendingCount", "connection"], () => this.updateRows());
    app.watch(
      ["timeline", "scenario", "selectedAttributes"],
      ({ timeline, selectedAttributes }) => {
        const selectedNames = selectedAttributes.map((index) => timeline.names[index]);
        for (const { name, element } of this.attributeRows) {
          setAttributes(element, { "data-selected": selectedNames.includes(name) });
        }
      },
    );
  }

  get rows(): readonly AttributeRow[] {
    return this.attributeRows;
  }

  private getDisabledReasons(attribute: string): DisabledReasons {
    const { backend, state } = this.app;
    const isOrderFixed = state.scenario?.settings.order === "strongest";
    return {
      move:
        backend.getUnavailableReason("move_attribute", { attribute }) ??
        (isOrderFixed ? FIXED_ORDER_MESSAGE : null),
      toggle: backend.getUnavailableReason("set_attributes_enabled", { attributes: [attribute] }),
      direction: backend.getUnavailableReason("set_direction", { attribute }),
    };
  }

  private updateRows(): void {
    const { state } = this.app;
    const { names, data } = state.timeline;
    const rowByName = new Map(this.attributeRows.map((row) => [row.name, row]));
    // While a change is pending, the controls are newer than the state, so do not overwrite them.
    if (state.pendingCount && names.every((name) => rowByName.has(name))) return;
    const maxInfluence = Math.max(...data.influence) || 1;
    const rows = listAttributes(state).map((attribute) => {
      const { name } = attribute;
      const row = rowByName.get(name) ?? this.createRow(name);
      const index = names.indexOf(name);
      const hasStatus = index >= 0 && canShowRewards(state);
      const status = hasStatus
        ? { rewardedSign: data.rewarded[index], influence: data.influence[index], maxInfluence }
        : undefined;
      row.update(
        index < 0 ? attribute : { ...attribute, exclusion_reason: null },
        status,
        this.getDisabledReasons(name),
      );
      return row;
    });
    this.reorderRows(rows);
  }

  private createRow(name: string): AttributeRow {
    return new AttributeRow(name, {
      toggleAttribute: (_, isEnabled, isRangeSelection) =>
        this.toggleAttribute(name, isEnabled, isRangeSelection),
      setDirection: (attribute, direction) =>
        requestChange(this.app, "set_direction", { attribute, direction }),
    });
  }

  /** Toggle `name`. If `isRangeSelection` (Shift), include all rows up to the last toggled one. */
  private async toggleAttribute(
    name: string,
    isEnabled: boolean,
    isRangeSelection: boolean,
  ): Promise<void> {
    const names = this.attributeRows.map((row) => row.name);
    const clickedIndex = names.indexOf(name);
    const previousIndex = names.indexOf(this.lastToggledName ?? name);
    const anchorIndex = isRangeSelection && previousIndex >= 0 ? previousIndex : clickedIndex;
    const attributes = names.slice(
      Math.min(clickedIndex, anchorIndex),
      Math.max(clickedIndex, anchorIndex) + 1,
    );
    this.lastToggledName = name;
    if (!(await requestChange(this.app, "set_attributes_enabled", { attributes, on: isEnabled })))
      this.updateRows();
  }

  private moveRow(fromIndex: number, requestedIndex: number): void {
    const toIndex = clamp(requestedIndex, 0, this.attributeRows.length - 1);
    const movedRow = this.attributeRows[fromIndex];
    const disabledReason = this.getDisabledReasons(movedRow.name).move;
    getErrorElement(this.app).textContent = disabledReason;
    if (disabledReason || toIndex === fromIndex) return;
    const rows = this.attributeRows.toSpliced(fromIndex, 1).toSpliced(toIndex, 0, movedRow);
    const nextRow = rows.slice(toIndex + 1).find((row) => !row.exclusionReason.textContent);
    requestChange(this.app, "move_attribute", {
      attribute: movedRow.name,
      before: nextRow?.name ?? null,
    });
    this.reorderRows(rows);
    movedRow.element.scrollIntoView({ block: "nearest" });
    this.liveRegion.textContent = `${movedRow.name}: place ${toIndex + 1} of ${rows.length}`;
  }

  /** Reorder the rows around the focused row, which would lose the focus if it were reinserted. */
  private reorderRows(rows: AttributeRow[]): void {
    const list = this.element;
    const isOrderUnchanged =
      rows.length === this.attributeRows.length &&
      rows.every((row, index) => row === this.attributeRows[index]);
    this.attributeRows = rows;
    if (!isOrderUnchanged) {
      const elements = rows.map((row) => row.element);
      const focusedIndex = elements.findIndex((element) => element.matches(":focus-within"));
      for (const child of [...list.children]) if (child !== elements[focusedIndex]) child.remove();
      list.prepend(...elements.slice(0, Math.max(0, focusedIndex)));
      list.append(...elements.slice(focusedIndex + 1));
      this.exclusionReasons.replaceChildren(...rows.map((row) => row.exclusionReason));
      this.updateTabStops();
    }
    this.onReorder(rows.map((row) => row.name));
  }

  /** Put only one row's controls in the tab order. The up and down arrows reach the other rows. */
  private updateTabStops(): void {
    const focusedRow = this.attributeRows.find(({ element }) => element.matches(":focus-within"));
    for (const row of this.attributeRows) {
      const tabindex = row === (focusedRow ?? this.attributeRows[0]) ? 0 : -1;
      for (const control of row.controls) setAttributes(control, { tabindex });
    }
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const target = event.target as HTMLElement;
    const index = this.attributeRows.findIndex(({ element }) => element.contains(target));
    if (!offset || index < 0) return;
    event.preventDefault();
    const controlIndex = this.attributeRows[index].controls.indexOf(target);
    if (controlIndex === 0)
      this.moveRow(index, index + offset * (event.shiftKey ? this.attributeRows.length : 1));
    else this.attributeRows[index + offset]?.controls[controlIndex].focus();
  }
}
