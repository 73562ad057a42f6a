"""The widget in JupyterLab: first render, steps, frame rate, other actions and memory leaks."""

from collections.abc import Iterator
from statistics import median

from tests.browser.harness import READY_SELECTOR, launch_chromium
from tests.browser.jupyter import Notebook, start_jupyterlab

from .timing import Result, create_time_result

TABLE_CODE_TEMPLATE = "from tests.samples import generate_table; data = generate_table({}, {})"
EXPLORE_CODE = "import urmc_widgets as urmc\nw = urmc.explore(data); w"

# A timer set in a frame's callback fires when the main thread has laid out and painted that frame.
NEXT_PAINT_PROMISE = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"

MEASURE_RENDER_SCRIPT = f"""async () => {{
  const start = performance.now();
  const findWidget = () => document.querySelector({READY_SELECTOR!r});
  const previous = findWidget();
  jupyterapp.commands.execute("notebook:run-cell");
  while ([null, previous].includes(findWidget())) await {NEXT_PAINT_PROMISE};
  return performance.now() - start;
}}"""

# Each step starts at the start of a frame, like real input, and is timed until that frame is
# painted. Button steps are 250 ms apart and animated; scrubbing steps are 30 ms apart.
MEASURE_STEPS_SCRIPT = """async (slider, isScrubbing) => {
  const times = [];
  const clickButton = (name) => document.querySelector(`[aria-label="${name} step"]`).click();
  clickButton("First");
  for (let index = 0; index < 30; index++) {
    await new Promise((resolve) => setTimeout(resolve, isScrubbing ? 30 : 250));
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    if (isScrubbing) {
      slider.valueAsNumber = 1 + ((index * 11) % slider.max);
      slider.dispatchEvent(new Event("input"));
    } else clickButton(slider.value === slider.max ? "First" : "Next");
    do await new Promise((resolve) => setTimeout(resolve));
    while (document.querySelector("[data-chart][aria-busy=true]"));
    times.push(performance.now() - start);
  }
  slider.dispatchEvent(new Event("change"));
  return times.sort((a, b) => a - b);
}"""

MEASURE_FRAMES_SCRIPT = """async () => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) - times[0] < 4000) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
}"""

MEASURE_CLICK_SCRIPT = f"""async (element, resultSelector) => {{
  const start = performance.now();
  element.dispatchEvent(new MouseEvent("click", {{ bubbles: true }}));
  do await {NEXT_PAINT_PROMISE}; while (!document.querySelector(resultSelector));
  return performance.now() - start;
}}"""


def measure_actions(notebook: Notebook) -> dict[str, float]:
    """Return the milliseconds from a click to its painted result."""
    page = notebook.page
    clicks = {
        "pick a pole": (page.locator("[data-pole]").first, "[data-pole][aria-pressed=true]"),
        "pick an object": (page.locator(".urmc-chart text", has_text="object").first, ".urmc"),
        "Rows, method": (page.get_by_role("button", name="Rows, method"), ".urmc-options"),
        "open Data": (page.get_by_role("tab", name="Data"), "[data-column]"),
        **{
            f"open {stage}": (page.get_by_role("tab", name=stage), ".urmc-table tbody tr")
            for stage in ("Normalise", "Correlate", "Score", "Rank")
        },
        "sort": (page.locator(".urmc-table th button").last, "th:last-child[aria-sort]"),
    }
    times = {}
    for name, (target, result_selector) in clicks.items():
        notebook.run("pass")
        times[name] = target.evaluate(MEASURE_CLICK_SCRIPT, result_selector)
    return times


