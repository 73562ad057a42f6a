"""Synchronize a selection's labels, used in Python, with its indices, used in the view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import traitlets

from ..ranking.indexing import find_name_indices, is_in_index


@dataclass(frozen=True)
class SelectionLink:
    """Keeps `label_trait` and `index_trait` (indices into `get_labels()`) of `widget` in sync."""

    widget: traitlets.HasTraits
    label_trait: str
    index_trait: str
    kind: str
    get_labels: "Callable[[], pd.Index[Any]]"

    def link_traits(self) -> None:
        """Observe both traits, and initialize the labels from the indices."""
        setattr(self.widget, self.label_trait, [])
        self.widget.observe(self._update_index_trait, self.label_trait)
        self.widget.observe(self._update_label_trait, self.index_trait)
        self._update_label_trait()

    def validate_labels(self, selection: Any) -> list[Any]:
        """Return one or more labels as a list. Raise InputError for an unknown label."""
        if selection is None or (isinstance(selection, list) and not selection):
            return []
        return self._resolve_labels(find_name_indices(selection, self.get_labels(), self.kind))

    def find_indices(self, selection: Any) -> list[int]:
        """Return the indices of one or more labels, ignoring unknown labels."""
        labels = self.get_labels()
        is_multiple = pd.api.types.is_list_like(selection) and not is_in_index(selection, labels)
        candidates = selection if is_multiple else [selection]
        present_labels = [label for label in candidates if is_in_index(label, labels)]
        return find_name_indices(None if selection is None else present_labels, labels, self.kind)

    def set_indices(self, indices: list[int]) -> None:
        """Select `indices` and update the labels, after the result of `get_labels` changes."""
        setattr(self.widget, self.index_trait, indices)
        self._update_label_trait()

    def _resolve_labels(self, indices: list[int]) -> list[Any]:
        if not indices:
            return []
        labels = self.get_labels()
        # A selection can arrive after the ranking is replaced by one with fewer rows.
        return labels[[index for index in indices if index < len(labels)]].unique().tolist()

    def _update_index_trait(self, change: Any) -> None:
        # Selecting one object in a chart must not select the others that have the same label.
        if self._resolve_labels(getattr(self.widget, self.index_trait)) != change.new:
            indices = find_name_indices(change.new, self.get_labels(), self.kind)
            setattr(self.widget, self.index_trait, indices)

    def _update_label_trait(self, _change: object = None) -> None:
        labels = self._resolve_labels(getattr(self.widget, self.index_trait))
        setattr(self.widget, self.label_trait, labels)
