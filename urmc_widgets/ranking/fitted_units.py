"""Convert new rows to the units that a model was fitted in, or ask which units they are in."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..tables.parsing.column_format import ColumnOption, create_unit_remedy, get_column_option
from ..tables.parsing.unit_conversion import create_conversion_error
from ..tables.parsing.units import is_convertible
from ..tables.table import Table, build_table
from .fitting import FittedParameters
from .options import Options

# Numbers are not fractions if, as percentages, they are this many times the largest fitted value.
_MAX_FRACTION_FACTOR = 10


def merge_units(fitted: FittedParameters, units: ColumnOption) -> ColumnOption:
    """Return the option `units` that reads new rows: the fitted units, overridden by `units`."""
    fitted_units: ColumnOption = fitted.cell_options.get("units")
    if not isinstance(fitted_units, Mapping):  # a model that was saved without its units
        return units or fitted_units
    if units == "ignore":
        return dict.fromkeys(map(str, fitted.names), "ignore")
    # Percentages are not specified, so that bare numbers in their columns remain detectable.
    targets = {name: unit for name, unit in fitted_units.items() if unit != "%"}
    return targets | (dict(units) if isinstance(units, Mapping) else {})


def convert_to_fitted_units(
    fitted: FittedParameters, table: Table, options: Options, units: ColumnOption
) -> Table:
    """Return `table`, which was read with `options` and `merge_units`, in the fitted units."""
    fitted_units, new_units = fitted.cell_options.get("units"), table.format_options["units"]
    if not isinstance(fitted_units, Mapping):
        return table
    targets = {}
    for index, name in enumerate(map(str, table.names)):
        unit, target = new_units.get(name, ""), fitted_units.get(name, "")
        if unit == target or "ignore" in (unit, target):
            continue
        if not unit:
            _raise_if_fractions(fitted, table, index, units)
        elif not target:
            if not get_column_option(units, name):
                raise _create_bare_question(fitted, index, unit, units)
        elif is_convertible(unit, target):
            targets[name] = target
        else:
            raise create_conversion_error(f"Column {name!r} is in {unit!r}", name, target, units)
    if not targets:
        return table
    cell_options = {"decimal": None, "na_values": (), "units": targets}
    source = replace(table.source, frame=table.to_parsed_frame(), cell_options=cell_options)
    return build_table(source, options)


def _raise_if_fractions(
    fitted: FittedParameters, table: Table, index: int, units: ColumnOption
) -> None:
    """Raise InputError if the bare numbers of a column of percentages may be fractions."""
    name, values = table.names[index], table.matrix.values[index].astype(float)
    magnitude = float(np.fmax.reduce(np.abs(values), initial=0))
    fitted_magnitude = max(fitted.high[index], -fitted.low[index])
    if 0 < magnitude <= min(1, _MAX_FRACTION_FACTOR * fitted_magnitude / 100):
        raise InputError(
            f"Column {name!r} has no number beyond {magnitude:g}, but the model was fitted on"
            " percentages. Are they fractions?",
            create_unit_remedy(f"{magnitude:g} is {100 * magnitude:g}%", units, name, "fraction"),
            create_unit_remedy(f"{magnitude:g} is {magnitude:g}%", units, name, "%"),
        )


def _create_bare_question(
    fitted: FittedParameters, index: int, unit: str, units: ColumnOption
) -> InputError:
    """Return the question about a column in `unit` that was fitted on numbers with no unit."""
    name = fitted.names[index]
    remedies = [create_unit_remedy(f"The fitted numbers are in {unit} too", units, name, unit)]
    if unit == "%" and max(fitted.high[index], -fitted.low[index]) <= 1:
        words = "The fitted numbers are fractions"
        remedies.insert(0, create_unit_remedy(words, units, name, "fraction"))
    return InputError(
        f"Column {name!r} is in {unit!r}, but the model was fitted on numbers with no unit. Which"
        " unit are those in?",
        *remedies,
    )
