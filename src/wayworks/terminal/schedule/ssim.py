"""IATA SSIM chapter 7: records of 200 characters, of which the carrier (2) and leg (3) records matter."""

import datetime as dt
import re

import polars as pl

from wayworks.common.errors import InputError, counted
from wayworks.common.tables import Table
from wayworks.common.tables.dates import parse_date
from wayworks.common.tables.moments import parse_clock, parse_offset
from wayworks.common.tables.table import ROW
from wayworks.common.tables.weekdays import parse_weekdays
from wayworks.terminal.schedule.identity import read_identity
from wayworks.terminal.schedule.legs import SERVICES_LEFT_OUT, LegFile, make_legs
from wayworks.terminal.schedule.seats import stated_seats

_OPEN = "00XXX00"
_RECORD_LENGTH = 200
_SHORTEST_LEG = 75  # up to the aircraft type

# First and last position, counted from 1 as the standard does. A leg's period and days are its own, not
# those of the flight's first leg, and are in the carrier record's time mode.
_LEG_FIELDS = {
    "carrier": (3, 5),
    "flight": (6, 9),
    "service": (14, 14),
    "first_day": (15, 21),
    "last_day": (22, 28),
    "weekdays": (29, 35),
    "every_weeks": (36, 36),
    "origin": (37, 39),
    "departure": (40, 43),
    "variation": (48, 52),
    "destination": (55, 57),
    "aircraft": (73, 75),
    "booking_classes": (76, 95),
    "owner": (129, 131),
    "disclosure": (149, 149),
    "cabin": (173, 192),
}
_SIGNATURE = re.compile(
    r"^(?:1AIRLINE STANDARD SCHEDULE|3.{13}\d\d[A-Z]{3}\d\d\d\d[A-Z]{3}\d\d)", re.MULTILINE | re.IGNORECASE
)


def is_ssim(start: str) -> bool:
    """Whether the start of a file is SSIM, whatever its name."""
    return _SIGNATURE.search(start) is not None


def read_ssim(text: str, name: str) -> LegFile:
    """The legs in a SSIM file."""
    table, in_utc = _leg_records(text, name)
    for field in ("first_day", "last_day", "weekdays", "origin", "departure"):
        table.refuse(field, table[field].is_null(), "must be filled in. Export the file again.")
    first, last = (table.convert(field, _parse_period_end, pl.Date) for field in ("first_day", "last_day"))
    table.refuse("last_day", last < first, "is before the first date. Correct one of them.")
    every_weeks = table.convert("every_weeks", _parse_rate, pl.Int32).fill_null(1)
    table.refuse(
        "first_day", first.is_null() & (every_weeks > 1), "leaves the fortnights open. Give the date."
    )
    variation = table.convert("variation", parse_offset, pl.Int32)
    identity = read_identity(table)
    marketed = table["disclosure"].is_in(["L", "Z"]).fill_null(False)
    identity["operator"] = table["owner"].set(table["disclosure"].ne_missing("L"), None)
    legs = make_legs(
        **identity,
        **stated_seats(table),
        first_day=first,
        last_day=last,
        weekdays=table.convert("weekdays", parse_weekdays, pl.Int32),
        every_weeks=every_weeks,
        minute=table.convert("departure", parse_clock, pl.Int32),
        offset_min=pl.zeros(len(table), pl.Int32, eager=True).set(~in_utc, None),
        to_local_min=variation.set(~in_utc, 0),
        marketed=marketed,
        left_out=table.convert("service", SERVICES_LEFT_OUT.get, pl.String),
    )
    return LegFile(name, legs, (f"{counted(len(table), 'SSIM leg record')} read.",))


def _leg_records(text: str, name: str) -> tuple[Table, pl.Series]:
    """The leg records' fields, and for each whether its times are UTC."""
    lines = text.upper().splitlines()
    if len(lines) == 1:  # the tape format has no line ends
        lines = [lines[0][at : at + _RECORD_LENGTH] for at in range(0, len(lines[0]), _RECORD_LENGTH)]
    line = pl.col("line")
    records = pl.DataFrame({"line": lines}).with_row_index(ROW, 1)
    records = records.with_columns(
        mode=pl.when(line.str.starts_with("2")).then(line.str.slice(1, 1)).forward_fill()
    )
    legs = records.filter(line.str.contains(r"^\s*3"))
    if legs.is_empty():
        raise InputError(f"{name}: the SSIM file has no flight leg records. Export it again.")
    faults = {
        "the leg record is cut short or shifted": ~line.str.starts_with("3")
        | (line.str.len_chars() < _SHORTEST_LEG),
        "no carrier record above says whether times are local or UTC": ~pl.col("mode")
        .is_in(["L", "U"])
        .fill_null(False),
    }
    for problem, faulty in faults.items():
        if (rows := legs.filter(faulty)[ROW]).len():
            raise InputError(f"{name}, row {rows[0]}: {problem}. Export the whole file again.")
    cells = legs.select(
        ROW,
        *(
            line.str.slice(a - 1, b - a + 1).str.strip_chars().replace("", None).alias(field)
            for field, (a, b) in _LEG_FIELDS.items()
        ),
    ).with_columns(
        cabin=pl.when(pl.col("cabin").str.contains(r"^[A-Z]\d")).then("cabin").otherwise("booking_classes")
    )
    headers = {field: f"{field}, characters {a}-{b}" for field, (a, b) in _LEG_FIELDS.items()}
    return Table(name=name, cells=cells, headers=headers), legs["mode"] == "U"


def _parse_period_end(text: str) -> dt.date | None:
    return None if text == _OPEN else parse_date(text)


def _parse_rate(text: str) -> int:
    if text not in ("1", "2"):
        raise ValueError("is not a frequency rate. Leave it blank for weekly, or write 2 for fortnightly.")
    return int(text)
