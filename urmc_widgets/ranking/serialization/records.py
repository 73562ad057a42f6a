"""Conversion between each stored dataclass and its record: a dict with fixed keys.

Every string in this module is in users' files and must not change, whatever the field is called.
A new field needs a new key here, and a default for the records that lack it.
"""

from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...engine.normalize import Scale
from ...engine.optimized.matrix import Matrix
from ...engine.optimized.moments import Moments
from ...engine.preprocessing import Preprocessing
from ...errors import Remedy
from ...tables.columns.exclusion_reason import ExclusionReason
from ...tables.decisions import Decision
from ...tables.notes import Note, decode_note, encode_note
from ...tables.parsing.column_format import ColumnFormat
from ...tables.rows.exclusion import ExcludedRows, RowReason
from ...tables.source import Source
from ...tables.table import Table
from ..fitting import FittedParameters
from ..options import Options

type Record = Mapping[str, Any]

REASON_BY_KEY = frozendict(
    {
        "text": ExclusionReason.TEXT,
        "dates or times": ExclusionReason.DATES,
        "not numbers": ExclusionReason.NOT_NUMERIC,
        "no values": ExclusionReason.EMPTY,
        "only one value": ExclusionReason.SINGLE_VALUE,
        "the same value in every row": ExclusionReason.CONSTANT,
        "the same value in every complete row": ExclusionReason.CONSTANT_IN_COMPLETE_ROWS,
        "no name": ExclusionReason.UNNAMED,
        "an identifier, by its name": ExclusionReason.IDENTIFIER_BY_NAME,
        "an identifier, by its values": ExclusionReason.IDENTIFIER_BY_VALUES,
        "an earlier rank, by its name": ExclusionReason.RANK_BY_NAME,
        "a phone or account number": ExclusionReason.PRIVATE_NUMBER,
        "a few names such as 5k": ExclusionReason.NUMBER_LIKE_NAMES,
        "too few values": ExclusionReason.SPARSE,
        "a place or row number": ExclusionReason.ROW_NUMBER,
        "a year, by its name": ExclusionReason.YEAR_BY_NAME,
        "a year": ExclusionReason.YEAR_BY_VALUES,
        "a code for a group": ExclusionReason.GROUP_CODE,
        "coordinates": ExclusionReason.COORDINATES,
        "a bound or margin of another column": ExclusionReason.UNCERTAINTY,
        "a rounded copy of another column": ExclusionReason.ROUNDED_COPY,
        "a survey's own record": ExclusionReason.SURVEY_METADATA,
        "an overall score of other columns": ExclusionReason.COMPOSITE_SCORE,
    }
)
KEY_BY_REASON = frozendict({reason: key for key, reason in REASON_BY_KEY.items()})


def _decode_reasons(stored: Mapping[Hashable, str]) -> frozendict[Hashable, ExclusionReason]:
    return frozendict({name: REASON_BY_KEY[key] for name, key in stored.items()})


def encode_fitted(fitted: FittedParameters) -> Record:
    return {
        "options": fitted.options,
        "names": fitted.names,
        "label": fitted.label,
        "levels": fitted.levels,
        "cell_options": fitted.cell_options,
        "skipped": fitted.skipped,
        "file_notes": fitted.file_notes,
        "low": fitted.low,
        "high": fitted.high,
        "treatments": fitted.preprocessing,
        "moments": fitted.moments,
        "correlations": fitted.correlations,
        "order": fitted.order,
        "swept": fitted.sweep_weights,
        "directions": fitted.directions,
        "directed_in_vain": fitted.unused_direction_names,
        "weights": fitted.weights,
        "scale": fitted.scale,
        "has_time_label": fitted.has_time_label,
        "orientation": fitted.orientation,
    }


