"""Counts and flights, side by side up to one moment. Nothing later gets past this module."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.common.errors import InputError
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import DAY_SLOTS

MOST_DAYS = 800  # two of each holiday. Older counts say nothing more.

_ENOUGH_DAYS = 7
_PAST_CANCELLED_LOAD = 0.5  # many come before they hear of it


@dataclass(frozen=True)
class History:
    """From the first day with counts, or an earlier one that is asked for, to the day of `as_of`."""

    first: dt.date
    counts: Counts
    slots: np.ndarray  # [day, slot], NaN where unknown
    flights: pl.DataFrame  # `load` allows for cancellations
    borrowed_days: int  # days with counts that the schedule lacks, for which it is taken to repeat

    @property
    def counted_days(self) -> int:
        return int((np.nansum(self.slots, axis=1) > 0).sum())


def align_history(flights: pl.DataFrame, counts: Counts, as_of: dt.datetime, since: dt.date) -> History:
    """Use the days that the schedule covers or, if those are too few, the counts' own pattern on all days."""
    earliest = midnight(as_of.date()) - dt.timedelta(days=MOST_DAYS)
    past = counts.between(earliest, as_of)
    if not past.rows["value"].sum():
        raise InputError(
            f"{counts.name} runs from {counts.first_day} to {counts.last_day}, and counts nobody in the "
            f"{MOST_DAYS} days before {as_of:%Y-%m-%d %H:%M}. Give other counts, "
            "or another --date or --as-of."
        )
    first = min(past.first_day, since)
    slots = np.full(((as_of.date() - first).days + 1, DAY_SLOTS), np.nan)
    slots[(past.first_day - first).days :][: len(past.slots)] = past.slots

    scheduled = set(flights["departure"].dt.date().unique())
    counted = {first + dt.timedelta(days=int(day)) for day in np.flatnonzero(np.nansum(slots, axis=1))}
    unscheduled = sorted(counted - scheduled)
    if len(counted & scheduled) >= _ENOUGH_DAYS:
        slots[[(date - first).days for date in unscheduled]] = np.nan
        unscheduled = []
    flights = pl.concat([flights, *(_borrowed(flights, date, scheduled) for date in unscheduled)])
    past_share = pl.when(pl.col("departure") < as_of).then(_PAST_CANCELLED_LOAD).otherwise(0)
    load = pl.col("load") * pl.when("cancelled").then(past_share).otherwise(1)
    return History(first, past, slots, flights.with_columns(load), len(unscheduled))


def _borrowed(flights: pl.DataFrame, date: dt.date, scheduled: set[dt.date]) -> pl.DataFrame:
    """The flights of the nearest day with the same weekday, or else of the nearest day."""
    lender = min(scheduled, key=lambda day: (day.weekday() != date.weekday(), abs(day - date), day))
    lent = flights.filter(pl.col("departure").dt.date() == lender)
    return lent.with_columns(pl.col("departure") + (date - lender), cancelled=False)
