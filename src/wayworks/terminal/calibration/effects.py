"""The second stage's terms: how a day's flow differs from the curve's, in logarithms.

Each term is some features of the day's hours. Their coefficients are random, and fade with age.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wayworks.terminal.calibration.calendar import AFTER, BEFORE, Calendar, DayKind
from wayworks.terminal.calibration.curve import Curve
from wayworks.terminal.calibration.departures import Departures

# Each term's standard deviation, and its days of memory. The level is first, and its trend second.
TERMS = {
    "level": (0.12, 230),
    "trend": (0.003, 45),
    "recent level": (0.04, 8),
    "day": (0.032, 1),
    "weekday": (0.11, 220),
    "weekday and time": (0.09, 200),
    "weekday and hour": (0.028, 70),
    "hour": (0.04, 60),
    "time": (0.06, 120),
    "earliness": (0.15, 120),
    "carrier": (0.24, 220),
    "destination": (0.65, 220),
    "phase of holiday": (0.035, 1000),
    "same holiday": (0.06, 2000),
    "same special day": (0.2, 2000),
}
_PLAYED_SHARE = 0.35  # how far a day near a holiday takes on the pattern of the weekday that it plays
_HOLIDAY_RUSH = 0.045  # the usual rise just before and after one
_MOST_GROUPS = {"carrier": 20, "destination": 100}
_MOST_NAMES = 120


@dataclass(frozen=True)
class Design:
    """Some consecutive days, as the second stage sees them."""

    flow: np.ndarray  # [day, hour]: the curve's passengers, with the usual rush around holidays
    features: np.ndarray  # [day, hour, coefficient]
    earliness: np.ndarray  # [day, hour]: the relative change in flow as everyone comes earlier
    kinds: Sequence[DayKind]
    cancelled: np.ndarray  # [day]: the share of the load
    deviations: np.ndarray  # [coefficient]
    memories: np.ndarray


def design(departures: Departures, curve: Curve, calendar: Calendar, volatility: float = 1) -> Design:
    """The features of every day. They depend on flights and dates, and on counts only through the curve.

    Full flights have little room for a holiday rush, so that shrinks where the `volatility` is low.
    """
    loads, kernel = departures.grid(), curve.kernel()
    flow = curve.flow(loads)
    scale = flow + 0.3 * flow.mean()
    earlier = replace(curve, medians_min=curve.medians_min * np.exp(0.1))
    earliness = 10 * (earlier.flow(loads) - flow) / scale
    kinds = [calendar.kind(date) for date in departures.dates]
    own, played = (np.eye(7)[[getattr(kind, field) for kind in kinds]] for field in ("weekday", "plays"))
    weekdays = (own + _PLAYED_SHARE * (played - own))[:, None]
    times, hours, constant = _smooth_times(3.6), np.eye(24), np.ones((1, 1, 1))
    terms = {
        "level": constant,
        "trend": 0 * constant,  # it acts through the level
        "recent level": constant,
        "day": constant,
        "weekday": weekdays,
        "weekday and time": _crossed(weekdays, times),
        "weekday and hour": _crossed(own[:, None], hours),
        "hour": hours,
        "time": _smooth_times(2.25),
        "earliness": earliness[..., None] * times,
        **{column: _group_flows(departures, kernel, column) / scale[..., None] for column in _MOST_GROUPS},
        "phase of holiday": _recurring([kind.phase for kind in kinds], least=1),
        "same holiday": _recurring([kind.holiday for kind in kinds]),
        "same special day": _recurring([kind.special for kind in kinds]),
    }
    sizes = [terms[name].shape[-1] for name in TERMS]
    features = [
        np.broadcast_to(terms[name], (*flow.shape, size)) for name, size in zip(TERMS, sizes, strict=True)
    ]
    deviations, memories = np.array(list(TERMS.values())).repeat(sizes, axis=0).T
    room = np.interp(volatility, (0, 0.4, 0.6), (0, 0.4, 1))
    rush = np.exp([room * _HOLIDAY_RUSH * (kind.phase in (BEFORE, AFTER)) for kind in kinds])
    cancelled = departures.grid(pl.col("cancelled")).sum(axis=1) / np.maximum(loads.sum(axis=1), 1e-9)
    return Design(
        flow * rush[:, None],
        np.concatenate(features, axis=2, dtype=np.float32),
        earliness,
        kinds,
        cancelled,
        deviations,
        memories,
    )


def _smooth_times(step_h: float) -> np.ndarray:
    """[hour, bump]: overlapping bumps across the working day, with a variance of 1 at every hour."""
    apart = np.clip(np.arange(24), 4, 22)[:, None] - np.arange(4, 22.1, step_h)
    bumps = np.exp(-0.5 * (apart / (0.65 * step_h)) ** 2)
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _crossed(by_day: np.ndarray, by_hour: np.ndarray) -> np.ndarray:
    return (by_day[..., None] * by_hour[:, None]).reshape(len(by_day), 24, -1)


def _group_flows(departures: Departures, kernel: np.ndarray, column: str) -> np.ndarray:
    """[day, hour, group]: the flow for each of the commonest carriers or destinations."""
    groups = Counter(departures.flights[column].drop_nulls().sort()).most_common(_MOST_GROUPS[column])
    flows = np.zeros((departures.days, 24, len(groups)))
    for number, (name, _) in enumerate(groups):
        flows[..., number] = departures.grid(pl.col(column) == name) @ kernel
    return flows


def _recurring(names: Sequence[str | int | None], least: int = 2) -> np.ndarray:
    """[day, 1, name]: a feature for each name that several days have, the latest first."""
    counts = Counter(name for name in reversed(names) if name is not None)
    kept = [name for name, count in counts.items() if count >= least][:_MOST_NAMES]
    return np.array([[[name == each for each in kept]] for name in names], float)
