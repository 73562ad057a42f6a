"""The RPC protocol: every request that a view can send, and the type of its result.

js/generate_protocol.py generates js/src/rpc/protocol.ts from this file, docstrings included.

A request is a method here, and its params are the method's arguments. A change identifies columns
by name, filters and remedies by id, and objects by `ObjectId`. So a delayed request keeps its
meaning, and a duplicate has no further effect. No result is ever stored.
"""

from collections.abc import Callable
from typing import Any, Literal, NotRequired, Protocol, TypedDict

type Direction = Literal[-1, 0, 1]
"""Higher is better (1), lower is better (-1), or unspecified (0)."""
type SortKey = Literal["input", "label", "rank"] | int
"""An integer sorts by the attribute at that index of `TimelineData.names`."""
type Reference = tuple[str, Literal["ranks", "scores"]]
"""The name of a column that holds an official ranking, and the kind of its values."""
type Role = Literal["label", "attribute", "time", "ignored"]
type MovementBaseline = Literal["original", "last"]
type AnalysisPayload = dict[str, Any]
"""An analysis result. js/src/analysis/panel.ts declares its fields."""
type Handlers = dict[str, Callable[..., object]]


class ObjectId(TypedDict):
    """An object's position in one revision of the ranking. It stays valid in later revisions."""

    revision: int
    position: int


class RemedyButton(TypedDict):
    """A remedy. Its `id` is the argument of the `apply_remedy` request."""

    id: str
    label: str


class Question(TypedDict):
    """Why a request was rejected, with any remedies, the most likely first."""

    message: str
    remedies: list[RemedyButton]


class Finding(Question):
    kind: str
    attributes: list[str]


class Attribute(TypedDict):
    """An attribute or candidate column. If it is scored, its name is in `TimelineData.names`."""

    name: str
    on: bool
    direction: Direction
    transform: str | None
    exclusion_reason: str | None
    """The reason for excluding the column, if it was excluded."""


class ActiveFilter(TypedDict):
    """An active row filter."""

    id: str
    caption: str
    column: str | None


class ScenarioState(TypedDict):
    """The current scenario. It names private columns, so it is never stored."""

    attributes: list[Attribute]
    columns: list[str]
    settings: dict[str, str | float | None]
    filters: list[ActiveFilter]
    edits: int
    rows: tuple[int, int]
    """The number of rows that pass the filters, and the total number of rows."""
    changed: bool
    confirmed: bool
    """Whether any direction has been specified or confirmed."""
    undo: str
    """The label of the change to undo, or an empty string. `redo` is analogous."""
    redo: str
    question: Question | None
    """Raised by the last change, which is not applied until a remedy is selected."""
    schema_revision: NotRequired[int]
    """The `revision` of the current `SchemaState`. A page with no kernel has none."""
    review: NotRequired[str]
    """What to check, while the ranking is an unconfirmed guess."""


class SchemaColumn(TypedDict):
    """A column of the input. `ScenarioState.attributes` says whether it is an attribute."""

    name: str
    label_role: Literal["label", "time"] | None
    inferred_role: str
    reason: str
    uncertain: bool
    is_time: bool
    histogram: list[int]
    """The bin counts, or empty if `summary` has sample values instead of the range."""
    summary: str


class ListedRow(TypedDict):
    """A row that is left out of the table, or that might be."""

    number: int
    label: str
    reason: str
    kept: bool
    uncertain: bool


class LayoutQuestion(TypedDict):
    """The question about the table's layout, and the index of the selected remedy."""

    message: str
    options: list[str]
    selected: int | None


class SchemaState(TypedDict):
    """How the input was read. It has the values of private columns, so it is never stored."""

    revision: int
    columns: list[SchemaColumn]
    header: list[int] | None
    """The header's row numbers. This and `row_range` are null unless they can be changed."""
    row_range: tuple[int, int] | None
    rows: list[ListedRow]
    omitted_row_count: int
    """The number of left-out rows that `rows` omits."""
    layout: LayoutQuestion | None


class Menu(TypedDict):
    """A ranking option that is selected from a menu. `options` has (value, caption) pairs."""

    option: str
    label: str
    options: list[tuple[str | None, str]]


class Movement(TypedDict):
    """The changes in rank. `lines` is the data of the slope chart."""

    sentence: str
    last: int
    lines: list[dict[str, Any]]


class ColumnRange(TypedDict):
    """The available range and the selected bounds of a filter on a numeric column."""

    range: tuple[str, str]
    bounds: tuple[str, str]
    missing_count: int


class ColumnValues(TypedDict):
    """A filter on a non-numeric column: each value with its count. Null is a missing value."""

    values: list[tuple[str | None, int]]
    omitted_count: int
    selected: list[str | None]
    only: bool


class ConstantAttribute(TypedDict):
    """An enabled attribute that has become constant. `index` is its index among the enabled."""

    name: str
    reason: str
    index: int
    values: list[float | None]
    """One value for each requested position."""


class EditedCells(TypedDict):
    cells: list[tuple[int, str]]
    """The position and attribute of each visible cell that differs from the original."""
    constant_attributes: list[ConstantAttribute]


class Match(TypedDict):
    position: int
    label: str
    rank: int | None


class Matches(TypedDict):
    matches: list[Match]
    total: int


class Row(ObjectId):
    """Null is a missing value, or a result that is undefined for an unranked object."""

    label: str
    values: list[float | None]
    normalized: list[float | None]
    score: float | None
    rank: float | None


class Page(TypedDict):
    start: int
    total: int
    rows: list[Row]


