"""A vl-convert failure does not terminate the interpreter or leave a file behind."""

import signal
import subprocess
import sys
import threading

import altair as alt
import pytest

import urmc_widgets as urmc
from tests.samples import load_eight_countries

RESOURCE_LIMIT_SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_{}, ({limit}, {limit}))
import altair as alt, urmc_widgets as urmc
try:
    urmc.save_image(alt.Chart().mark_point(), "a.png")
except OSError as error:
    print(error)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The limits are Linux's.")


@pytest.mark.parametrize(
    ("kind", "limit", "cause"), [("AS", 6_000_000 * 1024, "ulimit -v"), ("FSIZE", 20, "too large")]
)
def test_exceeding_a_resource_limit_raises_and_names_the_file(kind, limit, cause, tmp_path):
    command = [sys.executable, "-B", "-c", RESOURCE_LIMIT_SCRIPT.format(kind, limit=limit)]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert cause in output
    assert "'a.png'" in output
    assert not list(tmp_path.glob("*.png"))


def test_ctrl_c_interrupts_a_slow_render(tmp_path):
    signal.siginterrupt(signal.SIGINT, False)  # as importing Polars leaves it
    slow_chart = alt.Chart(alt.sequence(2000, as_="n")).transform_filter("!length(sequence(4e6))")
    main_thread_id = threading.main_thread().ident
    threading.Timer(0.7, signal.pthread_kill, [main_thread_id, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        urmc.save_image(slow_chart.mark_point(), tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())
    urmc.save_image(alt.Chart().mark_point(), tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text().startswith("<svg")


def test_an_animation_reports_its_progress_and_can_be_stopped(tmp_path):
    fractions = []

    def interrupt_midway(fraction):
        fractions.append(fraction)
        if fraction > 0.05:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        urmc.save_gif(
            load_eight_countries(), tmp_path / "a.gif", width=480, progress=interrupt_midway
        )
    assert len(fractions) > 2
    assert fractions == sorted(fractions)
    assert not list(tmp_path.iterdir())


def test_a_chart_that_vega_rejects_raises_input_error(tmp_path):
    with pytest.raises(urmc.InputError, match="cannot be drawn"):
        urmc.save_image(alt.Chart().mark_point().transform_filter("1 +"), tmp_path / "a.svg")
