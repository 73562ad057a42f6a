import numpy as np
import pytest
from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import click_button, format_displayed_number, open_stage
from tests.samples import load_eight_countries
from urmc_widgets.datasets import KINDS, simulate
from urmc_widgets.steps.simulation_config import SAMPLE_SEED, SLIDERS


def read_bar_weights(page):
    script = "bars => bars.map(bar => Number(bar.dataset.weight))"
    return page.locator(".urmc-weight-bars [data-weight]").evaluate_all(script)


def assert_matches_python(page, settings):
    simulation = simulate(**settings, seed=SAMPLE_SEED)
    ranking = urmc.rank(simulation.data, higher_is_better=list(simulation.data))
    scores = urmc.compare(ranking, methods=["equal", "pca"]).scores
    agreement = scores.rank().corrwith(simulation.truth.rank())
    for method in ("urmc", "equal", "pca"):
        expect(page.locator(f"[data-agreement={method}]")).to_have_text(
            format_displayed_number(agreement[method])
        )
    assert read_bar_weights(page) == pytest.approx(ranking.weights.tolist(), abs=1e-5)

    sweep_weights, r = urmc.rank(simulation.data).weights, ranking.correlations
    cosine = abs(sweep_weights @ np.linalg.eigh(r).eigenvectors[:, -1]) / np.linalg.norm(
        sweep_weights
    )
    expect(page.locator("li[data-mark=component]")).to_contain_text(f"cosine is {cosine:.4f}")
    below_bound_count = (r.abs().sum() - 1 - sweep_weights.abs() > 1e-9).sum()
    expect(page.locator("li[data-mark=sum]")).to_contain_text(
        f"{below_bound_count} of" if below_bound_count else "exactly"
    )


def test_simulation_values_match_python(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Why it works"))
    verdicts = []
    for name, settings in KINDS.items():
        click_button(page, name)
        assert_matches_python(page, settings)
        verdicts.append(page.locator(".urmc-verdict b").text_content().split()[1])
    assert verdicts == ["and", "and", "beats", "loses", "loses", "and"]

    click_button(page, "one quality")
    page.get_by_role("slider", name="Independence").press("End")
    expect(page.locator(".urmc-verdict b")).to_contain_text("URMC loses")

    slider_values = {"noise": 0.7, "useless": 3, "redundant": 2, "independent": 0.35, "outliers": 9}
    for key, value in slider_values.items():
        page.get_by_role("slider", name=SLIDERS[key][0]).fill(str(value))
    assert_matches_python(page, slider_values)


def test_resampling_keeps_the_preset_and_state_persists_across_stages(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Why it works"))
    click_button(page, "useless columns")
    first_weights = read_bar_weights(page)
    click_button(page, "Another sample")
    second_weights = read_bar_weights(page)
    assert second_weights != first_weights
    assert min(second_weights[:6]) > max(second_weights[6:])
    open_stage(page, "Data")
    open_stage(page, "Why it works")
    assert read_bar_weights(page) == second_weights
