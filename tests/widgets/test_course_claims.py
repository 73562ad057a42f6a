"""Checks the numbers and the correct answers in the course's article against the engine.

tests/browser/test_course_article.py checks the simulation's mean agreements against its figures.
"""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

import urmc_widgets as urmc
from urmc_widgets.datasets import simulate
from urmc_widgets.engine.magnetism import CASES, classify_case
from urmc_widgets.steps.simulation_config import SAMPLE_SEED
from urmc_widgets.text.number_formatting import format_ordinal
from urmc_widgets.widgets.course_article import rank_article_tables, render_article

SAMPLE, WORLD, PAPER = map(rank_article_tables().get, ("sample", "world", "paper"))


class Section:
    def __init__(self, element):
        feedback = [button["data-feedback"] for button in element.select("[data-feedback]")]
        self.text = " ".join(" ".join([element.text, *feedback]).split()).replace("−", "-")
        self.element = element

    @property
    def answer(self):
        (button,) = self.element.select("[data-correct]")
        return button.text.replace("−", "-")

    @property
    def options(self):
        return json.loads(self.element.select_one("[data-options]")["data-options"])

    def assert_claims(self, *claims):
        assert [claim for claim in claims if claim not in self.text] == []


@pytest.fixture(scope="module")
def sections():
    page = BeautifulSoup(render_article([]), "html.parser")
    return {element["id"]: Section(element) for element in page.select("section")}


def apply_step(first, second, r):
    case = CASES[classify_case(first, second, r)]
    return first + case.move_signs[0] * abs(r), second + case.move_signs[1] * abs(r)


def rank_simulation(**settings):
    data = simulate(**settings, seed=SAMPLE_SEED).data
    return urmc.rank(data, higher_is_better=list(data))


def test_chapters_link_in_order_and_match_the_docs(sections):
    _, *chapter_ids, _ = sections
    sections["introduction"].assert_claims(f"In {len(chapter_ids)} short chapters")
    docs = (Path(__file__).parents[2] / "docs/classroom.md").read_text("utf-8")
    rows = re.findall(r"^\| \d+\. (.*) \| `#(\w+)`", docs, re.M)
    assert rows == [(sections[name].element.h2.text, name) for name in chapter_ids]
    links = [sections[name].element.a["href"] for name in chapter_ids]
    assert links == [f"#{name}" for name in [*chapter_ids[1:], "summary"]]


def test_choosing_weights(sections):
    leaders = SAMPLE.values.idxmax()
    income, lifespan = SAMPLE.normalized["Income"], SAMPLE.normalized["Lifespan"]
    winners = [((100 - percent) * income + percent * lifespan).idxmax() for percent in range(101)]
    assert (len(SAMPLE.labels), len(set(winners))) == (8, 2)
    sections["weights"].assert_claims(
        f"{leaders['Income']} is the richest and {leaders['Lifespan']} lives the longest",
        f"Japan leads once lifespan has {winners.index('Japan')}% of the weight",
    )


def test_the_two_rules(sections):
    magnets, attraction, repulsion = map(sections.get, ("magnets", "attraction", "repulsion"))
    assert np.cov(magnets.options["samples"], ddof=0) == pytest.approx(np.eye(2), abs=1e-4)
    magnets.assert_claims("start at 0, and r = -0.4")
    assert magnets.answer == "{:+.1f} and {:+.1f}".format(*apply_step(0, 0, -0.4))
    attraction.assert_claims("X is at -1.0, Y is at -0.5, and r = +0.3")
    assert attraction.answer == f"{apply_step(-1, -0.5, 0.3)[0]:.1f}"
    repulsion.assert_claims(
        "X is at -1.0, Y is at -0.8, and r = -0.3",
        f"{repulsion.answer} rises to {apply_step(-1, -0.8, -0.3)[1]:.1f}",
        f"ten cases, {CASES[0].letter} to {CASES[9].letter}",
    )


