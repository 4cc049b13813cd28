"""Rosters from files, as changes to what the terminal file has open."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, listed, quoted, suggestion
from wayworks.common.tables import Source
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.table import ROW
from wayworks.terminal.engine import Model, Staffing
from wayworks.terminal.layout import Process, Terminal
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.observations.places import Layout
from wayworks.terminal.observations.roster import DESKS, LANES, SERVERS, Roster, read_roster, roster_columns
from wayworks.terminal.workflow.shared.inputs import reading_of
from wayworks.terminal.workflow.shared.study import Study


def with_rosters(
    study: Study, *, lanes: Source | None = None, desks: Source | None = None, servers: Source | None = None
) -> Study:
    """On a day when a file has shifts for a place, that place is closed outside them.

    A roster with no dates has shifts, if only none, for every day. `lanes` and `desks` go before `servers`.
    """
    staffing, notes, terminal = list(study.staffing), list(study.changes), study.model.terminal
    around = [study.dates[0] - DAY, *study.dates, study.dates[-1] + DAY]
    queues = [each for each in terminal.processes if each.kind == "queue"]
    for source, layout, processes in (
        (servers, SERVERS, queues),
        (lanes, LANES, [terminal.security]),
        (desks, DESKS, [terminal.check_in]),
    ):
        if source is not None:
            roster = _read(study, source, layout, around)
            staffing += _staffing(study, roster, [each for each in processes if each], around)
            notes.append(f"The open {layout.value.name} follow the given roster.")
    return replace(study, staffing=tuple(staffing), changes=tuple(notes))


def find_process(terminal: Terminal, place: str, name: str | None = None) -> Process:
    """The process with a queue that a user means, which is security unless they name one."""
    queues = {each.name: each for each in terminal.processes if each.kind == "queue"}
    if name is None and terminal.security:
        return terminal.security
    if name is None:
        raise InputError(
            f"{place} is about security, and the terminal has no process of that name. Rename one."
        )
    if fitting := [each for key, each in queues.items() if squashed(key) == squashed(name)]:
        return queues.get(name, fitting[0])
    raise InputError(
        f"{place}: the terminal has no process {quoted(name)} with servers. {suggestion(name, queues)}"
    )


def find_place(model: Model, processes: list[Process], name: str | None, place: str) -> int:
    """The regular servers, among those of some processes, that a user means."""
    numbers = [number for each in processes for number in model.places_of(each, fast_track=False)]
    known = [model.places[number].name for number in numbers]
    if not known:
        raise InputError(f"{place}: the terminal has no such process. Add it to its file, or use --servers.")
    fitting = [number for number, each in zip(numbers, known, strict=True) if name in (None, each)] or [
        number
        for number, each in zip(numbers, known, strict=True)
        if plain_name(each) == plain_name(name or "")
    ]
    if len(fitting) == 1:
        return fitting[0]
    if name and len(owners := {model.places[number].process: None for number in fitting}) > 1:
        raise InputError(f"{place}: {listed(owners)} each have {quoted(name)}. Say which process it is.")
    if name:
        raise InputError(f"{place}: the terminal has no {quoted(name)}. {suggestion(name, known)}")
    raise InputError(f"{place}: say which of {listed(known)} it is for.")


def _read(study: Study, source: Source, layout: Layout, dates: list[dt.date]) -> Roster:
    """`dates` are the forecast days, and one on each side."""
    sheet = layout.value.name
    reading = replace(
        reading_of(roster_columns(layout), study.options),
        sheet=None,
        usual_sheet=sheet,
        sheet_option=f"a sheet called {sheet}",
    )
    roster = read_roster(source, layout, dates, reading=reading)
    if roster.shifts.filter(
        pl.col("start") < midnight(dates[-1]), pl.col("end") > midnight(dates[1])
    ).is_empty():
        raise InputError(
            f"{roster.name} has no shift from {dates[1]} to {dates[-2]}. Check its days, or --date."
        )
    return roster


def _staffing(study: Study, roster: Roster, processes: list[Process], dates: list[dt.date]) -> list[Staffing]:
    """An assumed terminal has no limit on its servers, and its only checkpoint goes by any name."""
    model, by_number, staffing = study.model, defaultdict(list), []
    shifts = roster.shifts.filter(pl.col("start").dt.date().is_between(dates[0] - DAY, dates[-1]))
    for (process, name), rows in shifts.group_by("process", "place", maintain_order=True):
        place = f"{roster.name}, row {rows[ROW][0]}"
        among = [find_process(model.terminal, place, process)] if process else processes
        any_name = (
            study.assumed_layout
            and shifts["place"].n_unique() == sum(len(each.facilities) for each in among) == 1
        )
        by_number[find_place(model, among, None if any_name else name, place)].append(rows)
    for number, parts in by_number.items():
        rows, own = pl.concat(parts), model.places[number]
        covered = dates if roster.repeats else rows["start"].dt.date().unique().sort()
        staffing += [all_day(number, date, 0) for date in covered]
        most = None if study.assumed_layout else own.facility.installed
        staffing += _added_up(rows, number, own.name, most, roster.name)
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
