"""The flights whose passengers pass a counted process, as a fit to its counts takes them."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.days import DAY
from wayworks.common.errors import InputError, quoted
from wayworks.terminal.calibration.curve import USUAL_CURVE, USUAL_PRIOR, ShowUpPrior
from wayworks.terminal.demand import expect_arrivals, expect_passengers, with_journeys
from wayworks.terminal.demand.itineraries import share_passing
from wayworks.terminal.layout import Terminal
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.schedule.legs import CANCELLED

_DEADLINE_MIN = 105  # after landing: arrivals' earliness is counted back from then, as if they were to leave
_AFTER_LANDING_MIN, _LANDING_SPREAD = 25, 0.18


@dataclass(frozen=True)
class Passage:
    """A process other than security, and the direction of the flights that feed it."""

    process: str
    direction: str

    @classmethod
    def of(cls, terminal: Terminal, process: str) -> Self:
        journeys = (each for each in terminal.journeys if any(step.process == process for step in each.steps))
        directions = {each.direction for each in journeys} - {"transfer"}
        if len(directions) != 1:
            raise InputError(
                f"Counts at {quoted(process)} cannot be tied to flights, as it is a step of "
                f"{'both departures and arrivals' if directions else 'no departure or arrival'}. "
                f"{'Make it two processes' if directions else 'Add it to a journey'}, or leave them out."
            )
        return cls(process, directions.pop())

    @property
    def people(self) -> str:
        """The column of a flight's passengers who may pass."""
        return "aboard" if self.direction == "arrival" else "originating"

    @property
    def prior(self) -> ShowUpPrior:
        if self.direction == "departure":
            return USUAL_PRIOR
        medians, spreads = USUAL_CURVE.medians_min, USUAL_CURVE.spreads
        mean = np.log(np.append((_DEADLINE_MIN - _AFTER_LANDING_MIN) / medians, _LANDING_SPREAD / spreads))
        return replace(USUAL_PRIOR, mean=mean)

    def loads(self, flights: pl.DataFrame, terminal: Terminal) -> pl.DataFrame:
        """Those of `expect_flights`, each with its `load` at the process and the time that a fit goes by."""
        load = pl.col(self.people) * share_passing(flights, terminal, self.process)
        if self.direction == "departure":
            return flights.with_columns(load=load)
        lands = pl.col("arrival") + pl.duration(minutes=pl.col("delay_min").fill_null(0))
        return flights.with_columns(
            load=load, departure=lands + pl.duration(minutes=_DEADLINE_MIN), destination="origin"
        )

    def flights(self, schedule: Schedule, terminal: Terminal, first: dt.date, last: dt.date) -> pl.DataFrame:
        """Those that bring anyone, the cancelled ones too."""
        arriving = self.direction == "arrival"
        rows = (schedule.arrivals if arriving else schedule.departures)(first - DAY, last + DAY)
        rows = with_journeys(rows, terminal).filter(
            pl.col("journey").is_not_null(), pl.col("left_out").is_null() | (pl.col("left_out") == CANCELLED)
        )
        expected = (expect_arrivals if arriving else expect_passengers)(rows, terminal.passengers)
        flights = self.loads(expected, terminal).filter(pl.col("load") > 0)
        if flights.is_empty():
            raise InputError(
                f"No flight from {first} to {last} brings anyone to {quoted(self.process)}, "
                f"which has counts. Give the schedule of its {self.direction}s, and check the journeys."
            )
        return flights
