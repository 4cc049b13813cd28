"""Who flies a leg and between which airports, in one spelling so that rows can be compared."""

import re

import polars as pl

from wayworks.common.tables import Table
from wayworks.common.tables.values import NOTHING, without_number_format

_DESIGNATOR = re.compile(r"(?P<carrier>[A-Z]{2,3}|[A-Z]\d|\d[A-Z])?[ -]?0*(?P<number>\d{1,5}[A-Z]?)")


def read_identity(table: Table) -> dict[str, pl.Series]:
    """Carrier, flight number, operator, origin and destination."""
    prefix = table.convert("flight", lambda text: designator(text)[0], pl.String)
    named, operator = (table.convert(column, _carrier, pl.String) for column in ("carrier", "operator"))
    codes = named.set(named.str.len_chars().fill_null(0) > 3, None)
    carrier = codes.fill_null(prefix).fill_null(named).fill_null(operator)
    origin, destination = (
        table.convert(column, airport_code, pl.String) for column in ("origin", "destination")
    )
    origin = origin.fill_null(table.convert("route", lambda text: _route(text)[0], pl.String))
    if "arriving_flight" in table:  # a row is then a turnaround, and its origin is the arrival's
        origin = origin.clear(len(table))
    return {
        "carrier": carrier,
        "flight": table.convert("flight", lambda text: designator(text)[1], pl.String),
        "operator": operator.zip_with(operator.ne_missing(named) | operator.is_null(), carrier),
        "origin": origin,
        "destination": destination.fill_null(table.convert("route", lambda text: _route(text)[1], pl.String)),
        "gate": table.convert("gate", _code, pl.String),
        "registration": table.convert("registration", _code, pl.String),
        "aircraft": table.convert("aircraft", _code, pl.String),
    }


def airport_code(text: str) -> str | None:
    """`OSL` from `osl` or `Oslo (OSL / ENGM)`. Any other name stays as it is."""
    bracketed = re.search(r"\(([A-Z]{3})\b", text)
    return bracketed[1] if bracketed else _code(text)


def _code(text: str) -> str | None:
    code = without_number_format(text).upper().rstrip(". ")
    return None if not code or (NOTHING.fullmatch(code) and code not in ("NA", "NAN", "NAT")) else code


def _carrier(text: str) -> str | None:
    return designator(text)[0] or _code(text)


def designator(text: str) -> tuple[str | None, str | None]:
    """`XA` and `451` from `XA 0451`. A flight number has a digit: `TBA` and `Charter` are none."""
    code = _code(text) or ""
    if found := _DESIGNATOR.fullmatch(code):
        return found["carrier"], None if found["number"] == "0" else found["number"]
    return None, code if re.search(r"\d", code) and not code.startswith("#") else None


def _route(text: str) -> tuple[str | None, str | None]:
    """The first two stops of `YUL / CDG`. One name on its own is the destination."""
    codes = re.findall(r"\b[A-Z]{3,4}\b", text.upper() if len(text) < 12 else text)
    stops = codes if len(codes) > 1 else re.split(r" - | ?(?:/|-?>|→) ?| to ", text)
    return (airport_code(stops[0]), airport_code(stops[1])) if len(stops) > 1 else (None, airport_code(text))
