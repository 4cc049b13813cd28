"""Each follower's place from the leader, through the flight, and its start."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.model.dynamics import Dynamics
from wayworks.fleet.model.graphs import Links
from wayworks.fleet.model.shapes import matrix
from wayworks.fleet.settings import MAX_FOLLOWERS, Matrix, Scenario


@dataclass(frozen=True, kw_only=True, eq=False)
class Formation:
    """Where each vehicle starts, and its place relative to the leader."""

    legs: dict[int, np.ndarray]  # from each of these steps, the first being 0: the offsets as (agent, state)
    start: np.ndarray  # (agent, state), the leader's first
    headings: np.ndarray  # of unicycles, at the start
    headway_s: float  # above 0 in a platoon, where each follows the one before it
    direction: int  # on a road, 1 or -1: the only way that followers drive. Otherwise 0.

    @classmethod
    def of(cls, scenario: Scenario, dynamics: Dynamics, links: Links, leader: np.ndarray) -> Self:
        given, count = scenario.followers, links.followers
        legs = {0: _first_offsets(scenario, dynamics, count)}
        for number, move in enumerate(given.moves, 1):
            if not max(legs) < (first := round(move.time_s / dynamics.step_s)) < len(leader) - 1:
                raise InputError(
                    f"followers, move {number} is at {move.time_s:g} s. It must come after the one before, "
                    "and before the flight ends."
                )
            legs[first] = _offsets(move.offsets, dynamics, count, f"followers, move {number}, offsets")
        start, headings = leader[0, 0] + legs[0], np.zeros(count + 1)
        if given.headway_s:
            _check_platoon(scenario, dynamics, links, legs[0])
            speed = leader[0, 0, dynamics.velocities[0]]
            start[:, dynamics.positions[0]] -= given.headway_s * speed * np.arange(count + 1)
        if given.start:
            is_pose = bool(dynamics.look_ahead_m) and len(given.start[0]) == 3
            whole = len(given.start[0]) != len(dynamics.positions)
            columns = list(range(len(dynamics.a)) if whole else dynamics.positions)
            why = "a row for each follower, of its positions or its whole state"
            rows = matrix(given.start, count, len(columns) + is_pose, "followers, start", why)
            start[1:] = 0
            start[1:, columns], headings[1:] = rows[:, : len(columns)], rows[:, -1] * is_pose
        direction = _direction(scenario, dynamics, leader, legs, start)
        return cls(
            legs=legs,
            start=start,
            headings=headings,
            headway_s=float(given.headway_s or 0),
            direction=direction,
        )


def follower_count(scenario: Scenario) -> int:
    given = scenario.followers
    if count := given.count or len(given.start or given.offsets or ()):
        return count
    named = max(
        (each for graph in scenario.links.graphs or () for link in graph for each in link[:2]), default=0
    )
    if not 1 <= named <= MAX_FOLLOWERS:
        raise InputError(
            f"Say how many followers there are, from 1 to {MAX_FOLLOWERS:,}: add count under [followers]."
        )
    return int(named)


def nearest_pair(places: np.ndarray, *, first: int) -> tuple[float, list[int]]:
    """The least distance between the agents from `first` on, and which two those are."""
    from scipy.spatial import KDTree

    distinct, counts = np.unique(places[first:], axis=0, return_counts=True)
    if counts.max() > 1:  # a tree cannot split them, and would take quadratic time
        return 0.0, (np.flatnonzero((places[first:] == distinct[counts.argmax()]).all(axis=1)) + first)[
            :2
        ].tolist()
    gaps, nearest = map(np.asarray, KDTree(places[first:]).query(places[first:], k=2))
    one = int(np.argmin(gaps[:, 1]))
    return float(gaps[one, 1]), sorted({one + first, *(nearest[one] + first)})[:2]


def _direction(
    scenario: Scenario, dynamics: Dynamics, leader: np.ndarray, legs: dict[int, np.ndarray], start: np.ndarray
) -> int:
    """Unless told, a road is one dimension in which the leader goes one way, with every place behind it."""
    reverse, is_line = scenario.vehicle.reverse, len(dynamics.positions) == 1 and dynamics.order == 2
    if reverse is False and not is_line:
        raise InputError("vehicle, reverse = false needs one dimension, with an acceleration for the input.")
    if reverse or not is_line:
        return 0
    at = dynamics.positions[0]
    speeds, travel = leader[:, 1, at], leader[-1, 0, at] - leader[0, 0, at]
    direction = -1 if travel < 0 else 1
    is_road = travel and (direction * speeds).min() > -1e-6 and (direction * legs[0][1:, at]).max() < 0
    needs_room = len(legs) > 1 or (direction * (start - legs[0] - leader[-1, 0])[:, at]).max() > 0
    return direction * bool(reverse is False or (is_road and not needs_room))


def _first_offsets(scenario: Scenario, dynamics: Dynamics, count: int) -> np.ndarray:
    given, places = scenario.followers, np.zeros((count + 1, len(dynamics.positions)))
    if given.ring_m and (given.offsets or len(dynamics.positions) < 2):
        raise InputError("followers, ring_m needs two or three dimensions, and no offsets beside it.")
    if given.offsets:
        return _offsets(given.offsets, dynamics, count, "followers, offsets")
    if given.ring_m:
        angles = 2 * np.pi * np.arange(count) / count
        places[1:, :2] = given.ring_m * np.column_stack([np.cos(angles), np.sin(angles)])
    return places @ dynamics.placing[0].T


def _offsets(given: Matrix, dynamics: Dynamics, count: int, name: str) -> np.ndarray:
    why = "a row for each follower, with a number for each position"
    places = matrix(given, count, len(dynamics.positions), name, why)
    return np.pad(places, ((1, 0), (0, 0))) @ dynamics.placing[0].T


def _check_platoon(scenario: Scenario, dynamics: Dynamics, links: Links, offsets: np.ndarray) -> None:
    if len(dynamics.positions) != 1 or dynamics.order != 2:
        raise InputError(
            "followers, headway_s needs a vehicle in one dimension whose input is its acceleration, with or "
            "without a lag."
        )
    if any((graph[:, 1] - graph[:, 0] != 1).any() for graph in links.graphs):
        raise InputError(
            "With headway_s, each follower listens only to the one before it. Give the graph "
            "[[0, 1], [1, 2], ...]."
        )
    if (np.diff(offsets[:, dynamics.positions[0]]) >= 0).any():
        raise InputError(
            "With headway_s, offsets are the places at a standstill, each behind the one before: [[-10], "
            "[-20], ...]."
        )
    if (scenario.followers.headway_s or 0) < 2 * dynamics.step_s:
        raise InputError("followers, headway_s must be at least two steps. Raise it, or shorten step_s.")
