"""What-ifs and analyses in JupyterLab, timed from the click to the frame with the result."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from urllib.request import urlopen

from playwright.sync_api import Locator, Page, sync_playwright

from tests.browser.harness import find_chromium, launch_chromium
from tests.browser.jupyter import Notebook, Server, start_jupyterlab

from .timing import Result, create_time_result

SETUP_CODE = "import urmc_widgets as urmc; from tests.samples import generate_table"
# Object count, attribute count, repeat count, and the target in seconds for a what-if.
BENCHMARK_CASES = [(200, 8, 7, 0.064), (2000, 49, 3, None), (1_000_000, 8, 1, None)]
# Clicks, or presses `key`, and resolves at the end of the first frame in which the elements of all
# `selectors` have changed. It uses `postTask`, because a timer could be delayed until after the
# next frame of the pole animation.
MEASURE_CLICK_SCRIPT = """(control, [selectors, key]) => new Promise((resolve) => {
  const root = control.closest(".urmc");
  const readState = (selector) => [...root.querySelectorAll(selector)]
    .map((node) => node.dataset.weight ?? node.getAttribute("d") ?? node.textContent).join();
  const before = selectors.map(readState);
  const observer = new MutationObserver(() => {
    if (selectors.some((selector, index) => [before[index], ""].includes(readState(selector)))) {
      return;
    }
    observer.disconnect();
    const reportTime = () => resolve((performance.now() - start) / 1000);
    requestAnimationFrame(() => scheduler.postTask(reportTime, { priority: "user-blocking" }));
  });
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  const start = performance.now();
  if (key) control.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  else control.click();
})"""
# Clicks after 2 s, and writes the seconds until the download starts to the URL fragment.
MEASURE_DOWNLOAD_SCRIPT = """(control) => { setTimeout(() => {
  const start = performance.now();
  HTMLAnchorElement.prototype.click = () => {
    history.replaceState(null, "", `#took=${(performance.now() - start) / 1000}`);
  };
  control.click();
}, 2000) }"""
OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
ANALYSIS_SELECTORS = [".urmc-analysis .urmc-chart svg"]


def list_visible_selectors(page: Page) -> list[str]:
    """Return selectors for the poles and for the marks of each visible chart."""
    script = "elements => elements.map(element => element.dataset.chart)"
    charts = page.locator("[data-chart]").evaluate_all(script)
    mark_selectors = (f"[data-chart={name}] .role-mark path" for name in charts)
    return ["[data-pole]", *mark_selectors]


def measure_clicks(
    control: Locator, selectors: list[str], repeat_count: int, keys: Sequence[str] = ("",)
) -> list[float]:
    """Return each click's duration in seconds, waiting between clicks for animations to end.

    If `keys` is given, press those keys in rotation instead of clicking.
    """
    times = []
    for key in islice(cycle(keys), repeat_count):
        control.page.wait_for_timeout(1000)
        times.append(control.evaluate(MEASURE_CLICK_SCRIPT, [selectors, key]))
    return times


def find_button(notebook: Notebook, name: str):
    return notebook.page.get_by_role("button", name=name, exact=True)


def benchmark_what_ifs(
    notebook: Notebook, size: str, repeat_count: int, max_seconds: float | None
) -> Iterator[Result]:
    checkbox = notebook.page.get_by_role("checkbox", name="attribute 2", exact=True)
    first_seconds, *later_times = measure_clicks(
        checkbox, list_visible_selectors(notebook.page), 1 + repeat_count
    )
    if max_seconds:
        yield create_time_result(f"The first what-if, {size}", first_seconds, max_seconds)
    yield create_time_result(
        f"Switching an attribute, median, {size}", median(later_times), max_seconds
    )
    if max_seconds:
        flip_times = measure_clicks(
            notebook.page.get_by_role("button", name="Turn it round"),
            list_visible_selectors(notebook.page),
            repeat_count,
        )
        yield create_time_result(
            f"Turning it round, median, {size}", median(flip_times), max_seconds
        )


def benchmark_analyses(notebook: Notebook, size: str) -> Iterator[Result]:
    yield create_time_result(
        f"The first analysis, {size}",
        measure_clicks(find_button(notebook, "Why"), ANALYSIS_SELECTORS, 1)[0],
        0.4,
    )
    for name in ("Would it hold", "Other methods"):
        yield create_time_result(
            f"{name} drawn, {size}",
            measure_clicks(find_button(notebook, name), ANALYSIS_SELECTORS, 1)[0],
        )


def measure_download(server: Server) -> float:
    """Return the seconds until a CSV of a million rows is in the browser, ready to be saved.

    Playwright copies all data that a page receives, which takes several times as long as the
    download. The browser is therefore started separately, so that Playwright can disconnect during
    the measurement.
    """
    with sync_playwright() as playwright, TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", *OFFLINE_FLAGS]
        command = [find_chromium(playwright), *flags, f"--user-data-dir={profile}", "about:blank"]
        process = Popen(command, stderr=DEVNULL, env={**os.environ, "HOME": profile})
        try:
            port_file = Path(profile, "DevToolsActivePort")
            wait_until(lambda: port_file.exists() and port_file.read_text())
            devtools_url = f"http://127.0.0.1:{port_file.read_text().split()[0]}"
            browser = playwright.chromium.connect_over_cdp(devtools_url)
            # Reuse the default context, because a new one would be closed on disconnecting.
            default_context_browser = SimpleNamespace(new_context=lambda **_: browser.contexts[0])
            widget_code = "urmc.explore(generate_table(1_000_000, 8), stage='Rank')"
            notebook = Notebook(
                default_context_browser, server, [SETUP_CODE, widget_code]
            ).run_all()
            find_button(notebook, "Download CSV").evaluate(MEASURE_DOWNLOAD_SCRIPT)
            browser.close()
            wait_until(lambda: read_download_times(devtools_url))
            return read_download_times(devtools_url)[0]
        finally:
            process.terminate()
            process.wait()


def read_download_times(devtools_url: str) -> list[float]:
    with urlopen(f"{devtools_url}/json") as pages:
        urls = [page["url"] for page in json.load(pages)]
    return [float(url.partition("#took=")[2]) for url in urls if "#took=" in url]


def wait_until(predicate: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not predicate():
        assert time.monotonic() < deadline, "The browser did not respond within 120 seconds."
        time.sleep(0.2)


def run_benchmarks() -> Iterator[Result]:
    with start_jupyterlab() as server:
        with launch_chromium() as browser, Notebook(browser, server, [SETUP_CODE, "w"]) as notebook:
            notebook.run_cell(0)
            for object_count, attribute_count, repeat_count, max_seconds in BENCHMARK_CASES:
                size = f"{object_count:,} × {attribute_count}"
                notebook.run(f"w = urmc.explore(generate_table({object_count}, {attribute_count}))")
                notebook.run_cell(1)
                notebook.wait_for_widgets()
                yield from benchmark_what_ifs(notebook, size, repeat_count, max_seconds)
                if max_seconds:
                    yield from benchmark_analyses(notebook, size)
        yield create_time_result("Download CSV, 1,000,000 × 8", measure_download(server), 3)