class Progress(TypedDict):
    """The progress that a long request sends before its result. File chunks are sent with it."""

    fraction: NotRequired[float]


class ChangeRequest(TypedDict):
    """A request of `Changes`, and whether it raised an error or a question."""

    name: str
    arguments: dict[str, Any]
    failed: bool


class Checkpoint(TypedDict):
    """The requests that restore an explorer's changes on the table whose hash is `digest`."""

    digest: str
    requests: list[ChangeRequest]
    labels: list[str]
    """The labels of the changes. It is empty if they have no net effect."""


class CheckpointMessage(TypedDict):
    """Sent to every view after a change, and after `get_scenario`."""

    storage_key: str
    checkpoint: Checkpoint | None
    """Null until the first change."""
    accepts_restore: bool
    """Whether no change is in effect, and no checkpoint has been restored."""
    code: str
    """The generated code, or an empty string if the widget has not changed the ranking."""


class ProgressCallback(Protocol):
    """Sends a progress update or a file chunk before the result."""

    def __call__(self, progress: Progress | None = None, chunk: bytes | None = None) -> None: ...


class Changes[Result](Protocol):
    """The what-ifs. The view receives the updated state and a null result, or an error."""

    def set_attributes_enabled(self, attributes: list[str], on: bool) -> Result: ...
    def move_attribute(self, attribute: str, before: str | None) -> Result:
        """Move `attribute` to just before `before`, or to the end if that is null."""

    def set_direction(self, attribute: str, direction: Direction) -> Result: ...
    def flip_ranking(self, revision: int) -> Result:
        """Negate every weight of `revision`."""

    def confirm_orientation(self, revision: int) -> Result:
        """State that the top rows of `revision` are the best."""

    def set_transform(self, attribute: str, transform: str | None) -> Result: ...
    def set_option(self, option: str, value: str | None) -> Result: ...
    def set_min_coverage(self, percent: str) -> Result: ...
    def filter_range(self, column: str, low: str, high: str) -> Result: ...
    def filter_values(self, column: str, values: list[str | None], only: bool) -> Result: ...
    def exclude_objects(self, objects: list[ObjectId]) -> Result: ...
    def remove_filter(self, id: str) -> Result: ...
    def edit_cells(self, object: ObjectId, cells: dict[str, str]) -> Result:
        """`cells` maps attribute names to the text that the user entered."""

    def restore_cells(self) -> Result: ...
    def set_role(self, column: str, role: Role) -> Result: ...
    def set_header(self, rows: str) -> Result: ...
    def set_row_range(self, first: str, last: str) -> Result: ...
    def set_row_kept(self, number: int, kept: bool) -> Result: ...
    def exclude_row(self, text: str) -> Result: ...
    def select_layout(self, index: int) -> Result: ...
    def confirm_schema(self) -> Result:
        """Accept the best guess at the layout and the roles."""

    def reset(self) -> Result: ...
    def undo(self) -> Result: ...
    def redo(self) -> Result: ...
    def apply_remedy(self, id: str) -> Result:
        """Apply a remedy of a question or a finding."""

    def dismiss_question(self) -> Result:
        """Discard the change that raised the pending question."""


class WhatIfs(Protocol):
    """The state of the what-if controls. `selected` and `positions` index the current ranking."""

    def get_scenario(self) -> ScenarioState: ...
    def get_schema(self) -> SchemaState: ...
    def get_menus(self) -> list[Menu]: ...
    def get_findings(self) -> list[Finding]: ...
    def get_movement(self, since: MovementBaseline, selected: list[int]) -> Movement: ...
    def get_column_values(self, column: str, search: str) -> ColumnRange | ColumnValues: ...
    def get_edited_cells(self, positions: list[int]) -> EditedCells: ...


class Checkpoints(Protocol):
    """Restore the changes that were made before the cell was run again."""

    def can_restore(self, digest: str) -> bool: ...
    def restore_checkpoint(self, checkpoint: Checkpoint) -> None: ...


class Tables(Protocol):
    """The objects of a table that is too large for the browser to hold."""

    def search_objects(self, text: str) -> Matches: ...
    def get_page(
        self, text: str, key: SortKey, descending: bool, start: int, count: int, target: int | None
    ) -> Page:
        """If the object at position `target` matches `text`, return its page and ignore `start`."""


class Analyses(Protocol):
    """Each reports its progress. widgets/panels builds the results."""

    def get_stability(self, resamples: int | None, selected: list[int]) -> AnalysisPayload: ...
    def get_comparison(
        self, reference: Reference | None, selected: list[int]
    ) -> AnalysisPayload: ...


class Exports(Protocol):
    """Exports of the ranking. A file is sent in chunks, and the result is its size."""

    def get_notes(self) -> list[str]: ...
    def send_preview(self) -> None:
        """Send the payloads of an unconfirmed guess, or fail with the initial question."""

    def get_code(self) -> str: ...
    def export_csv(self) -> int: ...


LONG_REQUESTS = ("get_stability", "get_comparison", "export_csv")
"""The requests that report progress and can be cancelled."""


def list_request_names(group: type) -> list[str]:
    """Return the names of the requests in one of the groups above."""
    return [name for name in vars(group) if not name.startswith("_")]


REQUEST_GROUPS = (Changes, WhatIfs, Checkpoints, Tables, Analyses, Exports)
REQUESTS = {
    name: getattr(group, name) for group in REQUEST_GROUPS for name in list_request_names(group)
}


def bind_handlers(group: type, service: object) -> Handlers:
    """Return the method of `service` for each request name in `group`."""
    return {name: getattr(service, name) for name in list_request_names(group)}