def test_the_sweep_and_the_scores(sections):
    assert len(SAMPLE.trace) == len(WORLD.trace) == 3
    assert (SAMPLE.correlations["Fertility"].drop("Fertility") < 0).all()
    sections["pairs"].assert_claims(
        *(f"{weight:+.2f} for {name.lower()}" for name, weight in SAMPLE.weights.items())
    )
    income, percentages = SAMPLE.values["Income"], sections["percentages"]
    raw_ranks = (SAMPLE.values @ SAMPLE.weights).rank(ascending=False)
    assert raw_ranks.tolist() == income.rank(ascending=False).tolist()
    assert raw_ranks["Costa Rica"] > raw_ranks["Brazil"]
    assert SAMPLE.ranks["Costa Rica"] < SAMPLE.ranks["Brazil"]
    gain = SAMPLE.contributions.loc["Costa Rica"] - SAMPLE.contributions.loc["Brazil"]
    assert gain[gain > 0].index.tolist() == ["Lifespan"]
    assert percentages.answer == f"{SAMPLE.normalized.loc['Japan', 'Income']:.0f}"
    percentages.assert_claims(
        f"largest income is {income.max():,.0f}",
        f"{income['Japan']:,.0f} ÷ {income.max():,.0f} × 100 is about {percentages.answer}",
    )


def test_the_full_ranking(sections):
    leader, gains = WORLD.ranks.idxmin(), 10 * WORLD.weights
    assert leader == WORLD.values["Income"].idxmax()
    assert sections["ranking"].answer == gains.idxmax()
    sections["ranking"].assert_claims(
        f"On {len(WORLD.labels)} countries",
        f"{leader} comes first, on its income, and Japan is {format_ordinal(WORLD.ranks['Japan'])}",
        f"That adds about {gains['Income']:.0f}",
        f"this adds about {gains['Lifespan']:.0f}",
        f"takes away about {-gains['Fertility']:.0f}",
    )
    sections["summary"].assert_claims(f"URMC says {leader}")


def test_why_it_works(sections):
    agreement = sections["agreement"]
    ranking = rank_simulation(noise=agreement.options["goalValue"])
    assert ranking.values.shape == (200, 6)
    assert ranking.weights.is_monotonic_decreasing
    assert ranking.weights.tolist() == pytest.approx((ranking.correlations.sum() - 1).tolist())
    agreement.assert_claims("200 rows", "r = 0.6 and r = 0.3", "0.9 and 0.5 agree at 0.9 × 0.5")
    assert agreement.answer == f"{apply_step(apply_step(0, 0, 0.6)[0], 0, 0.3)[0]:.1f}"
    simulation = simulate(objects=20_000, attributes=2)
    accuracies = simulation.data.corrwith(simulation.truth)
    assert simulation.data.corr().iloc[0, 1] == pytest.approx(accuracies.prod(), abs=0.02)
    weights = rank_simulation(useless=sections["useless"].options["goalValue"]).weights
    assert weights.filter(like="Useless").max() < weights.filter(like="Measure").min() / 2


def test_where_it_fails(sections):
    ranking = rank_simulation(redundant=sections["repeats"].options["goalValue"])
    assert ranking.weights["Measure 6"] > ranking.weights["Measure 1"]
    assert ranking.correlations.iloc[5:, 5:].min(axis=None) > 0.95
    weights = rank_simulation(independent=1).weights
    assert weights.max() > 2 * weights.min()

    ranks = urmc.rank(SAMPLE.values[["Fertility", "Income", "Lifespan"]], others="keep").ranks
    sections["direction"].assert_claims(f"put {ranks.idxmin()} first and {ranks.idxmax()} last")

    sample, edited_values = sections["sample"], PAPER.values.copy()
    sample.assert_claims(
        f"r = {PAPER.correlations.iloc[0, 1]:+.2f}",
        f"{len(WORLD.labels)} countries, the same r is {WORLD.correlations.iloc[0, 1]:+.2f}",
    )
    assert PAPER.weights["Lifespan"] < 0
    edited_values.loc["USA", "Lifespan"] = float(sample.options["goalCells"]["Lifespan"])
    assert urmc.rank(edited_values).weights["Lifespan"] > 0
