"""Trials that vary the preprocessing, normalisation, correlation and imputation options."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ...engine.array_types import FloatArray
from ...engine.normalize import fit_scale
from ...engine.scoring import compute_tie_tolerance, rank_scores
from ...errors import InputError
from ...ranking.diagnostics.value_checks import suggest_log_transforms
from ...ranking.fitting import FitResult, fit_table
from ...ranking.options import Options
from ...ranking.ranking import Ranking
from ..arguments import ProgressCallback, get_rank_array
from .batch_weights import compute_batch_weights
from .metrics import build_trial_row, build_trial_table

_OPTION_VALUE_LABELS = {
    "max": "% of largest",
    "minmax": "min-max",
    "rank": "percentiles",
    "cap": "capped",
    "keep": "uncapped",
    "estimate": "gaps estimated",
    "mean": "gaps as mean",
    "zero": "gaps as zero",
    "pearson": "Pearson",
    "spearman": "Spearman",
}
_VARIED_OPTIONS = ("normalize", "transform", "outliers", "missing", "correlation")


@dataclass(frozen=True, eq=False)
class VariantResult:
    """A row for each variant, and each ranked object's best and worst rank under any."""

    table: pd.DataFrame
    low: FloatArray
    high: FloatArray


def run_variants(ranking: Ranking, top: int, on_progress: ProgressCallback) -> VariantResult:
    """Rank under every combination of the options that affect this table's scores."""
    baseline_ranks = get_rank_array(ranking)
    is_ranked = ~np.isnan(baseline_ranks)
    baseline_ranks, labels = baseline_ranks[is_ranked], ranking.labels[is_ranked]
    base_options = replace(ranking.options, outliers=ranking.options.outliers or "keep")
    low, high, rows, seen_hashes = baseline_ranks.copy(), baseline_ranks.copy(), {}, set()
    for options, weights, scores in _iter_variants(ranking, base_options, on_progress):
        # Skip a variant whose scores duplicate an earlier one, such as capping with no outliers.
        if (score_hash := hash(scores.round(8).tobytes())) in seen_hashes:
            continue
        seen_hashes.add(score_hash)
        changes = {name: getattr(options, name) for name in _VARIED_OPTIONS}
        changes = {
            name: value for name, value in changes.items() if value != getattr(base_options, name)
        }
        ranks = rank_scores(scores[is_ranked], compute_tie_tolerance(weights))
        if changes and (row := build_trial_row(baseline_ranks, ranks, top, labels)):
            low, high = np.fmin(low, ranks), np.fmax(high, ranks)
            if changes.get("transform"):
                changes["transform"] = dict(changes["transform"])
            rows[_format_variant_label(changes)] = {**row, "changes": changes}
    index = pd.Index(list(rows), name="variant")
    return VariantResult(build_trial_table(list(rows.values()), index, "changes"), low, high)


def _iter_variants(
    ranking: Ranking, base_options: Options, on_progress: ProgressCallback
) -> Iterator[tuple[Options, FloatArray, FloatArray]]:
    """Yield each variant's options, weights and scores, those closest to `base_options` first."""
    baseline = ranking.run
    preprocessing_options = _list_preprocessing_options(baseline, base_options)
    # Cache Spearman's correlation: it is slow, and only caps and dropped rows can change it.
    spearman_cache: dict[object, FloatArray | None] = {}
    if base_options.correlation == "spearman":
        spearman_cache[_get_spearman_cache_key(baseline)] = ranking.fitted.correlations
    for index, options in enumerate(preprocessing_options):
        on_progress(index / len(preprocessing_options))
        if not (fit_result := _try_fit(baseline, replace(options, correlation="pearson"))):
            continue
        if (cache_key := _get_spearman_cache_key(fit_result)) not in spearman_cache:
            spearman_fit = _try_fit(baseline, replace(options, correlation="spearman"))
            spearman_cache[cache_key] = spearman_fit.fitted.correlations if spearman_fit else None
        correlations = {
            "pearson": fit_result.fitted.correlations,
            "spearman": spearman_cache[cache_key],
        }
        kinds = [
            kind
            for kind in _deduplicate_choices(base_options.correlation, *correlations)
            if correlations[kind] is not None
        ]
        matrices = np.array([correlations[kind] for kind in kinds])
        weights = None
        for rescaled in _iter_rescaled_fits(fit_result):
            on_progress(index / len(preprocessing_options))
            # With `best=`, the orientation depends on the scale.
            if weights is None or options.best:
                weights = compute_batch_weights(ranking, matrices, fit_result=rescaled)
            batch_scores = rescaled.compute_scores(weights)
            for kind, kind_weights, scores in zip(kinds, weights, batch_scores, strict=True):
                yield replace(rescaled.fitted.options, correlation=kind), kind_weights, scores


def _list_preprocessing_options(baseline: FitResult, base_options: Options) -> list[Options]:
    """Return the combinations that change the values or the rows, so that each needs a fit."""
    log_transforms = replace(base_options, transform=suggest_log_transforms(baseline)).transform
    linear_normalize = "max" if base_options.normalize == "rank" else base_options.normalize
    extra_missing_options = ["estimate"] * (
        base_options.missing == "drop" and not baseline.is_complete
    )
    return [
        replace(
            base_options,
            normalize=normalize,
            transform=transform,
            outliers=outliers,
            missing=missing,
        )
        for normalize, transform, outliers, missing in product(
            _deduplicate_choices(base_options.normalize, linear_normalize, "rank"),
            _deduplicate_choices(base_options.transform, None, log_transforms),
            _deduplicate_choices(base_options.outliers, "keep", "cap"),
            _deduplicate_choices(base_options.missing, *extra_missing_options),
        )
        # Transforms are monotonic, so they do not change percentiles.
        if normalize != "rank" or transform == base_options.transform
    ]


def _iter_rescaled_fits(fit_result: FitResult) -> Iterator[FitResult]:
    """Yield `fit_result` under each normalisation and imputation. Neither changes the weights."""
    fitted, options = fit_result.fitted, fit_result.fitted.options
    scales = () if options.normalize == "rank" else ("max", "minmax")
    imputations = (
        () if fit_result.is_complete or options.missing == "drop" else ("estimate", "mean", "zero")
    )
    for normalize in _deduplicate_choices(options.normalize, *scales):
        scale = fit_scale(fitted.moments.low, fitted.moments.high, normalize)
        for missing in _deduplicate_choices(options.missing, *imputations):
            changed_options = replace(options, normalize=normalize, missing=missing)
            yield replace(fit_result, fitted=replace(fitted, options=changed_options, scale=scale))


def _try_fit(baseline: FitResult, options: Options) -> FitResult | None:
    try:
        fit_result = fit_table(baseline.table, options)
    except InputError:
        return None  # `rank` would reject these options for this table.
    return fit_result if fit_result.fitted.names == baseline.fitted.names else None


def _get_spearman_cache_key(fit_result: FitResult) -> object:
    return fit_result.fitted.moments.object_count, *(
        preprocessing.caps for preprocessing in fit_result.fitted.preprocessing
    )


def _deduplicate_choices(*choices: Any) -> list[Any]:
    return list(dict.fromkeys(choices))


def _format_variant_label(changes: dict[str, Any]) -> str:
    return ", ".join(
        ("logarithms" if value else "untransformed")
        if name == "transform"
        else _OPTION_VALUE_LABELS[value]
        for name, value in changes.items()
    )
