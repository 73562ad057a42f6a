"""Give each column of a source its role: label, attribute or ignored."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from ...errors import InputError, format_option
from ...text.phrase_formatting import format_list
from ..decisions import Decision, apply_rules
from ..frame_conversion import resolve_columns
from ..notes import Note, create_conversion_notes
from ..options import TableOptions
from ..parsing.column_conversion import (
    NumericColumn,
    convert_column,
    describe_invalid_attribute,
    detect_decimal_marks,
    is_numpy_numeric,
    is_text_column,
    parse_numeric_na_values,
    sample_column,
    sample_strings,
)
from ..parsing.column_format import ColumnFormat
from ..parsing.numeric_column import add_text_remedy
from ..reshape import LongTable, has_long_format_headers
from ..size_limits import check_width
from ..source import Source
from .exclusion_reason import ExclusionReason
from .header_patterns import classify_header, is_name_header, is_placeholder
from .label_selection import (
    build_labels,
    complete_label,
    find_anonymous_label,
    has_duplicates,
    is_label_index,
    select_name_column,
)
from .ordinal_levels import Levels, match_levels, suggest_levels
from .profile import TableProfile
from .rules import COLUMN_RULES


class ColumnClassifier:
    """The role of each column of a source.

    Attributes
    ----------
    label, names : tuple
        The columns that name the objects, and the attributes.
    personal_label : tuple
        The columns of personal names that `label` was preferred to, if any.
    uncertain_columns : dict
        The uncertain decisions. Their columns are still in `names`.
    converted_columns : dict
        The numeric values of the columns that had to be converted.
    """

    def __init__(self, source: Source, options: TableOptions) -> None:
        self.source, self.frame, self.options = source, source.frame, options
        self.headers: list[Hashable] = [*self.frame.columns.tolist()]
        self.requested_attributes = _resolve_attributes(options.attributes, self.headers)
        self.label = _resolve_label(self.frame, options.label)
        self.personal_label: tuple[Hashable, ...] = ()
        self.infers_label = options.label is None and not is_label_index(self.frame.index)
        self.directed_names = set(map(str, options.directed))
        self.levels = self._resolve_levels()
        self.converted_columns: dict[Hashable, NumericColumn] = {}
        self.uncertain_columns: dict[Hashable, Decision[ExclusionReason]] = {}
        text_columns = resolve_columns(source.text_columns, self.headers, "text")
        self.exclusion_reasons: dict[Hashable, ExclusionReason] = {
            name: ExclusionReason.TEXT for name in text_columns if name not in self.levels
        }
        dtypes = () if parse_numeric_na_values(source.cell_options) else self.frame.dtypes
        self.numeric_names = {
            name
            for name, dtype in zip(self.headers, dtypes, strict=False)
            if is_numpy_numeric(dtype)
        } - {*self.levels, *self.exclusion_reasons}

        self._convert_optional_columns()
        if self.infers_label:
            self.label = select_name_column(self.frame, self._get_text_columns())
        self.name_columns = self.label
        self._convert_attributes()
        if self.requested_attributes is None or self._may_need_other_label():
            self._apply_column_rules()
        if self.infers_label:
            self._complete_label()

    @property
    def names(self) -> tuple[Hashable, ...]:
        if self.requested_attributes is not None:
            return tuple(self.requested_attributes)
        non_attributes = {*self.exclusion_reasons, *self.label} - self.levels.keys()
        return tuple(name for name in self.headers if name not in non_attributes)

    @property
    def excluded_columns(self) -> dict[Hashable, ExclusionReason]:
        """The reason for each excluded column, or an empty dict if `attributes` was specified."""
        if self.requested_attributes is not None:
            return {}
        return {
            name: self.exclusion_reasons[name]
            for name in self.headers
            if name in self.exclusion_reasons and name not in self.label
        }

    @property
    def formats(self) -> dict[str, ColumnFormat]:
        """How each column's numbers were written, in the file or in the frame's text."""
        return dict(self.source.formats) | {
            str(name): column.format
            for name, column in self.converted_columns.items()
            if column.format is not None
        }

    def validate_layout(self) -> list[Note]:
        """Raise InputError if the table is long or needs ordinal levels. Else return the notes."""
        names = self.names
        notes = create_conversion_notes(
            {
                name: self.converted_columns[name].conversions
                for name in names
                if name in self.converted_columns
            }
        )
        if self.requested_attributes is not None:
            return notes
        if self.infers_label and self.options.pivot is None and self._is_possibly_long():
            self.to_long_table().raise_if_long()
        if self.options.ordinal is None:
            text_columns = [name for name in self._get_text_columns() if name not in self.label]
            na_values = self.source.cell_options["na_values"]
            notes += suggest_levels(self.frame, text_columns, names, na_values)
        return notes

    def to_long_table(self) -> LongTable:
        """Return the table as a `LongTable`, for detecting the long format and for pivoting."""
        reasons = self._get_likely_reasons()
        numeric_columns = {
            name: self._get_values(name) for name in self.names if name not in reasons
        }
        return LongTable(self.frame, numeric_columns, reasons)

    def _get_likely_reasons(self) -> dict[Hashable, ExclusionReason]:
        """Return the reason for each column that the best guess excludes, in column order."""
        reasons = self.exclusion_reasons | {
            name: decision.reason
            for name, decision in self.uncertain_columns.items()
            if decision.is_likely
        }
        return {name: reasons[name] for name in self.headers if name in reasons}

    def _get_text_columns(self) -> list[Hashable]:
        reasons = self.exclusion_reasons
        return [name for name in self.headers if reasons.get(name) is ExclusionReason.TEXT]

    def _get_values(self, name: Hashable) -> NDArray[Any]:
        if name in self.converted_columns:
            return self.converted_columns[name].values
        return self.frame[name].to_numpy()

    def _resolve_levels(self) -> dict[Hashable, Levels]:
        ordinal = self.options.ordinal
        if not isinstance(ordinal, tuple):
            return {
                resolve_columns([name], self.headers, "ordinal")[0]: tuple(levels)
                for name, levels in self.options.named_levels.items()
            }
        candidates = [
            name for name in self.headers if name not in self.label and not classify_header(name)
        ]
        na_values = self.source.cell_options["na_values"]
        if not (levels := match_levels(self.frame, candidates, ordinal, na_values)):
            raise InputError(
                f"{format_option('ordinal')} lists the levels {format_list(ordinal, repr)}, but no"
                " column holds them. It takes levels from lowest to highest, and not the names of"
                " columns."
            )
        return levels

    @cached_property
    def _cell_options(self) -> dict[str, Any]:
        unparsed_names = [
            name
            for name in self.headers
            if name not in self.numeric_names and name not in self.exclusion_reasons
        ]
        marks = detect_decimal_marks(
            self.frame[name] for name in unparsed_names if len(unparsed_names) > 1
        )
        return {**self.source.cell_options, "table_marks": marks}

    def _convert_column(self, name: Hashable, labels: "pd.Index[Any]") -> None:
        result = convert_column(self.frame[name], labels, self.levels.get(name), self._cell_options)
        if isinstance(result, NumericColumn):
            self.converted_columns[name] = result
        else:
            self.exclusion_reasons[name] = result

    def _convert_optional_columns(self) -> None:
        """Separate text from numbers stored as text, in the columns that no option names."""
        if self.requested_attributes is not None and not self.infers_label:
            return
        classified_names = {*self.numeric_names, *self.levels, *self.exclusion_reasons, *self.label}
        classified_names.update(self.requested_attributes or ())
        for name in self.headers:
            if name in classified_names:
                continue
            is_text = is_text_column(self.frame[name]) and str(name) not in self.directed_names
            if is_text and self.infers_label and self._is_name_column(name):
                self.exclusion_reasons[name] = ExclusionReason.TEXT
                continue
            # An invalid cell is reported by the second conversion, when its row has a label.
            with suppress(InputError):
                self._convert_column(name, self.frame.index)
            column, key_reason = self.converted_columns.get(name), classify_header(name)
            if key_reason and is_text and (column is None or column.conversions):
                # Ranks such as "101-150" and codes such as "12B" are keys, not invalid numbers.
                is_name = key_reason in (
                    ExclusionReason.IDENTIFIER_BY_NAME,
                    ExclusionReason.UNNAMED,
                )
                self.exclusion_reasons[name] = ExclusionReason.TEXT if is_name else key_reason
                self.converted_columns.pop(name, None)

    def _is_name_column(self, name: Hashable) -> bool:
        cells = sample_strings(self.frame[name]) if is_name_header(name) else []
        return 2 * len(set(cells)) > len(cells)

    def _convert_attributes(self) -> None:
        """Convert the attributes that remain, and raise InputError for an invalid one."""
        unconverted_names = [
            name
            for name in self.names
            if name not in self.numeric_names and name not in self.converted_columns
        ]
        labels = build_labels(self.frame, self.label) if unconverted_names else self.frame.index
        for name in unconverted_names:
            try:
                if name not in self.exclusion_reasons:
                    self._convert_column(name, labels)
            except InputError as error:
                has_mixed_cells = any(
                    remedy.keys() & {"units", "na_values"} for remedy in error.remedies
                )
                is_optional = self.requested_attributes is None and name not in self.levels
                raise (
                    add_text_remedy(error, name) if has_mixed_cells and is_optional else error
                ) from None
            if self.requested_attributes is not None and name in self.exclusion_reasons:
                reason = self.exclusion_reasons[name]
                raise InputError(describe_invalid_attribute(self.frame[name], labels, reason))

    def _may_need_other_label(self) -> bool:
        return self.infers_label and len(self.headers) > len(self.names) + len(self.label)

    def _apply_column_rules(self) -> None:
        numeric_names = self.numeric_names | self.converted_columns.keys()
        numeric_names -= {*self.label, *self.levels}
        names = [name for name in self.headers if name in numeric_names]
        leading_names = self._find_leading_columns(names)
        if not leading_names and all(map(is_placeholder, names)):
            return
        has_labels = self.label or is_label_index(self.frame.index)
        profile = TableProfile(
            self.frame,
            {name: self._get_values(name) for name in names},
            leading_names,
            build_labels(self.frame, self.label) if has_labels else None,
            {name for name, value in self.formats.items() if value.has_multiplier},
        )
        decisions = apply_rules(COLUMN_RULES, profile)
        for name in names if decisions else ():
            if name not in decisions or str(name) in self.directed_names:
                continue
            if decisions[name].is_certain:
                self.exclusion_reasons[name] = decisions[name].reason
            elif self.requested_attributes is None:
                self.uncertain_columns[name] = decisions[name]
            elif decisions[name].is_likely and name not in self.requested_attributes:
                self.exclusion_reasons[name] = decisions[name].reason

    def _find_leading_columns(self, numeric_names: Sequence[Hashable]) -> list[Hashable]:
        """Return the plain numbers that precede the name column, if most attributes follow it."""
        if not self.label or self.label[0] not in self.headers:
            return []
        preceding_names = set(self.headers[: self.headers.index(self.label[0])])
        names = [name for name in numeric_names if name in preceding_names]
        if not names or len(numeric_names) - len(names) < max(2, len(names) / 2):
            return []
        labels = sample_column(self.frame[self.label[0]])
        label_count = labels.nunique()
        return [
            name
            for name in names
            if not (name in self.converted_columns and self.converted_columns[name].conversions)
            # If the labels repeat, only a row number or a code for the label counts.
            and (
                2 * label_count > len(labels)
                or sample_column(self.frame[name]).nunique() in (label_count, len(labels))
            )
        ]

    def _complete_label(self) -> None:
        # A requested attribute may be part of the label, but never the entire label.
        reasons = {
            name: self.exclusion_reasons[name]
            for name in self.headers
            if name in self.exclusion_reasons and (self.label or name not in self.names)
        }
        label = complete_label(self.frame, self.label, reasons, self.options.pivot is not None)
        # pandas would align results that have numeric labels with the frame's row numbers.
        is_numeric = len(label) == 1 and label[0] in {*self.numeric_names, *self.converted_columns}
        self.label = () if is_numeric and not self.source.path else label
        if anonymous_label := find_anonymous_label(self.frame, self.label, reasons):
            self.label, self.personal_label = anonymous_label, self.label

    def _is_possibly_long(self) -> bool:
        reasons = self._get_likely_reasons()
        name_columns = self.name_columns or self.label or tuple(reasons)[:1]
        if not name_columns or not reasons.keys() - {name_columns[0]}:
            return False
        return has_duplicates(self.frame[name_columns[0]]) or has_long_format_headers(self.headers)


def _resolve_attributes(
    attributes: Sequence[Hashable] | None, headers: Sequence[Hashable]
) -> list[Hashable] | None:
    check_width(len(headers if attributes is None else attributes))
    if attributes is None:
        return None
    names = resolve_columns(attributes, headers, "attributes")
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{format_option('attributes')} lists {name!r} {count} times."
                " List each column once."
            )
    return names


def _resolve_label(frame: pd.DataFrame, label: Hashable | None) -> tuple[Hashable, ...]:
    """Return the columns, or levels of the index, that `label=` names."""
    if label is None or label == ():
        return ()
    names = label if isinstance(label, tuple) else (label,)
    levels = [name for name in frame.index.names if name is not None]
    return tuple(resolve_columns(names, [*levels, *frame.columns], "label"))
