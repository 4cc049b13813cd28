"""What the flight's kernels work on. Agent 0 is the leader."""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Records

SETUP = np.dtype(
    [
        *((name, np.int64) for name in ("delay_steps", "period_steps", "by_laplacian")),
        *((name, np.float64) for name in ("loss", "burst_s", "event_threshold", "event_floor")),
        *((name, np.float64) for name in ("sine", "disturbance_rad_s", "runaway")),
    ]
)
TALLY = np.dtype(
    [
        *((name, np.int64) for name in ("offered", "sent", "saturated", "filtered", "unsafe", "lost")),
        *((name, np.float64) for name in ("effort", "cost", "peak_input", "top_speed")),
        *((name, np.float64) for name in ("least_separation", "least_clearance")),
    ]
)
TERM = np.dtype([("row", np.int64), ("column", np.int64), ("factor", np.float64)])
SWITCHING, LOSING, SENSING = range(3)  # a stream each, so that every controller meets the same graphs


class Fleet(NamedTuple):
    """What never changes in a run, but for the gains that a tuner sets, and the offsets at a move."""

    laws: Records
    setups: Records
    terms: Records  # the entries of [A B] that are not 0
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
    """All that changes during one run."""

    states: np.ndarray  # (agent, state)
    sensed: np.ndarray
    commands: np.ndarray
    applied: np.ndarray  # the commands through the actuators' lag
    memories: np.ndarray
    owns: Records  # what each keeps to itself
    places: np.ndarray  # (agent, 2, 3): where its body is, and how far that moved in the last step
    phases: np.ndarray  # of each agent's messages, in steps
    outages: np.ndarray  # for each pair: whether its link was out, and the step of that, plus 1
    broadcasts: np.ndarray  # (recent step, agent): a message, then the step at which it was made, plus 1
    held: np.ndarray  # for each pair, the last state that arrived, then likewise
    disagreement: np.ndarray  # the size of each follower's last one
    inbox: np.ndarray
    rules: np.ndarray
    work: np.ndarray
    order: np.ndarray  # of the vehicles along a line, so that neighbours are found quickly
    along: np.ndarray
    streams: np.ndarray
    modes: np.ndarray  # for each step
    worst: np.ndarray  # (step, 2): the largest error of a position, and of any state
    sums: np.ndarray  # (2, agent, state): of the errors, and of their squares
    tallies: Records
    log: np.ndarray  # (step, agent, state and input and message), or empty
    headings: np.ndarray  # (step, agent), beside the log
