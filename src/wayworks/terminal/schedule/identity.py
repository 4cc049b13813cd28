"""Who flies a leg and between which airports, in one spelling so that rows can be compared."""

import re

import polars as pl

from wayworks.common.tables import Table
from wayworks.common.tables.values import NOTHING, without_number_format
from wayworks.terminal.schedule.airlines import known_airline

_DESIGNATOR = re.compile(r"(?P<carrier>[A-Z]{2,3}|[A-Z]\d|\d[A-Z])?[ -]?0*(?P<number>\d{1,5}[A-Z]?)")


def read_identity(table: Table) -> dict[str, pl.Series]:
    """Who flies each row, between which airports, and from where in this one."""
    prefix = table.convert("flight", lambda text: _known(designator(text)[0]), pl.String)
    named, operator = (table.convert(column, _carrier, pl.String) for column in ("carrier", "operator"))
    codes = named.set(table["carrier"].str.len_chars().fill_null(0) > 2, None)
    carrier = codes.fill_null(prefix).fill_null(named).fill_null(operator)
    is_named_again = (table["operator"] == table["carrier"]).fill_null(False)
    return {
        "carrier": carrier,
        "flight": table.convert("flight", lambda text: designator(text)[1], pl.String),
        "operator": carrier.zip_with(is_named_again, operator),
        "also_sold_as": table.convert("codeshare", _designators, pl.String),
        "terminal": table.convert("terminal", terminal_name, pl.String),
        **{end: table.convert(end, airport_code, pl.String) for end in ("origin", "destination")},
        **{
            name: table.convert(name, _code, pl.String)
            for name in ("gate", "stand", "registration", "aircraft")
        },
    }


def terminal_name(text: str) -> str | None:
    """`2` from `2`, `T2` or `Terminal 2`."""
    return _code(re.sub(r"(?i)^(?:terminal ?|term\.? |t[ -]?(?=\d))(?=.)", "", text.strip()))


def airport_code(text: str) -> str | None:
    """`OSL` from `osl` or `Oslo (OSL / ENGM)`. Any other name stays as it is."""
    bracketed = re.search(r"\(([A-Z]{3})\b", text)
    return bracketed[1] if bracketed else _code(text)


def _code(text: str) -> str | None:
    code = without_number_format(text).upper().rstrip(". ")
    return None if not code or (NOTHING.fullmatch(code) and code not in ("NA", "NAN", "NAT")) else code


def _carrier(text: str) -> str | None:
    return known_airline(text) or _known(designator(text)[0]) or _code(text)


def _known(carrier: str | None) -> str | None:
    return carrier and (known_airline(carrier) or carrier)


def _designators(text: str) -> str | None:
    """`KL 6012,AF 8990` from any list of flights."""
    found = re.findall(r"\b([A-Z]{2,3}|[A-Z]\d|\d[A-Z]) *0*(\d{1,4})\b", text.upper())
    return ",".join(f"{_known(carrier)} {number}" for carrier, number in found) or None


def designator(text: str) -> tuple[str | None, str | None]:
    """`XA` and `451` from `XA 0451`. A flight number has a digit: `TBA` and `Charter` are none."""
    code = _code(text) or ""
    if found := _DESIGNATOR.fullmatch(code):
        return found["carrier"], None if found["number"] == "0" else found["number"]
    return None, code if re.search(r"\d", code) and not code.startswith("#") else None


def route_ends(text: str) -> tuple[str | None, str | None]:
    """The first two stops of `YUL / CDG`. One name on its own is the destination."""
    codes = re.findall(r"\b[A-Z]{3,4}\b", text.upper() if len(text) < 12 else text)
    stops = codes if len(codes) > 1 else re.split(r" - | ?(?:/|-?>|→) ?| to ", text)
    return (airport_code(stops[0]), airport_code(stops[1])) if len(stops) > 1 else (None, airport_code(text))
