"""One airport's schedule, joined from any number of files."""

import datetime as dt
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from wayworks.common.errors import Choice, InputError, listed, refuse_together
from wayworks.common.files import Upload, decode, read_bytes
from wayworks.common.tables import Reading, Source
from wayworks.terminal.schedule.airports import as_iata, distances_km, look_up
from wayworks.terminal.schedule.cautions import describe_legs, describe_untimed_arrivals
from wayworks.terminal.schedule.duplicates import find_duplicates
from wayworks.terminal.schedule.expansion import expand, local_time
from wayworks.terminal.schedule.identity import airport_code, terminal_name
from wayworks.terminal.schedule.legs import CANCELLED, OTHER_AIRPORT, LegFile
from wayworks.terminal.schedule.scope import KEPT, find_airport, in_scope, no_flights, with_ends
from wayworks.terminal.schedule.ssim import is_ssim, read_ssim
from wayworks.terminal.schedule.tabular import read_tabular

_FLIGHT_COLUMNS = (
    "time", "carrier", "flight", "far", "aircraft", "gate", "terminal", "international", "country", "seats",
    "seats_from", "passengers", "connecting", "delay_min", "cancelled", "left_out", "distance_km",
)  # fmt: skip
_FLOWN = KEPT & pl.col("minute").is_not_null()


@dataclass(frozen=True)
class Schedule:
    """Legs that are not yet tied to dates, so that an open-ended pattern costs nothing to hold."""

    legs: pl.DataFrame  # timed where they leave
    files: tuple[LegFile, ...]
    airport: str | None
    terminal_code: str | None
    timezone: str | None
    first_day: dt.date | None = None  # of departures, or with none of arrivals; None where that end is open
    last_day: dt.date | None = None

    @property
    def name(self) -> str:
        return listed(file.name for file in self.files)

    @property
    def has_departures(self) -> bool:
        return self.legs.select(_FLOWN.any()).item()

    @property
    def notes(self) -> tuple[str, ...]:
        """How each file was read."""
        return tuple(f"{Path(file.name).name}: {' '.join(file.notes)}" for file in self.files)

    @cached_property
    def cautions(self) -> tuple[str, ...]:
        """Sentences for the findings, on rows that were left out, hidden or merged."""
        legs = self.legs if self.has_departures else self.arriving_legs
        own = (sentence for file in self.files for sentence in file.cautions)
        return (*own, *describe_legs(legs, self.first_day, self.timezone))

    @cached_property
    def arrival_cautions(self) -> tuple[str, ...]:
        """What there is to add of the arrivals. It is apart, since it has them read."""
        said = describe_legs(self.arriving_legs, self.first_day, self.timezone)
        return (
            *describe_untimed_arrivals(self.arriving_legs),
            *(each for each in said if each not in self.cautions),
        )

    @cached_property
    def arriving_legs(self) -> pl.DataFrame:
        """As `legs`, but timed where they land. They are read when first asked for."""
        legs = with_ends(pl.concat(file.arriving() for file in self.files), arriving=True)
        legs = in_scope(legs, self.airport or find_airport(legs, self.name, "land at"), self.terminal_code)
        refuse_together(_zone_questions(legs, self.timezone, self.name))
        return legs

    def departures(self, first: dt.date, last: dt.date) -> pl.DataFrame:
        """This airport's rows from `first` to `last`, in local time. `left_out` is null if they fly."""
        return self._flights(self.legs, first, last).rename({"time": "departure", "far": "destination"})

    def arrivals(self, first: dt.date, last: dt.date) -> pl.DataFrame:
        """The same for arrivals. `delay_min` is negative for an early one, and null if it is not given."""
        return self._flights(self.arriving_legs, first, last).rename({"time": "arrival", "far": "origin"})

    def _flights(self, legs: pl.DataFrame, first: dt.date, last: dt.date) -> pl.DataFrame:
        here = legs.filter(pl.col("left_out").ne_missing(OTHER_AIRPORT))
        times = expand(here, first, last, self.timezone)
        times = times.join(
            find_duplicates(here, times), on=("leg", "time"), how="left", maintain_order="left"
        )
        flights = here[times["leg"]].hstack(times)
        countries = look_up(flights["far"], "country")
        home = look_up(pl.Series([self.airport], dtype=pl.String), "country").item()
        return (
            flights.with_columns(
                pl.coalesce("left_out", "reason", pl.when("cancelled").then(pl.lit(CANCELLED))),
                pl.col("international").fill_null(pl.lit(countries) != pl.lit(home, pl.String)),
                country=countries,
                distance_km=distances_km(flights["far"], self.airport),
            )
            .select(_FLIGHT_COLUMNS)
            .sort("time", "carrier", "flight", "far", "seats", "passengers")
        )

    def first_flight_day(self) -> dt.date | None:
        """A weekly pattern may first fly some days after its period starts."""
        if self.first_day is None:
            return None
        legs = self.legs if self.has_departures else self.arriving_legs
        fortnight = self._flights(legs, self.first_day, self.first_day + dt.timedelta(days=14))
        flown = fortnight.filter(KEPT)["time"]
        return flown[0].date() if len(flown) else self.first_day

    def undated_left_out(self) -> dict[str, int]:
        """The rows that no day's departures account for: other airports' legs, and rows with no time."""
        undated = self.legs.filter((pl.col("left_out") == OTHER_AIRPORT) | pl.col("minute").is_null())
        return dict(undated["left_out"].fill_null(CANCELLED).value_counts().rows())


