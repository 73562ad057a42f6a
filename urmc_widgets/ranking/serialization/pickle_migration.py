"""Load pickles, including those of earlier releases, which name modules that have moved."""

import pickle
import re
from os import PathLike
from pkgutil import resolve_name
from typing import Any

from ...argument_validation import validate_path
from ...engine.preprocessing import Preprocessing
from ...errors import InputError
from ...tables.notes import Note, NoteKind
from ...tables.table import Table
from ..fitting import FittedParameters
from ..model import Model
from ..options import Options
from ..ranking import Ranking
from .pickle_state import encode_state
from .records import (
    Record,
    decode_fitted,
    decode_matrix,
    decode_moments,
    decode_options,
    decode_scale,
    decode_source,
    decode_table,
)


def read_pickle(path: str | PathLike[str]) -> Any:
    """Open a Ranking or a Model that any version of the package pickled.

    It has the weights and scores that were stored: nothing is fitted again. Opening a pickle can
    run code, so open only those that you trust.

    Parameters
    ----------
    path
        A file written by `pickle.dump`.

    Returns
    -------
    Ranking or Model
        Or whatever holds them, such as a list or a dict.

    Examples
    --------
    >>> import pathlib, pickle, tempfile
    >>> from urmc_widgets import rank
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "ranking.pickle")
    ...     _ = path.write_bytes(pickle.dumps(rank({"a": [1, 2, 4], "b": [1, 3, 4]})))
    ...     read_pickle(path).ranks.tolist()
    [3, 2, 1]
    """
    file = validate_path("path", path)
    try:
        with file.open("rb") as stream:
            return _Unpickler(stream).load()
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except Exception as error:  # A damaged pickle can raise anything.
        raise InputError(
            f"{file} is not a pickle, is damaged, or needs a library that is missing or older "
            f"here ({type(error).__name__}: {error})."
        ) from error


class _LegacyState:
    """Replaces an object of version 0.1.0, and holds its pickled state."""

    def __new__(cls, *_: Any) -> Any:
        return super().__new__(cls)

    def __setstate__(self, state: Record) -> None:
        self.state = state


class _LegacyModel:
    def __setstate__(self, state: Record) -> None:
        _convert_in_place(self, Model, {"fitted": _migrate_fitted(state["_learned"])})


class _LegacyRanking:
    def __setstate__(self, state: Record) -> None:
        fitted, table = _migrate_fitted(state["_learned"]), _migrate_table(state["_chosen"])
        _convert_in_place(
            self, Ranking, {"fitted": fitted, "table": table, "scores": state["_scores"]}
        )


def _convert_in_place(instance: Any, target_class: type, parts: Record) -> None:
    """Change the class of `instance` in place, because other objects already reference it."""
    instance.__class__ = target_class
    instance.__setstate__(encode_state(parts))


# The keys are paths in released versions. They must not change when a module or class moves.
_LEGACY_CLASSES: dict[str, type] = {
    "ranking.Ranking": _LegacyRanking,
    "model.Model": _LegacyModel,
    **dict.fromkeys(["learning.Learned", "options.Options", "options.Ordinals"], _LegacyState),
    **dict.fromkeys(["engine.moments.Moments", "engine.normalize.Scale"], _LegacyState),
    **dict.fromkeys(["tables.table.Table", "tables.frames.Source"], _LegacyState),
    **dict.fromkeys(["engine.matrix.Matrix"], _LegacyState),
    # A model that had been used also cached these. They are recomputed.
    **dict.fromkeys(
        ["engine.gaps.Fixed", "engine.gaps.Regression", "engine.gaps.Lines"], _LegacyState
    ),
    **dict.fromkeys(["engine.trace.Trace", "notes.Note"], _LegacyState),
}
# Version 0.2.0 pickled these results by their paths. Each value is the class's current path.
_MOVED_CLASSES = {
    "ranking.findings.finding.Finding": "ranking.diagnostics.finding:Finding",
    "ranking.rewards.Side": "ranking.reporting.direction_summary:Side",
    "analysis.explanation_words.Placed": "analysis.explanation_messages:RankedObject",
    "exercises.sheet.Sheet": "exercises.printable_page:Sheet",
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package, _, submodule = module.partition(".")
        path = f"{submodule}.{name}" if package == "urmc_widgets" else ""
        if path in _MOVED_CLASSES:
            return resolve_name(f"{package}.{_MOVED_CLASSES[path]}")
        return _LEGACY_CLASSES.get(path) or super().find_class(module, name)


def _migrate_fitted(legacy: _LegacyState) -> FittedParameters:
    stored = legacy.state
    moments = decode_moments(stored["moments"].state)
    return decode_fitted(
        {
            **stored,
            "options": _migrate_options(stored["options"]),
            "file_notes": _migrate_notes(stored["file_notes"]),
            "low": moments.low,
            "high": moments.high,
            "treatments": (Preprocessing(),) * len(stored["names"]),
            "moments": moments,
            "scale": decode_scale(stored["scale"].state),
        }
    )


def _migrate_options(legacy: _LegacyState) -> Options:
    """Add the option values that reproduce the behaviour of version 0.1.0."""
    stored = legacy.state
    return decode_options(
        {
            **stored,
            "ordinal": stored["ordinal"] and stored["ordinal"].state["_levels"],
            "pivot": None,
            "transpose": False,
            "exclude": (),
            "others": "follow" if stored["higher_is_better"] or stored["lower_is_better"] else None,
            "transform": None,
            "outliers": "keep",
        }
    )


def _migrate_table(legacy: _LegacyState) -> Table:
    stored, source = legacy.state, legacy.state["source"].state
    source_defaults = {"path": None, "before": None, "reshaped": (None, False)}
    return decode_table(
        {
            **stored,
            "source": decode_source(
                {**source, **source_defaults, "notes": _migrate_notes(source["notes"])}
            ),
            "matrix": decode_matrix(stored["matrix"].state),
            "guessed_label": False,
            "remarks": (),
        }
    )


def _migrate_notes(sentences: tuple[str, ...]) -> tuple[Note, ...]:
    """Remove the quoted file titles, and omit the text after a colon from the public text."""
    return tuple(
        Note(
            re.sub(", starting .*", ".", text),
            text.partition(": ")[0].removesuffix(".") + ".",
            kind=NoteKind.UNKNOWN,
        )
        for text in sentences
    )
