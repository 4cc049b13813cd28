"""When a table's flights leave or land: dates and times together or apart, local or UTC, dated or weekly."""

import datetime as dt
import re
from dataclasses import replace

import polars as pl

from wayworks.common.errors import Choice, InputError, quoted
from wayworks.common.tables import Reading, Table, holds_date, read_dates, read_moments
from wayworks.common.tables.moments import DAY_MIN
from wayworks.common.tables.table import ROW
from wayworks.common.tables.weekdays import parse_weekdays
from wayworks.terminal.schedule.columns import DATES, TIMES

_OPEN_END = r"(?i)^(?:00xxx00|open|ufn|-+)$|9999|2999"
_UTC_NOTE = re.compile(r"^(?!.*local).*\btimes\b\D{0,25}\b(?:utc|gmt|zulu)\b(?! ?[+-])", re.IGNORECASE)
_MARKED = re.compile(r"utc|gmt|zulu|local|(?<![a-z])(?:lt|z)\b", re.IGNORECASE)
_MOST_EARLY_MIN = 3 * 60  # an estimate further ahead of the schedule than this is on the next day


def read_timing(
    table: Table, *, needed: pl.Series, date: dt.date, reading: Reading, arriving: bool, as_flown: bool
) -> dict[str, pl.Series]:
    """The timing fields of each leg. Rows that are not `needed` may lack a time. `date` dates bare times.

    A departure's actual time is hindsight, so it is read only `as_flown`.
    """
    column = time_column(table)
    if column is None:
        return {}
    moments = read_moments(table, column)
    table.refuse(column, needed & moments["minute"].is_null(), "has no time of day. Write one like 06:05.")
    clock = _clock(table, column, moments["offset_min"])
    if (
        "first_day" in table
        and not moments["date"].is_not_null().any()
        and not any(each in table for each in DATES)
    ):
        days = _periods(table, needed)
    else:
        days = _dates(table, column, moments["date"], needed) or _undated(table, needed, date, reading)
    delays = _delays(table, column, moments, "estimated")
    if arriving or as_flown:
        delays = _delays(table, column, moments, "actual").fill_null(delays)
    earliest = -DAY_MIN if arriving else 0  # nobody boards early
    delays = (delays if arriving else delays.fill_null(0)).clip(earliest, DAY_MIN)
    return {"minute": moments["minute"], "delay_min": delays, **clock, **days}


def time_column(table: Table) -> str | None:
    """The column that gives the time."""
    dated = (column for column in DATES if column in table and _holds_times(table[column]))
    return next((column for column in TIMES if column in table), None) or next(dated, None)


def is_undated(table: Table) -> bool:
    """Whether its rows have times alone."""
    if any(column in table for column in (*DATES, "first_day")):
        return False
    return not table[time_column(table) or "departure"].str.contains(r"^.{5,}[ T]\d|^\d{5}").any()


def to_be_announced(table: Table) -> tuple[Table, pl.Series]:
    """With such times, and dashes, emptied; and the rows that had `TBA` or the like."""
    column = time_column(table) or "departure"
    texts = table[column]
    later = texts.str.contains(r"(?i)^(?:t\.?b\.?[acdn]\.?|to be \w+)$").fill_null(False)
    empty = later | texts.str.contains(r"(?i)^(?:[-:]+|n/?a|null)$").fill_null(False)
    return table.with_texts(column, texts.set(empty, None)) if empty.any() else table, later


def _holds_times(texts: pl.Series) -> bool:
    return (texts.str.contains(r"\d:\d\d") & ~texts.str.contains(r"[ T]0?0:00|12:00(?::00)? AM")).any()


def _clock(table: Table, column: str, offsets: pl.Series) -> dict[str, pl.Series]:
    """Offsets other than zero are taken as the airport's own. UTC throughout needs a time zone."""
    if column.endswith("_utc") or any(_UTC_NOTE.match(note) for _, note in table.notes):
        offsets, unknown = offsets.fill_null(0), pl.repeat(True, len(table), eager=True)
    elif (offsets != 0).any():
        unknown = table[column].str.contains(r"(?i)(?:z|utc)$").fill_null(False)
    else:
        unknown = offsets.is_not_null()
    return {
        "offset_min": offsets,
        "to_local_min": pl.zeros(len(table), pl.Int32, eager=True).set(unknown, None),
    }


