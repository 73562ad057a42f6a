"""Record an explorer's change requests, so that a later run of its cell can replay them.

The browser tab stores the checkpoints (js/src/rpc/checkpoints.ts), so they outlive the kernel and
are never in the notebook. Replaying the requests restores the undo history too.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from hashlib import sha256
from typing import Any

import pandas as pd
from pandas.util import hash_pandas_object

from ... import __version__
from ...errors import InputError
from ..codegen.generator import generate_code
from ..rpc.protocol import (
    ChangeRequest,
    Changes,
    Checkpoint,
    CheckpointMessage,
    list_request_names,
)
from .baseline import STALE_REQUEST_MESSAGE
from .history import History
from .session import Session


class ChangeLog:
    """The change requests that `session` has received since its first ranking.

    `cell_id` identifies the cell that created the explorer. `revision` is the revision of that
    first ranking, on which the revisions in the requests depend.
    """

    def __init__(self, session: Session, cell_id: str | None, revision: int) -> None:
        self._session = session
        self._initial_history = session.history
        self._cell_id = cell_id
        self._initial_revision = revision
        self._is_restored = False
        self._requests: list[ChangeRequest] = []
        self._published_history: History | None = None

    @contextmanager
    def record_request(self, name: str, params: dict[str, Any]) -> Iterator[None]:
        """Record the request that the block applies. One that fails may have raised a question."""
        if name == "apply_remedy":
            params = {"id": self._session.questions.get_stable_id(params["id"])}
        request: ChangeRequest = {"name": name, "arguments": params, "failed": True}
        self._requests.append(request)
        previous_history = self._session.history
        yield
        request["failed"] = False
        # If the replay starts with undone changes, a redo that had no effect would apply one.
        if name == "redo" and self._session.history is previous_history:
            self._requests.pop()

    def can_restore(self, digest: str) -> bool:
        """Return whether no change is in effect, and `digest` is that of this table."""
        return self._accepts_restore and digest == self._table_digest

    def replay_checkpoint(
        self, checkpoint: Checkpoint, revision: int, apply_change: Callable[..., None]
    ) -> None:
        """Call `apply_change(name, **params)` for each request, from the current `revision`."""
        names = {request["name"] for request in checkpoint["requests"]}
        if not self.can_restore(checkpoint["digest"]) or names - {*list_request_names(Changes)}:
            raise InputError(STALE_REQUEST_MESSAGE)
        self._is_restored = True
        for request in checkpoint["requests"]:
            params = _shift_revisions(request["arguments"], revision - self._initial_revision)
            if request["name"] == "apply_remedy":
                params = {"id": self._find_remedy_id(params["id"])}
            with suppress(Exception) if request["failed"] else nullcontext():
                apply_change(request["name"], **params)

    def build_message(self, *, force: bool) -> CheckpointMessage | None:
        """Return the message for the views, if the history changed since the last or if `force`."""
        history = self._session.history
        if history is self._published_history and not force:
            return None
        self._published_history = history
        is_modified = history is not self._initial_history
        is_answered = (
            history.scenario.baseline.remedy_options and not self._session.guessed_question
        )
        has_code = is_modified or is_answered
        return {
            "storage_key": self._storage_key,
            "checkpoint": self._build_checkpoint(history) if is_modified else None,
            "accepts_restore": self._accepts_restore,
            "code": generate_code(history) if has_code else "",
        }

    @property
    def _accepts_restore(self) -> bool:
        return not self._is_restored and self._session.history.current_index == 0

    def _build_checkpoint(self, history: History) -> Checkpoint:
        has_effect = history.scenario != self._initial_history.scenario
        changes = history.changes[1 : history.current_index + 1] if has_effect else ()
        return {
            "digest": self._table_digest,
            "requests": self._requests,
            "labels": [change.label for change in changes],
        }

    def _find_remedy_id(self, stable_id: str) -> str:
        questions = self._session.questions
        if not questions.find_remedy_id(stable_id):
            self._session.get_findings()  # Registers the remedies of the findings.
        return questions.find_remedy_id(stable_id) or stable_id

    @cached_property
    def _storage_key(self) -> str:
        """Distinguishes the explorers of a notebook without reading their rows."""
        ranking = self._initial_history.current.ranking
        weights = ranking.weights.round(6).tolist()
        parts = (__version__, self._cell_id, self._initial_revision, ranking.options, weights)
        return sha256(ascii(parts).encode()).hexdigest()

    @cached_property
    def _table_digest(self) -> str:
        table = self._initial_history.scenario.baseline.input_table
        return compute_frame_digest(table.source.frame)


def _shift_revisions(value: Any, offset: int) -> Any:
    """Return the JSON `value` with `offset` added to each integer under the key "revision"."""
    if isinstance(value, list):
        return [_shift_revisions(item, offset) for item in value]
    if not isinstance(value, dict):
        return value
    shifted = {key: _shift_revisions(item, offset) for key, item in value.items()}
    if isinstance(value.get("revision"), int):
        shifted["revision"] += offset
    return shifted


def compute_frame_digest(frame: pd.DataFrame) -> str:
    """Return a hash of the headers, the index and every cell of `frame`, in order."""
    digest = sha256(ascii(frame.columns.tolist()).encode())
    for values in (
        pd.Series(frame.index.to_flat_index()),
        *(column for _, column in frame.items()),
    ):
        try:
            hashes = hash_pandas_object(values, index=False, categorize=False)
        except TypeError, ValueError:  # pandas cannot hash lists or lone surrogates
            hashes = hash_pandas_object(values.map(ascii), index=False)
        digest.update(hashes.to_numpy().tobytes())
    return digest.hexdigest()
