"""The leader's motion at every step, and where its path asks for more than can be flown."""

import math

import numpy as np

from wayworks.common.errors import InputError, counted, listed
from wayworks.common.tables import Reading
from wayworks.fleet.model.curves import LeaderPath, from_points
from wayworks.fleet.model.dynamics import Dynamics
from wayworks.fleet.model.paths import read_path
from wayworks.fleet.model.shapes import matrix, vector
from wayworks.fleet.settings import Scenario

USUAL_DURATION_S = 25.0
MAX_STEPS, MAX_RECORDED = 2_000_000, 200_000_000  # of a run; and numbers in its states.csv


def leader_motion(
    scenario: Scenario, dynamics: Dynamics, followers: int, reading: Reading
) -> tuple[np.ndarray, list[str]]:
    """As (step, 2, state), its state and that state's rate of change; and the findings on its path."""
    given, axes = scenario.leader, len(dynamics.positions)
    path = _path(scenario, axes, reading)
    duration_s = scenario.duration_s or (path.duration_s * given.time_scale if path else USUAL_DURATION_S)
    steps = round(duration_s / dynamics.step_s)
    if not 1 <= steps <= MAX_STEPS or steps * (followers + 1) * sum(dynamics.b.shape) > MAX_RECORDED:
        raise InputError(
            f"{counted(steps, 'step')} of {counted(followers, 'follower')} cannot be flown: a run has 1 to "
            f"{MAX_STEPS:,} steps, and {MAX_RECORDED:,} numbers. Change duration_s or step_s"
            + (", or name the unit of the path's times in its header, like time_ms." if given.path else ".")
        )
    motion, findings = np.zeros((3, steps + 1, axes)), []
    if path:
        flown = path.at(np.arange(steps + 1) * dynamics.step_s / given.time_scale, repeat=given.repeat)
        findings += [*path.remarks, *_ignored_axes(flown[0], axes)]
        flown = flown[..., :axes]
        motion[..., : flown.shape[2]] = flown / float(given.time_scale) ** np.arange(3)[:, None, None]
        if not (np.abs(motion) < 1e12).all():
            raise InputError("The leader's path has numbers too large to fly. Check its times and units.")
    motion[0] += vector(given.position, axes, "leader, position", "position")
    by_order = dynamics.placing.swapaxes(1, 2)
    leader = np.stack([(motion @ by_order).sum(axis=0), (motion[1:] @ by_order[:2]).sum(axis=0)], axis=1)
    return leader, findings + _excesses(scenario, dynamics, leader, motion[1])


def _path(scenario: Scenario, axes: int, reading: Reading) -> LeaderPath | None:
    given, path = scenario.leader, None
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
    return path


def _ignored_axes(places: np.ndarray, axes: int) -> list[str]:
    spans = zip("xyz"[axes:], np.ptp(places[:, axes:], axis=0), strict=False)
    moved = [f"{span:.3g} m in {name}" for name, span in spans if span > 1e-6]
    return [
        f"The path moves {listed(moved)}, which is ignored: the vehicle has {counted(axes, 'dimension')}."
    ] * bool(moved)


def _excesses(scenario: Scenario, dynamics: Dynamics, leader: np.ndarray, velocity: np.ndarray) -> list[str]:
    """An acceleration is found from the change in each step, so that a sudden stop counts."""
    inputs = np.abs((leader[:, 1] - leader[:, 0] @ dynamics.a.T) @ np.linalg.pinv(dynamics.b).T)
    if dynamics.order == 2:
        inputs = np.abs(np.diff(velocity, axis=0)) / dynamics.step_s
    speeds = np.linalg.norm(velocity, axis=1)
    demands = [(f"an input u{j}", inputs[:, j], "input_bound", most) for j, most in enumerate(dynamics.bound)]
    if dynamics.look_ahead_m:
        demands = [("a speed", speeds, "input_bound", dynamics.bound[0])]
    demands.append(("a speed", speeds, "speed_limit", scenario.safety.speed_limit or np.inf))
    return [
        f"The path asks for {what} of {asked.max():.3g} at {asked.argmax() * dynamics.step_s:.4g} s, and "
        f"{key} is {most:g}. Followers cannot keep to it there. Ease the path, or raise time_scale."
        for what, asked, key, most in demands
        if asked.max() > 1.001 * most
    ]
