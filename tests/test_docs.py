"""Every example in the README and the docs runs, and every link between them resolves."""

import doctest
import re
import shlex
from pathlib import Path

import altair as alt
import ipywidgets
import pytest

import urmc_widgets as urmc
from docs import make_api
from urmc_widgets.cli import main
from urmc_widgets.cli.arguments import parse_arguments

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]
# The examples in api.md come from docstrings, which pytest already runs as doctests.
NON_GENERATED_PAGES = [page for page in PAGES if page != make_api.OUTPUT_PATH]
CODE_BLOCK_PATTERN = re.compile(r"^( *)```(python|pycon|sh)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


@pytest.fixture
def example_directory(tmp_path, monkeypatch):
    """A working directory with the input files that the examples assume."""
    monkeypatch.chdir(tmp_path)
    table = urmc.datasets.load("countries")
    table.to_csv("table.csv")
    table.to_excel("table.xlsx")
    Path("report.ipynb").write_text('{"cells": [], "metadata": {}}')
    Path("names.txt").write_text("Ada\nBen\n")
    with alt.renderers.enable(alt.renderers.active):
        yield
    ipywidgets.Widget.close_all()


def run_commands(block):
    for line in block.replace("\\\n", " ").splitlines():
        argv = shlex.split(line, comments=True)
        if argv[:2] == ["urmc", "lab"]:
            parse_arguments(argv[1:])  # running it would start a server
        elif argv[:1] == ["urmc"]:
            assert main(argv[1:]) == 0, line


def run_doctest(block, namespace, page):
    test = doctest.DocTestParser().get_doctest(block, namespace, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    assert runner.run(test, clear_globs=False).failed == 0
    namespace.update(test.globs)


@pytest.mark.parametrize("page", NON_GENERATED_PAGES, ids=lambda page: page.name)
def test_the_examples_run_from_top_to_bottom(page, example_directory):
    namespace = {"__name__": "__main__"}
    for indent, language, text in CODE_BLOCK_PATTERN.findall(page.read_text("utf-8")):
        block = re.sub(f"(?m)^{indent}", "", text)
        if language == "sh":
            run_commands(block)
        elif language == "pycon":
            run_doctest(block, namespace, page)
        else:
            exec(compile(block, f"an example in {page.name}", "exec"), namespace)


def extract_anchors(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in extract_anchors(target), f"{file}#{anchor}"


def test_the_api_reference_is_up_to_date():
    assert make_api.OUTPUT_PATH.read_text("utf-8") == make_api.generate_reference(), (
        "run: python docs/make_api.py"
    )
