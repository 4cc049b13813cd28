"""Everything that a flight needs but its controller."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from wayworks.common.errors import InputError, counted
from wayworks.common.tables import Reading
from wayworks.fleet.model.dynamics import Dynamics
from wayworks.fleet.model.graphs import Links
from wayworks.fleet.model.paths import from_points, read_path
from wayworks.fleet.model.shapes import matrix, vector
from wayworks.fleet.settings import MAX_FOLLOWERS, Scenario

USUAL_DURATION_S = 25.0
MAX_STEPS, MAX_RECORDED = 2_000_000, 200_000_000  # of a run; and numbers in its states.csv


class Separation(NamedTuple):
    distance_m: float
    sensing_m: float
    aimed_m: float  # with the margin


@dataclass(frozen=True, kw_only=True, eq=False)
class Mission:
    scenario: Scenario
    dynamics: Dynamics
    links: Links
    leader: np.ndarray  # (step, 2, state): its state, and that state's rate of change
    offsets: np.ndarray  # (agent, state), the leader's first
    start: np.ndarray  # likewise
    separation: Separation | None

    @classmethod
    def of(cls, scenario: Scenario, reading: Reading | None = None, seed: int = 0) -> Self:
        dynamics, count = Dynamics.of(scenario), _follower_count(scenario)
        links = Links.of(scenario.links, count, dynamics.step_s, np.random.default_rng([seed, 0]))
        leader = _leader(scenario, dynamics, count, reading or Reading())
        offsets = _offsets(scenario, dynamics, count)
        start = leader[0, 0] + offsets
        if given := scenario.followers.start:
            whole = len(given[0]) != len(dynamics.positions)
            columns = list(range(len(dynamics.a)) if whole else dynamics.positions)
            start[1:] = 0
            start[1:, columns] = matrix(
                given,
                count,
                len(columns),
                "followers, start",
                "a row for each follower, of its positions or its whole state",
            )
        if scenario.vehicle.plant == "quadrotor" and not (dynamics.is_integrator and len(dynamics.a) == 6):
            raise InputError(
                "A quadrotor is commanded by acceleration. Under [vehicle], set dimensions = 3, with no a or "
                "b."
            )
        if scenario.vehicle.plant == "quadrotor" and (dynamics.sine or dynamics.disturbance.any()):
            raise InputError(
                "RotorPy's quadrotors take no sine or disturbance. Remove those, or fly the model."
            )
        return cls(
            scenario=scenario,
            dynamics=dynamics,
            links=links,
            leader=leader,
            offsets=offsets,
            start=start,
            separation=_separation(scenario, dynamics, offsets, start),
        )

    @property
    def steps(self) -> int:
        return len(self.leader) - 1

    @property
    def leader_moves(self) -> bool:
        return bool(self.leader[:, 1].any())


def _follower_count(scenario: Scenario) -> int:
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


def _leader(scenario: Scenario, dynamics: Dynamics, followers: int, reading: Reading) -> np.ndarray:
    given, axes, path = scenario.leader, len(dynamics.positions), None
    if given.path and given.points:
        raise InputError("leader has both a path and points. Keep one.")
    if given.points:
        points = matrix(
            given.points, len(given.points), 1 + axes, "leader, points", "a time, then each position"
        )
        path = from_points("leader, points", points, given.smoothing_s)
    elif given.path:
        path = read_path(given.path, reading, given.smoothing_s, axes)
    if path and given.repeat and math.dist(*path.curve([0, path.duration_s])) > scenario.tolerance:
        raise InputError(
            "The leader's path ends far from its start, so it cannot repeat. Close it, or remove repeat."
        )
    duration_s = scenario.duration_s or (path.duration_s * given.time_scale if path else USUAL_DURATION_S)
    steps = round(duration_s / dynamics.step_s)
    if not 1 <= steps <= MAX_STEPS or steps * (followers + 1) * sum(dynamics.b.shape) > MAX_RECORDED:
        raise InputError(
            f"{counted(steps, 'step')} of {counted(followers, 'follower')} cannot be flown: a run has 1 to "
            f"{MAX_STEPS:,} steps, and {MAX_RECORDED:,} numbers. Change duration_s or step_s"
            + (", or name the unit of the path's times in its header, like time_ms." if given.path else ".")
        )
    motion = np.zeros((3, steps + 1, axes))
    if path:
        flown = path.at(np.arange(steps + 1) * dynamics.step_s / given.time_scale, repeat=given.repeat)[
            ..., :axes
        ]
        motion[..., : flown.shape[2]] = flown / float(given.time_scale) ** np.arange(3)[:, None, None]
        if not (np.abs(motion) < 1e12).all():
            raise InputError("The leader's path has numbers too large to fly. Check its times and units.")
    motion[0] += vector(given.position, axes, "leader, position", "position")
    by_order = dynamics.placing.swapaxes(1, 2)
    return np.stack([(motion @ by_order).sum(axis=0), (motion[1:] @ by_order[:2]).sum(axis=0)], axis=1)


def _offsets(scenario: Scenario, dynamics: Dynamics, count: int) -> np.ndarray:
    given, offsets = scenario.followers, np.zeros((count + 1, len(dynamics.a)))
    if given.ring_m and (given.offsets or len(dynamics.positions) < 2):
        raise InputError("followers, ring_m needs two or three dimensions, and no offsets beside it.")
    if given.ring_m:
        angles = 2 * np.pi * np.arange(count) / count
        offsets[1:, dynamics.positions[:2]] = given.ring_m * np.column_stack([np.cos(angles), np.sin(angles)])
    if given.offsets:
        offsets[1:, dynamics.positions] = matrix(
            given.offsets,
            count,
            len(dynamics.positions),
            "followers, offsets",
            "a row for each follower, with a number for each position",
        )
    return offsets[:, dynamics.positions] @ dynamics.placing[0].T


def _separation(
    scenario: Scenario, dynamics: Dynamics, offsets: np.ndarray, start: np.ndarray
) -> Separation | None:
    if (given := scenario.separation) is None:
        return None
    if not dynamics.is_integrator:
        raise InputError(
            "The separation filter needs integrators. Under [vehicle], give dimensions in place of a and b."
        )
    usual_margin_m = 0.2 if scenario.vehicle.plant == "quadrotor" else 0.1 * given.distance_m
    aimed_m = given.distance_m + (usual_margin_m if given.margin_m is None else given.margin_m)
    farthest_m = (
        np.linalg.norm((start - offsets - start[0])[:, dynamics.positions], axis=1).max()
        + scenario.followers.start_spread
    )
    sensing_m = given.sensing_m or max(12 * given.distance_m, 2 * farthest_m)
    if sensing_m <= aimed_m:
        raise InputError(
            f"separation, sensing_m must be more than the distance with its margin, {aimed_m:g}."
        )
    for what, places, least_m in (("places", offsets, aimed_m), ("starts", start, given.distance_m)):
        gap_m, pair = nearest_pair(places[:, dynamics.positions], first=int(scenario.leader.virtual))
        if gap_m < least_m:
            raise InputError(
                f"The {what} of agents {pair[0]} and {pair[1]} are nearer than the separation allows, "
                f"{least_m:g}. Spread them. If agent 0, the leader, is no vehicle, set virtual = true under "
                "[leader]."
            )
    return Separation(float(given.distance_m), float(sensing_m), float(aimed_m))


def nearest_pair(places: np.ndarray, *, first: int) -> tuple[float, list[int]]:
    """The least distance between the agents from `first` on, and which two those are."""
    from scipy.spatial import KDTree

    gaps, nearest = map(np.asarray, KDTree(places[first:]).query(places[first:], k=2))
    one = int(np.argmin(gaps[:, 1]))
    return float(gaps[one, 1]), sorted({one + first, *(nearest[one] + first)})[:2]
