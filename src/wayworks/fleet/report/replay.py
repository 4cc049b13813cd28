"""The formation as a film, with a slider."""

from typing import Any

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import PAGE_WIDTH, quantity, to_scale
from wayworks.common.report.theme import GRID, INK, MUTED, PAPER, RED
from wayworks.fleet.model import Mission
from wayworks.fleet.report.charts import agent_colours, sampled, state_titles

_MOST_FOLLOWERS, _FRAMES, _MOST_LINKS = 64, 120, 20_000
_NOW = {"transform": [{"filter": "datum.frame == frame"}]}
_CORNERS = {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
_CLOCK = {
    "transform": [
        {"filter": "datum.frame == frame && datum.agent == 0"},
        {"calculate": "format(datum.time_s, '.2f') + ' s, graph ' + datum.mode", "as": "clock"},
    ],
    "mark": {"type": "text", "align": "left", "color": INK, "fontSize": 13},
    "encoding": {"x": {"value": 8}, "y": {"value": 12}, "text": {"field": "clock"}},
}
_FIXED_AXIS = {"minExtent": 42, "maxExtent": 42, "labelFlush": True}  # so that no frame can resize the plot


def replay(mission: Mission, states: pl.DataFrame) -> Spec:
    """From above and to scale or, with one position, in the plane of position and velocity."""
    titles = state_titles(mission) | {"agent": "Vehicle"}
    across, up, *_ = (
        *(f"x{i}" for i in (*mission.dynamics.positions, *mission.dynamics.velocities)),
        "agent",
    )
    rows = sampled(states, mission.links.followers, _MOST_FOLLOWERS, _FRAMES)
    places = {axis: pl.col(name).cast(pl.Float64).round(3) for axis, name in (("x", across), ("y", up))}
    rows = rows.select("agent", "mode", "time_s", frame=pl.col("time_s").rank("dense") - 1, **places)
    is_map = len(mission.dynamics.positions) > 1
    domains, height = _domains(mission, rows.select("x", "y").to_numpy(), is_map=is_map)
    axes = {
        axis: quantity(axis, titles[name], domain=domain, nice=False, zero=False)
        for axis, name, domain in zip("xy", (across, up), domains, strict=True)
    }
    axes["y"]["axis"] |= _FIXED_AXIS
    colour = {"color": agent_colours(rows["agent"].unique(maintain_order=True).to_list()) | {"legend": None}}
    slider = {"input": "range", "min": 0, "max": int(rows["frame"][-1]), "step": 1, "name": "Frame "}
    trail = {"detail": {"field": "agent"}, "order": {"field": "frame"}}
    links = {"data": {"values": _links(mission, rows).to_dicts()}, "mark": {"type": "rule", "color": MUTED}}
    number = {"type": "text", "color": PAPER, "fontSize": 10}
    layers = [
        *(_surroundings(mission, axes) if is_map else []),
        {"mark": {"type": "line", "strokeWidth": 1, "opacity": 0.3}, "encoding": axes | trail | colour},
        {**_NOW, **links, "encoding": axes | _CORNERS},
        {
            **_NOW,
            "mark": {"type": "circle", "size": 260, "opacity": 1, "clip": True},
            "encoding": axes | colour,
        },
        {**_NOW, "mark": number, "encoding": axes | {"text": {"field": "agent"}}},
        _CLOCK,
    ]
    return {
        **canvas(rows, height=height),
        "params": [{"name": "frame", "value": 0, "bind": slider}],
        "layer": layers,
    }


def _domains(mission: Mission, places: np.ndarray, *, is_map: bool) -> tuple[list[list[Any]], int]:
    """Of the whole flight, and the chart's height. On a map, a metre is as long both ways at any width."""
    if is_map:  # with the fence, where it is near
        reach = np.ptp(places, axis=0).max() / 2
        fence = mission.limits.fence[:, :2]
        is_near = (fence > places.min(axis=0) - reach) & (fence < places.max(axis=0) + reach)
        places = np.vstack([places, np.where(is_near, fence, places[0])])
    middle, spans = (places.min(axis=0) + places.max(axis=0)) / 2, 1.15 * np.ptp(places, axis=0) + 0.1
    if not is_map:
        return np.column_stack([middle - spans / 2, middle + spans / 2]).tolist(), 360
    return to_scale(middle, spans.tolist()), round(np.clip(PAGE_WIDTH * spans[1] / spans[0], 240, 500))


def _surroundings(mission: Mission, axes: Spec) -> list[Spec]:
    """The fence and the obstacles, from above."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False) + 1e-3
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    outlines: list[tuple[np.ndarray, Spec]] = [
        (each[:2] + np.sign(ring) * each[3:5].clip(max=1e4) + each[6] * ring, {"fill": GRID, "stroke": MUTED})
        for each in mission.limits.obstacles
    ]
    if np.isfinite(fence := mission.limits.fence[:, :2]).all():
        outlines.append(
            (fence[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]], {"stroke": RED, "strokeDash": [5, 4]})
        )
    return [
        {
            "data": {
                "values": pl.DataFrame(points.round(3), ["x", "y"], orient="row").with_row_index().to_dicts()
            },
            "mark": {"type": "line", "interpolate": "linear-closed", "clip": True, "strokeWidth": 1} | style,
            "encoding": axes | {"order": {"field": "index"}},
        }
        for points, style in outlines
    ]


def _links(mission: Mission, rows: pl.DataFrame) -> pl.DataFrame:
    graphs = enumerate(mission.links.graphs, 1)
    pairs = [(mode, int(source), int(target)) for mode, graph in graphs for source, target, _ in graph]
    links = pl.DataFrame(pairs, schema=["mode", "agent", "to"], orient="row").join(rows, on=["mode", "agent"])
    links = links.join(rows.select("frame", to="agent", x2="x", y2="y"), on=["frame", "to"])
    return links.select("frame", "x", "y", "x2", "y2").sort(pl.all()).head(_MOST_LINKS)
