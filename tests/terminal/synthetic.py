"""An invented airport whose true demand is known, made without any of the product's code."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

START = dt.datetime(2027, 2, 1)  # a Monday
WEEKDAYS = np.array([1.1, 0.8, 0.85, 1.1, 1.2, 0.85, 1.1])
MEDIAN_MIN = 90


def day(number, hour=0):
    return START + dt.timedelta(days=number, hours=hour)


@dataclass
class Airport:
    flights: pl.DataFrame
    passes: pl.Series  # when each passenger was screened

    def counts(self, minutes=60):
        times = self.passes.dt.truncate(f"{minutes}m").alias("time")
        return times.value_counts(name="passengers").sort("time")


def airport(days=35, *, level=lambda number: 1, seed=0):
    """Each day, 60 flights leave at new, random times. `level` multiplies a day's passengers."""
    random = np.random.default_rng(seed)
    numbers = np.repeat(np.arange(days), 60)
    leaves_min = 1440 * numbers + random.integers(6 * 60, 22 * 60, len(numbers))
    seats = random.choice([70, 150, 220], len(numbers))
    people = random.poisson(0.5 * seats * WEEKDAYS[numbers % 7] * [level(number) for number in numbers])
    passes_min = np.repeat(leaves_min, people) - MEDIAN_MIN * random.lognormal(0, 0.3, people.sum())

    def times(minutes):
        return pl.Series(np.datetime64(START, "us") + (minutes * 60e6).astype("timedelta64[us]"))

    flights = pl.DataFrame({"departure": times(leaves_min), "seats": seats, "cancelled": False})
    return Airport(flights, times(passes_min.clip(0)))
