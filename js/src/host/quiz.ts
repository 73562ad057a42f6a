/** Initialises a page from exercises/form.py: a self-checking quiz, or homework to submit. */

import { createButton, h, setAttributes } from "../core/dom.ts";
import { type ExpectedAnswer, findFirstMistake, type Responses } from "../offline/quiz-grading.ts";
import { addEntryWarning, findUnreadableInputs } from "./entry-warnings.ts";

/** A quiz has `answers` and an `ending`, and homework has `handIn`. */
interface QuizSettings {
  key: string;
  answers?: ExpectedAnswer[];
  ending?: string;
  handIn?: { file: string; stamp: object };
}

type AnswerInput = HTMLInputElement | HTMLSelectElement;

const settings: QuizSettings = JSON.parse(document.getElementById("urmc-quiz")?.textContent ?? "");
const storageKey = `urmc-quiz-${settings.key}`;
const main = document.querySelector("main") as HTMLElement;
const findInputs = (container: Element) => [
  ...container.querySelectorAll<AnswerInput>("input, select"),
];
const inputs = findInputs(main);
const readResponses = (): Responses =>
  Object.fromEntries(inputs.map((input) => [input.id, input.value]));
const filterEmptyInputs = (candidates: AnswerInput[]) =>
  candidates.filter((input) => !input.value.trim());

function updateEchoedValues(): void {
  const responses = readResponses();
  for (const output of main.querySelectorAll<HTMLElement>("[data-echo]")) {
    output.textContent = responses[output.dataset.echo ?? ""].trim() || "?";
  }
}

/** Persist the responses in localStorage, or show a warning if it is unavailable. */
function enablePersistence(): void {
  try {
    const restoreResponses = () => {
      const savedResponses: Responses = JSON.parse(localStorage.getItem(storageKey) ?? "{}");
      for (const input of inputs) input.value = savedResponses[input.id] ?? "";
      updateEchoedValues();
    };
    restoreResponses();
    // Otherwise another tab would overwrite these responses with stale ones.
    addEventListener("storage", restoreResponses);
    main.addEventListener("input", () =>
      localStorage.setItem(storageKey, JSON.stringify(readResponses())),
    );
  } catch {
    main.prepend(h("p", { role: "status" }, "This browser will forget your work if you reload."));
  }
}

function toggleSign(input: HTMLInputElement): void {
  const text = input.value.trim();
  input.value = /^[-−]/.test(text) ? text.slice(1) : `-${text.replace(/^\+/, "")}`;
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Checking `fieldset` also checks all earlier inputs, because an error can propagate from them. */
function addCheckButtons(fieldset: HTMLElement, answers: ExpectedAnswer[]): void {
  const fieldsetInputs = findInputs(fieldset);
  const answersSoFar = answers.slice(
    0,
    answers.findIndex(({ box: inputId }) => inputId === fieldsetInputs.at(-1)?.id) + 1,
  );
  const status = h("div", { role: "status" });
  const revealButton = createButton(
    { hidden: true },
    () => checkResponses(true),
    "Show the answer",
  );

  function setStatus(text: string, isCorrect?: boolean) {
    status.textContent = text;
    setAttributes(status, { "data-right": isCorrect === undefined ? null : String(isCorrect) });
  }

  function checkResponses(shouldReveal: boolean) {
    const mistake = findFirstMistake(answersSoFar, readResponses());
    for (const input of inputs)
      setAttributes(input, { "aria-invalid": String(input.id === mistake?.inputId) });
    revealButton.hidden = !mistake?.message;
    const emptyCount = filterEmptyInputs(fieldsetInputs).length;
    if (mistake) {
      const mistakeFieldset = document.getElementById(mistake.inputId)?.closest("fieldset");
      const prefix =
        mistakeFieldset === fieldset
          ? ""
          : `Go back to ${mistakeFieldset?.firstElementChild?.textContent}. `;
      setStatus(prefix + (shouldReveal ? mistake.message : mistake.hint), false);
    } else if (emptyCount === fieldsetInputs.length)
      setStatus("There is nothing to check here yet.");
    else if (emptyCount) setStatus(`Right so far, with ${emptyCount} to go.`, true);
    else {
      const isFinished =
        answersSoFar.length === answers.length && !filterEmptyInputs(inputs).length;
      setStatus((isFinished && settings.ending) || "Right.", true);
    }
    status.scrollIntoView({ block: "nearest" });
  }

  function clearVerdict() {
    setStatus("");
    revealButton.hidden = true;
    for (const input of fieldsetInputs) input.removeAttribute("aria-invalid");
  }

  // The verdict is stale once any input that it covers changes, in this tab or another.
  main.addEventListener("input", ({ target }) => {
    if (answersSoFar.some(({ box: inputId }) => inputId === (target as Element).id)) clearVerdict();
  });
  addEventListener("storage", ({ key }) => key === storageKey && clearVerdict());
  fieldset.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target instanceof HTMLInputElement) checkResponses(false);
  });
  const checkButton = createButton({}, () => checkResponses(false), "Check");
  fieldset.append(h("div", { class: "actions" }, checkButton, revealButton), status);
}

function addSubmitButton({
  file: fileName,
  stamp: metadata,
}: NonNullable<QuizSettings["handIn"]>): void {
  const status = h("div", { role: "status" });

  function downloadResponses({ detail }: MouseEvent) {
    if (detail > 1) return; // the second click of a double click
    const contents = JSON.stringify({
      ...metadata,
      saved: new Date().toISOString(),
      answers: readResponses(),
    });
    const href = `data:application/json;charset=utf-8,${encodeURIComponent(contents)}`;
    h("a", { href, download: fileName }).click();
    const filledCount = inputs.length - filterEmptyInputs(inputs).length;
    const unreadableLabels = findUnreadableInputs(main).map((input) => input.ariaLabel);
    status.textContent = unreadableLabels.length
      ? `Saved ${fileName}, but these boxes cannot be marked: ${unreadableLabels.join("; ")}. Correct them, and save again.`
      : `Hand in ${fileName} from your downloads. It has ${filledCount} of the ${inputs.length} answers.`;
    setAttributes(status, { "data-right": unreadableLabels.length > 0 && "false" });
    status.scrollIntoView({ block: "nearest" });
  }

  main.addEventListener("input", () => status.replaceChildren());
  main.append(
    h("div", { class: "actions" }, createButton({}, downloadResponses, "Save my answers")),
    status,
  );
}

updateEchoedValues();
enablePersistence();
main.addEventListener("input", updateEchoedValues);
for (const signButton of main.querySelectorAll("[data-sign]")) {
  signButton.addEventListener("click", () =>
    toggleSign(signButton.previousElementSibling as HTMLInputElement),
  );
}
const { answers, handIn } = settings;
if (answers)
  for (const fieldset of main.querySelectorAll("fieldset")) addCheckButtons(fieldset, answers);
if (handIn) {
  for (const fieldset of main.querySelectorAll("fieldset")) addEntryWarning(fieldset);
  addSubmitButton(handIn);
}