def benchmark_table_size(
    notebook: Notebook, name: str, max_render_seconds: float | None, max_step_seconds: float | None
):
    page = notebook.page
    notebook.run_cell(0)
    notebook.select_cell(1)
    yield create_time_result(
        f"{name}: drawn, first in a new kernel and page",
        page.evaluate(MEASURE_RENDER_SCRIPT) / 1000,
        max_render_seconds,
    )
    rerender_ms = min(page.evaluate(MEASURE_RENDER_SCRIPT) for _ in range(3))
    yield create_time_result(f"{name}: drawn again", rerender_ms / 1000, max_render_seconds)
    state_bytes = notebook.evaluate_expression(
        "sum(len(v) for v in w.get_state().values() if isinstance(v, bytes))"
    )
    yield Result(
        f"{name}: state", f"{state_bytes / 1000:,.0f} KB", "at most 2 MB", state_bytes <= 2e6
    )

    for input_label, is_scrubbing in (("by button", False), ("in a scrub", True)):
        times = page.get_by_role("slider", name="Step").evaluate(MEASURE_STEPS_SCRIPT, is_scrubbing)
        yield create_time_result(
            f"{name}: a step {input_label}, median", median(times) / 1000, max_step_seconds
        )
    yield create_time_result(f"{name}: a step in a scrub, slowest in ten", times[-3] / 1000)
    page.get_by_role("button", name="First step").click()
    page.get_by_role("button", name="Play").click()
    frame_intervals = page.evaluate(MEASURE_FRAMES_SCRIPT)
    page.get_by_role("button", name="Last step").click()
    frame_rate = 1000 * len(frame_intervals) / sum(frame_intervals)
    target = ("60", frame_rate >= 59) if max_step_seconds == 0.033 else ()
    yield Result(f"{name}: frames a second in play", f"{frame_rate:.1f}", *target)
    slowest_action, duration_ms = max(
        measure_actions(notebook).items(), key=lambda action: action[1]
    )
    yield create_time_result(f"{name}: slowest other action ({slowest_action})", duration_ms / 1000)


def benchmark_memory_leaks(notebook: Notebook) -> Iterator[Result]:
    """Open and close widgets, and measure what the page retains after garbage collection."""
    session = notebook.context.new_cdp_session(notebook.page)

    def measure_retained_memory(widget_count: int) -> tuple[int, int, float]:
        for _ in range(widget_count):
            notebook.select_cell(1)
            notebook.page.evaluate(MEASURE_RENDER_SCRIPT)
            notebook.run("w.close()")
        for _ in range(3):
            session.send("HeapProfiler.collectGarbage")
        counts = session.send("Memory.getDOMCounters")
        heap_bytes = session.send("Runtime.getHeapUsage")["usedSize"]
        return counts["nodes"], counts["jsEventListeners"], heap_bytes / 1000

    notebook.run_cell(0)
    before, after = measure_retained_memory(10), measure_retained_memory(100)
    for metric, count_before, count_after in zip(
        ("elements", "listeners", "KB of heap"), before, after, strict=True
    ):
        yield Result(
            f"100 widgets opened and closed: {metric} left, each",
            f"{(count_after - count_before) / 100:.1f}",
        )


def run_benchmarks() -> Iterator[Result]:
    # Object count, attribute count, and the targets in seconds for rendering and for a step.
    sizes = [
        (200, 8, 1, 0.033),
        (2000, 49, None, None),
        (500, 200, None, 0.05),
        (1_000_000, 10, 2, None),
    ]
    context_options = {"viewport": {"width": 1400, "height": 1500}}
    with launch_chromium() as browser, start_jupyterlab() as server:
        for object_count, attribute_count, max_render_seconds, max_step_seconds in sizes:
            cells = [TABLE_CODE_TEMPLATE.format(object_count, attribute_count), EXPLORE_CODE]
            with Notebook(browser, server, cells, **context_options) as notebook:
                yield from benchmark_table_size(
                    notebook,
                    f"{object_count:,} × {attribute_count}",
                    max_render_seconds,
                    max_step_seconds,
                )
        with Notebook(
            browser, server, [TABLE_CODE_TEMPLATE.format(200, 8), EXPLORE_CODE], **context_options
        ) as notebook:
            yield from benchmark_memory_leaks(notebook)
