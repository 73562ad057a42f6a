import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import vl_convert

import urmc_widgets as urmc
from urmc_widgets.analysis.movement import movement
from urmc_widgets.charts.theme import CSS_VARIABLE_PALETTE

NAMES = ["constructor", "a.b [usd]", "it's <b>$"]
LABELS = ["__proto__", "<img src=x>", "toString", "\x1b[2J"]
KINDS = [
    "explanation",
    "versus",
    "ranks",
    "spread",
    "weights",
    "variants",
    "orders",
    "leave_outs",
    "menu",
    "rpc",
    "movement",
]


def run_analyses(values, labels, names):
    ranking = urmc.rank(pd.DataFrame(values, labels, names))
    return {
        "explanation": ranking.explain(labels[0]),
        "versus": ranking.explain(labels[0], labels[1]),
        "stability": urmc.stability(ranking, resamples=20, orders=20),
        "comparison": urmc.compare(ranking),
        "movement": movement(ranking, ranking.rerank(lower_is_better=names[0], others="follow")),
    }


def build_chart(results, kind, **options):
    if kind in results:
        return results[kind].chart(**options)
    if kind in ("menu", "rpc"):
        return results["comparison"].chart(None if kind == "menu" else kind, **options)
    return results["stability"].chart(kind, **options)


def render_svg(spec):
    """Render `spec` as SVG, and return its height and the contents of its text elements."""
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(spec))
    return float(svg.get("height")), [node.text or "" for node in svg.iterfind(".//{*}text")]


@pytest.fixture(scope="module")
def special_text_results():
    values = np.random.default_rng(0).random((6, 3)) + np.arange(6)[:, None] / 4
    values[0, 1] = np.nan
    return run_analyses(values, [*LABELS[:3], "d", "e", "f"], NAMES)


@pytest.fixture(scope="module")
def large_results():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(5200, 1)) + rng.normal(size=(5200, 24))
    return run_analyses(
        values, [f"o{index}" for index in range(5200)], [f"a{index}" for index in range(24)]
    )


@pytest.mark.parametrize("kind", KINDS)
def test_user_text_appears_only_in_datasets_and_renders_verbatim(special_text_results, kind):
    spec = build_chart(special_text_results, kind, palette=CSS_VARIABLE_PALETTE).to_dict()
    spec_json = json.dumps({key: value for key, value in spec.items() if key != "datasets"})
    assert not [text for text in NAMES + LABELS if text in spec_json]
    assert "#" not in spec_json
    expected = {
        "spread": ["rank"],
        "orders": ["reversed"],
        "variants": ["min-max"],
        "menu": LABELS[1:3],
        "rpc": LABELS[1:3],
    }
    expected |= {"ranks": LABELS[:3], "movement": LABELS[:3]}
    texts = " ".join(render_svg(spec)[1])
    assert not [text for text in expected.get(kind, NAMES) if text not in texts]


@pytest.mark.parametrize(
    "kind", ["explanation", "ranks", "spread", "weights", "leave_outs", "menu", "movement"]
)
def test_large_table_charts_are_bounded_and_include_the_selected_object(large_results, kind):
    supports_selection = kind in ("ranks", "spread", "menu", "movement")
    chart = build_chart(large_results, kind, **({"selected": "o77"} if supports_selection else {}))
    height, texts = render_svg(chart.to_dict(validate=False))
    assert height <= 420
    data = pd.DataFrame(chart.datasets["lines"]) if kind == "movement" else chart.data
    assert len(data) <= 2001
    if supports_selection:
        assert data.loc[data["object"] == 77, "label"].tolist() == ["o77"]
        assert kind == "spread" or any(text.endswith("o77") for text in texts)


def test_waterfall_with_grouped_attributes_sums_to_the_score_difference(large_results):
    bars = large_results["versus"].chart().data
    assert bars["name"].tolist()[-2:] == ["11 others", "In all"]
    assert bars["stop"].tolist()[-2:] == pytest.approx([-large_results["versus"].gap] * 2)
    np.testing.assert_allclose(bars["start"][:-1], [0, *bars["stop"][:-2]], atol=1e-9)


