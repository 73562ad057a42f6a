"""A chart as an SVG, PNG or PDF file."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import altair as alt

from ..argument_validation import validate_number, validate_path
from ..errors import InputError, format_option
from ..text.atomic_write import write_atomically
from ..text.progress import report_progress
from .vl_convert_client import call_vl_convert

# XML cannot represent these characters, so one in a label would make the SVG invalid.
_INVALID_XML_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MAX_PIXELS = 100_000_000
_REMOTE_RESOURCE_MESSAGE = "The chart takes {} from an address, and saving makes no requests: {}."


def save_image(
    chart: alt.TopLevelMixin,
    path: str | os.PathLike[str],
    *,
    scale: float = 2,
    progress: bool | Callable[[float], object] = True,
) -> None:
    """Save a chart as an image, with no browser and no network. It needs the `images` extra.

    Parameters
    ----------
    chart : Altair chart
        One from `urmc.charts`, or any other with inline data.
    path : str or path
        Its suffix selects the format: .svg, .png or .pdf. A failure leaves an existing file
        unchanged.
    scale : float
        Multiplies a PNG's width and height, by up to 10. The default is sharp on a slide.
    progress : bool or function
        Whether to show progress when slow, or a function to call with the fraction completed.

    Examples
    --------
    >>> import tempfile
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     urmc.save_image(urmc.charts.field(ranking, step=4), f"{directory}/step.svg")
    ...     "attract r = +0.36" in Path(directory, "step.svg").read_text("utf-8")
    True
    """
    if not isinstance(chart, alt.TopLevelMixin):
        raise InputError(
            f"save_image takes a chart, not {type(chart).__name__}."
            " Make one with urmc.charts, such as urmc.charts.field(ranking)."
        )
    path = validate_output_path(path, (".svg", ".png", ".pdf"))
    scale = validate_number("scale", scale, 0.25, 10)
    suffix = path.suffix.lower()
    with (
        write_atomically(path) as temporary_path,
        report_progress(progress, "Drawing the picture") as report,
    ):
        spec = compile_to_vega(chart)
        report(1 / 3)
        svg = render_svg(spec)
        report(2 / 3)
        if suffix == ".png":
            temporary_path.write_bytes(convert_svg_to_png(svg, scale))
        else:
            temporary_path.write_bytes(
                call_vl_convert("svg_to_pdf", svg) if suffix == ".pdf" else svg.encode()
            )


def validate_output_path(value: object, suffixes: Sequence[str]) -> Path:
    """Return `value` as a path, or raise InputError unless it has one of `suffixes`."""
    path = validate_path("path", value)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    return path


def compile_to_vega(chart: alt.TopLevelMixin) -> dict[str, Any]:
    """Return `chart` as a Vega specification with all its data inline."""
    # The user's data transformer might limit the row count, or write the rows to files.
    with alt.data_transformers.enable("default", max_rows=None):
        spec: dict[str, Any] = call_vl_convert(
            "vegalite_to_vega", sanitize_xml_text(chart.to_dict())
        )
    if any("url" in data for data in _iter_datasets(spec)):
        raise InputError(_REMOTE_RESOURCE_MESSAGE.format("data", "give it a data frame"))
    return spec


def render_svg(spec: dict[str, Any]) -> str:
    """Return the SVG for a Vega specification."""
    svg: str = call_vl_convert("vega_to_svg", spec, allowed_base_urls=[])
    if re.search(r'<image [^>]*href="(?!data:)', svg):
        raise InputError(_REMOTE_RESOURCE_MESSAGE.format("an image", "give it as a data: address"))
    return svg


def convert_svg_to_png(svg: str, scale: float) -> bytes:
    """Return an SVG as a PNG."""
    size = ElementTree.fromstring(svg[: svg.index(">")] + "/>").attrib
    width, height = (float(size[dimension]) * scale for dimension in ("width", "height"))
    if width * height > _MAX_PIXELS:
        raise InputError(
            f"The picture would be {width:,.0f} by {height:,.0f} pixels, over the limit of"
            f" {_MAX_PIXELS:,}. Lower {format_option('scale')}, or save it as SVG."
        )
    return bytes(call_vl_convert("svg_to_png", svg, scale=float(scale)))


def sanitize_xml_text(value: Any) -> Any:
    """Return JSON-like `value` with each character that is invalid in XML replaced by a space."""
    if isinstance(value, str):
        return _INVALID_XML_PATTERN.sub(" ", value)
    if isinstance(value, dict):
        return {sanitize_xml_text(key): sanitize_xml_text(item) for key, item in value.items()}
    return [sanitize_xml_text(item) for item in value] if isinstance(value, list) else value


def _iter_datasets(group: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from group.get("data", ())
    for mark in group.get("marks", ()):
        yield from _iter_datasets(mark)
