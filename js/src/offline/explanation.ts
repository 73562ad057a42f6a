/** Explains an object's rank. Port of analysis/explanation.py and explanation_messages.py. */

import { formatOrdinal, formatSignificant } from "../data/number-format.ts";
import type { ObjectTableData } from "../data/objects.ts";
import { sumValues } from "./engine.ts";
import { formatList, formatTemplate } from "./messages.ts";
import { computeMeanAndRange, toOriginalUnits } from "./scales.ts";

export type ExplanationConfig = ObjectTableData["data"]["explanation"];

export interface Contribution {
  attribute: number;
  name: string;
  /** The subject's value, followed by the second object's if there is one. */
  values: { value: number; estimated: boolean }[];
  difference: number;
  /**
   * The change in value that would tie with the reference object. `relativeChange` is its fraction
   * of the attribute's range, scaled by 1e9.
   */
  requiredChange: number;
  relativeChange: number;
  isWithinRange: boolean;
}

export interface Explanation {
  /** The subject's name, followed by the second object's if there is one. */
  names: string[];
  referenceName: string;
  contributions: Contribution[];
  sentence: string;
}

const MAX_LISTED_ATTRIBUTES = 5;

/** Explain the first of one or two `rows`. Throws a RangeError if either is unranked. */
export function explainRank(objects: ObjectTableData, rows: number[]): Explanation {
  const { timeline, data } = objects;
  const { templates } = data.explanation;
  const { ranks, scores, weights } = objects.getStepRanks(timeline.lastStep);
  const { columnOrder } = timeline.data.offline;
  const formatObjectName = (row: number) =>
    /^[0-9]+$/.test(objects.labels[row])
      ? formatTemplate(templates.row, { label: objects.labels[row] })
      : objects.labels[row];

  function describeMissingValues(templateKey: string, row: number): string {
    const missingAttributes = columnOrder.filter((attribute) =>
      Number.isNaN(objects.getValue(row, attribute)),
    );
    const names = missingAttributes.map((attribute) => timeline.names[attribute]);
    const placeholders = {
      subject: formatObjectName(row),
      attributes: formatList(names, MAX_LISTED_ATTRIBUTES),
    };
    return missingAttributes.length ? formatTemplate(templates[templateKey], placeholders) : "";
  }

  for (const row of rows)
    if (!ranks[row]) throw new RangeError(describeMissingValues("unranked", row));
  const [subject, reference = findAdjacentObject(ranks, subject)] = rows;
  const scoreDifference =
    ranks[reference] === ranks[subject] ? 0 : scores[reference] - scores[subject];
  const scoreTolerance = timeline.data.tieTolerance * sumValues([...weights].map(Math.abs));
  const roundToZero = (points: number) => (Math.abs(points) > scoreTolerance ? points : 0);

  const contributions = columnOrder.map((attribute): Contribution => {
    const [mean, low, high] = computeMeanAndRange(objects, attribute);
    const [subjectValue, referenceValue = mean] = rows.map((row) =>
      objects.getNormalizedValue(row, attribute),
    );
    const values = rows.map((row) => getCellValue(objects, row, attribute));
    const weight = weights[attribute];
    const normalizedChange = scoreDifference / (weight || Number.NaN);
    const rangeTolerance = timeline.data.zeroTolerance * (high - low);
    const isWithinRange =
      subjectValue + normalizedChange >= low - rangeTolerance &&
      subjectValue + normalizedChange <= high + rangeTolerance;
    const { caps, transform, ranked } = data.preprocessing[attribute];
    let requiredChange = (normalizedChange / 100) * data.scales[attribute];
    if (scoreDifference && (caps || transform || ranked)) {
      requiredChange =
        toOriginalUnits(objects, attribute, subjectValue + normalizedChange) - values[0].value;
      if (((caps || ranked) && !isWithinRange) || !Number.isFinite(requiredChange))
        requiredChange = Number.NaN;
    }
    const difference = roundToZero(subjectValue * weight - referenceValue * weight);
    const relativeChange = Math.round((Math.abs(normalizedChange) / (high - low)) * 1e9);
    return {
      attribute,
      name: timeline.names[attribute],
      values,
      difference,
      requiredChange,
      relativeChange,
      isWithinRange,
    };
  });

  const commonPlaceholders = {
    subject: formatObjectName(subject),
    rank: formatOrdinal(ranks[subject]),
    rival: formatObjectName(reference),
    rival_rank: formatOrdinal(ranks[reference]),
    tie: templates[scoreDifference > 0 ? "draw" : "fall"],
  };
  const scoreLead =
    rows.length > 1
      ? -scoreDifference
      : roundToZero(sumValues(contributions.map((contribution) => contribution.difference)));
  const templateKeys =
    rows.length > 1 ? ["behind", "level", "ahead"] : ["below", "average", "above"];
  const comparisonText = formatTemplate(templates[templateKeys[Math.sign(scoreLead) + 1]], {
    ...commonPlaceholders,
    points: formatSignificant(Math.abs(scoreLead)),
  });
  const singleObjectPlaceholders = {
    ...commonPlaceholders,
    objects: formatSignificant(data.rankedCount),
    score: formatSignificant(scores[subject]),
  };
  const sentences = [
    rows.length > 1
      ? comparisonText
      : formatTemplate(templates.alone, { ...singleObjectPlaceholders, lead: comparisonText }),
    describeGainAndLoss(contributions, templates),
    scoreDifference ? describeRequiredChange(contributions, commonPlaceholders, templates) : "",
    ...rows.map((row) => describeMissingValues("estimate", row)),
  ];
  const sentence = sentences.filter(Boolean).join(" ");
  return {
    names: rows.map(formatObjectName),
    referenceName: commonPlaceholders.rival,
    contributions,
    sentence,
  };
}

