"""Detect the header among rows of titles, export metadata, group names and units."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import chain, islice, pairwise
from typing import Self

from ...errors import InputError, Remedy, format_option
from ..parsing.affixes import classify_affixed_cell
from ..parsing.cell_classification import MISSING, translate_strings
from ..parsing.number_formats import ASCII_TRANSLATION, SHAPE_TRANSLATION, classify_cell
from ..rows.exclusion import ExcludedRows, RowReason
from .raw_table import RawRows

Row = list[str]

_YEAR = re.compile(r"(1[89]|2[01])[0-9]{2}")
_LETTERS = re.compile(r"[^\d., ]")
_WORD = re.compile(r"^[^\W\d]{3}")
_UNIT = re.compile(
    r"""[(\[].*[)\]] | \D*[%‰$€£¥°²³]\D* | (in|per)\ .* | \D*\ per\ .* | \D{1,5}/\D{1,5}
    | units?(\ of\ measure)?|(us\ )?dollars|euros?|percentage
    | text|name|value|number|count|index|score|points?|ratio|share|percent|persons|people
    | years?|months|days|hours|min|h|s|ms|[kcm]?m|[km]?g|t|l|k?wh?|usd|eur|gbp|chf
    | thousands?|millions?|billions?""",
    re.VERBOSE | re.IGNORECASE,
)
# Decision matrices state each criterion's better end in a row of these words.
_SIGN_BY_DIRECTION = frozendict(
    dict.fromkeys(("max", "maximum", "maximize", "maximise", "benefit", "higher", "+", "↑"), 1)
    | dict.fromkeys(("min", "minimum", "minimize", "minimise", "cost", "lower", "-", "↓"), -1)
)


@dataclass(frozen=True)
class Header:
    """The column names ("" for an unnamed column), and the position of the first data row."""

    names: list[str]
    rows_above: int
    """The number of rows before the first data row."""
    field_count: int
    """The expected number of fields per row."""
    cells: list[str]
    """The header's row as it is in the file."""
    row_numbers: tuple[int, ...] = ()
    """The one-based numbers of the rows that `header=` would name."""
    excluded_rows: tuple[ExcludedRows, ...] = ()
    directions: Mapping[int, int] = frozendict()
    """The sign that a row of directions states, by column index."""

    def align_to_body(self, body: RawRows, separator: str) -> Self:
        """Shift the header right if it has no field for the row labels, as R writes it.

        In a comma-separated file, an extra field is more likely due to an unquoted decimal comma.
        """
        if separator == "," or len(body.columns) != self.field_count + 1:
            return self
        is_last_column_empty = (body.columns[-1].kinds <= MISSING).all()
        if (body.field_counts == self.field_count).any() or is_last_column_empty:
            return self
        return replace(
            self, names=["", *self.names][: self.field_count + 1], field_count=self.field_count + 1
        )


def _classify_rows(rows: list[Row]) -> list[list[str]]:
    """Return each cell's kind. A cell such as 100m is a header unless the next has its affix."""
    shapes = translate_strings(
        list(chain.from_iterable(rows)), ASCII_TRANSLATION, SHAPE_TRANSLATION
    )
    kind_by_shape = {shape: classify_affixed_cell(shape) for shape in set(shapes)}
    flat_kinds = map(kind_by_shape.__getitem__, shapes)
    kinds = [list(islice(flat_kinds, len(row))) for row in rows]
    affixed_columns = {
        column
        for row in kinds
        if "affixed" in row
        for column, kind in enumerate(row)
        if kind == "affixed"
    }
    for column in affixed_columns:
        filled_rows = [
            row for row in range(len(rows)) if kinds[row][column] not in ("empty", "missing")
        ]
        number_rows = [row for row in filled_rows if kinds[row][column] != "text"]
        first_affix, *later_affixes = (_LETTERS.findall(rows[row][column]) for row in number_rows)
        has_header = number_rows[0] > 0 and kinds[number_rows[0] - 1][column] == "text"
        is_header = not has_header and first_affix not in later_affixes[:1]
        for row in filled_rows:
            if kinds[row][column] == "affixed":
                is_first = row == number_rows[0]
                is_text = 2 * len(number_rows) < len(filled_rows) or (is_first and is_header)
                is_text = is_text or (is_first and bool(_YEAR.match(rows[row][column])))
                kinds[row][column] = "text" if is_text else "number"
    return kinds


