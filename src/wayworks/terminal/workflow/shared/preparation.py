"""From the user's files and options to a terminal and flights that are ready to run."""

import datetime as dt
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import expect_passengers, peak_entries_per_hour, scale_to_total
from wayworks.terminal.engine import assign_gates, build_model
from wayworks.terminal.layout import Terminal, assume_layout, check_checkpoints
from wayworks.terminal.observations.counts import WHOLE
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.workflow.shared.counted_flow import allocate_flow, find_past
from wayworks.terminal.workflow.shared.dates import choose_as_of, choose_dates, first_date
from wayworks.terminal.workflow.shared.days import measure_landside_s
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand, fit_demand
from wayworks.terminal.workflow.shared.inputs import Inputs, open_inputs
from wayworks.terminal.workflow.shared.loads import check_daily_passengers, check_loads
from wayworks.terminal.workflow.shared.rosters import with_rosters
from wayworks.terminal.workflow.shared.study import Study, check_day_size, check_size, leaves_on


def open_study(options: ForecastOptions, *, security_wait_min: float | None = None) -> Study:
    """The study that checked options describe, with its rosters. Any scenario is still to apply."""
    inputs = open_inputs(options, options.special_days)
    if security_wait_min:
        levels = inputs.terminal.service_levels.model_copy(update={"security_wait_min": security_wait_min})
        inputs = replace(inputs, terminal=inputs.terminal.model_copy(update={"service_levels": levels}))
    study = prepare_study(inputs, Behaviour.of(options.behaviour), options)
    return with_rosters(study, lanes=options.lanes, desks=options.desks)


def prepare_study(
    inputs: Inputs, behaviour: Behaviour, options: ForecastOptions, schedule: Schedule | None = None
) -> Study:
    """Read the schedule unless it is given, and settle the days, the passengers and the layout."""
    _check_together(inputs, options)
    terminal, (start, date_reason) = inputs.terminal, first_date(options, inputs.counts)
    schedule = schedule or inputs.schedule(start)
    dates = choose_dates(schedule, start, options.days, date_reason)
    rows = schedule.departures(dates[0] - 2 * DAY, dates[-1] + DAY)  # a delay may keep people overnight
    reasons = Counter(rows.filter(leaves_on(dates))["left_out"].drop_nulls()) + Counter(
        schedule.undated_left_out()
    )
    flights = _expect(rows.filter(pl.col("left_out").is_null()), terminal, dates, options.daily_passengers)

    fitted = None
    if inputs.counts:
        as_of = choose_as_of(options, dates)
        fitted = fit_demand(inputs, inputs.counts, schedule, dates, as_of=as_of, runs=options.runs)
        daily = fitted.flow.sum(axis=1)
        check_day_size(fitted.first + int(daily.argmax()) * DAY, daily.max())
    else:
        check_size(flights)

    assumed_layout = not terminal.zones
    if assumed_layout:
        peaks = fitted.peaks_per_hour(dates) if fitted else {WHOLE: _guessed_peak(flights, terminal, dates)}
        terminal = assume_layout(terminal, peaks_per_hour=peaks)
    check_checkpoints(terminal)
    model = build_model(terminal, behaviour)
    study = Study(
        options=options,
        schedule=schedule,
        dates=dates,
        date_reason=date_reason,
        flights=assign_gates(model, flights),
        fitted=fitted,
        left_out=dict(sorted(reasons.items())),
        model=model,
        assumed_layout=assumed_layout,
        behaviour=behaviour,
        landside_s=np.zeros(2),
    )
    return _with_counts(study, fitted) if fitted else study


def _with_counts(study: Study, fitted: FittedDemand) -> Study:
    allocation = allocate_flow(fitted, study.model, study.flights)
    check_size(allocation.flights)
    past = find_past(fitted, study.model, allocation)
    study = replace(study, flights=allocation.flights, allocation=allocation, past=past)
    return replace(study, landside_s=measure_landside_s(study, fitted))


def _check_together(inputs: Inputs, options: ForecastOptions) -> None:
    if inputs.counts and options.daily_passengers:
        raise InputError(
            "--counts and --daily-passengers each set the level of demand. Give only one of them."
        )
    if options.as_of is not None and not inputs.counts:
        raise InputError("--as-of updates a forecast from the counts so far. Add them with --counts.")


def _expect(
    flights: pl.DataFrame, terminal: Terminal, dates: list[dt.date], daily: float | None
) -> pl.DataFrame:
    if flights.filter(leaves_on(dates)).is_empty():
        days = f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}"
        raise InputError(f"The schedule has no passenger departures {days}. Choose another --date.")
    check_loads(flights)
    flights = expect_passengers(flights, terminal.passengers)
    if daily:
        flights = scale_to_total(
            flights, terminal.passengers, passengers=daily * len(dates), first=dates[0], last=dates[-1]
        )
        check_daily_passengers(flights.filter(leaves_on(dates)), daily, len(dates))
    return flights


def _guessed_peak(flights: pl.DataFrame, terminal: Terminal, dates: list[dt.date]) -> float:
    """Among the flights whose passengers may enter on the forecast days."""
    last = midnight(dates[-1] + DAY) + dt.timedelta(minutes=terminal.passengers.earliest_show_up_min)
    return peak_entries_per_hour(
        flights.filter(pl.col("departure").is_between(dates[0], last)), terminal.passengers
    )
