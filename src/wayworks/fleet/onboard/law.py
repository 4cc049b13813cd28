"""One follower's control law, from the messages that it hears.

A message is the sender's state less its offset, its belief of the leader's state and of that state's rate,
the seconds since it last heard news, and the age of that news. The first two differ by the sender's estimate
of its error to the leader. A follower's memory is its next message. A follower that has lost
the link has an endless silence, and one that has had no news an endless age.
"""

from math import inf

import numpy as np

from wayworks.common.compiled import Record, step

MAX_STATES, MAX_INPUTS, HIDDEN = 16, 8, 16  # fixed, so that one compiled step serves every vehicle
MAX_OBSTACLES = 64
_FRESH_S = 1.0

LAW = np.dtype(
    [
        *((name, np.int64) for name in ("states", "inputs", "axes", "hidden", "obstacle_count")),
        ("direction", np.int64),  # on a road, 1 or -1: it goes the other way only if the leader does
        ("order", np.int64),  # 1 if the input is a velocity, 2 if an acceleration, 0 for any other vehicle
        # The states of each axis, or -1. `responses` are those that follow the input with a lag.
        *((name, np.int64, 3) for name in ("positions", "velocities", "responses")),
        *((name, np.float64) for name in ("step_s", "delay_s", "lag_s", "headway_s", "look_ahead_m")),
        ("timeout_s", np.float64),  # with no message, after which the link is lost
        ("detour_s", np.float64),  # that news may take longer, when the links switch
        *((name, np.float64) for name in ("sensing_m", "distance_m", "aimed_m", "margin_m", "speed_limit")),
        ("braking", np.float64),  # the deceleration that the filter counts on
        ("fence", np.float64, (2, 3)),  # the lowest and the highest corner
        ("obstacles", np.float64, (MAX_OBSTACLES, 7)),  # a box's centre and half sizes, and a radius about it
        ("bound", np.float64, MAX_INPUTS),
        ("resting", np.float64, (MAX_STATES, 3)),  # the whole state that goes with a position
        ("inverse_b", np.float64, (MAX_INPUTS, MAX_STATES)),
        ("holding", np.float64, (MAX_INPUTS, MAX_STATES)),  # the input that cancels a state's own drift
        ("gain", np.float64, (2, MAX_INPUTS, MAX_STATES)),  # before any news of the leader, and after
        ("inner", np.float64, (2, HIDDEN, MAX_STATES)),
        ("outer", np.float64, (2, MAX_INPUTS, HIDDEN)),
    ],
    align=True,
)


@step
def is_garbled(message: np.ndarray) -> bool:
    """Only its two ages may be endless."""
    return not (is_finite(message[:-2]) and message[-2] >= 0 and message[-1] >= 0)


@step
def listen(law: Record, memory: np.ndarray, messages: np.ndarray) -> bool:
    """Believe the freshest news of the leader. With none yet, take the neighbours' mean for it.

    Returns whether any message was of use.
    """
    size, heard, is_alive = law.states, 0, False
    for message in messages:
        if is_garbled(message) or (message[-2] == inf and not law.headway_s):
            continue
        is_alive = True
        if law.headway_s or message[-1] + law.delay_s < memory[-1] - 1e-9:
            _believe(law, memory, message)
        elif memory[-1] == inf and memory[-2] < inf:
            heard += 1
            for i in range(size):
                memory[size + i] += (message[i] - memory[size + i]) / heard
    return is_alive


@step
def _believe(law: Record, memory: np.ndarray, message: np.ndarray) -> None:
    """In a platoon the sender is itself the leader, and is taken to keep its speed."""
    size = law.states
    for i in range(size, len(memory)):
        memory[i] = 0.0 if law.headway_s else message[i]
    if law.headway_s:
        for i in range(size):
            memory[size + i] = message[i]
        memory[2 * size + law.positions[0]] = message[law.velocities[0]]
    coast(law, memory, law.delay_s)
    memory[-2] = 0.0


@step
def coast(law: Record, memory: np.ndarray, seconds: float) -> None:
    """Carry the belief of the leader forward. Old news keeps its speed but not its acceleration."""
    size, has_velocities = law.states, law.velocities[0] >= 0
    for axis in range(law.axes * (has_velocities and memory[-1] > _FRESH_S)):
        memory[2 * size + law.velocities[axis]] = 0.0
    for i in range(size):
        memory[size + i] += seconds * memory[2 * size + i]
    for axis in range(law.axes * has_velocities):
        gained = seconds * memory[2 * size + law.velocities[axis]]
        memory[size + law.positions[axis]] += seconds * gained / 2
        memory[2 * size + law.positions[axis]] += gained
    memory[-2] += seconds
    memory[-1] += seconds


@step
def keep_headway(law: Record, memory: np.ndarray, reference: np.ndarray) -> None:
    """Lay out, like a memory, the predecessor's motion through the filter 1 / (1 + headway · s).

    A follower that tracks this is behind by the headway times its own speed.
    """
    size = law.states
    for i in range(size):
        if memory[-1] == inf or memory[-2] == inf:
            reference[size + i] = memory[size + i]
        elif reference[-1] == inf:
            reference[size + i] = memory[i]
        else:
            reference[size + i] += law.step_s * reference[2 * size + i]
        reference[i] = memory[i]
        reference[2 * size + i] = (memory[size + i] - reference[size + i]) / law.headway_s
    if memory[-1] == inf and memory[-2] < inf:  # until the first message, it keeps its speed
        for i in range(size):
            reference[size + i] = memory[i]
    reference[-2], reference[-1] = memory[-2], memory[-1]


@step
def feed_forward(law: Record, memory: np.ndarray, offset: np.ndarray, command: np.ndarray) -> None:
    """The input that keeps a follower in its place as the leader moves."""
    size = law.states
    for j in range(law.inputs):
        command[j] = 0.0
        for i in range(size if memory[-1] < inf else 0):
            command[j] += law.inverse_b[j, i] * memory[2 * size + i] + law.holding[j, i] * (
                memory[size + i] + offset[i]
            )


@step
def steer(law: Record, memory: np.ndarray, command: np.ndarray) -> None:
    """Add the feedback on the believed error: a gain, and a policy's network."""
    size, informed = law.states, int(memory[-1] < inf)
    for j in range(law.inputs):
        for i in range(size):
            command[j] -= law.gain[informed, j, i] * (memory[i] - memory[size + i])
    for unit in range(law.hidden):
        drive = 0.0
        for i in range(size):
            drive += law.inner[informed, unit, i] * (memory[i] - memory[size + i])
        for j in range(law.inputs):
            command[j] += law.outer[informed, j, unit] * drive / (1 + abs(drive))


@step
def clip(law: Record, command: np.ndarray) -> bool:
    """Returns whether any input was at or over its bound."""
    saturated = False
    for j in range(law.inputs):
        saturated |= abs(command[j]) >= law.bound[j]
        command[j] = min(max(command[j], -law.bound[j]), law.bound[j])
    return saturated


@step
def is_finite(values: np.ndarray) -> bool:
    total = 0.0
    for value in values:
        total += abs(value)
    return total < inf
