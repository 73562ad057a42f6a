"""Validated options for reading a file and for selecting its labels and attributes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from numbers import Integral
from typing import Any, Self

from ..errors import InputError, Remedy, format_option
from .parsing.column_format import ColumnOption, validate_column_option
lazy from .parsing.numeric_column import normalize_na_values

type ColumnNames = Hashable | Iterable[Hashable]

_MAX_LIST_LENGTH = 10_000_000


@dataclass(frozen=True)
class TableOptions:
    """The options that select the labels and attributes. `rank` describes each option."""

    label: Hashable | None = None
    attributes: tuple[Hashable, ...] | None = None
    ordinal: Mapping[Hashable, Sequence[Hashable]] | Sequence[Hashable] | None = None
    pivot: Hashable | None = None
    transpose: bool = False

    def __post_init__(self) -> None:
        if self.attributes is not None:
            object.__setattr__(
                self, "attributes", normalize_column_names("attributes", self.attributes)
            )
        if not isinstance(self.label, Hashable):
            object.__setattr__(self, "label", normalize_column_names("label", self.label))
        if self.ordinal is not None:
            object.__setattr__(self, "ordinal", _validate_ordinal(self.ordinal))
        if self.pivot is not None:
            object.__setattr__(self, "pivot", _validate_pivot(self.pivot))
        if not isinstance(self.transpose, bool):
            raise InputError(
                f"{format_option('transpose')} is True or False, not {self.transpose!r:.60}."
            )

    @property
    def directed(self) -> tuple[Hashable, ...]:
        """The columns that have a specified direction, and are therefore intended as attributes."""
        return ()

    @property
    def named_levels(self) -> Mapping[Hashable, Sequence[Hashable]]:
        """The levels that `ordinal=` specifies per column name."""
        return self.ordinal if isinstance(self.ordinal, Mapping) else {}

    def get_levels(self, name: Hashable) -> tuple[Hashable, ...] | None:
        """Return the levels specified for column `name`, or None.

        If `ordinal` is a single list, the matching columns' levels are in `Table.levels` instead.
        """
        levels_by_name = self.named_levels
        return next(
            (tuple(levels_by_name[key]) for key in levels_by_name if str(key) == str(name)), None
        )


TABLE_OPTIONS = tuple(field.name for field in fields(TableOptions))


def apply_remedy[Options: TableOptions](
    options: Options, read_options: Mapping[str, Any], remedy: Mapping[str, Any]
) -> tuple[Options, Mapping[str, Any]]:
    """Return `options` and `read_options`, each with the values that `remedy` has for it."""
    if not remedy:
        return options, read_options
    return (
        replace(options, **{name: remedy[name] for name in remedy if name in TABLE_OPTIONS}),
        {**read_options, **{name: remedy[name] for name in remedy if name not in TABLE_OPTIONS}},
    )


def normalize_column_names(option_name: str, value: Any) -> tuple[Hashable, ...]:
    """Return the column names in `value` as a tuple. `value` may be a single name."""
    if value is None:
        return ()
    value = value.tolist() if hasattr(value, "tolist") else value
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if isinstance(value, set | frozenset):
        if option_name == "attributes":
            raise InputError(
                f"The order of {format_option(option_name)} matters, so give a list, not a set."
            )
        names = tuple(sorted(names, key=str))
    # A boolean per column, as other libraries accept, would be interpreted as the names 0 and 1.
    has_booleans = option_name.endswith("better") and any(isinstance(name, bool) for name in names)
    if (
        has_booleans
        or isinstance(value, Mapping)
        or not all(isinstance(name, Hashable) for name in names)
    ):
        raise InputError(
            f"{format_option(option_name)} takes a column's name or a list of names, not {value!r}."
        )
    return names


def _validate_ordinal(value: Any) -> Mapping[Hashable, tuple[Hashable, ...]] | tuple[Hashable, ...]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | range) and len(value) > 1:
        return _validate_levels("the columns", value)
    if not isinstance(value, Mapping):
        raise InputError(
            f"{format_option('ordinal')} takes levels from lowest to highest: one list, or one"
            f" for each column, such as {{'grade': ['C', 'B', 'A']}}, not {value!r}."
        )
    return frozendict(
        {name: _validate_levels(repr(name), levels) for name, levels in value.items()}
    )


def _validate_pivot(value: Any) -> Hashable:
    names = normalize_column_names("pivot", value)
    if len(names) not in (1, 2) or len(set(names)) < len(names):
        raise InputError(
            f"{format_option('pivot')} takes the column whose values become the attributes, or that"
            f" and the column that holds the numbers, not {value!r:.60}."
        )
    return names if len(names) == 2 else names[0]


def _validate_levels(name: str, value: Any) -> tuple[Hashable, ...]:
    if isinstance(value, str | set | frozenset | Mapping) or not isinstance(value, Iterable):
        raise InputError(
            f"{format_option('ordinal')} needs a list of the levels of {name}, lowest first,"
            f" not {value!r}."
        )
    levels = tuple(value)
    if not all(isinstance(level, Hashable) for level in levels):
        raise InputError(
            f"{format_option('ordinal')} needs a flat list of the levels of {name}, not {value!r}."
        )
    if len(set(levels)) < len(levels) or len(levels) < 2:
        raise InputError(
            f"{format_option('ordinal')} needs two or more levels for {name}, each listed once."
        )
    return levels


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `read_table` describes each option."""

    header: tuple[int, ...] | None = None
    """Empty if the table has no header."""
    sheet: str | int | None = None
    decimal: ColumnOption = None
    na_values: tuple[str, ...] = ()
    units: ColumnOption = None
    encoding: str | None = None
    separator: str | None = None
    text: tuple[str, ...] = ()
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()

    @classmethod
    def from_arguments(cls, **arguments: Any) -> Self:
        """Validate the user's keyword `arguments`, and return them as normalized options."""
        separator, header, text = (arguments.get(name) for name in ("separator", "header", "text"))
        if separator is not None and not _is_separator(separator):
            raise InputError(
                f"{format_option('separator')} must be one character such as ';',"
                f" not {separator!r}."
            )
        encoding, sheet = arguments.get("encoding"), arguments.get("sheet")
        if not isinstance(encoding, str | None):
            raise InputError(
                f"{format_option('encoding')} takes a name such as 'cp1252', not {encoding!r:.60}."
            )
        if isinstance(sheet, bool) or not isinstance(sheet, str | Integral | None):
            raise InputError(
                f"{format_option('sheet')} takes a sheet's name or number, not {sheet!r:.60}."
            )
        normalized: dict[str, Any] = {
            "header": None
            if header is None
            else _validate_row_numbers("header", () if header is False else header),
            "decimal": validate_column_option("decimal", arguments.get("decimal")),
            "units": validate_column_option("units", arguments.get("units")),
            "na_values": normalize_na_values(arguments.get("na_values")),
            "text": tuple(map(str, _to_list(text))),
            "skip_rows": _validate_row_numbers("skip_rows", arguments.get("skip_rows")),
            "keep_rows": _validate_row_numbers("keep_rows", arguments.get("keep_rows")),
        }
        return cls(**(arguments | normalized))

    @property
    def shared_decimal(self) -> str | None:
        """The decimal mark, if `decimal` specifies one for every column."""
        return self.decimal if isinstance(self.decimal, str) else None

    def merge_into_remedies(self, remedies: Iterable[Remedy]) -> tuple[Remedy, ...]:
        """Return `remedies` with their list-valued options extended by the current values."""

        def merge_value(name: str, value: Any) -> Any:
            if name not in ("na_values", "text", "skip_rows", "keep_rows"):
                return value
            if isinstance(value, range) and not getattr(self, name):
                return value
            return list(dict.fromkeys([*getattr(self, name), *value]))

        return tuple(
            Remedy(
                remedy.words, **{name: merge_value(name, value) for name, value in remedy.items()}
            )
            for remedy in remedies
        )

    def reject_options(self, names: Iterable[str], file_description: str) -> None:
        """Raise InputError if an option in `names`, which the file type does not use, is set."""
        for name in names:
            if getattr(self, name) != getattr(ReadOptions, name):
                raise InputError(f"{format_option(name)} does not apply to {file_description}.")


READ_OPTIONS = tuple(field.name for field in fields(ReadOptions))


def _is_separator(value: object) -> bool:
    return isinstance(value, str) and len(value) == 1 and value.isascii() and value not in '"\r\n\0'


def _to_list(value: Any) -> list[Any]:
    if value is None:
        return []
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return list(islice(value, _MAX_LIST_LENGTH))


def _validate_row_numbers(option_name: str, value: Any) -> tuple[int, ...]:
    numbers = _to_list(value)
    for number in numbers:
        if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < 1:
            raise InputError(
                f"{format_option(option_name)} takes rows' numbers as a spreadsheet shows them,"
                f" where the first row is 1, not {number!r}."
            )
    return tuple(sorted({int(number) for number in numbers}))
