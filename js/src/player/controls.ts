/** Play, pause, step, scrub and speed, by mouse and by keyboard. */

import { createButton, createSelect, createSvg, h, setAttributes } from "../core/dom.ts";
import { bindKeys, bindPresenterKeys } from "../core/keyboard.ts";
import { getAvailableStops, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { clamp, countBelow } from "../data/math.ts";
import { formatGrouped } from "../data/number-format.ts";
import type { StepUnit } from "../data/timeline.ts";

const STEP_INTERVAL_MS = 1800;
const SPEEDS = [0.5, 1, 2, 4, 16];
const ICON_PATHS = {
  first: "M2 2h2v12H2zM14 2v12L5 8z",
  previous: "M11 2.5 5.5 8l5.5 5.5-1.5 1.5L2.5 8l7-7z",
  play: "M3.5 1.5v13L14.5 8z",
  pause: "M3 2h3.5v12H3zM9.5 2H13v12H9.5z",
  next: "M5 2.5 10.5 8 5 13.5 6.5 15l7-7-7-7z",
  last: "M12 2h2v12h-2zM2 2v12l9-6z",
};

/** Return the stop that is `offset` stops after the current step, or before it if negative. */
function getRelativeStop(state: State, offset: number): number {
  const stops = getAvailableStops(state);
  const stopIndex = countBelow(stops, state.step);
  const isBetweenStops = stops[stopIndex] !== state.step && offset > 0;
  return stops[clamp(stopIndex + offset - Number(isBetweenStops), 0, stops.length - 1)];
}

function createPlayerActions(app: App) {
  const createSeekAction = (offset: number) => () =>
    app.set({ step: getRelativeStop(app.state, offset), isPlaying: false });
  const createSpeedAction = (offset: number) => () => {
    app.set({ speed: SPEEDS[SPEEDS.indexOf(app.state.speed) + offset] ?? app.state.speed });
  };
  function togglePlayback() {
    const { isPlaying, step, timeline } = app.state;
    if (isPlaying) app.set({ isPlaying: false });
    else
      app.set({
        isPlaying: true,
        step: step === timeline.lastStep ? 0 : getRelativeStop(app.state, 1),
      });
  }
  const [first, previous, next, last] = [-Infinity, -1, 1, Infinity].map(createSeekAction);
  return {
    first,
    previous,
    next,
    last,
    toggle: togglePlayback,
    slower: createSpeedAction(-1),
    faster: createSpeedAction(1),
  };
}

function schedulePlayback(app: App): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  app.watch(["isPlaying", "step", "speed"], ({ isPlaying, step, speed, timeline }) => {
    clearTimeout(timer);
    if (!isPlaying) return;
    if (step === timeline.lastStep) app.set({ isPlaying: false });
    else {
      const delayMs = (step ? STEP_INTERVAL_MS : STEP_INTERVAL_MS / 2) / speed;
      timer = setTimeout(() => app.set({ step: getRelativeStop(app.state, 1) }), delayMs);
    }
  });
  app.onDispose(() => {
    clearTimeout(timer);
    app.set({ isPlaying: false });
  });
}

function bindPlayerKeys(app: App, actions: ReturnType<typeof createPlayerActions>): void {
  const isPresentingStep = (step: number) => app.state.isPresenting && app.state.step === step;
  bindPresenterKeys(app, (direction) => {
    if (isPresentingStep(direction > 0 ? app.state.timeline.lastStep : 0)) return false;
    (direction > 0 ? actions.next : actions.previous)();
  });
  bindKeys(app, {
    Home: actions.first,
    End: actions.last,
    " ": actions.toggle,
    "-": actions.slower,
    "+": actions.faster,
    "=": actions.faster,
  });
}

function formatStepCounter({ timeline, step, stepUnit }: State): string {
  const stops = timeline.listStops(stepUnit);
  const sweepIndex = stepUnit === "sweep" ? stops.indexOf(step) : -1;
  if (sweepIndex >= 0)
    return `Sweep ${formatGrouped(sweepIndex)} of ${formatGrouped(stops.length - 1)}`;
  return `Step ${formatGrouped(step)} of ${formatGrouped(timeline.lastStep)}`;
}

