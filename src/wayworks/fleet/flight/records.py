"""What the flight's kernels work on. Agent 0 is the leader."""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Records

SETUP = np.dtype(
    [
        *((name, np.int64) for name in ("delay_steps", "by_laplacian")),
        *(
            (name, np.float64)
            for name in ("loss", "event_threshold", "event_floor", "sine", "disturbance_rad_s", "runaway")
        ),
    ]
)
TALLY = np.dtype(
    [
        *((name, np.int64) for name in ("offered", "sent", "saturated", "filtered", "unsafe")),
        *((name, np.float64) for name in ("effort", "cost", "peak_input", "least_separation")),
    ]
)
SWITCHING, LOSING, SENSING = range(3)  # a stream each, so that every controller meets the same graphs


class Fleet(NamedTuple):
    """What never changes in a run, but for the gains that a tuner sets."""

    laws: Records
    setups: Records
    a: np.ndarray
    b: np.ndarray
    by_state: np.ndarray  # rows of the disturbance's sin and cos, the sensors' noise, and the cost's weights
    input_weights: np.ndarray
    gains: np.ndarray  # (mode, input, state)
    leader: np.ndarray
    offsets: np.ndarray
    first_link: np.ndarray  # (mode, agent): the links that it hears are from here to the next agent's first
    senders: np.ndarray
    pairs: np.ndarray  # the same number for one sender and receiver, in every mode
    weights: np.ndarray
    cumulative: np.ndarray  # of the transitions


class Run(NamedTuple):
    states: np.ndarray  # (agent, state)
    sensed: np.ndarray
    commands: np.ndarray
    memories: np.ndarray
    broadcasts: np.ndarray  # (recent step, agent): a message, then the step at which it was made, plus 1
    held: np.ndarray  # for each pair, the last state that arrived, then likewise
    disagreement: np.ndarray  # the size of each follower's last one
    inbox: np.ndarray
    rules: np.ndarray
    spare: np.ndarray
    order: np.ndarray  # of the vehicles along a line, so that neighbours are found quickly
    along: np.ndarray
    streams: np.ndarray
    modes: np.ndarray  # for each step
    worst: np.ndarray  # (step, 2): the largest error of a position, and of any state
    sums: np.ndarray  # (2, agent, state): of the errors, and of their squares
    tallies: Records
    log: np.ndarray  # (step, agent, state and input and message), or empty
