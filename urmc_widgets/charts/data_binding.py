"""Bind data to a chart spec, producing an Altair chart that can be displayed or composed."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import altair as alt
from altair.utils import update_nested

from .offline_renderer import DATASET_NAME_PREFIX, install_renderer_dispatch
from .theme import Palette, build_config

Rows = list[dict[str, Any]]
Spec = dict[str, Any]

_TOP_LEVEL_PROPERTIES = ("autosize", "padding")
_EXPRESSION_KEYS = ("expr", "calculate", "filter", "test", "labelExpr")
_TOKEN_PATTERN = re.compile(r"""scale\('[xy]'|'[^']*'|"[^"]*"|\.?\b\w+""")


@dataclass(frozen=True)
class _TopLevelSettings:
    """The settings that Vega-Lite accepts only at the top level of a specification."""

    config: Spec
    signals: Spec
    properties: Spec


class ComposableChart(alt.LayerChart):
    """A layered chart that defers its config and signals until it is serialized.

    Altair rejects subcharts that have a config, and two URMC charts in one specification would
    otherwise have colliding signal and data set names.
    """

    def to_dict(self, validate: bool = True, **options: Any) -> Spec:
        """Return the Vega-Lite specification, like `alt.LayerChart.to_dict`."""
        install_renderer_dispatch()
        properties = _get_properties(self)
        settings, datasets = properties.pop("setting"), properties.pop("datasets")
        # Altair adds the data sets in its context after validating, which saves most of the time.
        context = {"datasets": {}, **(options.pop("context", None) or {})}
        if not context.get("top_level", True):
            spec = alt.LayerChart(**properties).to_dict(validate, context=context, **options)
            return _to_subchart_spec(spec, settings, datasets, context["datasets"])
        context["datasets"] |= {**datasets, DATASET_NAME_PREFIX: []}
        user_config = properties.get("config", {})
        user_config = user_config.to_dict() if isinstance(user_config, alt.Config) else user_config
        properties["config"] = update_nested(settings.config, user_config, copy=True)
        signals = [alt.VariableParameter(name=k, value=v) for k, v in settings.signals.items()]
        properties["params"] = [*signals, *properties.get("params", ())]
        chart = alt.LayerChart(**settings.properties | properties)
        return chart.to_dict(validate, context=context, **options)


def bind_data(
    spec: alt.LayerChart, palette: Palette, datasets: Mapping[str, Rows], **signals: object
) -> alt.LayerChart:
    """Return `spec` with its data sets and signal values set, as the browser does."""
    properties, values, params = _get_properties(spec), {}, []
    for param in properties.pop("params", ()):
        if param.name in signals:
            param.value = signals[param.name]
        if param.to_dict().keys() == {"name", "value"}:
            values[param.name] = param.value
        else:
            params.append(param)
    top_level_properties = {
        name: properties.pop(name) for name in _TOP_LEVEL_PROPERTIES if name in properties
    }
    settings = _TopLevelSettings(build_config(palette), values, top_level_properties)
    return ComposableChart(**properties, params=params, datasets=dict(datasets), setting=settings)


def _get_properties(chart: alt.LayerChart) -> Spec:
    properties: Spec = vars(chart)["_kwds"]
    return {name: value for name, value in properties.items() if value is not alt.Undefined}


def _to_subchart_spec(
    spec: Spec, settings: _TopLevelSettings, datasets: Spec, shared_datasets: Spec
) -> Spec:
    """Inline the config and signals into `spec`, and add its data sets to `shared_datasets`."""
    chart_name = spec.get("name", f"{DATASET_NAME_PREFIX}{len(shared_datasets)}")
    shared_datasets |= {
        f"{DATASET_NAME_PREFIX}{len(shared_datasets)}": [],
        **{f"{chart_name}_{k}": rows for k, rows in datasets.items()},
    }
    substitutions = {name: f"({json.dumps(value)})" for name, value in settings.signals.items()}
    theme = settings.config
    # A chart that is layered with another has no size of its own, and shares the parent's scales.
    if "width" in spec:
        substitutions |= {dimension: str(spec[dimension]) for dimension in ("width", "height")}
        substitutions |= {f"scale('{axis}'": f"scale('{chart_name}_{axis}'" for axis in "xy"}
        spec = {"name": chart_name, "view": theme["view"], **spec}

    def rewrite_node(value: Any, key: str = "") -> Any:
        if isinstance(value, list):
            return [rewrite_node(item) for item in value]
        if isinstance(value, str) and key in _EXPRESSION_KEYS:
            return _TOKEN_PATTERN.sub(lambda token: substitutions.get(token[0], token[0]), value)
        if not isinstance(value, dict):
            return value
        if key == "data":
            return (
                {"name": f"{chart_name}_{value['name']}"}
                if value.get("name") in datasets
                else value
            )
        kind = value["type"] if key == "mark" else key
        defaults = theme[kind] if kind in ("axis", "text", "title") and key != "text" else {}
        return defaults | {name: rewrite_node(item, name) for name, item in value.items()}

    title = spec.get("title")
    subchart_spec: Spec = rewrite_node(
        spec | {"title": {"text": title}} if isinstance(title, str) else spec
    )
    return subchart_spec
