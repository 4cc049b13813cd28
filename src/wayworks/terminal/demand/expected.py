"""The passengers expected on each flight, and when they reach the terminal."""

import datetime as dt
import hashlib
from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from wayworks.common.errors import InputError
from wayworks.terminal.demand.filters import airport_column, first_match, time_column
from wayworks.terminal.layout import Passengers, Terminal

_PEAK_WINDOW_MIN = 20
_HIGH_LEVEL = float(ndtri(0.9))
_SHARES = (np.arange(50) + 0.5) / 50


def expect_loads(flights: pl.DataFrame, habits: Passengers) -> pl.DataFrame:
    """Add the `originating` and `connecting` passengers, and whether they are `known`.

    Seats give seats x load factor passengers, of whom the originating share pass security. A passengers
    column is used as it is: all of them pass security, less those in a connecting column.
    """
    known = pl.col("passengers").is_not_null()
    total = pl.col("passengers").fill_null(pl.col("seats") * _by_group(flights, habits, "load_factor"))
    usual = pl.when(known).then(0).otherwise(total * (1 - _by_group(flights, habits, "originating_share")))
    connecting = pl.min_horizontal(pl.col("connecting").fill_null(usual), total)
    return flights.with_columns(
        originating=total - connecting,
        connecting=connecting,
        known=known,
        connecting_known=pl.col("connecting").is_not_null(),
    )


def expect_passengers(flights: pl.DataFrame, habits: Passengers) -> pl.DataFrame:
    """Add the loads, the median `show_up_min`, and all that `_with_traits` does."""
    clock = flights["departure"].dt
    hours = (clock.hour() + clock.minute() / 60).to_numpy()
    medians = np.interp(hours, habits.show_up_hours, habits.show_up_median_min, period=24)
    show_up_min = _by_group(flights, habits, "show_up_median_min", medians)
    return _with_traits(expect_loads(flights, habits).with_columns(show_up_min=show_up_min), habits)


def expect_arrivals(arrivals: pl.DataFrame, habits: Passengers) -> pl.DataFrame:
    """Add the passengers `aboard`, whether they are `known`, and all that `_with_traits` does."""
    aboard = pl.col("passengers").fill_null(pl.col("seats") * _by_group(arrivals, habits, "load_factor"))
    connecting = pl.col("connecting").cast(pl.Float64).clip(upper_bound=aboard)
    loads = arrivals.with_columns(connecting, aboard=aboard, known=pl.col("passengers").is_not_null())
    return _with_traits(loads, habits)


def with_journeys(flights: pl.DataFrame, terminal: Terminal) -> pl.DataFrame:
    """Add the number of the first `journey` that fits each flight, or null if none does."""
    filters = [each.flights if each.direction == time_column(flights) else None for each in terminal.journeys]
    return flights.with_columns(journey=pl.Series(first_match(filters, flights)).replace(len(filters), None))


def _with_traits(flights: pl.DataFrame, habits: Passengers) -> pl.DataFrame:
    """Add a `key`, its groups for classes and shares, and that each flight is `listed` in the schedule.

    A scenario sets `growth`, which multiplies the passengers still to come, and `extra_delay_min`.
    `counted` numbers, from 1, the process other than security whose counts have set its passengers.
    """
    return flights.with_columns(
        key=_keys(flights),
        class_group=pl.Series(_groups(flights, habits, "classes")),
        share_group=pl.Series(_groups(flights, habits, "shares")),
        listed=True,
        counted=0,
        growth=1.0,
        extra_delay_min=0,
    )


def _groups(flights: pl.DataFrame, habits: Passengers, key: str) -> np.ndarray:
    return first_match([each.flights if getattr(each, key) else None for each in habits.groups], flights)


def _by_group(
    flights: pl.DataFrame, habits: Passengers, key: str, usual: np.ndarray | None = None
) -> pl.Series:
    """Each flight's value of a key that groups may give."""
    values = np.array([*(getattr(each, key) for each in habits.groups), None], float)[
        _groups(flights, habits, key)
    ]
    return pl.Series(np.where(np.isnan(values), getattr(habits, key) if usual is None else usual, values))


def _keys(flights: pl.DataFrame) -> pl.Series:
    """A number that names a flight whatever else is in the schedule, to seed its passengers."""
    names = (time_column(flights), "carrier", "flight", airport_column(flights))
    twin = pl.int_range(pl.len()).over(names)
    side = pl.lit("in" if "arrival" in names else None, pl.String)
    labels = flights.select(pl.concat_str(*names, twin, side, separator="|", ignore_nulls=True)).to_series()
    digests = b"".join(hashlib.blake2b(label.encode(), digest_size=8).digest() for label in labels)
    return pl.Series(np.frombuffer(digests, "<u8"))


def scale_to_total(
    flights: pl.DataFrame, habits: Passengers, *, passengers: float, first: dt.date, last: dt.date
) -> pl.DataFrame:
    """Scale all flights alike, so that a known number enter the terminal from `first` to `last`."""
    start, end = np.array([first, last + dt.timedelta(days=1)], "datetime64[m]").astype(int)
    originating = flights["originating"].to_numpy()
    expected = np.mean(
        [originating[(start <= at) & (at < end)].sum() for at in _entries_min(flights, habits)]
    )
    if not expected:
        raise InputError("--daily-passengers: the schedule has nobody to scale. Check its passengers column.")
    return flights.with_columns(
        pl.col("originating", "connecting") * passengers / float(expected), known=True
    )


def peak_entries_per_hour(flights: pl.DataFrame, habits: Passengers) -> float:
    """The busiest 20 minutes' rate of people entering, at the top of the band for the level."""
    spread = np.where(flights["known"], habits.known_level_spread, habits.level_spread)
    people = flights["originating"].to_numpy() * np.exp(spread * _HIGH_LEVEL) / len(_SHARES)
    departs_min = flights["departure"].dt.epoch("s").to_numpy() // 60
    zero = departs_min.min() - habits.earliest_show_up_min
    entries = np.zeros(departs_min.max() - zero)
    for at in _entries_min(flights, habits):
        np.add.at(entries, at - zero, people)
    return float(np.convolve(entries, np.ones(_PEAK_WINDOW_MIN)).max() * 60 / _PEAK_WINDOW_MIN)


def _entries_min(flights: pl.DataFrame, habits: Passengers) -> Iterator[np.ndarray]:
    """For each equal share of a flight's passengers, the minute since 1970 at which they enter."""
    departs_min = flights["departure"].dt.epoch("s").to_numpy() // 60
    median, spread = flights["show_up_min"].to_numpy(), habits.show_up_spread
    latest = ndtr(np.log(habits.latest_show_up_min / median) / spread)
    earliest = ndtr(np.log(habits.earliest_show_up_min / median) / spread)
    for share in _SHARES:
        yield departs_min - (median * np.exp(spread * ndtri(latest + share * (earliest - latest)))).astype(
            int
        )
