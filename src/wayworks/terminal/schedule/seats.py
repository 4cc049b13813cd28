"""Seats for every leg: given, or from its cabin, its aircraft type, similar flights or a default."""

import re

import polars as pl

from wayworks.common.tables import Table
from wayworks.common.tables.values import parse_number, without_number_format
from wayworks.terminal.schedule.aircraft import cabin_seats, typical_seats

DEFAULT_SEATS = 150
MAX_PER_FLIGHT = 10_000  # far above any aircraft, so that one row may stand for several flights

_SIMILAR = (("aircraft",), ("carrier", "flight"), ("carrier", "far"), ("carrier",), ("far",))


def stated_seats(table: Table) -> dict[str, pl.Series]:
    """`seats` and `seats_from`, as far as each row itself tells."""
    sources = {
        "the seats column": table.convert("seats", _parse_seats, pl.Int32),
        "the cabin layout": table.convert("cabin", _parse_cabin, pl.Int32),
        "the aircraft type": table.convert("aircraft", typical_seats, pl.Int32),
    }
    found = pl.DataFrame(sources).select(
        seats=pl.coalesce(*sources),
        seats_from=pl.coalesce(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in sources),
    )
    return found.to_dict()


def fill_seats(legs: pl.DataFrame) -> pl.DataFrame:
    """Give the other legs the median of the most similar ones, or else the default."""
    if not legs["seats"].has_nulls():
        return legs
    known = pl.col("seats").filter(pl.col("left_out").is_null())
    similar = pl.coalesce(
        *(pl.when(pl.col(keys[-1]).is_not_null()).then(known.median().over(keys)) for keys in _SIMILAR),
        known.median(),
    )
    guess = pl.max_horizontal(similar.fill_null(DEFAULT_SEATS), "passengers").round().cast(pl.Int32)
    source = (
        pl.when(similar.is_null())
        .then(pl.lit(f"a default of {DEFAULT_SEATS}"))
        .otherwise(pl.lit("similar flights"))
    )
    return legs.with_columns(pl.col("seats").fill_null(guess), pl.col("seats_from").fill_null(source))


def _parse_seats(text: str) -> int | None:
    if text[0].isalpha() and (seats := cabin_seats(text)) is not None:
        return seats
    number = parse_number(text, most=MAX_PER_FLIGHT, whole=True, units="seats?|pax")
    return None if number is None else int(number)


def _parse_cabin(text: str) -> int | None:
    """`J12Y333`, or the numbers alone: `12/333` or `345`."""
    if re.fullmatch(r"\d{1,3}(?: ?[/+] ?\d{1,3})*", text := without_number_format(text)):
        return sum(map(int, re.findall(r"\d+", text)))
    return cabin_seats(text)
