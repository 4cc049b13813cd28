"""One airport's schedule, joined from any number of files."""

import datetime as dt
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.files import Upload, decode, read_bytes
from wayworks.common.tables import Reading, Source
from wayworks.terminal.schedule.expansion import expand, local_departure, mark_duplicates
from wayworks.terminal.schedule.identity import airport_code
from wayworks.terminal.schedule.legs import CANCELLED, CARGO, NO_SEATS, OTHER_AIRPORT, LegFile
from wayworks.terminal.schedule.seats import fill_seats
from wayworks.terminal.schedule.ssim import is_ssim, read_ssim
from wayworks.terminal.schedule.tabular import read_tabular

_DEPARTURE_COLUMNS = (
    "departure", "carrier", "flight", "destination", "aircraft", "gate", "seats", "seats_from",
    "passengers", "connecting", "delay_min", "cancelled", "left_out",
)  # fmt: skip


@dataclass(frozen=True)
class Schedule:
    """Legs that are not yet tied to dates, so that an open-ended pattern costs nothing to hold."""

    legs: pl.DataFrame
    airport: str | None
    timezone: str | None
    first_day: dt.date | None  # None where the schedule is open at that end
    last_day: dt.date | None
    notes: tuple[str, ...]

    def departures(self, first: dt.date, last: dt.date) -> pl.DataFrame:
        """This airport's rows from `first` to `last`, in local time. `left_out` is null if they fly."""
        here = self.legs.filter(pl.col("left_out").ne_missing(OTHER_AIRPORT))
        flights = mark_duplicates(expand(here, first, last, self.timezone))
        return (
            flights.with_columns(pl.col("left_out").fill_null(pl.when("cancelled").then(pl.lit(CANCELLED))))
            .select(_DEPARTURE_COLUMNS)
            .sort("departure", "carrier", "flight", "destination", "seats", "passengers")
        )

    def first_flight_day(self) -> dt.date | None:
        """A weekly pattern may first fly some days after its period starts."""
        if self.first_day is None:
            return None
        fortnight = self.departures(self.first_day, self.first_day + dt.timedelta(days=14))
        flown = fortnight.filter(pl.col("left_out").is_null())["departure"]
        return flown[0].date() if len(flown) else self.first_day

    def undated_left_out(self) -> dict[str, int]:
        """The rows that no day's departures account for: other airports' legs, and rows with no time."""
        undated = self.legs.filter((pl.col("left_out") == OTHER_AIRPORT) | pl.col("minute").is_null())
        return dict(undated["left_out"].fill_null(CANCELLED).value_counts().rows())


def read_schedule(
    sources: Source | Sequence[Source],
    *,
    airport: str | None = None,
    date: dt.date | None = None,
    timezone: str | None = None,
    reading: Reading | None = None,
) -> Schedule:
    """Read tables, weekly extracts and SSIM files as one schedule. `date` is for rows with a time alone."""
    files = [_read_file(source, date, reading or Reading()) for source in as_list(sources)]
    if not files:
        raise InputError("No schedule was given. Name at least one file.")
    legs = pl.concat(file.legs for file in files)
    names = listed(file.name for file in files)
    airport = _choose_airport(legs, airport, names)
    legs = fill_seats(legs.with_columns(left_out=_reason_left_out(airport)))

    flown = legs.filter(pl.col("left_out").is_null() & pl.col("minute").is_not_null())
    if flown.is_empty():
        raise InputError(f"{names}: no row is a passenger departure. Check that this is the right file.")
    if timezone is None and flown["to_local_min"].has_nulls():
        raise InputError(
            f"{names}: the times are in UTC, and local time is needed. "
            "Add --timezone, like --timezone Europe/Oslo, or set timezone in the terminal file."
        )
    first, last = (
        flown.select(local_departure(pl.col(end), timezone).dt.date()).to_series()
        for end in ("first_day", "last_day")
    )
    return Schedule(
        legs=legs,
        airport=airport,
        timezone=timezone,
        first_day=None if first.has_nulls() else first.sort()[0],
        last_day=None if last.has_nulls() else last.sort()[-1],
        notes=tuple(f"{Path(file.name).name}: {' '.join(file.notes)}" for file in files),
    )


def as_list(sources: Source | Sequence[Source]) -> list[Source]:
    """One source, or several, as a list."""
    return list(sources) if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]


def _read_file(source: Source, date: dt.date | None, reading: Reading) -> LegFile:
    if isinstance(source, str | os.PathLike | Upload):
        data = read_bytes(source)
        if is_ssim(data[:20_000].replace(b"\0", b"").decode("ascii", "ignore")):
            return read_ssim(decode(data, name=str(source), encoding=reading.encoding), str(source))
    return read_tabular(source, date=date, reading=reading)


def _reason_left_out(airport: str | None) -> pl.Expr:
    elsewhere = pl.col("origin") != pl.lit(airport, pl.String)
    freighter = pl.col("seats_from") == "the aircraft type"
    empty = pl.when(freighter).then(pl.lit(CARGO)).otherwise(pl.lit(NO_SEATS))
    return pl.coalesce(
        pl.when(elsewhere).then(pl.lit(OTHER_AIRPORT)), "left_out", pl.when(pl.col("seats") == 0).then(empty)
    )


def _choose_airport(legs: pl.DataFrame, wanted: str | None, names: str) -> str | None:
    departing = legs.filter(pl.col("left_out").is_null())["origin"].drop_nulls()
    origins = [name for name, _ in sorted(departing.value_counts().rows(), key=lambda row: (-row[1], row[0]))]
    if wanted is None and len(origins) > 1:
        raise InputError(
            f"{names}: flights leave from {listed(origins)}. Choose yours, like --airport {origins[0]}."
        )
    airport = airport_code(wanted.strip()) if wanted else next(iter(origins), None)
    if origins and airport not in origins:
        raise InputError(
            f"{names}: no flight leaves from {quoted(wanted)}. Give --airport as one of {listed(origins)}."
        )
    return airport
