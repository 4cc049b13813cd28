"""What the safety filter keeps to: a separation, a floor, a fence, obstacles and a speed limit."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.model.dynamics import Dynamics
from wayworks.fleet.model.formation import Formation, nearest_pair
from wayworks.fleet.model.shapes import matrix, vector
from wayworks.fleet.onboard.rules import SLACK_M
from wayworks.fleet.settings import ObstacleSettings, Scenario

_QUADROTOR_MARGIN_M, _QUADROTOR_SPACING_M = 0.05, 0.2
_NOISE_WIDTHS = 4  # standard deviations that a margin covers
_SPACING_PER_LAG = 0.5  # metres for each second, since no vehicle sees another's acceleration
_UNFILTERED = (
    "The safety filter needs a vehicle whose input is its velocity or acceleration, with or without a lag. "
    "Under [vehicle], give dimensions and lag_s in place of a and b."
)


class Separation(NamedTuple):
    """How far apart the safety filter keeps vehicles, and how far they see."""

    distance_m: float
    sensing_m: float
    aimed_m: float  # with the margin


@dataclass(frozen=True, kw_only=True, eq=False)
class Limits:
    """Where vehicles may fly, and how fast."""

    fence: np.ndarray  # (2, axis): the lowest and the highest corner, with the floor. Either may be endless.
    obstacles: np.ndarray  # a row for each: a box's centre and half sizes in three axes, and a radius
    margin_m: float
    speed_limit: float

    @classmethod
    def of(cls, scenario: Scenario, dynamics: Dynamics, formation: Formation, leader: np.ndarray) -> Self:
        given, axes = scenario.safety, len(dynamics.positions)
        if not dynamics.order and given != type(given)():
            raise InputError(_UNFILTERED)
        fence = np.array([[-np.inf] * axes, [np.inf] * axes])
        if given.fence is not None:
            fence = matrix(given.fence, 2, axes, "safety, fence", "the lowest corner, then the highest")
        if given.floor_m is not None and axes != 3:
            raise InputError("safety, floor_m needs three dimensions. In fewer, give a fence.")
        if given.floor_m is not None:
            fence[0, 2] = max(fence[0, 2], given.floor_m)
        elif axes == 3 and dynamics.order and given.fence is None:
            is_above = lowest_m(scenario, dynamics, formation, leader) >= -SLACK_M
            fence[0, 2] = 0 if is_above else -np.inf
        margin_m = _usual_margin_m(scenario, dynamics) if given.margin_m is None else given.margin_m
        if (fence[1] - fence[0] <= 2 * margin_m).any():
            raise InputError(
                "safety, fence leaves no room. Its second corner must be above the first, and the floor, on "
                f"every axis, by more than twice the margin of {margin_m:.3g} m."
            )
        obstacles = [_obstacle(each, number, axes) for number, each in enumerate(given.obstacles, 1)]
        limits = cls(
            fence=fence,
            obstacles=np.reshape(obstacles, (-1, 7)),
            margin_m=float(margin_m),
            speed_limit=float(given.speed_limit or np.inf),
        )
        first = int(scenario.leader.virtual)
        if (gaps_m := limits.clearance(formation.start[first:, dynamics.positions])).min() < -SLACK_M:
            raise InputError(
                f"Agent {gaps_m.argmin() + first} starts below the floor, outside the fence or in an "
                "obstacle. Move its start, or that limit."
            )
        return limits

    @property
    def bounds_space(self) -> bool:
        return bool(np.isfinite(self.fence).any() or len(self.obstacles))

    def clearance(self, places: np.ndarray) -> np.ndarray:
        """Of each row, from the nearest of the floor, the fence and the obstacles. Negative is a breach."""
        least, axes = np.minimum(places - self.fence[0], self.fence[1] - places).min(axis=1), places.shape[1]
        for obstacle in self.obstacles:
            beyond = np.abs(places - obstacle[:axes]) - obstacle[3 : 3 + axes]
            gap = np.linalg.norm(beyond.clip(min=0), axis=1) + beyond.max(axis=1).clip(max=0) - obstacle[6]
            least = np.minimum(least, gap)
        return least


def lowest_m(scenario: Scenario, dynamics: Dynamics, formation: Formation, leader: np.ndarray) -> float:
    """The lowest start or place of any vehicle, in three dimensions."""
    z, first, firsts = dynamics.positions[2], int(scenario.leader.virtual), list(formation.legs)
    places = (
        heights.min() + offsets[first:, z].min()
        for heights, offsets in zip(
            np.split(leader[:, 0, z], firsts[1:]), formation.legs.values(), strict=True
        )
    )
    return float(min(*places, formation.start[1:, z].min() - scenario.followers.start_spread))


def separation_of(
    scenario: Scenario, dynamics: Dynamics, formation: Formation, leader: np.ndarray
) -> Separation | None:
    """With the defaults filled in. None if the scenario asks for none."""
    if (given := scenario.separation) is None:
        return None
    if not dynamics.order:
        raise InputError(_UNFILTERED)
    positions, start = list(dynamics.positions), formation.start
    usual_m = 0.1 * given.distance_m + 2 * _usual_margin_m(scenario, dynamics)
    usual_m += _SPACING_PER_LAG * dynamics.lag_s * (not dynamics.responses)
    first = int(scenario.leader.virtual)
    gap_m, pair = min(nearest_pair(each[:, positions], first=first) for each in formation.legs.values())
    # The usual margin gives way to a tight formation, down to the tenth that it always has.
    usual_m = min(usual_m, max(0.1 * given.distance_m, (gap_m - given.distance_m) * 0.8))
    usual_m = _QUADROTOR_SPACING_M if scenario.vehicle.plant == "quadrotor" else usual_m
    aimed_m = given.distance_m + (usual_m if given.margin_m is None else given.margin_m)
    errors = (start - formation.legs[0] - start[0])[:, positions]
    farthest_m = np.linalg.norm(errors, axis=1).max() + scenario.followers.start_spread
    top_speed = np.linalg.norm(leader[:, 1, positions], axis=1).max()
    stopping_m = top_speed * (0.5 + dynamics.lag_s + top_speed / dynamics.braking)
    sensing_m = given.sensing_m or max(12 * given.distance_m, 2 * farthest_m, aimed_m + stopping_m)
    if sensing_m <= aimed_m:
        raise InputError(
            f"separation, sensing_m must be more than the distance with its margin, {aimed_m:g}."
        )
    for what, (least_m, agents), allowed_m in (
        ("places", (gap_m, pair), aimed_m),
        ("starts", nearest_pair(start[:, positions], first=first), given.distance_m),
    ):
        if least_m < allowed_m:
            raise InputError(
                f"The {what} of agents {agents[0]} and {agents[1]} are nearer than the separation allows, "
                f"{allowed_m:g}. Spread them. If agent 0, the leader, is no vehicle, set virtual = true "
                "under [leader]."
            )
    return Separation(float(given.distance_m), float(sensing_m), float(aimed_m))


def _usual_margin_m(scenario: Scenario, dynamics: Dynamics) -> float:
    """Room for what the filter does not model. The exact model needs none."""
    by_axis = (*dynamics.positions, *dynamics.velocities)
    pushes = np.linalg.norm(dynamics.disturbance, axis=0) + abs(dynamics.sine)
    return float(
        _QUADROTOR_MARGIN_M * (scenario.vehicle.plant == "quadrotor")
        + _NOISE_WIDTHS * dynamics.sensor_noise[list(by_axis)].max()
        + pushes[list(by_axis)].max() / 4
        + dynamics.look_ahead_m
    )


def _obstacle(given: ObstacleSettings, number: int, axes: int) -> np.ndarray:
    name, spanned = f"safety, obstacle {number}", len(given.centre)
    if spanned > axes:
        raise InputError(f"{name} has {spanned} numbers in its centre, and the vehicle {axes} positions.")
    size_m = vector(given.size_m, spanned, f"{name}, size_m", "axis of its centre")
    if not (given.radius_m or size_m.all()):
        raise InputError(f"{name} has no size. Give it a radius_m, or a size_m along each axis.")
    obstacle = np.array([0, 0, 0, np.inf, np.inf, np.inf, given.radius_m])
    obstacle[:spanned], obstacle[3 : 3 + spanned] = given.centre, size_m / 2
    return obstacle
