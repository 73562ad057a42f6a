/** Predict mode: the student predicts each pole's direction, then sees the step and its reason. */

import { createBidiText, createButton, h, setAttributes } from "../core/dom.ts";
import { bindKeys } from "../core/keyboard.ts";
import type { App } from "../core/store.ts";
import { createRange } from "../data/math.ts";
import { formatCount, formatSigned } from "../data/number-format.ts";
import type { Pair, Timeline } from "../data/timeline.ts";
import { createSpacers, renderStepDescription } from "../player/step-description.ts";
import { Quiz } from "./quiz.ts";

type MoveSign = 1 | -1;

// Preserves the score when the student switches to another stage and back.
const quizByTimeline = new WeakMap<Timeline, Quiz>();

export function createPredictView(app: App): HTMLElement {
  app.onDispose(() => app.set({ isAwaitingPrediction: false }));
  return app.mount(h("div"), ["timeline"], (scopedApp) => new PredictView(scopedApp).element);
}

function createQuestion(timeline: Timeline, { step, first, second, r }: Pair): HTMLElement {
  const weights = timeline.getWeights(step - 1);
  const formatPole = (attribute: number) => [
    createBidiText(timeline.names[attribute]),
    ` (${formatSigned(weights[attribute])})`,
  ];
  const children = [
    `Step ${step} of ${timeline.pairCount}. `,
    ...formatPole(first),
    " meets ",
    ...formatPole(second),
  ];
  return h(
    "p",
    { class: "urmc-sentence" },
    ...children,
    `, and r = ${formatSigned(r)}. Which way will each move?`,
  );
}

class PredictView {
  private readonly quiz: Quiz;
  private readonly statusElement = h("div", { role: "status" });
  private readonly choiceContainer = h("div", { class: "urmc-choices" });
  // Each action has its own button and position, so a double tap cannot trigger a second action.
  private readonly checkButton = createButton({ class: "urmc-button urmc-primary" }, () =>
    this.showAnswer(),
  );
  private readonly nextButton = createButton(
    { class: "urmc-button urmc-primary" },
    () => this.navigate(1),
    "Next",
  );
  private readonly retryButton = createButton({ class: "urmc-link" }, () =>
    this.updateQuiz(() => this.quiz.retryMissedSteps()),
  );
  private readonly restartButton = createButton(
    { class: "urmc-button" },
    () => this.updateQuiz(() => this.quiz.restart()),
    "Start again",
  );
  private readonly scoreLabel = h("span", { class: "urmc-tally" });
  readonly element: HTMLElement;
  private predictedSigns = [0, 0];
  private isSettingStep = false;

  constructor(private readonly app: App) {
    const { timeline, step } = app.state;
    const movingSteps = createRange(timeline.pairCount + 1).filter(
      (pairStep) => pairStep > 0 && timeline.data.r[pairStep - 1] !== 0,
    );
    this.quiz = quizByTimeline.get(timeline) ?? new Quiz(movingSteps);
    this.quiz.syncToStep(step);
    quizByTimeline.set(timeline, this.quiz);
    this.element = h(
      "div",
      { class: "urmc-predict" },
      h(
        "div",
        { class: "urmc-step-description" },
        this.statusElement,
        ...createSpacers(timeline, "Not quite. Both go the other way. Case A: "),
      ),
      this.choiceContainer,
      h("div", { class: "urmc-quiz-actions" }, this.checkButton, this.nextButton),
      h("div", { class: "urmc-quiz-status" }, this.retryButton, this.scoreLabel),
    );
    bindKeys(app, {
      ArrowLeft: () => this.handleArrowKey(-1),
      ArrowRight: () => this.handleArrowKey(1),
      PageUp: () => this.navigate(-1),
      PageDown: () => this.navigate(1),
      " ": () => this.navigate(1),
    });
    this.showQuestion();
    // Follow external step changes, from Python or from a click on a correlation.
    let previousStep = app.state.step;
    app.watch(["step"], (state) => {
      if (!this.isSettingStep && state.step !== previousStep)
        this.updateQuiz(() => this.quiz.resumeAfter(state.step - 1));
      previousStep = app.state.step;
    });
  }

  private updateQuiz(applyUpdate: () => void): void {
    applyUpdate();
    this.showQuestion();
  }

  /** Answer for the first pole that has no prediction. If there is none, reset or navigate. */
  private handleArrowKey(direction: MoveSign): boolean {
    const unansweredIndex = this.app.state.isAwaitingPrediction
      ? this.predictedSigns.indexOf(0)
      : -1;
    if (unansweredIndex >= 0) {
      this.setPrediction(unansweredIndex, direction);
      // With the focus on this button, Enter checks the answer.
      if (this.predictedSigns.every(Boolean)) this.checkButton.focus({ preventScroll: true });
    } else if (direction < 0 && this.app.state.isAwaitingPrediction) this.showQuestion();
    else return this.navigate(direction);
    return true;
  }

