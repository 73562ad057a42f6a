/** The state of Predict mode: the queue of steps to ask about, and the results. */

export class Quiz {
  /** For each answered step, whether the latest answer was correct. */
  private readonly results = new Map<number, boolean>();
  private queue: number[];
  private queueIndex = 0;

  constructor(private readonly steps: number[]) {
    this.queue = steps;
  }

  /** The current question's step, or undefined at the end of the queue. */
  get step(): number | undefined {
    return this.queue[this.queueIndex];
  }

  get answeredCount(): number {
    return this.results.size;
  }

  get missedSteps(): number[] {
    return this.steps.filter((step) => this.results.get(step) === false);
  }

  recordResult(isCorrect: boolean): void {
    if (this.step !== undefined) this.results.set(this.step, isCorrect);
  }

  move(direction: 1 | -1): void {
    this.queueIndex = Math.max(0, Math.min(this.queue.length, this.queueIndex + direction));
  }

  /** Continue from the first step after `step`, keeping the results. */
  resumeAfter(step: number): void {
    this.queue = this.steps;
    this.queueIndex = this.steps.filter((quizStep) => quizStep <= step).length;
  }

  get isAtStart(): boolean {
    return this.queueIndex === 0;
  }

  /**
   * Resume the quiz with the timeline at `step`. If no question follows `step`, start from the
   * first question, unless the quiz is already finished.
   */
  syncToStep(step: number): void {
    if (this.step === undefined && this.steps.every((quizStep) => quizStep <= step)) return;
    if (this.step !== step + 1) this.resumeAfter(step);
    if (this.step === undefined) this.resumeAfter(0);
  }

  retryMissedSteps(): void {
    [this.queue, this.queueIndex] = [this.missedSteps, 0];
  }

  restart(): void {
    this.results.clear();
    this.resumeAfter(0);
  }
}
