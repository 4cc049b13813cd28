"""The map of who offloads where."""

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import coloured, plan_axes, tooltip
from wayworks.common.report.theme import BLUE, INK, RED
from wayworks.edge.network.places import Places

MOST_DRAWN, _MOST_NAMED = 3000, 20
_PLACE = pl.when(pl.col("node").is_null()).then(pl.lit("local")).otherwise(pl.lit("offloaded"))
_STATE = pl.when("late").then(pl.lit("late")).otherwise(_PLACE)
_COLOURS = {"offloaded": BLUE, "local": "#aab6c2", "late": RED}


def assignment_map(tasks: pl.DataFrame, loads: pl.DataFrame, places: Places) -> Spec:
    """`tasks` have an `id`, `node`, `delay_s` and `late`, in the order of the places."""
    corner = np.concatenate([places.nodes_m, places.devices_m]).min(axis=0) * places.is_geographic
    x, y, _ = (places.devices_m - corner).round(1).T
    node_x, node_y, _ = (places.nodes_m - corner).round(1).T
    nodes = loads.select("node", "tasks", x=node_x, y=node_y)
    rows = tasks.select("id", "node", pl.col("delay_s").round(3), state=_STATE, x=x, y=y)
    rows = rows.gather_every(tasks.height // MOST_DRAWN + 1)
    rows = rows.join(nodes.select("node", x2="x", y2="y"), on="node", how="left")
    everything = pl.concat([rows.select("x", "y"), nodes.select("x", "y")])
    axes, height = plan_axes(everything["x"], everything["y"], ("East, m", "North, m"), most_height=500)
    size = 70 if rows.height < 200 else 22
    layers = [*_device_layers(rows, size), _node_layer(nodes, 2 * size)]
    return {**canvas(rows, height=height), "encoding": axes, "layer": layers}


def _device_layers(rows: pl.DataFrame, size: int) -> list[Spec]:
    colour = coloured("state", _COLOURS)
    links = {
        "mark": {"type": "rule", "opacity": 0.5},
        "transform": [{"filter": "isValid(datum.x2)"}],
        "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "color": colour},
    }
    dots = {
        "mark": {"type": "circle", "size": size, "opacity": 1},
        "encoding": {"color": colour, "tooltip": tooltip(rows.select("id", "node", "delay_s"))},
    }
    return [links, dots]


def _node_layer(nodes: pl.DataFrame, size: int) -> Spec:
    mast = {"type": "point", "shape": "triangle", "filled": True, "color": INK, "size": size, "opacity": 1}
    layers = [{"mark": mast, "encoding": {"tooltip": tooltip(nodes.select("node", "tasks"))}}]
    if nodes.height <= _MOST_NAMED:
        name = {"type": "text", "dy": -14, "color": INK, "limit": 120}
        layers.append({"mark": name, "encoding": {"text": {"field": "node"}}})
    return {"data": {"values": nodes.to_dicts()}, "layer": layers}
