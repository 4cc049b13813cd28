"""The report's charts, as Vega-Lite specifications."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report.theme import BLUE, INK, MUTED, ORANGE, RED
from wayworks.terminal.report.timeline import Timeline

Spec = dict[str, Any]

# How full a zone is, as a share of the people that its service level allows.
FULLNESS_EDGES = (0.02, 0.25, 0.5, 0.75, 1.0001)
FULLNESS_COLOURS = ("#f1f4f7", "#d5e6f4", "#a3c9e8", "#66a5d6", "#f3b65f", "#e0564a")
FULLNESS_NAMES = ("Empty", "Under 25% full", "25 to 50%", "50 to 75%", "75 to 100%", "Over the limit")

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


def flow_chart(security: pl.DataFrame, timeline: Timeline, interval_min: int) -> Spec:
    lines = [Line("passengers", "Passengers screened", band=("passengers_p10", "passengers_p90"))]
    return _line_chart(
        timeline.select(security), timeline.encoding(), lines, f"Passengers in {interval_min} minutes", 220
    )


def lanes_chart(security: pl.DataFrame, timeline: Timeline, *, with_roster: bool) -> Spec:
    lines = [Line("lanes_needed", "Lanes needed", band=("lanes_needed_p10", "lanes_needed_p90"))]
    if with_roster:
        lines.append(Line("lanes_open", "Lanes open", INK, stepped=True))
    return _line_chart(timeline.select(security), timeline.encoding(), lines, "Lanes", 170)


def wait_chart(queues: pl.DataFrame, timeline: Timeline, limit_min: float) -> Spec:
    lines = [
        Line("wait_mean_min", "Mean wait", band=("wait_mean_p10_min", "wait_mean_p90_min")),
        Line("wait_p95_min", "95% wait less", ORANGE),
        Line("limit", "Limit", RED, dashed=True),
    ]
    return _line_chart(
        timeline.select(queues).with_columns(limit=limit_min), timeline.encoding(), lines, "Minutes", 170
    )


def daily_chart(days: pl.DataFrame) -> Spec:
    rows = days.with_columns(
        step=pl.col("date").dt.epoch("ms"), label=pl.col("date").dt.to_string("%a %-d %b %Y")
    )
    axis = {
        "field": "step",
        "type": "temporal",
        "title": None,
        "scale": {"type": "utc"},
        "axis": {"format": "%-d %b", "tickCount": 7},
    }
    lines = [Line("passengers", "Passengers screened", band=("passengers_p10", "passengers_p90"))]
    return _line_chart(rows, axis, lines, "Passengers a day", 220)


def heat_map(zones: pl.DataFrame, timeline: Timeline) -> Spec:
    rows = timeline.select(zones).select("step", "label", "zone", "people", "share_of_capacity")
    return {
        **_canvas(rows, height=22 * rows["zone"].n_unique()),
        "transform": [
            {"calculate": "datum.step - 0.5", "as": "step"},
            {"calculate": "datum.step + 1", "as": "end"},
        ],
        "mark": {"type": "rect", "aria": False, "strokeWidth": 0.5},
        "encoding": {
            "x": timeline.encoding(),
            "x2": {"field": "end"},
            "y": {
                "field": "zone",
                "type": "nominal",
                "sort": None,
                "title": None,
                "axis": {"ticks": False, "labelPadding": 6},
                "scale": {"paddingInner": 0.08},
            },
            **dict.fromkeys(("fill", "stroke"), _fullness()),
            "tooltip": [
                {"field": "zone", "title": "Zone"},
                {"field": "label", "title": "Time"},
                {"field": "people", "title": "People", "format": ",.0f"},
                {"field": "share_of_capacity", "title": "Full", "format": ".0%"},
            ],
        },
    }


def _fullness() -> Spec:
    scale = {"type": "threshold", "domain": FULLNESS_EDGES, "range": FULLNESS_COLOURS}
    return {"field": "share_of_capacity", "type": "quantitative", "scale": scale, "legend": None}


def _canvas(rows: pl.DataFrame, *, height: int) -> Spec:
    return {
        "data": {"values": rows.to_dicts()},
        "width": "container",
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
    }


def _line_chart(rows: pl.DataFrame, x: Spec, lines: Sequence[Line], unit: str, height: int) -> Spec:
    colours = {"domain": [line.name for line in lines], "range": [line.colour for line in lines]}

    def y(column: str) -> Spec:
        return {
            "field": column,
            "type": "quantitative",
            "title": unit,
            "axis": {"tickCount": 5, "minExtent": _AXIS_WIDTH},
        }

    layers, shown = [], {}
    for line in lines:
        shown[line.column] = line.name
        if line.band:
            shown |= dict(zip(line.band, ("Low, 1 run in 10", "High, 1 run in 10"), strict=True))
            band = {"type": "area", "color": line.colour, "opacity": 0.18}
            layers.append({"mark": band, "encoding": {"y": y(line.band[0]), "y2": {"field": line.band[1]}}})
        mark = {
            "type": "line",
            "strokeDash": [5, 4] if line.dashed else [],
            "interpolate": "step" if line.stepped else "linear",
        }
        layers.append(
            {"mark": mark, "encoding": {"y": y(line.column), "color": {"datum": line.name, "scale": colours}}}
        )
    return {
        **_canvas(rows.select("step", "label", *shown), height=height),
        "encoding": {"x": x},
        "layer": [*layers, _cursor(shown, rows.height)],
    }


def _cursor(shown: Mapping[str, str], points: int) -> Spec:
    """A stripe under the pointer, with that interval's figures.

    Stripes fill the chart, since Vega-Lite's `nearest` loses the text fields of a tooltip.
    """
    hover = {"type": "point", "fields": ["step"], "on": "pointerover", "clear": "pointerout"}
    figures = [{"field": column, "title": name, "format": ",.1f"} for column, name in shown.items()]
    return {
        "params": [{"name": "cursor", "select": hover}],
        "mark": {"type": "rule", "color": MUTED, "strokeWidth": {"expr": f"width / {points}"}, "aria": False},
        "encoding": {
            "opacity": {"condition": {"param": "cursor", "empty": False, "value": 0.25}, "value": 0},
            "tooltip": [{"field": "label", "title": "Time"}, *figures],
        },
    }
