"""Forecasts from past origins, each knowing only what was known then, beside what was counted."""

import datetime as dt

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.console import with_progress
from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, counted, listed
from wayworks.common.parallel import parallel_map
from wayworks.terminal.calibration.curve import USUAL_PRIOR
from wayworks.terminal.calibration.history import beside_flights
from wayworks.terminal.calibration.profile import steps_in_hour
from wayworks.terminal.metrics.scores import score
from wayworks.terminal.observations.notes import describe_counts
from wayworks.terminal.options import BacktestOptions
from wayworks.terminal.results import Backtest
from wayworks.terminal.workflow.backtest.origins import Origin, forecast_from
from wayworks.terminal.workflow.shared.demand_fit import calendar_for, describe_calendar, flights_to_fit
from wayworks.terminal.workflow.shared.inputs import open_inputs
from wayworks.terminal.workflow.shared.process_flights import Passage
from wayworks.terminal.workflow.shared.scanned_flights import with_departures

_USUAL_HISTORY_DAYS = 56
_ORIGINS_PER_PROCESS = 3  # fewer would not repay its start


def run_backtest(options: BacktestOptions) -> Backtest:
    """Score the total of all checkpoints, by the hour and at the counts' own interval."""
    inputs = open_inputs(options, options.special_days)
    if (counts := inputs.any_counts) is None:
        raise InputError("A backtest needs counts to score against. Add them with --counts.")
    schedule = inputs.schedule(counts.first_day)
    passage = None if inputs.counts else Passage.of(inputs.terminal, next(iter(inputs.other_counts)))
    counts, prior = with_departures(counts, schedule, passage), passage.prior if passage else USUAL_PRIOR
    flights = flights_to_fit(schedule, inputs.terminal, counts.first_day, counts.last_day, passage)
    unscored = [name for name in inputs.other_counts if not passage or name != passage.process]
    calendar, whole = calendar_for(inputs, counts, schedule), beside_flights(counts, flights)
    actual, steps = whole.slots.copy(), steps_in_hour(counts.interval_min)
    scheduled = set(flights["departure"].dt.date().unique())
    actual[[counts.first_day + day * DAY not in scheduled for day in range(len(actual))]] = np.nan

    # A long file is scored from the same day whatever the history, so that histories can be compared.
    is_long = len(actual) * 2 // 3 >= _USUAL_HISTORY_DAYS
    first = (
        max(_USUAL_HISTORY_DAYS, options.history or 1)
        if is_long
        else options.history or max(len(actual) * 2 // 3, 1)
    )
    history, days = options.history or first, min(options.days, len(actual) - first)
    origins = []
    for day in range(first, len(actual) - days + 1, options.every) if days > 0 else ():
        date = counts.first_day + day * DAY
        past = counts.between(midnight(date - history * DAY), midnight(date))
        if past.readings["value"].sum() and np.nansum(actual[day : day + days]):
            known = _as_known(flights, date, history, days)
            origins.append(Origin(date, known, past, calendar, actual[day : day + days], steps, prior))
    if not origins:
        raise InputError(
            f"{counts.name} runs from {counts.first_day} to {counts.last_day}. "
            f"After {counted(first, 'day')} to learn from, "
            "no day has both flights and counts to score. Give files that cover the same, longer period."
        )

    with threadpool_limits(1):
        done = parallel_map(
            forecast_from, origins, options.workers, processes=len(origins) // _ORIGINS_PER_PROCESS
        )
        done = list(with_progress(done, total=len(origins), label="Backtesting"))
    forecasts, intervals = pl.concat(each.hours for each in done), pl.concat(each.intervals for each in done)
    scores, interval_scores = score(forecasts), score(intervals).rename({"hours": "intervals"})
    summary = {
        "airport": schedule.airport,
        "terminal": inputs.terminal.name,
        "origins": len(origins),
        "history_days": history,
        "days": days,
        "every_days": options.every,
        "scores": scores.rows_by_key("method", named=True, unique=True),
        "interval_min": 60 // steps,
        "interval_scores": interval_scores.rows_by_key("method", named=True, unique=True),
        "country": calendar.country,
        "process": passage.process if passage else None,
        "direction": passage.direction if passage else "departure",
        "notes": describe_counts(whole)
        + [f"Not scored: {listed(unscored)}. Give each a file of its own."] * bool(unscored)
        + ["Arrivals' delays count as known, as far as the schedule gives them."]
        * bool(passage and passage.direction == "arrival"),
        "seed": options.seed,
        "assumptions": {
            "Protocol": _protocol(len(origins), history, days, options.every),
            "Inputs": [*schedule.notes, counts.note, *describe_calendar(calendar)],
        },
    }
    return Backtest(
        scores=scores,
        forecasts=forecasts,
        interval_scores=interval_scores,
        intervals=intervals,
        curve=done[-1].curve,
        summary=summary,
        inputs=options.files,
    )


def _as_known(flights: pl.DataFrame, date: dt.date, history: int, days: int) -> pl.DataFrame:
    """Nobody knew of later cancellations."""
    near = flights.filter(pl.col("departure").dt.date().is_between(date - history * DAY, date + days * DAY))
    return near.with_columns(pl.col("cancelled") & (pl.col("departure") < midnight(date)))


def _protocol(origins: int, history: int, days: int, every: int) -> list[str]:
    return [
        f"From each of {counted(origins, 'midnight')}, {counted(every, 'day')} apart, "
        "every method learns from the "
        f"{counted(history, 'day')} before and forecasts the {counted(days, 'day')} after.",
        "None knows of later counts, cancellations or delays. "
        "The same-day update alone sees the counts up to "
        "two hours before an hour ends.",
        "The total of all checkpoints is scored, by the hour and at any finer interval of the counts, "
        "except where any is unknown or the schedule has no flights that day.",
        "WAPE is the sum of the errors over the sum of the counts. MAPE and coverage are for busy times: "
        "from 05:00 "
        "to 19:59, with at least 50 passengers.",
    ]
