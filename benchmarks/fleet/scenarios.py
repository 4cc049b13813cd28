"""Scenarios that the benchmarks and the tests share."""

from typing import Any

import numpy as np

from benchmarks.measuring import DATA
from wayworks.fleet import Scenario, example

REFERENCE, DRONES = Scenario.opened(example.REFERENCE), Scenario.opened(example.DRONES)
DRONES = Scenario.of(
    DRONES.model_dump() | {"safety": {}, "requirements": {}}
)  # to fly anywhere, for any time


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


def show_flight(**vehicle: Any) -> Scenario:
    """Ten drones take off in a ring, pass a pillar, swap to opposite places and land, over poor links."""
    angles = np.arange(10) * np.pi / 5
    ring = np.column_stack([1.5 * np.cos(angles), 1.5 * np.sin(angles), np.zeros(10)])
    points = [[0, 0, 0, 0], [1, 0, 0, 0], [4, 0, 0, 1], [12, 6, 0, 1], [23, 6, 0, 1], [26, 6, 0, 0]]
    safety = {
        "fence": [[-2.5, -2.5, 0], [8.5, 2.5, 2]],
        "obstacles": [{"centre": [3, 0.1], "radius_m": 0.3}],
        "speed_limit": 2,
    }
    return varied(
        DRONES,
        duration_s=28,
        vehicle={"dimensions": 3, "input_bound": 4} | vehicle,
        followers={"offsets": ring.tolist(), "moves": [{"time_s": 14, "offsets": (-ring).tolist()}]},
        leader={"points": points, "virtual": True},
        links={"random_trees": 2, "delay_s": 0.1, "loss": 0.2},
        safety=safety,
        requirements={"settle_s": 0, "in_formation": 0.3, "peak_error": 4},
    )


def random_mission(seed: int) -> Scenario:
    """Take off, cross a room with up to four obstacles, change places at random, and land."""
    rng = np.random.default_rng([seed, 21])
    count, distance_m, bound = int(rng.integers(3, 13)), rng.uniform(0.2, 0.4), rng.uniform(3, 6)
    angles = 2 * np.pi * np.arange(count) / count + rng.uniform(0, 1)
    radius_m = max(1.0, count * (distance_m + 0.3) / 5) * rng.uniform(1, 1.3)
    ring = radius_m * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])
    length_m, side_m, height_m = 2 * radius_m + rng.uniform(7, 10), rng.uniform(-1, 1), rng.uniform(0.6, 2)
    arrival_s = 4 + length_m / rng.uniform(0.6, 1.5)
    points = [[0, 0, 0, 0], [1, 0, 0, 0], [4, 0, 0, height_m], [arrival_s, length_m, side_m, height_m]]
    points += [[arrival_s + 14, length_m, side_m, height_m], [arrival_s + 17, length_m, side_m, 0]]
    obstacles = [
        {
            "centre": [x, rng.uniform(-radius_m, radius_m), height_m + rng.uniform(-0.3, 0.3)][
                : rng.integers(2, 4)
            ],
            "radius_m": rng.uniform(0.1, 0.5),
            "size_m": rng.choice([0, 0.3]),
        }
        for x in np.linspace(radius_m + 1.5, length_m - radius_m - 1.5, rng.integers(1, 5))
    ]
    room_m = radius_m + rng.uniform(1.8, 2.5)
    links = {"delay_s": rng.uniform(0, 0.15), "loss": rng.uniform(0.01, 0.3), "burst_s": rng.choice([0, 0.1])}
    return varied(
        DRONES,
        duration_s=arrival_s + 23,
        vehicle={
            "dimensions": 3,
            "input_bound": bound,
            "lag_s": rng.choice([0, rng.uniform(0.05, 0.25)]),
            "sensor_noise": rng.choice([0, rng.uniform(0.001, 0.01)]),
        },
        followers={
            "offsets": ring.tolist(),
            "moves": [{"time_s": arrival_s + 2, "offsets": rng.permutation(ring).tolist()}],
        },
        leader={"points": points, "virtual": True},
        links=links | {"random_trees": int(rng.integers(1, 4)), "rate_hz": rng.choice([20, 50, 100])},
        separation={"distance_m": distance_m},
        safety={
            "fence": [[-room_m, -room_m, 0], [length_m + room_m, room_m, height_m + rng.uniform(0.5, 1.5)]],
            "obstacles": obstacles,
            "speed_limit": rng.uniform(2.5, 4),
        },
    )
