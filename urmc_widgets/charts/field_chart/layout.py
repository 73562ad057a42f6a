"""The field's layout in pixels: weight on the x axis, and one row for each attribute."""

import math
import re
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

import numpy as np

from ...argument_validation import validate_integer
from ...engine.array_types import FloatArray
from ...errors import InputError, format_option
from ...steps.descriptions import is_positive
from ...steps.timeline import Timeline
from ...text.number_formatting import format_exact, format_fixed, format_signed
from ..specs.constants import (
    FOOTER_HEIGHT,
    HEADER_HEIGHT,
    LABEL_HEIGHT,
    MAX_DETAILED_ATTRIBUTES,
    MIN_CLUSTER_FRACTION,
    MIN_TICK_SPACING,
)
from ..text_metrics import estimate_text_width, isolate_bidi_text, truncate_middle, wrap_text
from ..theme import Palette, validate_palette
from .lines import build_pair_path, build_sweep_path
from .transitions import Transition, TransitionBuilder

Row = dict[str, Any]

LINE_HEIGHT = 20


def blend_colours(colour: str, background: str, fraction: float) -> str:
    """Return `colour` blended over `background` at opacity `fraction`. All are "#rrggbb"."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(background[1:]), strict=True)
    return "#" + bytes(round(a * fraction + b * (1 - fraction)) for a, b in channels).hex()


class FieldLayout:
    """The layout of one timeline. Its x scale covers every step, so steps are comparable."""

    def __init__(self, timeline: Timeline, width: int, palette: Palette) -> None:
        width = validate_integer("width", width, 480, 2000)
        for colour in astuple(validate_palette(palette)):
            if not re.fullmatch("#[0-9a-fA-F]{6}", str(colour)):
                raise InputError(
                    f"The field mixes the colours of {format_option('palette')}, so each must be"
                    f" written as '#rrggbb', not {colour!r}."
                )
        attribute_count = len(timeline.names)
        self.width, self.palette = width, palette
        self._names = [" ".join(name.split()) for name in timeline.names]
        # A pole that contains a very long name would be too wide to indicate its position.
        max_name_width = max(estimate_text_width(name, 13, True) for name in self._names)
        self.has_wide_poles = (
            attribute_count <= MAX_DETAILED_ATTRIBUTES and max_name_width <= 0.36 * width
        )
        self.height = max(min(60 * attribute_count + 40, 260), 36 * attribute_count)
        if attribute_count > MAX_DETAILED_ATTRIBUTES:
            self.height = min(max(340, 13 * attribute_count), 780)
        self.font_size = 13 if self.has_wide_poles else 11
        self._row_height = self.height / attribute_count
        display_names = [
            isolate_bidi_text(truncate_middle(name, 14, 0.8 * width)) for name in timeline.names
        ]
        self.transitions = TransitionBuilder(timeline, display_names)

        all_weights = np.append(timeline.ranking.trace.after, timeline.final_weights)
        min_extent = MIN_CLUSTER_FRACTION * np.abs(all_weights).max() or 1
        self._min_weight = float(min(all_weights.min(), -min_extent))
        self._max_weight = float(max(all_weights.max(), min_extent))
        self._value_width = (
            estimate_text_width(format_signed(np.abs(all_weights).max()), self.font_size, True) + 6
        )
        self._pole_widths = [
            estimate_text_width(name, self.font_size, self.has_wide_poles)
            + self._value_width
            + 20 * self.has_wide_poles
            for name in self._names
        ]
        max_pole_width = max(self._pole_widths)
        self._inset = (
            max(max_pole_width / 2 + 10, 72)
            if self.has_wide_poles
            else min(max_pole_width + 16, width / 4)
        )

    def weight_to_x(self, weight: float) -> float:
        """Return the x coordinate of `weight`."""
        fraction = (weight - self._min_weight) / (self._max_weight - self._min_weight)
        return round(float(self._inset + fraction * (self.width - 2 * self._inset)), 1)

    def wrap_caption(self, transition: Transition) -> list[str]:
        """Return the wrapped lines of the caption under the field."""
        return wrap_text(transition.sentence, 14, self.width)

    def build_datasets(
        self, transition: Transition, fraction: float = 1, *, sentence: bool
    ) -> dict[str, list[Row]]:
        """Return the chart's data sets, with the poles at `fraction` of `transition`."""
        weights = transition.before + (transition.after - transition.before) * fraction
        positions = [
            complex(
                self.weight_to_x(weight),
                round((index + 0.5) * self._row_height, 0 if self.has_wide_poles else 1),
            )
            for index, weight in enumerate(weights)
        ]
        poles = list(self._iter_poles(transition, weights, positions))
        shift_labels = (
            list(self._iter_shift_labels(transition, positions))
            if self.has_wide_poles and fraction == 1
            else []
        )
        labels = (
            self._iter_inner_labels(poles)
            if self.has_wide_poles
            else self._iter_outer_labels(poles, transition)
        )
        badge = list(self._iter_badge(transition))
        text_rows = [
            *self._iter_axis_labels(),
            *badge,
            *labels,
            *shift_labels,
            *self._iter_caption_rows(transition, sentence),
        ]
        return {
            "poles": poles,
            "lines": list(self._iter_field_lines(transition, positions)),
            "ghosts": [{"x": shift["from"], "y": shift["y"]} for shift in shift_labels],
            "badge": badge,
            "labels": text_rows,
        }

    def _iter_poles(
        self, transition: Transition, weights: FloatArray, positions: list[complex]
    ) -> Iterator[Row]:
        palette, positive = self.palette, is_positive(weights)
        for index, (weight, position) in enumerate(zip(weights.tolist(), positions, strict=True)):
            cluster_colour = palette.positive if positive[index] else palette.negative
            is_active = index in transition.active_poles
            if self.has_wide_poles:
                half_width, half_height = round(self._pole_widths[index] / 2, 1), 14.0
                fill, edge = (
                    blend_colours(cluster_colour, palette.paper, 1 if is_active else opacity)
                    for opacity in (0.16, 0.6)
                )
            else:
                half_width = half_height = min(max(self._row_height / 2 - 1, 2.5), 5.5) + is_active
                fill, edge = cluster_colour, palette.ink if is_active else cluster_colour
            yield {
                "name": self.transitions.timeline.names[index],
                "weight": weight,
                "positive": bool(positive[index]),
                "lead": is_active,
                "x": position.real,
                "y": position.imag,
                "half_width": half_width,
                "half_height": half_height,
                "hue": cluster_colour,
                "fill": fill,
                "edge": edge,
            }

    def _iter_inner_labels(self, poles: list[Row]) -> Iterator[Row]:
        # The name and the value are separate marks, so that the name does not shift when the value
        # changes.
        for name, pole in zip(self._names, poles, strict=True):
            colour = self.palette.paper if pole["lead"] else self.palette.ink
            x, y = pole["x"], pole["y"]
            name_x = x - self._value_width / 2
            yield _create_text_row(
                isolate_bidi_text(name), name_x, y, "center", colour, self.font_size, bold=True
            )
            value_x = x + pole["half_width"] - 10
            yield _create_text_row(
                format_signed(pole["weight"]),
                value_x,
                y,
                "right",
                colour,
                self.font_size,
                bold=True,
            )

    def _iter_outer_labels(self, poles: list[Row], transition: Transition) -> Iterator[Row]:
        """Label the active poles, then the others by weight magnitude, skipping overlaps."""
        occupied: list[tuple[float, float, float]] = []
        dots = np.array([complex(pole["x"], pole["y"]) for pole in poles])
        crossed_rows = (
            range(transition.pairs[0][0], transition.pairs[-1][1] + 1) if transition.pairs else ()
        )
        by_magnitude = np.argsort(-np.abs(transition.after), kind="stable").tolist()
        for index in dict.fromkeys([*transition.active_poles, *by_magnitude]):
            pole = poles[index]
            value = (
                f" {format_signed(pole['weight'])}" if pole["lead"] or not transition.pairs else ""
            )
            side, text = self._fit_label(self._names[index], value, pole)
            x, y = pole["x"] + side * (pole["half_width"] + 4), pole["y"]
            left, right = sorted(
                [x, x + side * estimate_text_width(text, self.font_size, pole["lead"])]
            )
            if any(
                abs(y - other_y) < LABEL_HEIGHT and other_left < right and left < other_right
                for other_left, other_right, other_y in occupied
            ):
                continue
            is_covered = (abs(dots.imag - y) < 8) & (left - 3 < dots.real) & (dots.real < right + 3)
            if is_covered.any() and not pole["lead"]:
                continue
            occupied.append((left - 4, right + 4, y))
            align, is_on_stem = "left" if side > 0 else "right", (side > 0) != pole["positive"]
            text_row = _create_text_row(
                text, x, y, align, self.palette.ink, self.font_size, bold=pole["lead"]
            )
            yield {**text_row, "halo": index in crossed_rows or is_on_stem}

    def _fit_label(self, name: str, value: str, pole: Row) -> tuple[int, str]:
        """Return a pole's side and label: away from 0 if the name fits, else the wider side."""
        bold, side = pole["lead"], 1 if pole["positive"] else -1
        reserved_width = pole["half_width"] + 8 + estimate_text_width(value, self.font_size, bold)
        available_width = {
            -1: pole["x"] - reserved_width,
            1: self.width - pole["x"] - reserved_width,
        }
        if estimate_text_width(name, self.font_size, bold) > available_width[side]:
            side = max(available_width, key=available_width.__getitem__)
        text = truncate_middle(name, self.font_size, available_width[side], bold)
        return side, isolate_bidi_text(text) + value

    def _iter_shift_labels(self, transition: Transition, positions: list[complex]) -> Iterator[Row]:
        """Yield each pole's weight change: ahead of the pole if it fits, otherwise behind it."""
        for index in (
            np.flatnonzero(transition.after != transition.before) if transition.pairs else ()
        ):
            change, position = transition.after[index] - transition.before[index], positions[index]
            direction, start = 1 if change > 0 else -1, self.weight_to_x(transition.before[index])
            clearance = self._pole_widths[index] / 2 + 7
            fits = 0 < position.real + direction * (clearance + 56) < self.width
            x = position.real + direction * (
                clearance if fits else -max(clearance, abs(position.real - start) + 14)
            )
            text = f"{format_fixed(change)} →" if direction > 0 else f"← {format_fixed(-change)}"
            align = "left" if fits == (direction > 0) else "right"
            text_row = _create_text_row(text, x, position.imag, align, self.palette.ink, bold=True)
            yield {**text_row, "from": start, "halo": True}

    def _iter_field_lines(self, transition: Transition, positions: list[complex]) -> Iterator[Row]:
        for first, second, r in transition.pairs:
            if r == 0:
                continue
            start, end = positions[first], positions[second]
            if len(transition.pairs) == 1:
                pole_width = self._pole_widths[first] if self.has_wide_poles else 30
                path, opacity = build_pair_path(start, end, r, pole_width), 0.7
            else:
                offset = math.copysign(min(26, 6 + 4 * (second - first)), (start - end).real)
                path = build_sweep_path(start, end, r, offset)
                opacity = (0.25 + 0.7 * abs(r)) * min(1, 3.5 / len(transition.pairs) ** 0.5)
            yield {"path": path, "hue": self._get_force_colour(r), "opacity": round(opacity, 2)}

    def _iter_badge(self, transition: Transition) -> Iterator[Row]:
        if len(transition.pairs) == 1:
            r = transition.pairs[0][2]
            text = f"{'attract' if r > 0 else 'repel' if r else 'no force'} r = {format_signed(r)}"
            text_row = _create_text_row(
                text,
                self.width / 2,
                -HEADER_HEIGHT / 2,
                "center",
                self._get_force_colour(r),
                bold=True,
            )
            yield {**text_row, "half_width": estimate_text_width(text, 12, True) / 2 + 7}

    def _get_force_colour(self, r: float) -> str:
        return self.palette.attract if r >= 0 else self.palette.repel

    def _iter_axis_labels(self) -> Iterator[Row]:
        palette, top = self.palette, -HEADER_HEIGHT / 2
        yield _create_text_row("S negative cluster", 12, top, "left", palette.negative, bold=True)
        yield _create_text_row(
            "positive cluster N", self.width - 12, top, "right", palette.positive, bold=True
        )
        weight_per_pixel = (self._max_weight - self._min_weight) / (self.width - 2 * self._inset)
        min_tick_step, margin = (
            MIN_TICK_SPACING * weight_per_pixel,
            (self._inset - 20) * weight_per_pixel,
        )
        power = 10 ** math.floor(math.log10(min_tick_step))
        tick_step = next(
            factor * power for factor in (1, 2, 5, 10) if factor * power >= min_tick_step
        )
        first_tick = math.ceil((self._min_weight - margin) / tick_step)
        last_tick = int((self._max_weight + margin) / tick_step)
        for tick_index in range(first_tick, last_tick + 1):
            text = format_exact(tick_index * tick_step)
            yield _create_text_row(
                text,
                self.weight_to_x(tick_index * tick_step),
                self.height + FOOTER_HEIGHT / 2,
                "center",
                palette.muted,
            )

    def _iter_caption_rows(self, transition: Transition, sentence: bool) -> Iterator[Row]:
        if not sentence:
            return
        top = self.height + FOOTER_HEIGHT + 17
        yield _create_text_row(transition.heading, 0, top, "left", self.palette.muted, bold=True)
        for line_number, line in enumerate(self.wrap_caption(transition), 1):
            yield _create_text_row(
                line, 0, top + line_number * LINE_HEIGHT, "left", self.palette.ink, 14
            )


def _create_text_row(
    text: str, x: float, y: float, align: str, colour: str, size: int = 12, *, bold: bool = False
) -> Row:
    position = {"x": round(x), "y": round(y), "align": align}
    return {"text": text, **position, "colour": colour, "size": size, "bold": bold, "halo": False}
