"""Maps of points. Each is a cell in the map's own units, so at no width does it cover its neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import quantity, tooltip
from wayworks.common.report.theme import INK, PAPER
from wayworks.joints.physics.surface import Surface

MOST_MAPS = 12
_FILLED = 0.92  # of a step
_NO_VALUE = "rgba(128, 128, 128, 0.2)"  # faint on light and on dark paper
_STRIP_WIDTH = 40


class Look(NamedTuple):
    """How a map colours its points, and what it says of one."""

    colour: Spec
    shown: Sequence[str]  # the columns of the tooltip
    marks_cores: bool = True


def shades(field: str, title: str, domain: Sequence[float], colours: Sequence[str]) -> Spec:
    """The colour channel, for a column of numbers."""
    scale = {"domain": domain, "range": colours, "clamp": True, "interpolate": "rgb"}
    return {"field": field, "type": "quantitative", "scale": scale, "legend": {"title": title}}


def echo_look(points: pl.DataFrame) -> Look:
    """By the frequency of the echo."""
    low, high = np.quantile(points["echo_khz"].drop_nulls().to_numpy(), [0.02, 0.98])
    domain = np.geomspace(0.95 * low, 1.05 * high, 4).tolist()
    colour = shades("echo_khz", "Echo, kHz", domain, ["#414487", "#2a9d8f", "#e9c46a", "#c0362c"])
    return Look(colour, ("echo_khz",), marks_cores=False)


def plans(points: pl.DataFrame, surface: Surface, look: Look) -> list[tuple[str, Spec]]:
    """A map of each `sheet`, with its caption."""
    sheets = (
        points.filter(pl.col("sheet") >= 0).with_columns(pl.col("x", "y").fill_null(0)).partition_by("sheet")
    )
    key = "group" if points["group"].n_unique() > 1 else "source"
    return [
        ((len(sheets) > 1 and each[key][0]) or "", _plan(each, surface.steps_m[each["sheet"][0]], look))
        for each in sheets[:MOST_MAPS]
    ]


def strips(points: pl.DataFrame, look: Look) -> list[tuple[str, Spec]]:
    """The points with no position, if there are any, row after row."""
    loose, place = points.filter(pl.col("sheet") < 0), pl.int_range(pl.len())
    if loose.is_empty():
        return []
    width = _STRIP_WIDTH * (1 if loose.height <= 2000 else 3)
    rows = loose.with_columns(x=place % width, y=-(place // width))
    spec = _cells(rows, (1, 1), look, {"x": {"axis": None}, "y": {"axis": None}}, least_width=width)
    return [("Points with no position, in the order of the files.", spec)]


def _plan(points: pl.DataFrame, steps_m: np.ndarray, look: Look) -> Spec:
    dx, dy = np.nan_to_num(np.where(np.isnan(steps_m), steps_m[::-1], steps_m), nan=1).tolist()
    axes = {axis: {"title": f"{axis}, m", "axis": {"tickCount": 6, "grid": False}} for axis in "xy"}
    return _cells(points, (dx, dy), look, axes)


def _cells(
    points: pl.DataFrame, steps: tuple[float, float], look: Look, axes: Spec, least_width: float = 0
) -> Spec:
    """`usermeta` has the aspect that keeps the map to scale, for the page to apply at its own width."""
    rows = points.select("id", *look.shown, "x", "y", "row", core="core_order")
    edges, channels, spans = [], {}, []
    for axis, step in zip("xy", steps, strict=True):
        values = rows[axis].to_numpy()
        first = float(values.min()) - step / 2
        spans.append(max(float(np.ptp(values)) + step, least_width * (axis == "x")))
        channels[axis] = (
            quantity(axis, None, domain=[first, first + spans[-1]], nice=False, zero=False) | axes[axis]
        )
        edges += [
            {"calculate": f"datum.{axis} + {sign * _FILLED * step / 2}", "as": f"{axis}{end}"}
            for end, sign in ((0, -1), (1, 1))
        ]
    box = {axis: channels[axis] | {"field": f"{axis}0"} for axis in "xy"} | {
        f"{axis}2": {"field": f"{axis}1"} for axis in "xy"
    }
    cells = {
        "transform": edges,
        "mark": {"type": "rect", "aria": False},
        "encoding": box | {"color": look.colour, "tooltip": tooltip(rows.drop("row"))},
    }
    size = {"expr": f"clamp(1.1 * width * {steps[0] / spans[0]}, 9, 13)"}
    cores = [
        {
            "transform": [{"filter": "isValid(datum.core)"}],
            "mark": {"type": "text", "fontSize": size, "fontWeight": "bold", "fill": INK} | halo,
            "encoding": channels | {"text": {"field": "core"}},
        }
        for halo in ({"stroke": PAPER, "strokeWidth": 3, "strokeJoin": "round"}, {})
    ]
    return {
        **canvas(rows, height=300),
        "usermeta": {"aspect": spans[1] / spans[0]},
        "config": {"mark": {"invalid": "show"}, "scale": {"invalid": {"color": {"value": _NO_VALUE}}}},
        "layer": [cells, *(cores if look.marks_cores else [])],
    }
