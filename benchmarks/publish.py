"""Saving a page, loading it, and running what-ifs in it."""

import statistics
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import urmc_widgets as urmc
from tests.browser.harness import READY_SELECTOR, Tab, launch_chromium

from .timing import Result, create_time_result, measure_min_time
from .what_if import list_visible_selectors, measure_clicks

# Measures from the start of navigation to the end of the first frame that has the rendered widget.
MEASURE_LOAD_SCRIPT = f"""
window.drawnAt = new Promise((resolve) => {{
  const observer = new MutationObserver(() => {{
    if (!document.querySelector({READY_SELECTOR!r})) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }});
  observer.observe(document, {{ subtree: true, childList: true, attributes: true }});
}});
"""
# Each control's selector and the keys that operate it, where "" means a click.
CONTROLS = {
    "switching off": ('[data-attribute="Attribute 1"] input', [""]),
    "reordering": ('[aria-label="Move Attribute 0"]', ["ArrowDown", "ArrowUp"]),
    "a direction": ('[aria-label^="lower Attribute 0"]', [""]),
}


def generate_table(object_count: int, attribute_count: int) -> pd.DataFrame:
    """Return correlated attributes at full precision, the worst case for compression."""
    rng = np.random.default_rng(0)
    values = np.outer(rng.normal(size=object_count), rng.uniform(-1, 1, attribute_count))
    values += rng.normal(10, 1, values.shape)
    return pd.DataFrame(values).add_prefix("Attribute ").add_prefix("Object ", axis=0)


def measure_load_time(browser, path: Path) -> float:
    """Return the seconds until the page is rendered, in a tab with an empty cache."""
    with Tab(browser) as tab:
        tab.page.add_init_script(MEASURE_LOAD_SCRIPT)
        # Wait for Chromium to finish opening the window, which is not part of the page's load time.
        tab.page.wait_for_timeout(1000)
        return tab.open(path).page.evaluate("drawnAt") / 1000


def benchmark_what_ifs(browser, path: Path) -> Iterator[Result]:
    # With `others` set, changing a direction raises no question.
    urmc.explore(generate_table(200, 8), others="follow").save_html(path, analyses=False)
    for name, (selector, keys) in CONTROLS.items():
        with Tab(browser) as tab:
            page = tab.open(path).page
            page.locator(READY_SELECTOR).scroll_into_view_if_needed()
            times = measure_clicks(page.locator(selector), list_visible_selectors(page), 8, keys)
        description = f"A reader's what-if on screen, 200 × 8: {name}"
        yield create_time_result(f"{description}, the first", times[0])
        yield create_time_result(f"{description}, median", statistics.median(times), 0.033)


def run_benchmarks() -> Iterator[Result]:
    # Each table's name, data and targets: seconds to save, seconds to load, and kilobytes.
    cases = [
        ("the paper's example", urmc.datasets.load("eight_countries"), None, 0.7, 600),
        ("200 × 8", generate_table(200, 8), 0.2, 0.7, None),
        ("2,000 × 49", generate_table(2000, 49), None, None, None),
        ("50,000 × 8", generate_table(50_000, 8), None, None, None),
        ("100,000 × 8", generate_table(100_000, 8), None, None, None),
    ]
    with (
        tempfile.TemporaryDirectory() as directory,
        launch_chromium() as browser,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "The page holds")
        path = Path(directory, "page.html")
        for name, data, max_save_seconds, max_load_seconds, max_kilobytes in cases:
            explorer = urmc.explore(data)
            save, repeat_count = partial(explorer.save_html, path), 3 if max_load_seconds else 1
            seconds = measure_min_time(partial(save, analyses=False), repeat_count)
            yield create_time_result(
                f"save_html without the analyses, {name}", seconds, max_save_seconds
            )
            # The `analysis` benchmark covers the analyses of larger tables.
            if len(data) <= 2000:
                yield create_time_result(f"save_html, {name}", measure_min_time(save, repeat_count))
            explorer.close()
            kilobytes = path.stat().st_size / 1000
            target = (
                (f"at most {max_kilobytes} KB", kilobytes <= max_kilobytes) if max_kilobytes else ()
            )
            yield Result(f"Size of the page, {name}", f"{kilobytes:,.0f} KB", *target)
            seconds = min(measure_load_time(browser, path) for _ in range(repeat_count))
            yield create_time_result(f"Saved page drawn, {name}", seconds, max_load_seconds)
        yield from benchmark_what_ifs(browser, path)
