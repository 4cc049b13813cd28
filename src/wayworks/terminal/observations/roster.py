"""A planner's roster of lanes or desks, or one that `plan` wrote."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from wayworks.common.errors import InputError, quoted
from wayworks.common.tables import (
    Column,
    Reading,
    Source,
    Table,
    any_order,
    holds_date,
    read_dates,
    read_moments,
    read_table,
)
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.table import ROW
from wayworks.terminal.observations.places import Layout, place_columns, read_values
from wayworks.terminal.observations.times import RANGE, time_columns, with_clock_times

_FILLER = "open|opened|of|no|number|count|staffed|planned|regular"
_OTHER_MEASURES = frozenset({"hours", "passengers", "pax", "staff", "total", "workload", "current"})
LANES = Layout(
    prefix="roster",
    value=Column("lanes", (any_order("lanes?", also=_FILLER), "open")),
    place=Column("roster_checkpoint", ("(?:security)?checkpoint(?:name)?|security|location",)),
    units="lanes?",
    other_measures=_OTHER_MEASURES,
)
DESKS = Layout(
    prefix="roster",
    value=Column("desks", (any_order("desks?|counters?", also=_FILLER), "open")),
    place=Column("roster_checkin", ("checkin(?:group|name)?|group|location",)),
    units="desks?",
    other_measures=_OTHER_MEASURES,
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
    _refuse_weekdays(table, start_column)
    table = _with_ranges_split(table, start_column)
    starts = _moments(table, start_column)
    days = starts["date"].fill_null(read_dates(table, "roster_date")[0])
    if days.is_not_null().any():
        table.refuse(start_column, days.is_null(), "has no date. Give every row its date, or none.")
    shifts = pl.DataFrame({ROW: table.cells[ROW], "day": days, "from": starts["minute"]})
    if "roster_end" in table:
        ends = _moments(table, "roster_end")
        shifts = shifts.with_columns(last_day=ends["date"], to=ends["minute"])

    if (
        any(squashed(header) in {"lanes", "desks"} - {layout.value.name} for header in table.headers.values())
        and layout.value.name not in table
    ):
        raise InputError(
            f"{table.name} has no {layout.value.name}. Give lanes to --lanes, and desks to --desks."
        )
    wide = place_columns(table, layout)
    places = [(pl.lit(table.headers[each]), each) for each in wide]
    if not wide:
        places = [(pl.lit(table[layout.place.name]), layout.value.name)]
        table.refuse(
            layout.value.name,
            table[layout.value.name].is_null(),
            "must say how many are open. Write a number.",
        )
    shifts = pl.concat(
        shifts.with_columns(
            place=place,
            open=read_values(table, column, layout, most=10_000, whole=True).fill_null(0).cast(pl.Int64),
        )
        for place, column in places
    )
    if days.is_null().all():
        shifts = shifts.drop("day").join(pl.DataFrame({"day": dates}), how="cross")
    return table.name, _checked(table.name, _with_ends(shifts))


def _refuse_weekdays(table: Table, start_column: str) -> None:
    for header in table.headers.values() if "roster_date" not in table else ():
        if re.fullmatch(r"weekdays?|days(?:ofweek)?|dayofweek|dow", squashed(header)) and not holds_date(
            table[start_column][0] or ""
        ):
            raise InputError(
                f"{table.name}: a roster cannot go by {quoted(header)}. Give each row its date instead."
            )


def _with_ranges_split(table: Table, column: str) -> Table:
    """`04:00-09:00` is a start and an end."""
    ranges = table[column].str.extract_groups(RANGE).struct
    if "roster_end" in table or ranges["end"].has_nulls():
        return table
    cells = table.cells.with_columns(ranges["start"].alias(column), roster_end=ranges["end"])
    return replace(table, cells=cells, headers={**table.headers, "roster_end": table.headers[column]})


def _moments(table: Table, column: str) -> pl.DataFrame:
    moments = read_moments(with_clock_times(table, column, "roster_minute", is_settled=True), column)
    table.refuse(column, moments["minute"].is_null(), "has no time of day. Write one like 06:00.")
    return moments


def _with_ends(shifts: pl.DataFrame) -> pl.DataFrame:
    """A shift may run past midnight. With no end, it lasts until the next.

    The day's last then ends at midnight, unless the rows are an hour or less apart throughout.
    """
    day, start = pl.col("day").cast(pl.Datetime("us")), pl.col("start")
    shifts = shifts.with_columns(start=day + pl.duration(minutes="from")).sort("place", "start", ROW)
    if "to" in shifts.columns:
        written = pl.col("last_day").cast(pl.Datetime("us")).fill_null(day) + pl.duration(minutes="to")
        end = (
            pl.when(pl.col("last_day").is_null() & (written <= start)).then(written + _DAY).otherwise(written)
        )
    else:
        on_a_grid = start.diff().max() <= pl.duration(hours=1)
        last = pl.when(on_a_grid).then(start + start.diff()).otherwise(day + _DAY)
        end = pl.coalesce(start.shift(-1), last).over("place", "day")
    return shifts.select(ROW, "start", end=end, place="place", open="open").unique(
        ["start", "end", "place", "open"], keep="first", maintain_order=True
    )


def _checked(name: str, shifts: pl.DataFrame) -> pl.DataFrame:
    if (backwards := shifts.filter(pl.col("end") <= pl.col("start"))).height:
        raise InputError(
            f"{name}, row {backwards[ROW][0]}: this shift does not end after it starts. Change its times."
        )
    return shifts
