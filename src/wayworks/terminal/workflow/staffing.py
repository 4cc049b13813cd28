"""Rosters from files, as changes to what the terminal file has open."""

import datetime as dt
from dataclasses import replace

import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, listed, quoted, suggestion
from wayworks.common.tables import Source
from wayworks.terminal.engine import Model, Staffing
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.observations.roster import DESKS, LANES, read_roster
from wayworks.terminal.workflow.inputs import reading_of
from wayworks.terminal.workflow.study import Study


def with_rosters(study: Study, *, lanes: Source | None = None, desks: Source | None = None) -> Study:
    """On a day when a file has shifts for a place, that place is closed outside them."""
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
            name, shifts = read_roster(source, layout, around, reading=reading)
            if shifts.filter(
                pl.col("start") < midnight(around[-1]), pl.col("end") > midnight(study.dates[0])
            ).is_empty():
                raise InputError(
                    f"{name} has no shift from {study.dates[0]} to {study.dates[-1]}. Check its dates, "
                    "or --date."
                )
            staffing += _staffing(
                study,
                name,
                shifts.filter(pl.col("start").dt.date().is_between(around[0] - DAY, around[-1])),
                kind,
            )
            notes.append(f"The open {layout.value.name} follow the given roster.")
    return replace(study, staffing=tuple(staffing), changes=tuple(notes))


def regular_places(model: Model, kind: int) -> dict[str, int]:
    """The check-in groups or the checkpoints' regular lanes, by name."""
    return {
        model.places[number].name: number
        for number in model.numbers(kind)
        if not model.places[number].fast_track
    }


def installed(model: Model, kind: int) -> dict[str, int]:
    """How many desks or regular lanes each has."""
    return {
        each.name: each.installed
        for each in (model.terminal.checkin if kind == CHECKIN else model.terminal.checkpoints)
    }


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


def _staffing(study: Study, file: str, shifts: pl.DataFrame, kind: int) -> list[Staffing]:
    """An assumed terminal has no limit on its lanes, and its only checkpoint goes by any name."""
    numbers, most = regular_places(study.model, kind), installed(study.model, kind)
    any_name = study.assumed_layout and len(numbers) == shifts["place"].n_unique() == 1
    closed, opened, ends = set(), [], {}
    for row, start, end, place, count in shifts.sort("start").iter_rows():
        name = find_name(None if any_name else place, list(numbers), f"{file}, row {row}")
        if count > most[name] and not study.assumed_layout:
            raise InputError(
                f"{file}, row {row}: {quoted(name)} has only {most[name]}, and this opens {count}. "
                "Open fewer."
            )
        if start < ends.get(name, start):
            raise InputError(
                f"{file}, row {row}: this shift at {quoted(name)} overlaps another. Change its times."
            )
        ends[name] = end
        closed.add((numbers[name], start.date()))
        opened.append(Staffing(numbers[name], start, end, count))
    return [*(all_day(number, date, 0) for number, date in sorted(closed)), *opened]


def all_day(place: int, date: dt.date, count: int) -> Staffing:
    """So many open from midnight to midnight."""
    return Staffing(place, midnight(date), midnight(date + DAY), count)
