"""IATA SSIM chapter 7: records for a carrier (2), a leg (3), its further data (4) and a trailer (5)."""

import datetime as dt
import re
from functools import partial

import polars as pl

from wayworks.common.errors import InputError, counted
from wayworks.common.tables import Table
from wayworks.common.tables.dates import parse_date
from wayworks.common.tables.moments import DAY_MIN, parse_clock, parse_offset
from wayworks.common.tables.table import ROW
from wayworks.common.tables.weekdays import parse_weekdays
from wayworks.terminal.schedule.identity import read_identity, terminal_name
from wayworks.terminal.schedule.legs import CARGO, SERVICES_LEFT_OUT, LegFile, make_legs
from wayworks.terminal.schedule.seats import stated_seats
from wayworks.terminal.schedule.traffic import of_cargo_airlines

_OPEN = "00XXX00"
_LINE = pl.col("line")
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
    "aircraft_departure": (44, 47),
    "variation": (48, 52),
    "terminal": (53, 54),
    "destination": (55, 57),
    "arrival": (62, 65),
    "arrival_variation": (66, 70),
    "arrival_terminal": (71, 72),
    "aircraft": (73, 75),
    "booking_classes": (76, 95),
    "owner": (129, 131),
    "disclosure": (149, 149),
    "cabin": (173, 192),
}
# The data elements of type 4 records that matter here, by their identifiers.
_ELEMENTS = {"codeshare": "010", "operator": "050", "long_classes": "106", "long_cabin": "108"}
_SIGNATURE = re.compile(
    r"^(?:1AIRLINE STANDARD SCHEDULE|3.{13}\d\d[A-Z]{3}\d\d\d\d[A-Z]{3}\d\d)", re.MULTILINE | re.IGNORECASE
)


def is_ssim(start: str) -> bool:
    """Whether the start of a file is SSIM, whatever its name."""
    return _SIGNATURE.search(start) is not None


