"""One run's states over time, and the graph in force."""

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import quantity
from wayworks.common.report.theme import BLUE, INK, RED, distinct_colours
from wayworks.fleet.model import Mission

MOST_LINES, _POINTS = 12, 200


def shown_span(mission: Mission, states: pl.DataFrame, settled_s: float | None) -> pl.DataFrame:
    """Behind a leader at rest, nothing happens long after consensus."""
    if settled_s is None or mission.leader_moves:
        return states
    return states.filter(pl.col("time_s") <= max(1.5 * settled_s, 100 * mission.dynamics.step_s))


def state_titles(mission: Mission) -> dict[str, str]:
    """For each position, then its velocity, by its column in states.csv."""
    dynamics, titles = mission.dynamics, {}
    for axis, name in enumerate("xyz"[: len(dynamics.positions)]):
        suffix = f" {name}" * (len(dynamics.positions) > 1)
        titles[f"x{dynamics.positions[axis]}"] = f"Position{suffix}, m"
        if dynamics.velocities:
            titles[f"x{dynamics.velocities[axis]}"] = f"Velocity{suffix}, m/s"
    return titles


def agent_colours(agents: list[int]) -> Spec:
    """The colour channel. Each follower has its own."""
    colours = [INK, *distinct_colours(len(agents) - 1)]
    legend = {"labelExpr": "datum.value == 0 ? 'Leader' : datum.label"}
    return {
        "field": "agent",
        "type": "nominal",
        "scale": {"domain": agents, "range": colours},
        "legend": legend,
    }


def signal_charts(mission: Mission, states: pl.DataFrame, *, height: int = 170) -> list[tuple[str, Spec]]:
    """Each position, then its velocity, for the leader and an even sample of the followers."""
    rows = sampled(states, mission.links.followers, MOST_LINES, _POINTS)
    colour = agent_colours(rows["agent"].unique(maintain_order=True).to_list())
    return [
        (
            f"{title.partition(',')[0]} ({name} in states.csv)",
            {
                **canvas(rows.select("time_s", "agent", pl.col(name).round(4)), height=height),
                "mark": {"type": "line", "strokeWidth": 1.5},
                "encoding": {
                    "x": quantity("time_s", "Time, s", nice=False),
                    "y": quantity(name, title, zero=False),
                    "color": colour,
                    "tooltip": [{"field": "agent", "title": "Vehicle"}],
                },
            },
        )
        for name, title in state_titles(mission).items()
    ]


def error_chart(mission: Mission, worst: np.ndarray) -> Spec:
    """The largest error of any follower, with the tolerance. Each point is the peak of its interval."""
    firsts = np.arange(0, len(worst), len(worst) // 400 + 1)
    rows = pl.DataFrame(
        {"time_s": firsts * mission.dynamics.step_s, "error": np.maximum.reduceat(worst, firsts)}
    )
    axes = {"x": quantity("time_s", "Time, s", nice=False), "y": quantity("error", "Largest error, m")}
    tolerance = {
        "data": {"values": [{"error": mission.scenario.tolerance}]},
        "mark": {"type": "rule", "color": RED, "strokeDash": [5, 4]},
        "encoding": {"y": axes["y"]},
    }
    line = {"mark": {"type": "line", "color": BLUE, "strokeWidth": 1.5}, "encoding": axes}
    return {**canvas(rows, height=150), "layer": [line, tolerance]}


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
