"""A policy, its file, and its step on one vehicle."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wayworks.common.compiled import Records, kernel
from wayworks.common.errors import InputError
from wayworks.common.files import PathLike, write_whole
from wayworks.common.models import model_bytes, opened_model
from wayworks.fleet.onboard.barrier import (
    FAILED,
    FREE,
    MOST_RULES,
    RULE_WIDTH,
    add_rule,
    keep_apart,
    start_rules,
)
from wayworks.fleet.onboard.law import LAW, clip, coast, feed_forward, is_finite, listen, steer

_KIND, _FORMAT = "fleet policy", 1
_BAD_INPUT = -1
_FIRST_RULE = 4  # rows of a pilot's workspace: its memory, offset, feed-forward and wish, then the rules


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """One law for every follower. `pilot` makes the step for one of them."""

    law: np.ndarray  # one record of `LAW`
    offsets: np.ndarray  # (agent, state), the leader's first
    placing: np.ndarray  # (state, axis): the whole state that goes with a position
    a: np.ndarray  # of the vehicle that it was made for
    b: np.ndarray

    def pilot(self, follower: int | None = None, *, offset: Any = None) -> "Pilot":
        """For a follower of the scenario, counting from 1, or for any other place in the formation."""
        if offset is None:
            if follower not in range(1, len(self.offsets)):
                raise InputError(f"Give a follower from 1 to {len(self.offsets) - 1}, or an offset.")
            return Pilot(self.law, self.offsets[follower])
        if np.shape(offset) != self.placing.shape[1:] or not np.isfinite(offset).all():
            raise InputError(f"An offset is {self.placing.shape[1]} finite numbers: one for each position.")
        return Pilot(self.law, self.placing @ offset)

    def leader_message(self, state: Any, rate: Any = 0.0) -> np.ndarray:
        """What the leader broadcasts.

        `rate` is its state's rate of change: for integrators, velocity then acceleration.
        """
        size = len(self.a)
        if np.shape(state) != (size,) or np.shape(rate) not in ((), (size,)):
            raise InputError(f"The leader's state and its rate are {size} numbers each.")
        return np.concatenate([state, state, np.broadcast_to(rate, size), [0.0, 0.0]])

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        arrays = {name: self.law[name] for name in LAW.names or ()}
        arrays |= {"offsets": self.offsets, "placing": self.placing, "a": self.a, "b": self.b}
        return model_bytes(arrays, kind=_KIND, version=_FORMAT, details={})

    def save(self, path: PathLike) -> None:
        """Write it as safetensors."""
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a saved policy. No code in the file is run."""
        with opened_model(path, kind=_KIND, version=_FORMAT) as (arrays, _):
            law = np.zeros(1, LAW)
            for name in LAW.names or ():
                law[name] = arrays[name]
            if (law["states"][0], law["inputs"][0]) != arrays["b"].shape:
                raise ValueError("its sizes disagree")
            return cls(law, arrays["offsets"], arrays["placing"], arrays["a"], arrays["b"])

    def __repr__(self) -> str:
        return f"<Policy of {self.b.shape[0]} states and {self.b.shape[1]} inputs>"


class Pilot:
    """At each time step, broadcast `message(state)`, and apply `step(state, messages)`.

    It is compiled when made.

    Attributes:
        safe: Whether the last step could obey the separation filter.
    """

    def __init__(self, law: np.ndarray, offset: np.ndarray) -> None:
        self._law, self._size, self._inputs, self.safe = law, len(offset), int(law["inputs"][0]), True
        self._room = np.zeros(
            (_FIRST_RULE + MOST_RULES + 1, max(3 * self._size + 2, RULE_WIDTH, self._inputs))
        )
        self._room[1, : self._size], self._is_new = offset, True
        self._nothing = np.empty((0, self._size))
        _step(law, self._room.copy(), offset.copy(), self._nothing, self._nothing, np.empty(self._inputs))

    def message(self, own_state: Any) -> np.ndarray:
        """For the vehicles that listen to this one."""
        size, message = self._size, self._room[0, : 3 * self._size + 2]
        if np.shape(own_state) != (size,) or not np.isfinite(own_state).all():
            raise InputError(f"A state is {size} finite numbers.")
        message[:size] = own_state - self._room[1, :size]
        if self._is_new:
            message[size : 2 * size], message[-1], self._is_new = message[:size], np.inf, False
        return message.copy()

    def step(self, own_state: Any, messages: Any, nearby: Any = None) -> np.ndarray:
        """The input, within its bounds.

        Args:
            messages: Those that arrived since the last step, a row each. There may be none.
            nearby: For the separation filter, the states of the vehicles in sight, a row each.
        """
        if self._is_new:
            self.message(own_state)
        command = np.empty(self._inputs)
        heard = np.ascontiguousarray(messages, float) if len(messages) else self._nothing
        seen = np.ascontiguousarray(nearby, float) if nearby is not None and len(nearby) else self._nothing
        state = np.ascontiguousarray(own_state, float)
        status = (
            _step(self._law, self._room, state, heard, seen, command)
            if heard.ndim == seen.ndim == state.ndim + 1 == 2
            else _BAD_INPUT
        )
        if status == _BAD_INPUT:
            raise InputError(
                f"A state is {self._size} finite numbers, and a message {3 * self._size + 2}. Give messages "
                "and nearby states as rows."
            )
        self.safe = status != FAILED
        return command


@kernel
def _step(
    laws: Records,
    room: np.ndarray,
    state: np.ndarray,
    messages: np.ndarray,
    nearby: np.ndarray,
    command: np.ndarray,
) -> int:
    law, size = laws[0], laws[0].states
    if len(state) != size or nearby.shape[1] != size or (len(messages) and messages.shape[1] != 3 * size + 2):
        return _BAD_INPUT
    if not is_finite(state):
        return _BAD_INPUT
    memory, offset, ahead, rules = room[0, : 3 * size + 2], room[1], room[2], room[_FIRST_RULE:]
    for i in range(size):
        memory[i] = state[i] - offset[i]
    listen(law, memory, messages)
    feed_forward(law, memory, offset, ahead)
    feed_forward(law, memory, offset, command)
    steer(law, memory, command)
    clip(law, command)
    status = FREE
    if law.sensing_m > 0:
        count = start_rules(law, memory, ahead, rules)
        for other in nearby:
            count = add_rule(law, memory, state, other, ahead, rules, count)
        status = keep_apart(law, memory, ahead, rules[:count], command, room[3])
    coast(law, memory, law.step_s)
    return status
