"""The map of who offloads where."""

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import coloured, plan_axes, tooltip
from wayworks.common.report.theme import BLUE, INK, RED
from wayworks.edge.network.places import Places

MOST_DRAWN = 3000
_COLOURS = {"offloaded": BLUE, "local": "#aab6c2", "late": RED}


def assignment_map(tasks: pl.DataFrame, loads: pl.DataFrame, places: Places) -> Spec:
    """`tasks` have an `id`, `node`, `delay_s` and `late`, in the order of the places."""
    corner = np.concatenate([places.nodes_m, places.devices_m]).min(axis=0) * places.is_geographic
    (x, y, _), (node_x, node_y, _) = (
        (each - corner).round(1).T for each in (places.devices_m, places.nodes_m)
    )
    nodes = loads.select("node", "tasks", x=node_x, y=node_y)
    state = (
        pl.when("late")
        .then(pl.lit("late"))
        .when(pl.col("node").is_null())
        .then(pl.lit("local"))
        .otherwise(pl.lit("offloaded"))
    )
    rows = tasks.select("id", "node", pl.col("delay_s").round(3), state=state, x=x, y=y).gather_every(
        tasks.height // MOST_DRAWN + 1
    )
    rows = rows.join(nodes.select("node", x2="x", y2="y"), on="node", how="left")
    axes, height = plan_axes(
        pl.concat([rows["x"], nodes["x"]]),
        pl.concat([rows["y"], nodes["y"]]),
        ("East, m", "North, m"),
        most_height=500,
    )
    size, colour = 70 if rows.height < 200 else 22, coloured("state", _COLOURS)
    links = {
        "mark": {"type": "rule", "opacity": 0.5},
        "transform": [{"filter": "isValid(datum.x2)"}],
        "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "color": colour},
    }
    devices = {
        "mark": {"type": "circle", "size": size, "opacity": 1},
        "encoding": {"color": colour, "tooltip": tooltip(rows.select("id", "node", "delay_s"))},
    }
    masts = [
        {
            "mark": {
                "type": "point",
                "shape": "triangle",
                "filled": True,
                "color": INK,
                "size": 2 * size,
                "opacity": 1,
            },
            "encoding": {"tooltip": tooltip(nodes.select("node", "tasks"))},
        }
    ]
    masts += [
        {
            "mark": {"type": "text", "dy": -14, "color": INK, "limit": 120},
            "encoding": {"text": {"field": "node"}},
        }
    ] * (nodes.height <= 20)
    return {
        **canvas(rows, height=height),
        "encoding": axes,
        "layer": [links, devices, {"data": {"values": nodes.to_dicts()}, "layer": masts}],
    }
