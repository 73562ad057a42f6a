import gzip
import json
import os
import re
import tomllib
import warnings
from pathlib import Path

import pytest

from js import hatch_build
from urmc_widgets.bundle import read_bundle_file

CHECKOUT = Path(__file__).parents[1]
SOURCES = [
    "js/build.mjs",
    "js/package-lock.json",
    "js/src/host/loader.ts",
    "js/src/style.css",
    "urmc_widgets/charts/theme.py",
    "urmc_widgets/charts/specs/shared_layers.py",
]
OUTPUTS = [f"{hatch_build.STATIC_DIRECTORY}/{name}" for name in ("view.js.gz", "loader.js")]


@pytest.fixture
def built_checkout(tmp_path):
    for name in SOURCES + OUTPUTS:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("built")
    (tmp_path / hatch_build.STATIC_DIRECTORY / hatch_build.HASH_FILE_NAME).write_text(
        hatch_build.compute_bundle_hash(tmp_path)
    )
    assert hatch_build.is_bundle_current(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", SOURCES + OUTPUTS)
def test_a_changed_or_missing_file_makes_the_bundle_stale(built_checkout, name):
    (built_checkout / name).write_text("edited")
    assert not hatch_build.is_bundle_current(built_checkout)
    (built_checkout / name).unlink()
    assert not hatch_build.is_bundle_current(built_checkout)


def test_the_bundle_includes_the_licences_of_its_dependencies():
    notices = read_bundle_file("LICENSES.txt").decode()
    versions = json.loads((CHECKOUT / "js/package.json").read_text())["dependencies"]
    assert f"vega {versions['vega']}" in notices
    assert "University of Washington Interactive Data Lab" in notices
    assert "Mike Bostock" in notices
    scripts = [
        gzip.decompress(read_bundle_file(name)).decode()
        for name in ("view.js.gz", "chart.js.gz", "course.js.gz")
    ]
    assert all(
        "Mike Bostock" in script and f"vega {versions['vega']}" in script for script in scripts
    )
    for package in re.findall(r"\b[a-z][\w-]+ \d+\.\d+\.\d+", notices):
        assert any(package in script for script in scripts)


def test_the_licence_in_the_metadata_covers_the_bundled_code_and_data():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    lock = json.loads((CHECKOUT / "js/package-lock.json").read_text())["packages"]
    notices = read_bundle_file("LICENSES.txt").decode()
    bundled = {
        package["license"]
        for path, package in lock.items()
        if re.search(
            rf"(?m)(^|, ){path.rpartition('node_modules/')[2]} {package.get('version')}", notices
        )
    }
    assert "BSD-3-Clause" in bundled
    assert bundled | {"MIT", "CC-BY-4.0"} <= set(project["license"].split(" AND "))


@pytest.mark.skipif(os.name != "posix", reason="the mock Node is a shell script")
@pytest.mark.parametrize(
    ("version", "needs_wheel"), [("v26.1.0", False), ("v18.19.0", True), (None, True)]
)
def test_the_build_installs_node_only_if_path_has_no_supported_one(
    tmp_path, monkeypatch, version, needs_wheel
):
    for name in ("node", "npm") if version else ():
        (tmp_path / name).write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    hook = hatch_build.BundleHook(str(tmp_path), {}, None, None, str(tmp_path), "wheel")
    assert (hatch_build.NODE_WHEEL in hook.dependencies()) == needs_wheel


def test_only_warnings_from_our_modules_are_errors():
    def warn_from(module):
        warnings.warn_explicit("deprecated", DeprecationWarning, "file.py", 1, module)

    with warnings.catch_warnings(record=True) as recorded:
        warn_from("nbconvert.filters.highlight")
        with pytest.raises(DeprecationWarning):
            warn_from("urmc_widgets.ranking.ranking")
    assert len(recorded) == 1
