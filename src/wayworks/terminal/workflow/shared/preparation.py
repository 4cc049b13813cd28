"""From the user's files and options to a terminal and flights that are ready to run."""

import datetime as dt
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import peak_entries_per_hour, punctuality_s
from wayworks.terminal.demand.timing import ITINERARIES
from wayworks.terminal.engine import assign_gates, build_model
from wayworks.terminal.layout import Terminal, assume_layout, check_checkpoints
from wayworks.terminal.observations.counts import WHOLE
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.workflow.shared.counted_flow import allocate_flow, find_past
from wayworks.terminal.workflow.shared.dates import choose_as_of, choose_dates, first_date
from wayworks.terminal.workflow.shared.days import measure_landside_s, measure_rescreened
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand, fit_demand
from wayworks.terminal.workflow.shared.flights import expect_flights
from wayworks.terminal.workflow.shared.inputs import Inputs, open_inputs
from wayworks.terminal.workflow.shared.process_steps import fit_processes, settle_processes
from wayworks.terminal.workflow.shared.rosters import find_process, with_rosters
from wayworks.terminal.workflow.shared.study import Study, check_day_size, check_size

_PUNCTUALITY_DAYS = 28


def open_study(options: ForecastOptions, *, security_wait_min: float | None = None) -> Study:
    """The study that checked options describe, with its rosters. Any scenario is still to apply."""
    inputs = open_inputs(options, options.special_days)
    if security_wait_min:
        security = find_process(inputs.terminal, "--wait")
        limits = {"wait_min": security_wait_min}
        facilities = tuple(each.model_copy(update=limits) for each in security.facilities)
        inputs = replace(
            inputs, terminal=inputs.terminal.with_process(security, facilities=facilities, **limits)
        )
    study = prepare_study(inputs, Behaviour.of(options.behaviour), options)
    return with_rosters(study, lanes=options.lanes, desks=options.desks, servers=options.servers)


def prepare_study(
    inputs: Inputs, behaviour: Behaviour, options: ForecastOptions, schedule: Schedule | None = None
) -> Study:
    """Read the schedule unless it is given, and settle the days, the passengers and the layout."""
    _check_together(inputs, options)
    terminal, (start, date_reason) = inputs.terminal, first_date(options, inputs.any_counts)
    schedule = schedule or inputs.schedule(start)
    dates = choose_dates(schedule, start, options.days, date_reason)
    expected = expect_flights(schedule, terminal, dates, options.daily_passengers)
    flights, arrivals = expected.departures, expected.arrivals
    flights, arrivals, processes = fit_processes(inputs, schedule, dates, options, flights, arrivals)
    check_size(arrivals)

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
        arrivals=assign_gates(model, arrivals),
        delays_s=_punctuality_s(schedule, terminal, dates[0]),
        fitted=fitted,
        left_out=expected.left_out,
        model=model,
        assumed_layout=assumed_layout,
        behaviour=behaviour,
        landside_s=np.zeros((len(terminal.all_journeys), ITINERARIES)),
    )
    study = _with_counts(study, fitted) if fitted else study
    return settle_processes(study, processes)


def _with_counts(study: Study, fitted: FittedDemand) -> Study:
    allocation = allocate_flow(fitted, study.model, study.flights, measure_rescreened(study, fitted))
    check_size(allocation.flights)
    past = find_past(fitted, study.model, allocation)
    study = replace(study, flights=allocation.flights, allocation=allocation, past=past)
    return replace(study, landside_s=measure_landside_s(study, fitted))


def _check_together(inputs: Inputs, options: ForecastOptions) -> None:
    if inputs.any_counts and options.daily_passengers:
        raise InputError(
            "--counts and --daily-passengers each set the level of demand. Give only one of them."
        )
    if options.as_of is not None and not inputs.any_counts:
        raise InputError("--as-of updates a forecast from the counts so far. Add them with --counts.")


def _punctuality_s(schedule: Schedule, terminal: Terminal, first: dt.date) -> np.ndarray:
    """From the weeks before the first day, if the schedule has their delays."""
    past = pl.Series([])
    if terminal.goes("arrival"):
        past = schedule.arrivals(first - _PUNCTUALITY_DAYS * DAY, first - DAY).filter(
            pl.col("left_out").is_null()
        )["delay_min"]
    return punctuality_s(past.drop_nulls().to_numpy(), terminal.arrivals.punctuality_min)


def _guessed_peak(flights: pl.DataFrame, terminal: Terminal, dates: list[dt.date]) -> float:
    """Among the flights whose passengers may enter on the forecast days."""
    last = midnight(dates[-1] + DAY) + dt.timedelta(minutes=terminal.passengers.earliest_show_up_min)
    return peak_entries_per_hour(
        flights.filter(pl.col("departure").is_between(dates[0], last)), terminal.passengers
    )
