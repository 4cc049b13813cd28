"""Which flights a terminal file's filter means."""

import numpy as np
import polars as pl

from wayworks.common.tables.headers import squashed
from wayworks.terminal.layout import FlightFilter
from wayworks.terminal.schedule.airlines import airline_code

_EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK".split()  # noqa: SIM905
_REGIONS = {"eu": _EU, "schengen": [*({*_EU} - {"CY", "IE"}), "CH", "IS", "LI", "NO"]}
_HAULS_KM = {"short": (0, 1500), "medium": (1500, 4000), "long": (4000, np.inf)}  # as Eurocontrol has them


def time_column(flights: pl.DataFrame) -> str:
    """That of the scheduled time here, for departures or for arrivals."""
    return "arrival" if "arrival" in flights.columns else "departure"


def airport_column(flights: pl.DataFrame) -> str:
    """That of the airport at the other end."""
    return "origin" if "arrival" in flights.columns else "destination"


def between_clock_times(times: pl.Expr, start: int, end: int) -> pl.Expr:
    """Whether times are from one minute of the day up to another, which may be past midnight."""
    minute = times.dt.hour().cast(pl.Int32) * 60 + times.dt.minute()
    return (minute - start) % 1440 <= (end - start - 1) % 1440


def matches(wanted: FlightFilter, flights: pl.DataFrame) -> pl.Series:
    """For each flight, whether it fits, or null if the schedule does not tell."""
    fits = between_clock_times(pl.col(time_column(flights)), wanted.start, wanted.end)
    for column, names, key in (
        ("carrier", wanted.airlines, airline_code),
        (
            "terminal",
            wanted.terminals,
            lambda name: squashed(name).removeprefix("terminal").removeprefix("t"),
        ),
        (airport_column(flights), wanted.airports, squashed),
        ("country", wanted.countries, squashed),
    ):
        if names:
            keys = set(map(key, names))
            fits &= pl.col(column).is_in(
                [each for each in flights[column].drop_nulls().unique() if key(each) in keys]
            )
    if wanted.international is not None:
        fits &= pl.col("international") == wanted.international
    if wanted.region == "domestic":
        fits &= ~pl.col("international")
    elif wanted.region:
        fits &= pl.col("country").is_in(_REGIONS[wanted.region.removeprefix("non-")]) != (
            "non-" in wanted.region
        )
    if wanted.haul:
        fits &= pl.col("distance_km").is_between(*_HAULS_KM[wanted.haul], closed="left")
    if wanted.min_seats or wanted.max_seats:
        fits &= pl.col("seats").is_between(wanted.min_seats or 0, wanted.max_seats or np.inf)
    return flights.select(fits).to_series()


def first_match(filters: list[FlightFilter | None], flights: pl.DataFrame) -> np.ndarray:
    """For each flight, the number of the first filter that fits it, or else how many there are."""
    numbers = np.full(flights.height, len(filters))
    for number, wanted in reversed(list(enumerate(filters))):
        if wanted:
            numbers[matches(wanted, flights).fill_null(False).to_numpy()] = number
    return numbers
