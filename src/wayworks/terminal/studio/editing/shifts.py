"""Published shifts, as the cells of a plan's `shifts.csv`. Columns that a user has added stay."""

import datetime as dt
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, quoted
from wayworks.common.files import Upload
from wayworks.common.results import write_csv
from wayworks.common.tables import Column, Reading, read_moments, read_table
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.reader import OTHER
from wayworks.terminal.studio.editing.clock import clock_of, typed_clock
from wayworks.terminal.studio.editing.edits import Edit, StrayEditError

TIMES = ("start", "end", "break_start", "break_end", "leaves", "arrives")

_USUAL_ORDER = ("start", "end", "shift", "place", "staff", "break_start", "break_end", "moves_to")
_NEEDED = {"start", "end", "place", "staff"}
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d)(?::00)?")


@dataclass(frozen=True)
class Shifts:
    """All its cells are text."""

    columns: tuple[str, ...]
    rows: tuple[dict[str, str], ...]

    def on(self, date: str) -> list[int]:
        """The numbers of the rows that start on a day. The first and last days take any beyond them."""
        days = [str(each) for each in dates_of(self)] or [date]
        return [
            at for at, row in enumerate(self.rows) if min(max(row["start"][:10], days[0]), days[-1]) == date
        ]

    def shown(self, number: int, column: str) -> str:
        """A time goes without its date."""
        cell = self.rows[number][column]
        return found[2] if column in TIMES and (found := _MOMENT.fullmatch(cell)) else cell


@lru_cache(maxsize=256)
def read(file: Upload, date_order: str | None = None) -> Shifts:
    """Its times are spelled as a plan writes them, however a spreadsheet has saved them."""
    columns = [Column(name, (squashed(name),)) for name in (*TIMES, "place", "staff")]
    table = read_table(file, columns, keys=["start"], reading=Reading(date_order=date_order), wide=True)
    if not table.headers.keys() >= _NEEDED:
        raise InputError(f"{file} must have the columns start, end, place and staff, as a plan's shifts do.")
    names = {key: header if key.startswith(OTHER) else key for key, header in table.headers.items()}
    if len(set(names.values())) < len(names):
        raise InputError(f"{file} has two columns of one name. Rename one.")
    cells = table.cells.select(pl.col(key).fill_null("").alias(name) for key, name in names.items())
    rows, starts = cells.to_dicts(), read_moments(table, "start")
    table.refuse("start", starts["date"].is_null(), "has no date. Write it like 2027-06-15 06:00.")
    for column in (each for each in TIMES if each in table):
        for row, found in zip(rows, read_moments(table, column).iter_rows(named=True), strict=True):
            if found["minute"] is not None and found["offset_min"] is None:
                day = found["date"] or _next_day(row["start"], found["minute"])
                row[column] = f"{midnight(day) + dt.timedelta(minutes=found['minute']):%Y-%m-%d %H:%M}"
    order = [name for name in (*_USUAL_ORDER, *cells.columns) if name in cells.columns]
    return Shifts(tuple(dict.fromkeys(order)), tuple(rows))


def _next_day(start: str, minute: int) -> dt.date:
    """On which the clock next shows a time."""
    return dt.date.fromisoformat(start[:10]) + DAY * (clock_of(minute) < start[11:16])


def with_edits(shifts: Shifts, edits: Sequence[Edit]) -> Shifts:
    """A path is a row's number, and perhaps a column. A new row is a copy of that one."""
    rows = list(shifts.rows)
    for edit in edits:
        match edit.action, edit.path:
            case "add", [int(number)] if number < len(rows):
                rows.insert(number + 1, rows[number])
            case "remove", [int(number)] if number < len(rows):
                del rows[number]
            case "set", [int(number), str(column)] if number < len(rows) and column in shifts.columns:
                rows[number] = _with_cell(rows[number], column, edit.text.strip())
            case _:
                raise StrayEditError
    return replace(shifts, rows=tuple(rows))


def written(shifts: Shifts) -> bytes:
    for row in shifts.rows:
        name = f"The {row['place']} shift from {row['start'][11:16]}"
        for column in set(TIMES) & row.keys():
            if (row[column] or column in _NEEDED) and not _moment(row[column]):
                raise InputError(
                    f"{name}: {quoted(row[column][11:])} is not a time of day. Write it like 06:00."
                )
        if not row["staff"].isdecimal():
            raise InputError(f"{name}: write its staff as a whole number.")
    cells = [[row[column] or None for column in shifts.columns] for row in shifts.rows]
    return from_plan(pl.DataFrame(cells, dict.fromkeys(shifts.columns, pl.String), orient="row"))


def from_plan(shifts: pl.DataFrame) -> bytes:
    write_csv(shifts, file := io.BytesIO())
    return file.getvalue()


def dates_of(shifts: Shifts) -> list[dt.date]:
    """Those with a whole shift, since night shifts reach into days that were not planned."""
    spans = ((_moment(row["start"]), _moment(row["end"])) for row in shifts.rows)
    return sorted(
        {start.date() for start, end in spans if start and end and end <= midnight(start.date() + DAY)}
    )


def _with_cell(row: dict[str, str], column: str, text: str) -> dict[str, str]:
    """A shift keeps the day that it starts on, and its other times are the next such from its start."""
    if column not in TIMES:
        return row | {column: text}
    day = row["start"][:10]
    row = row | {column: f"{day} {typed_clock(text) or text}" if text or column in _NEEDED else ""}
    start = _moment(row["start"])
    for other in set(TIMES[1:]) & row.keys():
        if start and (time := _moment(row[other])):
            time = dt.datetime.combine(start.date(), time.time())
            is_next_day = time < start or (other == "end" and time == start)
            row[other] = f"{time + DAY * is_next_day:%Y-%m-%d %H:%M}"
    return row


def _moment(cell: str) -> dt.datetime | None:
    with suppress(ValueError):
        return dt.datetime.fromisoformat(cell).replace(tzinfo=None) if cell[13:14] == ":" else None
    return None
