"""From past counts to the demand that a forecast's runs draw on."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import counted
from wayworks.terminal.calibration import (
    Calendar,
    Fit,
    Outlook,
    Shares,
    checkpoint_shares,
    draw_factors,
    fine_flow,
    fit_counts,
    look_ahead,
    make_calendar,
)
from wayworks.terminal.calibration.curve import USUAL_PRIOR
from wayworks.terminal.calibration.history import MOST_DAYS
from wayworks.terminal.demand import Bursts, expect_loads
from wayworks.terminal.layout import Terminal
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import DAY_SLOTS, HOUR_SLOTS, SLOT_MIN, by_hour
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.schedule.legs import CANCELLED
from wayworks.terminal.workflow.shared.inputs import Inputs
from wayworks.terminal.workflow.shared.process_flights import Passage
from wayworks.terminal.workflow.shared.scanned_flights import with_departures

_BURSTS_KEPT = 0.85  # on the way from the door to security, since parties' stays differ


@dataclass(frozen=True, kw_only=True)
class FittedDemand:
    """The flow through a counted process from the day `first`, which is before the first forecast day."""

    fit: Fit
    as_of: dt.datetime
    calendar: Calendar
    counts: Counts  # all of them, to draw beside the forecast
    shares: Shares
    first: dt.date
    flow: np.ndarray  # [day, slot]
    outlook: Outlook  # of the same days
    factors: np.ndarray  # [run, hour from the first midnight]

    @property
    def is_counted(self) -> np.ndarray:
        """[slot from the first midnight]: whether its flow is known."""
        return ~np.isnan(self._on_slots(self.fit.history.estimated, self.fit.history.first))

    @property
    def bursts(self) -> Bursts | None:
        """The errors within the hour, which finer counts tell, from `as_of` on."""
        root = self.fit.profile.bursts
        since = (self.as_of - midnight(self.first)) // dt.timedelta(minutes=SLOT_MIN)
        return None if root is None else Bursts(root / _BURSTS_KEPT, since)

    def flow_at(self, checkpoints: list[str]) -> np.ndarray:
        """[slot from the first midnight, checkpoint]: each one's own counts, or else its usual share.

        There is one column for them all if the counts do not tell these checkpoints apart.
        """
        flow, usual = self.flow.reshape(-1, 1), self.shares.among(checkpoints)
        if usual.shape[2] < 2:
            return flow
        weekdays = (self.first.weekday() + np.arange(len(self.flow))) % 7
        usual = np.repeat(usual[weekdays].reshape(-1, len(checkpoints)), HOUR_SLOTS, axis=0)
        own = np.column_stack([self._counted_at(name) for name in checkpoints])
        total = own.sum(axis=1, keepdims=True)
        return flow * np.where(total > 0, own / np.maximum(total, 1e-9), usual)

    def peaks_per_hour(self, dates: list[dt.date]) -> dict[str, float]:
        """Each checkpoint's busiest 20 minutes at the top of the band, as a rate."""
        days, names = [(date - self.first).days for date in dates], self.shares.names
        high = np.repeat(np.maximum(self.outlook.factors(1.28), 1), HOUR_SLOTS).reshape(-1, 1)
        high *= 1 + 1.28 * self.fit.profile.burstiness
        flow = (self.flow_at(names) * high).reshape(len(self.flow), DAY_SLOTS // 4, 4, -1)
        return dict(
            zip(names, np.resize(3 * flow[days].sum(axis=2).max(axis=(0, 1)), len(names)), strict=True)
        )

    def _counted_at(self, checkpoint: str) -> np.ndarray:
        counts = self.fit.history.counts
        names = [name for name in counts.grid.names if plain_name(name) == plain_name(checkpoint)]
        return self._on_slots(counts.estimated_at(names), counts.first_day)

    def _on_slots(self, by_day: np.ndarray, first: dt.date) -> np.ndarray:
        """[slot from the first midnight], from [day since `first`, slot]. It is NaN beyond those days."""
        slots = np.arange(self.flow.size) + (self.first - first).days * DAY_SLOTS
        return np.pad(by_day.ravel(), 1, constant_values=np.nan).take(slots + 1, mode="clip")


def flights_to_fit(
    schedule: Schedule, terminal: Terminal, first: dt.date, last: dt.date, passage: Passage | None = None
) -> pl.DataFrame:
    """Passenger flights, the cancelled ones too, as `fit_counts` takes them."""
    if passage:
        flights = passage.flights(schedule, terminal, first, last)
        return flights.select("departure", "carrier", "destination", "cancelled", "load")
    rows = schedule.departures(first, last + DAY).filter(
        pl.col("left_out").is_null() | (pl.col("left_out") == CANCELLED)
    )
    return expect_loads(rows, terminal.passengers).select(
        "departure", "carrier", "destination", "cancelled", load="originating"
    )


def calendar_for(inputs: Inputs, counts: Counts, schedule: Schedule) -> Calendar:
    """Whose holidays count."""
    terminal, destinations = inputs.terminal, schedule.legs["destination"].drop_nulls()
    return make_calendar(
        terminal.country,
        inputs.special_days,
        years=range(counts.first_day.year - 1, counts.last_day.year + 6),  # beyond any forecast
        airport=schedule.airport,
        timezone=terminal.timezone,
        destinations=destinations,
    )


def describe_calendar(calendar: Calendar) -> list[str]:
    """Which days are treated as unusual."""
    holidays = (
        f"Public holidays are those of {calendar.country}" if calendar.country else "No holidays are known"
    )
    special = (
        [f"{counted(len(calendar.special_days), 'special day')} were given."] if calendar.special_days else []
    )
    return [f"{holidays}; --country sets them.", *special]


def fit_demand(
    inputs: Inputs,
    counts: Counts,
    schedule: Schedule,
    dates: list[dt.date],
    *,
    as_of: dt.datetime,
    runs: int,
    passage: Passage | None = None,
) -> FittedDemand:
    """Fit the counts before `as_of`, at security or at the `passage`, and draw each run's demand.

    Hours that were counted by then are certain.
    """
    terminal, calendar = inputs.terminal, calendar_for(inputs, counts, schedule)
    start = min(max(counts.first_day, as_of.date() - MOST_DAYS * DAY), dates[0] - DAY)
    flown = flights_to_fit(schedule, terminal, start, dates[-1] + DAY, passage)
    counts, prior = with_departures(counts, schedule, passage), passage.prior if passage else USUAL_PRIOR
    with threadpool_limits(1):  # the matrices are too small to gain from threads
        fit = fit_counts(
            flown, counts, calendar, as_of=as_of, since=dates[0] - DAY, until=dates[-1] + DAY, prior=prior
        )
        ahead = look_ahead(fit)
        factors = draw_factors(fit, ahead, runs=runs, seed=inputs.options.seed)

    days = slice(fit.number(dates[0] - DAY), fit.number(dates[-1] + DAY) + 1)
    past = len(fit.history.slots) - 1
    earlier = fit.design.flow[:past] * np.exp(
        fit.design.features[:past] @ fit.today.state.mean.astype(np.float32)
    )
    flow = fine_flow(fit, np.vstack([earlier, ahead.expected])[days], days)
    spread = np.vstack([np.zeros((past, 24)), ahead.spread])
    factors = np.hstack([np.ones((runs, past, 24), np.float32), factors])
    is_counted = ~np.isnan(by_hour(fit.history.slots[past]))
    spread[past, is_counted], factors[:, past, is_counted] = 0, 1
    return FittedDemand(
        fit=fit,
        as_of=as_of,
        calendar=calendar,
        counts=counts,
        shares=checkpoint_shares(fit.history.counts),
        first=dates[0] - DAY,
        flow=flow,
        outlook=Outlook(by_hour(flow), spread[days]),
        factors=factors[:, days].reshape(runs, -1),
    )
