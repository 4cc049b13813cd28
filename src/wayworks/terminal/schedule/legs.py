"""What every schedule reader produces: legs, each flown on some weekdays of a period."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.tables.weekdays import EVERY_DAY

# Why a row is left out of a forecast.
ARRIVAL = "arrival"
CARGO = "cargo"
POSITIONING = "positioning or other non-passenger"
NO_SEATS = "zero seats"
OTHER_AIRPORT = "other airport"
OTHER_TERMINAL = "other terminal"
NO_TERMINAL = "no terminal"
NO_TIME = "time to be announced"
CODESHARE = "codeshare duplicate"
REPEAT = "repeated row"
CANCELLED = "cancelled"

# IATA service types. All that are not named here carry passengers.
SERVICES_LEFT_OUT = dict.fromkeys("FVMAH", CARGO) | dict.fromkeys("PTKDEWXUINYZ", POSITIONING)

_FIELDS: dict[str, tuple[Any, Any]] = {
    "first_day": (pl.Date, None),  # null where the period is open at that end
    "last_day": (pl.Date, None),
    "weekdays": (pl.Int32, EVERY_DAY),
    "every_weeks": (pl.Int32, 1),
    "minute": (pl.Int32, None),  # from the start of the day, on the file's clock
    "offset_min": (pl.Int32, None),  # of the file's clock from UTC; null if that clock is local
    "to_local_min": (pl.Int32, 0),  # from the file's clock to local time; null if only a time zone can tell
    "local_date": (pl.Boolean, False),  # the date is local although the time is not
    "delay_min": (pl.Int32, 0),
    "origin": (pl.String, None),
    "carrier": (pl.String, None),
    "flight": (pl.String, None),
    "destination": (pl.String, None),
    "aircraft": (pl.String, None),
    "registration": (pl.String, None),
    "gate": (pl.String, None),
    "stand": (pl.String, None),
    "terminal": (pl.String, None),
    "international": (pl.Boolean, None),
    "far_time": (pl.String, None),  # as written, like the next: two rows that differ in it are two aircraft
    "actual": (pl.String, None),
    "also_sold_as": (pl.String, None),  # such as `KL 6012,AF 8990`
    "operator": (pl.String, None),
    "marketed": (pl.Boolean, False),  # sold under this number, but flown by someone else
    "seats": (pl.Int32, None),
    "seats_from": (pl.String, None),
    "passengers": (pl.Float64, None),
    "connecting": (pl.Float64, None),
    "cancelled": (pl.Boolean, False),
    "left_out": (pl.String, None),
}


@dataclass(frozen=True)
class LegFile:
    """One file's legs, and sentences on how it was read."""

    name: str
    legs: pl.DataFrame  # timed where they leave
    arriving: Callable[[], pl.DataFrame]  # timed where they land, and read only when asked for
    notes: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    questions: tuple[InputError, ...] = ()  # until these are answered, the legs are a guess


def make_legs(**columns: pl.Series) -> pl.DataFrame:
    """A table of legs, with defaults for the fields that a reader does not give."""
    return pl.DataFrame(columns).select(
        (pl.col(name) if name in columns else pl.lit(default)).cast(dtype).alias(name)
        for name, (dtype, default) in _FIELDS.items()
    )
