import gc
import subprocess
import sys
import weakref

import ipywidgets
import pytest

import urmc_widgets as urmc
from tests.export_helpers import PRIVATE_STRINGS, decode_embedded_data, write_private_file
from tests.rpc_client import edit_cell, send_request
from urmc_widgets.bundle import read_bundle_file
from urmc_widgets.widgets.host.assets import open_asset


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    ipywidgets.Widget.close_all()


@pytest.fixture
def ranking():
    return urmc.rank(urmc.datasets.load("eight_countries"))


@pytest.fixture
def save_page(tmp_path):
    def save_page(widget):
        widget.save_html(tmp_path / "page.html")
        return (tmp_path / "page.html").read_text(encoding="utf-8")

    return save_page


@pytest.fixture
def capture_outputs(monkeypatch):
    def capture_outputs(widget):
        published = []
        monkeypatch.setattr(
            "urmc_widgets.widgets.host.fallback_output.publish_display_data",
            lambda data, *_, **__: published.append(data),
        )
        widget._ipython_display_()
        return published

    return capture_outputs


def get_open_widget_ids():
    return set(ipywidgets.Widget.get_manager_state()["state"])


def test_the_papers_example_is_at_most_600_kb(ranking, save_page):
    assert len(save_page(urmc.explore(ranking)).encode()) <= 600_000


def test_a_page_contains_no_excluded_data(tmp_path, save_page, ranking):
    urmc.explore(ranking)
    explorer = urmc.explore(write_private_file(tmp_path))
    published_text = decode_embedded_data(save_page(explorer)) + repr(explorer)
    assert "Ward 5" in published_text
    assert [
        secret
        for secret in [*PRIVATE_STRINGS, str(tmp_path), "Finland"]
        if secret in published_text
    ] == []


def test_poles_publish_no_object(ranking, save_page, capture_outputs):
    poles = urmc.Poles(ranking)
    published_text = (
        decode_embedded_data(save_page(poles)) + repr(poles) + str(capture_outputs(poles))
    )
    assert "GDP" in published_text
    assert "Finland" not in published_text


def test_a_failed_write_preserves_the_existing_page(ranking, save_page, tmp_path, monkeypatch):
    def raise_disk_full(_):
        raise OSError("No space left on device")

    previous_html = save_page(urmc.explore(ranking))
    monkeypatch.setattr("os.fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        save_page(urmc.Poles(ranking))
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [previous_html]


@pytest.mark.parametrize("path", [None, 3, "", b"page.html", ["page.html"]])
def test_save_html_rejects_a_non_path(ranking, path):
    with pytest.raises(urmc.InputError, match="must be a path"):
        urmc.explore(ranking).save_html(path)


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize("mime_type", ["text/plain", "text/html"])
def test_each_mime_type_contains_the_summary_once(ranking, capture_outputs, mime_type, is_closed):
    explorer = urmc.explore(ranking)
    if is_closed:
        explorer.close()
    text = "".join(output[mime_type] for output in capture_outputs(explorer))
    assert (text.count("Finland"), text.count("+1.90")) == (1, 1)


def test_the_summary_of_a_what_if_has_code_and_no_excluded_data(
    tmp_path, capture_outputs, save_page
):
    explorer = urmc.explore(write_private_file(tmp_path))
    assert "urmc.rank" not in str(capture_outputs(explorer))
    send_request(explorer, "filter_range", column="Patient id", low="90210418", high="")
    edit_cell(explorer, 0, "Beds", "3")
    send_request(explorer, "flip_ranking")
    summary_output = capture_outputs(explorer)[-1]
    assert explorer.ranking.rewards in summary_output["text/plain"]
    assert "urmc.rank" in summary_output["text/plain"]
    published_text = str(summary_output) + decode_embedded_data(save_page(explorer))
    assert [
        secret
        for secret in [*PRIVATE_STRINGS, "90210418", str(tmp_path)]
        if secret in published_text
    ] == []


def test_the_repr_describes_the_ranking(ranking):
    assert repr(urmc.explore(ranking)) == "<Explorer: URMC ranking of 8 objects by 4 attributes>"


@pytest.mark.parametrize("options", [{}, {"layout": {"width": "50%"}}])
def test_closing_frees_the_widget_and_its_layout(ranking, options):
    open_asset()
    initial_ids = get_open_widget_ids()
    explorer = urmc.Explorer(ranking, **options)
    references = [weakref.ref(explorer), weakref.ref(explorer.layout)]
    explorer.close()
    del explorer
    gc.collect()
    assert [reference() for reference in references] == [None, None]
    assert get_open_widget_ids() == initial_ids


def test_closing_does_not_close_a_user_supplied_layout(ranking):
    layout = ipywidgets.Layout(width="50%")
    urmc.Poles(ranking, layout=layout).close()
    assert layout.model_id in get_open_widget_ids()


def test_a_closed_asset_reopens_with_the_same_id(ranking):
    asset_reference = urmc.Poles(ranking)._asset
    ipywidgets.Widget.close_all()
    assert urmc.Poles(ranking)._asset == asset_reference
    assert asset_reference.removeprefix("anywidget:") in get_open_widget_ids()


def test_only_the_asset_contains_the_view_bundle(ranking):
    state = urmc.explore(ranking).get_state()
    assert len(state["_esm"]) < 8500
    assert read_bundle_file("view.js.gz") not in state.values()


def test_creating_and_saving_a_widget_does_not_import_altair(tmp_path):
    script = (
        "import sys, urmc_widgets as urmc\n"
        "urmc.explore(urmc.datasets.load('eight_countries')).save_html(sys.argv[1])\n"
        "assert 'altair' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "page.html"], check=True)