/** Format the value needed for a tie, with enough digits to make the change visible. */
export function formatRequiredValue({ values, requiredChange }: Contribution): string {
  const value = values[0].value + requiredChange;
  const extraDigits = requiredChange
    ? Math.floor(Math.log10(Math.max(1, Math.abs(value / requiredChange))))
    : 0;
  return formatSignificant(value, "", Math.min(12, 4 + extraDigits));
}

/** Return the row ranked just above `row`, or the best other row if `row` is ranked first. */
function findAdjacentObject(ranks: Float64Array, row: number): number {
  const getRankDistance = (otherRow: number) => {
    const isCandidate =
      ranks[row] > 1 ? ranks[otherRow] < ranks[row] : otherRow !== row && ranks[otherRow] > 0;
    return isCandidate ? Math.abs(ranks[otherRow] - ranks[row]) : Infinity;
  };
  return ranks.reduce(
    (nearestRow, _, otherRow) =>
      getRankDistance(otherRow) < getRankDistance(nearestRow) ? otherRow : nearestRow,
    0,
  );
}

function getCellValue(objects: ObjectTableData, row: number, attribute: number) {
  const value = objects.getValue(row, attribute);
  if (!Number.isNaN(value)) return { value, estimated: false };
  return {
    value: toOriginalUnits(objects, attribute, objects.getNormalizedValue(row, attribute)),
    estimated: true,
  };
}

function describeGainAndLoss(
  contributions: Contribution[],
  templates: ExplanationConfig["templates"],
): string {
  const best = contributions.reduce((a, b) => (b.difference > a.difference ? b : a));
  const worst = contributions.reduce((a, b) => (b.difference < a.difference ? b : a));
  const [gain, loss] = [best.difference, worst.difference];
  if (gain <= 0 && loss >= 0) return "";
  const placeholders = {
    best: best.name,
    gain: formatSignificant(gain, "+"),
    worst: worst.name,
    loss: formatSignificant(loss),
  };
  return formatTemplate(
    templates[loss >= 0 ? "gains" : gain <= 0 ? "loses" : "swings"],
    placeholders,
  );
}

function describeRequiredChange(
  contributions: Contribution[],
  commonPlaceholders: Record<string, string>,
  templates: ExplanationConfig["templates"],
): string {
  const [contribution] = contributions
    .filter((candidate) => candidate.isWithinRange)
    .sort((a, b) => a.relativeChange - b.relativeChange);
  if (!contribution) return formatTemplate(templates.beyond, commonPlaceholders);
  if (Number.isNaN(contribution.requiredChange)) return "";
  return formatTemplate(templates.closing, {
    ...commonPlaceholders,
    attribute: contribution.name,
    moved: templates[contribution.requiredChange > 0 ? "rose" : "fell"],
    change: formatSignificant(Math.abs(contribution.requiredChange)),
    needed: formatRequiredValue(contribution),
  });
}
