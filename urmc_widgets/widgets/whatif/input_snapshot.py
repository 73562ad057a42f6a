"""An explorer's input, kept so that it can be read again with other options."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from ...errors import InputError
from ...ranking.ranking import Ranking
from ...tables.frame_conversion import to_pandas
from ..codegen.call_site import CallSite


@dataclass(frozen=True, eq=False)
class InputSnapshot:
    """The input as it was when the explorer was created, and the call that passed it.

    A table in memory is copied. For a file, `data` is its path as given, and `file_version` has its
    absolute path, size and modification time.
    """

    data: Ranking | pd.DataFrame | str
    call_site: CallSite
    file_version: tuple[str, int, int] | None = None

    @classmethod
    def capture(cls, data: object) -> Self:
        """Return the snapshot of `data`, which a caller has just passed to this package."""
        call_site = CallSite.capture(data)
        if isinstance(data, str | os.PathLike):
            path = os.fspath(data)
            return cls(path, call_site, _get_file_version(path))
        return cls(data if isinstance(data, Ranking) else to_pandas(data), call_site)

    def get_data(self) -> Ranking | pd.DataFrame | str:
        """Return the argument for `rank`. Raise InputError if the file has changed."""
        if not isinstance(self.data, str) or self.file_version is None:
            return self.data
        path = self.file_version[0]
        if _get_file_version(path) != self.file_version:
            raise InputError(
                f"{Path(path).name} was changed or removed after it was read. Run the cell again."
            )
        return path


def _get_file_version(path: str) -> tuple[str, int, int] | None:
    try:
        status = Path(path).expanduser().stat()
    except OSError, ValueError, RuntimeError:
        return None  # The reader reports an invalid path.
    return str(Path(path).expanduser().absolute()), status.st_size, status.st_mtime_ns
