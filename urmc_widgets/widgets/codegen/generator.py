"""Generate code that reproduces the displayed ranking and asserts that its input is unchanged."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from keyword import iskeyword
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from pandas.util import hash_pandas_object

from ...errors import InputError
from ...ranking.diagnostics.orientation_evidence import find_reversal_evidence
from ...ranking.options import OPTION_NAMES, Options
from ...ranking.ranking import Ranking
from ...tables.options import READ_OPTIONS
from ...tables.source import ROW_OPTIONS
from ...text.phrase_formatting import format_label
from ..whatif.baseline import Baseline
from ..whatif.edits import get_required_dtypes
from ..whatif.filters import ExclusionFilter, Filter, RangeFilter
from ..whatif.history import History
from ..whatif.scenario import Scenario, get_changed_options
from .literals import (
    format_column_access,
    format_literal,
    format_row_numbers_literal,
    has_exact_literal,
)

_MAX_LINE_LENGTH = 88
_IMPORT_BY_FUNCTION = {
    "math.isclose": "import math",
    "new_math.isclose": "import math as new_math",
    "np.isin": "import numpy as np",
    "urmc.rank": "import urmc_widgets as urmc",
    "hash_pandas_object": "from pandas.util import hash_pandas_object",
}
# Matches an expression that cannot contain a path, a column name or a row label.
_PUBLIC_EXPRESSION_PATTERN = re.compile(r"""\w+|[\w.]*datasets\.load\(["']\w+["']\)""")
_MAX_LISTED_ROW_INDICES = 1000
_OMITTED_CODE_COMMENT = (
    "# The code would name what was left out, so it is not saved. Press Code in the widget.\n"
    "# If the widget is gone, run the cell again in the same browser tab, and press Restore."
)
# Hashing a large table's labels is slow, and both the full and the public code need the hash.
_rank_hashes: WeakKeyDictionary[Ranking, tuple[str, int]] = WeakKeyDictionary()


class Code(str):
    """Source code, which a notebook displays verbatim instead of as a quoted string."""

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(self)


def generate_code(history: History, name: str | None = None) -> Code:
    """Return code that reproduces the ranking. `name` is the variable that holds the input."""
    baseline = history.scenario.baseline
    if name is not None:
        parts = name.split(".") if isinstance(name, str) else [""]
        if not all(part.isidentifier() and not iskeyword(part) for part in parts):
            raise InputError(
                '`name` must be the name of the variable that holds the input, such as "data",'
                f" not {name!r:.60}."
            )
    expression = (
        (name or baseline.snapshot.call_site.expression)
        if baseline.path is None
        else format_literal(baseline.path)
    )
    return Code(_ScriptBuilder(history.scenario, expression).build_script(history.current.ranking))


def generate_public_code(history: History) -> str:
    """Return the code for a saved notebook, or "" if the widget has not changed the ranking.

    The code contains no path, and no name of a column or row that is not displayed.
    """
    scenario, ranking = history.scenario, history.current.ranking
    baseline, row_mask = scenario.baseline, scenario.row_mask
    if scenario == history.initial_scenario and not baseline.remedy_options:
        return ""
    used_names = set(ranking.used.names)
    range_filters = [
        row_filter
        for row_filter in scenario.filters
        if isinstance(row_filter, RangeFilter) and row_filter.column in used_names
    ]
    other_excluded_rows = np.flatnonzero(
        replace(scenario, filters=tuple(range_filters)).row_mask & ~row_mask
    )
    if len(other_excluded_rows) > _MAX_LISTED_ROW_INDICES:
        return _OMITTED_CODE_COMMENT
    filters: list[Filter] = [
        *range_filters,
        *(
            [ExclusionFilter(tuple(other_excluded_rows.tolist()), ())]
            if len(other_excluded_rows)
            else []
        ),
    ]
    edits = [
        edit
        for edit in scenario.edits
        if row_mask[edit.row] and edit.column not in scenario.disabled
    ]
    public_scenario = replace(scenario, filters=tuple(filters), edits=tuple(edits))
    expression = baseline.snapshot.call_site.expression
    code = _ScriptBuilder(
        public_scenario,
        expression if _PUBLIC_EXPRESSION_PATTERN.fullmatch(expression or "") else None,
    ).build_script(ranking)
    private_names = [
        name for name in baseline.headers if name not in {*used_names, *baseline.input_table.label}
    ]
    private_names += [*baseline.ranking.options.exclude, baseline.read_options.get("sheet")]
    private_literals = (format_literal(name) for name in private_names if isinstance(name, str))
    return _OMITTED_CODE_COMMENT if any(literal in code for literal in private_literals) else code


@dataclass(frozen=True)
class _ScriptBuilder:
    """Generates code equivalent to `Scenario.compute_ranking`.

    `expression` evaluates to the explorer's input, or is None if that is unknown.
    """

    scenario: Scenario
    expression: str | None

    def build_script(self, ranking: Ranking) -> str:
        lines = [
            *self._iter_statements(_get_orientation_answer(ranking)),
            *self._generate_assertions(ranking),
        ]
        if self.expression is None:
            lines.insert(0, f"# {self._input_expression} stands for what the explorer was given.")
        body = "\n".join(lines)
        imports = [
            line
            for function_name, line in _IMPORT_BY_FUNCTION.items()
            if re.search(rf"\b{re.escape(function_name)}\(", body)
        ]
        return "\n".join([*imports, "", body])

    @property
    def _baseline(self) -> Baseline:
        return self.scenario.baseline

    @property
    def _input_expression(self) -> str:
        return self.expression or ("original" if self._baseline.input_options else "data")

    @cached_property
    def _input_names(self) -> frozenset[str]:
        """The variables that the input expression reads, which the code must not assign."""
        nodes = ast.walk(ast.parse(self._input_expression))
        return frozenset(node.id for node in nodes if isinstance(node, ast.Name))

    @property
    def _result_variable(self) -> str:
        return _make_unique_name("ranking", self._input_names)

    def _iter_statements(self, answer: Mapping[str, Any]) -> Iterator[str]:
        """Yield the statements. The last one also gets the options in `answer`."""
        scenario, baseline = self.scenario, self._baseline
        labels_by_filter = [
            self._get_excluded_labels(row_filter) for row_filter in scenario.filters
        ]
        if not scenario.edits and all(labels_by_filter):
            excluded_labels = [label for labels in labels_by_filter for label in labels]
            exclude_option = (
                {"exclude": (*baseline.ranking.options.exclude, *excluded_labels)}
                if excluded_labels
                else {}
            )
            yield self._format_rank_statement(
                self._result_variable, {**scenario.rerank_options, **exclude_option, **answer}
            )
            return
        reserved_names = self._input_names | baseline.snapshot.call_site.global_names
        names = (_make_unique_name(name, reserved_names) for name in ("whole", "table", "keep"))
        baseline_variable, table_variable, mask_variable = names
        # The baseline's own `best=` could name a row that the filters remove.
        best_option = {"best": scenario.settings["best"]} if baseline.ranking.options.best else {}
        yield self._format_rank_statement(
            baseline_variable, best_option or _get_orientation_answer(baseline.ranking)
        )
        yield f"{table_variable} = {baseline_variable}.data"
        for index, (row_filter, labels) in enumerate(
            zip(scenario.filters, labels_by_filter, strict=True)
        ):
            condition = (
                f"~{_format_label_mask(baseline_variable, labels)}"
                if labels
                else row_filter.generate_code(table_variable, baseline.frame)
            )
            operator = f"= {mask_variable} &" if index else "="
            yield f"{mask_variable} {operator} {condition}"
        if scenario.edits:
            yield from self._iter_edit_statements(baseline_variable, table_variable)
            rows_expression = (
                f"{table_variable}[{mask_variable}]" if scenario.filters else table_variable
            )
            yield _format_call(
                f"{self._result_variable} = urmc.rank",
                [rows_expression],
                _filter_changed_options({**scenario.edited_table_options, **answer}, Options()),
            )
        else:
            yield _format_call(
                f"{self._result_variable} = {baseline_variable}.rerank",
                [mask_variable],
                {**scenario.rerank_options, **answer},
            )

    def _iter_edit_statements(self, baseline_variable: str, table_variable: str) -> Iterator[str]:
        baseline = self._baseline
        for name, dtype in get_required_dtypes(baseline.frame, self.scenario.edits).items():
            column = format_column_access(table_variable, baseline.frame, name)
            yield f"{column} = {column}.astype({dtype.__name__})"
        for edit in self.scenario.edits:
            labels = self._get_unique_labels([edit.row])
            if labels and has_exact_literal(edit.column):
                label_mask = _format_label_mask(baseline_variable, labels)
                cell = f"loc[{label_mask}, {format_literal(edit.column)}]"
            else:
                cell = f"iloc[{edit.row}, {baseline.headers.index(edit.column)}]"
            yield f"{table_variable}.{cell} = {format_literal(edit.cell)}"

    def _format_rank_statement(self, variable: str, overrides: Mapping[str, Any]) -> str:
        """Return a statement that ranks the input with the baseline's options and `overrides`."""
        baseline = self._baseline
        options = {
            **get_changed_options(baseline.ranking.options, baseline.input_options),
            **baseline.read_options,
        }
        options = _filter_changed_options(
            {**options, **overrides}, baseline.input_options or Options()
        )
        if not baseline.input_options:
            return _format_call(f"{variable} = urmc.rank", [self._input_expression], options)
        assignment = f"{variable} = {self._input_expression}"
        return _format_call(f"{assignment}.rerank", [], options) if options else assignment

    def _get_excluded_labels(self, row_filter: Filter) -> list[Any]:
        """Return the labels that `row_filter` excludes, or [] if they cannot identify its rows."""
        return (
            self._get_unique_labels([*row_filter.rows])
            if isinstance(row_filter, ExclusionFilter) and row_filter.labels
            else []
        )

    def _get_unique_labels(self, rows: list[int]) -> list[Any]:
        all_labels = self._baseline.input_table.labels
        labels = all_labels[rows].tolist()
        return labels if all(map(has_exact_literal, labels)) and all_labels.is_unique else []

    def _generate_assertions(self, ranking: Ranking) -> list[str]:
        # The sum does not detect scores swapped between objects, so the ranks are hashed too. Both
        # checks are independent of row order.
        total = float(ranking.scores.abs().sum())
        if ranking not in _rank_hashes:
            _rank_hashes[ranking] = _hash_ranks(ranking)
        ranks, digest = _rank_hashes[ranking]
        result = self._result_variable
        module = "new_math" if "math" in self._input_names else "math"
        comparison = f"{module}.isclose({result}.scores.abs().sum(), {total:.12g})"
        return [
            "# Delete these checks to rank other data in the same way.",
            f'assert {comparison}, "Not the same data."',
            f'assert hash_pandas_object({result}.{ranks}).sum() == {digest}, "Not the same rows."',
        ]


def _get_orientation_answer(ranking: Ranking) -> dict[str, Any]:
    """Return the options that stop `rank` from asking about a ranking that the widget displays."""
    return {"others": "keep"} if find_reversal_evidence(ranking.run) else {}


def _make_unique_name(name: str, reserved_names: frozenset[str]) -> str:
    """Return `name`, prefixed as needed so that it is not in `reserved_names`."""
    while name in reserved_names:
        name = f"new_{name}"
    return name


def _hash_ranks(ranking: Ranking) -> tuple[str, int]:
    """Return the source that follows "ranking." to give hashable ranks, and their hash."""
    try:
        return "ranks", int(hash_pandas_object(ranking.ranks).sum())
    except ValueError:  # pandas cannot hash lone surrogates, or tuples mixed with other labels
        return "ranks.rename(ascii)", int(hash_pandas_object(ranking.ranks.rename(ascii)).sum())


def _format_label_mask(baseline_variable: str, labels: list[Any]) -> str:
    return f"{baseline_variable}.labels.isin({format_literal(labels)})"


def _filter_changed_options(
    options: Mapping[str, Any], reference_options: Options
) -> dict[str, Any]:
    """Return the options that differ from `reference_options`, and read options that are set."""
    return {
        name: value
        for name, value in options.items()
        if (
            value != getattr(reference_options, name) if name in OPTION_NAMES else value is not None
        )
    }


def _format_option_value(name: str, value: Any) -> str:
    if name == "exclude":
        # A compound label would be written as a list, so it is matched by its displayed text.
        value = [format_label(label) if isinstance(label, tuple) else label for label in value]
    is_row_list = name in ROW_OPTIONS and isinstance(value, list | tuple | range)
    return format_row_numbers_literal(value) if is_row_list else format_literal(value)


def _format_call(callee: str, arguments: list[str], keywords: Mapping[str, Any]) -> str:
    names = sorted(keywords, key=[*OPTION_NAMES, *READ_OPTIONS].index)
    parts = [
        *arguments,
        *(f"{name}={_format_option_value(name, keywords[name])}" for name in names),
    ]
    line = f"{callee}({', '.join(parts)})"
    if len(line) <= _MAX_LINE_LENGTH:
        return line
    return "\n".join([f"{callee}(", *(f"    {part}," for part in parts), ")"])
