/** The stage tabs and their keyboard navigation. */

import { createButton, generateUniqueId, h, setAttributes } from "../core/dom.ts";
import { bindKeys, bindPresenterKeys } from "../core/keyboard.ts";
import type { Stage } from "../core/state.ts";
import type { App, ViewFactory } from "../core/store.ts";

export function createTabs(
  app: App,
  views: Partial<Record<Stage, ViewFactory>>,
): [HTMLElement, HTMLElement] {
  const stages = Object.keys(views) as Stage[];
  const id = generateUniqueId();
  const buttons = stages.map((stage) =>
    createButton(
      { role: "tab", id: `${id}-${stages.indexOf(stage)}`, "aria-controls": id },
      (event) => {
        app.set({ stage });
        // After a pointer click, send the arrow and space keys to the stage instead of the tab
        // list.
        if (event.detail) app.root.focus({ preventScroll: true });
      },
      stage,
    ),
  );
  const tabList = h(
    "div",
    { role: "tablist", "aria-label": "Stages", "data-arrows": true },
    ...buttons,
  );
  const panel = h("div", { role: "tabpanel", id });

  function switchStage(direction: number, shouldWrap = false) {
    const nextIndex = stages.indexOf(app.state.stage) + direction;
    const stage = shouldWrap ? stages.at(nextIndex % stages.length) : stages[nextIndex];
    if (stage) app.set({ stage });
  }
  tabList.addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    switchStage(direction, true);
    buttons[stages.indexOf(app.state.stage)].focus();
  });
  bindPresenterKeys(app, switchStage, true);
  bindKeys(app, { " ": () => switchStage(1) }, true);

  app.watch(["stage"], (state) => {
    for (const [index, stage] of stages.entries()) {
      const isSelected = stage === state.stage;
      setAttributes(buttons[index], {
        "aria-selected": String(isSelected),
        tabindex: isSelected ? 0 : -1,
      });
    }
    setAttributes(panel, { "aria-labelledby": `${id}-${stages.indexOf(state.stage)}` });
  });
  return [
    tabList,
    app.mount(panel, ["stage"], (scopedApp) => views[scopedApp.state.stage]?.(scopedApp) ?? null),
  ];
}
