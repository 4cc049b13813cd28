"""An invented airport with a flight every half hour, where two checkpoints screen 150 an hour each."""

import numpy as np
import polars as pl

from tests.terminal.synthetic import day
from wayworks import terminal

TIME = pl.col("time")
DAILY = 17 * 300
_HALF_HOURS = pl.datetime_range(day(0), day(32), "30m", eager=True)
FLIGHTS = pl.DataFrame(
    {"departure": _HALF_HOURS.filter(_HALF_HOURS.dt.hour().is_between(6, 21)), "seats": 180}
)


def counts(days=28, minutes=60):
    times = pl.datetime_range(day(0), day(days), f"{minutes}m", closed="left", eager=True)
    rows = pl.DataFrame({"time": times.filter(times.dt.hour().is_between(4, 20))}).join(
        pl.DataFrame({"checkpoint": ["North", "South"]}), how="cross", maintain_order="left_right"
    )
    return rows.with_columns(passengers=np.random.default_rng(0).poisson(2.5 * minutes, rows.height))


def emptied(table, where, filler):
    return table.with_columns(passengers=pl.when(where).then(filler).otherwise("passengers"))


def moved(table, when):
    """Each checkpoint has both's passengers then."""
    return emptied(table, when, pl.sum("passengers").over("time"))


def forecast(table, flights=FLIGHTS, **options):
    return terminal.forecast(flights, counts=table, **{"runs": 4, "interval": 60, **options})
