"""Write a ranking as a CSV, TSV, Parquet, JSON or Excel file. Users' text is stored as text."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import pyarrow as pa
lazy import polars as pl
lazy from pyarrow.parquet import ParquetWriter

from ..errors import InputError
from ..ranking.ranking import Ranking
from ..text.atomic_write import write_atomically
from ..text.csv_writer import encode_header, encode_rows
from ..text.phrase_formatting import format_label, format_list
from ..text.progress import report_progress
from .export_table import ExportTable
from .workbook import write_workbook

Writer = Callable[[ExportTable, Path], None]

# Most JSON parsers read every number as a 64-bit float.
_MAX_EXACT_JSON_INTEGER = 2**53 - 1

_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def save_ranking(
    ranking: Ranking, path: Path, progress: bool | Callable[[float], object] = True
) -> None:
    """Write a ranking in the format that the path's suffix names."""
    write = get_writer(path)
    with (
        write_atomically(path, ranking.chosen.source.path) as temporary_path,
        report_progress(progress, "Writing") as report,
    ):
        write(ExportTable(ranking, report), temporary_path)


def get_writer(path: Path) -> Writer:
    """Return the function that writes files with this suffix."""
    writers: dict[str, Writer] = {
        ".csv": partial(_write_csv, separator=","),
        ".tsv": partial(_write_csv, separator="\t"),
        ".parquet": _write_parquet,
        ".json": _write_json,
        ".xlsx": write_workbook,
    }
    suffix = path.suffix.lower()
    if suffix not in writers:
        html_hint = " For a web page, use 'urmc export'." if suffix in (".html", ".htm") else ""
        raise InputError(
            f"Cannot write {path.name!r}: the suffixes are {format_list(list(writers))}.{html_hint}"
        )
    return writers[suffix]


def encode_csv(rows: ExportTable, separator: str = ",") -> Iterator[bytes]:
    """Yield a CSV file in chunks: the header, then each slice of rows."""
    yield encode_header(_convert_to_polars(rows.table), separator)
    yield from rows.map_slices(lambda table: encode_rows(_convert_to_polars(table), separator))


def _write_csv(rows: ExportTable, path: Path, separator: str) -> None:
    with path.open("wb") as stream:
        stream.writelines(encode_csv(rows, separator))


def _write_parquet(rows: ExportTable, path: Path) -> None:
    # Polars' writer is slower, and needs a sorted copy of the whole table.
    # Scores seldom repeat, and trying dictionary encoding on them would double the time.
    with ParquetWriter(path, rows.table.schema, use_dictionary=False) as writer:
        for row_group in rows.map_slices(lambda table: table):
            writer.write_table(row_group)


def _write_json(rows: ExportTable, path: Path) -> None:
    rows.convert_large_labels_to_text(_MAX_EXACT_JSON_INTEGER)
    ranking = rows.ranking
    summary = {
        "rewards": ranking.rewards,
        "weights": {format_label(name): weight for name, weight in ranking.weights.items()},
        "influence": {format_label(name): fraction for name, fraction in ranking.influence.items()},
        "findings": [finding.message for finding in ranking.findings],
        "skipped": {format_label(name): reason for name, reason in ranking.skipped.items()},
        "notes": list(ranking.public_notes),
    }
    with path.open("wb") as stream:
        # One object per line keeps the file readable, and allows streaming the rows.
        header = "".join(
            f"  {_encode_json(key)}: {_encode_json(value)},\n" for key, value in summary.items()
        )
        stream.write(f'{{\n{header}  "ranking": ['.encode())
        for index, lines in enumerate(rows.map_slices(_encode_json_rows)):
            stream.write(lines if index else lines[1:])
        stream.write(b"\n  ]\n}\n")


def _encode_json_rows(table: pa.Table) -> bytes:
    """Return each row as an object on its own indented line, each preceded by a comma."""
    buffer = BytesIO()
    _convert_to_polars(table).write_ndjson(buffer)
    return (b"\n" + buffer.getvalue()[:-1]).replace(b"\n", b",\n    ")


def _convert_to_polars(table: pa.Table) -> pl.DataFrame:
    # `pl.DataFrame(table)` would rename a column whose name is empty.
    return pl.DataFrame({name: pl.Series(table[name]) for name in table.column_names})
