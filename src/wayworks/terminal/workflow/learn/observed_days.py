"""From the user's occupancy and flights to days that a method can learn from."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import Model
from wayworks.terminal.learning import ObservedDay
from wayworks.terminal.learning.prediction import mean_people, predict
from wayworks.terminal.learning.sensors import Sensors
from wayworks.terminal.observations import OCCUPANCY_COLUMNS, Occupancy, read_occupancy
from wayworks.terminal.options import INTERVALS_MIN, ForecastOptions, LearnOptions
from wayworks.terminal.workflow.shared.days import ready_days
from wayworks.terminal.workflow.shared.inputs import Inputs, reading_of
from wayworks.terminal.workflow.shared.preparation import prepare_study
from wayworks.terminal.workflow.shared.study import Study, moves_on

MOST_DAYS = 29
_ENOUGH_SEEN = 0.6  # the share of all people that must be in observed zones, to tell the day's level
_TAXI_MIN = (0, 10, 20, 30)  # an actual time may be that of leaving the gate, or of taking off
_TAXI_DAYS = 2


@dataclass(frozen=True)
class Observations:
    """The terminal, and its observed days as they were flown."""

    model: Model
    days: list[ObservedDay]
    taxi_min: int | None  # what is taken off each delay; None if the schedule has none

    @property
    def training(self) -> list[ObservedDay]:
        """With two days or more, the last is held out."""
        return self.days[:-1] or self.days


def open_occupancy(inputs: Inputs, options: LearnOptions) -> Occupancy:
    """Read it against the terminal's zones."""
    terminal = inputs.terminal
    if not terminal.zones:
        raise InputError(
            "Learning needs the zones that were observed. Give a --terminal file with its layout."
        )
    reading = replace(
        reading_of(OCCUPANCY_COLUMNS, options),
        sheet=options.occupancy_sheet,
        sheet_option="--occupancy-sheet",
    )
    floors_m2 = {zone.name: zone.floor_m2 for zone in terminal.zones}
    return read_occupancy(
        options.occupancy,
        floors_m2,
        unit=options.unit,
        reading=reading,
        labels=options.time_labels,
        timezone=terminal.timezone,
    )


def prepare_days(inputs: Inputs, occupancy: Occupancy, options: LearnOptions) -> Observations:
    """The latest days that have both flights and people. Any counts are replayed."""
    inputs = replace(
        inputs,
        terminal=inputs.terminal.model_copy(update={"passengers": inputs.terminal.passengers.steady()}),
    )
    observed = occupancy.dates
    schedule = inputs.schedule(observed[0], as_flown=True)
    flown = schedule.departures(max(observed[0], observed[-1] - 799 * DAY), observed[-1]).filter(
        pl.col("left_out").is_null()
    )
    dates = sorted(set(observed) & set(flown["departure"].dt.date()))[-MOST_DAYS:]
    if not dates:
        raise InputError(
            f"{occupancy.name} runs from {observed[0]} to {observed[-1]}, "
            "and the schedule has no flights then. "
            "Give the schedule of the days that were observed."
        )
    if (counts := inputs.any_counts) and counts.first_day > dates[-1]:
        raise InputError(f"{counts.name} starts after the observed days. Give their counts, or none.")
    interval = next(minutes for minutes in INTERVALS_MIN if minutes >= max(occupancy.interval_min, 10))
    span = ForecastOptions(
        options.schedule,
        date=dates[0],
        days=(dates[-1] - dates[0]).days + 1,
        as_of=counts and midnight(dates[-1] + DAY),
        interval=interval,
        runs=1,
    )
    study = prepare_study(inputs, Behaviour.built_in(), span, schedule)
    found = Observations(study.model, _as_observed(study, occupancy, dates, 0), None)
    if not found.days:
        raise InputError("The schedule has no passengers on the observed days. Check its passengers column.")
    if moves_on(study.flights, dates)["delay_min"].sum():
        taxi_min = _best_taxi_min(study, occupancy, found.training[-_TAXI_DAYS:], options)
        found = Observations(study.model, _as_observed(study, occupancy, dates, taxi_min), taxi_min)
    if occupancy.in_devices:  # their share takes up any error in the level
        return found
    return replace(found, days=[_at_observed_level(study.model, each) for each in found.days])


def _as_observed(
    study: Study, occupancy: Occupancy, dates: list[dt.date], taxi_min: int
) -> list[ObservedDay]:
    study = replace(study, flights=study.flights.with_columns((pl.col("delay_min") - taxi_min).clip(0)))
    draw = Draw(np.uint64(0), hourly=study.fitted.factors[0]) if study.fitted else Draw(np.uint64(0))
    observed_days = (
        ObservedDay(ready.day, ready.traffic, draw, occupancy.people(ready.day.times, study.options.interval))
        for ready in ready_days(study, dates)
    )
    return [observed_day for observed_day in observed_days if len(observed_day.parties(0))]


def _best_taxi_min(
    study: Study, occupancy: Occupancy, training: list[ObservedDay], options: LearnOptions
) -> int:
    """The one with which the zones empty when they were seen to. Fitted sensors keep levels out of it."""

    def misfit(taxi_min: int) -> float:
        days = _as_observed(study, occupancy, [each.day.date for each in training], taxi_min)
        return Sensors.best(days, mean_people(study.model, days, options.seed, options.workers)).misfit

    return min(_TAXI_MIN, key=misfit)


def _at_observed_level(model: Model, observed_day: ObservedDay) -> ObservedDay:
    """A wrong guess at the number of passengers must not be learned as their behaviour."""
    people = predict(model, observed_day, runs=1, seed=0).people
    seen = ~np.isnan(observed_day.occupancy)
    if observed_day.traffic.is_known or people[seen].sum() <= _ENOUGH_SEEN * people[seen.any(axis=1)].sum():
        return observed_day
    level = float(np.clip(observed_day.occupancy[seen].sum() / people[seen].sum(), 0.2, 3))
    return replace(observed_day, draw=replace(observed_day.draw, guessed_level=level))
