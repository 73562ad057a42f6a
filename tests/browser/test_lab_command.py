"""End-to-end test of `urmc lab`."""

from uuid import uuid4

from playwright.sync_api import expect

from .harness import READY_SELECTOR, Tab
from .jupyter import KERNEL_EXPRESSION, PANEL_EXPRESSION, configure_jupyterlab, run_server


def test_lab_notebook_shows_a_question_with_no_traceback_and_no_stale_ranking(browser, tmp_path):
    path = tmp_path / "my café.csv"
    # With `range` first, its direction raises a question.
    path.write_text("car;range;noise\nAnt;300;7,5\nBee;450;6\nCat;500;6,5\n")
    configure_jupyterlab(tmp_path)
    token = uuid4().hex
    jupyter_arguments = [
        *["--no-browser", "--allow-root", "--ip", "127.0.0.1", f"--IdentityProvider.token={token}"],
        *["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"],
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    command = [
        "urmc_widgets",
        "lab",
        "my café.csv",
        "--lower-is-better",
        "range",
        *jupyter_arguments,
    ]
    with run_server(tmp_path, *command) as url, Tab(browser) as tab:
        page = tab.page
        page.goto(f"{url}/?token={token}")
        page.wait_for_function(f"{KERNEL_EXPRESSION}?.connectionStatus === 'connected'")
        page.evaluate(
            f"async () => {{ await jupyterapp.restored; await {KERNEL_EXPRESSION}.info }}"
        )
        page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
        view = page.locator(READY_SELECTOR)
        view.get_by_role("button", name="Turn the rest round too").click()
        expect(view.locator("[data-rewards]")).to_contain_text("low range")
        cells = page.evaluate(f"{PANEL_EXPRESSION}.model.toJSON().cells")
        # The only outputs are the widget and its summary, which both follow every change.
        output_types = [
            output["output_type"] for cell in cells for output in cell.get("outputs", [])
        ]
        assert output_types == ["display_data"] * 2
        page.close()
