"""The options of `rank` and `fit`, validated on construction."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from ..argument_validation import validate_choice, validate_number
from ..engine.option_types import NormalizeOption, OthersOption, TransformOption
from ..errors import InputError, format_option
from ..tables.options import TableOptions, normalize_column_names

type MissingOption = Literal["estimate", "mean", "zero", "drop"]
type OrderOption = Literal["given", "strongest"]
type CorrelationOption = Literal["pearson", "spearman"]
type OutliersOption = Literal["cap", "keep"]

OPTION_CHOICES: dict[str, tuple[str, ...]] = {
    "missing": get_args(MissingOption.__value__),
    "order": get_args(OrderOption.__value__),
    "correlation": get_args(CorrelationOption.__value__),
    "normalize": get_args(NormalizeOption.__value__),
    "others": get_args(OthersOption.__value__),
    "outliers": get_args(OutliersOption.__value__),
}
# These options may be None, in which case ambiguous input raises `InputError`.
NULLABLE_OPTIONS = ("others", "outliers")
TRANSFORM_CHOICES: tuple[TransformOption, ...] = get_args(TransformOption.__value__)


def _validate_transforms(transforms: object) -> frozendict[Hashable, TransformOption]:
    if not isinstance(transforms, Mapping):
        example = format_option("transform", {"GDP": "log"})
        raise InputError(
            f"{format_option('transform')} must be a mapping with each column's transform, "
            f"as in {example}, not {transforms!r:.60}."
        )
    return frozendict(
        {
            name: validate_choice("transform", transform, TRANSFORM_CHOICES)
            for name, transform in transforms.items()
        }
    )


@dataclass(frozen=True)
class Options(TableOptions):
    """The options that a ranking was made with. `rank` describes each."""

    exclude: tuple[Hashable, ...] = ()
    best: tuple[Hashable, ...] = ()
    higher_is_better: tuple[Hashable, ...] = ()
    lower_is_better: tuple[Hashable, ...] = ()
    others: OthersOption | None = None
    missing: MissingOption = "estimate"
    min_coverage: float = 0.6
    order: OrderOption = "given"
    correlation: CorrelationOption = "pearson"
    normalize: NormalizeOption = "max"
    transform: Mapping[Hashable, TransformOption] | None = None
    outliers: OutliersOption | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, choices in OPTION_CHOICES.items():
            if getattr(self, name) is not None or name not in NULLABLE_OPTIONS:
                validate_choice(name, getattr(self, name), choices)
        validate_number("min_coverage", self.min_coverage, 0, 1)
        for name in ("exclude", "best", "higher_is_better", "lower_is_better"):
            object.__setattr__(self, name, normalize_column_names(name, getattr(self, name)))
        if self.transform is not None:
            object.__setattr__(self, "transform", _validate_transforms(self.transform) or None)

    @property
    def directed(self) -> tuple[Hashable, ...]:
        """The columns with a direction or a transform, which are therefore attributes."""
        return (*self.higher_is_better, *self.lower_is_better, *(self.transform or ()))

    def compute_min_present_count(self, attribute_count: int) -> int:
        """Return the minimum number of non-missing values for an object to be ranked."""
        if self.missing == "drop":
            return attribute_count
        return max(1, math.ceil(round(self.min_coverage * attribute_count, 9)))


OPTION_NAMES = tuple(field.name for field in fields(Options))


def split_options(keywords: Mapping[str, Any]) -> tuple[Options, dict[str, Any]]:
    """Split keyword arguments into the ranking's `Options` and the read options."""
    options = Options(**{name: keywords[name] for name in OPTION_NAMES if name in keywords})
    return options, {name: value for name, value in keywords.items() if name not in OPTION_NAMES}
