"""The Python and TypeScript implementations of the field lines produce the same SVG paths."""

import re

import numpy as np
import pytest

from tests.node_runner import create_runner
from urmc_widgets.charts.field_chart.lines import build_pair_path, build_sweep_path


def parse_path(path):
    return re.findall("[A-Z]", path), [float(number) for number in re.findall(r"-?[\d.]+", path)]


def test_field_line_paths_match_typescript():
    cases = np.random.default_rng(0).uniform([0, 0, 0, 0, -1, 5], [700] * 4 + [1, 150], (60, 6))
    typescript_paths = create_runner("field-parity-runner")(cases.tolist())
    for (x, y, x2, y2, r, size), paths in zip(cases, typescript_paths, strict=True):
        for build_path, path in zip((build_pair_path, build_sweep_path), paths, strict=True):
            commands, numbers = parse_path(build_path(complex(x, y), complex(x2, y2), r, size))
            assert parse_path(path) == (commands, pytest.approx(numbers, abs=0.11))
