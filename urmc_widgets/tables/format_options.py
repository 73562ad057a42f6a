"""Apply the options `units` and `decimal` to the columns of a source that are numeric already."""

from collections.abc import Mapping
from dataclasses import replace

from ..errors import InputError, format_option
from .frame_conversion import resolve_columns
from .parsing.column_format import ColumnFormat, get_column_option
from .parsing.unit_conversion import create_conversion_error
from .parsing.units import convert_unit, is_convertible
from .source import Source


def apply_format_options(source: Source) -> Source:
    """Return `source` in the specified units. Numbers with no known unit are not converted."""
    units, decimal = source.cell_options["units"], source.cell_options["decimal"]
    if not isinstance(units, Mapping) and not decimal:
        return source
    frame, formats = source.frame.copy(deep=False), dict(source.formats)
    for option_name, option in (("units", units), ("decimal", decimal)):
        if isinstance(option, Mapping):
            resolve_columns(option, [*frame, *(source.original or source).frame], option_name)
    for name in [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]:
        current = formats.get(str(name), ColumnFormat())
        mark = get_column_option(decimal, name) or current.decimal
        if source.path and current.decimal not in ("", mark):
            raise InputError(
                f"Column {name!r} was read from the file with decimal mark {current.decimal!r}."
                f" To change that, pass {format_option('decimal', mark)} with the file's path."
            )
        target = get_column_option(units, name) if isinstance(units, Mapping) else ""
        target = current.unit if target in ("", "convert") else target
        if not {current.unit, target} & {"", "ignore"} and current.unit != target:
            if not is_convertible(current.unit, target):
                subject = f"Column {name!r} is in {current.unit!r}"
                raise create_conversion_error(subject, name, target, units)
            frame[name] = convert_unit(frame[name].to_numpy(float), current.unit, target)
        formats[str(name)] = current._replace(unit=target, decimal=mark)
    return replace(source, frame=frame, formats=formats)
