"""Print the specs and the theme as JSON for the bundle, so that widgets need not import Altair."""

import json
from collections.abc import Callable
from dataclasses import asdict

import altair as alt

from ..theme import CSS_VARIABLE_PALETTE, DARK, FONT, LIGHT, Palette, apply_theme
from . import constants
from .analyses import ANALYSIS_SPECS
from .histogram import build_histogram_spec
from .rank_lines import build_rank_line_spec
from .scatter_plot import build_scatter_plot_spec
from .score_bars import build_score_bar_spec
from .slopes import build_slope_spec
from .weight_lines import build_weight_line_spec

if __name__ == "__main__":
    spec_builders: dict[str, Callable[[Palette], alt.LayerChart]] = {
        "histogram": build_histogram_spec,
        "rank_paths": build_rank_line_spec,
        "scatter_plot": build_scatter_plot_spec,
        "score_bars": build_score_bar_spec,
        "slopes": build_slope_spec,
        "weight_paths": build_weight_line_spec,
        **ANALYSIS_SPECS,
    }
    charts = {
        name: apply_theme(build(CSS_VARIABLE_PALETTE), CSS_VARIABLE_PALETTE).to_dict()
        for name, build in spec_builders.items()
    }
    palettes = {"light": asdict(LIGHT), "dark": asdict(DARK)}
    constant_values = {name: value for name, value in vars(constants).items() if name.isupper()}
    print(
        json.dumps(
            {"charts": charts, "palettes": palettes, "font": FONT, "constants": constant_values}
        )
    )
