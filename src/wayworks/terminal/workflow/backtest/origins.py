"""Every method's forecast from one origin."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.terminal.calibration import (
    Calendar,
    Curve,
    Outlook,
    fit_counts,
    look_ahead,
    look_by_interval,
    look_hours_ahead,
)
from wayworks.terminal.calibration.baselines import BASELINES, Known, by_interval
from wayworks.terminal.calibration.curve import ShowUpPrior
from wayworks.terminal.calibration.profile import by_step
from wayworks.terminal.metrics.scores import OURS, SAME_DAY
from wayworks.terminal.observations import Counts

_LEAD_H = 2


@dataclass(frozen=True)
class Origin:
    """One forecast to make. Only the same-day updates and the scores see `later`."""

    date: dt.date
    flights: pl.DataFrame
    history: Counts
    calendar: Calendar
    later: np.ndarray  # [day, slot]: the counts of the days to forecast
    steps: int  # the latest counts' intervals in an hour
    prior: ShowUpPrior


@dataclass(frozen=True)
class Forecasts:
    """Every method's rows for one origin, and the fitted curve."""

    hours: pl.DataFrame
    intervals: pl.DataFrame  # at the counts' own interval, if that is under an hour
    curve: Curve


def forecast_from(origin: Origin) -> Forecasts:
    """Fit the history, and run the other methods on it."""
    date, days = origin.date, len(origin.later)
    fit = fit_counts(
        origin.flights,
        origin.history,
        origin.calendar,
        as_of=midnight(date),
        since=date,
        until=date + (days - 1) * DAY,
        prior=origin.prior,
    )

    def known(steps: int) -> Known:
        past = by_step(fit.history.estimated[:-1], steps)
        counts = np.vstack([past, np.full((days, 24 * steps), np.nan)])
        return Known(counts, fit.departures.grid(), fit.design.kinds, len(past))

    ahead, steps = look_ahead(fit), fit.profile.steps
    methods = {
        OURS: ahead,
        **{name: baseline(known(1)) for name, baseline in BASELINES.items()},
        SAME_DAY: look_hours_ahead(fit, by_step(origin.later, 1).round(3), _LEAD_H),
    }
    hours = _rows(origin, methods, 1)
    if steps == 1 or steps != origin.steps:
        return Forecasts(hours, hours.clear(), fit.curve)
    finer = {OURS: look_by_interval(fit, ahead), **by_interval(known(steps))}
    return Forecasts(hours, _rows(origin, finer, steps), fit.curve)


def _rows(origin: Origin, methods: Mapping[str, Outlook | np.ndarray], steps: int) -> pl.DataFrame:
    last = origin.date + len(origin.later) * DAY
    times = pl.datetime_range(origin.date, last, f"{60 // steps}m", closed="left", eager=True)
    common, actual = {"origin": origin.date, "time": times}, by_step(origin.later, steps).round(3).ravel()
    return pl.concat(
        pl.DataFrame({**common, "method": name, **_columns(forecast), "actual": actual}, nan_to_null=True)
        for name, forecast in methods.items()
    )


def _columns(forecast: Outlook | np.ndarray) -> dict[str, np.ndarray]:
    if isinstance(forecast, Outlook):
        values = forecast.expected, forecast.quantile(0.1), forecast.quantile(0.9)
    else:
        values = forecast, np.nan * forecast, np.nan * forecast
    return {
        name: each.ravel().round(1) for name, each in zip(("forecast", "p10", "p90"), values, strict=True)
    }
