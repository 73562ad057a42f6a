"""The palettes, font and Vega-Lite config shared by all charts."""

from dataclasses import dataclass, fields
from typing import Any

lazy import altair as alt

from ..argument_validation import validate_type

FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif'


@dataclass(frozen=True)
class Palette:
    """Colours by role. The red/blue and green/purple pairs are colour-blind safe."""

    paper: str
    ink: str
    muted: str
    line: str
    grid: str
    positive: str
    negative: str
    attract: str
    repel: str
    picked: str
    picked_band: str


LIGHT = Palette(
    paper="#ffffff",
    ink="#1d2330",
    muted="#5d6679",
    line="#aab1c0",
    grid="#e4e7ed",
    positive="#c23f26",
    negative="#1f63ad",
    attract="#0b7a60",
    repel="#7d45a8",
    picked="#b87400",
    picked_band="#fdf1d3",
)
DARK = Palette(
    paper="#15181e",
    ink="#e9ecf2",
    muted="#a2abbc",
    line="#5e6779",
    grid="#2b313c",
    positive="#f58b6f",
    negative="#72b1f0",
    attract="#4fd0ac",
    repel="#c79bee",
    picked="#f5c04a",
    picked_band="#3a3119",
)
# In the widget the colours are CSS variables, so a theme change needs no re-render.
CSS_VARIABLE_PALETTE = Palette(
    *(f"var(--urmc-{field.name.replace('_', '-')})" for field in fields(Palette))
)


def validate_palette(palette: object) -> Palette:
    """Return the `palette` argument of a public function, or raise InputError."""
    return validate_type("palette", palette, Palette, "urmc.charts.theme.DARK")


def build_config(palette: Palette) -> dict[str, Any]:
    """Return the Vega-Lite `config` for `palette`: fonts, axes and background."""
    guide_style = {
        f"{part}{suffix}": value
        for part in ("label", "title")
        for suffix, value in {"Color": palette.muted, "Font": FONT, "FontSize": 12}.items()
    } | {"titleFontWeight": 400}
    no_domain_or_ticks = {"domain": False, "ticks": False}
    title = {"color": palette.ink, "font": FONT, "fontSize": 14, "fontWeight": 600}
    return {
        "font": FONT,
        "background": palette.paper,
        "view": {"stroke": None},
        "axis": {**guide_style, **no_domain_or_ticks, "gridColor": palette.grid, "titlePadding": 8},
        "legend": guide_style,
        "title": {**title, "anchor": "start", "subtitleColor": palette.muted, "subtitleFont": FONT},
        "text": {"color": palette.ink, "font": FONT, "fontSize": 12},
    }


def apply_theme[AnyChart: "alt.TopLevelMixin"](
    chart: AnyChart, palette: Palette = LIGHT
) -> AnyChart:
    """Return a copy of `chart` with the config for `palette`."""
    chart = chart.copy(deep=False)
    chart["config"] = build_config(palette)
    return chart
