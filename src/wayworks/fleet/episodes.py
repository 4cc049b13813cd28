"""What single followers meet in flight, recorded for training.

What a follower hears of the leader does not depend on how the others steer. So the simulator records each
follower's beliefs once, with its links, delay and loss, and training flies single followers against them.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayworks.common.errors import InputError
from wayworks.common.layers import Array
from wayworks.fleet.control import Controller
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission
from wayworks.fleet.model.formation import Formation
from wayworks.fleet.model.graphs import random_tree
from wayworks.fleet.onboard import Policy

_STEPS, _EPISODES, _LARGEST_FLEET = 256, 2048, 64


class Episodes(NamedTuple):
    """Arrays of (step, episode, ...) but for the last two.

    States are from the follower's place at the start.
    """

    wanted: Array  # where the follower should be
    believed: Array  # where it thinks so, with its sensors' noise
    ahead: Array  # the feed-forward
    informed: Array
    outside: Array  # what its own place, and the disturbance, add to the rate of its state
    start: Array
    origin: Array


def error_size(mission: Mission) -> float:
    """How far off the followers may start."""
    errors = (mission.start - mission.offsets - mission.start[0])[1:]
    return float(
        max(np.abs(errors).max(), mission.scenario.followers.start_spread, 10 * mission.scenario.tolerance)
    )


def record(mission: Mission, plain: Policy, rng: np.random.Generator) -> Episodes:
    """Flown by LQR, with no safety filter."""
    if mission.formation.headway_s:
        raise InputError(
            "A platoon with headway_s is not trained. Use lqr or gains, which export as they are."
        )
    (states, inputs), count = mission.dynamics.b.shape, min(max(mission.links.followers, 4), _LARGEST_FLEET)
    law, parts = plain.law.copy(), []
    law["sensing_m"], law["obstacle_count"], law["speed_limit"] = 0, 0, np.inf
    law["direction"] = 0
    law["fence"], law["timeout_s"] = [[-np.inf], [np.inf]], np.inf  # a hold would depend on the steering
    controller = Controller(name="lqr", policy=replace(plain, law=law))
    for number in range(_EPISODES // count):
        trial = _trial(mission, count, rng)
        log = fly(trial, controller, int(rng.integers(2**31)), number, logged=4 * states + inputs + 2).log
        if len(log) > _STEPS:
            found = _episodes(trial, law[0], log[:, 1:])
            parts.append([each if each.dtype == bool else each.astype(np.float32) for each in found])
    if not parts:
        raise InputError(
            "Even LQR diverges on this scenario, so there is nothing to train from. Raise input_bound, or "
            "start nearer."
        )
    *by_step, start, origin = zip(*parts, strict=True)
    return Episodes(
        *(np.concatenate(each, axis=1) for each in by_step), *map(np.concatenate, (start, origin))
    )


def _trial(mission: Mission, count: int, rng: np.random.Generator) -> Mission:
    """On new graphs, from new starts, at any point of the leader's path."""
    first = rng.integers(max(mission.steps - _STEPS, 0) + 1)
    path = mission.leader[np.minimum(first + np.arange(_STEPS + 1), mission.steps)]
    offsets = mission.offsets[np.append(0, rng.integers(1, len(mission.offsets), size=count))]
    errors = error_size(mission) * np.exp(rng.uniform(-2.5, 0.5)) * rng.uniform(-1, 1, offsets.shape)
    errors[0] = 0
    graphs = tuple(random_tree(count, rng) for _ in mission.links.graphs)
    return replace(
        mission,
        scenario=mission.scenario.changed("vehicle", plant="model").changed("followers", start_spread=0),
        links=replace(mission.links, followers=count, graphs=graphs),
        leader=path,
        formation=Formation(
            legs={0: offsets},
            start=path[0, 0] + offsets + errors,
            headings=np.zeros(count + 1),
            headway_s=0,
            direction=0,
        ),
    )


def _episodes(trial: Mission, law: np.ndarray, log: np.ndarray) -> Episodes:
    dynamics, (states, inputs) = trial.dynamics, trial.dynamics.b.shape
    state, _, sensed, belief, rate, ages = np.split(
        log, np.cumsum([states, inputs, states, states, states]), axis=2
    )
    origin, informed = trial.leader[0, 0] + trial.offsets[1:], np.isfinite(ages[..., 1])
    ahead = rate @ law["inverse_b"][:inputs, :states].T
    ahead += (belief + trial.offsets[1:]) @ law["holding"][:inputs, :states].T
    phase = dynamics.disturbance_rad_s * dynamics.step_s * np.arange(len(log))
    disturbance = np.column_stack([np.sin(phase), np.cos(phase)]) @ dynamics.disturbance
    return Episodes(
        wanted=np.broadcast_to(trial.leader[:, :1] - trial.leader[0, 0], state.shape),
        believed=state - origin - (sensed - belief),
        ahead=ahead * informed[..., None],
        informed=informed,
        outside=disturbance[:, None] + origin @ dynamics.a.T,
        start=trial.start[1:] - origin,
        origin=origin,
    )
