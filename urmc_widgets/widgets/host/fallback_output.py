"""Publish a static summary beside a widget, and update it when the ranking changes.

A host renders one MIME type of each output, and selects the widget's even where it cannot render
it. So the summary is a separate output, with the script that renders the widget in a static page.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from IPython.display import publish_display_data

from ...publish.static_fallback import Fallback, render_notebook_output
from .display_tracking import get_capturing_output_ids, get_current_request, get_kernel_shell

# Re-rendering an output takes a notebook about one frame, which must not delay a what-if.
_UPDATE_DELAY_SECONDS = 0.1


class FallbackOutput:
    """The outputs of one widget for viewers that cannot render it.

    Parameters
    ----------
    model_id
        The widget's model id.
    create_fallback
        Returns the summary of the current ranking.
    on_render
        Receives each new summary as a JSON object, keyed by MIME type.
    get_output_data
        Returns the binary traits that the outputs carry in place of the widget's state.

    Attributes
    ----------
    is_stale : bool
        Whether the ranking has changed since the summary was last rendered.
    """

    def __init__(
        self,
        model_id: str,
        create_fallback: Callable[[], Fallback],
        on_render: Callable[[bytes], None],
        get_output_data: Callable[[], dict[str, bytes]],
    ) -> None:
        self.is_stale = True
        self._model_id = model_id
        self._create_fallback = create_fallback
        self._on_render = on_render
        self._get_output_data = get_output_data
        self._mime_bundle: dict[str, str] = {}
        # The values of `in_box` that have been published, each of which has its own display id.
        self._published_variants: set[bool] = set()

    def refresh(self) -> None:
        """If the summary is stale, render it and update the published outputs."""
        if not self.is_stale:
            return
        self.is_stale = False
        self._mime_bundle = self._render_bundle(self._model_id)
        self.update_outputs()
        # Last, so that the view finds the outputs up to date unless the page has been reloaded.
        self._on_render(json.dumps(self._mime_bundle).encode())

    def update_outputs(self) -> None:
        """Send the last summary and the current output data to the published outputs."""
        for in_box in list(self._published_variants):
            self._send_output(in_box=in_box, update=True)

    def invalidate(self) -> None:
        """Mark the summary stale, and refresh it after the cell ends or the what-if is rendered."""
        self.is_stale = True
        if not (shell := get_kernel_shell()):
            return
        if get_current_request().get("msg_type") == "comm_msg":
            with suppress(RuntimeError):
                loop = asyncio.get_running_loop()
                loop.call_later(_UPDATE_DELAY_SECONDS, self._refresh_if_rendered)
                return
        shell.events.register("post_execute", self._handle_post_execute)

    def publish(self, *, in_box: bool) -> None:
        """Add the summary of the last `refresh` to the current cell's outputs."""
        # An Output widget would keep the summary in its own state after its view is removed.
        if not get_capturing_output_ids():
            self._published_variants.add(in_box)
            self._send_output(in_box=in_box, update=False)

    def publish_static(self) -> None:
        """Display a summary that is never updated and never replaced by a widget."""
        publish_display_data(self._render_bundle(""))

    def close(self) -> None:
        """Discard the summary, so that scheduled refreshes do nothing."""
        self._mime_bundle = {}

    def _render_bundle(self, model_id: str) -> dict[str, str]:
        fallback = self._create_fallback()
        return {"text/plain": fallback.render_text(), "text/html": fallback.render_html(model_id)}

    def _send_output(self, *, in_box: bool, update: bool) -> None:
        html = render_notebook_output(
            self._mime_bundle["text/html"],
            self._model_id,
            self._get_output_data(),
            is_in_container=in_box,
        )
        publish_display_data(
            self._mime_bundle | {"text/html": html},
            transient={"display_id": f"{self._model_id}-{in_box:d}"},
            update=update,
        )

    def _handle_post_execute(self) -> None:
        get_kernel_shell().events.unregister("post_execute", self._handle_post_execute)
        self._refresh_if_rendered()

    def _refresh_if_rendered(self) -> None:
        if self._mime_bundle:
            self.refresh()


def publish_view(mime_bundle: dict[str, object], metadata: dict[str, object]) -> None:
    """Display a widget's view, with empty text and HTML because the summary provides those."""
    publish_display_data(mime_bundle | {"text/plain": "", "text/html": "<span></span>"}, metadata)
