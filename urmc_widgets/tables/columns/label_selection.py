"""Select the columns that label the objects."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..parsing.column_conversion import compute_sample_stride, sample_strings
from . import header_patterns
from .exclusion_reason import IDENTIFIER_REASONS, TIME_REASONS, ExclusionReason
from .header_patterns import classify_header, normalize_header

# A column with this fraction of the maximum distinct count is an equally good label candidate.
MIN_DISTINCT_FRACTION = 0.9
_MIN_DISTINCT_NAMES = 20
_SAMPLE_SIZE = 30

_STREET = (
    r"\b(?:street|st|road|rd|avenue|ave?|lane|ln|drive|dr|way|close|court|ct|place|pl|blvd|boulevard"
    r"|terrace|crescent|square|box|rue|chemin|allée|via|viale|corso|piazza|calle|avenida|avda|plaza"
    r"|paseo|carrer|rua|ul|ulica|náměstí|utca|út|sokak|cad|jalan|ул|улица|пр|οδός)\b"
    r"|(?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|ring|straat|laan|gatan?|vägen|vej|gade|veien|katu|tie)\b"
)
_PHONE = re.compile(
    r"""^(?! \d{4}([-./]\d\d?){1,2}$ | \d{4}-\d{4}$ | \d\d?[-./]\d\d?[-./]\d+$ )  # not a date
    (?= .*[-+().\ ] | 0\d{8} )  # not a bare number
    \+? (?:[-().\ /]{0,3}\d){7,15} (\ ?(x|ext\.?)\ ?\d+)? $""",
    re.VERBOSE,
)
# Patterns of private details, each with the fraction of matching cells that disqualifies a column.
_PRIVATE_PATTERNS = (
    (re.compile(r"[^\s@]@[^\s@]+\.\w"), 0.1),
    (_PHONE, 0.3),
    (re.compile(r"^([A-Z]{2}\d\d( ?[A-Z\d]){11,30}|\d([ -]?\d){11,})$"), 0.3),  # IBAN, card
    (re.compile(r"^(?=\S*[a-zA-Z])(?=\S*\d)(?=\S*[!$%^&*?])\S{8,}$"), 0.5),  # a password
    (re.compile(r"^https?://[^/]+/.*\d"), 0.3),  # a listing URL, which may contain an address
    (re.compile(rf"^(?=.*\d).*(?:{_STREET})", re.IGNORECASE), 0.3),
    (
        re.compile(
            r"\d.*,.*\b(\d{5}|\d{4} [^\W\d]|\d\d-\d{3}|\d{3} \d\d|[A-Z]{1,2}\d\w? \d[A-Z]{2})"
        ),
        0.3,
    ),
    (re.compile(r"^(?!(?:19|20)\d\d |0)\d{1,5}[a-zA-Z]?,? [^\W\d]{2,}\.? [^\W\d]{2,}"), 0.8),
    (re.compile(r"[路街道巷].*\d+[号號]|\d丁目|\d番地|[区市町].*\d+-\d+|[로길] ?\d"), 0.3),
)
# Headers of addresses, credentials and free text.
_PRIVATE_HEADER = re.compile(
    r"passw|\b(pwd|pass|pin|secret|token|api key|iban|notes?|comments?|remarks?)$"
    r"|ad+res|\baddr\b|anschrift|direcci[oó]n|domicil|indirizzo|endereço|morada|osoite|lakcím|адрес"
    r"|διεύθυνση|عنوان|כתובת|地址|住址|住所|주소"
)
# Headers of numbers that identify a person or a location, and must not be displayed.
_PRIVATE_NUMBER = re.compile(
    r"phone|\bt[eé]l|fax|mobil|телефон|电话|電話|ssn|passport|national|tax|zip|post|plz"
    r"|\b(acc(oun)?t|card)\b"
)
_FULL_NAME = re.compile(r"[^\W\d][^\s\d]*( [^\s\d]+){1,3}")
_PERSON = "patient|student|pupil|employee|customer|client|person|respondent|participant|child|user"
_PERSONAL_NAME_HEADER = re.compile(rf"({_PERSON}|full|first|given|last|family) ?name|surname")
_POSSIBLE_PERSONAL_NAME_HEADER = re.compile(f"{_PERSON}|name|nom|nombre")
_DIGITS = re.compile(r"\d{5}|\d{3}[- ]\d{3}")
_MIN_SENTENCE_WORDS = 4
_DATE = re.compile(
    r"(1[89]|2[01])\d\d([-/–]\d\d(\d\d)?|[- ]?[QMWHS]\d\d?|[-/.]\d\d?[-/.]\d\d?([ T].*)?)?"
    r"|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?( \d.*)?|(Q\d|FY|[A-Z][a-z]{2})[- ]?(19|20)\d\d"
)
_NUMBER_WITH_INTERVAL = re.compile(r"[-+−]?[\d., ]+%? ?([(\[±][-–−+\d.,;% to]+[)\]]?)")


def is_label_index(index: "pd.Index[Any]") -> bool:
    """Return whether `index` holds labels. An unnamed integer index holds only row numbers."""
    return index.name is not None or index.dtype.kind not in "iu"


def build_labels(frame: pd.DataFrame, label: tuple[Hashable, ...]) -> "pd.Index[Any]":
    """Return the labels in the columns or index levels `label`, or the index if it is empty."""
    names: tuple[Any, ...] = label
    parts = [
        frame[name] if name in frame.columns else frame.index.get_level_values(name)
        for name in names
    ]
    if len(parts) > 1:
        return pd.MultiIndex.from_arrays(parts)
    return pd.Index(parts[0], tupleize_cols=False) if parts else frame.index


def select_name_column(
    frame: pd.DataFrame, text_columns: Sequence[Hashable]
) -> tuple[Hashable, ...]:
    """Return the best name column of `text_columns` as a 1-tuple, or () if there is none.

    It is the leftmost column with nearly the maximum distinct count, preferring names to codes.
    Free text, contact details, credentials, account numbers and dates are never selected.
    """
    samples = {name: sample_strings(frame[name]) for name in text_columns}
    sample_size = len(frame) / compute_sample_stride(len(frame))
    distinct_values = {name: list(dict.fromkeys(samples[name])) for name in text_columns}
    candidates = [
        name
        for name in text_columns
        if 2 * len(samples[name]) >= sample_size
        and _is_label_candidate(name, distinct_values[name][:_SAMPLE_SIZE])
    ]
    max_distinct_count = max((len(distinct_values[name]) for name in candidates), default=0)
    if max_distinct_count < min(2, max(1, len(frame))):
        return ()
    best_candidates = [
        name
        for name in candidates
        if len(distinct_values[name]) >= MIN_DISTINCT_FRACTION * max_distinct_count
    ]
    if 2 * max_distinct_count < sample_size:
        # In panel data another column, such as a team's stadium, may have more values than the
        # name.
        name_candidates = [
            name for name in candidates if "name" in normalize_header(str(name)).split()
        ]
        best_candidates = [
            name for name in name_candidates if 3 * len(distinct_values[name]) >= max_distinct_count
        ] or best_candidates
    if len(best_candidates) > 1:
        best_candidates.sort(
            key=lambda name: (
                _is_free_text(distinct_values[name][:_SAMPLE_SIZE], min_word_count=2),
                is_code_column(name, distinct_values[name]),
            )
        )
    return (best_candidates[0],)


def complete_label(
    frame: pd.DataFrame,
    name_columns: tuple[Hashable, ...],
    exclusion_reasons: Mapping[Hashable, ExclusionReason],
    is_pivoted: bool,
) -> tuple[Hashable, ...]:
    """Return label columns that distinguish the rows better than `name_columns`, if possible.

    The candidates are the columns in `exclusion_reasons`. An identifier or a year can replace a
    missing name column. In panel data, the year is appended to the name.
    """
    if not exclusion_reasons or (name_columns and not has_duplicates(frame[name_columns[0]])):
        return name_columns
    time_columns = find_time_columns(frame, exclusion_reasons)
    code_columns = [
        column
        for column in exclusion_reasons
        if _is_identifier_candidate(column, exclusion_reasons[column], frame)
    ]
    name_count = _count_distinct_labels(frame, name_columns)
    for column in exclusion_reasons if 2 * name_count >= len(frame) > name_count else ():
        is_secondary_label = exclusion_reasons[
            column
        ] is ExclusionReason.TEXT and header_patterns.SECONDARY_LABEL.fullmatch(
            normalize_header(str(column))
        )
        has_letters = is_secondary_label and any(
            map(str.isalpha, "".join(_sample_distinct_strings(frame[column])))
        )
        if has_letters and _count_distinct_labels(frame, (*name_columns, column)) == len(frame):
            return (*name_columns, column)
    if 2 * name_count < len(frame):
        for column in (*code_columns, *time_columns):
            if (
                _count_distinct_labels(frame, (column,)) >= MIN_DISTINCT_FRACTION * len(frame)
                and not frame[column].hasnans
            ):
                return (column,)
    if name_count > MIN_DISTINCT_FRACTION * len(frame):
        return name_columns
    label = (
        name_columns
        or tuple(
            column for column in code_columns if exclusion_reasons[column] in IDENTIFIER_REASONS
        )[:1]
    )
    label_count = _count_distinct_labels(frame, label)
    for column in time_columns if label else ():
        if (
            label_count < len(frame)
            and (extended_count := _count_distinct_labels(frame, (*label, column))) > label_count
        ):
            label, label_count = (*label, column), extended_count
    # Append another dimension, such as sex in official statistics, if it makes the labels unique.
    for column in (
        exclusion_reasons if label_count < len(frame) and (is_pivoted or len(label) > 1) else ()
    ):
        is_balanced = exclusion_reasons[column] is ExclusionReason.TEXT and (
            is_pivoted or frame[column].value_counts().nunique() == 1
        )
        if (
            is_balanced
            and select_name_column(frame, [column])
            and _count_distinct_labels(frame, (*label, column)) == len(frame)
        ):
            return (*label, column)
    has_many_names = name_count >= _MIN_DISTINCT_NAMES
    if len(label) > 1 and label_count >= (0.25 if has_many_names else 0.95) * len(frame):
        return label
    # A column with a few repeated values is a category, such as a diagnosis, and is not a label.
    return (
        name_columns
        if 2 * name_count > len(frame) - (name_count > 3)
        or (has_many_names and 10 * name_count >= len(frame))
        else ()
    )


def find_anonymous_label(
    frame: pd.DataFrame,
    label: tuple[Hashable, ...],
    exclusion_reasons: Mapping[Hashable, ExclusionReason],
) -> tuple[Hashable, ...]:
    """Return `label` with an identifier in place of personal names, or () if it lacks either."""
    if len(label) == 1 and exclusion_reasons.keys() <= {*label}:
        return ()
    personal_names = tuple(name for name in label if _has_personal_names(frame[name]))
    for name, reason in exclusion_reasons.items() if personal_names else ():
        if reason is ExclusionReason.TEXT:
            cells = _sample_distinct_strings(frame[name])[:_SAMPLE_SIZE]
            is_identifier = is_code_column(name, cells) and _is_label_candidate(name, cells)
        else:
            is_identifier = reason in IDENTIFIER_REASONS and _is_identifier_candidate(
                name, reason, frame
            )
        other_label = (name, *(part for part in label if part not in (name, *personal_names)))
        if is_identifier and (
            _count_distinct_labels(frame, other_label) >= _count_distinct_labels(frame, label)
        ):
            return other_label
    return ()


def _has_personal_names(column: "pd.Series[Any]") -> bool:
    header = normalize_header(str(column.name))
    if not _POSSIBLE_PERSONAL_NAME_HEADER.fullmatch(header):
        return bool(_PERSONAL_NAME_HEADER.fullmatch(header))
    cells = _sample_distinct_strings(column)[:_SAMPLE_SIZE]
    return _compute_match_fraction(_FULL_NAME.fullmatch, cells) >= 0.9


def is_time_column(column: "pd.Series[Any]") -> bool:
    """Return whether `column` holds years or dates, as numbers, text or timestamps."""
    cells = [cell.removesuffix(".0") for cell in _sample_distinct_strings(column)[:_SAMPLE_SIZE]]
    return _compute_match_fraction(_DATE.fullmatch, cells) > 0.9


def has_duplicates(column: "pd.Series[Any]") -> bool:
    """Return whether `column` has duplicates. For a long column, only a sample is searched for."""
    sample = sample_strings(column)
    has_sampled_duplicates = len(set(sample)) < len(sample)
    if has_sampled_duplicates or len(sample) == len(column):
        return has_sampled_duplicates
    probes = sample[:: len(sample) // 4 + 1]
    return int(np.count_nonzero(column.array.isin(np.array(probes, object)))) > 4


def find_time_columns(
    frame: pd.DataFrame, exclusion_reasons: Mapping[Hashable, ExclusionReason]
) -> list[Hashable]:
    """Return the excluded columns that hold years or dates, as numbers or as text."""
    return [
        name
        for name, reason in exclusion_reasons.items()
        if not re.search("birth|born|dob|geburt", str(name), re.IGNORECASE)
        and (
            reason in TIME_REASONS
            or (reason is ExclusionReason.TEXT and is_time_column(frame[name]))
        )
    ]


def _count_distinct_labels(frame: pd.DataFrame, label: tuple[Hashable, ...]) -> int:
    columns = frame[list(label)]
    columns = columns.astype({name: str for name in label if frame[name].dtype == object})
    return len(frame) - int(columns.duplicated().sum()) if label else 0


def _sample_distinct_strings(column: "pd.Series[Any]") -> list[str]:
    return list(dict.fromkeys(sample_strings(column)))


def _compute_match_fraction(matcher: Any, cells: list[str]) -> float:
    return len(list(filter(matcher, [cell[:120] for cell in cells]))) / max(len(cells), 1)


def _is_free_text(cells: list[str], min_word_count: int) -> bool:
    """Return whether many `cells` are sentences. A title's words are mostly capitalized."""

    def is_sentence(cell: str) -> bool:
        words = cell.split()
        if len(words) < min_word_count:
            return "。" in cell
        lowercase_count = sum(word.islower() and word[0].isalpha() for word in words)
        return 2 * lowercase_count >= len(words) + (len(words) > 2)

    return _compute_match_fraction(is_sentence, cells) >= 0.4


