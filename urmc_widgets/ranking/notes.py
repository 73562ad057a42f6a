"""A ranking's notes on what was imputed, preprocessed, flipped or excluded."""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..engine.array_types import BoolArray
from ..engine.correlation import MIN_SHARED_OBJECTS, has_correlation
from ..errors import Remedy
from ..tables.notes import Note, NoteKind
from ..tables.table import Table
from ..text.number_formatting import format_fixed, format_significant
from ..text.phrase_formatting import format_count, format_list, pluralize
from .diagnostics.direction_conflicts import iter_flip_notes
from .fitting import FittedParameters
from .preprocessing import TRANSFORM_DESCRIPTIONS
from .reporting.direction_summary import format_attribute_name, format_names

MIN_DUPLICATE_CORRELATION = 0.98
MAX_LISTED_PAIRS = 4
IMPUTATION_DESCRIPTIONS = {
    "estimate": "estimated from the most strongly correlated attribute that the row has",
    "mean": "filled with the attribute's mean",
    "zero": "counted as 0 on the normalised scale",
}
# Each pair of templates is for a count of 1, and for any other count.
_UNRANKED_REASONS = {
    "incomplete": ("it has a gap", "they have gaps"),
    "sparse": (
        "it has fewer than {minimum} of the {attributes} values",
        "they have fewer than {minimum} of the {attributes} values",
    ),
}


def build_missing_value_templates(missing: str) -> dict[str, tuple[str, ...]]:
    """Return the singular and plural templates of the notes for the option `missing`."""
    templates = {
        key: tuple(
            f"{{count}} of the {{total}} rows {verb} listed last, unranked, because {reason}."
            for verb, reason in zip(("is", "are"), reasons, strict=True)
        )
        for key, reasons in _UNRANKED_REASONS.items()
    }
    if description := IMPUTATION_DESCRIPTIONS.get(missing):
        templates["imputed"] = tuple(
            f"{{count}} missing {noun} in {{rows}} of the {{total}} rows {verb} {description}."
            for noun, verb in (("value", "was"), ("values", "were"))
        )
    return templates


def build_model_notes(fitted: FittedParameters) -> list[Note]:
    """Return a model's notes, most important first."""
    return [
        *build_weight_notes(fitted),
        *(Note(note.text, kind=note.kind) for note in build_preprocessing_notes(fitted)),
        *_iter_excluded_column_notes(fitted),
        *_iter_unused_direction_notes(fitted),
        *fitted.file_notes,
    ]


def build_weight_notes(fitted: FittedParameters) -> list[Note]:
    """Return the notes that depend on the correlations or the weights."""
    return [
        *iter_flip_notes(fitted),
        *_iter_undefined_correlation_notes(fitted),
        *_iter_near_duplicate_notes(fitted),
        *_iter_zero_weight_notes(fitted),
    ]


def iter_missing_value_notes(fitted: FittedParameters, table: Table) -> Iterator[Note]:
    """Yield the notes on unranked objects and imputed values."""
    m, n = table.matrix.shape
    present_counts = table.matrix.count_present_values()
    is_unranked = present_counts < fitted.min_present_count
    if is_unranked.any():
        yield _create_unranked_note(fitted, table, is_unranked)
    missing_counts = m - present_counts[~is_unranked]
    if missing_counts.any():
        cell_count, row_count = int(missing_counts.sum()), int(np.count_nonzero(missing_counts))
        templates = build_missing_value_templates(fitted.options.missing)["imputed"]
        text = pluralize(cell_count, *templates).format(
            count=f"{cell_count:,}", rows=f"{row_count:,}", total=f"{n:,}"
        )
        yield Note(text, kind=NoteKind.IMPUTED_VALUES)


def iter_label_notes(table: Table) -> Iterator[Note]:
    """Yield the note that names the label columns, if they were inferred."""
    if table.is_label_inferred:
        noun = pluralize(len(table.label), "column", "columns")
        yield Note(
            f"The rows are named by the {noun} {format_list(table.label, repr)}.",
            "",
            kind=NoteKind.INFERRED_LABEL,
        )


@dataclass(frozen=True)
class PreprocessingNote:
    """A note on preprocessed attributes, split by attribute so that the view can omit some.

    `parts` has one entry per attribute, which is empty if the note does not apply to it. The
    entries are joined with `separator`, or as a list in a sentence if that is empty, and inserted
    into `template`.
    """

    template: str
    parts: list[str]
    separator: str = ""
    kind: NoteKind = field(kw_only=True)

    @property
    def text(self) -> str:
        """The note, or "" if it applies to no attribute."""
        parts = list(filter(None, self.parts))
        joined = (
            self.separator.join(parts)
            if self.separator
            else format_list(parts, max_items=len(parts))
        )
        return self.template.format(parts=joined) if parts else ""


