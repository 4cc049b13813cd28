"""What each checkpoint usually does at each time, going by the days around."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.terminal.observations.grid import Grid

TINY = 1e-300

_FLOW_DAYS, _WEEKDAY_FLOW_DAYS = 5, 14  # the distance at which a day's weight has fallen by a factor of e
_OPENING_DAYS, _WEEKDAY_OPENING_DAYS = 14, 28
_SAME_WEEKDAY = 6  # such days count this many times as much
_TWO_WEEKS = 1.0  # more than the weight of any one other day of that weekday
_MAJOR_SHARE = 0.25
_LEAST_HOURS = 3  # fewer counts show no habit, and may be a misspelt name


@dataclass(frozen=True)
class Usual:
    """All are [day, step, checkpoint]. A day is never evidence about itself."""

    own: np.ndarray  # its passengers, when it is open
    rest: np.ndarray  # the other checkpoints', at those times
    weight: np.ndarray  # of that evidence, which falls with the distance in days
    open_share: np.ndarray  # how often it is open then

    @classmethod
    def of(cls, grid: Grid, completed: np.ndarray, busyness: np.ndarray) -> Self:
        """`completed` has estimates for any known outages. `busyness` is [day, step], on any scale."""
        is_open, scale = grid.people > 0, busyness[..., None]
        others = completed.sum(axis=2, keepdims=True) - completed
        evidence = np.stack([is_open, grid.people / scale, is_open * others / scale], axis=1)
        sums = _fading_sums(evidence, grid.days, _FLOW_DAYS)
        sums += _SAME_WEEKDAY * _same_weekdays(evidence, grid.days, _WEEKDAY_FLOW_DAYS)
        weight, own, rest = sums.swapaxes(0, 1)
        own, rest = (scale * each / (weight + TINY) for each in (own, rest))

        # In a file of one day, a major checkpoint is taken to be open while the rest are busy.
        only_day = np.count_nonzero(is_open.any(axis=(1, 2))) == 1
        is_known = is_open.sum(axis=(0, 1)) >= _LEAST_HOURS * grid.hour_steps
        odds = grid.people.sum(axis=(0, 1)) / ((is_open * others).sum(axis=(0, 1)) + 1)
        is_busy = others > others.mean(axis=1, keepdims=True) / 2
        expected = is_busy & (odds > _MAJOR_SHARE / (1 - _MAJOR_SHARE))
        if only_day:
            return cls(odds * others, others, np.ones(own.shape), 1.0 * (expected & is_known))
        return cls(own, rest, weight, _open_share(is_open, grid.days) * is_known)

    @property
    def share(self) -> np.ndarray:
        return self.own / (self.own + self.rest + TINY)


def spell_lengths(flags: np.ndarray) -> np.ndarray:
    """For each true value, how many there are in a row with it along the first axis."""
    index = np.arange(len(flags)).reshape(-1, *[1] * (flags.ndim - 1))
    before = np.maximum.accumulate(np.where(flags, -1, index), axis=0)
    after = np.minimum.accumulate(np.where(flags, len(flags), index)[::-1], axis=0)[::-1]
    return flags * (after - before - 1)


def _open_share(is_open: np.ndarray, days: np.ndarray) -> np.ndarray:
    """On the days when it opens at all, or 0 at a time when it is shut on that weekday, week after week."""
    active = is_open.sum(axis=1, keepdims=True) > 0
    times, out_of = (_fading_sums(each, days, _OPENING_DAYS) for each in (is_open, active))
    telling = is_open.any(axis=(1, 2), keepdims=True) & (spell_lengths(~active) < 7)
    opened, weeks = (_same_weekdays(each, days, _WEEKDAY_OPENING_DAYS) for each in (is_open, telling))
    return np.where((weeks > _TWO_WEEKS) & (opened < 0.25 * weeks), 0, times / (out_of + TINY))


def _same_weekdays(values: np.ndarray, days: np.ndarray, memory: int) -> np.ndarray:
    sums = np.zeros(values.shape)
    for weekday in range(7):
        same = days % 7 == weekday
        sums[same] = _fading_sums(values[same], days[same], memory)
    return sums


def _fading_sums(values: np.ndarray, days: np.ndarray, memory: int) -> np.ndarray:
    """For each day, the sum over all other days, with weights that fall exponentially with distance."""
    kept, sums = np.exp(-np.diff(days) / memory), np.zeros(values.shape)
    for way in (slice(None), slice(None, None, -1)):
        carried = 0.0
        for value, share, following in zip(values[way], kept[way], sums[way][1:], strict=False):
            carried = (carried + value) * share
            following += carried
    return sums
