/** Number formatting for all views. */

const ZERO_TOLERANCE = 1e-9;
const groupedFormat = new Intl.NumberFormat("en");
const exactFormat = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 15,
  useGrouping: false,
});

/** Format with `digits` decimal places and a Unicode minus sign. */
export function formatFixed(number: number, digits = 2): string {
  return (Math.abs(number) <= ZERO_TOLERANCE ? 0 : number).toFixed(digits).replace("-", "−");
}

/** Format a weight or a correlation with an explicit sign, unless it is zero. */
export function formatSigned(number: number, digits = 2): string {
  return (number > ZERO_TOLERANCE ? "+" : "") + formatFixed(number, digits);
}

/** Format a table value at its input precision, up to 15 significant digits. */
export function formatExact(number: number): string {
  const needsExponent = number !== 0 && Math.abs(Math.log10(Math.abs(number))) > 15;
  return (needsExponent ? String(number) : exactFormat.format(number)).replace(/^-/, "−");
}

export function formatGrouped(number: number): string {
  return groupedFormat.format(number);
}

/** Format `fraction` as a percentage that is never rounded to 0% or 100%. */
export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.01) return "<1%";
  return fraction > 0.99 && fraction < 1 ? ">99%" : `${formatFixed(100 * fraction, 0)}%`;
}

export function formatCount(number: number, noun: string): string {
  return `${formatGrouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Format a weight update as an equation, with "≈" if the rounded terms do not add up. */
export function formatWeightChange(before: number, after: number): string {
  const change = after - before;
  const toHundredths = (number: number) => Math.round(Number(number.toFixed(2)) * 100);
  const relation = toHundredths(before) + toHundredths(change) === toHundredths(after) ? "=" : "≈";
  const operator = change < 0 ? "−" : "+";
  return `${formatFixed(before)} ${operator} ${formatFixed(Math.abs(change))} ${relation} ${formatSigned(after)}`;
}

const formatsByDigits = new Map<number, Intl.NumberFormat>();

/** Round to `digits` significant digits, or to an integer if `digits` is 0. */
function formatRounded(magnitude: number, digits: number): string {
  const precision = digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 };
  const format =
    formatsByDigits.get(digits) ??
    new Intl.NumberFormat("en", { ...precision, roundingMode: "halfEven" });
  formatsByDigits.set(digits, format);
  // Pass a string: for a number, Intl rounds its shortest decimal form, not its exact value.
  return format.format(magnitude.toPrecision(60) as `${number}`);
}

/** Port of `format_significant` in text/number_formatting.py. */
export function formatSignificant(number: number, positiveSign = "", digits = 4): string {
  if (Number.isNaN(number)) return "–";
  const magnitude = Math.abs(number);
  const rounded = Number(magnitude.toPrecision(digits));
  const text =
    magnitude && (rounded < 1e-4 || magnitude >= 1e15)
      ? rounded.toExponential().replace(/(?<=e.)(?=\d$)/, "0")
      : formatRounded(magnitude, magnitude >= 10 ** (digits - 1) ? 0 : digits);
  return ((number < 0 ? "-" : positiveSign) + text).replaceAll("-", "−");
}

/** Port of `format_ordinal` in text/number_formatting.py. */
export function formatOrdinal(rank: number): string {
  const suffixIndex = rank % 100 > 10 && rank % 100 < 14 ? 0 : rank % 10;
  return formatSignificant(rank) + (["th", "st", "nd", "rd"][suffixIndex] ?? "th");
}
