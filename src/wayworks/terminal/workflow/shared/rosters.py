"""Rosters from files, as changes to what the terminal file has open."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, listed, quoted, suggestion
from wayworks.common.tables import Source
from wayworks.common.tables.table import ROW
from wayworks.terminal.engine import Model, Staffing
from wayworks.terminal.layout.facilities import Facility, plain_name
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.observations.roster import DESKS, LANES, Roster, read_roster
from wayworks.terminal.workflow.shared.inputs import reading_of
from wayworks.terminal.workflow.shared.study import Study


def with_rosters(study: Study, *, lanes: Source | None = None, desks: Source | None = None) -> Study:
    """On a day when a file has shifts for a place, that place is closed outside them.

    A roster with no dates has shifts, if only none, for every day.
    """
    staffing, notes = list(study.staffing), list(study.changes)
    around = [study.dates[0] - DAY, *study.dates, study.dates[-1] + DAY]
    for source, kind, layout in ((lanes, SECURITY, LANES), (desks, CHECKIN, DESKS)):
        if source is not None:
            reading = replace(
                reading_of(layout.columns, study.options),
                sheet=None,
                usual_sheet=layout.value.name,
                sheet_option=f"a sheet called {layout.value.name}",
            )
            roster = read_roster(source, layout, around, reading=reading)
            if roster.shifts.filter(
                pl.col("start") < midnight(around[-1]), pl.col("end") > midnight(study.dates[0])
            ).is_empty():
                raise InputError(
                    f"{roster.name} has no shift from {study.dates[0]} to {study.dates[-1]}. Check its days, "
                    "or --date."
                )
            staffing += _staffing(study, roster, kind, around)
            notes.append(f"The open {layout.value.name} follow the given roster.")
    return replace(study, staffing=tuple(staffing), changes=tuple(notes))


def regular_places(model: Model, kind: int) -> dict[str, int]:
    """The check-in groups or the checkpoints' regular lanes, by name."""
    return {
        model.places[number].name: number
        for number in model.numbers(kind)
        if not model.places[number].fast_track
    }


def facilities(model: Model, kind: int) -> dict[str, Facility]:
    """The terminal file's check-in groups or checkpoints, by name."""
    terminal = model.terminal
    return {each.name: each for each in (terminal.checkin if kind == CHECKIN else terminal.checkpoints)}


def find_name(name: str | None, known: list[str], place: str) -> str:
    """The checkpoint or check-in group that a user means."""
    if not known:
        raise InputError(f"{place}: the terminal has no check-in desks. Add them to its file.")
    fitting = [each for each in known if name in (None, each)] or [
        each for each in known if plain_name(each) == plain_name(name or "")
    ]
    if len(fitting) != 1:
        problem = (
            f"the terminal has no {quoted(name)}. {suggestion(name, known)}"
            if name
            else f"say which of {listed(known)} it is for."
        )
        raise InputError(f"{place}: {problem}")
    return fitting[0]


def _staffing(study: Study, roster: Roster, kind: int, dates: list[dt.date]) -> list[Staffing]:
    """An assumed terminal has no limit on its lanes, and its only checkpoint goes by any name."""
    numbers, own = regular_places(study.model, kind), facilities(study.model, kind)
    shifts = roster.shifts.filter(pl.col("start").dt.date().is_between(dates[0] - DAY, dates[-1]))
    any_name = study.assumed_layout and len(numbers) == shifts["place"].n_unique() == 1
    by_name, staffing = defaultdict(list), []
    for (place,), rows in shifts.group_by("place", maintain_order=True):
        name = find_name(None if any_name else place, list(numbers), f"{roster.name}, row {rows[ROW][0]}")
        by_name[name].append(rows)
    for name, parts in by_name.items():
        rows, most = pl.concat(parts), None if study.assumed_layout else own[name].installed
        covered = dates if roster.repeats else rows["start"].dt.date().unique().sort()
        staffing += [all_day(numbers[name], date, 0) for date in covered]
        staffing += _added_up(rows, numbers[name], name, most, roster.name)
    return staffing


def _added_up(shifts: pl.DataFrame, place: int, name: str, most: int | None, file: str) -> list[Staffing]:
    """One place's shifts, which may overlap, as stretches that do not."""
    edges = pl.concat([shifts["start"], shifts["end"]]).unique().sort()
    first, last = (edges.search_sorted(shifts[edge]).to_numpy().astype(int) for edge in ("start", "end"))

    def total(column: pl.Series) -> np.ndarray:
        begin, end = (np.bincount(at, column.fill_null(0).cast(int), len(edges)) for at in (first, last))
        return (begin - end).cumsum().round().astype(int)

    def rows_at(faulty: np.ndarray) -> str:
        rows = shifts.filter((first <= faulty.argmax()) & (faulty.argmax() < last))[ROW].sort()
        return f"{file}, row{'s' * (len(rows) > 1)} {listed(rows)}"

    opened, closed = total(shifts["open"]), total(shifts["closed"])
    if most is not None and (over := opened > most).any():
        raise InputError(
            f"{rows_at(over)}: {quoted(name)} has only {most}, and this opens {opened[over][0]}. Open fewer."
        )
    if (unclear := (opened > 0) & (total(shifts["open"] == 0) > 0)).any():
        raise InputError(f"{rows_at(unclear)}: {quoted(name)} is both open and closed. Change their times.")
    times = edges.to_list()
    return [
        Staffing(place, times[at], times[at + 1], int(opened[at]), spare=int(closed[at]))
        for at in np.flatnonzero(total(shifts[ROW] > 0)).tolist()
    ]


def all_day(place: int, date: dt.date, count: int) -> Staffing:
    """So many open from midnight to midnight."""
    return Staffing(place, midnight(date), midnight(date + DAY), count)
