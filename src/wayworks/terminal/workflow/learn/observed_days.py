"""From the user's occupancy and flights to days that a method can learn from."""

from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import Model
from wayworks.terminal.learning import ObservedDay
from wayworks.terminal.learning.experiment import predict
from wayworks.terminal.observations import OCCUPANCY_COLUMNS, Occupancy, read_occupancy
from wayworks.terminal.options import INTERVALS_MIN, ForecastOptions, LearnOptions
from wayworks.terminal.workflow.shared.days import ready_days
from wayworks.terminal.workflow.shared.inputs import Inputs, reading_of
from wayworks.terminal.workflow.shared.preparation import prepare_study

MOST_DAYS = 29
_ENOUGH_SEEN = 0.6  # the share of all people that must be in observed zones, to tell the day's level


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


def prepare_days(
    inputs: Inputs, occupancy: Occupancy, options: LearnOptions
) -> tuple[Model, list[ObservedDay]]:
    """The latest days that have both flights and people. Any counts are replayed."""
    inputs = replace(
        inputs,
        terminal=inputs.terminal.model_copy(update={"passengers": inputs.terminal.passengers.steady()}),
    )
    observed = occupancy.dates
    schedule = inputs.schedule(observed[0])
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
    if inputs.counts and inputs.counts.first_day > dates[-1]:
        raise InputError(f"{inputs.counts.name} starts after the observed days. Give their counts, or none.")
    interval = next(minutes for minutes in INTERVALS_MIN if minutes >= max(occupancy.interval_min, 10))
    span = ForecastOptions(
        options.schedule,
        date=dates[0],
        days=(dates[-1] - dates[0]).days + 1,
        as_of=inputs.counts and midnight(dates[-1] + DAY),
        interval=interval,
        runs=1,
    )
    study = prepare_study(inputs, Behaviour.built_in(), span, schedule)
    draw = Draw(np.uint64(0), hourly=study.fitted.factors[0]) if study.fitted else Draw(np.uint64(0))
    observed_days = [
        ObservedDay(ready.day, ready.traffic, draw, occupancy.people(ready.day.times, interval))
        for ready in ready_days(study, dates)
    ]
    observed_days = [observed_day for observed_day in observed_days if len(observed_day.parties(0))]
    if not observed_days:
        raise InputError("The schedule has no passengers on the observed days. Check its passengers column.")
    return study.model, [_at_observed_level(study.model, observed_day) for observed_day in observed_days]


def _at_observed_level(model: Model, observed_day: ObservedDay) -> ObservedDay:
    """A wrong guess at the number of passengers must not be learned as their behaviour."""
    people = predict(model, observed_day, runs=1, seed=0).people
    seen = ~np.isnan(observed_day.occupancy)
    if observed_day.traffic.is_known or people[seen].sum() <= _ENOUGH_SEEN * people[seen.any(axis=1)].sum():
        return observed_day
    level = float(np.clip(observed_day.occupancy[seen].sum() / people[seen].sum(), 0.2, 3))
    return replace(observed_day, draw=replace(observed_day.draw, guessed_level=level))
