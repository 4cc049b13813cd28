"""Sensors that count devices: they see a share of a zone's passengers, blurred in time, and a background.

The background is staff, arrivals and fixed devices. It and the share change smoothly with the time of day.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wayworks.terminal.engine import Day
from wayworks.terminal.engine.day import minute_of_day
from wayworks.terminal.learning.observed_days import ObservedDay

BLURS_MIN = (0, 10, 20, 30)  # devices stay listed for a while, and flights do not board like clockwork

_KNOTS = 24  # in a day
_STEPS = np.roll(np.eye(_KNOTS), 1, axis=0) - np.eye(_KNOTS)
_SHARE_STEP, _BACKGROUND_STEP = 0.125, 0.1  # the usual change between knots, in the zone's mean counts
_HOURS_ERROR = 0.12  # of the counts, relative to the zone's mean
_FEW = 20  # devices: differences count in proportion only well above this
_LEAST_PART = 0.1  # of a zone's devices: where passengers have fewer, the counts say nothing of them


@dataclass(frozen=True)
class Sensors:
    """Those of every zone. Both arrays are NaN for a zone that has none."""

    shares: np.ndarray  # [knot, zone]: devices for each passenger
    backgrounds: np.ndarray  # [knot, zone]: devices
    blur_min: float
    misfit: float  # the sum of squares that is left, with the priors'

    @classmethod
    def fit(cls, observed_days: Sequence[ObservedDay], people: Sequence[np.ndarray], blur_min: float) -> Self:
        """To some days' devices and their simulated `people`, by least squares that keeps all positive."""
        from scipy.optimize import nnls

        days = [each.day for each in observed_days]
        knots = np.vstack([knot_weights(minute_of_day(day.times)) for day in days])
        present = np.vstack([_blurred(own, day, blur_min) for own, day in zip(people, days, strict=True)])
        devices = np.vstack([each.occupancy for each in observed_days])
        found, misfit = np.full((2 * _KNOTS, devices.shape[1]), np.nan), 0.0
        for zone in np.flatnonzero(~np.isnan(devices).all(axis=0)):
            seen = ~np.isnan(devices[:, zone])
            counts, passengers = devices[seen, zone], present[seen, zone]
            usual, crowd = counts.mean() + _FEW, passengers.mean() + 1
            errors = _HOURS_ERROR * np.sqrt(3600 / days[0].interval_s * (counts + _FEW) * usual)
            terms = np.hstack([knots[seen] * (passengers / crowd)[:, None], knots[seen]])
            prior = np.kron(np.diag([1 / _SHARE_STEP, 1 / _BACKGROUND_STEP]), _STEPS) / usual
            values, left = nnls(
                np.vstack([terms / errors[:, None], prior]), np.append(counts / errors, np.zeros(len(prior)))
            )
            found[:, zone], misfit = values / np.repeat([crowd, 1], _KNOTS), misfit + left**2
        return cls(found[:_KNOTS], found[_KNOTS:], blur_min, misfit)

    @classmethod
    def best(cls, observed_days: Sequence[ObservedDay], people: Sequence[np.ndarray]) -> Self:
        """With the blur that fits best."""
        return min((cls.fit(observed_days, people, blur) for blur in BLURS_MIN), key=lambda each: each.misfit)

    def count(self, people: np.ndarray, day: Day) -> np.ndarray:
        """[interval, zone]: the devices that they would count among these passengers."""
        knots = knot_weights(minute_of_day(day.times))
        return knots @ self.shares * _blurred(people, day, self.blur_min) + knots @ self.backgrounds

    def as_people(self, observed_day: ObservedDay, people: np.ndarray) -> ObservedDay:
        """The day with its devices turned into passengers, by what they say beyond the simulated `people`."""
        shares = knot_weights(minute_of_day(observed_day.day.times)) @ self.shares
        expected = self.count(people, observed_day.day)
        telling = shares * people.mean(axis=0) > _LEAST_PART * expected.mean(axis=0)
        beyond = (observed_day.occupancy - expected) / np.where(telling, shares, np.nan)
        return replace(observed_day, occupancy=np.maximum(people + beyond, 0))


def knot_weights(minutes: np.ndarray) -> np.ndarray:
    """[time, knot]: for linear interpolation round the clock."""
    apart = (minutes[:, None] * _KNOTS / 1440 - np.arange(_KNOTS) + _KNOTS / 2) % _KNOTS - _KNOTS / 2
    return np.maximum(1 - np.abs(apart), 0)


def smoothed(cells: np.ndarray, intervals: float) -> np.ndarray:
    """[..., interval, zone], under a Gaussian window."""
    steps = np.arange(cells.shape[-2])
    window = np.exp(-0.5 * ((steps[:, None] - steps) / intervals) ** 2)
    return np.where(window > 1e-4, window, 0) / window.sum(axis=1, keepdims=True) @ cells


def _blurred(people: np.ndarray, day: Day, blur_min: float) -> np.ndarray:
    return smoothed(people, 60 * blur_min / day.interval_s) if blur_min else people
