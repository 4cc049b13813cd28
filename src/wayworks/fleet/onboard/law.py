"""One follower's control law, from the messages that it hears.

A message is the sender's state less its offset, its belief of the leader's state and of that state's rate,
the seconds since it last heard news, and the age of that news. The first two differ by the sender's estimate
of its error to the leader. A follower's memory is its next message.
"""

from math import inf

import numpy as np

from wayworks.common.compiled import Record, step

MAX_STATES, MAX_INPUTS, HIDDEN = 16, 8, 16  # fixed, so that one compiled step serves every vehicle
_FRESH_S, _SILENCE_S = 1.0, 2.0

LAW = np.dtype(
    [
        *((name, np.int64) for name in ("states", "inputs", "axes", "hidden")),
        *((name, np.int64, 3) for name in ("positions", "velocities")),  # -1 but for double integrators
        *((name, np.float64) for name in ("step_s", "delay_s", "sensing_m", "aimed_m")),
        ("bound", np.float64, MAX_INPUTS),
        ("inverse_b", np.float64, (MAX_INPUTS, MAX_STATES)),
        ("holding", np.float64, (MAX_INPUTS, MAX_STATES)),  # the input that cancels a state's own drift
        ("gain", np.float64, (2, MAX_INPUTS, MAX_STATES)),  # before any news of the leader, and after
        ("inner", np.float64, (2, HIDDEN, MAX_STATES)),
        ("outer", np.float64, (2, MAX_INPUTS, HIDDEN)),
    ],
    align=True,
)


@step
def listen(law: Record, memory: np.ndarray, messages: np.ndarray) -> None:
    """Believe the freshest news of the leader. With none yet, take the neighbours' mean for it."""
    size, heard = law.states, 0
    for message in messages:
        if not is_finite(message[:-1]):
            continue
        if message[-1] + law.delay_s < memory[-1] - 1e-9:
            for i in range(size, len(memory)):
                memory[i] = message[i]
            memory[-2] = 0.0
            coast(law, memory, law.delay_s)
            memory[-2] = 0.0
        elif memory[-1] == inf:
            heard += 1
            for i in range(size):
                memory[size + i] += (message[i] - memory[size + i]) / heard


@step
def coast(law: Record, memory: np.ndarray, seconds: float) -> None:
    """Carry the belief of the leader forward.

    Old news keeps its speed but not its acceleration, and in a long silence the leader is taken to have
    stopped.
    """
    size, has_velocities = law.states, law.velocities[0] >= 0
    if memory[-2] > max(_SILENCE_S, 20 * law.step_s):
        memory[2 * size : 3 * size].fill(0)
        for axis in range(law.axes * has_velocities):
            memory[size + law.velocities[axis]] = 0.0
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
