"""Widgets in JupyterLab across changes to other cells, kernel restarts and page reloads."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import READY_SELECTOR
from tests.browser.jupyter import (
    KERNEL_EXPRESSION,
    PANEL_EXPRESSION,
    SAVE_WIDGET_STATE_COMMAND,
    Notebook,
)
from tests.export_helpers import EDGE_CASE_NAMES, decode_embedded_data
from urmc_widgets.publish.notebook_cleaning import clean_notebook

SETUP_CODE = "import ipywidgets, urmc_widgets as urmc; data = urmc.datasets.load('eight_countries')"
FIRST_WIDGET_CODE = "first = urmc.explore(data, step=1); first"
SECOND_WIDGET_CODE = "second = urmc.Poles(data, step=2); second"


def assert_connected(nb, variable_name, steps, step_delta=1):
    """Assert that the widgets are at `steps`, and the last one syncs with `variable_name`."""
    widgets = nb.page.locator(READY_SELECTOR)
    expect(widgets).to_have_count(len(steps))
    for widget, step in zip(widgets.all(), steps, strict=True):
        expect(widget).to_have_attribute("data-step", str(step))
    widgets.last.get_by_role(
        "button", name="Next step" if step_delta > 0 else "Previous step"
    ).click()
    nb.wait_for_value(f"{variable_name}.step", steps[-1] + step_delta)
    nb.run(f"{variable_name}.step -= {step_delta}")
    expect(widgets.last).to_have_attribute("data-step", str(steps[-1]))
    expect(nb.page.locator(".urmc-fallback")).to_have_count(0)


def set_cell_source(nb, index, source):
    nb.page.evaluate(
        f"({PANEL_EXPRESSION}).model.cells.get({index}).sharedModel.setSource({source!r})"
    )


def reopen_with_new_kernel(nb):
    """Close the notebook without saving it, shut its kernel down and open it in the same page."""
    nb.page.evaluate(f"""async () => {{
        const panel = {PANEL_EXPRESSION}, shutdown = panel.sessionContext.session.shutdown();
        panel.dispose();
        await shutdown;
    }}""")
    nb.run_command("docmanager:open", path=nb.path.name)
    nb.wait_for_kernel()


def test_widgets_work_after_clearing_cells_closing_the_asset_and_close_all(notebook):
    nb = notebook(SETUP_CODE, FIRST_WIDGET_CODE, SECOND_WIDGET_CODE, widget_count=2)
    nb.select_cell(1)
    nb.run_command("notebook:clear-cell-output")
    assert_connected(nb, "second", [2])

    # The reloaded page must request the bundle from the kernel, like a host that isolates outputs.
    nb.run("urmc.widgets.host.assets.open_asset().close()")
    nb.reload()
    assert_connected(nb, "second", [2])
    nb.run_cell(1)
    assert_connected(nb, "second", [1, 2])

    # Reopening the notebook in the same page creates new models with the same ids.
    nb.save()
    nb.run_command("application:close")
    nb.run_command("docmanager:open", path=nb.path.name)
    nb.wait_for_kernel()
    assert_connected(nb, "second", [1, 2])

    nb.run("ipywidgets.Widget.close_all()")
    expect(nb.page.locator(".urmc")).to_have_count(0)
    nb.run_cell(1)
    assert_connected(nb, "first", [1])


def test_closed_widget_elements_and_data_are_garbage_collected(notebook):
    nb = notebook(SETUP_CODE, FIRST_WIDGET_CODE)
    nb.page.evaluate(f"""async () => {{
        const {{ rendermime }} = {PANEL_EXPRESSION}.content;
        const mimeType = "application/vnd.jupyter.widget-view+json";
        const manager = await rendermime.createRenderer(mimeType)._manager.promise;
        const model = await manager.get_model({nb.evaluate_expression("first.model_id")!r});
        const root = document.querySelector(".urmc");
        const parts = [root, root.querySelector("[data-chart] svg"), model.get("_objects")];
        window.weakRefs = parts.map((part) => new WeakRef(part));
    }}""")
    nb.run("first.close()")
    # Vega retains the last element that it rendered, so render another widget.
    nb.run_cell(1)
    nb.run("pass")
    nb.page.wait_for_function("document.querySelector('.urmc[data-ready]') !== null")
    nb.page.request_gc()
    assert nb.page.evaluate("weakRefs.map((ref) => Boolean(ref.deref()))") == [False] * 3


def test_a_notebook_with_no_widget_state_shows_summaries_and_saves_only_current_charts(notebook):
    nb = notebook(
        SETUP_CODE, "from tests.export_helpers import *; urmc.explore(create_edge_case_table())"
    )
    assert len(json.dumps(nb.save())) < 20_000
    # The page that rendered the widget reopens the notebook with a new kernel.
    reopen_with_new_kernel(nb)
    summary = nb.page.locator(".urmc-fallback")
    expect(summary).to_be_visible()
    assert set(EDGE_CASE_NAMES) < set(summary.get_by_role("cell").all_text_contents())
    assert nb.page.evaluate("window.ran") is None

    assert_only_the_current_chart_is_saved(nb)


def assert_only_the_current_chart_is_saved(nb):
    """Check the saved state of a chart in `interact`, in a notebook that has no URMC widget."""
    set_cell_source(nb, 0, f"{SETUP_CODE}; name = 'PrivateFirst'")
    set_cell_source(
        nb,
        1,
        "@ipywidgets.interact(value=0)\n"
        "def draw(value):\n"
        "    return urmc.charts.weights(urmc.rank(data.rename(columns={'Tub': name})))",
    )
    nb.run_all(widget_count=0)
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    chart = nb.page.locator("[data-urmc-chart]")
    expect(chart).to_contain_text("PrivateFirst")
    nb.run("name = 'PrivateSecond'")
    nb.run_cell(1)
    expect(chart).to_contain_text("PrivateSecond")
    assert find_saved_private_columns(nb) == ["PrivateSecond"]

    # On default settings, a saved Output that is still displayed gets its current contents.
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    nb.run("name = 'PrivateThird'; draw.widget.children[0].value = 1")
    expect(chart).to_contain_text("PrivateThird")
    assert find_saved_private_columns(nb) == ["PrivateThird"]
    assert not clean_notebook(nb.path)

    # No cell runs in the new kernel, so only the saved state can start the pruning.
    reopen_with_new_kernel(nb)
    expect(chart).to_contain_text("PrivateThird")
    nb.run_command("notebook:clear-all-cell-outputs")
    assert "Private" not in json.dumps(nb.save()["metadata"])


def test_saved_state_plays_without_its_kernel_and_stores_the_bundle_once(notebook):
    nb = notebook(
        f"{SETUP_CODE}; data = data.rename(columns={{'Tub': 'PrivateTub'}})", FIRST_WIDGET_CODE
    )
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    nb.reload()
    assert find_saved_private_columns(nb) == ["PrivateTub"]
    # The data is in the output, so any tool that clears outputs removes it.
    assert "Private" not in decode_embedded_data(json.dumps(nb.save()["metadata"]))
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    # Restart with the page closed. An open page would drop its widgets and save without them.
    kernel_id = nb.page.evaluate(f"{KERNEL_EXPRESSION}.id")
    url = nb.page.url
    nb.page.goto("about:blank")
    nb.context.request.post(
        f"{nb.server.url}/api/kernels/{kernel_id}/restart?token={nb.server.token}"
    )
    nb.page.goto(url)
    nb.page.get_by_role("button", name="Next step").click()
    expect(nb.page.locator(READY_SELECTOR)).to_have_attribute("data-step", "2")
    nb.wait_for_kernel()
    # On default settings, JupyterLab itself would save the old widget's state unchanged.
    assert find_saved_private_columns(nb) == ["PrivateTub"]
    set_cell_source(nb, 0, f"{SETUP_CODE}; del data['Tub']")
    nb.run_all()
    assert_connected(nb, "first", [1])
    saved = nb.save()
    assert saved["metadata"]["widgets"]["application/vnd.jupyter.widget-state+json"]["state"] == {}
    assert "Private" not in json.dumps(saved)
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    assert json.dumps(nb.save()).count('["_bundle"]') == 1


def find_saved_private_columns(nb):
    """Save the notebook, and return the private column names in its outputs and metadata."""
    saved = nb.save()
    outputs = [cell["outputs"] for cell in saved["cells"]]
    decoded_text = decode_embedded_data(json.dumps([outputs, saved["metadata"]]))
    return sorted(set(re.findall(r"Private\w+", decoded_text)))


def test_saved_notebook_contains_only_displayed_widgets(notebook):
    nb = notebook(
        f"{SETUP_CODE}; from IPython.display import clear_output; columns = None\n"
        "def add_column(name): return data.assign(**{'Private' + name: data['GDP'] % 7})",
        "earlier = globals().get('w')\n"
        "w = urmc.explore(add_column('First'), attributes=columns); w",
        "never_displayed = urmc.explore(add_column('Unseen'))",
        "for name in ['Wiped', 'Last']: clear_output(); display(urmc.explore(add_column(name)))",
        "out = ipywidgets.Output()\nwith out: display(urmc.explore(add_column('Captured')))\n"
        "boxed = urmc.Poles(add_column('Boxed')); ipywidgets.VBox([boxed, out])",
        widget_count=4,
    )
    nb.run_command(SAVE_WIDGET_STATE_COMMAND)
    assert find_saved_private_columns(nb) == [
        "PrivateBoxed",
        "PrivateCaptured",
        "PrivateFirst",
        "PrivateLast",
    ]

    nb.run("columns = list(data)")
    nb.run_cell(1)
    # Queue the messages to `boxed`, as a busy kernel does.
    nb.run("queued = []; boxed.comm.on_msg(queued.append)")
    nb.select_cell(4)
    nb.run_command("notebook:clear-cell-output")
    nb.select_cell(3)
    nb.run_command("notebook:delete-cell")
    assert_connected(nb, "w", [6], step_delta=-1)
    assert find_saved_private_columns(nb) == []
    nb.run("for message in queued: boxed._handle_msg(message)")
    nb.reload()
    assert find_saved_private_columns(nb) == []

    # A widget that a variable still references keeps its state, and can be displayed again.
    set_cell_source(nb, 2, "earlier")
    nb.run_cell(2)
    nb.run_command("notebook:move-cell-down")
    assert_connected(nb, "earlier", [6, 10], step_delta=-1)
    assert find_saved_private_columns(nb) == ["PrivateFirst"]

    nb.restart_kernel()
    nb.select_cell(3)
    nb.run_command("notebook:clear-cell-output")
    nb.run_cell(0)
    nb.run("columns = list(data)")
    nb.run_cell(1)
    assert find_saved_private_columns(nb) == []


@pytest.fixture
def isolated_notebook(browser, lab):
    """A notebook in a new page, which has not loaded the bundle and can be monkeypatched."""
    with Notebook(browser, lab, [SETUP_CODE, ""]) as nb:
        yield nb.run_all(widget_count=0)


def test_widget_connects_after_an_init_timeout_and_updates_its_saved_summary(isolated_notebook):
    nb = isolated_notebook
    # anywidget gives a model 2 s to start. Make that timeout expire immediately.
    nb.page.evaluate("AbortSignal.timeout = ((real) => (ms) => real(ms === 2000 ? 0 : ms))"
                     "(AbortSignal.timeout.bind(AbortSignal)); null")  # fmt: skip
    set_cell_source(nb, 1, FIRST_WIDGET_CODE)
    nb.run_cell(1)
    assert_connected(nb, "first", [1])
    nb.errors[:] = [error for error in nb.errors if "Failed to initialize model" not in error]

    def read_saved_summary():
        nb.wait_for_value("first._fallback_output.is_stale", False)
        nb.run("pass")
        return {
            mime_type: "".join(text)
            for mime_type, text in nb.save()["cells"][1]["outputs"][1]["data"].items()
        }

    flip_button = nb.page.get_by_role("button", name="Turn it round")
    flip_button.click()
    nb.wait_for_value("float(first.ranking.weights['GDP']) < 0", True)
    for summary in read_saved_summary().values():
        assert re.search(r"rewards high LEB and IMR.*best=", summary, re.DOTALL)

    # The kernel cannot update the output directly after a reload.
    nb.reload()
    nb.run("first.ranking = urmc.rank(data)")
    expect(nb.page.locator("[data-rewards]")).to_contain_text("rewards high GDP")
    assert all("rewards high GDP" in summary for summary in read_saved_summary().values())
    expect(nb.page.locator(".urmc-fallback")).to_have_count(0)

    flip_button.click()
    expect(nb.page.locator("[data-rewards]")).to_contain_text("rewards high LEB")
    read_saved_summary()
    nb.restart_kernel()
    nb.reload(widget_count=0)
    expected_pattern = re.compile(r"rewards high LEB.*best=", re.DOTALL)
    expect(nb.page.locator(".urmc-fallback:visible")).to_contain_text(expected_pattern)
