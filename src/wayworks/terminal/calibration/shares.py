"""How passengers divide among the checkpoints, by time of day."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import WHOLE

_HALF_LIFE_DAYS = 7
_SAME_WEEKDAY = 4  # such days count this many times as much
_GONE_DAYS = 8  # more than a week, since some open only on some weekdays
_RECENT_DAYS = 56
_MAJOR_SHARE = 0.1


@dataclass(frozen=True)
class Shares:
    """The checkpoints now in use."""

    names: list[str]
    by_weekday: np.ndarray  # [weekday, hour, checkpoint]

    def among(self, checkpoints: list[str]) -> np.ndarray:
        """`by_weekday` for a terminal's checkpoints, or for none if it lacks one that was counted."""
        matches = np.array(
            [[plain_name(name) == plain_name(other) for other in checkpoints] for name in self.names]
        )
        tied = (matches.sum(axis=1) == 1).all() and self.names != [WHOLE]
        return self.by_weekday @ matches[:, : len(checkpoints) * tied]


def checkpoint_shares(counts: Counts) -> Shares:
    """From recent days, and only from those since a major checkpoint opened, closed or changed its name.

    One whose counter was out keeps its usual share of those hours.
    """
    grid, names = counts.grid, np.array(counts.grid.names)
    days = grid.days - (counts.last_day - counts.first_day).days + _RECENT_DAYS - 1
    recent = (days >= 0) & (days < _RECENT_DAYS)
    counted = np.zeros((_RECENT_DAYS, 24, len(names)))
    counted[days[recent]] = (
        counts.outages.completed[recent].reshape(-1, 24, grid.hour_steps, len(names)).sum(axis=2)
    )
    counted[: _first_day_like_now(counted.sum(axis=1))] = 0
    in_use = counted[-_GONE_DAYS:].any(axis=(0, 1)) | ~counted[-_GONE_DAYS:].any()

    ages = np.arange(_RECENT_DAYS)[::-1]
    weekdays = [(counts.last_day - dt.timedelta(days=int(age))).weekday() for age in ages]
    weights = 0.5 ** (ages / _HALF_LIFE_DAYS) * np.where(np.arange(7)[:, None] == weekdays, _SAME_WEEKDAY, 1)
    usual = np.tensordot(weights, counted[..., in_use], axes=1)
    usual += 1e-9 * (usual.sum(axis=1, keepdims=True) + 1)  # an empty hour takes the day's shares
    return Shares(names[in_use].tolist(), usual / usual.sum(axis=2, keepdims=True))


def _first_day_like_now(daily: np.ndarray) -> int:
    """`daily` is [day, checkpoint]."""
    first, with_counts = 0, np.flatnonzero(daily.any(axis=1))
    for own in daily.T:
        used = np.flatnonzero(own)
        if len(used) and own[used].sum() >= _MAJOR_SHARE * daily[used].sum():
            opened = used[0] if used[0] - with_counts[0] >= _GONE_DAYS else 0
            closed = used[-1] + 1 if with_counts[-1] - used[-1] >= _GONE_DAYS else 0
            first = max(first, opened, closed)
    return first
