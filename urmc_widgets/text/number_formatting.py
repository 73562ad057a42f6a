"""Number formats for all text output."""

from math import isnan

MINUS, DASH = "−", "–"
# A number within this tolerance of 0 has no sign, because the engine treats it as 0.
_ZERO_TOLERANCE = 1e-9


def format_fixed(number: float, digits: int = 2, grouped: bool = False) -> str:
    """Return `number` with `digits` decimals, or a dash for NaN.

    >>> format_fixed(-1.897), format_fixed(-0.001), format_fixed(3, 0), format_fixed(float("nan"))
    ('−1.90', '0.00', '3', '–')
    """
    return _format_number(number, f"z{',' * grouped}.{digits}f")


def format_signed(number: float, digits: int = 2) -> str:
    """Return `number` with `digits` decimals and an explicit sign, unless it is 0.

    >>> format_signed(1.897), format_signed(-0.98), format_signed(0)
    ('+1.90', '−0.98', '0.00')
    """
    return _format_number(
        number, f"+.{digits}f" if abs(number) > _ZERO_TOLERANCE else f"z.{digits}f"
    )


def format_exact(number: float, grouped: bool = False) -> str:
    """Return `number` with up to 15 significant digits, which reproduces a value as entered.

    >>> format_exact(0.1 + 0.2), format_exact(-30469.0), format_exact(30469.25, grouped=True)
    ('0.3', '−30469', '30,469.25')
    """
    return _format_number(number, f"z{',' * grouped}.15g")


def format_significant(number: float, sign: str = "", digits: int = 4) -> str:
    """Return `number` with `digits` significant digits, without truncating its integer part.

    >>> format_significant(30469.4), format_significant(-79.094)
    ('30,469', '−79.09')
    >>> format_significant(0.00012346), format_significant(3.0, "+")
    ('0.0001235', '+3')
    """
    format_spec = ",.0f" if 10 ** (digits - 1) <= abs(number) < 1e15 else f",.{digits}g"
    return _format_number(number + 0.0, sign + format_spec)


def format_percent(fraction: float) -> str:
    """Return `fraction` as a percentage that is never rounded to 0% or 100%.

    >>> format_percent(0.001), format_percent(0.42), format_percent(0.999), format_percent(1)
    ('under 1%', '42%', 'over 99%', '100%')
    """
    if 0 < fraction < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < fraction < 1 else f"{fraction:.0%}"


def format_ordinal(rank: float) -> str:
    """Return `rank` as an English ordinal number.

    >>> format_ordinal(1), format_ordinal(12), format_ordinal(1023)
    ('1st', '12th', '1,023rd')
    """
    number = int(rank)
    last_digit = 0 if 10 < number % 100 < 14 else number % 10
    return f"{number:,}" + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")


def _format_number(number: float, format_spec: str) -> str:
    return DASH if isnan(number) else format(number, format_spec).replace("-", MINUS)
