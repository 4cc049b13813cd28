"""The least sizes that meet every service level at once, found by trying whole buildings.

One trial tells of every part, so all parts are searched together. They do affect each other: a short queue
upstream sends a sharper peak downstream, and a checkpoint sheds people to its neighbour. So bisection only
gets near. `settle` then adds what fails, and `trim` takes away what is spare.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

_FIRST_STRIDE = 1.25
_FULLEST, _EMPTIEST, _AIM = 1.0, 0.94, 0.975  # a floor's strain, once it is settled
_SHRINKING_ROUNDS = 8


@dataclass(frozen=True)
class Verdict:
    """What a trial found, for each part."""

    strain: np.ndarray  # its worst wait or crowd, over the limit. Above 1 it fails.
    certain: np.ndarray  # whether it would fail in a full trial too


Trial = Callable[[np.ndarray], Verdict]


@dataclass(frozen=True)
class Bounds:
    """What the search may do with each part."""

    least: np.ndarray
    most: np.ndarray
    floors: np.ndarray  # whether its strain is people over area, so that its size can be worked out
    rivals: np.ndarray  # [part, part]: whether one takes the other's overflow. Each is its own rival.
    follows: np.ndarray  # the part that must be at its most before this one leaves its least, or -1

    def clipped(self, sizes: np.ndarray) -> np.ndarray:
        return np.clip(sizes, self.least, self.most)


def bisect(trial: Trial, sizes: np.ndarray, free: np.ndarray, bounds: Bounds) -> np.ndarray:
    """From `sizes`, stride away until each free part has both passed and failed, and then halve the gap."""
    sizes, stride = bounds.clipped(sizes), _FIRST_STRIDE
    failed, passed = np.zeros(len(sizes)), np.full(len(sizes), np.inf)
    while free.any():
        fails = trial(sizes).strain > 1
        failed = np.where(free & fails, sizes, failed)
        passed = np.where(free & (~fails | (sizes >= bounds.most)), sizes, passed)
        free = free & (passed > bounds.least) & (passed - failed > _step(passed))
        away = np.where(fails, np.ceil(sizes * stride), np.floor(sizes / stride))
        is_bracketed = (failed > 0) & np.isfinite(passed)
        ahead = np.where(is_bracketed, np.ceil(np.sqrt(failed * np.minimum(passed, 1e9))), away)
        ahead = np.maximum(np.minimum(ahead, passed - 1), np.floor(failed) + 1)
        sizes = bounds.clipped(np.where(free, ahead, np.where(np.isfinite(passed), passed, sizes)))
        stride = min(stride**1.6, 4)
    return sizes


def settle(trial: Trial, sizes: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Add to whatever fails, and fit the floors to their crowds, until a trial asks for no change."""
    times_failed, too_small, rounds = np.zeros(len(sizes)), np.zeros(len(sizes)), 0
    while True:
        strain, rounds = trial(sizes).strain, rounds + 1
        is_next = (bounds.follows < 0) | (sizes > bounds.least) | (sizes >= bounds.most)[bounds.follows]
        fails = (strain > 1) & ~bounds.floors & is_next
        times_failed = (times_failed + 1) * fails
        raised = bounds.clipped(sizes + fails * np.floor(_step(sizes) * 1.5 ** (times_failed - 1)))
        is_crowded = strain > _FULLEST
        too_small = np.where(is_crowded, sizes, too_small * (raised == sizes).all())
        is_spare = (strain < _EMPTIEST) & (sizes > 1.05 * too_small + 1) & (rounds <= _SHRINKING_ROUNDS)
        fitted = np.ceil(sizes * strain / _AIM)
        fitted = np.where(fitted > too_small, fitted, np.ceil(np.sqrt(sizes * too_small)))  # it would jam
        changed = bounds.clipped(np.where(bounds.floors & (is_crowded | is_spare), fitted, raised))
        if (changed == sizes).all():
            return sizes
        sizes = changed


def trim(quick: Trial, full: Trial, sizes: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Take a step from each part for as long as neither it nor a rival fails.

    Parts that are no rivals are tried together. That can hide a failure, which the next trial then shows,
    since those that failed are put back. It cannot cause one.
    """
    open_ = ~bounds.floors & (sizes > bounds.least)
    while open_.any():
        tried = np.zeros(len(sizes), bool)
        for part in np.flatnonzero(open_):
            tried[part] = not (bounds.rivals[part] & tried).any()
        fewer = bounds.clipped(sizes - tried * _step(sizes))
        fails = quick(fewer).certain
        if not (tight := tried & (bounds.rivals @ fails)).any():
            tight = tried & (bounds.rivals @ (full(fewer).strain > 1))
        if not tight.any():
            sizes = fewer
        open_ &= ~tight & (sizes > bounds.least)
    return sizes


def _step(sizes: np.ndarray) -> np.ndarray:
    """One, or about 3% of a large size."""
    return np.maximum(np.minimum(sizes, 1e9) // 30, 1)
