"""The second stage: a Gaussian process over the days, run as a Kalman filter at a cost linear in them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import block_diag, solve_triangular

from wayworks.terminal.calibration.effects import Design
from wayworks.terminal.calibration.noise import POISSON_MULTIPLE, day_noise

LEVEL, TREND = 0, 1

_OUTLIER_HOUR = 3.5  # standard deviations, beyond which an hour's weight falls
_OUTLIER_DAY = 2.5
_TELLING_SHARE = 0.15  # of a day's flow: less may only have come early or late
_SHARE_NOISE = 0.2  # the relative error of an uncounted part that is put at its usual share
_SLOW_DAYS = 60
_FADING_DAYS = 7


class Counted(NamedTuple):
    """A day's counts, by hour."""

    passengers: np.ndarray
    coverage: np.ndarray  # the share of the hour's flow that they cover; 0 where it is unknown


@dataclass(frozen=True)
class StateEstimate:
    """A Gaussian over the coefficients."""

    mean: np.ndarray
    covariance: np.ndarray
    days_unseen: int = 0  # since the latest counts

    @classmethod
    def prior(cls, design: Design, level: float) -> Self:
        mean, variances = np.zeros(len(design.deviations)), design.deviations**2
        mean[LEVEL], variances[LEVEL] = level, 0.5
        return cls(mean, np.diag(variances))

    def predict(self, design: Design) -> Self:
        """Far ahead, slow terms keep their mean. They overlap the level, so fading would move the total."""
        kept, renewed = transition(design)
        held = (design.memories >= _SLOW_DAYS) & (self.days_unseen > _FADING_DAYS)
        covariance = advance(advance(self.covariance, kept).T, kept) + np.diag(renewed**2)
        return type(self)(advance(self.mean, np.where(held, 1, kept)), covariance, self.days_unseen + 1)

    def inflated(self, level_variance: float) -> Self:
        covariance = self.covariance.copy()
        covariance[LEVEL, LEVEL] += level_variance
        return replace(self, covariance=covariance)


def transition(design: Design) -> tuple[np.ndarray, np.ndarray]:
    """How much of each coefficient lasts a day, and the deviation of what is new. The level never fades."""
    kept = np.exp(-1 / design.memories)
    renewed = design.deviations * np.sqrt(1 - kept**2)
    kept[LEVEL] = 1
    return kept, renewed


def advance(coefficients: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Move coefficients, which are the last axis, on by a day."""
    moved = coefficients * kept
    moved[..., LEVEL] += coefficients[..., TREND]
    return moved


@dataclass(frozen=True)
class DayState:
    """One day, as a Gaussian over the coefficients and then the noise of its 24 hours."""

    flow: np.ndarray  # [hour]: the curve's
    features: np.ndarray  # [hour, coefficient or noise]
    joint: StateEstimate

    @classmethod
    def of(cls, design: Design, day: int, state: StateEstimate, noise_scale: float) -> Self:
        features = np.hstack([design.features[day], np.eye(24)])
        noise = day_noise(
            design, day, design.flow[day] * np.exp(design.features[day] @ state.mean), noise_scale
        )
        return cls(
            design.flow[day],
            features,
            StateEstimate(
                np.append(state.mean, np.zeros(24)),
                np.asarray(block_diag(state.covariance, noise)),
                state.days_unseen,
            ),
        )

    @property
    def state(self) -> StateEstimate:
        return StateEstimate(self.joint.mean[:-24], self.joint.covariance[:-24, :-24], self.joint.days_unseen)

    def expected(self) -> np.ndarray:
        """[hour]: passengers."""
        lasting, noise = self.features[:, :-24] @ self.joint.mean[:-24], self.joint.mean[-24:]
        whole = self.flow @ noise / self.flow.sum()  # an innovation has the day's total in logarithms
        return self.flow * np.exp(lasting + whole) * np.maximum(1 + noise - whole, 0.01)

    def variance(self) -> np.ndarray:
        """[hour]: of the passengers over their expected number."""
        return ((self.features @ self.joint.covariance) * self.features).sum(axis=1)

    def innovation(self, counted: Counted) -> "Innovation":
        """How the counts differ from this forecast."""
        seen = counted.coverage > 0
        expected, rows, coverage = self.expected()[seen], self.features[seen], counted.coverage[seen]
        cross_covariance = rows @ self.joint.covariance
        unseen = POISSON_MULTIPLE * (1 / coverage - 1) / expected  # the rest of an hour seen in part
        unseen += (_SHARE_NOISE * (1 - coverage)) ** 2
        errors = _relative_errors(counted.passengers[seen] / coverage, expected)
        return Innovation(
            expected, errors, cross_covariance @ rows.T + np.diag(unseen + 1e-9), cross_covariance
        )

    def update(self, innovation: "Innovation") -> Self:
        """Doubt the hours that disagree with all the others, and a day that is far off as a whole.

        Once enough of such a day is seen, the rest of it is taken to be as far off, but not the days after.
        """
        odd_hours = np.maximum((innovation.leave_one_out / _OUTLIER_HOUR) ** 2 - 1, 0) / np.diag(
            innovation.precision
        )
        odd_day = max((innovation.total / _OUTLIER_DAY) ** 2 - innovation.total_variance, 0)
        is_told = innovation.expected.sum() > _TELLING_SHARE * self.expected().sum()
        of_today = np.sqrt(odd_day * is_told) * (np.arange(len(self.joint.mean))[::-1] < 24)
        root = np.linalg.cholesky(innovation.covariance + np.diag(odd_hours) + odd_day)
        gain, scores = (
            solve_triangular(root, each, lower=True)
            for each in (innovation.cross_covariance + of_today[-1] * of_today, innovation.errors)
        )
        covariance = self.joint.covariance - gain.T @ gain
        covariance[-24:, -24:] += of_today[-1] ** 2
        return replace(self, joint=StateEstimate(self.joint.mean + gain.T @ scores, covariance))


@dataclass(frozen=True)
class Innovation:
    """The errors of the hours seen, relative to their expected flow."""

    expected: np.ndarray
    errors: np.ndarray
    covariance: np.ndarray
    cross_covariance: np.ndarray  # their covariance with the coefficients and the noise

    @cached_property
    def precision(self) -> np.ndarray:
        return np.linalg.inv(self.covariance)

    @property
    def scores(self) -> np.ndarray:
        """In standard deviations."""
        return self.errors / np.sqrt(np.diag(self.covariance))

    @property
    def leave_one_out(self) -> np.ndarray:
        """In standard deviations, given the day's other hours."""
        return self.precision @ self.errors / np.sqrt(np.diag(self.precision))

    @property
    def busy(self) -> np.ndarray:
        return self.expected > self.expected.mean() / 2

    @property
    def total(self) -> float:
        """The error of the day's total, in logarithms."""
        return self.expected @ self.errors / self.expected.sum()

    @property
    def total_variance(self) -> float:
        return self.expected @ self.covariance @ self.expected / self.expected.sum() ** 2

    @property
    def direction(self) -> int:
        """1 or -1 for a day far above or below its forecast, and else 0."""
        return int(np.sign(self.total)) * (self.total**2 > _OUTLIER_DAY**2 * self.total_variance)


def _relative_errors(counted: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The day's total in logarithms, and each hour's error beyond that on a scale that allows for zeros."""
    level = (counted.sum() + 10) / (expected.sum() + 10)
    expected = level * expected
    floor = 3.0 * expected.mean() + 1
    return np.log(level) + np.log((counted + floor) / (expected + floor)) * (expected + floor) / expected
