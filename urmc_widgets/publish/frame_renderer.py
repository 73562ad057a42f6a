"""Render the field repeatedly with different data, for the frames of an animation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from io import BytesIO
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
from PIL import Image, ImageFilter

from ..charts.data_binding import Rows
from ..charts.field_chart.chart import PANEL_LAYER_NAME
from ..charts.specs.constants import HEADER_HEIGHT
from ..charts.theme import FONT
from .images import compile_to_vega, convert_svg_to_png, render_svg, sanitize_xml_text

# A label's text, alignment, font size and boldness.
TextSpriteKey = tuple[str, str, int, bool]

_SPRITE_ROW_HEIGHT, _SPRITES_PER_ATLAS = 24, 60
_TEXT_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


@dataclass(frozen=True)
class _TextSprite:
    """The masks of a label and its halo, and their top left offset from its anchor."""

    text_mask: Image.Image
    halo_mask: Image.Image
    x_offset: float
    y_offset: float


class FrameRenderer:
    """Renders the field's `chart`, one image for each item of `frame_datasets`.

    Text and the gradient panel take most of the rendering time, and both repeat across frames. So
    the panel is rendered once, and each label is rendered once as a sprite and pasted into every
    frame that has it. `map_function` works like `map`, and may run in parallel.
    """

    def __init__(
        self,
        chart: alt.LayerChart,
        frame_datasets: list[dict[str, Rows]],
        scale: float,
        map_function: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]],
    ) -> None:
        self._frame_datasets, self._scale = frame_datasets, scale
        self._atlas_width = chart["width"] + _SPRITE_ROW_HEIGHT
        sprite_keys = list(
            dict.fromkeys(
                _get_sprite_key(label)
                for datasets in frame_datasets
                for label in datasets["labels"]
            )
        )
        key_batches = (
            sprite_keys[start : start + _SPRITES_PER_ATLAS]
            for start in range(0, len(sprite_keys), _SPRITES_PER_ATLAS)
        )
        sprite_batches = map_function(self._render_sprites, key_batches)
        self._spec = spec = compile_to_vega(chart.configure(aria=False))
        panel = [mark for mark in spec["marks"] if mark["name"].startswith(PANEL_LAYER_NAME)]
        self._panel_image = _render_image(render_svg(spec | {"marks": panel}), scale).convert("RGB")
        self._shape_marks = [
            mark for mark in spec["marks"] if mark not in panel and mark["type"] != "text"
        ]
        self._background_svg = _build_background_svg(self._panel_image, scale)
        background = np.asarray(self._render_on_background(spec | {"marks": []}))
        self._border_mask = Image.fromarray(
            (background != np.asarray(self._panel_image)).any(axis=-1)
        )
        self._sprites = {key: sprite for batch in sprite_batches for key, sprite in batch}

    def render_frame(self, index: int) -> Image.Image:
        """Return the image of `frame_datasets[index]`."""
        spec, datasets, scale = self._spec, self._frame_datasets[index], self._scale
        rows: dict[str, Rows] = datasets | {"labels": []}
        data = [
            source | {"values": rows[source["name"]]} if source["name"] in rows else source
            for source in spec["data"]
        ]
        # Clipping is slow, and only the field lines of a single pair can overflow the plot area.
        clip = {} if len(datasets["lines"]) == 1 else {"clip": False}
        image = self._render_on_background(
            spec | {"data": data, "marks": [mark | clip for mark in self._shape_marks]}
        )
        image.paste(self._panel_image, mask=self._border_mask)

        def compute_position(label: dict[str, Any], sprite: _TextSprite) -> tuple[int, int]:
            x, y = label["x"] + spec["padding"]["left"], label["y"] + spec["padding"]["top"]
            return round(x * scale + sprite.x_offset), round(y * scale + sprite.y_offset)

        label_sprites = [
            (label, self._sprites[_get_sprite_key(label)]) for label in datasets["labels"]
        ]
        for label, sprite in label_sprites:
            if label["halo"]:
                image.paste(spec["background"], compute_position(label, sprite), sprite.halo_mask)
        for label, sprite in label_sprites:
            image.paste(label["colour"], compute_position(label, sprite), sprite.text_mask)
        return image

    def _render_on_background(self, spec: dict[str, Any]) -> Image.Image:
        opening_tag, _, rest = render_svg(spec | {"background": None}).partition(">")
        return _render_image(f"{opening_tag}>{self._background_svg}{rest}", self._scale).convert(
            "RGB"
        )

    def _render_sprites(
        self, sprite_keys: list[TextSpriteKey]
    ) -> list[tuple[TextSpriteKey, _TextSprite]]:
        """Render labels in rows on a transparent atlas, as Vega would, and crop each sprite."""
        width, scale = self._atlas_width, self._scale
        anchor_x = {
            "left": _SPRITE_ROW_HEIGHT // 4,
            "center": width // 2,
            "right": width - _SPRITE_ROW_HEIGHT // 4,
        }
        texts = "".join(
            f'<text x="{anchor_x[align]}"'
            f' y="{(line + 0.5) * _SPRITE_ROW_HEIGHT + round(0.3 * size)}"'
            f' text-anchor="{_TEXT_ANCHORS[align]}" font-family="{escape(FONT)}" font-size="{size}"'
            f' font-weight="{600 if bold else 400}">{escape(sanitize_xml_text(text))}</text>'
            for line, (text, align, size, bold) in enumerate(sprite_keys)
        )
        atlas = _render_image(
            _build_svg(width, _SPRITE_ROW_HEIGHT * len(sprite_keys), texts), scale
        ).getchannel("A")
        halo_radius, sprites = max(1, int(1.5 * scale)), []
        for line, key in enumerate(sprite_keys):
            top, middle, bottom = (
                (line + fraction) * _SPRITE_ROW_HEIGHT * scale for fraction in (0, 0.5, 1)
            )
            strip = atlas.crop((0, round(top), atlas.width, round(bottom)))
            left, upper, right, lower = strip.getbbox() or (0, 0, 1, 1)
            text_mask = strip.crop(
                (left - halo_radius, upper - halo_radius, right + halo_radius, lower + halo_radius)
            )
            halo_mask = text_mask.filter(ImageFilter.MaxFilter(2 * halo_radius + 1))
            offsets = (
                left - halo_radius - anchor_x[key[1]] * scale,
                round(top) + upper - halo_radius - middle,
            )
            sprites.append((key, _TextSprite(text_mask, halo_mask, *offsets)))
        return sprites


def _build_background_svg(panel: Image.Image, scale: float) -> str:
    """Return the panel's gradient as vertical bands of flat colour, which render much faster.

    A transparent background would be faster still, but vl-convert then distorts the colours.
    """
    row = np.asarray(panel)[int(HEADER_HEIGHT * scale)]
    starts = [0, *np.flatnonzero(np.diff(row, axis=0).any(axis=1)) + 1, len(row)]
    return "".join(
        f'<rect x="{start / scale}" width="{(stop - start) / scale}" height="200%"'
        f' fill="#{row[start].tobytes().hex()}" shape-rendering="crispEdges"/>'
        for start, stop in pairwise(starts)
    )


def _build_svg(width: int, height: int, content: str) -> str:
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{content}</svg>'


def _render_image(svg: str, scale: float) -> Image.Image:
    return Image.open(BytesIO(convert_svg_to_png(svg, scale)))


def _get_sprite_key(label: dict[str, Any]) -> TextSpriteKey:
    return label["text"], label["align"], label["size"], label["bold"]
