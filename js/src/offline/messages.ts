/** Formats Python's message templates for a ranking that was computed in the page. */

import { createRange } from "../data/math.ts";
import type { OfflineData, OthersOption, Timeline, TimelineData } from "../data/timeline.ts";
import type { PairStep } from "./engine.ts";

/** A fit result, with its attributes in column order. */
export interface FitSummary {
  displayNames: string[];
  orientation: number;
  /** The sweep's weights, with `orientation` applied. */
  sweepWeights: number[];
  directions: number[];
  others: OthersOption | null;
  weights: number[];
  influence: number[];
}

export interface DirectionQuestion {
  message: string;
  answers: { others: OthersOption; label: string }[];
}

export function formatTemplate(
  template: string,
  placeholders: Record<string, string | number>,
): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => String(placeholders[name]));
}

/** Port of `format_list` in text/phrase_formatting.py. */
export function formatList(items: string[], maxItems = 8): string {
  const listedItems = items.length <= maxItems ? [...items] : items.slice(0, maxItems - 1);
  if (listedItems.length < items.length)
    listedItems.push(`${items.length - listedItems.length} more`);
  return [listedItems.slice(0, -1).join(", "), listedItems.at(-1)].filter(Boolean).join(" and ");
}

/** Port of steps/descriptions.py. `flipped` contains indices into `names`. */
export function buildStepDescriptions(
  names: string[],
  steps: PairStep[],
  flipped: number[],
  constants: TimelineData,
) {
  const { rules, zeroTolerance, offline } = constants;
  const messageTemplates = offline.templates.steps;

  function buildTemplate({ r, rule, before, after }: PairStep): string {
    if (r === 0) return messageTemplates.still;
    let key = rules[rule].letter;
    if ("FH".includes(key) && Math.abs(before[0] - before[1]) <= zeroTolerance) key = "level";
    else if (key === "A" && before.some((weight) => Math.abs(weight) <= zeroTolerance))
      key = "from zero";
    const signChanges = ["{first}", "{second}"].flatMap((name, index) => {
      const isPositive = after[index] >= -zeroTolerance;
      if (isPositive === before[index] >= -zeroTolerance) return [];
      return formatTemplate(messageTemplates[isPositive ? "turns positive" : "turns negative"], {
        name,
      });
    });
    return [
      messageTemplates[key],
      ...(signChanges.length > 1 ? [messageTemplates.swap] : signChanges),
    ].join(" ");
  }

  const stepTemplates = steps.map(buildTemplate);
  const templates = [...new Set(stepTemplates)];
  const remainingSteps = [...steps];
  const sweepSentences = names.slice(0, -1).map((name, first) => {
    const r = remainingSteps.splice(0, names.length - 1 - first).map((step) => step.r);
    return formatTemplate(messageTemplates[r.length > 1 ? "sweep" : `last ${Math.sign(r[0])}`], {
      name,
      last: names[names.length - 1],
      count: r.length,
      attracted: r.filter((correlation) => correlation > 0).length || messageTemplates.none,
      repelled: r.filter((correlation) => correlation < 0).length || messageTemplates.none,
    });
  });
  const [flipCount, attributeCount] = [flipped.length, names.length];
  const plurality = flipCount === 1 ? "one" : "many";
  const flipTemplateKey =
    flipCount === attributeCount
      ? "all"
      : flipCount > offline.maxNamedFlips
        ? "counted"
        : plurality;
  const placeholders = {
    names: formatList(flipped.map((index) => names[index])),
    count: flipCount,
    attributes: attributeCount,
  };
  return {
    templates,
    templateIndices: Float64Array.from(stepTemplates, (template) => templates.indexOf(template)),
    sweepSentences,
    flipSentence: flipCount
      ? formatTemplate(messageTemplates.turn, {
          what: formatTemplate(messageTemplates[`turn ${flipTemplateKey}`], placeholders),
        })
      : "",
  };
}

/** Return the preprocessing notes for `attributes`. A note that applies to none of them is "". */
export function formatPreprocessingNotes(offline: OfflineData, attributes: number[]): string[] {
  return offline.preprocessingNotes.map(({ template, parts: attributeParts, separator }) => {
    const parts = attributes.map((index) => attributeParts[index]).filter(Boolean);
    const joined = separator ? parts.join(separator) : formatList(parts, parts.length);
    return joined && formatTemplate(template, { parts: joined });
  });
}

/**
 * Port of ranking/reporting/direction_summary.py and ranking/diagnostics/direction_conflicts.py.
 */
export class RewardFormatter {
  private readonly fit: FitSummary;
  private readonly offlineData: OfflineData;

  constructor(fit: FitSummary, offline: OfflineData) {
    this.fit = fit;
    this.offlineData = offline;
  }

  /** Create a formatter for an existing `timeline`. */
  static fromTimeline(timeline: Timeline): RewardFormatter {
    const { offline, directions, others, orientation, finalWeights, influence } = timeline.data;
    const toColumnOrder = <Item>(items: ArrayLike<Item>) =>
      offline.columnOrder.map((index) => items[index]);
    const fit = {
      displayNames: toColumnOrder(offline.displayNames),
      orientation,
      sweepWeights: toColumnOrder(timeline.getWeights(timeline.pairCount)).map(
        (weight) => weight * (orientation || 1),
      ),
      directions: toColumnOrder(directions),
      weights: toColumnOrder(finalWeights),
      influence: toColumnOrder(influence),
    };
    return new RewardFormatter({ ...fit, others }, offline);
  }