def decode_fitted(stored: Record) -> FittedParameters:
    return FittedParameters(
        options=stored["options"],
        names=stored["names"],
        label=stored["label"],
        levels=frozendict(stored["levels"]),
        cell_options=frozendict(stored["cell_options"]),
        skipped=_decode_reasons(stored["skipped"]),
        file_notes=stored["file_notes"],
        low=stored["low"],
        high=stored["high"],
        preprocessing=stored["treatments"],
        moments=stored["moments"],
        correlations=stored["correlations"],
        order=stored["order"],
        sweep_weights=stored["swept"],
        directions=stored["directions"],
        unused_direction_names=stored["directed_in_vain"],
        weights=stored["weights"],
        scale=stored["scale"],
        has_time_label=stored.get("has_time_label", False),
        orientation=stored.get("orientation", 0),
    )


def encode_options(options: Options) -> Record:
    return {
        "label": options.label,
        "attributes": options.attributes,
        "ordinal": options.ordinal,
        "pivot": options.pivot,
        "transpose": options.transpose,
        "exclude": options.exclude,
        "best": options.best,
        "higher_is_better": options.higher_is_better,
        "lower_is_better": options.lower_is_better,
        "others": options.others,
        "missing": options.missing,
        "min_coverage": options.min_coverage,
        "order": options.order,
        "correlation": options.correlation,
        "normalize": options.normalize,
        "transform": options.transform,
        "outliers": options.outliers,
    }


def decode_options(stored: Record) -> Options:
    return Options(
        label=stored["label"],
        attributes=stored["attributes"],
        ordinal=stored["ordinal"],
        pivot=stored["pivot"],
        transpose=stored["transpose"],
        exclude=stored["exclude"],
        best=stored.get("best", ()),
        higher_is_better=stored["higher_is_better"],
        lower_is_better=stored["lower_is_better"],
        others=stored["others"],
        missing=stored["missing"],
        min_coverage=stored["min_coverage"],
        order=stored["order"],
        correlation=stored["correlation"],
        normalize=stored["normalize"],
        transform=stored["transform"],
        outliers=stored["outliers"],
    )


def encode_moments(moments: Moments) -> Record:
    return {
        "objects": moments.object_count,
        "low": moments.low,
        "high": moments.high,
        "count": moments.shared_count,
        "origin": moments.origin,
        "unit": moments.unit,
        "mean": moments.scaled_mean,
        "squares": moments.sum_of_squares,
        "products": moments.sum_of_products,
    }


def decode_moments(stored: Record) -> Moments:
    return Moments(
        object_count=stored["objects"],
        low=stored["low"],
        high=stored["high"],
        shared_count=stored["count"],
        origin=stored["origin"],
        unit=stored["unit"],
        scaled_mean=stored["mean"],
        sum_of_squares=stored["squares"],
        sum_of_products=stored["products"],
    )


def encode_scale(scale: Scale) -> Record:
    return {"zero": scale.zero, "span": scale.span}


def decode_scale(stored: Record) -> Scale:
    return Scale(zero=stored["zero"], span=stored["span"])


def encode_preprocessing(preprocessing: Preprocessing) -> Record:
    return {
        "transform": preprocessing.transform,
        "caps": preprocessing.caps,
        "steps": preprocessing.distinct_values,
        "percentiles": preprocessing.percentiles,
    }


def decode_preprocessing(stored: Record) -> Preprocessing:
    return Preprocessing(
        transform=stored["transform"],
        caps=stored["caps"],
        distinct_values=stored["steps"],
        percentiles=stored["percentiles"],
    )


def encode_table(table: Table) -> Record:
    return {
        "source": table.source,
        "label": table.label,
        "labels": table.labels,
        "names": table.names,
        "matrix": table.matrix,
        "levels": table.levels,
        "rewritten": table.converted_names,
        "skipped": table.excluded_columns,
        "guessed_label": table.is_label_inferred,
        "remarks": table.selection_notes,
        "uncertain_columns": table.uncertain_columns,
        "personal_label": table.personal_label,
        "best_values": table.best_values,
    }


def decode_table(stored: Record) -> Table:
    return Table(
        source=stored["source"],
        label=stored["label"],
        labels=stored["labels"],
        names=stored["names"],
        matrix=stored["matrix"],
        levels=stored["levels"],
        converted_names=stored["rewritten"],
        excluded_columns=_decode_reasons(stored["skipped"]),
        is_label_inferred=stored["guessed_label"],
        selection_notes=stored["remarks"],
        uncertain_columns=stored.get("uncertain_columns", ()),
        personal_label=stored.get("personal_label", ()),
        best_values=stored.get("best_values"),
    )


