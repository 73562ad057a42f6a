"""The one question about a table's uncertain roles, and the finding if they change nothing."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.array_types import FloatArray, IntArray
from ...engine.correlation import MIN_SHARED_OBJECTS
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.spearman import compute_spearman
from ...errors import InputError, Remedy
from ...tables.columns.exclusion_reason import ExclusionReason
from ...tables.decisions import Decision
from ...tables.notes import format_row_numbers
from ...tables.rows.exclusion import RowReason
from ...tables.table import Table
from ...text.phrase_formatting import format_label, format_list, pluralize
from ..fitting import FitResult, fit_table
from ..notes import select_most_complete_attributes
from ..options import Options
from .finding import Finding

type ColumnDecision = Decision[ExclusionReason]
type RowDecision = Decision[RowReason]
type Answer = tuple[str, dict[str, Any]]

# A decision changes the order if Spearman's correlation between the rankings is under this.
MIN_ORDER_CORRELATION = 0.98
_MAX_COMPARED_OBJECTS, _MAX_LISTED_NAMES = 20_000, 4
# These are asked about even if the order is unchanged. The result would show a private number, omit
# most rows, or reward a name or the size of an error.
_ALWAYS_ASKED_REASONS = (
    ExclusionReason.NUMBER_LIKE_NAMES,
    ExclusionReason.PRIVATE_NUMBER,
    ExclusionReason.SPARSE,
    ExclusionReason.UNCERTAINTY,
)


class RoleQuestionError(InputError):
    """The error that `question` is raised as."""

    question: RoleQuestion


@dataclass(frozen=True, eq=False)
class RoleQuestion:
    """The uncertain `decisions` on the attributes of `table` and on its `rows`, and its label."""

    table: Table
    options: Options
    decisions: Sequence[ColumnDecision] = ()
    rows: Sequence[RowDecision] = ()

    @property
    def best_guess(self) -> Table:
        """The table without the columns that are probably not measures."""
        return _exclude_columns(self.table, _select_likely(self.decisions))

    def create_error(self) -> InputError:
        """Return the question. Each remedy answers all of it, and the first is the best guess."""
        table, likely = self.table, _select_likely(self.decisions)
        answers: list[Answer] = []
        for decisions in (likely, [], self.decisions) if self.decisions else ():
            if len(table.names) - len(decisions) >= 2:
                answer = self._create_column_answer(decisions)
                answers += [] if answer in answers else [answer]
        label_answers = [
            (
                f"Name the rows by {format_list(label)}",
                {"label": label[0] if len(label) == 1 else list(label)},
            )
            for label in ((table.label, table.personal_label) if table.personal_label else ())
        ]
        parts = [part for part in (self._list_row_answers(), answers, label_answers) if part]
        # The best guess, followed by each alternative to one of its parts.
        combinations = [[part[0] for part in parts]] + [
            [answer if other is part else other[0] for other in parts]
            for part in parts
            for answer in part[1:]
        ]
        remedies = [
            Remedy(
                ". ".join(words for words, _ in combination),
                **{name: value for _, options in combination for name, value in options.items()},
            )
            for combination in combinations
        ]
        error = RoleQuestionError(self._format_message(), *remedies)
        error.question = self
        return error

    def _create_column_answer(self, excluded: Sequence[ColumnDecision]) -> Answer:
        table = _exclude_columns(self.table, excluded)
        options: dict[str, Any] = {"attributes": list(table.names)}
        if any(decision.reason is ExclusionReason.SPARSE for decision in self.decisions):
            # The answer must leave some row with enough values to be ranked.
            max_count, count = int(table.matrix.count_present_values().max()), len(table.names)
            if max_count < self.options.compute_min_present_count(count):
                options["min_coverage"] = math.floor(max_count / count * 1e4) / 1e4
        return _describe_answer(excluded, len(self.decisions)), options

    def _list_row_answers(self) -> list[Answer]:
        answers: list[Answer] = []
        for rows in (_select_likely(self.rows), [], self.rows) if self.rows else ():
            words, options = _create_exclusion(self.table, self.options, rows)
            if len(rows) < len(self.rows):
                excluded_numbers = {decision.target for decision in rows}
                kept = [row for row in self.rows if row.target not in excluded_numbers]
                options |= create_keep_option(self.table, kept)
                words = words or f"Rank {_format_rows(self.table, kept)} too"
            if (
                len(self.table.labels) - len(rows) >= MIN_SHARED_OBJECTS
                and (words, options) not in answers
            ):
                answers.append((words, options))
        return answers

    def _format_message(self) -> str:
        sentences = []
        if self.rows:
            subject = pluralize(len(self.rows), "Is it", "Are they")
            sentences += [_describe_rows(self.table, self.rows), f"{subject} to be ranked?"]
        if self.decisions:
            subject = pluralize(len(self.decisions), "Is it", "Are they")
            sentences += [_describe_decisions(self.decisions), f"{subject} to be ranked on?"]
        if self.table.personal_label:
            sentences.append(
                f"{self.table.personal_label[0]!r} seems to hold personal names, which every result"
                f" would show. Should {self.table.label[0]!r} name the rows instead?"
            )
        return " ".join(sentences)


def find_role_question(fit_result: FitResult) -> RoleQuestion | None:
    """Return the question, if an uncertain decision changes the leader, the order or privacy."""
    table, options = fit_result.table, fit_result.fitted.options
    decisions = [*table.uncertain_columns, *_detect_sparse_columns(fit_result)]
    likely = _select_likely(decisions)
    is_material = len(table.names) - len(likely) >= 2 and any(
        decision.reason in _ALWAYS_ASKED_REASONS or _is_leading_key(table, decision.target)
        for decision in likely
    )
    rows = get_row_decisions(table)
    trials = [(likely, _select_likely(rows))]
    if trials[0] != (decisions, rows):
        trials.append((decisions, rows))
    if is_material or any(any(trial) and _changes_ranking(fit_result, *trial) for trial in trials):
        return RoleQuestion(table, options, decisions, rows)
    return RoleQuestion(table, options) if table.personal_label else None


def get_row_decisions(table: Table) -> list[RowDecision]:
    """Return the uncertain decisions on the rows that `table` has, except those in `keep_rows`."""
    source = table.source
    if not source.uncertain_rows:
        return []
    numbers = {*source.row_numbers.tolist()}.difference(source.keep_rows)
    return [decision for decision in source.uncertain_rows if decision.target in numbers]


def create_keep_option(table: Table, rows: Sequence[RowDecision]) -> dict[str, Any]:
    """Return the `keep_rows` option that also keeps `rows`."""
    return {"keep_rows": [*table.source.keep_rows, *(decision.target for decision in rows)]}


def check_uncertain_rows(fit_result: FitResult) -> Finding | None:
    """Report the rows that may summarize others, and were kept."""
    table = fit_result.table
    if not (rows := get_row_decisions(table)):
        return None
    words, options = _create_exclusion(table, fit_result.fitted.options, rows)
    message = (
        f"{_describe_rows(table, rows)} Such a row takes a rank, and it changes the weights and the"
        " scales."
    )
    return Finding("aggregates", (), message, [Remedy(words, **options)])


def check_uncertain_columns(fit_result: FitResult) -> Finding | None:
    """Report the attributes that may not be measures, and were kept."""
    table, decisions = fit_result.table, fit_result.table.uncertain_columns
    if not decisions:
        return None
    names = _exclude_columns(table, decisions).names
    pronoun = pluralize(len(decisions), "It was", "They were")
    return Finding(
        "uncertain_columns",
        tuple(decision.target for decision in decisions),
        f"{_describe_decisions(decisions)} {pronoun} ranked on.",
        [Remedy(_describe_answer(decisions, len(decisions)), attributes=list(names))],
    )


def _is_leading_key(table: Table, name: Hashable) -> bool:
    """Return whether `name` precedes the labels, and would set the direction as first attribute."""
    headers: list[Hashable] = [*table.source.frame.columns]
    return name == table.names[0] and not {*table.label}.isdisjoint(headers[headers.index(name) :])


def _detect_sparse_columns(fit_result: FitResult) -> list[ColumnDecision]:
    """Return the attributes whose missing values leave over half of the objects unranked."""
    table, fitted, options = fit_result.table, fit_result.fitted, fit_result.fitted.options
    is_chosen = options.attributes is not None or options.min_coverage != Options.min_coverage
    if fit_result.is_complete or is_chosen or options.missing == "drop":
        return []
    ranked_count = np.count_nonzero(table.matrix.count_present_values() >= fitted.min_present_count)
    if 2 * ranked_count >= len(table.labels):
        return []
    names, _ = select_most_complete_attributes(fitted, table, int(ranked_count)) or (table.names, 0)
    present_counts = dict(zip(table.names, fitted.moments.present_counts.tolist(), strict=True))
    dense_names = [name for name in names if 2 * present_counts[name] >= len(table.labels)]
    names = dense_names if len(dense_names) >= 2 else names
    kept_names: set[Hashable] = {*names, *(decision.target for decision in table.uncertain_columns)}
    return [
        Decision(name, ExclusionReason.SPARSE, is_certain=False)
        for name in table.names
        if name not in kept_names and str(name) not in map(str, options.directed)
    ]


def _changes_ranking(
    fit_result: FitResult, columns: Sequence[ColumnDecision], rows: Sequence[RowDecision]
) -> bool:
    table, scores = (
        _exclude_columns(fit_result.table, columns),
        fit_result.compute_scores(fit_result.fitted.weights),
    )
    if rows:
        excluded_indices = _find_row_indices(table, rows)
        kept_indices = np.delete(np.arange(len(scores)), excluded_indices)
        loses_leader = np.nan_to_num(scores, nan=-np.inf).argmax() in excluded_indices
        table, scores = table.take(kept_indices), scores[kept_indices]
    try:
        trial = fit_table(table, fit_result.fitted.options)
    except InputError:
        return False  # Too few attributes or rows remain.
    return bool(rows and loses_leader) or are_rankings_different(
        scores, trial.compute_scores(trial.fitted.weights)
    )


def are_rankings_different(scores: FloatArray, other_scores: FloatArray) -> bool:
    """Return whether two sets of scores for the same objects differ in leader or in order."""
    pair = np.array([scores, other_scores])
    leaders = np.nan_to_num(pair, nan=-np.inf).argmax(axis=1)
    sample = pair[:, :: 1 + len(scores) // _MAX_COMPARED_OBJECTS]
    return bool(
        leaders[0] != leaders[1] or compute_spearman(Matrix(sample))[0, 1] < MIN_ORDER_CORRELATION
    )


def _select_likely[Reason](decisions: Sequence[Decision[Reason]]) -> list[Decision[Reason]]:
    return [decision for decision in decisions if decision.is_likely]


def _exclude_columns(table: Table, decisions: Sequence[ColumnDecision]) -> Table:
    return table.exclude_attributes({decision.target: decision.reason for decision in decisions})


def _find_row_indices(table: Table, rows: Sequence[RowDecision]) -> IntArray:
    return np.flatnonzero(table.source.row_numbers.isin([decision.target for decision in rows]))


def _create_exclusion(table: Table, options: Options, rows: Sequence[RowDecision]) -> Answer:
    """Return the option that excludes `rows` by label, or by number if labels are shared."""
    if not rows:
        return "", {}
    words, indices = f"Leave out {_format_rows(table, rows)}", _find_row_indices(table, rows)
    # A label that the same question may replace would no longer match.
    if table.has_labels and not table.personal_label:
        for labels in (table.labels.get_level_values(0), table.labels.to_flat_index()):
            names = labels[indices].unique()
            if labels.isin(names).sum() == len(rows) and not names.hasnans:
                return words, {"exclude": [*options.exclude, *names.tolist()]}
    return words, {"skip_rows": [*table.source.skip_rows, *(row.target for row in rows)]}


def _format_rows(table: Table, rows: Sequence[RowDecision], quote: bool = False) -> str:
    indices = _find_row_indices(table, rows)
    labels = table.labels.get_level_values(0)[indices]
    if labels.hasnans or not table.has_labels:
        return format_row_numbers(table.source.row_numbers[indices].tolist())
    names = [format_label(label) for label in labels.unique()]
    return format_list(names, repr if quote else str, _MAX_LISTED_NAMES - (not quote))


def _describe_rows(table: Table, rows: Sequence[RowDecision]) -> str:
    rows_by_reason: dict[RowReason, list[RowDecision]] = {}
    for decision in rows:
        rows_by_reason.setdefault(decision.reason, []).append(decision)
    sentences = [
        f"{_format_rows(table, group, quote=True)}"
        f" {pluralize(len(group), 'may be', 'may each be')} {reason}."
        for reason, group in rows_by_reason.items()
    ]
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


def _describe_decisions(decisions: Sequence[ColumnDecision]) -> str:
    names_by_reason: dict[str, list[Hashable]] = {}
    for decision in decisions:
        names_by_reason.setdefault(describe_uncertainty(decision), []).append(decision.target)
    return " ".join(
        f"{format_list(names, repr, _MAX_LISTED_NAMES)} {predicate}."
        for predicate, names in names_by_reason.items()
    )


def describe_uncertainty(decision: ColumnDecision | RowDecision) -> str:
    """Return the predicate that says why a column or a row may not belong in the ranking."""
    if decision.reason is ExclusionReason.SPARSE:
        return "would leave most rows unranked, for lack of values"
    if decision.reason is ExclusionReason.UNNAMED:
        return "may be an index or a remark, having no header"
    return f"may be {decision.reason.partition(',')[0]}"


def _describe_answer(excluded: Sequence[ColumnDecision], total_count: int) -> str:
    if not excluded:
        return f"Rank on {pluralize(total_count, 'it', 'them')}"
    names = [decision.target for decision in excluded]
    return f"Ignore {format_list(names, max_items=_MAX_LISTED_NAMES - 1)}"
