"""In a kernel, a widget's state contains its data only while the widget is displayed."""

import gc
import weakref
from types import SimpleNamespace
from unittest.mock import Mock

import ipywidgets
import pytest
from IPython.core.formatters import DisplayFormatter

import urmc_widgets as urmc
from tests.export_helpers import decode_embedded_data
from tests.samples import load_eight_countries
from urmc_widgets.widgets.host import fallback_output


@pytest.fixture(autouse=True)
def shell(monkeypatch):
    # Only the attributes that JupyterLite's shell has too.
    shell = Mock(["kernel", "events", "display_pub"], display_formatter=DisplayFormatter())
    shell.kernel.get_parent.return_value = {"metadata": {"cellId": "first"}}
    monkeypatch.setattr("urmc_widgets.widgets.host.display_tracking.get_ipython", lambda: shell)
    monkeypatch.setattr("urmc_widgets.widgets.host.fallback_output.publish_display_data", Mock())
    yield shell
    ipywidgets.Widget.close_all()


def has_data(widget):
    return any(value for value in widget.get_state().values() if isinstance(value, bytes))


def rerun_cell(shell, cell_id):
    (callback,) = (call.args[1] for call in shell.events.register.call_args_list)
    callback(SimpleNamespace(cell_id=cell_id))


def test_data_is_withheld_until_display_and_after_its_last_cell_is_rerun(shell):
    explorer = urmc.explore(load_eight_countries())
    assert not has_data(explorer)
    explorer._ipython_display_()
    shell.kernel.get_parent.return_value = {"metadata": {"cellId": "second"}}
    explorer._ipython_display_()
    rerun_cell(shell, "first")
    assert has_data(explorer)
    rerun_cell(shell, "second")
    assert not has_data(explorer)


def test_a_batch_execution_stores_current_data_in_the_output_and_none_in_the_state(shell):
    def get_output_html():
        return fallback_output.publish_display_data.call_args.args[0]["text/html"]

    shell.kernel.get_parent.return_value = {"content": {"allow_stdin": False}}
    table = load_eight_countries()
    poles = urmc.Poles(table)
    poles._ipython_display_()
    assert not has_data(poles)
    assert '"Tub"' in decode_embedded_data(get_output_html())

    poles.ranking = urmc.rank(table.drop(columns="Tub"))
    shell.events.register.call_args.args[1]()
    assert "Tub" not in decode_embedded_data(get_output_html())

    # Voila executes cells in a batch, and then a browser connects.
    poles._route_message(poles, {"type": "shown"}, [])
    assert has_data(poles)
    assert f'data-urmc-data="{poles.model_id}">[]<' in get_output_html()


def test_data_follows_the_children_of_a_displayed_box(shell):
    first, second = urmc.Poles(load_eight_countries()), urmc.Poles(load_eight_countries())
    inner_box = ipywidgets.HBox([first])
    shell.display_formatter.format(ipywidgets.VBox([inner_box]))
    assert (has_data(first), has_data(second)) == (True, False)
    inner_box.children = [second]
    assert (has_data(first), has_data(second)) == (False, True)


def test_closing_a_displayed_widget_withholds_its_data_and_frees_it():
    explorer = urmc.explore(load_eight_countries())
    explorer._ipython_display_()
    explorer.close()
    assert explorer.get_state(["_timeline_data", "_objects"]) == {
        "_timeline_data": b"",
        "_objects": b"",
    }
    reference = weakref.ref(explorer)
    del explorer
    gc.collect()
    assert reference() is None
