from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from urmc_widgets.charts.text_metrics import estimate_text_width
from urmc_widgets.charts.theme import DARK

PAPER_RANKING = urmc.rank(urmc.datasets.load("eight_countries"))


def create_ranking(attribute_count, name_template="attribute {}"):
    values = np.random.default_rng(attribute_count).uniform(1, 9, (12, attribute_count))
    return urmc.rank(
        pd.DataFrame(values, columns=[name_template.format(i) for i in range(attribute_count)])
    )


def get_label_texts(chart):
    return [label["text"] for label in chart.datasets["labels"]]


def compute_x_extent(label):
    width = estimate_text_width(label["text"], label["size"], label["bold"])
    left = label["x"] - width * {"left": 0, "center": 0.5, "right": 1}[label["align"]]
    return left, left + width


@pytest.mark.parametrize("step", range(7))
def test_pole_positions_are_linear_in_the_weights_of_the_step(step):
    poles = urmc.charts.field(PAPER_RANKING, step=step).datasets["poles"]
    final_poles = urmc.charts.field(PAPER_RANKING).datasets["poles"]
    line = np.polyfit(
        [pole["weight"] for pole in final_poles], [pole["x"] for pole in final_poles], 1
    )
    assert line[0] > 0
    expected = np.polyval(line, PAPER_RANKING.trace.weights_at(step))
    assert [pole["x"] for pole in poles] == pytest.approx(expected, abs=0.2)


def test_a_step_shows_its_pair_force_and_caption():
    chart = urmc.charts.field(PAPER_RANKING, step=5, palette=DARK)
    assert [pole["name"] for pole in chart.datasets["poles"] if pole["lead"]] == ["LEB", "Tub"]
    assert [line["hue"] for line in chart.datasets["lines"]] == [DARK.repel]
    assert {"repel r = −0.60", "Step 5 of 6, case J", "← 0.60", "0.60 →"} <= set(
        get_label_texts(chart)
    )
    assert any(text.startswith("LEB falls as Tub rises") for text in get_label_texts(chart))
    without_caption = urmc.charts.field(PAPER_RANKING, step=5, sentence=False)
    assert not any("falls" in text for text in get_label_texts(without_caption))


def test_a_sweep_shows_all_its_pairs_and_a_step_within_one_shows_one():
    assert len(urmc.charts.field(PAPER_RANKING, step=3, by="sweep").datasets["lines"]) == 3
    assert len(urmc.charts.field(PAPER_RANKING, step=2, by="sweep").datasets["lines"]) == 1


def test_the_final_field_has_the_flipped_weights_and_the_rewards_summary():
    flipped = PAPER_RANKING.rerank(lower_is_better=["IMR", "Tub"], others="follow")
    for step in (None, 7):
        poles = urmc.charts.field(flipped, step=step).datasets["poles"]
        assert [pole["weight"] for pole in poles] == pytest.approx(flipped.weights.tolist())
    assert flipped.rewards in " ".join(get_label_texts(urmc.charts.field(flipped)))


@pytest.mark.parametrize("attribute_count", [2, 12, 13, 49, 200])
@pytest.mark.parametrize(
    "name_template", ["a{}", "Spending on schools as a share of national income, {}"]
)
@pytest.mark.parametrize("step", [1, None])
def test_labels_do_not_overlap_or_overflow(attribute_count, name_template, step):
    chart = urmc.charts.field(
        create_ranking(attribute_count, name_template), step=step, sentence=False
    )
    labels = chart.datasets["labels"]
    assert all(
        compute_x_extent(label)[0] >= 0 and compute_x_extent(label)[1] <= chart.width
        for label in labels
    )
    for first, second in combinations(labels, 2):
        if abs(first["y"] - second["y"]) < 11:
            assert (
                compute_x_extent(first)[1] <= compute_x_extent(second)[0]
                or compute_x_extent(second)[1] <= compute_x_extent(first)[0]
            )


@pytest.mark.parametrize("attribute_count", [4, 20])
def test_long_names_that_fit_are_not_truncated(attribute_count):
    ranking = create_ranking(attribute_count, "Participation in international organisations, {}")
    rendered_names = {
        text.rsplit(" ", 1)[0] for text in get_label_texts(urmc.charts.field(ranking))
    }
    assert set(ranking.weights.index) <= rendered_names


def test_the_description_of_many_attributes_states_the_rewarded_side():
    description = urmc.charts.field(create_ranking(20)).description
    assert "high values of the attributes right of 0" in description
    assert description.endswith("No direction has been confirmed.")


def test_49_long_names_are_all_displayed_and_distinct():
    chart = urmc.charts.field(
        create_ranking(49, "Spending on schools as a share of income, {}"), step=0
    )
    assert len({text for text in get_label_texts(chart) if text.startswith("Spending")}) == 49


@pytest.mark.parametrize("options", [{}, {"step": 1}, {"step": 2, "by": "sweep"}])
def test_the_caption_does_not_overflow_the_chart(options):
    chart = urmc.charts.field(create_ranking(3, "x" * 300 + "\n{}"), **options)
    assert max(compute_x_extent(label)[1] for label in chart.datasets["labels"]) <= chart.width


def test_all_zero_weights_have_an_axis():
    chart = urmc.charts.field(urmc.rank({"a": [1, 2, 3], "b": [1, 2, 1]}), step=1)
    assert {"no force r = 0.00", "−1", "1"} <= set(get_label_texts(chart))
