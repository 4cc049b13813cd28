"""The flow within the hour: the schedule's shape, and how counts finer than an hour differ from it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from wayworks.terminal.calibration.curve import Curve
from wayworks.terminal.observations.counts import HOUR_SLOTS, SLOT_MIN, by_hour

PARTY_DISPERSION = 2.0  # a count's variance over its mean, from people coming in parties

_LASTING_SHARE = 0.3  # of the variance within the hour, what comes back every day unless the counts say more
_PRIOR_PAIRS = 150  # that share counts as much as this many pairs of counts at one time
_CLEAR_ERRORS = 3  # standard errors, beyond which a time's own excess is kept, as when a train comes in
_BURST_MIN = 15  # how long a burst lasts
_SLOTS_APART = np.abs(np.arange(HOUR_SLOTS)[:, None] - np.arange(HOUR_SLOTS))


@dataclass(frozen=True)
class FineCounts:
    """Some days' counts, at their own interval."""

    steps: int  # in an hour
    loads: np.ndarray  # as `Departures.grid`
    people: np.ndarray  # [day, step]: NaN in hours that are unknown, or were counted only as a whole
    hourly: np.ndarray  # [day, hour]: unknown ones follow the flights, as a zero would bend their neighbours

    @classmethod
    def of(cls, slots: np.ndarray, loads: np.ndarray, flow: np.ndarray, interval_min: int) -> Self:
        """`flow` is what the flights would bring in each hour, at any level."""
        steps, hourly = steps_in_hour(interval_min), by_hour(slots)
        is_fine = np.repeat(np.ptp(slots.reshape(-1, 24, HOUR_SLOTS), axis=2) > 1e-3, steps, axis=1)
        known = ~np.isnan(hourly)
        level = (np.nansum(hourly, axis=1) + 1) / ((flow * known).sum(axis=1) + 1)
        people = np.where(is_fine & (steps > 1), by_step(slots, steps), np.nan)
        return cls(steps, loads, people, np.where(known, hourly, level[:, None] * flow))

    @property
    def seen(self) -> np.ndarray:
        return ~np.isnan(self.people)

    def expected(self, curve: Curve) -> np.ndarray:
        """[day, step]: each hour's count, shared out as the curve would have it."""
        return shaped(curve, self.loads, self.hourly, self.steps)


@dataclass(frozen=True)
class Profile:
    """What the hours' totals and the schedule leave open. With hourly counts, it is nothing."""

    steps: int  # the counts' intervals in an hour
    pattern: np.ndarray  # [step of the day]: the factor that comes back every day
    burstiness: float  # an interval's relative error, beyond that of its hour and the chance of parties

    @property
    def bursts(self) -> np.ndarray | None:
        """[slot, slot]: it turns normal draws into an hour's relative errors, which add up to nothing."""
        if not self.burstiness:
            return None
        root = np.linalg.cholesky(np.exp(-SLOT_MIN * _SLOTS_APART / _BURST_MIN))
        root -= root.mean(axis=0)
        intervals = root.reshape(self.steps, -1, HOUR_SLOTS).mean(axis=1)
        return root * self.burstiness / np.sqrt((intervals**2).sum(axis=1).mean())

    def variance(self, flow: np.ndarray) -> np.ndarray:
        """What an interval with this flow has beyond its hour's relative variance."""
        return self.burstiness**2 + PARTY_DISPERSION * (1 - 1 / self.steps) / np.maximum(flow, 1)


def steps_in_hour(interval_min: int) -> int:
    """The fewest equal parts, each of whole slots, that are no longer than the counts' interval."""
    return next((steps for steps in (1, 2, 3, 4, 6) if 60 // steps <= interval_min), HOUR_SLOTS)


def by_step(slots: np.ndarray, steps: int) -> np.ndarray:
    """Add up [day, slot] into so many steps an hour."""
    return slots.reshape(len(slots), 24 * steps, HOUR_SLOTS // steps).sum(axis=2)


def scaled(shape: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """[day, step]: a shape with the given totals, of which a day has fewer than steps."""
    parts = shape.reshape(*totals.shape, shape.shape[1] // totals.shape[1])
    return (parts * (totals / parts.sum(axis=2))[..., None]).reshape(shape.shape)


def shaped(curve: Curve, loads: np.ndarray, hourly: np.ndarray, steps: int) -> np.ndarray:
    """The schedule's shape, bent until it has the hourly totals, so that there is no step between hours."""
    flow = loads @ replace(curve, gains=np.ones(24)).kernel(steps) + curve.habit.clip(1e-6).mean() / steps
    middles = steps * np.arange(hourly.size) + (steps - 1) / 2
    for _ in range(4):
        ratios = (hourly + 1e-6) / flow.reshape(*hourly.shape, steps).sum(axis=2)
        flow *= np.interp(np.arange(flow.size), middles, ratios.ravel()).reshape(flow.shape)
    return scaled(flow, hourly)


def fit_profile(counts: FineCounts, curve: Curve) -> Profile:
    """Each time's mean excess is shrunk by what chance explains, so one day teaches only a little."""
    if not counts.seen.any():
        return Profile(counts.steps, np.ones(24 * counts.steps), 0)
    expected = counts.expected(curve) * counts.seen
    excess = np.nan_to_num(counts.people) - expected
    busy = expected >= expected[counts.seen].mean() / 2

    def burstiness(errors: np.ndarray) -> float:
        return _burstiness(errors[busy], expected[busy], counts.steps)

    variance = Profile(counts.steps, np.ones(0), burstiness(excess)).variance(expected) * expected**2 + 1e-9
    days, lasting = np.maximum(counts.seen.sum(axis=0), 1), _lasting_share(excess / np.sqrt(variance), busy)
    total = excess.sum(axis=0)
    kept = np.maximum(
        days * lasting / (1 + (days - 1) * lasting),
        1 - _CLEAR_ERRORS**2 * variance.sum(axis=0) / (total**2 + 1e-9),
    )
    pattern = 1 + kept * total / (expected.sum(axis=0) + 1)
    held_out = (excess - (pattern - 1) * expected) / (1 - np.minimum(kept / days, 0.5))
    return Profile(counts.steps, pattern.clip(1e-3), burstiness(held_out))


def _burstiness(errors: np.ndarray, expected: np.ndarray, steps: int) -> float:
    """The least with which four errors in five are within an 80% band."""
    beyond = (errors / ndtri(0.9)) ** 2 - PARTY_DISPERSION * (1 - 1 / steps) * expected
    return float(np.sqrt(np.quantile(beyond / expected**2, 0.8).clip(0, 1)))


def _lasting_share(scores: np.ndarray, busy: np.ndarray) -> float:
    """The correlation between different days' errors at one time, drawn towards the usual one."""
    scores, days = scores.clip(-_CLEAR_ERRORS, _CLEAR_ERRORS) * busy, busy.sum(axis=0)
    products, pairs = (scores.sum(axis=0) ** 2 - (scores**2).sum(axis=0)).sum(), (days * (days - 1)).sum()
    found = products / max(pairs, 1) / ((scores[busy] ** 2).mean() + 1e-9)
    weight = pairs / (pairs + _PRIOR_PAIRS)
    return float(np.clip(_LASTING_SHARE + weight * (found - _LASTING_SHARE), 0.01, 0.99))