def read_ssim(text: str, name: str) -> LegFile:
    """The legs in a SSIM file."""
    table = _leg_records(_records(text, name), name)
    for field in ("first_day", "last_day", "weekdays", "origin", "departure"):
        table.refuse(field, table[field].is_null(), "must be filled in. Export the file again.")
    in_utc, variation = table["mode"] == "U", table.convert("variation", parse_offset, pl.Int32)
    # The dates are those of the aircraft's time, and the passengers' may be on the other side of midnight.
    passengers, aircraft = (
        table.convert(each, parse_clock, pl.Int32) for each in ("departure", "aircraft_departure")
    )
    minute = (aircraft + (passengers - aircraft + DAY_MIN // 2) % DAY_MIN - DAY_MIN // 2).fill_null(
        passengers
    )
    identity = read_identity(table)
    marketed = table["disclosure"].is_in(["L", "Z"]).fill_null(False) | table["operator"].is_not_null()
    owner = table["owner"].set(~table["disclosure"].is_in(["L", "S"]).fill_null(False), None)
    identity["operator"] = identity["operator"].fill_null(owner)
    cargo = pl.when(of_cargo_airlines(table, identity["carrier"])).then(pl.lit(CARGO))
    service = table.convert("service", SERVICES_LEFT_OUT.get, pl.String)
    legs = make_legs(
        **identity,
        **stated_seats(table),
        **_periods(table),
        minute=minute,
        offset_min=pl.zeros(len(table), pl.Int32, eager=True).set(~in_utc, None),
        to_local_min=variation.set(~in_utc, 0),
        far_time=table["arrival"],
        marketed=marketed,
        left_out=pl.select(pl.coalesce(service, cargo)).to_series(),
    )
    note = f"{counted(len(table), 'SSIM leg record')} read."
    return LegFile(name, legs, partial(_arriving, table, legs), (note,))


def _arriving(table: Table, legs: pl.DataFrame) -> pl.DataFrame:
    """A leg lands within a day of leaving."""
    in_utc = table["mode"] == "U"
    there, here = (table.convert(each, parse_offset, pl.Int32) for each in ("variation", "arrival_variation"))
    leaves = legs["minute"] + (here - there).set(in_utc, 0).fill_null(0)  # on the clock of its arrival
    return legs.with_columns(
        minute=leaves + (table.convert("arrival", parse_clock, pl.Int32) - leaves) % DAY_MIN,
        to_local_min=here.set(~in_utc, 0),
        terminal=table.convert("arrival_terminal", terminal_name, pl.String),
        far_time=table["departure"],
        delay_min=pl.lit(None, pl.Int32),
    )


def _periods(table: Table) -> dict[str, pl.Series]:
    """An open end is that of the carrier record's period of validity."""
    first, last, valid_from, valid_to = (
        table.convert(field, _parse_period_end, pl.Date)
        for field in ("first_day", "last_day", "valid_from", "valid_to")
    )
    table.refuse("last_day", last < first, "is before the first date. Correct one of them.")
    every_weeks = table.convert("every_weeks", _parse_rate, pl.Int32).fill_null(1)
    table.refuse(
        "first_day", first.is_null() & (every_weeks > 1), "leaves the fortnights open. Give the date."
    )
    return {
        "first_day": first.fill_null(valid_from),
        "last_day": last.fill_null(valid_to),
        "weekdays": table.convert("weekdays", parse_weekdays, pl.Int32),
        "every_weeks": every_weeks,
    }


def _records(text: str, name: str) -> pl.DataFrame:
    """Each record's `row` and `line`, without the padding. A line may hold any number of them."""
    lines = [
        line[at : at + _RECORD_LENGTH]
        for line in text.upper().splitlines()
        for at in range(0, len(line.rstrip()) or 1, _RECORD_LENGTH)
    ]
    records = pl.DataFrame({"line": lines}).with_row_index(ROW, 1).filter(_LINE.str.contains(r"^\s*[1-5]"))
    kind, after = _field(1, 1), _field(1, 1).shift(-1).fill_null("2")
    is_leg = _LINE.str.contains(r"^\s*3")
    if records.filter(is_leg).is_empty():
        raise InputError("the SSIM file has no flight leg records.", place=name, remedy="Export it again.")
    faults = {
        "the leg record is cut short or shifted": is_leg
        & (kind.ne_missing("3") | (_LINE.str.len_chars() < _SHORTEST_LEG)),
        "no carrier record above says whether times are local or UTC": is_leg
        & ~_of_carrier(2, 2).is_in(["L", "U"]).fill_null(False),
        "no trailer record follows, so the file is cut short": kind.is_in(["3", "4"])
        & after.is_in(["1", "2"]),
        "the trailer says that more follows, but the file ends": (kind == "5")
        & (_field(194, 194) == "C")
        & (pl.col(ROW) == pl.max(ROW)),
    }
    for problem, faulty in faults.items():
        if (rows := records.filter(faulty)[ROW]).len():
            raise InputError(
                f"{problem}.", place=f"{name}, row {rows[0]}", remedy="Export the whole file again."
            )
    return records


def _leg_records(records: pl.DataFrame, name: str) -> Table:
    """Each leg's fields, with those of its carrier record and of the data records below it."""
    is_leg = _field(1, 1) == "3"
    carrier = {"mode": (2, 2), "valid_from": (15, 21), "valid_to": (22, 28)}
    records = records.with_columns(
        leg=pl.when(is_leg).then(ROW).forward_fill(),
        boards_at=pl.when(is_leg).then(_field(37, 39)).forward_fill(),
        **{field: _of_carrier(*span) for field, span in carrier.items()},
    )
    data = records.filter(_field(1, 1) == "4", _field(34, 36) == pl.col("boards_at"))
    elements = data.group_by("leg").agg(
        _field(40, 194).filter(_field(31, 33) == code).str.join("/").replace("", None).alias(element)
        for element, code in _ELEMENTS.items()
    )
    legs = records.filter(is_leg).join(elements, on="leg", how="left", maintain_order="left")
    cells = legs.select(
        ROW, *carrier, *_ELEMENTS, **{field: _field(*span) for field, span in _LEG_FIELDS.items()}
    )
    layouts = ("long_cabin", "cabin", "long_classes", "booking_classes")
    cells = cells.with_columns(
        cabin=pl.coalesce(pl.when(pl.col(each).str.contains(r"^[A-Z]\d")).then(each) for each in layouts),
        operator=pl.col("operator").str.slice(0, 3).str.strip_chars(),
    )
    headers = {field: f"{field}, characters {a}-{b}" for field, (a, b) in (_LEG_FIELDS | carrier).items()}
    return Table(name=name, cells=cells, headers=headers | {each: each for each in _ELEMENTS})


def _field(first: int, last: int) -> pl.Expr:
    return _LINE.str.slice(first - 1, last - first + 1).str.strip_chars().replace("", None)


def _of_carrier(first: int, last: int) -> pl.Expr:
    """A field of the nearest carrier record above."""
    return (
        pl.when(_field(1, 1) == "2").then(_field(first, last).fill_null("")).forward_fill().replace("", None)
    )


def _parse_period_end(text: str) -> dt.date | None:
    return None if text == _OPEN else parse_date(text)


def _parse_rate(text: str) -> int:
    if text not in ("1", "2"):
        raise ValueError("is not a frequency rate. Leave it blank for weekly, or write 2 for fortnightly.")
    return int(text)
