from collections import Counter

import numpy as np
import pandas as pd
import pytest

import urmc_widgets as urmc
from tests.note_helpers import extract_values
from urmc_widgets.ranking.diagnostics import correlation_checks, runner

COUNTRIES = urmc.datasets.load("countries").drop(columns="Region")
LOG_COUNTRIES = COUNTRIES.assign(Income=np.log(COUNTRIES["Income"]))


def simulate_table(seed=0, **settings):
    return urmc.datasets.simulate(seed=seed, **settings).data


def verify_single_finding(ranking, kind):
    """Return the ranking's only finding, after asserting that each remedy leaves no findings.

    Weak or redundant attributes often make the column order matter too, so that kind is separate.
    """

    def get_findings(ranking):
        return [
            item for item in ranking.findings if item.kind == kind or item.kind != "column_order"
        ]

    (finding,) = get_findings(ranking)
    assert finding.kind == kind
    assert finding.remedies
    for remedy in finding.remedies:
        assert get_findings(ranking.rerank(**remedy)) == []
    return finding


def test_well_formed_tables_have_no_findings():
    tables = [urmc.datasets.load("eight_countries"), urmc.datasets.load("cars"), LOG_COUNTRIES]
    for seed in range(5):
        tables += [simulate_table(seed, noise=noise) for noise in (0.05, 0.2, 0.5, 1)]
        tables += [
            simulate_table(seed, useless=8),
            simulate_table(seed, objects=40, attributes=3, noise=0.5),
        ]
    assert [urmc.rank(table).findings for table in tables] == [()] * len(tables)


def generate_correlated_table(correlations):
    """Return 200 rows with exactly these correlations."""
    noise = np.random.default_rng(0).normal(size=(200, len(correlations)))
    basis = np.linalg.qr(noise - noise.mean(axis=0))[0]
    return pd.DataFrame(1 + basis @ np.linalg.cholesky(correlations).T).add_prefix("x")


@pytest.mark.parametrize("signs", [[1, 1, 1], [1, -1, -1]])
@pytest.mark.parametrize("options", [{}, {"higher_is_better": "x0"}])
def test_a_weight_that_a_negligible_correlation_cancels_is_reported(signs, options):
    correlations = np.array([[1, 0.68, -0.009], [0.68, 1, 0.57], [-0.009, 0.57, 1]])
    ranking = urmc.rank(generate_correlated_table(correlations * np.outer(signs, signs)), **options)
    finding = verify_single_finding(ranking, "column_order")
    corrected = ranking.rerank(**finding.remedies[0])
    assert finding.attributes == ("x1",)
    assert extract_values(finding.message.replace("−", "-"))[:2] == [
        1.25 * signs[1],
        0.11 * signs[1],
    ]
    assert np.sign(corrected.weights).tolist() == signs


def test_skewness_criterion_matches_pandas():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 1)) + rng.normal(size=(60, 40))).mask(
        rng.random((60, 40)) < 0.05
    )
    table = np.exp(0.45 * table) * np.where(np.arange(40) % 4, 1, -1)
    expected_names = table.columns[(table.skew().abs() > 2) & (table.kurt() > 3.5)].tolist()
    actual_names = [name for finding in urmc.rank(table).findings for name in finding.attributes]
    assert 3 < len(expected_names) < 37
    assert sorted(actual_names) == expected_names


def test_skewed_column_has_three_remedies():
    finding = verify_single_finding(urmc.rank(COUNTRIES), "skewed")
    assert finding.remedies == [
        {"transform": {"Income": "log"}},
        {"outliers": "cap"},
        {"normalize": "rank"},
    ]
    description = finding.remedies[0].words
    assert extract_values(description, [*COUNTRIES, "logarithm"]) == ["logarithm", "Income"]
    assert str(finding).splitlines()[1] == f"  {description}: transform={{'Income': 'log'}}"


def test_leading_noise_column_is_reported_whenever_it_changes_the_signs():
    kind_counts = Counter()
    for seed in range(40):
        noise = np.random.default_rng(seed).normal(50, 10, len(LOG_COUNTRIES))
        ranking = urmc.rank(
            LOG_COUNTRIES.assign(noise=noise)[["noise", *LOG_COUNTRIES]], others="keep"
        )
        if np.sign(ranking.weights[1:]).tolist() == [1, 1, -1]:
            assert {finding.kind for finding in ranking.findings} <= {"column_order"}
            continue
        finding = verify_single_finding(ranking, ranking.findings[0].kind)
        corrected = ranking.rerank(**finding.remedies[0])
        assert np.sign(corrected.weights[LOG_COUNTRIES.columns]).tolist() == [1, 1, -1]
        kind_counts[finding.kind] += 1
    assert kind_counts.keys() == {"wrong_sides", "weak_first"}


def test_stated_directions_are_not_reported_as_sign_conflicts():
    assert urmc.rank(LOG_COUNTRIES, others="higher").findings == ()


def test_independent_attributes_are_reported_with_a_remedy_that_sets_directions():
    rankings = [urmc.rank(simulate_table(seed, independent=1.0)) for seed in range(20)]
    rankings_with_findings = [
        ranking
        for ranking in rankings
        if {item.kind for item in ranking.findings} - {"column_order"}
    ]
    assert len(rankings_with_findings) >= 18
    for ranking in rankings_with_findings:
        finding, *other_findings = ranking.findings
        assert finding.kind == "no_common_factor"
        assert {other.kind for other in other_findings} <= {"column_order"}
        assert (ranking.rerank(**finding.remedies[0]).weights >= 0).all()


