"""Scenarios that the benchmarks and the tests share."""

from typing import Any

import numpy as np

from benchmarks.measuring import DATA
from wayworks.fleet import Scenario, example

REFERENCE, DRONES = Scenario.opened(example.REFERENCE), Scenario.opened(example.DRONES)


def varied(scenario: Scenario, **tables: Any) -> Scenario:
    """With whole tables replaced."""
    return Scenario.of(scenario.model_dump() | tables)


def on_graphs(followers: int, seed: int = 0, **links: Any) -> Scenario:
    """The paper's vehicle from random starts, at a cost of ∫(e² + 0.1u²)."""
    start = np.random.default_rng([seed, followers]).uniform(-3, 3, (followers, 2)).tolist()
    return varied(REFERENCE, followers={"start": start}, links=links, cost={}, controller={})


def star(followers: int) -> Scenario:
    return on_graphs(followers, graphs=[[[0, 1], *([1, each] for each in range(2, followers + 1))]])


def figure_eight() -> Scenario:
    leader = {"path": DATA / "fleet" / "crazyswarm2_figure8.csv", "position": [0, 0, 1]}
    return varied(DRONES, duration_s=None, leader=leader, followers={"count": 8, "ring_m": 1.5})


def swap(spread_m: float = 0.02) -> Scenario:
    """Each of eight drones in a ring starts opposite its place."""
    angles = np.arange(8) * np.pi / 4
    start = np.column_stack([-1.5 * np.cos(angles), -1.5 * np.sin(angles), np.ones(8)]).tolist()
    followers = {"ring_m": 1.5, "start": start, "start_spread": spread_m}
    return varied(DRONES, duration_s=10, leader={"position": [0, 0, 1], "virtual": True}, followers=followers)
