"""A JupyterLab server and notebook driver for the tests and the benchmarks."""

import ast
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from .harness import Tab

REPOSITORY_ROOT = Path(__file__).parents[2]
# These settings disable network access. All others keep their defaults.
JUPYTERLAB_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}
# These extensions slow every page load, and take no part in running or rendering a notebook.
DISABLED_EXTENSIONS = [
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/apputils-extension:splash",
    "@jupyterlab/audio-extension",
    "@jupyterlab/celltags-extension",
    "@jupyterlab/console-extension",
    "@jupyterlab/csvviewer-extension",
    "@jupyterlab/debugger-extension",
    "@jupyterlab/documentsearch-extension",
    "@jupyterlab/extensionmanager-extension",
    "@jupyterlab/fileeditor-extension",
    "@jupyterlab/help-extension",
    "@jupyterlab/htmlviewer-extension",
    "@jupyterlab/hub-extension",
    "@jupyterlab/imageviewer-extension",
    "@jupyterlab/inspector-extension",
    "@jupyterlab/launcher-extension",
    "@jupyterlab/lsp-extension",
    "@jupyterlab/markdownviewer-extension",
    "@jupyterlab/mermaid-extension",
    "@jupyterlab/metadataform-extension",
    "@jupyterlab/notebook-extension:export",
    "@jupyterlab/notebook-extension:language-server",
    "@jupyterlab/notebook-extension:tools",
    "@jupyterlab/pdf-extension",
    "@jupyterlab/pluginmanager-extension",
    "@jupyterlab/running-extension",
    "@jupyterlab/settingeditor-extension",
    "@jupyterlab/terminal-extension",
    "@jupyterlab/toc-extension",
    "@jupyterlab/tooltip-extension",
    "@jupyterlab/translation-extension:plugin",
    "@jupyterlab/video-extension",
    "@jupyterlab/workspaces-extension",
]
LAPTOP_VIEWPORT = {"width": 1440, "height": 800}
PANEL_EXPRESSION = "window.jupyterapp?.shell.currentWidget"
KERNEL_EXPRESSION = f"{PANEL_EXPRESSION}?.sessionContext?.session?.kernel"
SAVE_WIDGET_STATE_COMMAND = "@jupyter-widgets/jupyterlab-manager:saveWidgetState"


def write_notebook(path, cells):
    template = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}
        },
        "cells": [
            {**template, "id": f"cell-{i}", "source": source} for i, source in enumerate(cells)
        ],
    }
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def build_environment(directory):
    """Return an environment with Jupyter's files in `directory`, and the checkout on PYTHONPATH."""
    prefixes = (
        "JUPYTER_CONFIG JUPYTER_DATA JUPYTER_RUNTIME JUPYTERLAB_SETTINGS JUPYTERLAB_WORKSPACES"
    )
    inherited_paths = filter(None, [os.environ.get("PYTHONPATH")])
    return {
        **os.environ,
        **{f"{prefix}_DIR": str(directory / f".{prefix.lower()}") for prefix in prefixes.split()},
        "IPYTHONDIR": str(directory / ".ipython"),
        "PYTHONPATH": os.pathsep.join([str(REPOSITORY_ROOT), *inherited_paths]),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }


@contextmanager
def run_server(directory, *arguments):
    """Run `python -m *arguments --port=N` in `directory`, and yield its URL once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *arguments, f"--port={port}"]
    log_path = directory / f".server-{port}.log"
    with log_path.open("w") as output:
        server = subprocess.Popen(
            command, cwd=directory, env=build_environment(directory), stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while not _is_port_open(port):
            assert server.poll() is None, log_path.read_text()
            assert time.monotonic() < deadline, log_path.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _is_port_open(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@dataclass(frozen=True)
class Server:
    directory: Path
    url: str
    token: str
    route: str


def _reset_settings(directory):
    settings_directory = directory / ".jupyterlab_settings"
    shutil.rmtree(settings_directory, ignore_errors=True)
    for plugin, values in JUPYTERLAB_SETTINGS.items():
        path = settings_directory / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


def configure_jupyterlab(directory):
    """Write the settings and the page configuration of a server that runs in `directory`."""
    _reset_settings(directory)
    page_config = {
        "buildCheck": False,
        "disabledExtensions": dict.fromkeys(DISABLED_EXTENSIONS, True),
    }
    path = directory / ".jupyter_config/labconfig/page_config.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(page_config))


@contextmanager
def start_jupyterlab(app="jupyterlab"):
    """Start JupyterLab, or with app="notebook" Notebook 7, in a temporary directory."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory_name:
        directory, token = Path(directory_name), uuid4().hex
        configure_jupyterlab(directory)
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--IdentityProvider.token={token}",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        ]
        with run_server(directory, app, *options) as url:
            route = "lab/workspaces/{name}/tree" if app == "jupyterlab" else "notebooks"
            yield Server(directory, url, token, route)


