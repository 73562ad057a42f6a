"""The text and tables around an explorer in a saved page. They are printable static HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..ranking.ranking import Ranking
from ..ranking.reporting.tables import build_objects_table, build_weights_table
from ..text.table_builder import ValueColumn, build_table
from ..text.table_model import TextTable
from ..text.templating import render_template
from .methodology import describe_methodology

# The rows of each table in the first section. page.css collapses the attributes at the same count.
VISIBLE_ROW_COUNT = 10
MAX_APPENDIX_ROW_COUNT = 300
_DIGITS = 2
_ANALYSIS_HEADINGS = {"stability": "Would it hold?", "comparison": "Do other methods agree?"}


@dataclass(frozen=True)
class PageReport:
    """A report on `ranking`.

    `panels` are the analyses in the format of widgets/panels/precomputed.py, and `changes` describe
    the author's edits to the table. `truncation_notice` is set if the page contains only some of
    the objects.
    """

    ranking: Ranking
    panels: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    changes: Sequence[str] = ()
    truncation_notice: str = ""

    def render_html(self) -> str:
        """Return the report, with the widget's slot after the ranking."""
        ranking = self.ranking
        top_indices = ranking.best_first[:VISIBLE_ROW_COUNT]
        # By descending influence, so that the collapsed rows are the least influential.
        attribute_order = np.argsort(-ranking.fitted.influence, kind="stable")
        return render_template(
            "publish/templates/report.html",
            rewards=ranking.rewards,
            top_objects=build_objects_table(ranking, top_indices, _DIGITS),
            truncation_notice=self.truncation_notice,
            weights=build_weights_table(ranking, _DIGITS, attribute_order),
            attribute_count=len(attribute_order),
            visible_row_count=VISIBLE_ROW_COUNT,
            findings=[finding.message for finding in ranking.findings],
            analyses=[
                (heading, self.panels[name], _build_panel_table(self.panels[name]))
                for name, heading in _ANALYSIS_HEADINGS.items()
                if name in self.panels
            ],
            methodology=describe_methodology(ranking),
            notes=[*self.changes, *ranking.public_notes],
            appendix=_build_appendix(ranking),
        )


def _build_panel_table(panel: Mapping[str, Any]) -> TextTable | None:
    """Return the summary table of an analysis, or None if the analysis was rejected."""
    if "error" in panel:
        return None
    headers, rows = panel["summary"]["columns"], panel["summary"]["rows"]
    return build_table(
        ValueColumn(header, [row[index] for row in rows], is_text=index == 0)
        for index, header in enumerate(headers)
    )


def _build_appendix(ranking: Ranking) -> dict[str, object] | None:
    """Return the context of the long table, or None if the first section has every object."""
    row_count = len(ranking.labels)
    if row_count <= VISIBLE_ROW_COUNT:
        return None
    title = f"All {row_count} rows"
    if row_count > MAX_APPENDIX_ROW_COUNT:
        title = f"The first {MAX_APPENDIX_ROW_COUNT} of {row_count:,} rows"
    table = build_objects_table(ranking, ranking.best_first[:MAX_APPENDIX_ROW_COUNT], _DIGITS)
    # page.css lays the table out in as many columns as fit, each wide enough for 90% of the labels.
    label_length = np.quantile([len(label) for _, label, _ in table.iter_rows()], 0.9)
    return {"title": title, "table": table, "label_length": round(label_length)}
