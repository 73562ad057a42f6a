/** Grades a quiz's inputs as Python's `check` does. All values and messages come from Python. */

/** Built by exercises/quiz.py. A `fault` has the placeholders {given} and {change}. */
export interface ExpectedAnswer {
  box: string;
  right: number | string;
  within?: number;
  /** [input ID, factor] terms: rounding errors in earlier inputs that may propagate to this one. */
  carries?: { terms: [string, number][]; within: number };
  hint: string;
  fault: string;
  /** For a weight: its previous value, and the values that common mistakes produce. */
  before?: number;
  slips?: { near: number; within: number; fault: string }[];
  /** For a rank: the error message for each choice. */
  choices?: Record<string, string>;
}

export type Responses = Record<string, string>;

export interface Mistake {
  inputId: string;
  hint: string;
  message: string;
}

/** Parse a student's input, accepting a decimal comma and a Unicode minus. NaN if it is invalid. */
export function parseNumber(text = ""): number {
  const normalizedText = text.trim().replace("−", "-").replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(normalizedText) ? Number(normalizedText) : Number.NaN;
}

/** Port of `format_number` in exercises/worked_steps.py. */
function formatNumber(number: number): string {
  return String(Number(number.toFixed(4))).replace("-", "−");
}

/** Return the first incorrect non-empty response, in the order of `answers`. */
export function findFirstMistake(
  answers: ExpectedAnswer[],
  responses: Responses,
): Mistake | undefined {
  const errors: Record<string, number> = {};
  for (const answer of answers) {
    const { box: inputId, right: expected, within: tolerance = 0, carries, hint } = answer;
    const text = responses[inputId]?.trim();
    if (!text) continue;
    if (typeof expected === "string") {
      if (text === expected) continue;
      return {
        inputId,
        hint,
        message: answer.choices?.[text] ?? answer.fault.replace("{given}", text),
      };
    }
    // A normalised value is a percentage.
    const actual = parseNumber(inputId.startsWith("normalized") ? text.replace(/%$/, "") : text);
    if (Number.isNaN(actual)) return { inputId, hint: `“${text}” is not a number.`, message: "" };
    errors[inputId] = actual - expected;
    const propagatedError = carries?.terms.reduce(
      (sum, [sourceId, factor]) => sum + factor * (errors[sourceId] ?? 0),
      0,
    );
    const isPropagated =
      carries && Math.abs(errors[inputId] - (propagatedError ?? 0)) <= carries.within;
    if (Math.abs(errors[inputId]) <= tolerance || isPropagated) continue;
    const knownMistake = answer.slips?.find(
      ({ near: mistakenValue, within: tolerance }) => Math.abs(actual - mistakenValue) <= tolerance,
    );
    const message = (knownMistake ?? answer).fault
      .replace("{given}", formatNumber(actual))
      .replace("{change}", formatNumber(Math.abs(actual - (answer.before ?? 0))));
    return { inputId, hint, message };
  }
  return undefined;
}