  /** Return false at either end of the quiz, so that the key switches the stage instead. */
  private navigate(direction: MoveSign): boolean {
    const { isAwaitingPrediction } = this.app.state;
    const isFinished = this.quiz.step === undefined;
    if (direction > 0 ? isFinished : this.quiz.isAtStart && (isAwaitingPrediction || isFinished))
      return false;
    if (direction > 0 && isAwaitingPrediction) this.showAnswer();
    else if (direction < 0 && !isFinished && !isAwaitingPrediction) this.showQuestion();
    else this.updateQuiz(() => this.quiz.move(direction));
    return true;
  }

  private showStep(step: number, isAwaitingPrediction: boolean, ...children: HTMLElement[]): void {
    this.isSettingStep = true;
    this.app.set({ step, isAwaitingPrediction, stepUnit: "pair" });
    this.isSettingStep = false;
    this.statusElement.replaceChildren(...children);
    this.checkButton.disabled = !isAwaitingPrediction;
    this.nextButton.disabled = isAwaitingPrediction || this.quiz.step === undefined;
    const { answeredCount, missedSteps } = this.quiz;
    this.scoreLabel.textContent = answeredCount
      ? `${answeredCount - missedSteps.length} of ${answeredCount} right`
      : "";
    this.retryButton.textContent = `Retry ${formatCount(missedSteps.length, "missed step")}`;
    this.retryButton.hidden = !missedSteps.length;
  }

  private showQuestion(): void {
    const { timeline } = this.app.state;
    const { step, answeredCount, missedSteps } = this.quiz;
    // Move the focus first: a focused button that is disabled blocks the presenter's key events.
    if (this.element.matches(":focus-within")) this.app.root.focus({ preventScroll: true });
    this.predictedSigns = [0, 0];
    this.checkButton.textContent = "Show me";
    if (step === undefined) {
      const score = `You predicted ${answeredCount - missedSteps.length} of ${formatCount(answeredCount, "step")}.`;
      const message = `That was the last. ${answeredCount ? score : ""}`;
      this.showStep(timeline.pairCount, false, h("p", { class: "urmc-sentence" }, message));
      this.choiceContainer.replaceChildren(this.restartButton);
    } else {
      const pair = timeline.getPair(step);
      this.showStep(step - 1, true, createQuestion(timeline, pair));
      this.choiceContainer.replaceChildren(
        this.createChoiceGroup(pair.first, 0),
        this.createChoiceGroup(pair.second, 1),
      );
    }
  }

  private createChoiceGroup(attribute: number, index: number): HTMLElement {
    const name = this.app.state.timeline.names[attribute];
    const buttons = ([-1, 1] as const).map((direction) => {
      const attributes = {
        class: "urmc-button",
        "aria-label": `${name} ${direction > 0 ? "up" : "down"}`,
      };
      return createButton(
        { ...attributes, "aria-pressed": "false", "data-direction": direction },
        () => this.setPrediction(index, direction),
        direction > 0 ? "Up →" : "← Down",
      );
    });
    return h(
      "div",
      { role: "group", "aria-label": name },
      createBidiText(name),
      ...buttons,
      h("b"),
    );
  }

  private setPrediction(index: number, direction: MoveSign): void {
    this.predictedSigns[index] = direction;
    for (const button of this.choiceContainer.children[index].querySelectorAll("button"))
      setAttributes(button, {
        "aria-pressed": `${Number(button.dataset.direction) === direction}`,
      });
    if (this.predictedSigns.every(Boolean)) this.checkButton.textContent = "Check";
  }

  private showAnswer(): void {
    const { timeline } = this.app.state;
    const { step, first, second, rule } = timeline.getPair(this.app.state.step + 1);
    const isCorrect = rule.moves.map(
      (direction, index) => direction === this.predictedSigns[index],
    );
    // An unanswered step is not recorded as missed, so that a lecturer can just show the answer.
    const isAnswered = this.predictedSigns.every(Boolean);
    if (isAnswered) this.quiz.recordResult(isCorrect.every(Boolean));
    const missedIndex = isCorrect.indexOf(false);
    const direction = rule.moves[missedIndex] > 0 ? "up" : "down";
    const correction = isCorrect.includes(true)
      ? [createBidiText(timeline.names[[first, second][missedIndex]] ?? ""), ` goes ${direction}.`]
      : ["Both go the other way."];
    const verdict = !isAnswered
      ? []
      : missedIndex < 0
        ? ["Right."]
        : ["Not quite. ", ...correction];
    const [sentence, sumsLine] = renderStepDescription(timeline, step, "pair");
    sentence.prepend(h("b", {}, ...verdict, ` Case ${rule.letter}: `));
    this.showStep(step, false, sentence, sumsLine);
    for (const [index, group] of [...this.choiceContainer.children].entries()) {
      for (const button of group.querySelectorAll("button")) button.disabled = true;
      if (isAnswered) group.lastElementChild?.append(isCorrect[index] ? "✓" : "✗");
    }
    this.nextButton.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }
}
