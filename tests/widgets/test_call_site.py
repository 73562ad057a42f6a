"""Generated code refers to the input by the expression that the caller wrote."""

import json
import subprocess
import sys

import pytest

import urmc_widgets as urmc
from tests.samples import load_eight_countries

# Each source, with the expression expected for the input of the explorer `w`.
EXPRESSIONS = {
    "w = urmc.explore(data)": "data",
    "w = urmc.explore(data.head(7)); w.step": "data.head(7)",
    "é = 1; w = urmc.explore(data[data['GDP'] > é])": "data[data['GDP'] > é]",
    "v = urmc.explore(data.head(6)); w = urmc.Explorer(data.tail(7))": "data.tail(7)",
    "[v, w] = [urmc.explore(data.head(6)), urmc.explore(data * 2)]": "(data * 2)",
    "w = urmc.lesson(\n    step=0,\n    data=data[  # rows\n:7],\n)": "data[:7]",
    "for count in [7]: w = urmc.explore(data.head(count))": "data.head(count)",
    "w = urmc.explore(*[data])": "data",
    "def show(table): return urmc.explore(table)\nw = show(data)": "data",
    "result = urmc.rank(data); w = urmc.explore(data.head(7)); w.ranking = result": "result",
}
SETUP = """\
import json, urmc_widgets as urmc
data, expressions = urmc.datasets.load("eight_countries"), []
"""
RECORD = "expressions.append(w._session.history.scenario.baseline.snapshot.call_site.expression)"
REPORT = "print(json.dumps(expressions))"
CELLS = [SETUP, *(cell for source in EXPRESSIONS for cell in (source, RECORD)), REPORT]
IPYTHON_SCRIPT = f"""\
from IPython.core.interactiveshell import InteractiveShell
for cell in {CELLS!r}:
    InteractiveShell.instance().run_cell(cell).raise_error()
"""


@pytest.mark.parametrize("script", ["\n".join(CELLS), IPYTHON_SCRIPT], ids=["script", "ipython"])
def test_the_input_expression_is_read_from_the_source(script, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    path = tmp_path / "script.py"
    path.write_text(script, encoding="utf-8")
    output = subprocess.check_output([sys.executable, path], text=True)
    assert json.loads(output.splitlines()[-1]) == list(EXPRESSIONS.values())


@pytest.mark.parametrize(
    ("argument", "expected"), [("europe", "urmc.rank(europe)"), ("europe[:7]", "# data stands for")]
)
def test_without_source_the_input_is_a_global_variable_or_a_placeholder(argument, expected):
    variables = {"urmc": urmc, "europe": load_eight_countries()}
    exec(f"w = urmc.explore({argument})", variables)
    assert expected in variables["w"].to_code()
