import gzip
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.rpc_client import RequestError, collect_responses, send_request
from tests.samples import generate_table
from urmc_widgets.cli import main
from urmc_widgets.steps.timeline import Timeline
from urmc_widgets.widgets import download
from urmc_widgets.widgets.panels import analysis_service, precomputed
from urmc_widgets.widgets.panels.precomputed import precompute_panels


@pytest.fixture
def explorer():
    # The sweep order, by which the view indexes attributes, then differs from the column order.
    data = urmc.datasets.load("eight_countries")[["Tub", "IMR", "LEB", "GDP"]]
    explorer = urmc.explore(data.assign(official_rank=range(8)), order="strongest")
    assert list(explorer.ranking.trace.attributes) != explorer.ranking.weights.index.tolist()
    return explorer


def request_stability(explorer, resamples=None, selected=()):
    return send_request(explorer, "get_stability", resamples=resamples, selected=list(selected))


def request_comparison(explorer, reference=None):
    return send_request(explorer, "get_comparison", reference=reference, selected=[])


def test_the_panel_has_the_verdict_and_the_intervals(explorer):
    panel, result = request_stability(explorer), urmc.stability(explorer.ranking)
    assert " ".join([panel["headline"], *panel["sentences"]]) == result.verdict
    actual = pd.DataFrame(panel["data"]["objects"]).set_index("label").loc[result.ranks.index]
    for column in ("rank", "low", "high", "resampled_low", "resampled_high"):
        assert actual[column].tolist() == result.ranks[column].tolist()
    for chart in panel["charts"]:
        assert set(dict(chart["columns"])) <= set(panel["data"][chart["data"]][0])


@pytest.mark.parametrize("data", ["weights", "leave_outs"])
def test_each_row_has_the_pole_index_of_its_attribute(explorer, data):
    pole_indices = {name: index for index, name in enumerate(explorer.ranking.trace.attributes)}
    assert {
        row["name"]: row["attribute"] for row in request_stability(explorer)["data"][data]
    } == pole_indices


def test_stability_is_cached_per_ranking_and_reports_progress(explorer, monkeypatch):
    monkeypatch.setattr(analysis_service, "_PROGRESS_INTERVAL_SECONDS", 0)

    def collect_fractions():
        *updates, _ = collect_responses(explorer, "get_stability", resamples=None, selected=[])
        return [message["progress"]["fraction"] for message, _ in updates]

    fractions = collect_fractions()
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert not collect_fractions()
    send_request(explorer, "flip_ranking")
    assert collect_fractions()


def test_slow_stability_analysis_requires_a_resample_count():
    table = generate_table(500, 100, missing_fraction=0.05)
    assert "charts" in request_stability(urmc.explore(table.iloc[:, :8], correlation="spearman"))
    explorer = urmc.explore(table, correlation="spearman")
    assert [count for count, _ in request_stability(explorer)["resampleOptions"]] == [100, 1000]
    assert "2 resamples" in " ".join(request_stability(explorer, 2)["sentences"])
    assert "charts" in request_stability(explorer)


def test_a_selected_object_is_added_to_a_partial_panel():
    explorer = urmc.explore(generate_table(2500, 3))
    panel = request_stability(explorer, 20)
    included_indices = {row["object"] for row in panel["data"]["objects"]}
    assert panel["partial"]
    assert included_indices.issuperset(explorer.ranking.best_first[:10])
    absent_index = min(set(range(2500)) - included_indices)
    assert absent_index in {
        row["object"] for row in request_stability(explorer, 20, [absent_index])["data"]["objects"]
    }


def test_advice_contains_no_keyword_arguments():
    explorer = urmc.explore(np.random.default_rng(2).normal(size=(40, 9)))
    for panel in (
        request_stability(explorer),
        precompute_panels(Timeline(explorer.ranking))["stability"],
    ):
        (advice,) = [chart["sentence"] for chart in panel["charts"] if chart["data"] == "orders"]
        assert "every order gives one ranking" in advice
        assert "=" not in advice


