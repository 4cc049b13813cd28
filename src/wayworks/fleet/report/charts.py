"""One run's states over time, and its replay."""

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import coloured, palette, plan_axes, quantity
from wayworks.common.report.theme import BLUE, INK, MUTED
from wayworks.fleet.model import Mission

MOST_LINES, MOST_REPLAYED = 8, 64
_POINTS, _FRAMES = 200, 120


def shown_span(mission: Mission, states: pl.DataFrame, settled_s: float | None) -> pl.DataFrame:
    """Behind a leader at rest, nothing happens long after consensus."""
    if settled_s is None or mission.leader_moves:
        return states
    return states.filter(pl.col("time_s") <= max(1.5 * settled_s, 100 * mission.dynamics.step_s))


def signal_charts(mission: Mission, states: pl.DataFrame, *, height: int = 170) -> list[tuple[str, Spec]]:
    """Each position, then its velocity, for the leader and an even sample of the followers."""
    dynamics, rows = mission.dynamics, _sampled(states, mission.links.followers, MOST_LINES, _POINTS)
    rows = rows.with_columns(agent=pl.col("agent").cast(pl.String).replace("0", "Leader"))
    colour = coloured(
        "agent", {"Leader": INK} | palette(rows["agent"].unique(maintain_order=True)[1:].to_list())
    )
    colour["legend"] = {"columns": MOST_LINES + 1, "columnPadding": 6}
    named = [
        (f"{kind}, x{each[axis]}", f"x{each[axis]}")
        for axis in range(len(dynamics.positions))
        for kind, each in (("Position", dynamics.positions), ("Velocity", dynamics.velocities))
        if each
    ]
    return [
        (
            title,
            {
                **canvas(rows.select("time_s", "agent", pl.col(name).round_sig_figs(4)), height=height),
                "mark": {"type": "line", "strokeWidth": 1.5},
                "encoding": {
                    "x": quantity("time_s", "Time, s", nice=False),
                    "y": quantity(name, None, zero=False),
                    "color": colour,
                },
            },
        )
        for title, name in named
    ]


def mode_chart(states: pl.DataFrame, graphs: int) -> Spec:
    """The first thousand spells of each graph in force."""
    steps = states.filter(agent=0).select("time_s", "mode")
    spells = steps.filter(pl.col("mode").diff().fill_null(1) != 0).with_columns(
        until=pl.col("time_s").shift(-1).fill_null(steps["time_s"][-1])
    )
    y = {
        "field": "mode",
        "type": "ordinal",
        "title": "Graph",
        "scale": {"domain": list(range(1, graphs + 1))},
    }
    encoding = {"x": quantity("time_s", "Time, s", nice=False), "x2": {"field": "until"}, "y": y}
    return {
        **canvas(spells.head(1000), height=20 * graphs),
        "mark": {"type": "bar", "color": BLUE},
        "encoding": encoding,
    }


def replay(mission: Mission, states: pl.DataFrame) -> Spec:
    """From above or, with one position, in the plane of position and velocity."""
    dynamics, rows = mission.dynamics, _sampled(states, mission.links.followers, MOST_REPLAYED, _FRAMES)
    across, up = (*dynamics.positions, *dynamics.velocities, None)[:2]
    rows = rows.select(
        "agent",
        "mode",
        "time_s",
        frame=pl.col("time_s").rank("dense") - 1,
        x=pl.col(f"x{across}").round(3),
        y=pl.col("agent").cast(pl.Float64) if up is None else pl.col(f"x{up}").round(3),
    )
    pairs = [
        (mode, int(source), int(target))
        for mode, graph in enumerate(mission.links.graphs, 1)
        for source, target, _ in graph
    ]
    links = pl.DataFrame(pairs, schema=["mode", "agent", "to"], orient="row").join(rows, on=["mode", "agent"])
    links = (
        links.join(rows.select("frame", to="agent", x2="x", y2="y"), on=["frame", "to"])
        .select("frame", "x", "y", "x2", "y2")
        .sort(pl.all())
        .head(20_000)
    )
    axes, height = plan_axes(
        rows["x"], rows["y"], (f"x{across}", "Agent" if up is None else f"x{up}"), most_height=420
    )
    now = {"transform": [{"filter": "datum.frame == frame"}]}
    colour = {"condition": {"test": "datum.agent == 0", "value": INK}, "value": BLUE}
    trail = {"detail": {"field": "agent"}, "order": {"field": "frame"}, "color": colour}
    clock = {"x": {"value": 8}, "y": {"value": 12}, "text": {"field": "clock"}}
    slider = {"input": "range", "min": 0, "max": int(rows["frame"][-1]), "step": 1, "name": "Frame "}
    return {
        **canvas(rows, height=height),
        "params": [{"name": "frame", "value": 0, "bind": slider}],
        "layer": [
            {"mark": {"type": "line", "strokeWidth": 1, "opacity": 0.2}, "encoding": axes | trail},
            {
                **now,
                "data": {"values": links.to_dicts()},
                "mark": {"type": "rule", "color": MUTED},
                "encoding": axes | {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
            },
            {
                **now,
                "mark": {"type": "circle", "size": 220, "opacity": 1},
                "encoding": axes | {"color": colour},
            },
            {
                **now,
                "mark": {"type": "text", "color": "white", "fontSize": 10},
                "encoding": axes | {"text": {"field": "agent"}},
            },
            {
                "transform": [
                    {"filter": "datum.frame == frame && datum.agent == 0"},
                    {"calculate": "format(datum.time_s, '.2f') + ' s, graph ' + datum.mode", "as": "clock"},
                ],
                "mark": {"type": "text", "align": "left", "color": INK, "fontSize": 13},
                "encoding": clock,
            },
        ],
    }


def _sampled(states: pl.DataFrame, followers: int, most: int, points: int) -> pl.DataFrame:
    agents = np.append(0, np.unique(np.linspace(1, followers, most).round())).astype(int)
    steps = np.unique(np.linspace(0, states.height // (followers + 1) - 1, points).round()).astype(int)
    return states[(steps[:, None] * (followers + 1) + agents).ravel()]
