import re
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import pytest

import urmc_widgets as urmc
from tests.node_runner import create_runner, encode_payloads
from urmc_widgets.datasets import KINDS
from urmc_widgets.steps.simulation_config import SLIDERS, build_simulation_data

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
NOTEBOOK_DIRECTORY = DOCS_DIRECTORY.parent / "notebooks"
SLIDER_ENDS = {key: {key: maximum} for key, (_, maximum, *_) in SLIDERS.items()}


@pytest.fixture(scope="module")
def figure_results():
    """The figure's verdict and first sample, for each preset and at the end of each slider."""
    defaults, scenarios = build_simulation_data()["kinds"][0]["settings"], {**KINDS}
    scenarios |= {f"{key} at its end": changes for key, changes in SLIDER_ENDS.items()}
    with closing(urmc.lesson(urmc.datasets.load("eight_countries"))) as lesson:
        request = encode_payloads(lesson) | {"lesson": b64encode(lesson._lesson_data).decode()}
    request["settings"] = [defaults | changes for changes in scenarios.values()]
    return dict(zip(scenarios, create_runner("simulation-runner")(request), strict=True))


def test_the_first_sample_is_typical_of_the_verdict(figure_results):
    for result in figure_results.values():
        sample_difference = result["sample"][0] - result["sample"][1]
        assert sample_difference == pytest.approx(
            result["urmc"] - result["equal"], abs=0.03, rel=0.3
        )


@pytest.mark.parametrize(
    ("notebook", "claim", "outcome", "expected_scenarios"),
    [
        ("02", "URMC wins with useless columns", "ahead", ["useless at its end"]),
        (
            "02",
            "loses with repeats or with independent criteria",
            "behind",
            ["redundant at its end", "independent at its end"],
        ),
        ("06", "beats equal weights when many columns are useless", "ahead", ["useless columns"]),
        (
            "06",
            "It loses to them with a redundant block",
            "behind",
            ["redundant block", "independent criteria"],
        ),
    ],
)
def test_notebook_claims_match_the_figure(
    figure_results, notebook, claim, outcome, expected_scenarios
):
    assert claim in next(NOTEBOOK_DIRECTORY.glob(f"{notebook}_*")).read_text("utf-8")
    # Notebook 02 is about the sliders, and notebook 06 about the kinds of table.
    scenarios = [name for name in figure_results if (name in KINDS) == (notebook == "06")]
    assert [
        name for name in scenarios if figure_results[name]["outcome"] == outcome
    ] == expected_scenarios


def test_classroom_page_numbers_match_its_code_and_the_figure(figure_results):
    text = (DOCS_DIRECTORY / "classroom.md").read_text("utf-8")
    namespace = {"urmc": urmc}
    exec(re.search(r"^import pandas as pd$.*?(?=^```)", text, re.M | re.S)[0], namespace)
    assert len(namespace["means"]) == 6
    for kind, means in namespace["means"].items():
        assert f"| {kind} | {' | '.join(f'{mean:.2f}' for mean in means)} |" in text
        verdict = figure_results[kind]
        assert verdict["urmc"] - verdict["equal"] == pytest.approx(
            means["urmc"] - means["equal"], abs=0.03, rel=0.3
        )


def test_lesson_plan_minutes_sum_to_the_totals():
    rows = re.findall(
        r"^\| (\d+|–) \| (\d+) \|", (DOCS_DIRECTORY / "lesson-plan.md").read_text("utf-8"), re.M
    )
    totals, *activities = [[int(minutes.replace("–", "0")) for minutes in row] for row in rows]
    assert [sum(column) for column in zip(*activities, strict=True)] == totals == [60, 90]