class _TopRows:
    """The first rows of a file, and the predominant cell kind of each column."""

    def __init__(self, rows: Sequence[Row]) -> None:
        width = max(map(len, rows))
        self.rows = [row + [""] * (width - len(row)) for row in rows]
        self.kinds = _classify_rows(self.rows)
        self.filled_counts = [width - kinds.count("empty") for kinds in self.kinds]
        numeric_rows = [kinds for kinds in self.kinds if "number" in kinds]
        self.data_width = max(
            len(row)
            for row, kinds in zip(rows, self.kinds, strict=True)
            if "number" in kinds or not numeric_rows
        )
        kind_counts = [Counter(kinds) for kinds in zip(*numeric_rows or self.kinds, strict=True)]
        self.numeric_indices = [
            column
            for column, counts in enumerate(kind_counts)
            if counts["number"] >= max(counts["text"], 1)
        ]
        self.text_indices = [
            column for column, counts in enumerate(kind_counts) if counts["text"] > counts["number"]
        ]
        self.label_index = max(
            self.text_indices, key=lambda column: kind_counts[column]["text"], default=None
        )

    def get_cells(self, row: int, kind: str) -> list[str]:
        """Return a row's cells of one kind in the numeric columns."""
        return [
            self.rows[row][column]
            for column in self.numeric_indices
            if self.kinds[row][column] == kind
        ]

    def get_name_candidates(self, row: int) -> list[str]:
        """Return the cells of a row that could name the numeric columns."""
        if not self.numeric_indices:
            return [cell for cell in self.rows[row] if cell]
        numbers, texts = self.get_cells(row, "number"), self.get_cells(row, "text")
        return texts + numbers if self._are_headings(row, numbers) else texts

    def is_data_row(self, row: int) -> bool:
        numbers = self.get_cells(row, "number")
        return bool(numbers) and not self._are_headings(row, numbers)

    def is_unit_row(self, row: int) -> bool:
        texts = self.get_cells(row, "text")
        return 2 * sum(bool(_UNIT.fullmatch(text[:80])) for text in texts) > len(texts)

    def _are_headings(self, row: int, numbers: list[str]) -> bool:
        """Return whether `numbers` are years above other numbers, or column numbers such as (1)."""
        if not all(map(_YEAR.fullmatch, numbers)):
            return numbers == [f"({index + 1})" for index in range(len(numbers))]
        numbers_below = [
            cell
            for cells in self.rows[row + 1 : row + 12]
            for column in self.numeric_indices
            if self.kinds[row][column] == "number"
            and classify_cell(cell := cells[column]) == "number"
        ]
        return 2 * sum(bool(_YEAR.fullmatch(cell)) for cell in numbers_below) < len(numbers_below)


def find_header(rows: Sequence[Row], header_numbers: Sequence[int] | None) -> Header:
    """Return the header of a table that starts with `rows`.

    `header_numbers` holds the one-based numbers of the header's rows. It is empty if there is no
    header, and None to detect the header.
    """
    if not any(map(any, rows)):
        raise InputError("There is no table: the file or its first rows are empty.")
    if header_numbers is not None and not header_numbers:
        return Header([], 0, Counter(len(row) for row in rows if any(row)).most_common(1)[0][0], [])
    if header_numbers and max(header_numbers) > len(rows):
        raise InputError(
            f"{format_option('header')} names row {max(header_numbers)}, but there are only"
            f" {len(rows)} rows."
        )
    # Rows above an explicit header are ignored when classifying the columns.
    top_rows = _TopRows(
        [
            row if not header_numbers or index + 1 >= min(header_numbers) else []
            for index, row in enumerate(rows)
        ]
    )
    direction_row, directions = _find_directions(rows, top_rows, header_numbers or ())
    if directions:
        rows = [[] if index == direction_row else row for index, row in enumerate(rows)]
        header = find_header(rows, header_numbers)
        excluded_rows = ExcludedRows(RowReason.DIRECTIONS, (direction_row + 1,))
        return replace(
            header, excluded_rows=(*header.excluded_rows, excluded_rows), directions=directions
        )
    header_rows = (
        [number - 1 for number in header_numbers] if header_numbers else [_find_main_row(top_rows)]
    )
    if not any(top_rows.filled_counts[row] for row in header_rows):
        raise InputError(
            f"{format_option('header')} names row {header_rows[0] + 1}, which is empty."
            " Rows count from 1."
        )
    names = [
        " ".join(filter(None, parts))
        for parts in zip(*_fill_group_names(top_rows, header_rows), strict=True)
    ]
    subheader_rows = _find_subheader_rows(top_rows, header_rows[-1], names)
    for row in subheader_rows:
        names = _complete_names(names, top_rows.rows[row])
    title_rows = [
        row for row in range(header_rows[-1]) if any(rows[row]) and row not in header_rows
    ]
    if not header_numbers:
        names = _add_group_prefixes(top_rows, header_rows[0], names)
    excluded = tuple(
        ExcludedRows(reason, tuple(row + 1 for row in indices))
        for reason, indices in (
            (RowReason.TITLE, title_rows),
            (RowReason.SUBHEADER, subheader_rows),
        )
        if indices
    )
    field_count = max(len(rows[row]) for row in header_rows)
    names = [" ".join(name.split()) for name in names[:field_count]]
    return Header(
        names,
        max(header_rows + subheader_rows) + 1,
        field_count,
        rows[header_rows[-1]],
        tuple(row + 1 for row in header_rows),
        excluded,
    )


