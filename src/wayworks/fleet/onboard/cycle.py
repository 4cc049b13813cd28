"""A follower's control cycle, in the two halves that the pilot and the simulator share.

`prepare` listens, and starts the command and the filter's rules. The caller adds feedback, and a rule for
each vehicle in sight. `finish` bounds and filters the command.
"""

from math import cos, inf, sin

import numpy as np

from wayworks.common.compiled import Record, step
from wayworks.fleet.onboard.barrier import ACTED, FREE, keep_safe
from wayworks.fleet.onboard.law import MAX_INPUTS, MAX_STATES, clip, coast, feed_forward, keep_headway, listen
from wayworks.fleet.onboard.rules import (
    AHEAD,
    CARRY,
    DRIFT,
    PLACE,
    RESPONSE,
    VELOCITY,
    barrier_rate,
    fixed_rules,
    lag_carry,
    lagless_velocity,
    stopping_distance,
)

_BACKING = 0.1  # m/s

PRIVATE = np.dtype(  # what a follower keeps and does not send
    [
        ("quiet_s", np.float64),  # since a message of any use
        ("heading", np.float64),  # a unicycle's
        ("response", np.float64, MAX_INPUTS),  # its past commands, through the lag
        ("motion", np.float64, (6, 3)),
        ("reference", np.float64, 3 * MAX_STATES + 2),  # in a platoon
    ],
    align=True,
)


@step
def prepare(
    law: Record,
    own: Record,
    memory: np.ndarray,
    tracked: np.ndarray,
    state: np.ndarray,
    offset: np.ndarray,
    messages: np.ndarray,
    command: np.ndarray,
) -> None:
    """Start the command as the feed-forward. `tracked` is the memory itself, or a platoon's reference."""
    own.quiet_s = 0.0 if listen(law, memory, messages) else own.quiet_s + law.step_s
    if memory[-2] < inf and (own.quiet_s > law.timeout_s or memory[-2] > law.timeout_s + law.detour_s):
        _hold(law, own, memory, state)
    if law.headway_s:
        keep_headway(law, memory, tracked)
    feed_forward(law, tracked, offset, command)


@step
def _hold(law: Record, own: Record, memory: np.ndarray, state: np.ndarray) -> None:
    """The link is lost: from now on its place is where it can stop."""
    size, speed = law.states, 0.0
    for axis in range(law.axes):
        speed += lagless_velocity(law, state, axis, own.response[axis]) ** 2
    stopping_s = stopping_distance(law, speed**0.5) / speed**0.5 if speed else 0.0
    memory[size : 3 * size].fill(0)
    for axis in range(law.axes):
        place = memory[law.positions[axis]] + lag_carry(law, state, axis, own.response[axis])
        place += stopping_s * lagless_velocity(law, state, axis, own.response[axis])
        for i in range(size):
            memory[size + i] += law.resting[i, axis] * place
    memory[-2] = inf


@step
def start_rules(
    law: Record, own: Record, tracked: np.ndarray, state: np.ndarray, ahead: np.ndarray, rules: np.ndarray
) -> int:
    """Note the vehicle's motion, and list the rules that need no other. `ahead` is the feed-forward."""
    motion = own.motion
    for axis in range(law.axes * (law.order > 0)):
        motion[PLACE, axis] = state[law.positions[axis]]
        motion[CARRY, axis] = lag_carry(law, state, axis, own.response[axis])
        motion[VELOCITY, axis] = lagless_velocity(law, state, axis, own.response[axis])
        motion[AHEAD, axis], motion[RESPONSE, axis] = ahead[axis], own.response[axis]
        motion[DRIFT, axis] = motion[VELOCITY, axis] - lagless_velocity(
            law, tracked[law.states :], axis, ahead[axis]
        )
    return fixed_rules(law, motion, rules) if law.order else 0


@step
def finish(
    law: Record,
    own: Record,
    memory: np.ndarray,
    rules: np.ndarray,
    count: int,
    command: np.ndarray,
    work: np.ndarray,
) -> tuple[int, bool]:
    """Returns the filter's status, and whether the input saturated.

    A unicycle's command becomes its speed and its rate of turn.
    """
    if law.look_ahead_m:
        _to_body_frame(own.heading, command)
        for rule in rules[:count]:
            _to_body_frame(own.heading, rule)
    is_saturated = clip(law, command)
    status = keep_safe(law, own.motion, rules, count, command, work) if law.order else FREE
    if law.direction:
        status = max(status, _keep_forwards(law, own, memory, command))
    if law.look_ahead_m:
        command[1] /= law.look_ahead_m
    for j in range(law.inputs * (law.lag_s > 0)):
        own.response[j] += min(law.step_s / law.lag_s, 1.0) * (command[j] - own.response[j])
    coast(law, memory, law.step_s)
    return status, is_saturated


@step
def _keep_forwards(law: Record, own: Record, memory: np.ndarray, command: np.ndarray) -> int:
    """Brakes stop a road vehicle, and do not back it up. It may reverse as fast as the leader is heard to."""
    heard = law.direction * memory[law.states + law.velocities[0]]
    # News that is carried forward past a stop has the leader backing, still under its brakes.
    is_backing = heard < -abs(memory[2 * law.states + law.velocities[0]]) * memory[-1] - _BACKING
    least = -barrier_rate(law) * law.direction * own.motion[VELOCITY, 0]
    if is_backing or law.direction * command[0] >= least:
        return FREE
    command[0] = law.direction * min(least, law.bound[0])
    return ACTED


@step
def _to_body_frame(heading: float, vector: np.ndarray) -> None:
    forward, left = cos(heading), sin(heading)
    vector[0], vector[1] = forward * vector[0] + left * vector[1], forward * vector[1] - left * vector[0]
