"""The forecasts that planners already have. Each gives [day, hour] for the days after its history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from wayworks.terminal.calibration.calendar import DayKind
from wayworks.terminal.calibration.curve import LOAD_HOURS, Curve
from wayworks.terminal.observations.counts import DAY_SLOTS

# Lognormal fits to TSA's planning curves (PGDS v7) for domestic flights: in the morning peak, and after it.
PLANNING_CURVE = Curve(
    medians_min=np.array([91, 91, 108, 108, 108]),
    spreads=np.array([0.33, 0.33, 0.39, 0.39, 0.39]),
    loads=np.ones(len(LOAD_HOURS)),
    gains=np.ones(24),
    habit=np.zeros(24),
    usual_load=1,
)


@dataclass(frozen=True)
class Known:
    """What is known at an origin. All fields cover the history and the days to forecast."""

    counts: np.ndarray  # [day, hour or part of one], NaN where unknown, as it is from the origin on
    loads: np.ndarray  # as `Departures.grid`
    kinds: Sequence[DayKind]
    origin: int


def last_week(known: Known) -> np.ndarray:
    """The latest count on the same weekday and hour."""
    return _same_weekdays(known, weeks=1)


def four_week_mean(known: Known) -> np.ndarray:
    """The mean of the latest four."""
    return _same_weekdays(known, weeks=4)


def planning_curve(known: Known) -> np.ndarray:
    """Seats spread by the planning curve, and scaled to the last two weeks' counts."""
    flow = known.loads @ PLANNING_CURVE.kernel(known.counts.shape[1] // 24)
    days = np.flatnonzero(np.nansum(known.counts, axis=1))[-14:]
    counts = known.counts[days]
    return flow[known.origin :] * np.nansum(counts) / max(flow[days][~np.isnan(counts)].sum(), 1)


def gradient_boosting(known: Known) -> np.ndarray:
    """Trees on the seats of the next five hours, on earlier weeks' counts and on the calendar."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    days = len(known.counts)
    half_hours = known.loads.reshape(days, -1, 6).sum(axis=2)
    seats = [half_hours[:, ahead : ahead + 48 : 2] for ahead in range(10)]
    soon, daily = np.sum(seats[1:6], axis=0), known.loads[:, :DAY_SLOTS].sum(axis=1, keepdims=True) + 1
    lead = 7 * -(-(days - known.origin) // 7)  # whole weeks, so that every lag is known at the origin
    weeks = [_earlier(known.counts, lead + 7 * week) for week in range(4)]
    calendar = np.array(
        [
            (kind.weekday, kind.plays, -1 if kind.phase is None else kind.phase, day)
            for day, kind in enumerate(known.kinds)
        ]
    )
    columns = [
        *seats,
        soon,
        daily,
        *weeks[:2],
        _mean(weeks),
        _mean([_earlier(known.counts, lead + day) for day in range(7)]),
        _earlier(soon, lead),
        weeks[0].sum(axis=1, keepdims=True),
        np.arange(24),
        *calendar.T[..., None],
    ]
    seen = ~np.isnan(known.counts)
    features = np.stack(
        [each for each in np.broadcast_arrays(*columns) if not np.isnan(each[seen]).all()], axis=2
    )
    weights = daily * 0.5 ** ((known.origin - np.arange(days)) / 28)[:, None] * np.ones(24)
    trees = HistGradientBoostingRegressor(
        loss="poisson",
        learning_rate=0.05,
        max_iter=250,
        max_leaf_nodes=15,
        min_samples_leaf=8,
        max_features=0.4,
        max_bins=63,
        early_stopping=False,  # pyright: ignore[reportArgumentType]
        random_state=0,
    )
    with threadpool_limits(1, "openmp"):  # a limit for this thread: origins run side by side
        trees.fit(features[seen], (known.counts / daily)[seen], sample_weight=weights[seen])
        per_load = trees.predict(features[known.origin :].reshape(-1, features.shape[2]))
    return per_load.reshape(-1, 24) * daily[known.origin :]


BASELINES: dict[str, Callable[[Known], np.ndarray]] = {
    "gradient boosting": gradient_boosting,
    "four-week mean": four_week_mean,
    "last week": last_week,
    "planning curve": planning_curve,
}


def by_interval(known: Known) -> dict[str, np.ndarray]:
    """The methods that work on finer counts, which `known` then has."""
    return {name: BASELINES[name](known) for name in ("four-week mean", "last week", "planning curve")}


def _same_weekdays(known: Known, weeks: int) -> np.ndarray:
    """Where no such day has a count, the mean of all days at that hour."""
    forecast = []
    for day in range(known.origin, len(known.counts)):
        earlier = known.counts[day::-7]
        among_latest = np.cumsum(~np.isnan(earlier), axis=0) <= weeks
        forecast.append(_mean(np.where(among_latest, earlier, np.nan)))
    return np.where(np.isnan(forecast), np.nan_to_num(_mean(known.counts)), forecast)


def _earlier(values: np.ndarray, days: int) -> np.ndarray:
    return np.vstack([np.full((days, 24), np.nan), values])[: len(values)]


def _mean(values: np.ndarray | list[np.ndarray]) -> np.ndarray:
    """Over the first axis, of the values that are known."""
    count = (~np.isnan(values)).sum(axis=0)
    return np.nansum(values, axis=0) / np.where(count, count, np.nan)