export function createPlayer(app: App): HTMLElement {
  const actions = createPlayerActions(app);
  schedulePlayback(app);
  bindPlayerKeys(app, actions);

  function createControlButton(
    name: string,
    shortcut: string,
    icon: keyof typeof ICON_PATHS,
    onClick: () => void,
  ) {
    const iconElement = createSvg(
      "svg",
      { viewBox: "0 0 16 16", "aria-hidden": "true" },
      createSvg("path", { d: ICON_PATHS[icon] }),
    );
    return createButton(
      { "aria-label": name, title: `${name} (${shortcut})`, "data-icon": icon },
      onClick,
      iconElement,
    );
  }
  const playButton = createControlButton("Play", "space", "play", actions.toggle);
  app.watch(["isPlaying"], ({ isPlaying }) => {
    const name = isPlaying ? "Pause" : "Play";
    setAttributes(playButton, { "aria-label": name, title: `${name} (space)` });
    playButton
      .querySelector("path")
      ?.setAttribute("d", isPlaying ? ICON_PATHS.pause : ICON_PATHS.play);
  });

  const slider = h("input", { type: "range", min: 0, "aria-label": "Step" });
  slider.addEventListener("input", () => {
    app.set({
      step: getAvailableStops(app.state)[slider.valueAsNumber],
      isPlaying: false,
      isScrubbing: true,
    });
  });
  slider.addEventListener("change", () => app.set({ isScrubbing: false }));
  const counter = h("span", { class: "urmc-counter" });
  app.watch(["timeline", "step", "stepUnit", "isLive", "objects", "stepObjects"], (state) => {
    const stops = getAvailableStops(state);
    const [stopIndex, maxIndex] = [countBelow(stops, state.step), stops.length - 1];
    counter.textContent = formatStepCounter(state);
    counter.style.minWidth = `${formatStepCounter({ ...state, step: state.timeline.lastStep }).length}ch`;
    setAttributes(slider, { max: maxIndex, "aria-valuetext": counter.textContent });
    slider.valueAsNumber = stopIndex;
    slider.style.setProperty("--urmc-done", String(stopIndex / maxIndex));
  });

  const stepUnitOptions: [StepUnit, string][] = [
    ["pair", "By pair"],
    ["sweep", "By sweep"],
  ];
  const stepUnitSelect = createSelect("Move by", stepUnitOptions, (value) =>
    app.set({ stepUnit: value as StepUnit }),
  );
  const speedOptions = SPEEDS.map((speed): [string, string] => [`${speed}`, `${speed}×`]);
  const speedSelect = createSelect("Speed", speedOptions, (value) =>
    app.set({ speed: Number(value) }),
  );
  const selectGroup = h("div", { class: "urmc-pace" }, stepUnitSelect, speedSelect);
  // After a selection by pointer, move the focus so that the arrow keys control playback again.
  let usedPointer = false;
  for (const type of ["pointerdown", "keydown"]) {
    selectGroup.addEventListener(type, () => {
      usedPointer = type === "pointerdown";
    });
  }
  selectGroup.addEventListener(
    "change",
    () => usedPointer && app.root.focus({ preventScroll: true }),
  );
  app.watch(["stepUnit", "speed"], (state) => {
    [stepUnitSelect.value, speedSelect.value] = [state.stepUnit, String(state.speed)];
  });

  return h(
    "div",
    { class: "urmc-player" },
    h(
      "div",
      { class: "urmc-transport" },
      createControlButton("First step", "Home", "first", actions.first),
      createControlButton("Previous step", "←", "previous", actions.previous),
      playButton,
      createControlButton("Next step", "→", "next", actions.next),
      createControlButton("Last step", "End", "last", actions.last),
    ),
    slider,
    counter,
    selectGroup,
  );
}
