"""The registry of built-in methods, and the adapter for custom scoring functions."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from ....argument_validation import validate_choice
from ....engine.array_types import FloatArray
from ....errors import InputError, format_option, import_optional
from . import critic, entropy, equal, mcfs, pagerank, pca, rpc, spec, topsis, two_phase, ulara

ScoringFunction = Callable[[pd.DataFrame], Any]
MethodsArgument = (
    str
    | ScoringFunction
    | Iterable[str | ScoringFunction]
    | Mapping[str, str | ScoringFunction]
    | None
)


@dataclass(frozen=True)
class Method:
    """A function that scores a frame scaled to [0, 1], with its requirements and size limits."""

    title: str
    compute_scores: Callable[[pd.DataFrame], FloatArray]
    needs_complete_rows: bool = False
    required_module: str = ""
    max_attributes: float = inf
    max_cells: float = inf

    def check_requirements(self, object_count: int, attribute_count: int) -> None:
        """Raise if `required_module` is not installed or the table exceeds a size limit."""
        if self.required_module:
            import_optional(self.required_module, extra="methods", purpose=self.title)
        sizes = {
            "attributes": (attribute_count, self.max_attributes),
            "values": (object_count * attribute_count, self.max_cells),
        }
        for noun, (size, max_size) in sizes.items():
            if size > max_size:
                raise InputError(
                    f"The ranking has {size:,} {noun}, and {self.title} takes up to {max_size:,}. "
                    f"Remove it from {format_option('methods')}, or rank a part of the table."
                )


def _create_builtin_method(
    title: str, score_function: Callable[[FloatArray], FloatArray], **requirements: Any
) -> Method:
    return Method(title, lambda scaled: score_function(scaled.to_numpy()), **requirements)


DEFAULT_METHODS = {
    "rpc": _create_builtin_method("RPC", rpc.compute_scores, needs_complete_rows=True),
    "pca": _create_builtin_method("PCA", pca.compute_scores),
    "entropy": _create_builtin_method("entropy weights", entropy.compute_scores),
    "critic": _create_builtin_method("CRITIC", critic.compute_scores),
    "topsis": _create_builtin_method("TOPSIS", topsis.compute_scores),
    "equal": _create_builtin_method("equal weights", equal.compute_scores),
}
METHODS = DEFAULT_METHODS | {
    "ulara": _create_builtin_method("ULARA", ulara.compute_scores),
    "pagerank": _create_builtin_method("PageRank", pagerank.compute_scores, max_cells=10**7),
    "spec": _create_builtin_method("SPEC", spec.compute_scores, required_module="sklearn"),
    "mcfs": _create_builtin_method(
        "MCFS", mcfs.compute_scores, required_module="sklearn", max_attributes=1000
    ),
    "two_phase": _create_builtin_method(
        "two-phase RPC",
        two_phase.compute_scores,
        needs_complete_rows=True,
        required_module="SALib",
        max_attributes=100,
    ),
}


def resolve_methods(methods: Any) -> dict[str, Method]:
    """Resolve the `methods` argument to a `Method` for each result column name."""
    if methods is None:
        return dict(DEFAULT_METHODS)
    if isinstance(methods, Mapping):
        named_methods = [(str(name), method) for name, method in methods.items()]
    else:
        named_methods = [
            ("", method) for method in (methods if is_list_like(methods) else [methods])
        ]
    resolved: dict[str, Method] = {}
    for name, method in named_methods:
        if callable(method):
            name = _make_unique_name(
                name or getattr(method, "__name__", "").strip("<>") or "own", resolved
            )
            resolved[name] = _create_custom_method(name, method)
        elif validate_choice("methods", method, [*METHODS, "all", "urmc"]) == "all":
            resolved |= METHODS
        elif method != "urmc":
            key = method if name in ("", method) else _make_unique_name(name, resolved)
            resolved[key] = METHODS[method]
    return resolved


def _make_unique_name(name: str, existing_names: Iterable[str]) -> str:
    used_names = {"urmc", "reference", *METHODS, *existing_names}
    candidates = (name, *(f"{name}_{number}" for number in range(2, len(used_names) + 2)))
    return next(candidate for candidate in candidates if candidate not in used_names)


def _create_custom_method(name: str, function: ScoringFunction) -> Method:
    def compute_scores(scaled: pd.DataFrame) -> FloatArray:
        raw_scores = function(scaled.copy())
        if isinstance(raw_scores, pd.Series) and not raw_scores.index.equals(scaled.index):
            raw_scores = _align_by_label(name, raw_scores, scaled.index)
        try:
            score_array = pd.Series(raw_scores).to_numpy(float, na_value=np.nan)
        except TypeError, ValueError:
            score_array = np.empty(0)
        if len(score_array) != len(scaled) or np.isinf(score_array).any():
            raise InputError(
                f"The method {name!r} must return a finite score, or NaN, for each of the "
                f"{len(scaled):,} rows that it is given."
            )
        return score_array

    return Method(name, compute_scores)


def _align_by_label(
    name: str, scores: "pd.Series[Any]", labels: "pd.Index[Any]"
) -> "pd.Series[Any]":
    if labels.is_unique and scores.index.is_unique and scores.index.isin(labels).all():
        return scores.reindex(labels)
    raise InputError(
        f"The method {name!r} returned a Series that cannot be matched to the rows by label. "
        "Keep the labels that it is given, or return an array in the rows' order."
    )
