/** The field: one pole per attribute, positioned by its weight between the two clusters. */

import { enableRovingTabIndex, h, setAttributes } from "../core/dom.ts";
import { applySelectionClick, getCurrentTransition, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import type { Transition } from "../data/timeline.ts";
import { FieldBackground } from "./background.ts";
import {
  animate,
  type EasingFunction,
  easeAttraction,
  easeOutCubic,
  easeRepulsion,
} from "./easing.ts";
import { computeFieldHeight, MAX_DETAILED_ATTRIBUTES } from "./geometry.ts";
import { FieldLayout, type RowAssignment } from "./layout.ts";
import { Pole } from "./pole.ts";

const STEP_TRANSITION_MS = 800;
const JUMP_TRANSITION_MS = 280;
/** Steps less than this far apart are treated as scrubbing, and are drawn without animation. */
const SCRUB_THRESHOLD_MS = 90;
const MIN_FIELD_LINE_LENGTH = 23;

/** Return the attributes to highlight. For a sweep, that is the one common to all its pairs. */
export function getActivePoles({ kind, pairs: [pair] }: Transition, flipped: number[]): number[] {
  if (kind === "turn") return flipped.length <= MAX_DETAILED_ATTRIBUTES ? flipped : [];
  if (kind === "start") return [];
  return kind === "sweep" ? [pair.first] : [pair.first, pair.second];
}

export class Field {
  private readonly background = new FieldBackground();
  private readonly poleContainer = h("div", { class: "urmc-poles" });
  readonly element = h(
    "div",
    { class: "urmc-field", role: "group", "aria-label": "Attributes as magnetic poles" },
    ...this.background.layers,
    this.poleContainer,
  );
  private poles: Pole[] = [];
  private layout!: FieldLayout;
  private renderedState: State | undefined;
  private lastStepTime = Number.NEGATIVE_INFINITY;
  private lastRankingTime = Number.NEGATIVE_INFINITY;
  private cancelAnimation = () => {};

  /** `rowNames` lists the rows if they have controls beside them. A row may have no pole. */
  constructor(
    private readonly app: App,
    private rowNames?: string[],
  ) {
    enableRovingTabIndex(this.poleContainer, () => this.poles.map((pole) => pole.element));
    app.watch(
      ["timeline", "step", "stepUnit", "isAwaitingPrediction", "selectedAttributes"],
      (state) => this.handleStateChange(state),
    );
    app.onResize(this.element, (width, height) => {
      const { geometry } = this.layout;
      const [widthChange, heightChange] = [width - geometry.width, height - geometry.height].map(
        Math.abs,
      );
      if (widthChange < 1 && heightChange < 1) return;
      this.updateLayout(width, height);
      // A new ranking can resize the field while its poles are still animating.
      this.animatePoles(
        performance.now() - this.lastRankingTime < STEP_TRANSITION_MS ? STEP_TRANSITION_MS : 0,
        easeOutCubic,
      );
    });
    app.onDispose(() => this.cancelAnimation());
  }

  /** Reorder the rows to match `rowNames`, and animate the poles to them. */
  setRowOrder(rowNames: string[]): void {
    const previousAssignment = JSON.stringify(this.getRowAssignment());
    this.rowNames = rowNames;
    // If a timeline change is pending, `handleStateChange` will lay out the new rows.
    if (
      this.renderedState?.timeline !== this.app.state.timeline ||
      JSON.stringify(this.getRowAssignment()) === previousAssignment
    )
      return;
    this.updateLayout(this.layout.geometry.width, this.layout.geometry.height);
    this.animatePoles(JUMP_TRANSITION_MS, easeOutCubic);
  }

  private getRowAssignment(): RowAssignment | undefined {
    const { rowNames } = this;
    const { names } = this.app.state.timeline;
    return (
      rowNames && {
        rowCount: rowNames.length,
        rowIndices: names.map((name) => rowNames.indexOf(name)),
      }
    );
  }

  private handleStateChange(state: State): void {
    const previousState = this.renderedState;
    this.renderedState = state;
    if (state.timeline !== previousState?.timeline) {
      this.updatePoles(state.timeline.names);
      // Reuse the last size, because measuring forces a layout; `onResize` reports any change.
      const keepsHeight =
        previousState &&
        (this.rowNames || state.timeline.names.length === previousState.timeline.names.length);
      if (previousState) this.lastRankingTime = performance.now();
      this.updateLayout(
        previousState ? this.layout.geometry.width : 640,
        keepsHeight ? this.layout.geometry.height : 0,
      );
      this.animatePoles(previousState ? STEP_TRANSITION_MS : 0, easeOutCubic);
      return;
    }
    const { fromStep, pairs } = getCurrentTransition(state);
    const isScrubbing = performance.now() - this.lastStepTime < SCRUB_THRESHOLD_MS;
    this.lastStepTime = performance.now();
    if (isScrubbing && state.step !== previousState.step) this.animatePoles(0, easeOutCubic);
    else if (fromStep !== previousState.step || state.step === previousState.step)
      this.animatePoles(JUMP_TRANSITION_MS, easeOutCubic);
    else {
      const easing =
        pairs.length !== 1 ? easeOutCubic : pairs[0].rule.attracts ? easeAttraction : easeRepulsion;
      this.animatePoles(STEP_TRANSITION_MS / Math.max(1, state.speed), easing);
    }
  }

  /** Reuse the poles of attributes that remain in the new ranking, so that they can be animated. */
  private updatePoles(names: string[]): void {
    const previousPoles = [...this.poles];
    this.poles = names.map((name) => {
      const previousIndex = previousPoles.findIndex((pole) => pole.name === name);
      if (previousIndex >= 0) return previousPoles.splice(previousIndex, 1)[0];
      const pole = new Pole(name, (event) => {
        const selectedAttributes = applySelectionClick(
          this.app.state.selectedAttributes,
          this.poles.indexOf(pole),
          event,
        );
        this.app.set({ selectedAttributes });
      });
      return pole;
    });
    for (const [index, { element }] of this.poles.entries()) element.tabIndex = index ? -1 : 0;
    this.poleContainer.replaceChildren(...this.poles.map((pole) => pole.element));
    this.element.style.setProperty("--urmc-height", `${computeFieldHeight(names.length)}px`);
  }

  private updateLayout(width: number, height: number): void {
    const layout = new FieldLayout(this.app.state.timeline, width, height, this.getRowAssignment());
    this.layout = layout;
    this.background.drawAxis(layout.geometry);
    this.element.dataset.style = layout.style;
    this.element.style.setProperty("--urmc-name", `${layout.maxNameWidth}px`);
    this.element.style.setProperty("--urmc-dot", `${2 * layout.radius}px`);
    this.element.style.setProperty("--urmc-row-height", `${layout.geometry.rowHeight}px`);
  }

  private animatePoles(durationMs: number, easing: EasingFunction): void {
    const { timeline, step, selectedAttributes } = this.app.state;
    const { poles, layout, background } = this;
    const weights = timeline.getWeights(step);
    const transition = getCurrentTransition(this.app.state);
    const activePoles = getActivePoles(transition, timeline.data.flipped);
    const highlightedPoles = new Set([...activePoles, ...selectedAttributes]);
    const labelSides = layout.computeLabelSides(weights, highlightedPoles);
    for (const [attribute, pole] of poles.entries()) {
      const weight = weights[attribute];
      pole.updateAttributes(
        weight,
        timeline.isPositive(weight),
        selectedAttributes.includes(attribute),
      );
      setAttributes(pole.element, {
        "data-lead": activePoles.includes(attribute),
        "data-letter": transition.pairs.length === 1 && "ab"[activePoles.indexOf(attribute)],
        "data-label": ["left", "none", "right"][labelSides[attribute] + 1],
      });
    }
    const visiblePairs = transition.kind === "ask" ? [] : transition.pairs;
    background.setForceLabel(
      transition.kind === "sweep" ? undefined : transition.pairs[0],
      transition.kind === "ask",
    );
    background.drawShifts(
      visiblePairs.length
        ? layout.computeShifts(timeline.getWeights(transition.fromStep), weights, labelSides)
        : [],
    );

    const trajectories = poles.map((pole, attribute) => {
      const weight = weights[attribute];
      const end = { x: layout.geometry.weightToX(weight), y: layout.getPoleY(attribute), weight };
      return { pole, end, start: pole.isPositive === undefined ? end : { ...pole.position } };
    });
    // Omit the field lines between poles that nearly touch, where they would be illegible.
    const linePairs = visiblePairs.filter(({ first, second }) => {
      const [firstEnd, secondEnd] = [trajectories[first].end, trajectories[second].end];
      return (
        !this.rowNames ||
        Math.hypot(firstEnd.x - secondEnd.x, firstEnd.y - secondEnd.y) > MIN_FIELD_LINE_LENGTH
      );
    });
    const isDotStyle = layout.style === "dots";
    const hasManyPoles = poles.length > MAX_DETAILED_ATTRIBUTES;
    this.cancelAnimation();
    this.cancelAnimation = animate(durationMs, (time) => {
      const progress = time < 1 ? easing(time) : 1;
      for (const [attribute, { pole, start, end }] of trajectories.entries()) {
        const interpolate = (key: keyof typeof end, fraction: number) =>
          end[key] + (start[key] - end[key]) * (1 - fraction);
        // The position may overshoot, but the displayed weight must not.
        const weight = interpolate("weight", Math.min(1, progress));
        // With many poles, animate the displayed weight only for the highlighted ones.
        const animatesValue = !hasManyPoles || highlightedPoles.has(attribute);
        const displayedWeight = animatesValue ? weight : end.weight;
        pole.draw(
          interpolate("x", progress),
          interpolate("y", progress),
          displayedWeight,
          animatesValue || !isDotStyle,
        );
        pole.setCluster(timeline.isPositive(displayedWeight), time < 1 && animatesValue);
      }
      background.draw(poles, linePairs, layout.getPoleWidth(activePoles[0] ?? 0), time);
    });
  }
}
