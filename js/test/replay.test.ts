import { describe, expect, test } from "vitest";
import { sampleEvenly } from "../src/data/math.ts";
import {
  formatExact,
  formatFixed,
  formatSigned,
  formatWeightChange,
} from "../src/data/number-format.ts";
import { rankScores } from "../src/data/objects.ts";
import { easeAttraction, easeOutCubic, easeRepulsion } from "../src/field/easing.ts";
import { chooseLabelSides } from "../src/field/label-placement.ts";
import { Quiz } from "../src/lesson/quiz.ts";

test("ties get the minimum rank, transitively, and NaN scores get a NaN rank", () => {
  const scores = Float64Array.of(5, 9, Number.NaN, 5.4, 1, 4.6);
  expect([...rankScores(scores, 0.5)]).toEqual([2, 1, Number.NaN, 2, 5, 2]);
  expect([...rankScores(scores, 0)]).toEqual([3, 1, Number.NaN, 2, 5, 4]);
});

describe("numeric utilities", () => {
  test("zero has no sign, even with rounding noise", () => {
    expect([formatSigned(-1e-17), formatSigned(0.004), formatFixed(-1.5)]).toEqual([
      "0.00",
      "+0.00",
      "−1.50",
    ]);
  });
  test("formatExact preserves the input precision", () => {
    expect([formatExact(0.1 + 0.2), formatExact(-30469), formatExact(1e200)]).toEqual([
      "0.3",
      "−30469",
      "1e+200",
    ]);
  });
  test("formatWeightChange uses ≈ when the rounded terms do not add up", () => {
    expect(formatWeightChange(-0.8, -1.16)).toBe("−0.80 − 0.36 = −1.16");
    expect(formatWeightChange(0.704, 0.818)).toBe("0.70 + 0.11 ≈ +0.82");
  });
  test("sampleEvenly includes the first and last items", () => {
    expect(sampleEvenly([1, 2, 3, 4, 5, 6, 7], 3)).toEqual([1, 4, 7]);
  });
});

test("easings map 0 to 0 and 1 to 1; attraction accelerates and repulsion decelerates", () => {
  for (const easing of [easeAttraction, easeRepulsion, easeOutCubic]) {
    expect(easing(0)).toBeCloseTo(0);
    expect(easing(1)).toBeCloseTo(1);
  }
  expect(easeAttraction(0.3)).toBeLessThan(0.3);
  expect(easeRepulsion(0.3)).toBeGreaterThan(0.7);
});

test("a label uses its preferred side, then the opposite side, and is otherwise hidden", () => {
  const createAnchor = (y: number) => ({
    x: 100,
    y,
    labelWidth: 50,
    preferredSide: 1,
    isRequired: false,
  });
  expect(
    chooseLabelSides(
      [createAnchor(0), createAnchor(4), createAnchor(8), createAnchor(30)],
      300,
      3,
      12,
    ),
  ).toEqual([1, -1, 0, 1]);
  expect(chooseLabelSides([createAnchor(0)], 120, 3, 12)).toEqual([-1]);
});

test("a quiz retries missed steps, and removes one that is answered correctly", () => {
  const quiz = new Quiz([1, 2, 4]);
  for (const isCorrect of [true, false, false]) {
    quiz.recordResult(isCorrect);
    quiz.move(1);
  }
  expect([quiz.step, quiz.missedSteps]).toEqual([undefined, [2, 4]]);
  quiz.retryMissedSteps();
  quiz.recordResult(true);
  quiz.move(1);
  expect([quiz.step, quiz.missedSteps, quiz.answeredCount]).toEqual([4, [4], 3]);
});
