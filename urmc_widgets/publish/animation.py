"""Save the steps of a ranking as an animated GIF."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import numpy.typing as npt
lazy from PIL.Image import Dither, Image, Quantize, fromarray

from ..argument_validation import validate_number, validate_type
from ..charts.data_binding import bind_data
from ..charts.field_chart.chart import DEFAULT_FIELD_WIDTH, build_field_spec
from ..charts.field_chart.layout import FieldLayout
from ..charts.field_chart.transitions import Transition, TransitionBuilder
from ..charts.theme import LIGHT, Palette
from ..errors import InputError, Remedy, format_option, import_optional
from ..ranking.ranking import Ranking, to_ranking
from ..steps.step_ranks import sample_evenly
from ..steps.timeline import StepUnit, Timeline
from ..text.atomic_write import write_atomically
from ..text.progress import report_progress
from .images import validate_output_path
lazy from .frame_renderer import FrameRenderer

# These limits bound the rendering time and the file size for any table.
_MAX_TRANSITIONS = 66
_MAX_FRAMES = 150
_MAX_PIXELS = 4_000_000
_MAX_THREADS = 3
_FRAMES_PER_TRANSITION = 10
_FRAME_MS = 50
_LONG_PAUSE_MS, _SHORT_PAUSE_MS = 2200, 250
# With more transitions than this, the pauses for reading the captions are shortened.
_MAX_LONG_PAUSE_TRANSITIONS = 30
# A GIF has 256 colours. The last index is reserved for pixels that equal the previous frame's.
_COLOUR_COUNT = 255
_EXACT_COLOUR_COUNT = 140


@dataclass(frozen=True)
class _Frame:
    transition: Transition
    fraction: float
    duration_ms: float


def save_gif(
    ranking: Ranking,
    path: str | os.PathLike[str],
    *,
    by: StepUnit | None = None,
    sentence: bool = True,
    width: int = DEFAULT_FIELD_WIDTH,
    scale: float = 1,
    speed: float = 1,
    palette: Palette = LIGHT,
    progress: bool | Callable[[float], object] = True,
) -> None:
    """Save the field's steps as an animated GIF. It needs the `images` extra.

    Parameters
    ----------
    ranking : Ranking
    path : str or path
        A name that ends in .gif. A failure leaves an existing file unchanged.
    by : {"pair", "sweep"}, optional
        The unit of one transition. By default a pair, or with more than 12 attributes a sweep.
    sentence, width, palette
        As in `charts.field`.
    scale : float
        Multiplies the width and the height, by up to 3.
    speed : float
        From 0.25 to 4. At 2 it plays in about half the time.
    progress : bool or function
        Whether to show progress when slow, or a function to call with the fraction completed.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank({"range": [300, 450, 500], "noise": [70, 64, 66]})
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     urmc.save_gif(ranking, f"{directory}/steps.gif", width=480)
    ...     pathlib.Path(directory, "steps.gif").read_bytes()[:6]
    b'GIF89a'
    """
    path = validate_output_path(path, (".gif",))
    scale = validate_number("scale", scale, 0.25, 3)
    speed = validate_number("speed", speed, 0.25, 4)
    validate_type("sentence", sentence, bool)
    import_optional("PIL.Image", extra="images", purpose="Saving an animation")
    layout = FieldLayout(Timeline(to_ranking(ranking)), width, palette)
    if layout.width * (layout.height + 150) * scale**2 > _MAX_PIXELS:
        raise InputError(
            f"A frame would have over {_MAX_PIXELS:,} pixels."
            f" Lower {format_option('width')} or {format_option('scale')}.",
            Remedy("Do not enlarge it", scale=1),
        )
    transitions = _build_transitions(layout.transitions, by)
    has_long_pauses = sentence and len(transitions) <= _MAX_LONG_PAUSE_TRANSITIONS
    frames = list(_iter_frames(layout.transitions, transitions, has_long_pauses=has_long_pauses))
    # Browsers slow down any frame of less than 20 ms.
    durations = [max(20, round(frame.duration_ms / speed, -1)) for frame in frames]
    with (
        write_atomically(path) as temporary_path,
        report_progress(progress, "Drawing the animation") as report,
    ):
        first, *rest = _render_frames(layout, frames, scale, report, sentence=sentence)
        first.save(temporary_path, save_all=True, append_images=rest, duration=durations, loop=0)


def _render_frames(
    layout: FieldLayout,
    frames: list[_Frame],
    scale: float,
    report: Callable[[float], object],
    *,
    sentence: bool,
) -> list[Image]:
    """Render the frames with one shared palette, so that the GIF can store only their changes."""
    caption_line_count = (
        max(len(layout.wrap_caption(frame.transition)) for frame in frames) if sentence else 0
    )
    frame_datasets = [
        layout.build_datasets(frame.transition, frame.fraction, sentence=sentence)
        for frame in frames
    ]
    report(0)
    executor = ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1))
    try:
        chart = bind_data(
            build_field_spec(layout, caption_line_count=caption_line_count), layout.palette, {}
        )
        renderer = FrameRenderer(chart, frame_datasets, scale, executor.map)
        samples = executor.map(renderer.render_frame, _select_palette_frames(frames))
        quantize = _create_quantizer(fromarray(np.vstack([np.asarray(image) for image in samples])))
        images = []
        for image in executor.map(
            renderer.render_frame, range(len(frames)), buffersize=2 * _MAX_THREADS
        ):
            images.append(quantize(image))
            report(len(images) / len(frames))
        return images
    finally:
        executor.shutdown(cancel_futures=True)


def _create_quantizer(sample: Image) -> Callable[[Image], Image]:
    """Return a function that converts RGB frames to one palette, chosen from `sample`.

    The most frequent colours, which are the backgrounds and fills, are preserved exactly.
    """
    histogram = sorted(sample.getcolors(sample.width * sample.height) or [], reverse=True)
    frequent = np.array([[colour for _, colour in histogram[:_EXACT_COLOUR_COUNT]]], np.uint8)
    palette = sample.quantize(_COLOUR_COUNT - _EXACT_COLOUR_COUNT, Quantize.MAXCOVERAGE)
    palette.putpalette(frequent.tobytes() + bytes(palette.getpalette() or []))
    # Pillow ignores the low 2 bits of each channel, which would put bands in a pale gradient.
    exact_index = np.full(1 << 24, _COLOUR_COUNT, np.uint8)
    exact_index[_pack_colours(fromarray(frequent))] = np.arange(frequent.shape[1])

    def quantize(frame: Image) -> Image:
        quantized = frame.quantize(palette=palette, dither=Dither.NONE)
        indices = exact_index.take(_pack_colours(frame))
        quantized.paste(fromarray(indices, "P"), mask=fromarray(indices != _COLOUR_COUNT))
        return quantized

    return quantize


def _pack_colours(image: Image) -> npt.NDArray[np.int32]:
    """Return each pixel of an RGB image as a 24-bit integer."""
    pixels = np.frombuffer(image.tobytes("raw", "RGBX"), "<i4")
    return (pixels & 0xFFFFFF).reshape(image.height, image.width)


def _build_transitions(builder: TransitionBuilder, by: StepUnit | None) -> list[Transition]:
    by = builder.timeline.default_step_unit if by is None else by
    stops = builder.timeline.list_stops(by)[1:]
    flip_step_count = len(builder.timeline.flipped_poles[:1])
    if len(stops) - flip_step_count > _MAX_TRANSITIONS:
        if by == "pair":
            raise InputError(
                f"An animation shows at most {_MAX_TRANSITIONS} pairs, and this run has"
                f" {len(stops) - flip_step_count:,}.",
                Remedy("Move a sweep at a time", by="sweep"),
            )
        sweep_count = len(stops) - flip_step_count
        stops = [*sample_evenly(stops[:sweep_count], _MAX_TRANSITIONS), *stops[sweep_count:]]
    # If sweeps are skipped, each transition starts from the weights of the last one displayed.
    transitions = [builder.build_transition(stop, by) for stop in (0, *stops)]
    return [
        replace(transition, before=previous.after) for previous, transition in pairwise(transitions)
    ]


def _iter_frames(
    builder: TransitionBuilder, transitions: list[Transition], *, has_long_pauses: bool
) -> Iterator[_Frame]:
    frame_count = min(_FRAMES_PER_TRANSITION, _MAX_FRAMES // len(transitions))
    yield _Frame(builder.build_transition(0, "pair"), 1, _LONG_PAUSE_MS)
    for transition in transitions:
        for t in np.arange(1, frame_count) / frame_count:
            yield _Frame(transition, float(t * t * (3 - 2 * t)), _FRAME_MS)
        yield _Frame(
            transition, 1, _LONG_PAUSE_MS if has_long_pauses else _SHORT_PAUSE_MS * frame_count / 3
        )
    yield _Frame(builder.build_final_transition(), 1, 2 * _LONG_PAUSE_MS)


def _select_palette_frames(frames: list[_Frame]) -> list[int]:
    """Return the indices of frames that cover every colour: each force with each cluster."""
    index_by_colours = {
        (r > 0, frame.transition.after[first] >= 0): index
        for index, frame in enumerate(frames)
        for first, _, r in frame.transition.pairs
    }
    return sorted({*index_by_colours.values(), len(frames) - 1})
