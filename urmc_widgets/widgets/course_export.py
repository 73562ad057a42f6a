"""Export the course as a directory of pages that need no Python or network."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..argument_validation import validate_path
from ..charts.theme import DARK, FONT, LIGHT
from ..datasets import about, load
from ..errors import InputError
from ..exercises.exercise import exercise
from ..exercises.generator import rank_exercise_table
from ..exercises.printable_page import Sheet
from ..exercises.quiz import save_quiz
from ..exercises.worksheet import render_worksheet
from ..ranking.ranking import rank
from ..text.atomic_write import check_writable, write_atomically
from ..text.number_formatting import format_ordinal
from ..text.templating import render_template
from .course_article import ARTICLE_TITLE, render_article
from .explorer import Explorer, explore
from .lesson import lesson

# Every course page contains this marker. Only files that contain it may be overwritten.
_COURSE_PAGE_MARKER = '<nav class="urmc-course"'


class _CoursePage(NamedTuple):
    filename: str
    title: str
    summary: str
    save: Callable[[Path], None]


def save_course(output_directory: str | os.PathLike[str]) -> Path:
    """Save the course as linked pages, and return the path of the first page.

    Parameters
    ----------
    output_directory
        The directory for the pages, created if necessary. An earlier course in it is replaced,
        and other files are left unchanged.

    Examples
    --------
    >>> with TemporaryDirectory() as directory:
    ...     save_course(directory).name
    'index.html'
    """
    directory, pages = validate_path("output_directory", output_directory), _create_pages()
    if directory.exists() and not directory.is_dir():
        raise InputError(f"Cannot write the course into {directory}: it is not a directory.")
    directory.mkdir(parents=True, exist_ok=True)
    for path in (check_writable(directory / page.filename) for page in pages):
        if path.exists() and _COURSE_PAGE_MARKER.encode() not in path.read_bytes():
            raise InputError(
                f"{path} exists and was not written by `urmc course`. "
                "Pass a different --output directory."
            )
    for page in pages:
        with (
            TemporaryDirectory() as temporary_directory,
            write_atomically(directory / page.filename) as temporary_path,
        ):
            page.save(page_path := Path(temporary_directory, page.filename))
            head, main = page_path.read_text(encoding="utf-8").split("<main", 1)
            navigation = _render_navigation(pages, page)
            temporary_path.write_text(f"{head}{navigation}<main{main}", encoding="utf-8")
    return directory / pages[0].filename


def _render_navigation(pages: Sequence[_CoursePage], current_page: _CoursePage) -> str:
    return render_template(
        "widgets/templates/course_navigation.html",
        colors=[
            (name.replace("_", "-"), color, getattr(DARK, name))
            for name, color in asdict(LIGHT).items()
        ],
        font=FONT,
        article_file=pages[0].filename,
        further_pages=pages[1:],
        current_file=current_page.filename,
    )


def _create_widget_page(
    filename: str,
    title: str,
    summary: str,
    create_widget: Callable[[], Explorer],
    description: str,
    **save_options: Any,
) -> _CoursePage:
    def save_page(path: Path) -> None:
        with closing(create_widget()) as widget:
            widget.save_html(path, title=title, description=description, **save_options)

    return _CoursePage(filename, title, summary, save_page)


def _create_pages() -> list[_CoursePage]:
    """Return the article, followed by the pages that it links to."""
    further_pages = _create_further_pages()

    def save_article(path: Path) -> None:
        path.write_text(render_article(further_pages), encoding="utf-8")

    return [_CoursePage("index.html", ARTICLE_TITLE, "", save_article), *further_pages]


def _create_further_pages() -> list[_CoursePage]:
    eight_countries, states, countries = map(load, ("eight_countries", "states", "countries"))
    practice, all_cases_exercise = exercise(seed=1), exercise(seed=2, cases="all")
    worksheet_ranking = rank_exercise_table(exercise(seed=3, cases="BC").data)
    worksheet_html = render_worksheet(worksheet_ranking, with_correlations=False)

    def save_practice(path: Path) -> None:
        ranking = rank_exercise_table(practice.data)
        save_quiz(ranking, path, "Practice", practice.code, show_code=False)

    return [
        _create_widget_page(
            "step-by-step.html",
            "Step by step",
            "The paper’s example, with every formula.",
            partial(lesson, eight_countries),
            "This is the paper's example. Take the tabs from left to right. Drag a point in "
            "Correlate, and press Predict in Magnetise. Should the winner have won?",
        ),
        _create_widget_page(
            "ten-cases.html",
            "Ten cases",
            "One run that meets every case of the rule.",
            partial(lesson, all_cases_exercise.data, stage="Magnetise"),
            "This run meets all ten cases of the rule. Why can the first attribute meet only A "
            "and F? Then meet all ten yourself in the Sandbox.",
        ),
        _CoursePage(
            "practice.html", "Practice", "Rank five robots by hand, with hints.", save_practice
        ),
        _create_missing_values_page(),
        _create_widget_page(
            "where-it-misleads.html",
            "Where it misleads",
            "Correct a ranking that rewards crime.",
            partial(explore, states),
            "Correlations cannot tell good from bad, so this ranking rewards crime. Move "
            "Graduation to the top, and it turns over. Then say which way each is better.",
            report=False,
            analyses=False,
        ),
        _create_widget_page(
            "real-table.html",
            "A real table",
            "The full report on 187 countries.",
            partial(explore, countries, **about("countries").directions),
            f"Find a country, and ask why it stands there and whether that would hold.\n\n"
            f"{about('countries').credit} {about('countries').licence}",
        ),
        _CoursePage(
            "worksheet.html",
            "Worksheet",
            "Another table to rank by hand, on paper.",
            Sheet("Worksheet", worksheet_html).save_html,
        ),
    ]


def _create_missing_values_page() -> _CoursePage:
    states, directions = load("states"), about("states").directions
    masked_states = states.copy()
    masked_states.loc["Mississippi", "Poverty"] = None
    complete_ranking, masked_ranking = (
        rank(table, **directions) for table in (states, masked_states)
    )
    true_rank, estimated_rank, zero_filled_rank = (
        format_ordinal(int(ranking.ranks["Mississippi"]))
        for ranking in (complete_ranking, masked_ranking, masked_ranking.rerank(missing="zero"))
    )
    return _create_widget_page(
        "missing-values.html",
        "Missing values",
        "What happens when a number is withheld.",
        partial(lesson, masked_ranking, stage="Normalise", selected="Mississippi"),
        f"Mississippi ranks {true_rank}. With its poverty hidden and counted as zero it would be "
        f"{zero_filled_rank}, and with an estimate it is {estimated_rank}. "
        "Find the estimate, marked *.",
    )
