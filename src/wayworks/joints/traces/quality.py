"""Faults of the recording, which say nothing about the concrete."""

import hashlib
from collections.abc import Sequence

import numpy as np

from wayworks.joints.traces.signals import power_spectra
from wayworks.joints.traces.survey import Recording

_WHITE_FLATNESS = 0.47  # white noise has 0.56, and a hammer's wave under 0.1
_LEAST_TO_JUDGE_NOISE = 128


def is_dead(recordings: Sequence[Recording]) -> np.ndarray:
    """Whether each trace is flat."""
    return np.concatenate([np.ptp(each.samples, axis=1) == 0 for each in recordings])


def is_noise(recordings: Sequence[Recording]) -> np.ndarray:
    """Whether each trace is nearly white noise: a missed blow, or a wave that barely came through."""
    return np.concatenate([_flatness(each.samples) > _WHITE_FLATNESS for each in recordings])


def is_clipped(recordings: Sequence[Recording]) -> np.ndarray:
    """Whether each trace runs into its highest or lowest value and stays there."""
    return np.concatenate([_hits_ceiling(each.samples) | _hits_ceiling(-each.samples) for each in recordings])


def originals(recordings: Sequence[Recording]) -> np.ndarray:
    """For each trace, the first that has the very same samples."""
    first: dict[bytes, int] = {}
    traces = (trace for each in recordings for trace in np.ascontiguousarray(each.samples))
    return np.array(
        [first.setdefault(hashlib.sha256(trace.data).digest(), row) for row, trace in enumerate(traces)]
    )


def _flatness(traces: np.ndarray) -> np.ndarray:
    if traces.shape[1] < _LEAST_TO_JUDGE_NOISE:
        return np.zeros(len(traces))
    power = power_spectra(traces) + 1e-20
    return np.exp(np.log(power).mean(axis=1)) / power.mean(axis=1)


def _hits_ceiling(traces: np.ndarray) -> np.ndarray:
    """A coarse converter flattens a smooth peak too, but creeps up to it. A clipped wave leaps there."""
    top = traces == traces.max(axis=1, keepdims=True)
    runs = top[:, :-2] & top[:, 1:-1] & top[:, 2:]
    clipped = np.zeros(len(traces), bool)
    for row in np.flatnonzero(np.any(runs, axis=-1)):
        levels, steps = np.unique(traces[row]), np.abs(np.diff(traces[row]))
        edges = top[row, 1:] != top[row, :-1]
        if edges.any() and top[row].mean() < 0.5 and not top[row, 0]:
            clipped[row] = steps[edges].max() > 2.5 * np.diff(levels).min()
    return clipped