def _dates(table: Table, time: str, own: pl.Series, needed: pl.Series) -> dict[str, pl.Series] | None:
    """One date a row, from the time's own cell or from a date column."""
    utc = time.endswith("_utc")
    column = next((each for each in (DATES[::-1] if utc else DATES) if each in table), None)
    if column is None and own.is_null().all():
        return None
    dates = own
    if column and (needed & own.is_null()).any():
        if column == "date_utc" and not utc:
            raise InputError(
                f"{table.name}: the times in {quoted(table.headers[time])} are local, but the dates in "
                f"{quoted(table.headers[column])} are UTC. Add a local date, or ignore the local times with "
                f"--column {time}= and give --timezone."
            )
        dates = own.fill_null(read_dates(table, column)[0])
    table.refuse(column or time, needed & dates.is_null(), "has no date. Give every row its date.")
    return {
        "first_day": dates,
        "last_day": dates,
        "local_date": own.is_null() & (utc and column == "date_local"),
    }


def _periods(table: Table, needed: pl.Series) -> dict[str, pl.Series]:
    """A weekly extract: first date, last date and weekdays."""
    for column in ("last_day", "weekdays"):
        if column not in table.headers:
            raise InputError(
                f"a weekly schedule needs a {column} column beside {quoted(table.headers['first_day'])}.",
                place=table.name,
                remedy="Add one, or name it.",
                choices=[Choice("column", tuple(table.unused), column, tuple(table.unused.values()))],
            )
    ends = table["last_day"].set(table["last_day"].str.contains(_OPEN_END).fill_null(False), None)
    first, last = read_dates(table, "first_day", "last_day", parts={"last_day": ends})
    table.refuse("first_day", needed & first.is_null(), "has no date. Give every row its first date.")
    table.refuse("last_day", last < first, "is before the first date. Correct one of them.")
    return {"first_day": first, "last_day": last, "weekdays": _weekdays(table, needed)}


def _weekdays(table: Table, needed: pl.Series) -> pl.Series:
    table.refuse(
        "weekdays", needed & table["weekdays"].is_null(), "has no weekdays. Write them like 1.3.5.7."
    )
    return table.convert("weekdays", parse_weekdays, pl.Int32)


def _undated(table: Table, needed: pl.Series, date: dt.date, reading: Reading) -> dict[str, pl.Series]:
    """Times alone belong to the given date, unless the file has dates that we did not recognise."""
    for header, value in table.unused.items():
        if holds_date(value) and "date" not in reading.columns:
            raise InputError(
                f"the column {quoted(header)} holds dates.",
                place=table.name,
                remedy="If they are the flights', give its header, and if not an empty one,",
                choices=[Choice("column", (header, ""), "date", (value,))],
            )
    for row, note in table.notes:
        if table.cells[ROW][0] < row < table.cells[ROW][-1] and holds_date(note):
            raise InputError(
                f"{quoted(note)} starts another day.",
                place=f"{table.name}, row {row}",
                remedy="Put the dates in a column.",
            )
    if "weekdays" in table:
        return {"weekdays": _weekdays(table, needed)}
    return dict.fromkeys(("first_day", "last_day"), pl.repeat(date, len(table), eager=True))


def _delays(table: Table, time: str, scheduled: pl.DataFrame, kind: str) -> pl.Series:
    """How much later than scheduled each `estimated` or `actual` time is. Words give none.

    Where the scheduled times are UTC though their header does not say so, unmarked ones beside them are too.
    """
    column = f"{kind}_utc" if time.endswith("_utc") else kind
    if column not in table and not _MARKED.search(table.headers[time] + " " + table.headers.get(kind, "")):
        column = kind
    if column == time or column not in table:
        return pl.Series(dtype=pl.Int64).clear(len(table))
    timed = pl.when(pl.col(column).str.contains(r"\d")).then(column)
    estimated = read_moments(replace(table, cells=table.cells.with_columns(timed)), column)
    minutes = (
        estimated["minute"]
        - scheduled["minute"]
        - (estimated["offset_min"] - scheduled["offset_min"]).fill_null(0)
    )
    dated = minutes + (estimated["date"] - scheduled["date"]).dt.total_minutes()
    wrapped = (minutes + _MOST_EARLY_MIN) % DAY_MIN - _MOST_EARLY_MIN
    return dated.fill_null(wrapped)
