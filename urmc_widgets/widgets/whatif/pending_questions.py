"""The question that awaits an answer, and every remedy that the view can request by id."""

from collections.abc import Iterable
from uuid import uuid4

from ...errors import InputError, Remedy
from ..rpc.protocol import Question, RemedyButton
from .baseline import STALE_REQUEST_MESSAGE
from .history import Change


class PendingQuestions:
    """The questions of one session: from ranking its input, from a change, or from a finding.

    Attributes
    ----------
    current : Question or None
        The question that blocks the first ranking or the last change.
    """

    def __init__(self) -> None:
        self.current: Question | None = None
        self._remedies: dict[str, Remedy] = {}
        # The change that each remedy amends. There is none before the first ranking.
        self._changes: dict[str, Change] = {}
        self._used_ids: set[str] = set()

    def register(
        self, message: str, remedies: Iterable[Remedy], change: Change | None = None
    ) -> Question:
        """Assign an id to each of `remedies`, which amend `change`, and return the payload."""
        by_id = {uuid4().hex: remedy for remedy in remedies}
        self._remedies |= by_id
        if change is not None:
            self._changes |= dict.fromkeys(by_id, change)
        buttons: list[RemedyButton] = [
            {"id": id, "label": remedy.words} for id, remedy in by_id.items()
        ]
        return {"message": message, "remedies": buttons}

    def set_current(
        self, message: str, remedies: Iterable[Remedy], change: Change | None = None
    ) -> None:
        """Register a question, and make it the current one."""
        self.current = self.register(message, remedies, change)

    def get_current_remedies(self) -> dict[str, Remedy]:
        """Return the remedies of the current question, by id."""
        buttons = self.current["remedies"] if self.current else []
        return {button["id"]: self._remedies[button["id"]] for button in buttons}

    def create_error(self) -> InputError:
        """Return the current question as the error that `rank` raises."""
        message = self.current["message"] if self.current else ""
        return InputError(message, *self.get_current_remedies().values())

    def get_payload(self, error: InputError) -> Question | None:
        """Return the current question if `error` raised it, or else None."""
        return self.current if self.current and self.current["message"] == error.message else None

    def use_remedy(self, id: str) -> tuple[Change, Remedy] | None:
        """Return the change that remedy `id` amends, and the remedy; or None if already applied."""
        if id in self._changes:
            self._used_ids.add(id)
            return self._changes[id], self._remedies[id]
        if id not in self._used_ids:
            raise InputError(STALE_REQUEST_MESSAGE)
        return None

    def get_stable_id(self, id: str) -> str:
        """Return an identifier of remedy `id` that is the same in every session."""
        if id not in self._remedies:
            return id
        change, remedy = self._changes.get(id), self._remedies[id]
        return ascii((change and change.label, remedy.words, dict(remedy)))

    def find_remedy_id(self, stable_id: str) -> str | None:
        """Return the id of the latest remedy with `stable_id`, or None."""
        ids = (id for id in reversed(self._remedies) if self.get_stable_id(id) == stable_id)
        return next(ids, None)

    def dismiss(self) -> None:
        """Close the current question. Its remedies stay valid until `clear`."""
        self.current = None

    def clear(self) -> None:
        """Close the current question and invalidate every remedy, because the ranking changed."""
        self.dismiss()
        self._remedies.clear()
        self._changes.clear()