def _is_label_candidate(name: Hashable, cells: list[str]) -> bool:
    header = normalize_header(str(name))
    if _PRIVATE_HEADER.search(header) or _is_free_text(cells, _MIN_SENTENCE_WORDS):
        return False
    if not re.search(r"[\d@]", "".join(cells)):
        return True
    if (
        max(
            _compute_match_fraction(_DATE.fullmatch, cells),
            _compute_match_fraction(_NUMBER_WITH_INTERVAL.fullmatch, cells),
        )
        > 0.9
    ):
        return False
    cells = [" ".join(cell.split()) for cell in cells]
    if _PRIVATE_NUMBER.search(header) and _compute_match_fraction(_DIGITS.search, cells) > 0.5:
        return False
    return not any(
        _compute_match_fraction(pattern.search, cells) >= min_fraction
        for pattern, min_fraction in _PRIVATE_PATTERNS
    )


def _is_identifier_candidate(name: Hashable, reason: ExclusionReason, frame: pd.DataFrame) -> bool:
    """Return whether column `name` holds object identifiers that are safe to display."""
    is_index = (
        reason in (ExclusionReason.ROW_NUMBER, ExclusionReason.UNNAMED) and name == frame.columns[0]
    )
    if (reason not in IDENTIFIER_REASONS and not is_index) or _PRIVATE_NUMBER.search(
        normalize_header(str(name))
    ):
        return False
    cells = _sample_distinct_strings(frame[name])[:_SAMPLE_SIZE]
    # A phone number parsed as a number has no plus sign or leading zeros, so check the length.
    has_long_values = reason is not ExclusionReason.IDENTIFIER_BY_NAME and any(
        len(cell) > 8 for cell in cells
    )
    return not has_long_values and _is_label_candidate(
        name, [cell.removesuffix(".0") for cell in cells]
    )


def is_code_column(name: Hashable, cells: list[str]) -> bool:
    """Return whether a text column holds codes rather than names."""
    code_count = sum(map(_is_code, cells))
    return classify_header(name) is ExclusionReason.IDENTIFIER_BY_NAME or code_count > 0.9 * len(
        cells
    )


def _is_code(cell: str) -> bool:
    """Return whether a cell is like FIN, A-1042 or 12 kg, rather than Finland or Fiat 128."""
    if " " in cell.strip():
        return any(map(str.isdigit, cell.split()[0]))
    return (cell.isupper() and len(cell) <= 4) or any(map(str.isdigit, cell))
