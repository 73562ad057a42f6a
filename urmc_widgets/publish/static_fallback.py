"""The static output of a widget where JavaScript does not run: GitHub, a PDF or a terminal."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..engine.array_types import IntArray
from ..ranking.ranking import Ranking
from ..ranking.reporting.tables import (
    build_objects_table,
    build_weights_table,
    format_model_title,
    format_ranking_title,
)
from ..text.result_repr import ResultDisplay
from ..text.templating import render_template

TOP_OBJECT_COUNT = 10
_CHANGED_RANKING_CAPTION = "The ranking was changed after this cell ran. This code gives it:"


@dataclass(frozen=True)
class Fallback:
    """A summary, and the `code` that reproduces it if the notebook cell no longer does."""

    display: ResultDisplay
    code: str = ""

    @classmethod
    def from_ranking(cls, ranking: Ranking, *, with_objects: bool, code: str = "") -> Self:
        """Summarize the weights of `ranking` and, if `with_objects`, its top objects and notes."""
        tables = [build_weights_table(ranking, digits=2)]
        if with_objects:
            tables.append(build_objects_table(ranking, find_top_indices(ranking)))
        # Notes can name objects.
        notes = ranking.public_notes if with_objects else ()
        headline = format_widget_title(ranking, with_objects=with_objects)
        return cls(ResultDisplay(headline, [ranking.rewards], tables, notes), code)

    @classmethod
    def create_question_notice(cls) -> Self:
        """Return a notice of a pending question. It omits the question, which may quote data."""
        advice = "Run this cell to see it and answer it. Nothing is ranked until then."
        return cls(ResultDisplay("URMC has a question about this table", [advice]))

    def render_html(self, widget_id: str) -> str:
        """Return an element that the widget `widget_id` removes once it is rendered."""
        return render_template(
            "publish/templates/fallback.html",
            widget_id=widget_id,
            summary_html=self.display.to_html(),
            code_caption=_CHANGED_RANKING_CAPTION,
            code=self.code,
        )

    def render_text(self) -> str:
        """Return the content of `render_html` as plain text."""
        return self.display.to_text() + (
            self.code and f"\n\n{_CHANGED_RANKING_CAPTION}\n\n{self.code}"
        )


def render_notebook_output(
    fallback_html: str, widget_id: str, binary_traits: Mapping[str, bytes], *, is_in_container: bool
) -> str:
    """Return `fallback_html`, `binary_traits` and the script that renders a static page's widget.

    `is_in_container` is true if the widget is a child of a container such as VBox.
    """
    buffers = [
        {"path": [name], "data": b64encode(value).decode()} for name, value in binary_traits.items()
    ]
    return render_template(
        "publish/templates/notebook_output.html",
        fallback_html=fallback_html,
        widget_id=widget_id,
        buffers=buffers,
        is_in_container=is_in_container,
    )


def format_widget_title(ranking: Ranking, *, with_objects: bool) -> str:
    """Return a short title for the widget."""
    return format_ranking_title(ranking) if with_objects else format_model_title(ranking)


def find_top_indices(ranking: Ranking) -> IntArray:
    """Return the indices of the top objects, without the full sort that `best_first` does."""
    ranks = ranking.ranks.to_numpy(dtype=float, na_value=np.inf)
    top_indices = np.flatnonzero(ranks <= TOP_OBJECT_COUNT)
    return top_indices[np.argsort(ranks[top_indices], kind="stable")][:TOP_OBJECT_COUNT]
