"""The least floor for each zone, once the servers are settled.

A floor that only just holds its mean crowd can jam in a busy run, and then lets people go in a rush. If that
fails a queue, more servers would be the wrong cure, and the floor is kept larger.
"""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.sizing.search import Trial, Verdict

_AIM, _LEAST_STRAIN = 0.98, 0.94
_FAR_OVER = 1.2  # waits tell nothing while a floor is this crowded
_JAMMED_PER_M2 = 3
_WIDER = 1.1
_SHRINKING_ROUNDS = 5


@dataclass(frozen=True, kw_only=True)
class Floors:
    """Which parts are floors, and what they may do to the others."""

    is_floor: np.ndarray
    is_queue: np.ndarray  # the parts that must not fail
    roomy: np.ndarray  # sizes with which none of those does
    walkways: np.ndarray  # [part, part]: how many lie on the way to the first from the second


def fit_floors(trial: Trial, sizes: np.ndarray, floors: Floors, *, rounds: float = np.inf) -> np.ndarray:
    """Fit each floor to its crowd, which itself depends on the floor, until a trial asks for no change."""
    too_small, times_blamed, done = np.zeros(len(sizes)), np.zeros(len(sizes)), 0
    while done < rounds:
        verdict, done = trial(sizes), done + 1
        strain = verdict.strain * floors.is_floor
        is_blamed = _blame(verdict, sizes, floors) & (strain < _FAR_OVER)
        times_blamed += is_blamed
        too_small = np.where((strain > 1) | is_blamed, sizes, too_small)
        fitted = np.ceil(sizes * strain / _AIM).clip(1)
        fitted = np.where(fitted > too_small, fitted, np.ceil(np.sqrt(sizes * too_small)))
        is_spare = (strain < _LEAST_STRAIN) & (sizes > 1.05 * too_small + 1) & (times_blamed == 0)
        refit = floors.is_floor & ((strain > 1) | (is_spare & (done <= _SHRINKING_ROUNDS)))
        wider = np.minimum(np.ceil(sizes * _WIDER ** np.ceil(times_blamed / 2)), floors.roomy)
        changed = np.where(is_blamed, wider, np.where(refit, fitted, sizes))
        if (changed == sizes).all():
            break
        sizes = changed
    return sizes


def _blame(verdict: Verdict, sizes: np.ndarray, floors: Floors) -> np.ndarray:
    """For each queue that fails, the jam just before it that holds most people."""
    is_blamed = np.zeros(len(sizes), bool)
    jams = np.flatnonzero((verdict.densest > _JAMMED_PER_M2) & (sizes < floors.roomy))
    for queue in np.flatnonzero(verdict.certain & floors.is_queue):
        if len(near := jams[floors.walkways[queue, jams] <= 2]):
            held = (verdict.densest * sizes)[near] / floors.walkways[queue, near].clip(1) ** 2
            is_blamed[near[held.argmax()]] = True
    return is_blamed
