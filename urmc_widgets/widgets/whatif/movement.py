"""Rank changes, as the data of the slope chart in charts/specs/slopes.py."""

import numpy as np
import pandas as pd

from ...analysis.movement import build_slope_lines, movement
from ..rpc.protocol import Movement
from .history import ScenarioResult


class MovementPresenter:
    """The rank changes between two results. The selection only affects which lines are drawn."""

    def __init__(self, previous: ScenarioResult, current: ScenarioResult) -> None:
        self.previous, self.current = previous, current
        before_rows = previous.baseline_rows
        if previous.baseline is not current.baseline:
            before_rows = current.baseline.find_rows(previous.baseline)[before_rows]
            # The rows that the current baseline lacks get indices after its last.
            row_count = len(current.baseline.input_table.labels)
            before_rows[before_rows < 0] = row_count + np.arange(np.count_nonzero(before_rows < 0))
        self._movement = movement(
            previous.ranking,
            current.ranking,
            before_rows=before_rows,
            after_rows=current.baseline_rows,
        )

    def build_payload(self, selected_indices: list[int]) -> Movement:
        """Return the summary sentence and the lines, including those of `selected_indices`."""
        table, rows = self._movement.table, self.current.baseline_rows
        selected_rows = rows[[index for index in selected_indices if index < len(rows)]]
        lines: pd.DataFrame = build_slope_lines(
            table, np.searchsorted(table["object"], selected_rows).tolist()
        )
        lines["object"] = np.searchsorted(rows, lines["object"])
        return {
            "sentence": self._movement.sentence,
            "last": max(1, int(table["moved"].count())),
            "lines": [
                {str(key): value for key, value in line.items()}
                for line in lines.to_dict("records")
            ],
        }
