"""Every method's forecast from one origin."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.terminal.calibration import Calendar, Curve, Outlook, fit_counts, look_ahead, look_hours_ahead
from wayworks.terminal.calibration.baselines import BASELINES, Known
from wayworks.terminal.metrics.scores import OURS, SAME_DAY
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import by_hour

_LEAD_H = 2


@dataclass(frozen=True)
class Origin:
    """One forecast to make. Only the same-day updates and the scores see `later`."""

    date: dt.date
    flights: pl.DataFrame
    history: Counts
    calendar: Calendar
    later: np.ndarray  # [day, hour]: the counts of the days to forecast


def forecast_from(origin: Origin) -> tuple[pl.DataFrame, Curve]:
    """Every method's rows for one origin, and the fitted curve."""
    date, days = origin.date, len(origin.later)
    fit = fit_counts(
        origin.flights,
        origin.history,
        origin.calendar,
        as_of=midnight(date),
        since=date,
        until=date + (days - 1) * DAY,
    )
    past = by_hour(fit.history.estimated[:-1])
    known = Known(
        np.vstack([past, np.full((days, 24), np.nan)]), fit.departures.grid(), fit.design.kinds, len(past)
    )
    methods = {
        OURS: look_ahead(fit),
        **{name: baseline(known) for name, baseline in BASELINES.items()},
        SAME_DAY: look_hours_ahead(fit, origin.later, _LEAD_H),
    }
    times = pl.datetime_range(date, date + days * DAY, "1h", closed="left", eager=True)
    common = {"origin": date, "time": times}
    tables = [
        pl.DataFrame(
            {**common, "method": name, **_columns(forecast), "actual": origin.later.ravel()}, nan_to_null=True
        )
        for name, forecast in methods.items()
    ]
    return pl.concat(tables), fit.curve


def _columns(forecast: Outlook | np.ndarray) -> dict[str, np.ndarray]:
    if isinstance(forecast, Outlook):
        values = forecast.expected, forecast.quantile(0.1), forecast.quantile(0.9)
    else:
        values = forecast, np.nan * forecast, np.nan * forecast
    return {
        name: each.ravel().round(1) for name, each in zip(("forecast", "p10", "p90"), values, strict=True)
    }
