"""Passengers counted at the checkpoints, on a grid of five minutes."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.common.errors import InputError
from wayworks.common.tables import Column, Reading, Source, any_order
from wayworks.terminal.observations.places import Layout
from wayworks.terminal.observations.series import read_series

SLOT_MIN = 5
HOUR_SLOTS = 60 // SLOT_MIN
DAY_SLOTS = 24 * HOUR_SLOTS
WHOLE = "Security"  # the checkpoint of a file that names none

_MOST_DAYS = 20 * 366
_QUIET = 0.2  # a time with less than this share of the mean flow may be left out of a file as closed
_PEOPLE = "pax|passengers?|throughput|screened|people|persons|travell?ers"
_FILLER = "total|count|no|number|of|actual|security|tsa|kcm|per|hour|hourly"
_LAYOUT = Layout(
    prefix="count",
    value=Column(
        "count",
        (
            any_order(_PEOPLE, also=_FILLER),
            "counts?|volume|flow|value|actual|anzahl|passagiere|passagers|pasajeros|人数",
            "total",
        ),
    ),
    place=Column(
        "checkpoint",
        (
            "(?:security)?(?:checkpoint|chkpt|cp)(?:name|id|code)?",
            "security|location|point|site|area|zone|kontrollstelle",
            "terminal",
        ),
    ),
    units="pax|passengers?",
    other_measures=frozenset({"wait", "lanes", "staff", "flights", "seats"}),
)
COUNT_COLUMNS = _LAYOUT.columns


@dataclass(frozen=True)
class Counts:
    """Rows of `start`, `end`, `place` and `value`, in order of time."""

    name: str
    rows: pl.DataFrame
    note: str  # how the file was read

    def between(self, start: dt.datetime, end: dt.datetime) -> Self:
        """The intervals that lie wholly between two times."""
        return replace(self, rows=self.rows.filter(pl.col("start") >= start, pl.col("end") <= end))

    @property
    def first_day(self) -> dt.date:
        return self.rows["start"][0].date()

    @property
    def last_day(self) -> dt.date:
        return self.rows["start"][-1].date()

    @property
    def interval_min(self) -> int:
        """That of the latest rows."""
        return (
            self.rows.tail(500)
            .select((pl.col("end") - pl.col("start")).dt.total_minutes().mode().min())
            .item()
        )

    @cached_property
    def slots(self) -> np.ndarray:
        """[day, slot]: all checkpoints together, and NaN where that is unknown.

        Files leave out the hours when security is closed, so a gap is a zero at a time that is normally
        quiet. It is unknown at any other, on a day when nobody was counted, and beyond the file's ends.
        """
        totals = self.rows.group_by("start", "end").agg(pl.sum("value"))
        minutes = 24 * 60 * ((self.last_day - self.first_day).days + 1)
        start, end = (
            (totals[edge] - midnight(self.first_day)).dt.total_minutes().to_numpy()
            for edge in ("start", "end")
        )

        def by_slot(per_minute: np.ndarray) -> np.ndarray:
            changes = np.bincount(start, per_minute, minutes + 61) - np.bincount(
                end, per_minute, minutes + 61
            )
            return changes.cumsum()[:minutes].reshape(-1, DAY_SLOTS, SLOT_MIN).sum(axis=2).round(6)

        passengers = by_slot(totals["value"].to_numpy() / (end - start))
        listed = by_slot(np.ones(totals.height)) > 0
        open_days = passengers.sum(axis=1) > 0
        unknown = ~listed & _normally_busy(passengers, listed, open_days)
        unknown[~open_days] = True
        unknown.flat[: start.min() // SLOT_MIN] = unknown.flat[-(-end.max() // SLOT_MIN) :] = True
        return np.where(unknown, np.nan, passengers)

    def hours(self) -> np.ndarray:
        """[day, hour]: as `slots`. An hour is unknown if any of it is."""
        return by_hour(self.slots).round(3)


def by_hour(slots: np.ndarray) -> np.ndarray:
    """Add up the last axis, a day's slots, into hours."""
    return slots.reshape(*slots.shape[:-1], -1, HOUR_SLOTS).sum(axis=-1)


def read_counts(
    source: Source,
    *,
    reading: Reading | None = None,
    labels: str | None = None,
    timezone: str | None = None,
    airport: str | None = None,
) -> Counts:
    """Read passengers screened, for any interval up to an hour, by checkpoint or in total."""
    found = read_series(
        source, _LAYOUT, reading=reading or Reading(), labels=labels, timezone=timezone, airport=airport
    )
    counts = Counts(found.name, found.rows.with_columns(pl.col("place").fill_null(WHOLE)), found.note)
    if (counts.last_day - counts.first_day).days > _MOST_DAYS:
        raise InputError(
            f"{counts.name}: the counts run from {counts.first_day} to {counts.last_day}, over the limit of "
            f"{_MOST_DAYS // 366} years. Check the first and last dates."
        )
    return counts


def _normally_busy(passengers: np.ndarray, listed: np.ndarray, open_days: np.ndarray) -> np.ndarray:
    """By the same time on the days around or, for short files, by the counts on both sides of the gap."""
    busy = np.zeros(passengers.shape, bool)
    for first in range(0, len(passengers), 7):
        around = slice(max(first - 14, 0), first + 21)
        if len(days := passengers[around][open_days[around]]):
            busy[first : first + 7] = np.median(days, axis=0) > _QUIET * days.mean()
    slots = np.arange(DAY_SLOTS)
    before = np.maximum.accumulate(np.where(listed, slots, 0), axis=1)
    after = np.minimum.accumulate(np.where(listed, slots, DAY_SLOTS - 1)[:, ::-1], axis=1)[:, ::-1]
    sides = np.minimum(*(np.take_along_axis(passengers, side, axis=1) for side in (before, after)))
    return busy | (sides > passengers.mean(axis=1, keepdims=True) / 2)
