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
from wayworks.common.tables import Reading
from wayworks.common.tables.reader import open_grids
from wayworks.terminal.studio.editing.clock import typed_clock
from wayworks.terminal.studio.editing.edits import Edit, StrayEditError

TIMES = ("start", "end", "break_start", "break_end", "leaves", "arrives")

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
def read(file: Upload) -> Shifts:
    for grid in open_grids(file, Reading())[1]:
        for row, header in grid.top:
            if set(header) >= _NEEDED and len(set(header)) == len(header):
                rows = (
                    cells + [""] * (len(header) - len(cells)) for _, cells in grid.below(row) if any(cells)
                )
                return Shifts(tuple(header), tuple(dict(zip(header, cells, strict=False)) for cells in rows))
    raise InputError(f"{file} must have the columns start, end, place and staff, as a plan's shifts do.")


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
