"""The base class of the widgets: display, state synchronization and HTML export."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import anywidget
import ipywidgets
import traitlets

from ..argument_validation import validate_type
from ..errors import InputError
from ..publish.html import render_header, render_page, render_widget_slot
from ..publish.report import PageReport
from ..publish.static_fallback import Fallback, format_widget_title
from ..ranking.ranking import Ranking
from ..steps.timeline import Timeline
from ..text.atomic_write import check_writable, write_atomically
from .host.assets import AssetLoader, get_loader_traits
from .host.box_tracking import BoxListener, add_box_listener, remove_box_listener
from .host.display_tracking import DataCarrier, DisplayTracker, get_kernel_shell
from .host.fallback_output import FallbackOutput, publish_view
from .host.message_throttle import Message, MessageThrottle
from .rpc.dispatcher import RequestDispatcher
from .rpc.protocol import Handlers, Question
from .static_state import StaticState


class Widget(anywidget.AnyWidget):
    """A view of a ranking that keeps working with no kernel and no network.

    A subclass provides the trait `ranking`, and synced traits that are JSON values or bytes. Names
    and values from the user's table go in bytes, which are withheld while it is not displayed.
    """

    ranking: traitlets.Instance[Ranking]
    _kind: traitlets.Unicode[str, str | bytes]
    _revision: int
    # Whether viewers without JavaScript get the top of the ranking as well as the weights.
    _has_ranking_in_fallback = True
    # The paths of the files that its rankings were read from, which `save_html` must not overwrite.
    _source_paths: frozenset[Path] = frozenset()

    _esm = traitlets.Unicode().tag(sync=True)
    _asset = traitlets.Unicode().tag(sync=True)
    # The model's id, which anywidget's portable interface does not give to the browser.
    _id = traitlets.Unicode().tag(sync=True)
    # The summary's text and HTML as JSON, for js/src/host/loader.ts.
    _summary = traitlets.Bytes().tag(sync=True)
    # While this is true, the binary traits are sent empty.
    _withheld = traitlets.Bool().tag(sync=True)
    _data_carrier = DataCarrier.NONE
    _owned_layout: ipywidgets.Layout | None = None

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        widget: Self = super().__new__(cls, *arguments, **options)
        # Not in __init__: `close` also runs on a widget whose subclass rejected its arguments.
        widget._create_components()
        return widget

    def _create_components(self) -> None:
        self._id = uuid4().hex
        self._message_throttle = MessageThrottle(super()._send, self.send_state)
        self._asset_loader = AssetLoader(self)
        self._display_tracker = DisplayTracker(self._set_data_carrier)
        self._fallback_output = FallbackOutput(
            self._id, self._create_fallback, self._set_summary, self._get_output_data
        )
        self._dispatcher = RequestDispatcher(self, self._get_handlers, self._serialize_error)
        # The browser loads the view while the subclass computes its ranking.
        self._asset_loader.preload()

    def __init__(self, **traits: Any) -> None:
        is_withheld = get_kernel_shell() is not None
        super().__init__(model_id=self._id, _withheld=is_withheld, **get_loader_traits(), **traits)
        if self.layout is not traits.get("layout"):
            self._owned_layout = self.layout
        self.on_msg(self._route_message)
        self.observe(lambda _change: self._fallback_output.invalidate(), "ranking")
        self.observe(self._handle_data_change, self._get_data_trait_names())
        box_listener = BoxListener(
            on_display=self._display_in_box,
            on_add=lambda: self._prepare_display(has_summary=False),
            on_remove=self._display_tracker.record_removal,
        )
        add_box_listener(self, box_listener)

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, Any]:
        """Return the synced traits. The binary ones are empty while they are withheld."""
        if key is None and not self._withheld:
            self._fallback_output.refresh()
        state: dict[str, Any] = super().get_state(key, drop_defaults)
        withheld_names = self._filter_binary_traits(state) if self._withheld else ()
        return state | dict.fromkeys(withheld_names, b"")

    def send_state(self, key: Any = None) -> None:
        """Send the synced traits named by `key` to the browser, or by default all."""
        names = {key} if isinstance(key, str) else set(self.keys if key is None else key)
        if "_withheld" in names:
            # The flag and the data that it controls change in one message.
            names.update(self._filter_binary_traits(self.keys))
        super().send_state(names)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Apply the browser's changes, except to the binary traits and to `_withheld`."""
        ignored_names = {"_withheld", *self._filter_binary_traits(sync_data)}
        super().set_state(
            {name: value for name, value in sync_data.items() if name not in ignored_names}
        )

    def close(self) -> None:
        """Remove the widget from the page and free it. A closed widget displays its summary."""
        remove_box_listener(self)
        self._dispatcher.close()
        self._display_tracker.close()
        self._fallback_output.close()
        self._message_throttle.flush()
        super().close()
        if self._owned_layout is not None:
            self._owned_layout.close()

    def save_html(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        description: str | None = None,
        analyses: bool = True,
        report: bool = True,
    ) -> None:
        """Write the widget's current state to one HTML file that needs no Python or network.

        Parameters
        ----------
        path
            The file to write, which must not be the one that the table was read from. If writing
            fails, a file that already exists is left unchanged.
        title
            The page's heading.
        description
            Plain text below the heading. A blank line starts a new paragraph.
        analyses
            Whether to compute the "Would it hold" and "Other methods" analyses for the page.
        report
            Whether an explorer's page includes the ranking table, its CSV and the methodology.
            Otherwise it contains only the widget, as it does for a lesson and for `Poles`.

        Warns
        -----
        UserWarning
            If the table is too large for the page to hold every row.

        Examples
        --------
        >>> import pathlib, tempfile, urmc_widgets as urmc
        >>> explorer = urmc.explore(urmc.datasets.load("eight_countries"), step=4)
        >>> with tempfile.TemporaryDirectory() as directory:
        ...     explorer.save_html(f"{directory}/ranking.html", title="Quality of life")
        ...     [path.name for path in pathlib.Path(directory).iterdir()]
        ['ranking.html']
        >>> explorer.close()
        """
        title = validate_type("title", "" if title is None else title, str).strip()
        description = validate_type("description", "" if description is None else description, str)
        analyses = validate_type("analyses", analyses, bool)
        report = validate_type("report", report, bool)
        for source in self._source_paths or [None]:
            check_writable(path, source)
        ranking, with_objects = self.ranking, self._has_ranking_in_fallback
        trait_names = (name for name in self.keys if name not in _HOST_TRAITS)
        static_state = StaticState({name: getattr(self, name) for name in trait_names})
        if with_objects:
            static_state = StaticState.from_timeline(
                self._timeline, self._revision, static_state.traits, analyses=analyses
            )
        page_title = title or format_widget_title(ranking, with_objects=with_objects)
        if report and self._kind == "explorer":
            body = PageReport(
                ranking,
                static_state.panels,
                self._describe_public_changes(),
                static_state.excerpt_message,
            ).render_html()
            title = page_title
        else:
            body = render_widget_slot(
                Fallback.from_ranking(ranking, with_objects=with_objects).render_html("")
            )
        header = render_header(title, description)
        html = render_page(static_state.traits, title=page_title, body=header + body)
        with write_atomically(path) as temporary_path:
            temporary_path.write_text(html, encoding="utf-8", errors="xmlcharrefreplace")
        if static_state.excerpt_message:
            warnings.warn(static_state.excerpt_message, stacklevel=2)

    def _send(self, msg: Message, buffers: list[bytes] | None = None) -> None:
        self._message_throttle.send(msg, buffers)

    def _ipython_display_(self) -> None:
        if self.comm is None:
            self._fallback_output.publish_static()
            return
        self._asset_loader.preload()
        self._prepare_display(has_summary=True)
        publish_view(*(self._repr_mimebundle_() or ({}, {})))
        self._fallback_output.publish(in_box=False)

    def _display_in_box(self) -> None:
        self._prepare_display(has_summary=True)
        self._fallback_output.publish(in_box=True)

    def _prepare_display(self, *, has_summary: bool) -> None:
        self._fallback_output.refresh()
        self._display_tracker.record_display(has_summary=has_summary)

    def _set_data_carrier(self, carrier: DataCarrier) -> None:
        previous_carrier, self._data_carrier = self._data_carrier, carrier
        self._withheld = carrier is not DataCarrier.STATE
        if (previous_carrier is DataCarrier.OUTPUT) != (carrier is DataCarrier.OUTPUT):
            self._fallback_output.update_outputs()

    def _get_data_trait_names(self) -> list[str]:
        return [name for name in self._filter_binary_traits(self.keys) if name != "_summary"]

    def _get_output_data(self) -> dict[str, bytes]:
        if self._data_carrier is not DataCarrier.OUTPUT:
            return {}
        return {name: getattr(self, name) for name in self._get_data_trait_names()}

    def _handle_data_change(self, _change: object) -> None:
        if self._data_carrier is DataCarrier.OUTPUT:
            self._fallback_output.invalidate()

    def _set_summary(self, summary: bytes) -> None:
        self._summary = summary

    def _filter_binary_traits(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if isinstance(self.traits().get(name), traitlets.Bytes)]

    def _route_message(self, _widget: object, content: object, _buffers: object) -> None:
        if content == {"type": "resend"}:
            self.send_state()
        for component in (self._asset_loader, self._display_tracker, self._dispatcher):
            component.handle_message(content)

    def _get_handlers(self) -> Handlers:
        """Return the handler of each request name."""
        return {}

    def _serialize_error(self, error: InputError) -> Question:
        """Return the payload of `error`, with the remedies that this widget can apply."""
        return {"message": error.message, "remedies": []}

    @property
    def _timeline(self) -> Timeline:
        raise NotImplementedError

    @traitlets.observe("ranking")
    def _record_source_path(self, change: Any) -> None:
        # A ranking with edited cells has no source path, so the earlier paths are kept.
        if isinstance(change.new, Ranking) and (source := change.new.chosen.source.path):
            self._source_paths |= {source}

    def _describe_public_changes(self) -> list[str]:
        """Return publishable sentences on the what-ifs that the ranking's options omit."""
        return []

    def _generate_public_code(self) -> str:
        """Return publishable code that reproduces the displayed ranking, or "" if unchanged."""
        return ""

    def _create_fallback(self) -> Fallback:
        try:
            ranking = self.ranking
        except InputError:
            return Fallback.create_question_notice()
        return Fallback.from_ranking(
            ranking, with_objects=self._has_ranking_in_fallback, code=self._generate_public_code()
        )

    def __repr__(self) -> str:
        try:
            description = format_widget_title(
                self.ranking, with_objects=self._has_ranking_in_fallback
            )
        except InputError:
            description = "waiting for the answer to a question"
        return f"<{type(self).__name__}: {description}>"


# The traits that only a notebook host reads, which an exported page omits.
_HOST_TRAITS = {*Widget.class_trait_names(), "_anywidget_id"}
