"""Flights as loads on the grid of the counts."""

import datetime as dt
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.observations.counts import DAY_SLOTS, HOUR_SLOTS, SLOT_MIN

REACH_SLOTS = DAY_SLOTS + 6 * HOUR_SLOTS  # a day's passengers fly until 06:00 on the next


@dataclass(frozen=True)
class Departures:
    """The flights of some consecutive days, and of the night after."""

    flights: pl.DataFrame  # with `load`: the passengers expected before any counts are seen
    first: dt.date
    days: int
    slots: np.ndarray  # [flight]: when it leaves, in slots from the first midnight

    @classmethod
    def of(cls, flights: pl.DataFrame, first: dt.date, days: int) -> Self:
        flights = flights.filter((pl.col("departure").dt.date() - first).dt.total_days().is_between(0, days))
        minutes = (flights["departure"] - midnight(first)).dt.total_minutes()
        return cls(flights, first, days, minutes.to_numpy() / SLOT_MIN)

    @property
    def dates(self) -> list[dt.date]:
        return [self.first + dt.timedelta(days=day) for day in range(self.days)]

    def grid(self, weights: pl.Expr | None = None) -> np.ndarray:
        """[day, slot of its reach]: the load leaving, times any weights, shared between the nearest slots."""
        loads = (
            self.flights.select(pl.col("load") * (1 if weights is None else weights))
            .to_series()
            .fill_null(0)
            .to_numpy()
        )
        slot, share = np.divmod(self.slots, 1)
        size = (self.days + 2) * DAY_SLOTS
        flat = np.bincount(slot.astype(int), loads * (1 - share), size) + np.bincount(
            slot.astype(int) + 1, loads * share, size
        )
        return np.lib.stride_tricks.sliding_window_view(flat, REACH_SLOTS)[::DAY_SLOTS][: self.days]
