"""The columns of a queue log, under the headers that exports and people give them."""

import re
from collections.abc import Sequence

import polars as pl

from wayworks.common.errors import quoted
from wayworks.common.tables import Column, Table, any_order, read_numbers
from wayworks.common.tables.headers import folded, squashed
from wayworks.common.tables.reader import OTHER
from wayworks.common.tables.values import NOTHING
from wayworks.terminal.observations.times import time_columns

CITIZEN, VISITOR, GLOBAL_ENTRY = "citizen", "visitor", "global entry"
LONGEST_WAIT_MIN = 1440
SERVED = "throughput|processed|served|screened"

_PEOPLE = "passengers?|pax|people|persons|travell?ers"
_COUNT = "total|all|count|number|num|no|of"
_UNITS: dict[str, float] = dict.fromkeys(("s", "sec", "secs", "seconds"), 1 / 60)
_UNITS |= dict.fromkeys(("h", "hr", "hrs", "hours"), 60)
_UNIT = re.compile(r"(?:(?<![a-z'])(s|h|hr)|(secs?|seconds|hrs|hours))(?![a-z])")
_MINUTES = "m|mins?|minutes?"
_WAIT = "wait(?:ing)?(?:times?)?|waits|queu(?:e|e?ing)times?|wartezeit"
_OF_WAIT = f"all|overall|measured|actual|queue|in|{_MINUTES}|{'|'.join(_UNITS)}"
_SERVERS = "servers?|booths?|lanes?|desks?|counters?|positions?|officers?|agents?|kiosks?|e?gates"
_OF_SERVERS = f"open(?:ed)?|used|active|staffed|manned|inuse|av(?:g|erage)|mean|security|checkin|{_COUNT}"
_PLACE = "place|facility|(?:security)?checkpoint|queue|hall|location|area|zone"
_NO_CLASS = r"\d|wait|exclud|queue|\bper\b|%"
_CLASS_HEADER = re.compile(rf"(?P<first>.+?) ?(?:{_PEOPLE})(?: ?(?:{_COUNT}))?|(?:{_PEOPLE}) ?(?P<last>.+)")
_CBP_CLASSES = {
    "usa?": CITIZEN,
    "uscitizens?": CITIZEN,
    "nonus(?:a|citizens?)?": VISITOR,
    "globalentry": GLOBAL_ENTRY,
}

_TIME, _HOUR, *_OTHER_TIMES = time_columns("log")
LOG_COLUMNS = (
    _TIME,
    Column(_HOUR.name, ("hourrange", *_HOUR.patterns)),
    *(
        Column(each.name, ("flightdate", *each.patterns), each.holds) if each.name == "log_date" else each
        for each in _OTHER_TIMES
    ),
    Column(
        "wait",
        (
            any_order(_WAIT, "mean|av(?:g|erage)", also=_OF_WAIT),
            any_order(_WAIT, also=_OF_WAIT),
            "measuredmin",
        ),
    ),
    Column(
        "passengers",
        (
            any_order(_PEOPLE, also=f"{_COUNT}|arriv(?:ing|ed|als)|join(?:ing|ed)"),
            any_order("arrivals|inflow|entries|demand|volume", also=f"{_COUNT}|{_PEOPLE}|queue"),
            any_order(SERVED, also=f"{_COUNT}|{_PEOPLE}"),
            "total|count|passagiere",
        ),
    ),
    Column("servers", (any_order(_SERVERS, also=_OF_SERVERS), "open|staff")),
    Column("flights", (any_order("flights|flight(?=count)", also=f"{_COUNT}|arriving|landed"),)),
    Column("place", (f"(?:{_PLACE})(?:name)?", f"(?:{_PLACE})id", "terminal(?:name)?", "site(?:name)?")),
    Column("process", ("process(?:name)?",)),
    Column("class", ("(?:passenger|pax)?(?:class|type|category)|citizenship",)),
    Column("airport", ("airport(?:code)?|iata",)),
)


def read_waits_min(table: Table) -> pl.Series:
    """In minutes, unless the header names another unit. A wait may also be written as a time."""
    texts = table["wait"]
    if texts.str.contains(":").any():
        heading = folded(table.heading("wait"))
        pair_min = 1 / 60 if re.search("m:s", heading) else 1 if re.search("h:m", heading) else None
        return table.convert("wait", lambda text: _parse_duration(text, pair_min), pl.Float64)
    unit = _UNIT.search(folded(table.heading("wait")))
    unit_min = _UNITS[unit[1] or unit[2]] if unit else 1
    units = "|".join(name for name, size in _UNITS.items() if size == unit_min) or _MINUTES
    return read_numbers(table, "wait", most=LONGEST_WAIT_MIN / unit_min, units=units) * unit_min


def _parse_duration(text: str, pair_min: float | None) -> float | None:
    """`pair_min` is the unit of the second of two parts."""
    if NOTHING.fullmatch(text):
        return None
    found = re.fullmatch(r"(?:1899-12-3[01][ T])?(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", text)
    if not found:
        raise ValueError("is not a length of time. Write it like 00:07:30, as the others are.")
    if found[3]:
        return 60 * int(found[1]) + int(found[2]) + float(found[3]) / 60
    if pair_min is None:
        raise ValueError(
            "could be hours and minutes, or minutes and seconds. Add (mm:ss) or (hh:mm) to the header."
        )
    return (60 * int(found[1]) + int(found[2])) * pair_min


def class_columns(table: Table, known: Sequence[str]) -> dict[str, str]:
    """The columns that may count one class, by its name: `Visitor pax`, or a `known` name alone."""
    found, stems = {}, {_stem(name) for name in (*known, CITIZEN, VISITOR, "resident", "foreigner")}
    for column, header in table.headers.items():
        words = re.sub(r"[\W_]+", " ", folded(header)).strip()
        if not column.startswith(OTHER) or re.search(_NO_CLASS, folded(header)):
            continue
        counts = _CLASS_HEADER.fullmatch(words)
        name = words if _stem(words) in stems else counts and (counts["first"] or counts["last"])
        if name and (own := class_name(name, known)) in found:
            table.fail(column, table[column].is_not_null(), f"counts {quoted(own)} again. Remove one column.")
        if name:
            found[class_name(name, known)] = column
    return found


def class_name(text: str, known: Sequence[str]) -> str:
    """As the terminal file spells it, if it has that class."""
    by_stem = {_stem(name): name for name in known}
    cbp = (name for pattern, name in _CBP_CLASSES.items() if re.fullmatch(pattern, squashed(text)))
    name = by_stem.get(_stem(text)) or next(cbp, text.lower()[:100])
    return by_stem.get(_stem(name), name)


def _stem(name: str) -> str:
    return squashed(name).removesuffix("s")
