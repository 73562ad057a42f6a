"""A saved lesson: opening it, dragging a point, and moving the sliders of "Why it works"."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import urmc_widgets as urmc
from tests.browser.harness import Tab, launch_chromium
from tests.browser.page_helpers import click_button, open_stage
from tests.samples import generate_table, load_eight_countries

from .timing import Result, create_time_result, measure_min_time

FRAME_SECONDS = 1 / 60
# Each event is dispatched at the start of a frame, like real input, and timed until that frame is
# painted.
MEASURE_MOVES_SCRIPT = """async (element) => {
  const times = [];
  const { left, top, width, height } = element.getBoundingClientRect();
  for (let index = 0; index < 90; index++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    if (element.matches("input")) {
      element.valueAsNumber = (index % 30) / 10;
      element.dispatchEvent(new Event("input"));
    } else {
      const clientX = left + width * (0.55 + 0.3 * Math.cos(index / 9));
      const clientY = top + height * (0.45 + 0.3 * Math.sin(index / 9));
      element.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, isPrimary: true }));
    }
    await new Promise((resolve) => setTimeout(resolve));
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""


def run_benchmarks() -> Iterator[Result]:
    for create_widget in (urmc.explore, urmc.lesson):
        seconds = measure_min_time(
            lambda create=create_widget: create(load_eight_countries()).close()
        )
        yield create_time_result(f"{create_widget.__name__}, in Python", seconds)
    with TemporaryDirectory() as directory, launch_chromium() as browser, Tab(browser) as tab:
        path, page = Path(directory, "lesson.html"), tab.page
        for data in (load_eight_countries(), generate_table(200, 8)):
            lesson = urmc.lesson(data, stage="Correlate")
            lesson.save_html(path)
            lesson.close()
            tab.open(path)
            page.locator(".urmc-handle").hover()
            page.mouse.down()
            seconds = median(page.locator(".urmc-scatter").evaluate(MEASURE_MOVES_SCRIPT))
            page.mouse.up()
            page.get_by_role("button", name="Reset the table").wait_for()
            yield create_time_result(
                "a frame of a drag, {} by {}".format(*data.shape), seconds, FRAME_SECONDS
            )
        open_stage(page, "Why it works")
        for kind in ("one quality", "useless columns"):
            click_button(page, kind)
            seconds = median(
                page.get_by_role("slider", name="Noise").evaluate(MEASURE_MOVES_SCRIPT)
            )
            yield create_time_result(f"a move of a slider, {kind}", seconds, 2 * FRAME_SECONDS)
