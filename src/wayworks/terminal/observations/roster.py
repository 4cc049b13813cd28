"""A planner's roster of lanes, desks or any other servers, or one that `plan` wrote."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    read_table,
)
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.reader import OTHER
from wayworks.common.tables.table import ROW
from wayworks.common.tables.weekdays import EVERY_DAY, parse_weekdays
from wayworks.terminal.observations.places import Layout, first_spellings, place_columns, read_values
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
SERVERS = Layout(
    prefix="roster",
    value=Column("servers", (any_order("servers?|booths?|lanes?|desks?|counters?", also=_FILLER), "open")),
    place=Column("roster_place", ("place|facility|(?:security)?checkpoint(?:name)?|checkin|location",)),
    units="servers?|booths?|lanes?|desks?",
    other_measures=_OTHER_MEASURES,
)
_PROCESS = Column("roster_process", ("process",))
_WEEKDAYS = Column("roster_weekdays", ("weekdays?|days|days?of(?:the)?week|dow|wochentage?",))
_CLOSED = Column("roster_closed", ("closedbyscenario",))
MOST_OPEN = 10_000
_DAY = pl.duration(days=1)


@dataclass(frozen=True)
class Roster:
    """`shifts` has `row`, `start`, `end`, `process`, `place`, `open`, and the `closed` it allows for."""

    name: str
    shifts: pl.DataFrame
    repeats: bool  # every day or every week, so that it speaks for all dates


def roster_columns(layout: Layout) -> tuple[Column, ...]:
    return (*time_columns("roster"), _WEEKDAYS, _CLOSED, _PROCESS, layout.place, layout.value)


ROSTER_COLUMNS = tuple(
    dict.fromkeys(column for each in (LANES, DESKS, SERVERS) for column in roster_columns(each))
)


def read_roster(source: Source, layout: Layout, dates: Sequence[dt.date], *, reading: Reading) -> Roster:
    """Times with no date repeat on all `dates`, or on those with their weekdays."""
    columns = roster_columns(layout)
    table = read_table(source, columns, keys=["roster_time", "roster_hour"], reading=reading, wide=True)
    if all(map(_names_weekdays, table["roster_date"].drop_nulls().unique())) and "roster_date" in table:
        table = table.renamed("roster_date", _WEEKDAYS.name)
    times = _times(table)
    repeats = times["day"].is_null().all()
    shifts = pl.concat(times.hstack(each) for each in _servers(table, layout, by_weekday=repeats))
    if repeats:
        on_weekday = pl.col("weekdays") // 2 ** (pl.col("day").dt.weekday().cast(int) - 1) % 2 == 1
        shifts = shifts.drop("day").join(pl.DataFrame({"day": dates}), how="cross").filter(on_weekday)
    return Roster(table.name, _checked(table, _with_ends(shifts)), repeats)


def _times(table: Table) -> pl.DataFrame:
    """Each `row`'s `day` and `from` minute and, if the table has ends, its `last_day` and `to`."""
    column = "roster_time" if "roster_time" in table else "roster_hour"
    table = _with_ranges_split(table, column)
    starts = _moments(table, column)
    days = starts["date"].fill_null(read_dates(table, "roster_date")[0])
    if days.is_not_null().any():
        table.refuse(column, days.is_null(), "has no date. Give every row its date, or none.")
    times = pl.DataFrame({ROW: table.cells[ROW], "day": days, "from": starts["minute"]})
    if "roster_end" not in table:
        return times
    ends = _moments(table, "roster_end")
    return times.with_columns(last_day=ends["date"], to=ends["minute"])


def _servers(table: Table, layout: Layout, *, by_weekday: bool) -> list[pl.DataFrame]:
    """For each column of numbers, the rows' `place`, `weekdays`, `open` and `closed`.

    Such a column may stand for a place or for some weekdays. It then says nothing where it is 0.
    """
    value, headers = layout.value.name, table.headers
    if value not in table and {"lanes", "desks", "servers"} & set(map(squashed, headers.values())) - {value}:
        raise InputError(
            f"{table.name} has no {value}. Give lanes to --lanes, desks to --desks, or any to --servers."
        )

    def numbers(column: str) -> pl.Series:
        return read_values(table, column, layout, most=MOST_OPEN, whole=True).cast(pl.Int64)

    rows = pl.DataFrame(
        {
            "process": first_spellings(table, _PROCESS.name),
            "place": first_spellings(table, layout.place.name),
            "closed": numbers(_CLOSED.name).fill_null(0),
        }
    )
    rows = rows.with_columns(weekdays=_weekdays(table) if by_weekday else EVERY_DAY)
    days = [each for each in headers if each.startswith(OTHER) and _names_weekdays(headers[each])]
    if len(days) > 1 and by_weekday:
        wide = {each: {"weekdays": parse_weekdays(headers[each])} for each in days}
    else:
        wide = {each: {"place": pl.lit(headers[each])} for each in place_columns(table, layout)}
    if wide:
        return [rows.with_columns(**own, open=numbers(each).replace(0, None)) for each, own in wide.items()]
    table.refuse(value, numbers(value).is_null(), "must say how many are open. Write a number.")
    return [rows.with_columns(open=numbers(value))]


def _weekdays(table: Table) -> pl.Series | int:
    if _WEEKDAYS.name not in table:
        return EVERY_DAY
    table.refuse(_WEEKDAYS.name, table[_WEEKDAYS.name].is_null(), "names no days. Write them like Mon-Fri.")
    return table.convert(_WEEKDAYS.name, parse_weekdays, pl.Int64)


def _names_weekdays(text: str) -> bool:
    """In words, since a number may be a date and a letter a checkpoint."""
    try:
        return bool(re.match(r"[^\W\d]{2}", text) and parse_weekdays(text))
    except ValueError:
        return False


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
    shifts = shifts.with_columns(start=day + pl.duration(minutes="from")).sort(
        "process", "place", "start", ROW
    )
    if "to" in shifts.columns:
        written = pl.col("last_day").cast(pl.Datetime("us")).fill_null(day) + pl.duration(minutes="to")
        end = (
            pl.when(pl.col("last_day").is_null() & (written <= start)).then(written + _DAY).otherwise(written)
        )
    else:
        shifts = shifts.unique(["start", "process", "place", "open"], keep="first", maintain_order=True)
        on_a_grid = start.diff().max() <= pl.duration(hours=1)
        last = pl.when(on_a_grid).then(start + start.diff()).otherwise(day + _DAY)
        end = pl.coalesce(start.shift(-1), last).over("process", "place", "day")
    return shifts.select(ROW, "start", end.alias("end"), "process", "place", "open", "closed")


def _checked(table: Table, shifts: pl.DataFrame) -> pl.DataFrame:
    """Shifts add up, so a row that is there twice may be two crews or a slip."""
    if (backwards := shifts.filter(pl.col("end") <= pl.col("start"))).height:
        raise InputError(
            f"{table.name}, row {backwards[ROW][0]}: this shift does not end after it starts. "
            "Change its times."
        )
    in_use = table.cells.filter(pl.col(ROW).is_in(shifts.filter(pl.col("open") > 0)[ROW].implode()))
    if (repeated := in_use.filter(~pl.struct(pl.exclude(ROW)).is_first_distinct())).height:
        raise InputError(
            f"{table.name}, row {repeated[ROW][0]}: this repeats an earlier row. Remove it or, "
            "if both work then, add their numbers up."
        )
    return shifts
