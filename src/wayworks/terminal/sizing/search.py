"""The fewest servers, belts or gates that meet every service level at once, found by trying whole buildings.

One trial tells of every part, so all parts are searched together. They do affect each other: a short queue
upstream sends a sharper peak downstream, and a checkpoint sheds people to its neighbour. So bisection only
gets near. `settle` then adds what fails, and `trim` takes away what is spare.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

_FIRST_STRIDE, _LONGEST_STRIDE = 1.25, 4
_COMFORTABLE = 0.85  # a strain in a quick trial that needs no second look


@dataclass(frozen=True)
class Verdict:
    """What a trial found, for each part."""

    strain: np.ndarray  # its worst wait or crowd, over the limit. Above 1 it fails.
    certain: np.ndarray  # whether it would fail in a full trial too
    densest: np.ndarray = field(
        default_factory=lambda: np.zeros(0)
    )  # a floor's most people on a m² in any run


Trial = Callable[[np.ndarray], Verdict]


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """What the search may do with each part. One whose least is its most is left alone."""

    has: np.ndarray
    least: np.ndarray
    most: np.ndarray
    rivals: np.ndarray  # [part, part]: whether one takes the other's overflow. Each is its own rival.
    follows: np.ndarray  # the part that must be at its most before this one leaves its least, or -1

    def clipped(self, sizes: np.ndarray) -> np.ndarray:
        return np.clip(sizes, self.least, self.most)


def bisect(trial: Trial, sizes: np.ndarray, free: np.ndarray, bounds: Bounds) -> np.ndarray:
    """From `sizes`, stride away until each free part has both passed and failed, and then halve the gap.

    Below what it has, a part also fails if a rival does.
    """
    sizes, stride = bounds.clipped(sizes), _FIRST_STRIDE
    failed, passed = np.zeros(len(sizes)), np.full(len(sizes), np.inf)
    while free.any():
        fails = trial(sizes).strain > 1
        fails |= (bounds.rivals @ fails) & (sizes < bounds.has)
        failed = np.where(free & fails, sizes, failed)
        passed = np.where(free & (~fails | (sizes >= bounds.most)), sizes, passed)
        free = free & (passed > bounds.least) & (passed - failed > _step(passed))
        away = np.where(fails, np.ceil(sizes * stride), np.floor(sizes / stride))
        is_bracketed = (failed > 0) & np.isfinite(passed)
        ahead = np.where(is_bracketed, np.ceil(np.sqrt(failed * np.minimum(passed, bounds.most))), away)
        ahead = np.maximum(np.minimum(ahead, passed - 1), np.floor(failed) + 1)
        sizes = bounds.clipped(np.where(free, ahead, np.where(np.isfinite(passed), passed, sizes)))
        stride = min(stride**1.6, _LONGEST_STRIDE)
    return sizes


def settle(trial: Trial, sizes: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Add to whatever fails, by longer and longer steps. Nothing is built while a rival has any spare."""
    times_failed = np.zeros(len(sizes))
    while True:
        is_next = (bounds.follows < 0) | (sizes > bounds.least) | (sizes >= bounds.most)[bounds.follows]
        fails = (trial(sizes).strain > 1) & is_next & (sizes < bounds.most)
        if not fails.any():
            return sizes
        is_spare = sizes < bounds.has
        helps = (bounds.rivals @ (fails & ~is_spare)) & is_spare & ~fails
        fails &= is_spare | ~(bounds.rivals @ is_spare)
        times_failed = (times_failed + 1) * fails
        sizes = bounds.clipped(sizes + helps + fails * np.floor(_step(sizes) * 1.5 ** (times_failed - 1)))


def trim(quick: Trial, full: Trial, sizes: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Take a step from each part for as long as neither it nor a rival fails, the most enlarged first.

    Parts that are no rivals are tried together. That can hide a failure, which the next trial then shows,
    since those that failed are put back.
    """
    untried = sizes > bounds.least
    while untried.any():
        tried = np.zeros(len(sizes), bool)
        for part in np.argsort(-sizes / bounds.has, kind="stable"):
            tried[part] = untried[part] and not (bounds.rivals[part] & tried).any()
        fewer = bounds.clipped(sizes - tried * _step(sizes))
        rough = quick(fewer)
        tight = tried & (bounds.rivals @ rough.certain)
        if not tight.any() and (tried & (bounds.rivals @ (rough.strain > _COMFORTABLE))).any():
            tight = tried & (bounds.rivals @ (full(fewer).strain > 1))
        if not tight.any():
            sizes = fewer
        untried &= ~tight & (sizes > bounds.least)
    return sizes


def _step(sizes: np.ndarray) -> np.ndarray:
    """One, or about 4% of a large size."""
    return np.maximum(np.minimum(sizes, 1e9) // 25, 1)
