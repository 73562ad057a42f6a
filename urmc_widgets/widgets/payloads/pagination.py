"""Search, sort and paginate a table that is too large to send to the view."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...steps.step_ranks import ObjectIndices
from ...steps.timeline import Timeline
from ...text.phrase_formatting import format_label
from ..rpc.protocol import Matches, Page, Row, SortKey, Tables
from .objects import format_object_labels

MAX_SEARCH_MATCHES = 8
_ACCENT_PATTERN = re.compile("[\u0300-\u036f]")
_DIGITS_PATTERN = re.compile("[0-9]+")


def normalize_search_text(text: str) -> str:
    """Lowercase `text` and strip accents, as `normalizeText` in js/src/offline/search.ts does."""
    if text.isascii():
        return text.lower()
    return _ACCENT_PATTERN.sub("", unicodedata.normalize("NFD", text)).lower().replace("ς", "σ")


@dataclass(frozen=True)
class Paginator(Tables):
    """Handles the search and page requests for one revision of the ranking."""

    timeline: Timeline
    revision: int

    def search_objects(self, text: str) -> Matches:
        """Return the closest labels: those that start with `text` first, then the shortest."""
        query = normalize_search_text(text)
        matching_indices = self._find_matching_indices(query)
        matching_labels = self._normalized_labels[matching_indices]
        keys = np.array(
            [matching_labels.str.len(), ~matching_labels.str.startswith(query)], dtype=int
        )
        best_indices = matching_indices[np.lexsort(keys)[:MAX_SEARCH_MATCHES]]
        ranks = self.timeline.ranking.ranks.iloc[best_indices]
        labels = format_object_labels(self.timeline, best_indices)
        return {
            "matches": [
                {
                    "position": int(index),
                    "label": label,
                    "rank": None if pd.isna(rank) else int(rank),
                }
                for index, label, rank in zip(best_indices, labels, ranks, strict=True)
            ],
            "total": len(matching_indices),
        }

    def get_page(
        self, text: str, key: SortKey, descending: bool, start: int, count: int, target: int | None
    ) -> Page:
        """Return a sorted page of the objects whose labels contain `text`. NaN sorts last.

        If the object at position `target` matches, return its page and ignore `start`.
        """
        matching_indices = (
            self._find_matching_indices(normalize_search_text(text))
            if text
            else np.arange(len(self.timeline.labels))
        )
        if key == "input":
            order = matching_indices[::-1] if descending else matching_indices
        else:
            keys = pd.Series(
                self._get_sort_keys(key).array[matching_indices], index=matching_indices
            )
            order = keys.sort_values(ascending=not descending, kind="stable").index.to_numpy()
        if target is not None and (target_offsets := np.flatnonzero(order == target)).size:
            start = int(target_offsets[0]) // count * count
        return {
            "start": start,
            "total": len(matching_indices),
            "rows": self._build_rows(order[start : start + count]),
        }

    def _build_rows(self, object_indices: ObjectIndices) -> list[Row]:
        ranking = self.timeline.ranking
        values, normalized = map(replace_nan_with_none, self.timeline.get_rows(object_indices))
        scores = replace_nan_with_none(ranking.scores.iloc[object_indices].to_numpy())
        ranks = replace_nan_with_none(ranking.ranks.iloc[object_indices].to_numpy(float))
        return [
            {
                "revision": self.revision,
                "position": int(object_indices[row_index]),
                "label": label,
                "values": values[row_index],
                "normalized": normalized[row_index],
                "score": scores[row_index],
                "rank": ranks[row_index],
            }
            for row_index, label in enumerate(format_object_labels(self.timeline, object_indices))
        ]

    def _get_sort_keys(self, key: SortKey) -> "pd.Series[Any] | pd.Index[Any]":
        ranking = self.timeline.ranking
        if key == "label":
            return self._natural_sort_keys
        # A request can arrive after the attribute that it sorts by is disabled.
        if isinstance(key, int) and key < len(self.timeline.names):
            return ranking.values.iloc[:, int(self.timeline.column_indices[key])]
        return ranking.ranks

    def _find_matching_indices(self, query: str) -> ObjectIndices:
        return np.flatnonzero(self._normalized_labels.str.contains(query, regex=False))

    @cached_property
    def _normalized_labels(self) -> "pd.Index[str]":
        return pd.Index(
            [normalize_search_text(format_label(label)) for label in self.timeline.labels.tolist()]
        )

    @cached_property
    def _natural_sort_keys(self) -> "pd.Index[str]":
        """Keys that sort "row 9" before "row 10", as the view does."""
        return pd.Index(
            [
                _DIGITS_PATTERN.sub(lambda match: match[0].zfill(20), label)
                for label in self._normalized_labels.tolist()
            ]
        )


def replace_nan_with_none(numbers: NDArray[Any]) -> list[Any]:
    """Return `numbers` as nested lists, with None for NaN, which JSON cannot represent."""
    return list(np.where(np.isnan(numbers), np.array(None), numbers).tolist())
