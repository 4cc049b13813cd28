"""Opening the user's files, as every command does."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, listed, quoted, suggestion
from wayworks.common.tables import Column, Reading, Source, check_names
from wayworks.common.tables.headers import squashed
from wayworks.terminal.calibration.agreement import check_clocks, check_seats
from wayworks.terminal.layout import Process, Terminal
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.observations import (
    COUNT_COLUMNS,
    OCCUPANCY_COLUMNS,
    SPECIAL_DAY_COLUMNS,
    Counts,
    read_process_counts,
    read_special_days,
)
from wayworks.terminal.observations.roster import ROSTER_COLUMNS
from wayworks.terminal.options import InputOptions
from wayworks.terminal.schedule import Schedule, read_schedule
from wayworks.terminal.schedule.columns import COLUMNS
from wayworks.terminal.schedule.legs import CANCELLED
from wayworks.terminal.schedule.schedule import as_list
from wayworks.terminal.workflow.shared.process_flights import Passage

_CHECKED_DAYS = 56
_ALL_COLUMNS = (*COLUMNS, *COUNT_COLUMNS, *ROSTER_COLUMNS, *OCCUPANCY_COLUMNS, *SPECIAL_DAY_COLUMNS)


@dataclass(frozen=True)
class Inputs:
    """The schedule is read last, since rows with a time alone need a date that the counts may settle."""

    sources: Sequence[Source]
    terminal: Terminal
    counts: Counts | None  # at security
    special_days: Mapping[dt.date, str]
    options: InputOptions
    other_counts: Mapping[str, Counts] = field(default_factory=dict)  # by process

    @property
    def any_counts(self) -> Counts | None:
        """Security's, or else another process's."""
        return self.counts or next(iter(self.other_counts.values()), None)

    def schedule(self, date: dt.date | None = None, *, as_flown: bool = False) -> Schedule:
        """It is refused if the counts contradict it."""
        terminal, reading = self.terminal, reading_of(COLUMNS, self.options)
        schedule = read_schedule(
            self.sources,
            airport=terminal.airport,
            terminal_code=self.options.terminal_code,
            date=date,
            timezone=terminal.timezone,
            reading=reading,
            as_flown=as_flown,
        )
        if self.counts:
            _check_agreement(self.counts, schedule, date)
        for process, counts in self.other_counts.items():
            first, last = max(counts.first_day, counts.last_day - _CHECKED_DAYS * DAY), counts.last_day
            flights = Passage.of(terminal, process).flights(
                schedule, terminal, first, max(last, date or last)
            )
            if (recent := counts.between(midnight(first), midnight(last + DAY))).readings["value"].sum():
                check_seats(recent, flights)
                check_clocks(recent, flights)
        return schedule


def _check_agreement(counts: Counts, schedule: Schedule, date: dt.date | None) -> None:
    """On the latest counts before the date, beside their own days' flights or else the date's week's."""
    last = min(counts.last_day, date - DAY) if date and date > counts.first_day else counts.last_day
    first = max(counts.first_day, last - (_CHECKED_DAYS - 1) * DAY)
    recent = counts.between(midnight(first), midnight(last + DAY))
    flown = pl.col("left_out").is_null() | (pl.col("left_out") == CANCELLED)
    flights = schedule.departures(first, last).filter(flown)
    if flights.is_empty() and date:
        flights = schedule.departures(date, date + 6 * DAY).filter(flown)
    if flights.height and recent.readings["value"].sum():
        check_seats(recent, flights)
        check_clocks(recent, flights)


def open_inputs(options: InputOptions, special_days: Source | None = None) -> Inputs:
    """Options go before what the terminal file says."""
    check_names(options.columns or (), _ALL_COLUMNS)
    given = {"airport": options.airport, "timezone": options.timezone, "country": options.country}
    terminal = Terminal.of(options.terminal).model_copy(
        update={key: value for key, value in given.items() if value is not None}
    )
    past = {}
    if options.counts is not None:
        reading = replace(
            reading_of(COUNT_COLUMNS, options), sheet=options.counts_sheet, sheet_option="--counts-sheet"
        )
        past = read_process_counts(
            options.counts,
            partial(_process_of, terminal, options.counts_at),
            reading=reading,
            labels=options.time_labels,
            timezone=terminal.timezone,
            airport=terminal.airport and terminal.airport.upper(),
        )
    elif options.counts_at is not None:
        raise InputError("--counts-at says where the counts were taken. Add them with --counts.")
    elif special_days is not None:
        raise InputError(
            "--special-days needs --counts, from which to learn them. Add those, or leave it out."
        )
    reading = replace(reading_of(SPECIAL_DAY_COLUMNS, options), sheet=None, sheet_option="a file of its own")
    special = {} if special_days is None else read_special_days(special_days, reading=reading)
    security = past.pop(terminal.security.name, None) if terminal.security else None
    return Inputs(as_list(options.schedule), terminal, security, special, options, past)


def _process_of(terminal: Terminal, usual: str | None, place: str | None, written: str | None) -> str:
    """The process written beside a place; or the one that it names, or alone has; or else the usual one."""
    by_name = {squashed(each.name): each for each in terminal.processes}
    if terminal.security:
        by_name = dict.fromkeys(("security", "screening", "securityscreening"), terminal.security) | by_name
    for name, source in ((usual, "--counts-at"), (written, "--counts")):
        if name is not None and squashed(name) not in by_name:
            hint = suggestion(name, [each.name for each in terminal.processes])
            raise InputError(f"{source}: the terminal has no process {quoted(name)}. {hint}")
    default = by_name[squashed(usual)] if usual else terminal.security
    owners = [each for each in terminal.processes if place and _has(terminal, each, place)]
    named = by_name.get(squashed(written or place or ""))
    if process := named or (default if not owners or default in owners else len(owners) == 1 and owners[0]):
        return process.name
    raise InputError(
        f"--counts: it is not clear which process {quoted(place) if place else 'the file'} counts. "
        f"Name it with --counts-at: {listed(each.name for each in owners or terminal.processes)}."
    )


def _has(terminal: Terminal, process: Process, place: str) -> bool:
    """`North checkpoint` is security's `North`, but never the check-in desks of that name."""
    key = plain_name if process is terminal.security else squashed
    return any(key(each.name) == key(place) for each in process.facilities)


def reading_of(columns: Sequence[Column], options: InputOptions) -> Reading:
    """The options that concern one kind of table."""
    names = {column.name for column in columns}
    headers = {name: header for name, header in (options.columns or {}).items() if name in names}
    return Reading(
        columns=headers, date_order=options.date_order, encoding=options.encoding, sheet=options.sheet
    )
