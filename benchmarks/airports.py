"""The real airports' data, which is not part of the project: see docs/benchmarks.md."""

import os
from pathlib import Path

import polars as pl

DATA = Path(os.environ.get("WAYWORKS_DATA", Path(__file__).parents[2] / "shared" / "data"))
AIRPORTS = ("BWI", "DCA", "LEX")


def schedule_of(airport: str) -> Path:
    return DATA / "airports" / airport / "flights.csv"


def counts_of(airport: str) -> Path:
    return DATA / "airports" / airport / "security.csv"


def hourly_totals(airport: str) -> pl.DataFrame:
    """`time` and the `actual` passengers screened, over all checkpoints."""
    counts = pl.read_csv(counts_of(airport), try_parse_dates=True)
    return counts.group_by(time="hour_start").agg(actual=pl.sum("passengers")).sort("time")
