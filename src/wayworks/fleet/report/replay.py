"""The formation as a film, with a slider."""

import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import plan_axes
from wayworks.common.report.theme import BLUE, INK, MUTED
from wayworks.fleet.model import Mission
from wayworks.fleet.report.charts import sampled

_MOST_FOLLOWERS, _FRAMES, _MOST_LINKS = 64, 120, 20_000
_NOW = {"transform": [{"filter": "datum.frame == frame"}]}
_COLOUR = {"color": {"condition": {"test": "datum.agent == 0", "value": INK}, "value": BLUE}}
_CLOCK = {
    "transform": [
        {"filter": "datum.frame == frame && datum.agent == 0"},
        {"calculate": "format(datum.time_s, '.2f') + ' s, graph ' + datum.mode", "as": "clock"},
    ],
    "mark": {"type": "text", "align": "left", "color": INK, "fontSize": 13},
    "encoding": {"x": {"value": 8}, "y": {"value": 12}, "text": {"field": "clock"}},
}


def replay(mission: Mission, states: pl.DataFrame) -> Spec:
    """From above or, with one position, in the plane of position and velocity."""
    across, up, *_ = (
        *(f"x{i}" for i in (*mission.dynamics.positions, *mission.dynamics.velocities)),
        "agent",
    )
    rows = sampled(states, mission.links.followers, _MOST_FOLLOWERS, _FRAMES)
    places = {axis: pl.col(name).cast(pl.Float64).round(3) for axis, name in (("x", across), ("y", up))}
    rows = rows.select("agent", "mode", "time_s", frame=pl.col("time_s").rank("dense") - 1, **places)
    axes, height = plan_axes(rows["x"], rows["y"], (across, up), most_height=420)
    slider = {"input": "range", "min": 0, "max": int(rows["frame"][-1]), "step": 1, "name": "Frame "}
    trail = {"detail": {"field": "agent"}, "order": {"field": "frame"}}
    links = {"data": {"values": _links(mission, rows).to_dicts()}, "mark": {"type": "rule", "color": MUTED}}
    number = {"type": "text", "color": "white", "fontSize": 10}
    layers = [
        {"mark": {"type": "line", "strokeWidth": 1, "opacity": 0.2}, "encoding": axes | trail | _COLOUR},
        {**_NOW, **links, "encoding": axes | {"x2": {"field": "x2"}, "y2": {"field": "y2"}}},
        {**_NOW, "mark": {"type": "circle", "size": 220, "opacity": 1}, "encoding": axes | _COLOUR},
        {**_NOW, "mark": number, "encoding": axes | {"text": {"field": "agent"}}},
        _CLOCK,
    ]
    return {
        **canvas(rows, height=height),
        "params": [{"name": "frame", "value": 0, "bind": slider}],
        "layer": layers,
    }


def _links(mission: Mission, rows: pl.DataFrame) -> pl.DataFrame:
    graphs = enumerate(mission.links.graphs, 1)
    pairs = [(mode, int(source), int(target)) for mode, graph in graphs for source, target, _ in graph]
    links = pl.DataFrame(pairs, schema=["mode", "agent", "to"], orient="row").join(rows, on=["mode", "agent"])
    links = links.join(rows.select("frame", to="agent", x2="x", y2="y"), on=["frame", "to"])
    return links.select("frame", "x", "y", "x2", "y2").sort(pl.all()).head(_MOST_LINKS)
