"""Passengers screened in 10 minutes at Guangzhou. Run: python -m benchmarks.terminal.ten_minutes"""

import datetime as dt

import polars as pl

from benchmarks.terminal.guangzhou import CLOCK, COUNTS, DAYS, FLIGHTS, HOURS
from wayworks import terminal
from wayworks.terminal.metrics.scores import score

_TIME = pl.col("time")


def scores_on(date: dt.date) -> pl.DataFrame:
    """A default forecast's `security.csv` from the days before, beside those days' own counts."""
    counts = pl.read_csv(COUNTS, try_parse_dates=True)
    simulated = terminal.forecast(FLIGHTS, counts=COUNTS, date=date, **CLOCK).security.select(
        _TIME.dt.replace_time_zone(None), forecast="passengers", p10="passengers_p10", p90="passengers_p90"
    )
    earlier = counts.filter(_TIME.dt.date() < date).group_by(time=pl.lit(date).dt.combine(_TIME.dt.time()))
    methods = {
        "wayworks": simulated,
        "yesterday": earlier.agg(forecast=pl.last("passengers")),
        "mean of earlier days, over 30 minutes": earlier.agg(forecast=pl.mean("passengers"))
        .sort("time")
        .with_columns(pl.col("forecast").rolling_mean(3, center=True)),
    }
    rows = pl.concat(
        (each.with_columns(method=pl.lit(name)) for name, each in methods.items()), how="diagonal_relaxed"
    )
    rows = rows.filter(_TIME.dt.hour().is_between(*HOURS))
    return score(rows.join(counts.rename({"passengers": "actual"}), on="time", maintain_order="left"))


if __name__ == "__main__":
    pl.Config(fmt_str_lengths=40)
    for day in DAYS:
        print(day, scores_on(day))
