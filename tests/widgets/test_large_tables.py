import gzip
import json
from contextlib import nullcontext

import numpy as np
import pytest

import urmc_widgets as urmc
from tests.rpc_client import send_request
from tests.samples import compute_ranks_after, generate_table


def decode_payload(packed):
    body = gzip.decompress(packed)
    offset = 4 + int.from_bytes(body[:4], "little")
    header = json.loads(body[4:offset])
    numbers = np.frombuffer(body, "<f8", offset=offset)
    arrays = np.split(numbers, np.cumsum(list(header["arrays"].values()))[:-1])
    return header["plain"] | dict(zip(header["arrays"], arrays, strict=True))


def assert_full_table_ranks(packed, ranking):
    excerpt = decode_payload(packed)
    positions = excerpt["positions"].astype(int)
    ranks_by_step = excerpt["ranks"].reshape(len(excerpt["steps"]), -1)
    for step, ranks in zip(excerpt["steps"], ranks_by_step, strict=True):
        expected = compute_ranks_after(ranking, step)
        np.testing.assert_array_equal(ranks, expected.iloc[positions])
        assert np.sort(ranks)[:8].tolist() == expected.nsmallest(8).tolist()
        assert np.sort(-ranks)[:4].tolist() == (-expected.nlargest(4)).tolist()
    return excerpt


@pytest.fixture(scope="module")
def ranking():
    return urmc.rank(generate_table(15_000, 13, missing_fraction=0.1))


def test_an_excerpt_has_both_ends_with_their_full_table_ranks(ranking):
    excerpt = assert_full_table_ranks(urmc.explore(ranking)._objects, ranking)
    assert len(excerpt["labels"]) < 2000
    assert (excerpt["steps"][0], excerpt["steps"][-1]) == (0, 78)


def test_other_steps_and_objects_are_sent_on_demand(ranking):
    explorer = urmc.explore(ranking)
    initial_excerpt = decode_payload(explorer._objects)
    absent_label = next(
        label for label in ranking.table.index[7000:] if label not in initial_excerpt["labels"]
    )
    assert 5 not in initial_excerpt["steps"]
    explorer.step, explorer.selected = 5, absent_label
    step_excerpt = assert_full_table_ranks(explorer._step_excerpt, ranking)
    assert step_excerpt["steps"] == [5]
    assert absent_label in step_excerpt["labels"]
    assert absent_label in assert_full_table_ranks(explorer._objects, ranking)["labels"]


def test_search_and_pagination_cover_the_full_table(ranking):
    explorer = urmc.explore(ranking)
    best_match = send_request(explorer, "search_objects", text="OBJECT 777")["matches"][0]
    assert best_match == {"position": 777, "label": "object 777", "rank": ranking.ranks.iloc[777]}
    query = {"text": "", "descending": False, "start": 7000, "count": 12, "target": None}
    page = send_request(explorer, "get_page", key="rank", **query)
    assert page["total"] == 15_000
    assert [row["label"] for row in page["rows"]] == ranking.table.index[7000:7012].tolist()
    target_page = send_request(
        explorer, "get_page", key="rank", **query | {"target": page["rows"][0]["position"]}
    )
    assert (target_page["start"], target_page["rows"][4]) == (6996, page["rows"][0])
    page = send_request(
        explorer, "get_page", key=2, **query | {"text": "t 1", "descending": True, "start": 0}
    )
    values = ranking.values["attribute 3"].filter(like="t 1")
    assert page["total"] == len(values)
    assert [row["values"][2] for row in page["rows"]] == values.nlargest(12).tolist()


@pytest.mark.parametrize(
    ("shape", "is_full_table"),
    [((1_000_000, 10), False), ((3000, 300), False), ((350, 300), True), ((3000, 49), True)],
)
def test_state_and_page_stay_within_their_limits(shape, is_full_table, tmp_path):
    explorer = urmc.explore(np.random.default_rng(1).normal(size=shape))
    state = explorer.get_state().values()
    assert sum(len(value) for value in state if isinstance(value, bytes | str)) < 2_000_000
    with nullcontext() if is_full_table else pytest.warns(UserWarning, match=f"{shape[0]:,}"):
        explorer.save_html(tmp_path / "page.html", analyses=False)
    # A page embeds the full table twice: as the view's payload, and as a CSV download.
    assert (tmp_path / "page.html").stat().st_size < (4_200_000 if is_full_table else 2_500_000)
    explorer.close()
