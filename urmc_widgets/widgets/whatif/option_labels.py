"""The labels of the widget's controls for the options of `rank`."""

from collections.abc import Mapping
from typing import Any

from ...errors import format_keyword_argument
from ...text.number_formatting import format_percent
from ...text.phrase_formatting import format_label
from ..rpc.protocol import Menu

_MENUS: dict[str, tuple[str, dict[str | None, str]]] = {
    "missing": (
        "Gaps",
        {
            "estimate": "estimate",
            "mean": "use the mean",
            "zero": "count as zero",
            "drop": "drop the row",
        },
    ),
    "correlation": ("Correlation", {"pearson": "Pearson", "spearman": "Spearman"}),
    "normalize": (
        "Normalise",
        {"max": "by the maximum", "minmax": "minimum to maximum", "rank": "by rank"},
    ),
    "order": ("Order", {"given": "as listed", "strongest": "strongest first"}),
    "outliers": ("Outliers", {None: "ask", "cap": "cap them", "keep": "keep them"}),
    "others": (
        "No direction",
        {
            None: "ask",
            "keep": "keep its side",
            "follow": "follow the stated",
            "higher": "higher is better",
        },
    ),
    "transform": (
        "Transform",
        {None: "as it is", "log": "logarithm", "log1p": "log(1 + x)", "sqrt": "square root"},
    ),
}
_BUTTON_LABELS = {"higher_is_better": "“higher is better”", "lower_is_better": "“lower is better”"}

SETTING_NAMES = (*(name for name in _MENUS if name != "transform"), "min_coverage")


def build_menus() -> list[Menu]:
    """Return the options that are chosen from a menu."""
    return [
        {"option": name, "label": label, "options": list(captions.items())}
        for name, (label, captions) in _MENUS.items()
    ]


def format_value_caption(name: str, value: Any) -> str:
    """Return the menu caption of `value` for option `name`. A mapping has one per attribute."""
    if isinstance(value, Mapping):
        return ", ".join(
            f"{format_label(key)}, {format_value_caption(name, transform)}"
            for key, transform in value.items()
        )
    return _MENUS[name][1].get(value, str(value))


def format_control_label(name: str, value: Any) -> str:
    """Format an option as its control's label, or as a keyword argument if it has no control."""
    if name in _MENUS:
        label = _MENUS[name][0]
        return f"“{label}”" if value is ... else f"“{label}: {format_value_caption(name, value)}”"
    if name == "min_coverage":
        return "“Coverage”" if value is ... else f"“Coverage: {format_percent(value)}”"
    if name in _BUTTON_LABELS and value is ...:
        return _BUTTON_LABELS[name]
    if name == "attributes" and value is ...:
        return "the attributes' tick boxes"
    return format_keyword_argument(name, value)
