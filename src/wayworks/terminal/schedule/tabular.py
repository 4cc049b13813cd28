"""Schedules as tables: one row for each flight, rotation or weekly pattern."""

import datetime as dt
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from wayworks.common.errors import Choice, InputError, counted, listed, quoted, refuse_together
from wayworks.common.tables import Reading, Source, Table, read_numbers, read_table
from wayworks.common.tables.table import ROW, named_rows
from wayworks.common.tables.ties import open_ties
from wayworks.terminal.schedule.airports import as_iata
from wayworks.terminal.schedule.columns import ARRIVAL_TIMES, COLUMNS, DATES, TIMES
from wayworks.terminal.schedule.doubts import refuse_counts, unread_columns
from wayworks.terminal.schedule.identity import read_identity
from wayworks.terminal.schedule.legs import ARRIVAL, CARGO, NO_TIME, LegFile, make_legs
from wayworks.terminal.schedule.overnight import days_until_landing, nights_on_the_ground
from wayworks.terminal.schedule.roles import with_halves, with_roles
from wayworks.terminal.schedule.seats import MAX_PER_FLIGHT, stated_seats
from wayworks.terminal.schedule.sides import FAR_TIME, Movements, find_movements
from wayworks.terminal.schedule.timing import is_undated, read_timing, time_column, to_be_announced
from wayworks.terminal.schedule.traffic import of_cargo_airlines, read_traffic

_NO_ANSWER = ("far_time", "actual", "aircraft", "seats_from")  # they serve only to work out other fields
_ANY_DAY = dt.date(2000, 1, 3)


@dataclass(frozen=True)
class _Request:
    """What the user said of a table."""

    date: dt.date | None
    airport: str | None
    reading: Reading
    as_flown: bool

    def movements(self, table: Table) -> Movements:
        return find_movements(with_roles(table), self.airport)


def read_tabular(
    source: Source, *, date: dt.date | None, airport: str | None, reading: Reading, as_flown: bool = False
) -> LegFile:
    """The legs in a CSV file, a workbook, a Parquet file or a data frame."""
    keys = (*TIMES, *DATES, *ARRIVAL_TIMES)
    table = with_halves(read_table(source, COLUMNS, keys=keys, reading=reading, keep_ties=True))
    refuse_counts(table, reading)
    request = _Request(date, airport, reading, as_flown)
    questions = open_ties(table, lambda each: _answer(_departures(request.movements(each), request)))
    movements = request.movements(table)
    questions += unread_columns(movements.table, reading)
    try:
        legs = _departures(movements, request)
    except InputError:
        refuse_together(questions)
        raise
    timed = movements.departing() if time_column(movements.table) else movements.arriving()[0]
    if date is None and is_undated(timed):
        problem, choice = "it has times but no dates.", Choice("date", example="2026-06-30")
        questions.append(
            InputError(problem, place=table.name, remedy="Say which day it is.", choices=[choice])
        )
    return LegFile(
        table.name,
        legs,
        partial(_settled_arrivals, table, request),
        _notes(timed, table),
        (*table.cautions, *_cautions(movements, legs)),
        tuple(questions),
    )


def _departures(movements: Movements, request: _Request) -> pl.DataFrame:
    table = movements.departing()
    if time_column(table) is None and not movements.arrives.all():
        raise InputError(
            "no column holds departure times.",
            place=table.name,
            remedy="Add them, or name theirs.",
            choices=[Choice("column", tuple(table.unused), "departure", tuple(table.unused.values()))],
        )
    legs = _legs(table, request, arriving=False, skipped=movements.arrives)
    return nights_on_the_ground(table, legs, arriving=False) if movements.are_rotations else legs


def _settled_arrivals(table: Table, request: _Request) -> pl.DataFrame:
    refuse_together(open_ties(table, lambda each: _answer(_arrivals(request.movements(each), request))))
    return _arrivals(request.movements(table), request)


def _arrivals(movements: Movements, request: _Request) -> pl.DataFrame:
    table, has_departure = movements.arriving()
    if not (movements.are_rotations or request.airport or "origin" in movements.table):
        table, has_departure = table.where(~has_departure), has_departure.filter(~has_departure)
    if not len(table):
        return make_legs(minute=pl.Series(dtype=pl.Int32)).clear()
    legs = _legs(table, request, arriving=True, skipped=pl.repeat(False, len(table), eager=True))
    if movements.are_rotations:
        return nights_on_the_ground(table, legs, arriving=True)
    return days_until_landing(table, legs) if has_departure.any() else legs


def _legs(table: Table, request: _Request, *, arriving: bool, skipped: pl.Series) -> pl.DataFrame:
    """`skipped` are the rows that go the other way."""
    traffic, identity = read_traffic(table), read_identity(table)
    traffic["marketed"] |= (identity["operator"] != identity["carrier"]).fill_null(False)
    table, unannounced = to_be_announced(table)
    reasons = (
        pl.when(skipped).then(pl.lit(ARRIVAL)),
        traffic["left_out"],
        pl.when(of_cargo_airlines(table, identity["carrier"])).then(pl.lit(CARGO)),
        pl.when(unannounced & ~traffic["cancelled"]).then(pl.lit(NO_TIME)),
    )
    traffic["left_out"] = pl.select(pl.coalesce(reasons)).to_series()
    flown = traffic["left_out"].is_null() & ~traffic["cancelled"]
    timing = read_timing(
        table,
        needed=flown,
        date=request.date or _ANY_DAY,
        reading=request.reading,
        arriving=arriving,
        as_flown=request.as_flown,
    )
    loads = {
        column: read_numbers(table, column, most=MAX_PER_FLIGHT, units="pax|passengers?")
        for column in ("passengers", "connecting")
    }
    table.refuse(
        "connecting",
        loads["connecting"] > loads["passengers"],
        "is more than the flight's passengers, which include them. Correct one.",
    )
    others = {"far_time": table[FAR_TIME], "actual": table["actual"]}
    return make_legs(**traffic, **identity, **timing, **loads, **stated_seats(table), **others)


def _answer(legs: pl.DataFrame) -> pl.DataFrame:
    """What a choice between tied columns must leave the same."""
    return legs.drop(_NO_ANSWER).with_columns(as_iata(legs[end]) for end in ("origin", "destination"))


def _notes(timed: Table, table: Table) -> tuple[str, ...]:
    header = timed.headers[time_column(timed) or "departure"]
    kind = "arrival" if header in map(table.headers.get, ARRIVAL_TIMES) else "departure"
    notes = [f"{counted(len(table), 'row')} read, with {kind} times from {quoted(header)}."]
    if table.notes:
        notes.append(f"Skipped as titles or notes, {named_rows(table.notes)}.")
    if table.empty_rows:
        notes.append(f"Skipped: {counted(table.empty_rows, 'empty row')}.")
    if table.unused:
        notes.append(f"Columns not used: {listed(map(quoted, table.unused), 12)}.")
    return tuple(notes)


def _cautions(movements: Movements, legs: pl.DataFrame) -> list[str]:
    table, sentences = movements.table, []
    name = Path(table.name).name
    untimed = legs.with_columns(table.cells[ROW]).filter(pl.col("left_out") == NO_TIME)
    if untimed.height:
        label = pl.concat_str(
            "carrier", "flight", "to " + pl.col("destination"), separator=" ", ignore_nulls=True
        )
        sentences.append(
            f"Left out of {name}, with no time yet, {named_rows(untimed.select(ROW, label).rows())}."
        )
    if movements.arrives.all() and "direction" not in table:
        sentences.append(
            f"Every row of {name} is read as an arrival. If some depart, add a column of A and D."
        )
    return sentences
