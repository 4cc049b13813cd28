"""Shifts that are already published, from a table like the `shifts.csv` that `plan` writes."""

import datetime as dt
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY
from wayworks.common.errors import InputError, suggestion
from wayworks.common.tables import Column, Source, Table, read_dates, read_moments, read_numbers, read_table
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.planning.shifts.duties import DUTY, TIMES
from wayworks.terminal.planning.staff import Staff
from wayworks.terminal.workflow.plan.staffing.clock import instants_min, midnight_min
from wayworks.terminal.workflow.plan.staffing.places import Places
from wayworks.terminal.workflow.shared.inputs import reading_of
from wayworks.terminal.workflow.shared.study import Study

_COLUMNS = (
    Column("start", ("(?:shift)?(?:starts?|begins?)(?:time|at)?|from",)),
    Column("end", ("(?:shift)?(?:ends?|finish(?:es)?)(?:time|at)?|until|to",)),
    Column("date", ("date|(?:week)?days?",)),
    Column("shift", ("shift(?:name|type)?",)),
    Column("place", ("place|checkpoint|location",)),
    Column("staff", ("staff|people|heads?|headcount",)),
    Column("break_start", ("break(?:starts?|begins?|from)(?:time|at)?|break",)),
    Column("break_end", ("break(?:ends?|until|to)(?:time|at)?",)),
    Column("moves_to", ("movesto",)),
    Column("leaves", ("leaves",)),
    Column("arrives", ("arrives",)),
)
_LONGEST_MIN, _MINUTE = 32 * 60, dt.timedelta(minutes=1)


def read_published(source: Source, places: Places, study: Study) -> np.ndarray:
    """The duties that touch the study's days, on the clock of `instants_min`."""
    reading = replace(
        reading_of((), study.options), sheet=None, usual_sheet="shifts", sheet_option="a sheet called Shifts"
    )
    table = read_table(source, _COLUMNS, keys=["start"], reading=reading)
    timezone = study.model.terminal.timezone
    for column in ("start", "end", "staff", *["place"] * (len(places.numbers) > 1)):
        if column not in table.headers:
            raise InputError(
                f"{table.name} has no {column} column.", remedy="Add one, as in a plan's shifts.csv."
            )
        table.refuse(column, table[column].is_null(), "must be filled in. Do so, or remove the row.")
    times = _times(table, study.dates, timezone)
    duties = np.zeros(len(table), DUTY)
    duties["start"], duties["end"] = times["start"], times["end"]
    lengths_min = pl.Series(duties["end"] - duties["start"])
    table.refuse(
        "end", ~lengths_min.is_between(1, _LONGEST_MIN), "is not in the 32 hours after its start. Change it."
    )
    staff = read_numbers(table, "staff", most=100_000, whole=True)
    table.refuse("staff", staff.is_null(), "must say how many work. Write a number.")
    duties["staff"] = staff.cast(int)
    duties["place"] = table.convert("place", places.one_named, pl.Int64).fill_null(0)
    duties["shift"] = _shift_types(table, places.staff, lengths_min)
    _add_breaks(duties, table, times, places.staff)
    _add_moves(duties, table, times, places)
    first, last = (midnight_min(each, timezone) for each in (study.dates[0], study.dates[-1] + DAY))
    duties = duties[(duties["end"] > first) & (duties["start"] < last) & (duties["staff"] > 0)]
    if not len(duties):
        problem = f"{table.name} has no shift from {study.dates[0]} to {study.dates[-1]}."
        raise InputError(problem, remedy="Check its days, or --date.")
    return duties


def _times(table: Table, dates: list[dt.date], timezone: str | None) -> dict[str, pl.Series]:
    """A single day's starts need no date. Any other time with none is the next such from its start."""
    table = table.filled_down("date")
    starts = read_moments(table, "start")
    days = starts["date"].fill_null(read_dates(table, "date")[0])
    needs_date = days.is_not_null().any() or len(dates) > 1
    table.refuse("start", days.is_null() & needs_date, "has no date. Give every row its date.")
    times = {}
    for column in TIMES:
        own = read_moments(table, column) if column in table else starts.clear(len(table))
        table.refuse(
            column,
            own["minute"].is_null() & table[column].is_not_null(),
            "has no time of day. Write one like 06:00.",
        )
        is_next_day = own["date"].is_null() & (own["minute"] < starts["minute"] + (column == "end"))
        day = own["date"].fill_null(days).fill_null(dates[0]).cast(pl.Datetime("us"))
        local = day + (own["minute"].cast(int) + DAY_MIN * is_next_day.cast(int)) * pl.Series([_MINUTE])
        with_offset = local.dt.epoch("s") // 60 - own["offset_min"]
        times[column] = (
            with_offset.fill_null(instants_min(local, timezone)) if timezone else instants_min(local, None)
        )
    return times


def _shift_types(table: Table, staff: Staff, lengths_min: pl.Series) -> np.ndarray:
    """By name or, in a row with none, the nearest in length."""
    numbers = {squashed(each.name): at for at, each in enumerate(staff.shifts)}

    def number(name: str) -> int:
        if squashed(name) not in numbers:
            raise ValueError(
                f"is not in the staff file. {suggestion(name, (each.name for each in staff.shifts))}"
            )
        return numbers[squashed(name)]

    nearest = abs(lengths_min.to_numpy()[:, None] - [each.length_min for each in staff.shifts]).argmin(axis=1)
    return table.convert("shift", number, pl.Int64).fill_null(pl.Series(nearest)).to_numpy()


def _add_breaks(duties: np.ndarray, table: Table, times: dict[str, pl.Series], staff: Staff) -> None:
    """A break with no end has its shift's length."""
    first = times["break_start"]
    usual_min = np.array([each.break_min for each in staff.shifts])[duties["shift"]]
    last = times["break_end"].fill_null(first + pl.Series(usual_min))
    table.refuse("break_end", first.is_null() & last.is_not_null(), "ends a break that has no start. Add it.")
    outside = (first < times["start"]) | (last <= first) | (last > times["end"])
    table.refuse(
        "break_start", outside.fill_null(False), "does not begin a break within its shift. Check its times."
    )
    duties["break_start"], duties["break_end"] = (each.fill_null(times["start"]) for each in (first, last))


def _add_moves(duties: np.ndarray, table: Table, times: dict[str, pl.Series], places: Places) -> None:
    to = table.convert("moves_to", places.one_named, pl.Int64)
    leaves, arrives = times["leaves"], times["arrives"]
    in_order = (times["start"] <= leaves) & (leaves <= arrives) & (arrives <= times["end"])
    problem = "needs times within its shift in leaves and arrives. Add them."
    table.refuse("moves_to", to.is_not_null() & ~in_order.fill_null(False), problem)
    table.refuse("leaves", to.is_null() & leaves.is_not_null(), "has no place in moves_to. Add it.")
    duties["to"] = to.fill_null(pl.Series(duties["place"]))
    for field, given in (("leaves", leaves), ("arrives", arrives)):
        duties[field] = np.where(duties["to"] == duties["place"], duties["end"], given.fill_null(0))