def test_the_comparison_panel_has_other_methods_and_a_reference_column(explorer):
    panel, expected = request_comparison(explorer), urmc.compare(explorer.ranking)
    assert panel["references"] == ["official_rank"]
    assert "inherit URMC's signs" in panel["headline"]
    orders = [float(row[1]) for row in panel["summary"]["rows"]]
    assert orders == pytest.approx(expected.agreement["orders"].tolist(), abs=5e-4)
    assert {row["label"]: row["y_pca"] for row in panel["data"]["objects"]} == dict(
        expected.ranks["pca"]
    )
    panel = request_comparison(explorer, ["official_rank", "ranks"])
    assert panel["summary"]["rows"][0][0] == "The reference"
    assert panel["charts"][0]["signals"]["method"] == "reference"
    assert all(row["y_reference"] == row["object"] + 1 for row in panel["data"]["objects"])
    send_request(explorer, "set_attributes_enabled", attributes=["official_rank"], on=True)
    assert len(request_comparison(explorer, ["official_rank", "ranks"])["charts"]) == 6


def test_precomputed_panels_match_live_ones_are_small_and_omit_private_names(explorer):
    panels = json.loads(json.dumps(precompute_panels(Timeline(explorer.ranking))))
    assert panels["stability"] == request_stability(explorer)
    assert {**panels["comparison"], "references": ["official_rank"]} == request_comparison(explorer)
    assert "official_rank" not in json.dumps(panels)
    countries = precompute_panels(Timeline(urmc.rank(urmc.datasets.load("countries"))))
    assert len(gzip.compress(json.dumps(countries).encode())) < 20_000


def test_precomputed_panels_report_a_table_that_is_too_large(explorer, monkeypatch):
    monkeypatch.setattr(precomputed, "_MAX_STABILITY_SECONDS", 0)
    monkeypatch.setattr(precomputed, "_MAX_COMPARISON_CELLS", 0)
    for panel in precompute_panels(Timeline(explorer.ranking)).values():
        assert "too large" in panel["error"]


def test_no_analysis_in_the_widget_imports_altair():
    code = """
import sys, urmc_widgets as urmc
from urmc_widgets.steps.timeline import Timeline
from urmc_widgets.widgets.panels.precomputed import precompute_panels
precompute_panels(Timeline(urmc.explore(urmc.datasets.load("eight_countries")).ranking))
print(sorted({"altair", "scipy", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["[]"]


@pytest.mark.parametrize(
    "data",
    [
        {"a": [1, 2, 3], "b": [1, 3, 2]},
        {"a": [1, 2, 1, 2], "b": [1, 1, 2, 2]},
        {"a": [1, 2, None, None, 5], "b": [None, None, 2, 3, 1], "c": [1, None, 3, None, None]},
    ],
    ids=["smallest", "all tied", "mostly missing"],
)
def test_degenerate_tables_get_a_result_or_an_error_message(data):
    explorer = urmc.explore(data)
    assert request_stability(explorer)["headline"]
    if explorer.ranking.weights.any():
        assert request_comparison(explorer)["headline"]
    else:
        with pytest.raises(RequestError, match="Every weight is 0"):
            request_comparison(explorer)


def test_the_csv_chunks_equal_the_command_line_output(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_CHUNK_BYTES", 50)
    data = pd.DataFrame({"who": ["=1+1", "Åsa", "@x", "d"], "a": [1, 2, 3, 5], "b": [2, 1, 5, 7]})
    data.to_csv(source := tmp_path / "in.csv", index=False)
    assert main(["rank", str(source), "-o", str(tmp_path / "out.csv")]) == 0
    responses = collect_responses(urmc.explore(source), "export_csv")
    chunks = [buffers[0] for _, buffers in responses if buffers]
    assert len(chunks) > 1
    assert b"".join(chunks) == (tmp_path / "out.csv").read_bytes()
    assert b"'=1+1" in b"".join(chunks)
    assert responses[-1][0]["result"] == sum(map(len, chunks))
