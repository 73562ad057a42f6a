/** One chapter: a task, then a conclusion and a multiple-choice check that the task reveals. */

import { h, setAttributes } from "../core/dom.ts";
import type { ProgressStore } from "./progress.ts";

export class Chapter {
  readonly title: string;
  /** The chapter's entry in the table of contents, and its segment of the progress bar. */
  readonly link: HTMLAnchorElement;
  readonly segment = h("i");
  private readonly answerButtons: HTMLElement[];

  constructor(
    readonly element: HTMLElement,
    private readonly store: ProgressStore,
  ) {
    this.title = element.querySelector("h2")?.textContent ?? "";
    this.link = h("a", { href: `#${element.id}` }, this.title);
    this.answerButtons = [...element.querySelectorAll<HTMLElement>("[data-feedback]")];
    for (const [answerIndex, button] of this.answerButtons.entries())
      button.addEventListener("click", () => store.updateProgress(element.id, { answerIndex }));
  }

  get isComplete(): boolean {
    return this.chosenButton?.hasAttribute("data-correct") ?? false;
  }

  private get chosenButton(): HTMLElement | undefined {
    return this.answerButtons[this.store.getProgress(this.element.id).answerIndex ?? -1];
  }

  completeTask(): void {
    const { id } = this.element;
    if (!this.store.getProgress(id).isTaskDone) this.store.updateProgress(id, { isTaskDone: true });
  }

  render(): void {
    const { element, chosenButton, isComplete } = this;
    element.toggleAttribute(
      "data-task-done",
      Boolean(this.store.getProgress(element.id).isTaskDone),
    );
    for (const target of [element, this.link, this.segment])
      target.toggleAttribute("data-complete", isComplete);
    for (const button of this.answerButtons)
      setAttributes(button, { "aria-pressed": `${button === chosenButton}` });
    const feedbackElement = element.querySelector(".course-feedback") as HTMLElement;
    const feedback = chosenButton?.dataset.feedback ?? "";
    // Rewriting an unchanged live region would announce it again.
    if (feedbackElement.textContent !== feedback) feedbackElement.textContent = feedback;
  }
}