def test_common_factor_masked_by_skew_is_not_reported_as_absent():
    body = np.append(np.geomspace(0.02, 5_000, 25), [9_400, 11_700, 30_000])
    brain = np.append(body[:25] ** 0.75, [7, 5, 15])
    ranking = urmc.rank({"body": body, "brain": brain}, outliers="keep")
    assert abs(ranking.correlations.iloc[0, 1]) < 0.2
    assert {finding.kind for finding in ranking.findings} <= {"outlier", "skewed"}


@pytest.mark.parametrize("column_index", [0, 2, 4])
@pytest.mark.parametrize(
    "combine", [np.sum, lambda values, axis: np.prod(values, axis=axis) ** 0.25]
)
def test_composite_column_is_distinguished_from_its_components(combine, column_index):
    table = simulate_table(attributes=4)
    table.insert(column_index, "overall", combine(table.to_numpy(), axis=1))
    ranking = urmc.rank(table, attributes=table.columns)
    assert verify_single_finding(ranking, "combination").attributes == ("overall",)


def test_redundant_group_with_most_of_the_weight_is_reported():
    table = simulate_table(attributes=3)
    rng = np.random.default_rng(1)
    size = rng.uniform(10, 100, len(table))
    counts = {f"count {k}": size * k * rng.uniform(0.9, 1.1, len(table)) for k in range(1, 6)}
    finding = verify_single_finding(urmc.rank(table.assign(**counts)), "repeats")
    assert finding.attributes == tuple(counts)
    *other_names, kept_name = finding.remedies[0]["attributes"]
    assert (other_names, kept_name in counts) == ([*table], True)


def test_redundancy_remedy_keeps_the_most_representative_attribute():
    table = simulate_table(attributes=3)
    size, *errors = np.random.default_rng(1).normal(100, 10, (6, len(table)))
    counts = {f"count {k}": size + 0.3 * error for k, error in enumerate(errors)}
    finding = verify_single_finding(urmc.rank(table.assign(**counts, size=size)), "repeats")
    assert finding.remedies == [{"attributes": [*table, "size"]}]


def test_attribute_kept_by_one_finding_is_not_dropped_by_the_next():
    table = simulate_table(attributes=3)
    size, *errors = np.random.default_rng(1).normal(100, 10, (5, len(table)))
    parts = {f"part {k}": size + 0.3 * error for k, error in enumerate(errors)}
    full_table = table.assign(**parts, composite=sum(parts.values()))
    ranking = urmc.rank(full_table, attributes=full_table.columns)
    assert correlation_checks.check_linear_combination(ranking.run).attributes == ("composite",)
    assert verify_single_finding(ranking, "repeats").remedies == [
        {"attributes": [*table, "composite"]}
    ]
    assert "combination" not in [finding.kind for finding in ranking.findings]


def test_dropping_the_first_attribute_does_not_flip_the_other_weights():
    table = simulate_table(attributes=4)
    table.insert(0, "overall", table.sum(axis=1))
    table["Measure 1"] = 200 - table["Measure 1"]
    ranking = urmc.rank(table, attributes=table.columns)
    corrected = ranking.rerank(**verify_single_finding(ranking, "combination").remedies[0])
    assert corrected.scores.corr(ranking.scores) > 0.99


def test_remedy_includes_the_option_for_the_question_that_it_would_raise():
    table = simulate_table(attributes=4)
    table.insert(0, "overall", table.sum(axis=1))
    table["Measure 1"] = 200 - table["Measure 1"]
    ranking = urmc.rank(
        table, attributes=table.columns, order="strongest", higher_is_better="Measure 2"
    )
    (remedy,) = verify_single_finding(ranking, "combination").remedies
    assert remedy["others"] == "follow"
    assert ranking.rerank(**remedy).scores.corr(ranking.scores) > 0.99


def test_majority_of_unranked_rows_is_reported():
    table = simulate_table()
    table.iloc[40:, :3] = np.nan
    ranking = urmc.rank(table, attributes=table.columns)
    assert len(verify_single_finding(ranking, "unranked").remedies) == 2


def test_remedies_verified_on_a_sample_work_on_the_full_table(monkeypatch):
    monkeypatch.setattr(runner, "MAX_TRIAL_OBJECTS", 100)
    assert len(verify_single_finding(urmc.rank(COUNTRIES), "skewed").remedies) == 3


def test_findings_are_immutable_and_name_no_excluded_column():
    ranking = urmc.rank(COUNTRIES.assign(diagnosis="flu", total=COUNTRIES.rank().sum(axis=1)))
    original_messages = list(map(str, ranking.findings))
    ranking.findings[-1].remedies[0]["transform"].clear()
    assert list(map(str, ranking.findings)) == original_messages
    assert "diagnosis" not in "".join(original_messages)


def test_aggregate_row_in_a_frame_is_reported_and_can_be_excluded():
    table = LOG_COUNTRIES.copy()
    table.loc["World"] = table.mean()
    ranking = urmc.rank(table)
    assert verify_single_finding(ranking, "aggregates").remedies == [{"exclude": ["World"]}]
    assert ranking.rerank(exclude=["World"]).scores.equals(urmc.rank(LOG_COUNTRIES).scores)