def test_the_waterfall_marks_an_estimate(special_text_results):
    bars = special_text_results["explanation"].chart().data
    assert bars.loc[bars["estimated"], "name"].tolist() == [NAMES[1]]


@pytest.mark.parametrize(
    ("versus", "baseline_name"), [(None, "the average"), ("Finland", "Finland")]
)
def test_waterfall_names_the_subject_and_baseline(paper_ranking, versus, baseline_name):
    texts = render_svg(paper_ranking.explain("UK", versus=versus).chart().to_dict())[1]
    assert f"UK against {baseline_name}" in texts


def test_minimum_size_table_renders():
    results = run_analyses([[1, 1], [2, 3], [3, 4]], ["a", "b", "c"], ["x", "y"])
    assert "Without each attribute" in render_svg(build_chart(results, "leave_outs").to_dict())[1]


def test_repr_escapes_user_text_and_includes_rewards():
    results = run_analyses(np.arange(12.0).reshape(4, 3) ** [1, 2, 3], LABELS[::-1], NAMES)
    for name, result in results.items():
        html = result._repr_html_()
        assert "<img" not in html
        assert "<b>" not in html
        assert "&lt;" in html
        assert "\x1b" not in repr(result)
        assert name == "movement" or "This ranking rewards" in repr(result)


@pytest.mark.parametrize("export", [urmc.to_latex, urmc.to_markdown])
def test_every_table_of_every_result_exports(special_text_results, export):
    for result in special_text_results.values():
        for name, table in result.tables().items():
            lines = export(result, name).splitlines()
            assert len(lines) > len(table) > 0
            assert not any("<img" in line.replace("\\<", "") for line in lines)


def test_exported_table_contains_the_result_values(paper_ranking):
    result = urmc.stability(paper_ranking)
    cells = [cell.strip() for cell in urmc.to_markdown(result, "ranks", top=1).split("|")]
    low, high = result.ranks.loc["USA", ["low", "high"]]
    assert cells[cells.index("USA") :][:4] == ["USA", "1", f"{low:.0f}", f"{high:.0f}"]
    comparison = urmc.compare(paper_ranking, methods="pca")
    assert f"PCA & 8 & {comparison.agreement['orders'].item():.4f}" in urmc.to_latex(
        comparison, digits=4
    )


def test_export_never_overwrites_the_input_file(tmp_path):
    urmc.datasets.load("eight_countries").to_csv(path := tmp_path / "table.csv")
    ranking = urmc.rank(path)
    results = ranking.explain("UK"), urmc.movement(ranking, ranking), urmc.compare(ranking)
    for result in (*results, urmc.stability(ranking, resamples=2)):
        with pytest.raises(urmc.InputError):
            urmc.to_markdown(result, path=path)


def test_an_unknown_chart_gets_a_suggestion(special_text_results):
    with pytest.raises(urmc.InputError, match="Did you mean 'weights'"):
        special_text_results["stability"].chart("weight")
    with pytest.raises(urmc.InputError, match="Did you mean 'rpc'"):
        special_text_results["comparison"].chart("RPC")


@pytest.mark.parametrize("name", ["rank", "urmc", "moved"])
def test_labels_may_be_an_interval_index_named_like_a_result_column(name):
    labels = pd.interval_range(0, 4, name=name)
    ranking = urmc.rank(pd.DataFrame({"a": [1, 5, 3, 9], "b": [2, 4, 4, 8]}, labels))
    assert ranking.explain(labels[3]).subject.rank == 1
    movement_result = movement(ranking, ranking.rerank(lower_is_better="a", others="follow"))
    for result in (urmc.stability(ranking, resamples=10), urmc.compare(ranking), movement_result):
        assert "(3, 4]" in result._repr_html_()


def test_invalid_chart_arguments_raise_specific_errors(paper_ranking):
    with pytest.raises(urmc.InputError, match=r"ranking\.explain\(label\), not Ranking"):
        urmc.charts.waterfall(paper_ranking)
    with pytest.raises(urmc.InputError, match="palette="):
        paper_ranking.explain("UK").chart(palette="dark")
    with pytest.raises(urmc.InputError, match="Did you mean 'palette'"):
        paper_ranking.explain("UK").chart(palete=None)
