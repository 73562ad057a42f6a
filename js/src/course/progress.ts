/** The student's progress, which is kept in localStorage and shared between tabs. */

const STORAGE_KEY = "urmc-course";

export interface ChapterProgress {
  isTaskDone?: boolean;
  /** The index of the answer that was chosen last. */
  answerIndex?: number;
}

export class ProgressStore {
  private progressByChapter: Record<string, ChapterProgress> = {};

  /** `onStorageError` is called if the browser cannot keep the progress across a reload. */
  constructor(
    private readonly onChange: () => void,
    private readonly onStorageError: () => void,
  ) {
    this.load();
    addEventListener("storage", () => {
      this.load();
      onChange();
    });
  }

  getProgress(chapterId: string): ChapterProgress {
    return this.progressByChapter[chapterId] ?? {};
  }

  updateProgress(chapterId: string, changes: ChapterProgress): void {
    this.progressByChapter[chapterId] = { ...this.getProgress(chapterId), ...changes };
    this.save();
  }

  clear(): void {
    this.progressByChapter = {};
    this.save();
  }

  private load(): void {
    try {
      this.progressByChapter = { ...JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") };
    } catch {
      this.onStorageError();
    }
  }

  private save(): void {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.progressByChapter));
    } catch {
      this.onStorageError();
    }
    this.onChange();
  }
}
