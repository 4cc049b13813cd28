"""Passengers counted at the checkpoints, on a grid of five minutes."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.tables import Column, Hint, Reading, Source, any_order
from wayworks.common.tables.kinds import are_numbers, mostly
from wayworks.terminal.observations.checkpoints import (
    first_pending,
    named_as_measure,
    refuse_blank_checkpoints,
    refuse_likely_totals,
    refuse_running_totals,
    unlike_counts,
)
from wayworks.terminal.observations.grid import Grid
from wayworks.terminal.observations.outages import Outages, find_outages
from wayworks.terminal.observations.places import Layout, without_totals
from wayworks.terminal.observations.scans import SCANS
from wayworks.terminal.observations.series import Measurements, read_series

SLOT_MIN = 5
HOUR_SLOTS = 60 // SLOT_MIN
DAY_SLOTS = 24 * HOUR_SLOTS
WHOLE = "Security"  # the checkpoint of a file that names none

_MOST_DAYS = 20 * 366
_PEOPLE = "pax|passengers?|throughput|screened|people|persons|travell?ers"
_FILLER = "total|count|no|number|of|actual|security|tsa|kcm|per|hour|hourly"
_LAYOUT = Layout(
    prefix="count",
    value=Column(
        "count",
        (
            any_order(_PEOPLE, also=_FILLER),
            any_order("counts?|volume|flow|traffic|entries", also=_FILLER),
            "value|actual|anzahl|passagiere|passagers|pasajeros|人数",
            "total",
        ),
        are_numbers,
    ),
    place=Column(
        "checkpoint",
        (
            "(?:security)?(?:checkpoint|chkpt|cp)(?:name)?",
            "(?:security)?(?:checkpoint|chkpt|cp)(?:id|code)",
            "security|location|point|site|area|zone|kontrollstelle",
            Hint(".*checkpoint.*", mostly(r"(?!closed).*[^\W\d]{2}.*")),
            "facility|place",
            "terminal",
            "process",
        ),
    ),
    units="pax|passengers?",
    other_measures=frozenset({"wait", "lanes", "staff", "flights", "seats"}),
    is_measure=named_as_measure,
    may_be_log=True,
)
COUNT_COLUMNS = _LAYOUT.columns


@dataclass(frozen=True)
class Counts:
    """What a file says, and what follows from it about the times for which it has no true count."""

    name: str
    readings: pl.DataFrame  # `start`, `end`, `place`, `value` and whether it says `closed`, in order of time
    note: str  # how the file was read
    left_out: tuple[str, ...] = ()  # a sentence for each part of the file that holds no counts
    scheduled: Mapping[dt.date, np.ndarray] | None = None  # [hour]: the flow that a day's flights would bring
    # A log's passengers: their `time`, the `flight` as written and, once a schedule has told, its `departure`
    scans: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=SCANS))

    def between(self, start: dt.datetime, end: dt.datetime) -> Self:
        """The intervals that lie wholly between two times. Their gaps are judged by them alone."""
        return replace(
            self,
            readings=self.readings.filter(pl.col("start") >= start, pl.col("end") <= end),
            scans=self.scans.filter(pl.col("time").is_between(start, end, closed="left")),
        )

    @property
    def first_day(self) -> dt.date:
        return self.readings["start"][0].date()

    @property
    def last_day(self) -> dt.date:
        return self.readings["start"][-1].date()

    @property
    def last_counted_day(self) -> dt.date:
        """The last with any passengers, since the night's first rows do not make a day."""
        starts = self.readings.filter(pl.col("value") > 0)["start"]
        return starts[-1].date() if len(starts) else self.last_day

    @property
    def interval_min(self) -> int:
        """That of the latest rows."""
        return (
            self.readings.tail(500)
            .select((pl.col("end") - pl.col("start")).dt.total_minutes().mode().min())
            .item()
        )

    @cached_property
    def grid(self) -> Grid:
        return Grid.of(self.readings)

    @cached_property
    def outages(self) -> Outages:
        if self.scheduled is None:
            return find_outages(self.grid, None)
        dates = map(self.grid.date, range(len(self.grid.days)))
        hourly = np.array([self.scheduled.get(date, np.full(24, np.nan)) for date in dates])
        return find_outages(self.grid, hourly.repeat(self.grid.hour_steps, axis=1))

    @cached_property
    def rows(self) -> pl.DataFrame:
        """`start`, `end`, `place` and `value` of the real measurements: a failed counter's zeros are none."""
        rows = self.readings.drop("closed")
        if rows.is_empty():
            return rows
        return rows.filter((pl.col("value") > 0) | ~pl.Series(self.outages.unknown[self.grid.cells]))

    @cached_property
    def coverage(self) -> np.ndarray:
        """[day, slot]: the share of the flow that was counted. Under 1, some checkpoint is unknown."""
        return self._by_slot(self.outages.coverage)

    @cached_property
    def estimated(self) -> np.ndarray:
        """[day, slot]: all checkpoints together, with any unknown ones at their usual share, or else NaN."""
        return self.estimated_at(self.grid.names)

    def estimated_at(self, checkpoints: list[str]) -> np.ndarray:
        """The same, for some of them."""
        people = self._by_slot(self.outages.completed @ np.isin(self.grid.names, checkpoints))
        return np.where(self.coverage > 0, (people * self.grid.hour_steps / HOUR_SLOTS).round(6), np.nan)

    @cached_property
    def slots(self) -> np.ndarray:
        """[day, slot]: all checkpoints together, and NaN where any of them is unknown."""
        return np.where(self.coverage == 1, self.estimated, np.nan)

    def _by_slot(self, by_step: np.ndarray) -> np.ndarray:
        days = (self.last_day - self.first_day).days + 1
        slots = np.zeros((days + 1, DAY_SLOTS))  # the last row may run past midnight
        slots[self.grid.days] = by_step.repeat(HOUR_SLOTS // self.grid.hour_steps, axis=1)
        return slots[:days]

    def hours(self) -> np.ndarray:
        """[day, hour]: as `slots`. An hour is unknown if any of it is."""
        return by_hour(self.slots).round(3)


def by_hour(slots: np.ndarray) -> np.ndarray:
    """Add up the last axis, a day's slots, into hours."""
    return slots.reshape(*slots.shape[:-1], -1, HOUR_SLOTS).sum(axis=-1)


def read_counts(source: Source, **options: Any) -> Counts:
    """Read passengers screened, for any interval up to an hour, by checkpoint or in total."""
    return read_process_counts(source, lambda _place, _process: WHOLE, **options)[WHOLE]


def read_process_counts(
    source: Source,
    process_of: Callable[[str | None, str | None], str],
    *,
    reading: Reading | None = None,
    labels: str | None = None,
    timezone: str | None = None,
    airport: str | None = None,
) -> dict[str, Counts]:
    """Each process's counts. `process_of` tells it from a place's name and any process written beside it."""
    found = read_series(
        source, _LAYOUT, reading=reading or Reading(), labels=labels, timezone=timezone, airport=airport
    )
    refuse_blank_checkpoints(found.name, found.blank)
    places = defaultdict(list)
    for place in found.rows["place"].unique(maintain_order=True):
        places[process_of(place, found.processes.get(place))].append(place)
    return {process: _counts_at(found, own) for process, own in places.items()}


def _counts_at(found: Measurements, places: list[str | None]) -> Counts:
    is_own = pl.col("place").is_in(pl.Series(places, dtype=pl.String).implode(), nulls_equal=True)
    rows = found.rows.filter(is_own).with_columns(pl.col("place").fill_null(WHOLE))
    left_out = list(found.cautions)
    if names := found.left_out + found.blank:
        left_out.append(f"Left out of the counts, as no checkpoint's: {listed(map(quoted, names), 12)}.")
    if odd := unlike_counts(rows):
        rows = without_totals(rows.filter(~pl.col("place").is_in(list(odd))), "place", "start")
        left_out += [
            f"{quoted(name)} is left out of the counts, as {reason}. "
            "If it is a checkpoint, put that word in its name."
            for name, reason in odd.items()
        ]
    refuse_running_totals(found.name, rows)
    refuse_likely_totals(found.name, rows)
    if pending := first_pending(rows):
        rows = rows.filter(pl.col("start") < pending)
        left_out.append(
            f"The zeros from {pending:%Y-%m-%d %H:%M} on are taken as counts that are not yet in."
        )
    counts = Counts(found.name, rows, found.note, tuple(left_out), scans=found.scans.filter(is_own))
    if (counts.last_day - counts.first_day).days > _MOST_DAYS:
        raise InputError(
            f"{counts.name}: the counts run from {counts.first_day} to {counts.last_day}, over the limit of "
            f"{_MOST_DAYS // 366} years. Check the first and last dates."
        )
    return counts
