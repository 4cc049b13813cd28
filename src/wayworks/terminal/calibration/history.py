"""Counts and flights, side by side up to one moment. Nothing later gets past this module."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.common.errors import InputError
from wayworks.terminal.calibration.curve import USUAL_CURVE
from wayworks.terminal.calibration.departures import Departures
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import DAY_SLOTS

MOST_DAYS = 800  # two of each holiday. Older counts say nothing more.

_ENOUGH_DAYS = 7
_SHOW_UP, _SCANNED = dt.timedelta(hours=4), dt.timedelta(days=56)
_LEAST_COVERAGE = 0.1  # a minor checkpoint alone says little of the total
_PAST_CANCELLED_LOAD = 0.5  # many come before they hear of it


@dataclass(frozen=True)
class History:
    """From the first day with counts, or an earlier one that is asked for, to the day of `as_of`."""

    first: dt.date
    counts: Counts
    estimated: (
        np.ndarray
    )  # [day, slot]: with unknown checkpoints at their usual share; NaN if all are unknown
    coverage: np.ndarray  # [day, slot]: the share of that which was counted
    flights: pl.DataFrame  # `load` allows for cancellations
    borrowed_days: int  # days with counts that the schedule lacks, for which it is taken to repeat

    @cached_property
    def slots(self) -> np.ndarray:
        """[day, slot]: the counted total, and NaN where any checkpoint is unknown."""
        return np.where(self.coverage == 1, self.estimated, np.nan)

    @property
    def scans(self) -> pl.DataFrame:
        """Those of the flights that the log covers whole, since it lacks the others' early or late ones."""
        scans, readings = self.counts.scans, self.counts.readings
        first = max(readings["start"][0] + _SHOW_UP, readings["end"][-1] - _SCANNED)
        return scans.filter(pl.col("departure").is_between(first, readings["end"][-1]))

    @property
    def counted_days(self) -> int:
        return int((np.nansum(self.estimated, axis=1) > 0).sum())


def align_history(flights: pl.DataFrame, counts: Counts, as_of: dt.datetime, since: dt.date) -> History:
    """Use the days that the schedule covers or, if those are too few, the counts' own pattern on all days."""
    earliest = midnight(as_of.date()) - dt.timedelta(days=MOST_DAYS)
    past = counts.between(earliest, as_of)
    if not past.readings["value"].sum():
        raise InputError(
            f"{counts.name} runs from {counts.first_day} to {counts.last_day}, and counts nobody in the "
            f"{MOST_DAYS} days before {as_of:%Y-%m-%d %H:%M}. Give other counts, "
            "or another --date or --as-of."
        )
    scheduled = set(flights["departure"].dt.date().unique())
    counted = set(past.readings.filter(pl.col("value") > 0)["start"].dt.date().unique())
    unscheduled = sorted(counted - scheduled)
    borrowed = unscheduled if len(counted & scheduled) < _ENOUGH_DAYS else []
    past_share = pl.when(pl.col("departure") < as_of).then(_PAST_CANCELLED_LOAD).otherwise(0)
    flights = pl.concat([flights, *(_borrowed(flights, date, scheduled) for date in borrowed)]).with_columns(
        pl.col("load") * pl.when("cancelled").then(past_share).otherwise(1)
    )

    past, first = beside_flights(past, flights), min(past.first_day, since)
    estimated, coverage = np.zeros((2, (as_of.date() - first).days + 1, DAY_SLOTS))
    days = slice((past.first_day - first).days, (past.last_day - first).days + 1)
    estimated[days], coverage[days] = past.estimated, past.coverage * (past.coverage >= _LEAST_COVERAGE)
    coverage[[(date - first).days for date in unscheduled if not borrowed]] = 0
    return History(first, past, np.where(coverage > 0, estimated, np.nan), coverage, flights, len(borrowed))


def beside_flights(counts: Counts, flights: pl.DataFrame) -> Counts:
    """The same counts, with the flights as evidence of whether people came in their gaps."""
    departures = Departures.of(flights, counts.first_day, (counts.last_day - counts.first_day).days + 1)
    loads = departures.grid()
    flows = zip(departures.dates, loads @ USUAL_CURVE.kernel(), loads[:, :DAY_SLOTS].sum(axis=1), strict=True)
    return replace(counts, scheduled={date: flow for date, flow, load in flows if load})


def _borrowed(flights: pl.DataFrame, date: dt.date, scheduled: set[dt.date]) -> pl.DataFrame:
    """The flights of the nearest day with the same weekday, or else of the nearest day."""
    lender = min(scheduled, key=lambda day: (day.weekday() != date.weekday(), abs(day - date), day))
    lent = flights.filter(pl.col("departure").dt.date() == lender)
    return lent.with_columns(pl.col("departure") + (date - lender), cancelled=False)
