"""Line charts with bands and a tooltip, as Vega-Lite specifications."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report.theme import BLUE, MUTED

Spec = dict[str, Any]

_AXIS_WIDTH = 48  # so that charts above one another share their hours


@dataclass(frozen=True)
class Line:
    """A column to draw, with the columns of its band if it has one."""

    column: str
    name: str
    colour: str = BLUE
    band: tuple[str, str] | None = None
    dashed: bool = False
    stepped: bool = False
    thin: bool = False


def number_axis(title: str) -> Spec:
    """For a `step` that is a plain number."""
    return {
        "field": "step",
        "type": "quantitative",
        "title": title,
        "scale": {"nice": False, "zero": False},
        "axis": {"tickMinStep": 1, "tickCount": 10},
    }


def date_axis() -> Spec:
    """For a `step` in milliseconds since 1970."""
    axis = {"format": "%-d %b", "tickCount": 7, "labelOverlap": True}
    return {"field": "step", "type": "temporal", "title": None, "scale": {"type": "utc"}, "axis": axis}


def canvas(rows: pl.DataFrame, *, height: int) -> Spec:
    """A chart's data and size."""
    return {
        "data": {"values": rows.to_dicts()},
        "width": "container",
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
    }


def line_chart(
    rows: pl.DataFrame, x: Spec, lines: Sequence[Line], unit: str, height: int, *, from_zero: bool = True
) -> Spec:
    """`rows` has a `step` for the axis `x`, a `label` for the tooltip, and the lines' columns."""
    colours = {"domain": [line.name for line in lines], "range": [line.colour for line in lines]}

    def y(column: str) -> Spec:
        return {
            "field": column,
            "type": "quantitative",
            "title": unit,
            "scale": {"zero": from_zero},
            "axis": {"tickCount": 5, "minExtent": _AXIS_WIDTH},
        }

    layers, shown = [], {}
    for line in lines:
        shown[line.column] = line.name
        if line.band:
            shown |= dict(zip(line.band, ("Low, 1 in 10", "High, 1 in 10"), strict=True))
            band = {"type": "area", "color": line.colour, "opacity": 0.18}
            layers.append({"mark": band, "encoding": {"y": y(line.band[0]), "y2": {"field": line.band[1]}}})
        mark = {
            "type": "line",
            "strokeWidth": 1 if line.thin else 2,
            "strokeDash": [5, 4] if line.dashed else [],
            "interpolate": "step" if line.stepped else "linear",
        }
        layers.append(
            {"mark": mark, "encoding": {"y": y(line.column), "color": {"datum": line.name, "scale": colours}}}
        )
    return {
        **canvas(rows.select("step", "label", *shown), height=height),
        "encoding": {"x": x},
        "layer": [*layers, _cursor(shown, rows.height)],
    }


def _cursor(shown: Mapping[str, str], points: int) -> Spec:
    """A stripe under the pointer, with that interval's figures.

    Stripes fill the chart, since Vega-Lite's `nearest` loses the text fields of a tooltip.
    """
    hover = {"type": "point", "fields": ["step"], "on": "pointerover", "clear": "pointerout"}
    figures = [{"field": column, "title": name, "format": ",.4~r"} for column, name in shown.items()]
    return {
        "params": [{"name": "cursor", "select": hover}],
        "mark": {"type": "rule", "color": MUTED, "strokeWidth": {"expr": f"width / {points}"}, "aria": False},
        "encoding": {
            "opacity": {"condition": {"param": "cursor", "empty": False, "value": 0.25}, "value": 0},
            "tooltip": [{"field": "label", "title": "At"}, *figures],
        },
    }
