"""Choosing the design day, and making its study."""

import datetime as dt
from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import Choice, InputError
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.observations.counts import Counts, by_hour
from wayworks.terminal.options import ForecastOptions, SizeOptions
from wayworks.terminal.options.inputs import MOST_DAYS
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.sizing.design_day import USUAL_RULE, Days, choose_day
from wayworks.terminal.sizing.parts import always_open
from wayworks.terminal.workflow.shared.dates import choose_dates
from wayworks.terminal.workflow.shared.flights import expect_flights
from wayworks.terminal.workflow.shared.inputs import Inputs, open_inputs
from wayworks.terminal.workflow.shared.preparation import prepare_study
from wayworks.terminal.workflow.shared.study import Study

_OPEN_ENDED_DAYS = 365
_COUNTED_SHARE = 0.8  # of the schedule's days, from which the counts choose among them


@dataclass(frozen=True)
class DesignDay:
    """The day, and those that it was chosen from."""

    study: Study  # with every server open
    rule: str | None
    reason: str | None  # these two are None for a day that the user named
    days: Days
    by_counts: bool  # whether `days` has those counted at security, or else those on the flights


def open_design_day(options: SizeOptions) -> DesignDay:
    """A day that the counts hold is taken as it was counted."""
    if options.date and options.rule:
        raise InputError("--date and --rule each choose the design day. Give only one of them.")
    inputs = open_inputs(options, options.special_days)
    inputs = replace(inputs, terminal=always_open(inputs.terminal))
    date = options.date if isinstance(options.date, dt.date) else None
    schedule = inputs.schedule(date)
    days = _scheduled(inputs, schedule, date)
    counted = _counted(inputs.counts, days) if inputs.counts else None
    by_counts = counted is not None and len(counted.dates) >= _COUNTED_SHARE * len(days.dates)
    days = counted if counted and by_counts else days
    rule = reason = None
    if date is None:
        date, reason = choose_day(days, rule := options.rule or USUAL_RULE)
    shared = {each.name for each in fields(ForecastOptions)} & {each.name for each in fields(options)}
    is_counted = counted is not None and np.datetime64(date) in counted.dates
    own = {"date": date, "as_of": midnight(date + DAY) if is_counted else None}
    forecast = ForecastOptions(**{name: getattr(options, name) for name in shared} | own)
    study = prepare_study(inputs, Behaviour.of(options.behaviour), forecast, schedule)
    return DesignDay(study, rule, reason, days, by_counts)


def _scheduled(inputs: Inputs, schedule: Schedule, date: dt.date | None) -> Days:
    """Passengers who leave or land, by the hour of their flight."""
    first = schedule.first_flight_day() or date
    if first is None:
        raise InputError(
            "The schedule has no first day.",
            remedy="Choose the design day.",
            choices=[Choice("date", example="2027-07-15")],
        )
    if date:
        choose_dates(schedule, date, 1, None)
    length = (schedule.last_day - first).days + 1 if schedule.last_day else _OPEN_ENDED_DAYS
    if date and length > MOST_DAYS:
        first, length = date, 1
    elif length > MOST_DAYS:
        raise InputError(
            f"The schedule runs from {first} to {schedule.last_day}, over the limit of "
            f"{MOST_DAYS} days. Give one year's flights, or name the day with --date."
        )
    flights = expect_flights(schedule, inputs.terminal, [first, first + (length - 1) * DAY], None)
    moves = pl.concat(
        [
            flights.departures.select(time="departure", people=pl.col("originating") + pl.col("connecting")),
            flights.arrivals.select(time="arrival", people="aboard"),
        ],
        how="vertical_relaxed",
    ).filter(pl.col("time").is_between(midnight(first), midnight(first + length * DAY), closed="left"))
    hours = (moves["time"] - midnight(first)).dt.total_hours().to_numpy()
    hourly = np.bincount(hours, moves["people"].to_numpy(), 24 * length).reshape(length, 24)
    if not (busy := hourly.any(axis=1)).any():
        raise InputError("The schedule's flights have no passengers. Check its passengers column.")
    return Days(np.datetime64(first) + np.flatnonzero(busy), hourly[busy])


def _counted(counts: Counts, scheduled: Days) -> Days:
    """Those of the schedule's days that were counted, but for an odd hour."""
    hourly = by_hour(counts.estimated)
    dates = np.datetime64(counts.first_day) + np.arange(len(hourly))
    usual = np.nansum(hourly, axis=0) / max(np.nansum(hourly), 1)
    is_whole = (np.isnan(hourly) @ usual < 0.05) & (np.nansum(hourly, axis=1) > 0)
    kept = is_whole & np.isin(dates, scheduled.dates)
    return Days(dates[kept], np.nan_to_num(hourly[kept]))
