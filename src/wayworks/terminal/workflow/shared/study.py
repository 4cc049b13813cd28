"""A terminal and flights that are ready to run."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import Allocation
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine import Model, Past, Staffing
from wayworks.terminal.options import MAX_DAILY_PASSENGERS, ForecastOptions
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand
from wayworks.terminal.workflow.shared.process_counts import CountedProcess

NO_JOURNEY = "no journey fits"


@dataclass(frozen=True, kw_only=True)
class Study:
    """Everything that a forecast's runs share."""

    options: ForecastOptions
    schedule: Schedule
    dates: list[dt.date]
    date_reason: str | None  # what the first day is, if the user did not name it
    flights: pl.DataFrame  # with those of the days around, whose passengers may be in the terminal
    arrivals: pl.DataFrame  # the same for those that land
    delays_s: np.ndarray  # the quantiles from which they draw a delay that is not known
    fitted: FittedDemand | None
    left_out: dict[str, int]
    model: Model
    assumed_layout: bool
    behaviour: Behaviour
    landside_s: np.ndarray  # as in `Timing`
    allocation: Allocation | None = None  # this comes with `fitted`, and the next with any counts
    past: Past | None = None
    counted: tuple[CountedProcess, ...] = ()  # the processes with counts, but for security
    earlier_min: float = 0  # a scenario's shift of the fitted flow
    staffing: tuple[Staffing, ...] = ()
    waiting: tuple[dt.date, np.ndarray] | None = None  # parties seen in a queue at `--as-of`, and their day
    changes: tuple[str, ...] = ()  # what rosters and a scenario have changed, in words

    @property
    def departing(self) -> pl.DataFrame:
        """The schedule's flights that leave on the forecast days."""
        return moves_on(self.flights, self.dates).filter("listed")

    @property
    def arriving(self) -> pl.DataFrame:
        """Those that land on them."""
        return moves_on(self.arrivals, self.dates).filter("listed")


def moves_on(flights: pl.DataFrame, dates: list[dt.date]) -> pl.DataFrame:
    """The flights that leave, or the arrivals that land, on one of some consecutive days."""
    return flights.filter(pl.col(time_column(flights)).dt.date().is_between(dates[0], dates[-1]))


def flight_time(flight: Mapping[str, Any]) -> dt.datetime:
    """A row's scheduled time here."""
    return flight.get("arrival") or flight["departure"]


def flight_name(flight: Mapping[str, Any]) -> str:
    """`XA 101 at 06:00`, as far as a row of the flights tells."""
    name = " ".join(filter(None, [flight["carrier"], flight["flight"]])) or "the flight"
    return f"{name} at {flight_time(flight):%H:%M}"


def check_size(flights: pl.DataFrame) -> None:
    """Refuse more passengers than any airport has."""
    aboard = pl.col("aboard") if "aboard" in flights.columns else pl.col("originating") + pl.col("connecting")
    days = flights.group_by(pl.col(time_column(flights)).dt.date()).agg(
        people=(aboard * pl.col("growth")).sum()
    )
    for day, most in days.sort("people").tail(1).rows():
        check_day_size(day, most)


def check_day_size(day: dt.date, most: float) -> None:
    """The same for one day's passengers."""
    if most > MAX_DAILY_PASSENGERS:
        raise InputError(
            f"There are {most:,.0f} passengers on {day}, over the limit of {MAX_DAILY_PASSENGERS:,} a day. "
            "Check that the files are for one airport, and that rows have their dates."
        )
