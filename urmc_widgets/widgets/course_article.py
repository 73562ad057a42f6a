"""The course's first page: a guided article, whose text is in templates/course.html."""

from collections.abc import Sequence

import numpy as np

from ..datasets import about, load
from ..datasets.simulation import draw_normal_samples
from ..publish.html import render_page, render_widget_slot
from ..ranking.ranking import Ranking, rank
from ..steps.timeline import Timeline
from ..text.templating import render_template
from .lesson import pack_lesson_data
from .payloads.objects import build_full_table_payload
from .payloads.serialization import pack_payload
from .payloads.timeline import build_timeline_payload

ARTICLE_TITLE = "Which country is the best place to live?"
_SAMPLE_COUNTRIES = [
    "Brazil",
    "Costa Rica",
    "India",
    "Japan",
    "Kenya",
    "Norway",
    "South Africa",
    "USA",
]
_SCATTER_POINT_COUNT = 60


def rank_article_tables() -> dict[str, Ranking]:
    """Return the ranking of each table, by the name that the template's figures use."""
    world = load("countries").drop(columns="Region")
    # Short names fit inside a pole, and on a phone.
    world = world.rename(index={"United States": "USA"}, columns={"Life expectancy": "Lifespan"})
    paper = load("eight_countries")[["GDP", "LEB"]].set_axis(world.columns[:2], axis="columns")
    return {
        "sample": rank(world.loc[_SAMPLE_COUNTRIES]),
        "world": rank(world),
        "paper": rank(paper),
    }


def render_article(further_pages: Sequence[object]) -> str:
    """Return the page. Each of `further_pages` has a `filename`, a `title` and a `summary`."""
    state = {"lesson": pack_lesson_data(())}
    for name, ranking in rank_article_tables().items():
        timeline = Timeline(ranking)
        state[f"{name}_timeline"] = pack_payload(build_timeline_payload(timeline, 0))
        state[f"{name}_objects"] = pack_payload(build_full_table_payload(timeline, 0))
    article = render_template(
        "widgets/templates/course.html",
        title=ARTICLE_TITLE,
        further_pages=further_pages,
        uncorrelated_samples=_draw_uncorrelated_samples(),
        sources=[about("countries"), about("eight_countries")],
    )
    body = render_widget_slot(article)
    return render_page(state, title=ARTICLE_TITLE, body=body, bundle_name="course.js.gz")


def _draw_uncorrelated_samples() -> list[list[float]]:
    """Return two columns with mean 0, variance 1 and r = 0, which the view mixes to get any r."""
    samples = draw_normal_samples(_SCATTER_POINT_COUNT, 0, scatter=2)["scatter"].T
    basis = np.linalg.qr(samples - samples.mean(axis=0)).Q * np.sqrt(_SCATTER_POINT_COUNT)
    return [column.round(4).tolist() for column in basis.T]