def _find_directions(
    rows: Sequence[Row], top_rows: _TopRows, header_numbers: Sequence[int]
) -> tuple[int, dict[int, int]]:
    """Return the index of a row such as "min, max, max" and its signs by column, if there is one.

    Such words are column names unless another row names every numeric column distinctly.
    """
    columns = top_rows.numeric_indices
    for index, row in enumerate(rows if len(columns) > 1 else ()):
        if len(row) <= columns[-1] or row[columns[-1]].casefold() not in _SIGN_BY_DIRECTION:
            continue
        words = {column: row[column].casefold() for column in columns if row[column]}
        if (
            index + 1 not in header_numbers
            and len(words) > 1
            and set(words.values()) != {"-"}
            and all(word in _SIGN_BY_DIRECTION for word in words.values())
            and any(
                len(set(top_rows.get_name_candidates(other))) == len(columns)
                and not top_rows.is_unit_row(other)
                and rows[other] != row
                for other in range(min(index + 3, len(rows)))
            )
        ):
            return index, {column: _SIGN_BY_DIRECTION[word] for column, word in words.items()}
    return 0, {}


def _complete_names(names: Row, subheader: Row) -> Row:
    """Complete the empty, duplicate and multi-column `names` from the `subheader` cells."""
    name_counts, completed = Counter(names), []
    for column, (name, cell) in enumerate(zip(names, subheader, strict=True)):
        spans_columns = names[column + 1 : column + 2] == [""] and all(
            map(_WORD.search, subheader[column : column + 2])
        )
        if not name or spans_columns:
            name = cell
        elif name_counts[name] > 1 and cell != name:
            name = f"{name} {cell}"
        completed.append(name)
    return completed


def _find_main_row(top_rows: _TopRows) -> int:
    """Return the row, above the data, that names the most numeric columns."""
    if not top_rows.numeric_indices:
        return top_rows.filled_counts.index(max(top_rows.filled_counts))
    best_row, best_score, data_rows = None, (0, 0), []
    # Export metadata has two cells per row ("Rows, 12"), so only a wider row is certainly data.
    min_data_width = min(3, max(top_rows.filled_counts))
    for row in range(len(top_rows.rows)):
        if top_rows.is_data_row(row):
            data_rows += [row] * (top_rows.filled_counts[row] >= min_data_width)
            if data_rows and (
                2 * best_score[0] > len(top_rows.numeric_indices) or len(data_rows) > 2
            ):
                break
        elif top_rows.filled_counts[row] >= min(2, min_data_width) and (
            names := top_rows.get_name_candidates(row)
        ):
            excess_count = sum(map(bool, top_rows.rows[row][top_rows.data_width :]))
            score = (len(names), top_rows.filled_counts[row] - 2 * excess_count)
            if best_row is None or _is_better_header(top_rows, row, score, best_row, best_score):
                best_row, best_score, data_rows = row, score, []
    if best_row is not None and (
        not data_rows or _is_wide_enough(top_rows, best_row, data_rows[0])
    ):
        return best_row
    return _validate_numeric_header(
        top_rows,
        data_rows[0] if data_rows else top_rows.filled_counts.index(max(top_rows.filled_counts)),
    )


def _is_better_header(
    top_rows: _TopRows, row: int, score: tuple[int, int], best_row: int, best_score: tuple[int, int]
) -> bool:
    if not all(top_rows.filled_counts[best_row:row]):  # an empty row ends a block of metadata
        return score >= best_score
    if 2 * best_score[0] > len(top_rows.numeric_indices) and (
        top_rows.is_unit_row(row) or _has_unordered_years(top_rows, row)
    ):
        return False
    distinct_counts = [
        len(set(top_rows.get_name_candidates(candidate))) for candidate in (row, best_row)
    ]
    return (distinct_counts[0], *score) > (distinct_counts[1], *best_score)


def _has_unordered_years(top_rows: _TopRows, row: int) -> bool:
    """Return whether a row's years may be data: they neither form a sequence nor repeat."""
    years = top_rows.get_cells(row, "number")
    steps = [int(after.strip("()")) - int(before.strip("()")) for before, after in pairwise(years)]
    is_ordered = steps and (set(steps) <= {-1, *range(1, 11)} or len(set(years)) < len(years))
    return bool(years) and not is_ordered


