/** The entry point of the course: starts the chapters and figures of templates/course.html. */

import type { AnyModel } from "@anywidget/types";
import { h } from "../core/dom.ts";
import { createInitialState } from "../core/state.ts";
import { App } from "../core/store.ts";
import { watchTheme } from "../core/theme.ts";
import type { LessonData } from "../data/lesson-data.ts";
import { type ObjectsPayload, ObjectTableData } from "../data/objects.ts";
import { unpackPayload } from "../data/serialization.ts";
import { Timeline, type TimelineData } from "../data/timeline.ts";
import { OfflineBackend } from "../offline/backend.ts";
import { STYLES } from "../shell/styles.ts";
import { Chapter } from "./chapter.ts";
import type { Figure, FigureContext } from "./figure.ts";
import figureStyles from "./figures.css";
import { createCorrelationFigure, createForceFigure, createPointFigure } from "./pair-figures.ts";
import { ProgressStore } from "./progress.ts";
import {
  createLookupFigure,
  createNormalizationFigure,
  createWeightingFigure,
} from "./score-figures.ts";
import { createAgreementFigure, createComparisonFigure } from "./simulation-figures.ts";
import {
  createOrderFigure,
  createPlaybackFigure,
  createPredictionFigure,
} from "./sweep-figures.ts";

const FIGURE_FACTORIES: Record<string, (context: FigureContext<never>) => Figure> = {
  playback: createPlaybackFigure,
  weighting: createWeightingFigure,
  correlation: createCorrelationFigure,
  force: createForceFigure,
  prediction: createPredictionFigure,
  normalization: createNormalizationFigure,
  lookup: createLookupFigure,
  agreement: createAgreementFigure,
  comparison: createComparisonFigure,
  order: createOrderFigure,
  point: createPointFigure,
};

const getElement = (id: string) => document.getElementById(`course-${id}`) as HTMLElement;

async function loadTable(model: AnyModel, name: string): Promise<ObjectTableData> {
  const [timelineData, objectsData] = await Promise.all([
    unpackPayload<TimelineData>(model.get(`${name}_timeline`)),
    unpackPayload<ObjectsPayload>(model.get(`${name}_objects`)),
  ]);
  return new ObjectTableData(
    objectsData as ObjectsPayload,
    new Timeline(timelineData as TimelineData),
  );
}

async function mountFigure(
  root: HTMLElement,
  model: AnyModel,
  lessonData: LessonData | null,
  chapter?: Chapter,
): Promise<void> {
  const { figure: kind = "", table = "", options = "" } = root.dataset;
  const objects = await loadTable(model, table);
  const state = createInitialState({
    timeline: objects.timeline,
    objects,
    stepObjects: null,
    step: objects.timeline.lastStep,
    stepUnit: "pair",
    stage: "Magnetise",
    lessonData,
    selectedObjects: [],
    selectedAttributes: [],
  });
  const backend = new OfflineBackend(model, objects, () => app);
  const app: App = new App(
    { state, root, backend, watchers: new Set(), pendingRenders: new Set() },
    new AbortController().signal,
  );
  watchTheme(root, app.signal, (isDark) => app.set({ isDark }));
  const { children, demonstrate } = FIGURE_FACTORIES[kind]({
    app,
    objects,
    options: JSON.parse(options) as never,
    completeTask: () => chapter?.completeTask(),
  });
  root.append(...children);
  const demonstrateButton = chapter?.element.querySelector<HTMLElement>(".course-task button");
  if (demonstrate) demonstrateButton?.addEventListener("click", demonstrate);
  else demonstrateButton?.remove();
  await app.waitForRenders();
}

/** Keep the URL's fragment at the section in view, so that a reload returns to it. */
function trackScrollPosition(chapters: Chapter[]): void {
  history.scrollRestoration = "manual";
  document.getElementById(location.hash.slice(1))?.scrollIntoView({ behavior: "instant" });
  const observer = new IntersectionObserver(
    (entries) => {
      const section = entries.findLast((entry) => entry.isIntersecting)?.target;
      if (!section) return;
      history.replaceState(null, "", `#${section.id}`);
      for (const { element, link } of chapters)
        link.ariaCurrent = element === section ? "step" : null;
    },
    { rootMargin: "-40% 0px -59%" },
  );
  for (const section of document.querySelectorAll(".course > section")) observer.observe(section);
}

function startChapters(): Chapter[] {
  const store = new ProgressStore(renderProgress, () => {
    getElement("storage-warning").hidden = false;
  });
  const chapters = [...document.querySelectorAll<HTMLElement>(".course-chapter")].map(
    (element) => new Chapter(element, store),
  );
  function renderProgress() {
    for (const chapter of chapters) chapter.render();
    const completeCount = chapters.filter(({ isComplete }) => isComplete).length;
    const nextChapter = chapters.find(({ isComplete }) => !isComplete);
    for (const counter of document.querySelectorAll("[data-progress]"))
      counter.textContent = `${completeCount} of ${chapters.length}`;
    getElement("start").hidden = completeCount > 0;
    const resumeLink = getElement("resume") as HTMLAnchorElement;
    resumeLink.hidden = !completeCount;
    resumeLink.hash = nextChapter?.element.id ?? "summary";
  }
  getElement("contents").append(...chapters.map(({ link }) => h("li", {}, link)));
  getElement("segments").append(...chapters.map(({ segment }) => segment));
  getElement("reset").addEventListener("click", () => {
    store.clear();
    history.replaceState(null, "", "#introduction");
    location.reload();
  });
  renderProgress();
  return chapters;
}

export async function render({ model, el }: { model: AnyModel; el: HTMLElement }): Promise<void> {
  el.append(h("style", {}, STYLES, figureStyles));
  const lessonData = await unpackPayload<LessonData>(model.get("lesson"));
  const chapters = startChapters();
  const roots = [...el.querySelectorAll<HTMLElement>("[data-figure]")];
  await Promise.all(
    roots.map((root) =>
      mountFigure(
        root,
        model,
        lessonData,
        chapters.find(({ element }) => element.contains(root)),
      ),
    ),
  );
  trackScrollPosition(chapters);
  for (const root of roots) root.setAttribute("data-ready", "");
}
