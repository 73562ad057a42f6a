"""Display Altair charts without a network, by embedding Vega in each output."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from uuid import uuid4

import altair as alt
from altair.utils.display import HTMLRenderer

from ..bundle import read_bundle_file
from ..text.state_pruner import attach_state_pruner
from ..text.templating import render_template

# A spec that contains a URMC chart has a data set whose name starts with this prefix.
DATASET_NAME_PREFIX = "urmc_"
_PLACEHOLDER_TEXT = "A chart. To see it, trust this notebook or allow scripts."


def offline() -> None:
    """Draw all your Altair charts without the network, as those of `urmc.charts` always are.

    This applies to every chart in the session, until another Altair renderer is enabled.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> urmc.charts.offline()
    >>> alt.renderers.active
    'urmc'
    >>> _ = alt.renderers.enable("default")
    """
    alt.renderers.register("urmc", _render_offline)
    alt.renderers.enable("urmc")


def install_renderer_dispatch() -> None:
    """Wrap Altair's HTML renderer so that URMC charts render offline, and others are unchanged.

    `urmc_chart | other_chart` is an instance of an Altair class, so overriding a display method
    on `ComposableChart` would not cover it.
    """
    active_renderer: Any = alt.renderers.get()
    # A renderer with options is wrapped in `functools.partial`.
    renderer = getattr(active_renderer, "func", active_renderer)
    if isinstance(renderer, HTMLRenderer):
        alt.renderers.register(alt.renderers.active, _RendererDispatcher(renderer))
        alt.renderers.enable(**alt.renderers.options)


@dataclass(frozen=True)
class _RendererDispatcher:
    default_renderer: Callable[..., Any]

    def __call__(self, spec: dict[str, Any], **options: Any) -> Any:
        has_urmc_chart = any(
            name.startswith(DATASET_NAME_PREFIX) for name in spec.get("datasets", ())
        )
        return (_render_offline if has_urmc_chart else self.default_renderer)(spec, **options)


def _render_offline(
    spec: dict[str, Any], embed_options: dict[str, Any] | None = None, **_: Any
) -> dict[str, Any]:
    bundle, element_id = read_bundle_file("chart.js.gz"), uuid4().hex
    job = {
        "place": element_id,
        "spec": spec,
        "options": embed_options or {},
        "version": sha256(bundle).hexdigest()[:32],
        "bundle": b64encode(bundle).decode(),
    }
    html = render_template(
        "charts/templates/chart.html", element_id=element_id, placeholder=_PLACEHOLDER_TEXT, job=job
    )
    return {
        "text/html": attach_state_pruner(html),
        "text/plain": spec.get("description", _PLACEHOLDER_TEXT),
    }