def build_preprocessing_notes(fitted: FittedParameters) -> list[PreprocessingNote]:
    """Return the notes on transforms and on caps."""
    if not any(fitted.preprocessing):
        return []
    named_preprocessing = list(
        zip(map(format_attribute_name, fitted.names), fitted.preprocessing, strict=True)
    )
    notes = [
        PreprocessingNote(
            f"For {{parts}}, each value counts as {description}.",
            [
                name if preprocessing.transform == transform else ""
                for name, preprocessing in named_preprocessing
            ],
            kind=NoteKind.TRANSFORMED_VALUES,
        )
        for transform, description in TRANSFORM_DESCRIPTIONS.items()
    ]
    cap_phrases = []
    for (name, preprocessing), low, high in zip(
        named_preprocessing, fitted.low, fitted.high, strict=True
    ):
        active_caps = [
            format_significant(cap) for cap in preprocessing.caps or () if low < cap < high
        ]
        cap_phrases.append(f"{name} at {' and '.join(active_caps)}" if preprocessing.caps else "")
    notes.append(
        PreprocessingNote(
            "Values far from the rest were capped: {parts}.",
            cap_phrases,
            "; ",
            kind=NoteKind.CAPPED_VALUES,
        )
    )
    return [note for note in notes if note.text]


def _format_pairs(
    fitted: FittedParameters, pair_mask: BoolArray, max_pairs: int = MAX_LISTED_PAIRS
) -> tuple[int, str]:
    first, second = np.nonzero(np.triu(pair_mask, 1))
    names, pair_count = fitted.names, len(first)
    phrases = [
        f"{format_attribute_name(names[j])} and {format_attribute_name(names[k])}"
        + (
            f" (r = {format_fixed(fitted.correlations[j, k], 3)})"
            if fitted.correlations[j, k]
            else ""
        )
        for j, k in zip(first[:max_pairs], second[:max_pairs], strict=True)
    ]
    if pair_count > max_pairs:
        phrases.append(f"and {format_count(pair_count - max_pairs, 'more pair')}")
    return pair_count, "; ".join(phrases)


def _iter_undefined_correlation_notes(fitted: FittedParameters) -> Iterator[Note]:
    count, pairs = _format_pairs(
        fitted, ~has_correlation(fitted.moments.shared_count, fitted.moments.sum_of_squares)
    )
    if count:
        yield Note(
            f"r was taken as 0 where two attributes share fewer than {MIN_SHARED_OBJECTS} rows, "
            f"or one is constant on the rows that they share: {pairs}.",
            kind=NoteKind.UNDEFINED_CORRELATIONS,
        )


def _iter_near_duplicate_notes(fitted: FittedParameters) -> Iterator[Note]:
    is_duplicate = np.abs(fitted.correlations) >= MIN_DUPLICATE_CORRELATION
    pair_count, names_text = _format_pairs(fitted, is_duplicate)
    if pair_count > MAX_LISTED_PAIRS:
        names_text = format_names(
            fitted, np.flatnonzero(is_duplicate.sum(axis=1) > 1), max_names=12
        )
        yield Note(
            f"Each of these nearly repeats another, and so counts more than once: {names_text}.",
            kind=NoteKind.NEAR_DUPLICATE_ATTRIBUTES,
        )
    elif pair_count:
        yield Note(
            f"These nearly repeat each other, so what they measure counts twice: {names_text}.",
            kind=NoteKind.NEAR_DUPLICATE_ATTRIBUTES,
        )


def _iter_zero_weight_notes(fitted: FittedParameters) -> Iterator[Note]:
    zero_indices = np.flatnonzero(fitted.weights == 0)
    if len(zero_indices):
        verb = pluralize(
            len(zero_indices), "has a weight of 0, so it does", "have weights of 0, so they do"
        )
        yield Note(
            f"{format_names(fitted, zero_indices)} {verb} not affect the ranking.",
            kind=NoteKind.ZERO_WEIGHTS,
        )


