"""A planner's roster of lanes or desks, or one that `plan` wrote."""

import datetime as dt
from collections.abc import Sequence

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.tables import (
    Column,
    Reading,
    Source,
    Table,
    any_order,
    read_dates,
    read_moments,
    read_numbers,
    read_table,
)
from wayworks.common.tables.table import ROW
from wayworks.terminal.observations.series import Layout, place_columns
from wayworks.terminal.observations.times import time_columns, with_clock_times

_FILLER = "open|opened|of|no|number|count|staffed|planned|regular"
LANES = Layout(
    prefix="roster",
    value=Column("lanes", (any_order("lanes?", also=_FILLER), "open")),
    place=Column("roster_checkpoint", ("(?:security)?checkpoint(?:name)?|security|location",)),
    units="lanes?",
    other_measures="hours|passengers|pax|staff",
)
DESKS = Layout(
    prefix="roster",
    value=Column("desks", (any_order("desks?|counters?", also=_FILLER), "open")),
    place=Column("roster_checkin", ("checkin(?:group|name)?|group|location",)),
    units="desks?",
    other_measures="hours|passengers|pax|staff",
)
ROSTER_COLUMNS = (*time_columns("roster"), LANES.place, LANES.value, DESKS.place, DESKS.value)
_DAY = pl.duration(days=1)


def read_roster(
    source: Source, layout: Layout, dates: Sequence[dt.date], *, reading: Reading
) -> tuple[str, pl.DataFrame]:
    """Its name, and `row`, `start`, `end`, `place` and `open`. Times with no date repeat on all `dates`."""
    columns = (*time_columns("roster"), layout.place, layout.value)
    table = read_table(source, columns, keys=["roster_time", "roster_hour"], reading=reading, wide=True)
    start_column = "roster_time" if "roster_time" in table else "roster_hour"
    starts = _moments(table, start_column)
    days = starts["date"].fill_null(read_dates(table, "roster_date")[0])
    if days.is_not_null().any():
        table.refuse(start_column, days.is_null(), "has no date. Give every row its date, or none.")
    shifts = pl.DataFrame({ROW: table.cells[ROW], "day": days, "from": starts["minute"]})
    if "roster_end" in table:
        ends = _moments(table, "roster_end")
        shifts = shifts.with_columns(last_day=ends["date"], to=ends["minute"])

    wide = place_columns(table, layout)
    places = [(pl.lit(table.headers[each]), each) for each in wide] or [
        (pl.lit(table[layout.place.name]), layout.value.name)
    ]
    if not wide:
        table.refuse(
            layout.value.name,
            table[layout.value.name].is_null(),
            "must say how many are open. Write a number.",
        )
    shifts = pl.concat(
        shifts.with_columns(
            place=place,
            open=read_numbers(table, column, most=10_000, whole=True, units=layout.units)
            .fill_null(0)
            .cast(pl.Int64),
        )
        for place, column in places
    )
    if days.is_null().all():
        shifts = shifts.drop("day").join(pl.DataFrame({"day": dates}), how="cross")
    return table.name, _checked(table.name, _with_ends(shifts))


def _moments(table: Table, column: str) -> pl.DataFrame:
    moments = read_moments(with_clock_times(table, column, "roster_minute", is_settled=True), column)
    table.refuse(column, moments["minute"].is_null(), "has no time of day. Write one like 06:00.")
    return moments


def _with_ends(shifts: pl.DataFrame) -> pl.DataFrame:
    """A shift may run past midnight. With no end, it lasts until the next, or as long as the last."""
    day, start = pl.col("day").cast(pl.Datetime("us")), pl.col("start")
    shifts = shifts.with_columns(start=day + pl.duration(minutes="from")).sort("place", "start", ROW)
    if "to" in shifts.columns:
        written = pl.col("last_day").cast(pl.Datetime("us")).fill_null(day) + pl.duration(minutes="to")
        end = (
            pl.when(pl.col("last_day").is_null() & (written <= start)).then(written + _DAY).otherwise(written)
        )
    else:
        end = pl.coalesce(start.shift(-1), pl.min_horizontal(start + start.diff(), day + _DAY)).over(
            "place", "day"
        )
    return shifts.select(ROW, "start", end=end, place="place", open="open").unique(
        ["start", "end", "place", "open"], keep="first", maintain_order=True
    )


def _checked(name: str, shifts: pl.DataFrame) -> pl.DataFrame:
    if (backwards := shifts.filter(pl.col("end") <= pl.col("start"))).height:
        raise InputError(
            f"{name}, row {backwards[ROW][0]}: this shift does not end after it starts. Change its times."
        )
    return shifts
