"""The least floor for each zone, once the servers are settled.

A floor that only just holds its mean crowd can jam in a busy run, and then lets people go in a rush. If that
fails a queue, more servers would be the wrong cure, and the floor is kept larger.
"""

from dataclasses import dataclass, replace

import numpy as np

from wayworks.terminal.sizing.search import Trial, Verdict

_AIM, _LEAST_STRAIN = 0.98, 0.94
_JAMMED_PER_M2 = 3
_BADLY = 1.15  # a queue's strain, beyond what luck explains
_SHRINKING_ROUNDS = 4


@dataclass(frozen=True, kw_only=True)
class Floors:
    """Which parts are floors, and what they may do to the others."""

    is_floor: np.ndarray
    is_queue: np.ndarray  # the parts that must not fail
    roomy: np.ndarray  # sizes with which none of those does
    walkways: np.ndarray  # [part, part]: how many lie on the way to the first from the second
    is_kept: np.ndarray  # the floors that have been made larger for a queue's sake


def fit_floors(
    trial: Trial, sizes: np.ndarray, floors: Floors, *, rounds: float = np.inf
) -> tuple[np.ndarray, Floors]:
    """Fit each floor to its crowd, which itself depends on the floor, until a trial asks for no change."""
    too_small, done = np.zeros(len(sizes)), 0
    while done < rounds:
        verdict, done = trial(sizes), done + 1
        is_blamed, strain = _blame(verdict, sizes, floors), verdict.strain * floors.is_floor
        floors = replace(floors, is_kept=floors.is_kept | is_blamed)
        too_small = np.where(strain > 1, sizes, too_small)
        fitted = np.ceil(sizes * strain / _AIM).clip(1)
        fitted = np.where(fitted > too_small, fitted, np.ceil(np.sqrt(sizes * too_small)))
        is_spare = (strain < _LEAST_STRAIN) & (sizes > 1.05 * too_small + 1) & ~floors.is_kept
        refit = floors.is_floor & ((strain > 1) | (is_spare & (done <= _SHRINKING_ROUNDS)))
        changed = np.where(is_blamed, np.minimum(2 * sizes, floors.roomy), np.where(refit, fitted, sizes))
        if (changed == sizes).all():
            break
        sizes = changed
    return sizes, floors


def _blame(verdict: Verdict, sizes: np.ndarray, floors: Floors) -> np.ndarray:
    """For each queue that fails badly after a jam, its own floor and the nearest jams before it.

    A floor that fails by its own crowd is mended first.
    """
    is_blamed, can_grow = np.zeros(len(sizes), bool), floors.is_floor & (sizes < floors.roomy)
    is_jammed = can_grow & (verdict.densest > _JAMMED_PER_M2)
    for queue in np.flatnonzero(verdict.certain & floors.is_queue & (verdict.strain > _BADLY)):
        away = floors.walkways[queue]
        if (nearest := max(away[is_jammed].min(initial=np.inf), 1)) <= 2:
            jams = is_jammed & (away <= nearest)
            is_blamed |= (jams | (can_grow & (away == 0))) & (verdict.strain[jams].max() < _BADLY)
    return is_blamed
