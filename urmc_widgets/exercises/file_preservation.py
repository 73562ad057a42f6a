"""Keep the files that a user has edited, when a command regenerates its output."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path

from ..text.atomic_write import write_atomically


def copy_to_backup(path: Path, backup_directory: Path) -> Path:
    """Copy `path` into `backup_directory`, under a name that is not in use, and return the copy."""
    backup_directory.mkdir(exist_ok=True)
    candidates = (
        backup_directory / (path.name if number == 1 else f"{path.stem} ({number}){path.suffix}")
        for number in count(1)
    )
    backup_path = next(candidate for candidate in candidates if not candidate.exists())
    shutil.copy2(path, backup_path)
    return backup_path


class GeneratedFiles:
    """Records a digest of each generated file, by name, to detect later edits."""

    def __init__(self, digests_path: Path, backup_directory: Path) -> None:
        self._digests_path, self._backup_directory = digests_path, backup_directory
        self.backup_by_path: dict[Path, Path] = {}
        try:
            self._digests = dict(json.loads(digests_path.read_bytes()))
        except FileNotFoundError, ValueError, TypeError:
            # With no record, every existing file counts as edited.
            self._digests = {}

    def is_unedited(self, path: Path) -> bool:
        """Return whether `path` has the contents that were last generated."""
        return path.is_file() and self._digests.get(path.name) == _compute_digest(path)

    @contextmanager
    def regenerate(self, path: Path) -> Iterator[None]:
        """Back up `path` if it was edited, and record the contents that the block writes."""
        if path.is_file() and not self.is_unedited(path):
            self.backup_by_path[path] = copy_to_backup(path, self._backup_directory)
        yield
        self._digests[path.name] = _compute_digest(path)

    def close(self) -> None:
        """Save the digests."""
        with write_atomically(self._digests_path) as temporary_path:
            temporary_path.write_text(json.dumps(self._digests))


def _compute_digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
