"""Dates in any usual spelling. A column takes the one order of day and month that fits all of it."""

import datetime as dt
import re
from collections.abc import Mapping
from functools import partial

import polars as pl

from wayworks.common.errors import Choice
from wayworks.common.tables.headers import folded
from wayworks.common.tables.table import Table
from wayworks.common.tables.values import without_number_format

ORDERS = ("dmy", "mdy", "ymd")
YEARS = range(1970, 2200)

_MONTHS = (
    "jan|ene|gen", "fe[bv]", "mar|mrz|mrt|maa", "apr|avr|abr", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "se[pt]", "o[ck]t|out|ott", "nov", "de[csz]|dic",
)  # fmt: skip
_WEEKDAY = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_TIME_AFTER = r"(?:T|,? )\d{1,2}:\d\d.*$"
_SERIAL_ZERO = dt.date(1899, 12, 30)


def read_dates(table: Table, *columns: str, parts: Mapping[str, pl.Series] | None = None) -> list[pl.Series]:
    """Date columns that share one order. `parts` gives the text to read in place of a column's own."""
    texts = {name: (parts or {}).get(name, table[name]).str.replace(_TIME_AFTER, "") for name in columns}
    order = table.date_order or _stated_order(table, columns) or _fitting_order(table, texts)
    return [
        table.convert(name, partial(parse_date, order=order), pl.Date, part=texts[name]) for name in columns
    ]


def parse_date(text: str, order: str | None = None) -> dt.date:
    """One date. `order` decides only what the spelling leaves open."""
    words = re.findall(r"\d{1,9}|[a-z]+", _WEEKDAY.sub(" ", folded(without_number_format(text))))
    try:
        date = _from_words(words, order)
    except (ValueError, OverflowError):
        date = None
    if date is None or date.year not in YEARS:
        hint = f" in the order {order}" if order and _is_open(text) else ""
        raise ValueError(f"is not a date{hint}. Write it like 2026-06-30.")
    return date


def holds_date(text: str) -> bool:
    """Whether a note or a stray cell spells out a date."""
    spelled = r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}|\d{1,2}[ -]?[a-z]{3,9}[ -]?\d{2,4}|[a-z]{3,9} \d{1,2},? \d{4}"
    return any(
        attempt_date(found[0], order) for found in re.finditer(spelled, folded(text)) for order in ORDERS
    )


def _from_words(words: list[str], order: str | None) -> dt.date | None:
    match words:
        case [serial] if len(serial) == 5:
            return _SERIAL_ZERO + dt.timedelta(days=int(serial))
        case [digits] if len(digits) == 8 and int(digits[:4]) in YEARS and int(digits[4:6]) <= 12:
            return _date(digits[:4], digits[4:6], digits[6:])
        case [year, month, day] if len(year) == 4 and year.isdigit():
            return _date(year, month, day)
        case [month, day, year] if month.isalpha():
            return _date(year, month, day)
        case [day, month, year] if month.isalpha() and order != "ymd":
            return _date(year, month, day)
        case [_, _, _] if order:
            return _date(*(words[order.index(letter)] for letter in "ymd"))
    return None


def _date(year: str, month: str, day: str) -> dt.date | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    named = (number for number, names in enumerate(_MONTHS, 1) if re.match(names, month))
    return dt.date(century + int(year), int(month) if month.isdigit() else next(named, 0), int(day))


def _is_open(text: str) -> bool:
    """Whether the spelling leaves the order open, as `01/02/26` does."""
    return re.fullmatch(r"\D*\d{1,2}[-/. ]+\d{1,2}[-/. ]+\d{2,4}\D*", text) is not None


def _stated_order(table: Table, columns: tuple[str, ...]) -> str | None:
    """The order in a header such as `Date (MM/DD/YYYY)`."""
    for column in columns:
        header = table.headers.get(column, "").lower()
        if hint := re.search(r"\b([dmy])\1*[-/. ]([dmy])\2*[-/. ]([dmy])\3*\b", header):
            order = "".join(hint.groups())
            return order if order in ORDERS else None
    return None


def _fitting_order(table: Table, texts: Mapping[str, pl.Series]) -> str | None:
    distinct = {
        text: column
        for column, series in texts.items()
        for text in series.drop_nulls().unique(maintain_order=True)
        if _is_open(text)
    }
    # A two-digit year comes first only in ISO's spelling, with hyphens.
    orders = ORDERS if any("-" in text for text in distinct) else ORDERS[:2]
    readings = {order: [attempt_date(text, order) for text in distinct] for order in orders}
    best, *others = sorted(orders, key=lambda order: readings[order].count(None))
    for other in others if None not in readings[best] else ():
        if None in readings[other]:
            continue
        for (text, column), one, two in zip(distinct.items(), readings[best], readings[other], strict=True):
            if one != two:
                table.fail(
                    column,
                    texts[column] == text,
                    f"could be {one:%d %B %Y} or {two:%d %B %Y}, and no other row settles it. "
                    f"Choose {best} or {other}.",
                    Choice("date_order", (best, other), example=best),
                )
    return best


def attempt_date(text: str, order: str) -> dt.date | None:
    """The date, or None if the text is none in that order."""
    try:
        return parse_date(text, order)
    except ValueError:
        return None