def read_schedule(
    sources: Source | Sequence[Source],
    *,
    airport: str | None = None,
    terminal_code: str | None = None,
    date: dt.date | None = None,
    timezone: str | None = None,
    reading: Reading | None = None,
    as_flown: bool = False,
) -> Schedule:
    """Read tables, weekly extracts and SSIM files as one schedule. `date` is for rows with a time alone.

    `as_flown`, departures are as late as their actual times say.
    """
    airport = as_iata(pl.Series([airport_code(airport.strip())], dtype=pl.String))[0] if airport else None
    files = tuple(
        _read_file(source, date, airport, reading or Reading(), as_flown) for source in as_list(sources)
    )
    if not files:
        raise InputError("No schedule was given.", remedy="Name at least one file.")
    legs = with_ends(pl.concat(file.legs for file in files), arriving=False)
    names, questions = (
        listed(file.name for file in files),
        [each for file in files for each in file.questions],
    )
    try:
        airport = airport or find_airport(legs, names)
    except InputError as question:
        questions.append(question)
    terminal = terminal_name(terminal_code) if terminal_code else None
    schedule = Schedule(in_scope(legs, airport, terminal), files, airport, terminal, timezone)
    refuse_together(questions + _zone_questions(schedule.legs, timezone, names))

    flown = (schedule.legs if schedule.has_departures else schedule.arriving_legs).filter(_FLOWN)
    if flown.is_empty():
        raise no_flights(pl.concat([schedule.legs, schedule.arriving_legs]), airport, terminal, names)
    first, last = (
        flown.select(local_time(pl.col(end), timezone).dt.date()).to_series()
        for end in ("first_day", "last_day")
    )
    return replace(
        schedule,
        airport=airport or flown["near"].drop_nulls().first(),
        first_day=None if first.has_nulls() else first.min(),
        last_day=None if last.has_nulls() else last.max(),
    )


def as_list(sources: Source | Sequence[Source]) -> list[Source]:
    """One source, or several, as a list."""
    return list(sources) if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]


def _read_file(
    source: Source, date: dt.date | None, airport: str | None, reading: Reading, as_flown: bool
) -> LegFile:
    if isinstance(source, str | os.PathLike | Upload):
        data = read_bytes(source)
        if is_ssim(data[:20_000].replace(b"\0", b"").decode("ascii", "ignore")):
            return read_ssim(decode(data, name=str(source), encoding=reading.encoding), str(source))
    return read_tabular(source, date=date, airport=airport, reading=reading, as_flown=as_flown)


def _zone_questions(legs: pl.DataFrame, timezone: str | None, names: str) -> list[InputError]:
    if timezone or not legs.filter(_FLOWN)["to_local_min"].has_nulls():
        return []
    problem, choice = (
        "the times are in UTC, and local time is needed.",
        Choice("timezone", example="Europe/Oslo"),
    )
    return [
        InputError(
            problem, place=names, remedy="Give the time zone, in the terminal file or", choices=[choice]
        )
    ]
