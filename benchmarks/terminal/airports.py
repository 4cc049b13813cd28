"""The real airports' data, which is not part of the project: see docs/terminal/benchmarks.md."""

import datetime as dt
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.measuring import DATA

DAY = dt.timedelta(days=1)
AIRPORTS = ("BWI", "DCA", "LEX")


def schedule_of(airport: str) -> Path:
    return DATA / "airports" / airport / "flights.csv"


def counts_of(airport: str) -> Path:
    return DATA / "airports" / airport / "security.csv"


def hourly_totals(airport: str) -> pl.DataFrame:
    """`time` and the `actual` passengers screened, over all checkpoints."""
    counts = pl.read_csv(counts_of(airport), try_parse_dates=True)
    return counts.group_by(time="hour_start").agg(actual=pl.sum("passengers")).sort("time")


def origins_of(airport: str) -> pl.Series:
    """Day 56 of the counts, and every eighth day after it that has a whole week ahead."""
    first, last = (hourly_totals(airport)["time"].dt.truncate("1d")[end] for end in (0, -1))
    return pl.datetime_range(first + 56 * DAY, last - 6 * DAY, "8d", eager=True)


def known_at(origin: dt.datetime, flights: pl.DataFrame, counts: pl.DataFrame) -> dict[str, Any]:
    """Arguments for the week from an origin: 56 days of counts, and no later cancellation."""
    departure = pl.col("scheduled_departure")
    known = flights.with_columns(pl.col("cancelled") * (departure < origin))
    return {
        "schedule": known.filter(departure.is_between(origin - 56 * DAY, origin + 9 * DAY)),
        "counts": counts.filter(pl.col("hour_start").is_between(origin - 56 * DAY, origin, closed="left")),
        "date": origin,
        "days": 7,
        "interval": 60,
    }
