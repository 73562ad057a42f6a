"""Known multipliers, units and boolean literals. Other units are stripped but never converted."""

from collections.abc import Collection

from ...engine.array_types import FloatArray


def _expand_aliases(values: dict[str, float]) -> dict[str, float]:
    return {alias: value for aliases, value in values.items() for alias in aliases.split()}


_EXPONENTS = _expand_aliases(
    {
        "K k thousand tsd tys тыс 千 천": 3,
        "万 萬 만": 4,
        "lakh": 5,
        "M MM Mn mn mln mio mill million millionen millones млн": 6,
        "Cr crore": 7,
        "亿 億 억": 8,
        "B Bn bn bln mrd mld billion milliarden млрд": 9,
        "T tn trn trillion трлн 兆 万亿": 12,
    }
)
# These also mean metres, a flag and tonnes, so they need a currency or another suffix as context.
_AMBIGUOUS_EXPONENTS = {"m": 6, "b": 9, "t": 12}

SECONDS_PER_UNIT = _expand_aliases(
    {
        "ms": 0.001,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3_600,
        "d day days": 86_400,
        "week weeks": 604_800,
    }
)

# The size of each unit, as a multiple of its base unit.
_UNITS_BY_BASE = {
    "s": {unit: size for unit, size in SECONDS_PER_UNIT.items() if unit != "m"},
    "years": _expand_aliases({"month months mo": 1 / 12, "year years yr yrs": 1}),
    "GB": _expand_aliases({"KB kb": 2**-20, "MB mb": 2**-10, "GB gb": 1, "TB tb": 2**10}),
    "Gb": {"Kb": 1e-6, "Mb": 1e-3, "Gb": 1, "Tb": 1e3},
    "%": {"‰": 0.1, "%": 1, "fraction": 100},
    "kg": _expand_aliases(
        {"mg": 1e-6, "g": 1e-3, "kg kgs": 1, "t": 1e3, "oz": 0.028349523125, "lb lbs": 0.45359237}
    ),
    "m": _expand_aliases(
        {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi mile": 1609.344}
    ),
    "l": _expand_aliases({"ml": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1}),
    "W": _expand_aliases({"W": 1, "kW": 1e3, "MW": 1e6, "GW": 1e9}),
    "kWh": _expand_aliases({"Wh": 1e-3, "kWh": 1, "MWh": 1e3, "GWh": 1e6, "TWh": 1e9}),
    "MHz": _expand_aliases({"Hz hz": 1e-6, "kHz khz": 1e-3, "MHz mhz": 1, "GHz ghz": 1e3}),
    "Mbps": _expand_aliases(
        {"kbps": 1e-3, "Mbps mbps": 1, "Gbps gbps": 1e3, "MBps": 8, "GBps": 8e3}
    ),
    "km/h": _expand_aliases({"km/h kph": 1, "mph": 1.609344, "m/s": 3.6}),
}
UNITS = {
    unit: (base, size) for base, units in _UNITS_BY_BASE.items() for unit, size in units.items()
}
"""Each known unit's base unit, and its size in that base unit."""

_BOOLEAN_PAIRS_TEXT = (
    "true/false yes/no y/n t/f ✓/✗ ja/nein ja/nee ja/nej wahr/falsch oui/non vrai/faux sí/no si/no"
    " sì/no verdadero/falso sim/não tak/nie ano/ne áno/nie igen/nem kyllä/ei evet/hayır да/нет"
    " ναι/όχι نعم/لا 是/否 はい/いいえ 예/아니오"
)
BOOLEAN_PAIRS = tuple(tuple(pair.split("/")) for pair in _BOOLEAN_PAIRS_TEXT.split())
"""The (true, false) pairs of literals."""
BOOLEAN_LITERALS = frozenset(word for pair in BOOLEAN_PAIRS for word in pair)


def normalize_unit(suffix: str) -> str:
    """Return the canonical spelling of a unit, so that "1 Year" and "2 years" have one unit."""
    unit = suffix.strip(" .")
    for variant in (unit, unit.casefold()):
        if variant in UNITS:
            return next(name for name in UNITS if UNITS[name] == UNITS[variant])
    return unit.casefold().removesuffix("s") or unit


def get_exponent(suffix: str, allows_ambiguous: bool) -> int:
    """Return the power of ten that `suffix` denotes, or 0 if it is not a multiplier."""
    name = suffix.strip(" .")
    exponent = _EXPONENTS.get(name.casefold().removesuffix("s") if len(name) > 2 else name)
    return int(exponent or allows_ambiguous * _AMBIGUOUS_EXPONENTS.get(name, 0))


def find_base_unit(units: Collection[str]) -> str:
    """Return the base unit that all `units` convert to, or "" if there is none."""
    bases = {UNITS[unit][0] if unit in UNITS else "" for unit in units}
    return bases.pop() if len(bases) == 1 else ""


def is_convertible(unit: str, target: str) -> bool:
    """Return whether `unit` and `target` are one unit, or known units of one quantity."""
    units = {normalize_unit(unit), normalize_unit(target)}
    return len(units) == 1 or bool(find_base_unit(units))


def convert_unit(values: FloatArray, unit: str, target: str) -> FloatArray:
    """Return `values`, which are in `unit`, in the convertible unit `target`."""
    unit, target = normalize_unit(unit), normalize_unit(target)
    return values if unit == target else values * UNITS[unit][1] / UNITS[target][1]


def find_true_literal(literals: Collection[str]) -> str:
    """Return the true literal of the pair that contains all the lowercase `literals`, if any."""
    # A single short value, such as a size or a sex, is not evidence of a boolean column.
    if len(literals) == 1 and len(next(iter(literals))) < 3:
        return ""
    return next((pair[0] for pair in BOOLEAN_PAIRS if literals and set(literals) <= set(pair)), "")