class Notebook(Tab):
    """A new tab with a new notebook of `cells` and an idle kernel. No cell has run.

    With `cells=None`, the tab stays blank until `open_temporary` is called.
    """

    def __init__(self, browser, server, cells=None, **options):
        super().__init__(browser, **{"viewport": LAPTOP_VIEWPORT} | options)
        self.server = server
        if cells is not None:
            self._open_notebook(cells)

    def _open_notebook(self, cells):
        server = self.server
        self.path = write_notebook(server.directory / f"{uuid4().hex[:8]}.ipynb", cells)
        if self.page.url == "about:blank":
            route = server.route.format(name=self.path.stem)
            self.page.goto(f"{server.url}/{route}/{self.path.name}?token={server.token}")
        else:
            self.run_command("docmanager:open", path=self.path.name)
        self.wait_for_kernel()

    @contextmanager
    def open_temporary(self, cells, viewport=LAPTOP_VIEWPORT):
        """Open a new notebook with a new kernel. On exit, close both but not the page."""
        self.errors.clear()
        self.requests.clear()
        self.page.set_viewport_size(viewport)
        self._open_notebook(cells)
        try:
            yield self
        finally:
            self.page.evaluate(f"""async () => {{
                const panel = {PANEL_EXPRESSION}, {{ session }} = panel.sessionContext;
                const shutdown = session.shutdown();
                panel.dispose();
                await shutdown;
            }}""")
            self._restore_default_settings()
        self.assert_no_errors()

    def _restore_default_settings(self):
        self.set_theme("light")
        if self.page.evaluate(f"jupyterapp.commands.isToggled({SAVE_WIDGET_STATE_COMMAND!r})"):
            self.run_command(SAVE_WIDGET_STATE_COMMAND)

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{KERNEL_EXPRESSION}?.connectionStatus === 'connected'")
        self.page.evaluate(
            f"async () => {{ await jupyterapp.restored; await {KERNEL_EXPRESSION}.info }}"
        )
        self.run("pass")

    def run_command(self, name, **arguments):
        """Run one of JupyterLab's commands, such as "notebook:clear-cell-output"."""
        script = "async ([name, values]) => { await jupyterapp.commands.execute(name, values) }"
        self.page.evaluate(script, [name, arguments])

    def select_cell(self, index):
        self.page.evaluate(f"({PANEL_EXPRESSION}).content.activeCellIndex = {index}")

    def run_all(self, widget_count=1):
        """Run every cell, and wait until `widget_count` widgets are rendered."""
        self.run_command("notebook:run-all-cells")
        self._check_cells()
        self.wait_for_widgets(widget_count)
        return self

    def run_cell(self, index):
        self.select_cell(index)
        self.run_command("notebook:run-cell")
        self._check_cells()

    def _check_cells(self):
        cells = self.page.evaluate(f"{PANEL_EXPRESSION}.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        tracebacks = [line for output in outputs for line in output.get("traceback", [])]
        assert not tracebacks, "\n".join(tracebacks)

    def run(self, code):
        """Run statements in the kernel, outside any cell."""
        self._execute_request({"code": code})

    def evaluate_expression(self, expression):
        """Return the value in the kernel of an expression whose repr is a Python literal."""
        reply = self._execute_request(
            {"code": "", "user_expressions": {"result": f"repr({expression})"}}
        )
        result = reply["user_expressions"]["result"]
        assert result["status"] == "ok", "\n".join(result["traceback"])
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def wait_for_value(self, expression, expected, timeout_seconds=20):
        """Poll the kernel until `expression` evaluates to `expected`."""
        deadline = time.monotonic() + timeout_seconds
        while (actual := self.evaluate_expression(expression)) != expected:
            assert time.monotonic() < deadline, f"{expression} is {actual!r}, not {expected!r}"
            self.page.wait_for_timeout(50)

    def _execute_request(self, request):
        script = (
            f"async (request) => (await {KERNEL_EXPRESSION}.requestExecute(request).done).content"
        )
        reply = self.page.evaluate(script, {**request, "store_history": False})
        assert reply["status"] == "ok", "\n".join(reply.get("traceback", []))
        return reply

    def save(self):
        """Save the notebook, and return the parsed contents of its file."""
        self.page.evaluate(f"{PANEL_EXPRESSION}.context.save()")
        return json.loads(self.path.read_text(encoding="utf-8"))

    def reload(self, widget_count=1):
        self.save()
        self.page.reload()
        self.wait_for_kernel()
        self.wait_for_widgets(widget_count)

    def restart_kernel(self):
        self.page.evaluate(f"{PANEL_EXPRESSION}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def set_theme(self, name):
        """Switch to the "light" or the "dark" theme."""
        self.run_command("apputils:change-theme", theme=f"JupyterLab {name.title()}")
        is_light_json = json.dumps(name == "light")
        self.page.locator(f"body[data-jp-theme-light={is_light_json}]").wait_for(state="attached")

    def close(self):
        kernel_id = self.page.evaluate(f"{KERNEL_EXPRESSION}?.id")
        self.page.close()
        if kernel_id:
            self.context.request.delete(
                f"{self.server.url}/api/kernels/{kernel_id}?token={self.server.token}"
            )
        super().close()
        # Settings such as the theme persist on the server, which the next notebook reuses.
        _reset_settings(self.server.directory)