  isInfluential(index: number): boolean {
    const { influence } = this.fit;
    return (
      influence[index] >=
      Math.min(
        this.offlineData.influenceThresholds[0],
        this.offlineData.influenceThresholds[1] / influence.length,
      )
    );
  }

  isConfirmed(index: number): boolean {
    return this.fit.directions[index] !== 0 || this.fit.others === "higher";
  }

  describeRewards(): string {
    if (!this.fit.weights.some(Boolean)) return this.offlineData.templates.rewards.nothing;
    const minorSentence = this.describeAttributes(
      "slight",
      this.filterAttributes((index) => !this.isInfluential(index)),
    );
    return [this.describeRewardedSides(), minorSentence, this.describeConfirmation()]
      .filter(Boolean)
      .join(" ");
  }

  /** Return the first sentence of `rewards`. A list of over `maxItems` names ends in a count. */
  describeRewardedSides(maxItems?: number): string {
    const influentialWeights = this.fit.weights.map(
      (weight, index) => weight * Number(this.isInfluential(index)),
    );
    return formatTemplate(this.offlineData.templates.rewards.rewards, {
      sides: this.formatHighAndLow(influentialWeights, maxItems),
    });
  }

  /** Return the last sentence of `rewards`, or "" if all influential directions are stated. */
  describeConfirmation(maxItems?: number): string {
    const confirmed = this.filterAttributes((index) => this.isConfirmed(index));
    const unconfirmed = this.filterAttributes(
      (index) => this.isInfluential(index) && !this.isConfirmed(index),
    );
    if (!confirmed.length) return this.offlineData.templates.rewards["none confirmed"];
    return unconfirmed.length <= confirmed.length
      ? this.describeAttributes("unconfirmed", unconfirmed, maxItems)
      : this.describeAttributes("few confirmed", confirmed, maxItems);
  }

  /** `getLeader` returns the label of the first object under an answer. */
  buildQuestion(getLeader: (others: OthersOption) => string): DirectionQuestion {
    const { templates, othersChoices } = this.offlineData;
    const answers = othersChoices.map((others) => ({
      others,
      label: formatTemplate(templates.flipping.answer, {
        choice: templates.flipping[others],
        leader: getLeader(others),
      }),
    }));
    return { message: templates.flipping.question, answers };
  }

  /** Return the note on the attributes whose final sign differs from the sweep's, or "". */
  describeFlips(): string {
    const messageTemplates = this.offlineData.templates.flipping;
    const { sweepWeights, weights, directions, others } = this.fit;
    const causes = ["stated", others === "higher" ? "assumed" : "followed"];
    const sentences = causes.map((cause) => {
      const isFlipped = (attribute: number) =>
        sweepWeights[attribute] * weights[attribute] < 0 &&
        (cause === "stated") === (directions[attribute] !== 0);
      const flippedWeights = weights.map(
        (weight, attribute) => weight * Number(isFlipped(attribute)),
      );
      const clauses = this.formatSignClauses(
        messageTemplates,
        ["positive", "negative"],
        flippedWeights,
        (attributes) => this.formatNames(attributes),
      );
      return clauses && formatTemplate(messageTemplates[cause], { moves: clauses });
    });
    const reversal = this.fit.orientation < 0 ? messageTemplates.reversed : "";
    return [reversal, ...sentences].filter(Boolean).join(" ");
  }

  private describeAttributes(templateKey: string, attributes: number[], maxItems?: number): string {
    const template =
      this.offlineData.templates.rewards[
        `${templateKey} ${attributes.length > 1 ? "many" : "one"}`
      ];
    return attributes.length
      ? formatTemplate(template, { names: this.formatNames(attributes, maxItems) })
      : "";
  }

  private formatHighAndLow(weights: number[], maxItems?: number): string {
    const getRoundedInfluence = (index: number) => Math.round(this.fit.influence[index] * 1e9);
    return this.formatSignClauses(
      this.offlineData.templates.rewards,
      ["high", "low"],
      weights,
      (attributes) => {
        if (attributes.length > this.offlineData.inTableOrder)
          attributes.sort((a, b) => getRoundedInfluence(b) - getRoundedInfluence(a));
        return this.formatNames(attributes, maxItems);
      },
    );
  }

  /** Format one clause for the positive `weights` and one for the negative, and join them. */
  private formatSignClauses(
    messageTemplates: Record<string, string>,
    keys: [string, string],
    weights: number[],
    formatAttributes: (attributes: number[]) => string,
  ): string {
    const [positiveClause, negativeClause] = [1, -1].map((sign, index) => {
      const attributes = this.filterAttributes((attribute) => weights[attribute] * sign > 0);
      return attributes.length
        ? formatTemplate(messageTemplates[keys[index]], { names: formatAttributes(attributes) })
        : "";
    });
    return positiveClause && negativeClause
      ? formatTemplate(messageTemplates.both, {
          [keys[0]]: positiveClause,
          [keys[1]]: negativeClause,
        })
      : positiveClause + negativeClause;
  }

  private filterAttributes(predicate: (index: number) => boolean): number[] {
    return createRange(this.fit.weights.length).filter(predicate);
  }

  private formatNames(attributes: number[], maxItems = attributes.length): string {
    const names = attributes.map((index) => this.fit.displayNames[index]);
    return formatList(names, maxItems);
  }
}
