"""Rows of counts as arrays of days, steps of the day and checkpoints."""

import datetime as dt
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.days import midnight

DAY_MIN = 24 * 60

_STEPS_MIN = (60, 30, 20, 15, 10, 5)


@dataclass(frozen=True)
class Grid:
    """The days that have any row, in the longest step that every row keeps to."""

    first: dt.date
    days: np.ndarray  # [day]: its number, from `first`
    names: list[str]
    people: np.ndarray  # [day, step, checkpoint]
    listed: np.ndarray  # the same: whether a row covers it
    closed: np.ndarray  # the same: whether that row says `closed`
    cells: tuple[np.ndarray, ...]  # the day, step and checkpoint in which each row starts

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        first = rows["start"][0].date()
        start, end = (
            (rows[edge] - midnight(first)).dt.total_minutes().to_numpy() for edge in ("start", "end")
        )
        step_min = next((size for size in _STEPS_MIN if not (start % size).any() | (end % size).any()), 5)
        days = np.union1d(start // DAY_MIN, (end - 1) // DAY_MIN)
        length, day = end - start, np.searchsorted(days, start // DAY_MIN)
        names = rows["place"].unique().sort()
        places = rows["place"].replace_strict(names, range(len(names))).to_numpy()
        start = day * DAY_MIN + start % DAY_MIN

        def spread(values: np.ndarray) -> np.ndarray:
            """Each row's value, shared evenly among the steps that it covers."""
            size, totals = len(days) * DAY_MIN // step_min * len(names), 0
            for ahead in range((start % step_min + length - 1).max() // step_min + 1):
                step = start // step_min + ahead
                within = np.minimum(start + length, (step + 1) * step_min) - np.maximum(
                    start, step * step_min
                )
                shares = values * within.clip(0) / length
                totals += np.bincount(step * len(names) + places, shares, size)[:size]
            return np.reshape(totals, (len(days), -1, len(names)))

        return cls(
            first,
            days,
            names.to_list(),
            spread(rows["value"].to_numpy()),
            spread(np.ones(rows.height)) > 0,
            spread(rows["closed"].to_numpy()) > 0,
            (day, start % DAY_MIN // step_min, places),
        )

    @property
    def hour_steps(self) -> int:
        return self.people.shape[1] // 24

    def date(self, day: int) -> dt.date:
        return self.first + dt.timedelta(days=int(self.days[day]))