def _is_wide_enough(top_rows: _TopRows, row: int, data_row: int) -> bool:
    """Return whether `row` is wide enough to be the header, unlike a title in two cells."""
    return (
        2 * len(top_rows.get_name_candidates(row)) >= len(top_rows.numeric_indices)
        or top_rows.filled_counts[row] >= top_rows.filled_counts[data_row]
    )


def _validate_numeric_header(top_rows: _TopRows, row: int) -> int:
    """Return `row` if it is a header despite its numbers, or raise InputError."""
    numbers = top_rows.get_cells(row, "number")
    integers = [int(number) for number in numbers if number.isdecimal() and len(number) < 10]
    steps = {after - before for before, after in pairwise(integers)}
    is_sequence = len(integers) == len(numbers) > 1 and (
        (steps == {1} and integers[0] <= 1 and len(integers) > 2)
        or (all(map(_YEAR.fullmatch, numbers)) and len(steps) == 1 and 0 < abs(min(steps)) <= 10)
    )
    if is_sequence or len(top_rows.get_cells(row, "text")) >= len(numbers):
        return row
    raise InputError(
        f"The header is not clear: the table starts at row {row + 1}, which holds numbers"
        f" such as {numbers[0]!r}. If another row names the columns, pass"
        f" {format_option('header')}.",
        Remedy("No row names the columns", header=False),
        Remedy(f"Row {row + 1} names them", header=row + 1),
    )


def _find_subheader_rows(top_rows: _TopRows, main_row: int, names: list[str]) -> list[int]:
    """Return the rows of units, years or column numbers between the header and the data."""
    subheader_rows = []
    for row in range(main_row + 1, len(top_rows.rows) if top_rows.numeric_indices else 0):
        if not top_rows.filled_counts[row]:
            continue
        is_heading = top_rows.filled_counts[row] == 1 and bool(top_rows.rows[row][0])
        if is_heading or top_rows.is_data_row(row) or not top_rows.get_name_candidates(row):
            break
        # A row with a label is an object, even if its other cells are invalid.
        if top_rows.label_index is None or not top_rows.rows[row][top_rows.label_index]:
            is_unlabelled = top_rows.label_index is not None or not top_rows.get_cells(
                row, "number"
            )
        else:
            label = top_rows.rows[row][top_rows.label_index]
            is_unlabelled = not top_rows.get_cells(row, "number") and (
                names[top_rows.label_index] in ("", label) or bool(_UNIT.fullmatch(label[:80]))
            )
        if not (is_unlabelled or top_rows.is_unit_row(row) or _is_alias_row(top_rows, row, names)):
            break
        subheader_rows.append(row)
    return subheader_rows


def _is_alias_row(top_rows: _TopRows, row: int, names: list[str]) -> bool:
    """Return whether a row repeats `names` abbreviated, in full, or in another script."""
    pairs = [
        (names[column].casefold(), top_rows.rows[row][column].casefold())
        for column in top_rows.numeric_indices
    ]
    texts = top_rows.get_cells(row, "text")
    if len(texts) < max(2, len(pairs)) or len(set(texts)) < len(texts):
        return False
    alias_count = sum(
        SequenceMatcher(None, name[:40], text[:40]).ratio() >= 0.5
        or name.isascii() != text.isascii()
        or text.startswith(("#", "{"))
        or max(len(name.split()), len(text.split())) > 2
        for name, text in pairs
    )
    return 2 * alias_count >= len(pairs)


def _fill_group_names(top_rows: _TopRows, rows: list[int]) -> list[Row]:
    """Return rows of a header, with each group's name repeated over the columns it spans."""
    header_rows = [list(top_rows.rows[row]) for row in rows]
    for group_row in header_rows[:-1]:
        for column in range(1, len(group_row)):
            if not group_row[column] and header_rows[-1][column]:
                group_row[column] = group_row[column - 1]
    return header_rows


def _add_group_prefixes(top_rows: _TopRows, main_row: int, names: list[str]) -> list[str]:
    """Prefix the empty and duplicate `names` with the group names in the rows above them."""
    for row in range(main_row - 1, -1, -1):
        name_counts = Counter(names)
        needs_prefix = [not name or name_counts[name] > 1 for name in names]
        # A row with one cell is a title, unless that cell is above an unnamed column.
        is_title = top_rows.filled_counts[row] == 1 and all(
            names[column] for column, cell in enumerate(top_rows.rows[row]) if cell
        )
        if (
            not top_rows.filled_counts[row]
            or is_title
            or (
                top_rows.filled_counts[row] == 1
                and row == main_row - 1
                and top_rows.label_index is None
            )
        ):
            break
        groups = _fill_group_names(top_rows, [row, main_row])[0]
        names = [
            f"{group} {name}".strip() if is_needed else name
            for group, name, is_needed in zip(groups, names, needs_prefix, strict=True)
        ]
    return names
