"""A policy's step on one vehicle."""

from math import inf
from typing import Any

import numpy as np

from wayworks.common.compiled import Record, Records, kernel, step
from wayworks.common.errors import InputError
from wayworks.fleet.onboard.barrier import FAILED, FREE
from wayworks.fleet.onboard.cycle import PRIVATE, finish, prepare, start_rules
from wayworks.fleet.onboard.law import is_finite, is_garbled, steer
from wayworks.fleet.onboard.rules import MOST_RULES, RULE_WIDTH, SLACK_M, brake, clearance, vehicle_rule

STATUSES = ("following", "avoiding", "waiting", "link lost", "unsafe", "bad input")
_FOLLOWING, _AVOIDING, _WAITING, _LINK_LOST, _UNSAFE, _BAD_INPUT, _MISSHAPEN = range(7)
_MEMORY, _OFFSET, _WORK, _FIRST_RULE = 0, 1, 2, 5  # rows of a pilot's room


def nose_states(law: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """From a unicycle's x, y and heading, the point ahead of its axle, which can move in any direction."""
    heading = poses[..., 2]
    with np.errstate(invalid="ignore"):
        return poses[..., :2] + law["look_ahead_m"][0] * np.stack([np.cos(heading), np.sin(heading)], axis=-1)


class Pilot:
    """At each time step, broadcast `message(state)`, and apply `step(state, messages)`.

    It is compiled when made. A unicycle's state is its axle's x and y and its heading, and its input is its
    speed and rate of turn.
    """

    def __init__(self, law: np.ndarray, offset: Any) -> None:
        self._law, self._size, self._inputs = law, int(law["states"][0]), int(law["inputs"][0])
        self._is_unicycle, self._is_new, self._status = bool(law["look_ahead_m"][0]), True, _WAITING
        self._room = np.zeros((_FIRST_RULE + MOST_RULES + 1, max(3 * self._size + 2, RULE_WIDTH)))
        self._own, self._nothing = np.zeros(1, PRIVATE), np.empty((0, self._size))
        self._own["reference"] = inf
        self.move_to(offset)
        rest, command = np.zeros(self._size), np.empty(self._inputs)
        _step(law, self._own.copy(), self._room.copy(), rest, self._nothing, self._nothing, command)

    @property
    def status(self) -> str:
        """Of the last step, the gravest that holds.

        - "following": the command is the controller's own.
        - "avoiding": the safety filter changed it.
        - "waiting": no news of the leader has come yet.
        - "link lost": it brakes and holds its position, until news comes.
        - "unsafe": a limit is breached, or no input could obey the filter.
        - "bad input": something was not finite. If that was a vehicle in sight, it brakes.
        """
        return STATUSES[self._status]

    @property
    def safe(self) -> bool:
        """Whether the status is "following", "avoiding" or "waiting"."""
        return self._status < _LINK_LOST

    @property
    def link_lost(self) -> bool:
        """Whether it is holding for lack of news, also under a graver status."""
        return bool(self._room[_MEMORY, 3 * self._size] == inf)

    def move_to(self, offset: Any) -> None:
        """Take another place in the formation. If the link is lost, it waits for news first."""
        size, axes = self._size, int(self._law["axes"][0])
        if np.shape(offset) != (axes,) or not np.isfinite(offset).all():
            raise InputError(f"An offset is {axes} finite numbers: one for each position.")
        whole = self._law["resting"][0, :size, :axes] @ offset
        if self.link_lost:
            self._room[_MEMORY, size : 2 * size] += self._room[_OFFSET, :size] - whole
        self._room[_OFFSET, :size] = whole

    def message(self, own_state: Any) -> np.ndarray:
        """For the vehicles that listen to this one."""
        size, message = self._size, self._room[_MEMORY, : 3 * self._size + 2]
        if np.shape(own_state) != (size + self._is_unicycle,) or not np.isfinite(own_state).all():
            raise self._refusal()
        state = nose_states(self._law, np.asarray(own_state, float)) if self._is_unicycle else own_state
        message[:size] = state - self._room[_OFFSET, :size]
        if self._is_new:
            message[size : 2 * size], message[-1], self._is_new = message[:size], inf, False
        return message.copy()

    def step(self, own_state: Any, messages: Any, nearby: Any = None) -> np.ndarray:
        """The input, within its bounds. Then read `status`.

        Args:
            messages: Those that arrived since the last step, a row each. There may be none.
            nearby: For the separation filter, the states of the vehicles in sight, a row each.

        Raises:
            InputError: If its own state is not finite, or anything has the wrong size.
        """
        if self._is_new:
            self.message(own_state)
        command, self._status = np.empty(self._inputs), _BAD_INPUT
        heard = np.ascontiguousarray(messages, float) if len(messages) else self._nothing
        seen = np.ascontiguousarray(nearby, float) if nearby is not None and len(nearby) else self._nothing
        state = np.ascontiguousarray(own_state, float)
        if not heard.ndim == seen.ndim == state.ndim + 1 == 2:
            raise self._refusal()
        if self._is_unicycle:
            if len(state) != 3 or (len(seen) and seen.shape[1] != 3):
                raise self._refusal()
            self._own["heading"] = state[2]
            state, seen = nose_states(self._law, state), nose_states(self._law, seen) if len(seen) else seen
        status = _step(self._law, self._own, self._room, state, heard, seen, command)
        if status == _MISSHAPEN:
            raise self._refusal()
        self._status = status
        return command

    def _refusal(self) -> InputError:
        self._status = _BAD_INPUT
        return InputError(
            f"A state is {self._size + self._is_unicycle} finite numbers, and a message "
            f"{3 * self._size + 2}. Give messages and nearby states as rows."
        )


@kernel
def _step(
    laws: Records,
    owns: Records,
    room: np.ndarray,
    state: np.ndarray,
    messages: np.ndarray,
    nearby: np.ndarray,
    command: np.ndarray,
) -> int:
    law, own, size = laws[0], owns[0], laws[0].states
    if len(state) != size or nearby.shape[1] != size or (len(messages) and messages.shape[1] != 3 * size + 2):
        return _MISSHAPEN
    if not is_finite(state):
        return _MISSHAPEN
    memory, offset, rules = room[_MEMORY, : 3 * size + 2], room[_OFFSET], room[_FIRST_RULE:]
    for i in range(size):
        memory[i] = state[i] - offset[i]
    tracked = own.reference[: len(memory)] if law.headway_s else memory
    prepare(law, own, memory, tracked, state, offset, messages, command)
    count = start_rules(law, own, tracked, state, command, rules)
    steer(law, tracked, command)
    status = _LINK_LOST if memory[-2] == inf else _WAITING if memory[-1] == inf else _FOLLOWING
    status = _UNSAFE if _is_outside(law, state, room[_WORK]) else status
    for other in nearby:
        if not is_finite(other):
            status = _BAD_INPUT
            if law.order:
                brake(law, own.motion, command)
        elif law.sensing_m:
            count = vehicle_rule(law, own.motion, other, rules, count)
            status = max(status, _UNSAFE * _is_too_near(law, state, other))
    for message in messages:
        status = max(status, _BAD_INPUT * is_garbled(message))
    filtered, _ = finish(law, own, memory, rules, count, command, room[_WORK:])
    if not is_finite(command):  # numbers so large that they overflowed
        command.fill(0)
        return _BAD_INPUT
    return max(status, _UNSAFE if filtered == FAILED else _AVOIDING * (filtered != FREE))


@step
def _is_outside(law: Record, state: np.ndarray, place: np.ndarray) -> bool:
    for axis in range(3):
        place[axis] = state[law.positions[axis]] if axis < law.axes else 0.0
    return clearance(law, place) < -SLACK_M


@step
def _is_too_near(law: Record, state: np.ndarray, other: np.ndarray) -> bool:
    """The very same state is the vehicle's own, among those in sight."""
    squared, is_other = 0.0, False
    for axis in range(law.axes):
        squared += (state[law.positions[axis]] - other[law.positions[axis]]) ** 2
    for i in range(law.states):
        is_other |= state[i] != other[i]
    return is_other and squared < law.distance_m**2
