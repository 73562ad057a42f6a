"""Parse numbers with footnote markers, multipliers or units, and h:mm:ss durations.

A single cell is ambiguous (`3M` is a company or three million), so affixes are inferred per column.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from .number_formats import (
    CURRENCY,
    DECIMAL_MARKS,
    Notation,
    classify_shape,
    compute_shape,
    parse_notation,
)
from .units import SECONDS_PER_UNIT, UNITS, find_base_unit, get_exponent, normalize_unit

FOOTNOTE_AFFIX = "without flags and footnote marks"
INTERVAL_AFFIX = "without the margins and brackets after the numbers"
RATING_AFFIX = "without what they are out of"
COUNT_AFFIX = "without their brackets"
MULTIPLIER_AFFIX = "with multiples such as K and M written out"
UNIT_AFFIX = "as numbers, without the unit"
TIE_AFFIX = "without the marks of a tie"
DURATION_AFFIX = "as times in seconds"

# Affixes are accepted in a column if at least this fraction of its filled cells are numbers.
_MIN_NUMERIC_FRACTION = 0.8
_MAX_UNITS = 3

_FOOTNOTE = r"\[(?:[a-z]+ ?)?\d{0,3}\]|\[[A-Z]\]|\[citation needed\]"
_FOOTNOTED = re.compile(
    rf"(?:(?:{_FOOTNOTE}|[↗↘→]|(?:ab|from|dès|desde) ) ?)*(.*?)"
    rf"(?: ?(?:{_FOOTNOTE}|[*†‡§]|\([a-z]\)|[ᵃᵇᶜᵈᵉᵖʳ]))*"
)
# A number followed by an interval, a margin of error, or its value in another unit.
_WITH_INTERVAL = re.compile(r"(.+?)(?: \([-+]?\d[^()]*\)| \[-?\d[^\[\]]*\]| ?± ?[\d.,]+%?)")
_RATING = re.compile(r"([\d.,]+)(?: ?/ ?| out of )(\d+)(?: stars)?")
_WITH_DESCRIPTION = re.compile(r"([\d.,]+ ?([A-Za-z]+)) [A-Z][A-Za-z ]*")  # 256GB SSD
_SUFFIXED = re.compile(
    rf"""(?P<number>\D{{0,5}}\d[\d.,' ]*?%?)(?P<space>\ ?)
    (?P<suffix>(?:[^\W\d²³¹]|[°″"/℃])
        (?:[^\W\d]|[./°·-]|\ (?=[a-z])|(?<=/)900){{0,14}}(?:(?<=[mt])9)?)
    (?:\ ?(?P<currency>{CURRENCY}))?""",
    re.VERBOSE,
)
# Statistical offices' flags: b for a break in the series, p for provisional, and so on.
_FLAGS = re.compile(r"[bcdefinprsuvz]{1,3}|[EP]")
_TIED = re.compile(r"([T=]?)\d+(=?)")
_COLON_DURATION = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):(?=\d\d:))?(\d+):(\d\d(?:[.,]\d+)?)")
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?) ?([a-z]+)\.?,? ?")
_UNIT_DURATION = re.compile(f"(?:{_DURATION_PART.pattern}){{1,4}}")
_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3]):[0-5][05](:00)?")
_INVALID_TIME = re.compile(r":[6-9]\d")


@lru_cache(maxsize=4096)
def parse_affixed_notation(shape: str) -> Notation | None:
    """Return the notation of `shape` as a number with an affix, or None if it cannot be one."""
    if len(shape) > 60 or not ("9" in shape or "0" in shape):
        return None
    parts = _FOOTNOTED.fullmatch(shape)
    if parts is None:
        return None
    interval = _WITH_INTERVAL.fullmatch(parts[1])
    described = _WITH_DESCRIPTION.fullmatch(parts[1])
    number = (
        interval[1]
        if interval
        else described[1]
        if described and described[2] in UNITS
        else parts[1]
    )
    if not (notation := parse_notation(number) or _parse_affix(number)):
        return None
    prefix_length = notation.prefix_length + parts.start(1)
    suffix_length = notation.suffix_length + len(shape) - parts.start(1) - len(number)
    affix = notation.affix or (INTERVAL_AFFIX if interval else FOOTNOTE_AFFIX)
    return replace(
        notation,
        prefix_length=prefix_length,
        suffix_length=suffix_length,
        is_zero_padded=False,
        affix=affix,
    )


def classify_affixed_cell(cell: str) -> str:
    """Classify like `classify_cell`, but return "affixed" for a possible number with an affix.

    Examples
    --------
    >>> [classify_affixed_cell(cell) for cell in ("12", "45[2]", "1.3 kg", "2:09:37", "Fiat 128")]
    ['number', 'affixed', 'affixed', 'affixed', 'text']
    """
    return _classify_affixed_shape(compute_shape(cell))


@lru_cache(maxsize=4096)
def _classify_affixed_shape(shape: str) -> str:
    kind = classify_shape(shape)
    return "affixed" if kind == "text" and parse_affixed_notation(shape) else kind


def _parse_affix(shape: str) -> Notation | None:
    """Return the notation of a rating, a tied rank, a duration, or a number with a suffix."""
    if (rating := _RATING.fullmatch(shape)) and (number := parse_notation(rating[1])):
        return replace(number, suffix_length=len(shape) - rating.end(1), affix=RATING_AFFIX)
    if tie := _TIED.fullmatch(shape):
        return Notation(
            DECIMAL_MARKS, prefix_length=len(tie[1]), suffix_length=len(tie[2]), affix=TIE_AFFIX
        )
    has_time_units = len(_DURATION_PART.findall(shape)) > 1 and _is_unit_duration(shape)
    if has_time_units or _COLON_DURATION.fullmatch(shape):
        return Notation(DECIMAL_MARKS, affix=DURATION_AFFIX)
    parts = _SUFFIXED.fullmatch(shape)
    if parts is None or not (number := parse_notation(parts["number"])):
        return None
    if number.digit_count == 4 and parts["suffix"] == "s" and not parts["space"]:  # the 1990s
        return None
    return replace(
        number,
        unit=number.unit or parts["currency"] or "",
        suffix_length=number.suffix_length + len(shape) - parts.end("number"),
        suffix=parts["space"] + parts["suffix"],
        affix=UNIT_AFFIX,
    )


def infer_affixed_notations(
    shape_counts: Mapping[str, int], number_count: int
) -> dict[str, Notation]:
    """Return the notation of each text shape that is a number with an affix in this column.

    `shape_counts` counts the column's text cells by shape. `number_count` is the number of its
    cells that are numbers without an affix.
    """
    notations = {
        shape: notation for shape in shape_counts if (notation := parse_affixed_notation(shape))
    }
    notations = {
        shape: notation
        for shape, notation in notations.items()
        if number_count or notation.affix != TIE_AFFIX
    }
    affixed_count = sum(shape_counts[shape] for shape in notations)
    text_count = sum(shape_counts.values()) - affixed_count
    numeric_count = affixed_count + number_count
    if not notations or (
        text_count > number_count
        and numeric_count < _MIN_NUMERIC_FRACTION * (numeric_count + text_count)
    ):
        return {}
    suffixed = {shape: notation for shape, notation in notations.items() if notation.suffix}
    if any(notation.affix == DURATION_AFFIX for notation in notations.values()):
        if affixed_count < number_count / 3 or not all(map(_is_unit_duration, suffixed)):
            return {}
        durations = {shape: Notation(DECIMAL_MARKS, affix=DURATION_AFFIX) for shape in suffixed}
        return notations | durations
    unsuffixed = {shape: notation for shape, notation in notations.items() if not notation.suffix}
    suffixed_count = sum(shape_counts[shape] for shape in suffixed)
    return unsuffixed | _resolve_suffixes(suffixed, suffixed_count, numeric_count - suffixed_count)


def _resolve_suffixes(
    notations: dict[str, Notation], suffixed_count: int, unsuffixed_count: int
) -> dict[str, Notation]:
    """Interpret the suffixes as multipliers, flags or units, or return {} if they are text."""
    suffixes = {notation.suffix for notation in notations.values()}
    units = {normalize_unit(suffix) for suffix in suffixes}
    has_currency = any(notation.unit not in ("", "%", "‰") for notation in notations.values())
    exponents = {
        suffix: get_exponent(suffix, has_currency or len(units) > 1) for suffix in suffixes
    }
    # If most numbers have no suffix, 12B is more likely an apartment or a seat than 12 billion.
    if all(exponents.values()) and not (
        unsuffixed_count > suffixed_count and suffixes <= {"B", "T", "b"} and not has_currency
    ):
        return {
            shape: replace(notation, exponent=exponents[notation.suffix], affix=MULTIPLIER_AFFIX)
            for shape, notation in notations.items()
        }
    are_known_units = units <= UNITS.keys()
    are_flags = all(suffix[0] == " " and _FLAGS.fullmatch(suffix[1:]) for suffix in suffixes)
    if are_flags and (unsuffixed_count or not find_base_unit(units)):
        return {
            shape: replace(notation, affix=FOOTNOTE_AFFIX) for shape, notation in notations.items()
        }
    are_spaced = all(suffix[0] == " " for suffix in suffixes)
    if len(units) == 1:
        are_units = are_known_units or are_spaced or suffixed_count > 1
    else:
        are_short = are_spaced and max(map(len, units)) <= 4
        are_units = are_known_units or (
            are_short and len(units) <= min(_MAX_UNITS, suffixed_count / 2)
        )
    if unsuffixed_count > suffixed_count or not are_units:
        return {}
    return {
        shape: replace(notation, unit=notation.unit + normalize_unit(notation.suffix))
        for shape, notation in notations.items()
    }


def are_ratings(cells: list[str]) -> bool:
    """Return whether cells such as 8/10 share a denominator of 5, 10, 20 or 100, unlike dates."""
    scales = {match and match[2] for match in map(_RATING.match, cells)}
    return len(scales) <= 1 and scales <= {"5", "10", "20", "100"}


def are_durations(cells: list[str]) -> bool:
    """Return whether cells with colons are neither scores, such as 94:72, nor times of day."""
    if _INVALID_TIME.search("\0".join(cells)):
        return False
    are_round_times = all(map(_TIME_OF_DAY.fullmatch, cells))
    return not (
        are_round_times and len(cells) > 2 and any(int(cell.split(":")[0]) > 6 for cell in cells)
    )


def parse_duration_seconds(text: str) -> float:
    """Return a duration in seconds. A duration with one colon is minutes:seconds.

    Examples
    --------
    >>> [parse_duration_seconds(text) for text in ("2:11:05", "4:01.2", "1h 30m")]
    [7865.0, 241.2, 5400.0]
    """
    if match := _COLON_DURATION.fullmatch(text):
        days, hours, minutes = (int(part or 0) for part in match.groups()[:3])
        seconds = ((days * 24 + hours) * 60 + minutes) * 60 + float(match[4].replace(",", "."))
        return round(seconds, 9)
    return sum(
        float(number) * SECONDS_PER_UNIT[unit] for number, unit in _DURATION_PART.findall(text)
    )


def _is_unit_duration(shape: str) -> bool:
    match = _UNIT_DURATION.fullmatch(shape)
    return match is not None and all(
        unit in SECONDS_PER_UNIT for _, unit in _DURATION_PART.findall(shape)
    )
