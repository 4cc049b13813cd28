"""One run's states over time, and the graph in force."""

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import coloured, palette, quantity
from wayworks.common.report.theme import BLUE, INK
from wayworks.fleet.model import Mission

MOST_LINES, _POINTS = 8, 200


def shown_span(mission: Mission, states: pl.DataFrame, settled_s: float | None) -> pl.DataFrame:
    """Behind a leader at rest, nothing happens long after consensus."""
    if settled_s is None or mission.leader_moves:
        return states
    return states.filter(pl.col("time_s") <= max(1.5 * settled_s, 100 * mission.dynamics.step_s))


def signal_charts(mission: Mission, states: pl.DataFrame, *, height: int = 170) -> list[tuple[str, Spec]]:
    """Each position, then its velocity, for the leader and an even sample of the followers."""
    dynamics, rows = mission.dynamics, sampled(states, mission.links.followers, MOST_LINES, _POINTS)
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


def sampled(states: pl.DataFrame, followers: int, most: int, points: int) -> pl.DataFrame:
    """The leader and so many followers, at so many even times."""
    agents = np.append(0, np.unique(np.linspace(1, followers, most).round())).astype(int)
    steps = np.unique(np.linspace(0, states.height // (followers + 1) - 1, points).round()).astype(int)
    return states[(steps[:, None] * (followers + 1) + agents).ravel()]