def encode_decision(decision: Decision[Any]) -> Record:
    return {
        "target": decision.target,
        "reason": decision.reason.name
        if isinstance(decision.reason, RowReason)
        else decision.reason,
        "certain": decision.is_certain,
        "likely": decision.is_likely,
    }


def decode_decision(stored: Record) -> Decision[Any]:
    reason = REASON_BY_KEY.get(stored["reason"]) or RowReason[stored["reason"]]
    return Decision(stored["target"], reason, stored["certain"], stored["likely"])


def encode_source(source: Source) -> Record:
    return {
        "frame": source.frame,
        "notes": source.notes,
        "cell_options": source.cell_options,
        "text": source.text_columns,
        "path": source.path,
        "before": source.original,
        "reshaped": source.reshape_options,
        "formats": source.formats,
        "row_numbers": source.row_numbers,
        "header_rows": source.header_rows,
        "excluded_rows": source.excluded_rows,
        "skip_rows": source.skip_rows,
        "keep_rows": source.keep_rows,
        "directions": source.directions,
        "uncertain_rows": source.uncertain_rows,
    }


def decode_source(stored: Record) -> Source:
    return Source(
        frame=stored["frame"],
        notes=stored["notes"],
        cell_options={"units": None, **stored["cell_options"]},
        text_columns=stored["text"],
        path=stored["path"],
        original=stored["before"],
        reshape_options=stored["reshaped"],
        formats=stored.get("formats", {}),
        row_numbers=stored.get("row_numbers", pd.RangeIndex(1, len(stored["frame"]) + 1)),
        header_rows=stored.get("header_rows", ()),
        excluded_rows=stored.get("excluded_rows", ()),
        skip_rows=stored.get("skip_rows", ()),
        uncertain_rows=stored.get("uncertain_rows"),
        keep_rows=stored.get("keep_rows", ()),
        directions=stored.get("directions", frozendict()),
    )


def encode_matrix(matrix: Matrix) -> Record:
    return {"values": matrix.values}


def decode_matrix(stored: Record) -> Matrix:
    return Matrix(values=stored["values"])


class Codec(NamedTuple):
    """A class, and the functions that convert an instance to a record and back."""

    value_type: type
    encode: Callable[[Any], Record]
    decode: Callable[[Record], Any]


CODECS = frozendict(
    {
        "fitted": Codec(FittedParameters, encode_fitted, decode_fitted),
        "options": Codec(Options, encode_options, decode_options),
        "moments": Codec(Moments, encode_moments, decode_moments),
        "scale": Codec(Scale, encode_scale, decode_scale),
        "treatment": Codec(Preprocessing, encode_preprocessing, decode_preprocessing),
        "table": Codec(Table, encode_table, decode_table),
        "decision": Codec(Decision, encode_decision, decode_decision),
        "source": Codec(Source, encode_source, decode_source),
        "excluded_rows": Codec(
            ExcludedRows,
            lambda rows: {"reason": rows.reason.name, "rows": rows.numbers, "labels": rows.labels},
            lambda stored: ExcludedRows(
                RowReason[stored["reason"]], stored["rows"], stored["labels"]
            ),
        ),
        "format": Codec(
            ColumnFormat,
            lambda value: dict(zip(("unit", "decimal", "multiplier"), value, strict=True)),
            lambda stored: ColumnFormat(stored["unit"], stored["decimal"], stored["multiplier"]),
        ),
        "matrix": Codec(Matrix, encode_matrix, decode_matrix),
        "note": Codec(Note, encode_note, decode_note),
        "remedy": Codec(
            Remedy,
            lambda remedy: {"words": remedy.words, "options": dict(remedy)},
            lambda stored: Remedy(stored["words"], **stored["options"]),
        ),
        "path": Codec(Path, lambda path: {"text": str(path)}, lambda stored: Path(stored["text"])),
    }
)