def _iter_excluded_column_notes(fitted: FittedParameters) -> Iterator[Note]:
    names_by_reason: dict[str, list[str]] = {}
    for name, reason in fitted.skipped.items():
        names_by_reason.setdefault(reason, []).append(format_attribute_name(name))
    if count := len(fitted.skipped):
        groups = "; ".join(
            f"{format_list(names, max_items=20)} ({reason})"
            for reason, names in names_by_reason.items()
        )
        public_text = (
            f"{format_count(count, 'column')} {pluralize(count, 'was', 'were')} set aside."
        )
        yield Note(f"Set aside: {groups}.", public_text, kind=NoteKind.EXCLUDED_COLUMNS)


def _iter_unused_direction_notes(fitted: FittedParameters) -> Iterator[Note]:
    if unused_names := list(map(format_attribute_name, fitted.unused_direction_names)):
        predicate = pluralize(len(unused_names), "is not an attribute", "are not attributes")
        yield Note(
            f"The direction stated for {format_list(unused_names)}, which {predicate}, "
            "had no effect.",
            "",
            kind=NoteKind.UNUSED_DIRECTIONS,
        )


def _create_unranked_note(fitted: FittedParameters, table: Table, is_unranked: BoolArray) -> Note:
    count, n = int(is_unranked.sum()), len(is_unranked)
    templates = build_missing_value_templates(fitted.options.missing)
    return Note(
        _format_unranked_text(templates, fitted, count, total=f"{n:,}"),
        remedies=tuple(iter_coverage_remedies(fitted, table)) if count > n / 2 else (),
        kind=NoteKind.UNRANKED_ROWS,
    )


def describe_unranked_reason(fitted: FittedParameters, count: int) -> str:
    """Return the clause that explains why `count` objects are unranked."""
    return _format_unranked_text(_UNRANKED_REASONS, fitted, count)


def _format_unranked_text(
    templates: Mapping[str, tuple[str, ...]], fitted: FittedParameters, count: int, **fields: str
) -> str:
    minimum, m = fitted.min_present_count, len(fitted.names)
    template = pluralize(count, *templates["sparse" if minimum < m else "incomplete"])
    return template.format(count=f"{count:,}", minimum=minimum, attributes=m, **fields)


def iter_coverage_remedies(fitted: FittedParameters, table: Table) -> Iterator[Remedy]:
    """Yield the remedies that would give more objects enough values to be ranked."""
    m, present_counts = len(fitted.names), table.matrix.count_present_values()
    current_ranked_count = int(np.count_nonzero(present_counts >= fitted.min_present_count))
    if selection := select_most_complete_attributes(fitted, table, current_ranked_count):
        names, ranked_count = selection
        yield Remedy(
            f"Rank {format_count(ranked_count, 'row')} on the {len(names):,} fullest attributes",
            attributes=names,
        )
    median_count = int(
        np.sort(present_counts[present_counts > 0])[(np.count_nonzero(present_counts) - 1) // 2]
    )
    if median_count < fitted.min_present_count:
        ranked_count = int(np.count_nonzero(present_counts >= median_count))
        coverage = math.floor(median_count / m * 1e4) / 1e4
        missing_option = {"missing": "estimate"} if fitted.options.missing == "drop" else {}
        label = (
            f"Rank the {ranked_count:,} that have at least {format_count(median_count, 'value')}"
        )
        yield Remedy(label, min_coverage=coverage, **missing_option)


def select_most_complete_attributes(
    fitted: FittedParameters, table: Table, current_ranked_count: int
) -> tuple[list[Hashable], int] | None:
    """Return the largest set of most complete attributes that ranks over half of the objects.

    If no set does, 90% of the maximum ranked count is sufficient. Return the names and the ranked
    count, or None if that count does not exceed `current_ranked_count`.
    """
    m, n = table.matrix.shape
    missing_counts = [np.isnan(column).sum() for column in table.matrix.values]
    order = np.argsort(missing_counts, kind="stable")
    present_counts, ranked_counts = np.zeros(n, dtype=np.uint16), np.zeros(m + 1, dtype=np.intp)
    for size, index in enumerate(order.tolist(), 1):
        present_counts += ~np.isnan(table.matrix.values[index])
        if size >= 2:
            ranked_counts[size] = np.count_nonzero(
                present_counts >= fitted.options.compute_min_present_count(size)
            )
    min_ranked_count = n // 2 + 1 if ranked_counts.max() > n / 2 else 0.9 * ranked_counts.max()
    size = int(np.flatnonzero(ranked_counts >= min_ranked_count)[-1])
    if ranked_counts[size] <= current_ranked_count:
        return None
    return [fitted.names[index] for index in sorted(order[:size])], int(ranked_counts[size])
