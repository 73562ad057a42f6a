"""Convert a column's numbers to one unit, or raise a question about the units that it mixes."""

import re
from collections.abc import Callable, Hashable, Mapping

import numpy as np

from ...engine.array_types import BoolArray, FloatArray
from ...errors import InputError, Remedy
from .affixes import DURATION_AFFIX, FOOTNOTE_AFFIX, UNIT_AFFIX
from .cell_classification import ClassifiedCells
from .column_format import ColumnOption, create_unit_remedy, get_column_option
from .number_formats import CURRENCY, Notation
from .units import convert_unit, find_base_unit, is_convertible

type CellLocator = Callable[[int], str]
"""Formats a cell's row and column for an error message, given its row index."""


def unify_units(
    name: Hashable,
    cells: ClassifiedCells,
    values: FloatArray,
    units: ColumnOption,
    locate_cell: CellLocator,
) -> tuple[FloatArray, str]:
    """Return `values` in the unit that `units` specifies or the cells share, and that unit."""
    option = get_column_option(units, name)
    if not option and not any(item and (item.unit or item.affix) for item in cells.notations):
        return values, ""
    target = "" if option in ("convert", "ignore") else option
    rows_by_unit = _group_rows_by_unit(cells, values, target)
    is_mixed, base = len(rows_by_unit) > 1, find_base_unit(rows_by_unit)
    if option == "ignore":
        return values, option if is_mixed or isinstance(units, Mapping) else min(
            rows_by_unit or [""]
        )
    if base and (option == "convert" or (is_mixed and units is not None)):
        target = target or base
    # Among percentages, 0.86 is either a fraction or a percentage.
    may_have_fractions = rows_by_unit.keys() == {"", "%"} and (
        np.abs(values[rows_by_unit[""]]).max() <= 1
    )
    if is_mixed and (not target or (target == "%" and may_have_fractions)):
        rare_row, *_, common_row = (
            int(rows.argmax()) for rows in sorted(rows_by_unit.values(), key=np.sum)
        )
        remedies = [create_unit_remedy("They are the same unit", units, name, "ignore")]
        if may_have_fractions:
            remedies.insert(0, create_unit_remedy("Convert to fractions", units, name, "fraction"))
        raise InputError(
            f"{locate_cell(rare_row)} holds {cells.get_text(rare_row)!r} among numbers"
            f" such as {cells.get_text(common_row)!r}. A column needs one unit.",
            *([Remedy(f"Convert to {base}", units="convert")] if base else remedies),
        )
    for unit, rows in rows_by_unit.items() if target else ():
        if unit in ("", target):
            continue
        if not is_convertible(unit, target):
            row = int(rows.argmax())
            subject = f"{locate_cell(row)} holds {cells.get_text(row)!r}"
            raise create_conversion_error(subject, name, target, units)
        values = np.where(rows, convert_unit(values, unit, target), values)
    return values, target or min(rows_by_unit or [""])


def describe_unit(unit: str) -> str:
    """Return a note's description of a conversion to `unit`."""
    return "as fractions" if unit == "fraction" else f"in {unit}"


def create_conversion_error(
    subject: str, name: Hashable, target: str, units: ColumnOption
) -> InputError:
    """Return the question about column `name`, whose numbers do not convert to `target`."""
    return InputError(
        f"{subject}, which cannot be converted to the column's unit {target!r}. Convert the"
        " numbers, unless the units are the same.",
        create_unit_remedy("They are the same unit", units, name, "ignore"),
    )


def _group_rows_by_unit(
    cells: ClassifiedCells, values: FloatArray, target: str
) -> dict[str, BoolArray]:
    """Return a mask of the non-zero numbers in each unit. The key of bare numbers is ""."""
    notations = list(filter(None, cells.notations))
    if any(notation.affix == DURATION_AFFIX for notation in notations):
        return {"s": np.abs(values) > 0}
    has_currency = any(
        re.match(CURRENCY, unit) for unit in {target, *(notation.unit for notation in notations)}
    )

    def get_unit(notation: Notation) -> str:
        # Among amounts of money, the c of "99 c" may be cents rather than a flag.
        is_ambiguous = has_currency and notation.affix == FOOTNOTE_AFFIX
        return notation.unit or (notation.suffix.strip() if is_ambiguous else "")

    def match_unit(unit: str) -> BoolArray:
        return cells.match_notation(lambda notation: get_unit(notation) == unit) & is_nonzero

    if not (units := sorted(set(map(get_unit, notations)) - {""})):
        return {}
    is_nonzero = np.abs(values) > 0
    rows_by_unit = {unit: match_unit(unit) for unit in units}
    # Spreadsheets often show a currency in only the first row.
    if any(rows_by_unit[unit].any() for unit in {"%", "‰"} & {*units}) or (
        cells.match_affix(UNIT_AFFIX).any()
    ):
        rows_by_unit[""] = is_nonzero & ~np.any(list(rows_by_unit.values()), axis=0)
    return {unit: rows for unit, rows in rows_by_unit.items() if rows.any()}
