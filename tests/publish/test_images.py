import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from threading import Thread
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageSequence

import urmc_widgets as urmc
from tests.export_helpers import EDGE_CASE_NAMES, create_edge_case_table
from urmc_widgets.charts.field_chart.transitions import TransitionBuilder
from urmc_widgets.publish import animation
from urmc_widgets.steps.timeline import Timeline

PAPER_RANKING = urmc.rank(urmc.datasets.load("eight_countries"))
TWO_ATTRIBUTE_RANKING = urmc.rank({"range": [300, 450, 500], "noise": [70, 64, 66]})


def read_svg_texts(path):
    root = ElementTree.parse(path).getroot()
    assert not {node.tag.split("}")[1] for node in root.iter()} & {"script", "img", "image"}
    return [text.replace("\u200e", "") for text in root.itertext()]


def to_pixel_array(image):
    return np.asarray(image.convert("RGB"), dtype=int)


def test_the_suffix_selects_the_format(tmp_path):
    chart = urmc.charts.field(PAPER_RANKING, step=4, width=500)
    for name in ("a.svg", "a.PNG", "a.pdf"):
        urmc.save_image(chart, tmp_path / name)
    assert {"LEB", "−1.16", "attract r = +0.36"} <= set(read_svg_texts(tmp_path / "a.svg"))
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.PNG") as image:
        assert (image.format, image.width) == ("PNG", 2 * 516)


def test_names_are_escaped_in_svg(tmp_path):
    names = [*EDGE_CASE_NAMES, "bell\x07 and\nbreak"]
    values = np.random.default_rng(0).uniform(1, 9, (5, len(names)))
    chart = urmc.charts.field(urmc.rank(pd.DataFrame(values, columns=names)), width=1200)
    urmc.save_image(chart, tmp_path / "a.svg")
    assert {*EDGE_CASE_NAMES, "bell  and break"} <= set(read_svg_texts(tmp_path / "a.svg"))


@pytest.mark.parametrize("name", ["scores", "ranks", "weights"])
def test_step_charts_export_with_edge_case_names(name, tmp_path):
    ranking = urmc.rank(create_edge_case_table())
    selected = ranking.weights.index[2] if name == "weights" else EDGE_CASE_NAMES[4]
    urmc.save_image(getattr(urmc.charts, name)(ranking, selected=selected), tmp_path / "a.svg")
    assert selected in read_svg_texts(tmp_path / "a.svg")


def test_the_histogram_exports(tmp_path):
    urmc.save_image(urmc.charts.distribution(PAPER_RANKING, selected="UK"), tmp_path / "a.svg")
    assert "All scores" in read_svg_texts(tmp_path / "a.svg")


def test_a_chart_may_have_more_rows_than_altair_allows(tmp_path):
    chart = alt.Chart(pd.DataFrame({"x": range(6000)})).mark_text().encode(text="count()")
    urmc.save_image(chart, tmp_path / "a.svg")
    assert "6000" in read_svg_texts(tmp_path / "a.svg")


def test_remote_resources_are_rejected_without_a_request(tmp_path):
    requested_paths = []

    class RecordingHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            requested_paths.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), RecordingHandler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a"
        remote_data_chart = alt.Chart(url).mark_point().encode(x="x:Q")
        remote_image_chart = alt.Chart(pd.DataFrame({"at": [url]})).mark_image(width=9, height=9)
        for chart in (remote_data_chart, remote_image_chart.encode(url="at")):
            with pytest.raises(urmc.InputError, match="makes no requests"):
                urmc.save_image(chart, tmp_path / "a.png")
        server.shutdown()
    assert not requested_paths


def test_a_failure_leaves_the_existing_file_unchanged(tmp_path):
    path = tmp_path / "a.png"
    path.write_text("old")
    with pytest.raises(urmc.InputError, match="Lower scale="):
        urmc.save_image(alt.Chart(width=5000, height=5000).mark_point(), path, scale=10)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda directory: urmc.save_image(PAPER_RANKING, directory / "a.png"),
            "takes a chart, not Ranking",
        ),
        (
            lambda directory: urmc.save_image(alt.Chart(), directory / "a.jpg"),
            "must end in .svg or",
        ),
        (lambda directory: urmc.save_image(alt.Chart(), directory / "a.png", scale=0), "scale="),
        (
            lambda directory: urmc.save_image(alt.Chart(), directory / "no" / "a.png"),
            "no directory",
        ),
        (lambda directory: urmc.save_image(alt.Chart(), None), "path="),
        (lambda directory: urmc.save_gif(PAPER_RANKING, 3), "path="),
        (
            lambda directory: urmc.save_gif(PAPER_RANKING, directory / "a.gif", palette="dark"),
            "palette=",
        ),
        (lambda directory: urmc.save_gif(PAPER_RANKING, directory / "a.png"), "must end in .gif"),
        (
            lambda directory: urmc.save_gif(PAPER_RANKING, directory / "a.gif", speed="fast"),
            "speed=",
        ),
        (
            lambda directory: urmc.save_gif(
                PAPER_RANKING, directory / "a.gif", width=2000, scale=3
            ),
            "Lower width=",
        ),
        (lambda directory: urmc.save_gif(np.eye(13), directory / "a.gif", by="pair"), "has 78"),
    ],
)
def test_invalid_arguments_raise_and_write_no_file(call, message, tmp_path):
    with pytest.raises(urmc.InputError, match=message):
        call(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("data", "options"),
    [(TWO_ATTRIBUTE_RANKING, {"width": 2000, "scale": 3}), (np.eye(13), {"by": "pair"})],
)
def test_the_remedy_for_an_oversized_animation_works(data, options, monkeypatch, tmp_path):
    monkeypatch.setattr(animation, "_FRAMES_PER_TRANSITION", 1)
    with pytest.raises(urmc.InputError) as error_info:
        urmc.save_gif(data, tmp_path / "a.gif", **options)
    urmc.save_gif(data, tmp_path / "a.gif", **options | error_info.value.remedies[0])
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize("module", ["vl_convert", "PIL.Image"])
def test_a_missing_extra_is_named(module, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match="'images' extra"):
        urmc.save_gif(TWO_ATTRIBUTE_RANKING, tmp_path / "a.gif")


def test_an_animation_interpolates_and_then_matches_the_static_chart(tmp_path):
    urmc.save_gif(TWO_ATTRIBUTE_RANKING, tmp_path / "a.gif", width=480, sentence=False, speed=2)
    static_chart = urmc.charts.field(TWO_ATTRIBUTE_RANKING, step=1, width=480, sentence=False)
    urmc.save_image(static_chart, tmp_path / "a.png", scale=1)
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as png:
        frames = [to_pixel_array(frame) for frame in ImageSequence.Iterator(gif)]
        assert gif.info["loop"] == 0
        differences = np.abs(frames[-2] - to_pixel_array(png))
    red_columns = [
        np.nonzero((frame == (0xC2, 0x3F, 0x26)).all(axis=-1)[40:])[1] for frame in frames[1:-1]
    ]
    assert len(red_columns) == 10
    assert (np.diff([columns.max() for columns in red_columns]) > 0).all()
    # A sprite's halo is slightly squarer than a stroked one.
    assert (differences.max(axis=-1) >= 32).sum() < 60
    assert np.median(differences) == 0


def test_the_gif_palette_preserves_a_pale_gradient_and_approximates_rare_colours():
    frame = np.random.default_rng(0).integers(0, 256, (50, 40, 3), dtype=np.uint8)
    frame[10:] = np.arange(216, 256)[:, None]
    image = Image.fromarray(frame)
    errors = np.abs(to_pixel_array(animation._create_quantizer(image)(image)) - frame)
    assert not errors[10:].any()
    assert errors[:10].mean() < 16


@pytest.mark.parametrize("attribute_count", [2, 12, 49, 200])
def test_an_animation_has_a_bounded_frame_count_and_is_continuous(attribute_count):
    values = np.random.default_rng(0).normal(size=(9, attribute_count))
    timeline = Timeline(urmc.rank(values, lower_is_better=[0], others="follow"))
    builder = TransitionBuilder(timeline, timeline.names)
    transitions = animation._build_transitions(builder, None)
    assert len(list(animation._iter_frames(builder, transitions, has_long_pauses=False))) <= 152
    assert not transitions[0].before.any()
    assert all(
        (previous.after == current.before).all() for previous, current in pairwise(transitions)
    )
    assert transitions[-1].heading.endswith("stated directions")
    assert (transitions[-2].after == timeline.get_weights(timeline.last_step - 1)).all()
