"""A fit's view of the days ahead: hourly passengers, their band, and random days that have its errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from wayworks.terminal.calibration.fit import Fit
from wayworks.terminal.calibration.kalman import Counted, DayState, advance, transition
from wayworks.terminal.calibration.profile import by_step, scaled, shaped
from wayworks.terminal.observations.counts import HOUR_SLOTS


@dataclass(frozen=True)
class Outlook:
    """Passengers in each hour are lognormal. Its days start with the last of the fit's history."""

    expected: np.ndarray  # [day, hour]
    spread: np.ndarray  # the standard deviation of the logarithm

    @classmethod
    def of(cls, fit: Fit, expected: np.ndarray, variance: np.ndarray) -> Self:
        """A special day's band is never narrowed, since ordinary days say nothing of it."""
        kinds = fit.design.kinds[len(fit.history.slots) - 1 :][: len(expected)]
        scale = np.maximum(fit.band_scale, [[kind.special is not None] for kind in kinds])
        return cls(expected, np.sqrt(np.log1p(scale**2 * np.maximum(variance, 0))))

    def factors(self, scores: float | np.ndarray) -> np.ndarray:
        """Passengers over their expected number, so many standard deviations out."""
        return np.exp(self.spread * scores - self.spread**2 / 2)

    def quantile(self, share: float) -> np.ndarray:
        return self.expected * self.factors(ndtri(share))


def look_ahead(fit: Fit) -> Outlook:
    """From the counts in the fit alone."""
    expected, variance = np.array([(day.expected(), day.variance()) for day in _days_ahead(fit)]).swapaxes(
        0, 1
    )
    return Outlook.of(fit, expected, variance)


def look_hours_ahead(fit: Fit, later: np.ndarray, lead_h: int) -> Outlook:
    """Each hour as it looks `lead_h` hours before it ends, as the `later` counts, [day, hour], come in."""
    expected, variance, today = np.zeros(later.shape), np.zeros(later.shape), fit.today
    for day, counts in enumerate(later):
        if day:
            today = DayState.of(
                fit.design,
                len(fit.history.slots) - 1 + day,
                _seen(today, later[day - 1], 24).state.predict(fit.design),
                fit.noise_scale,
            )
        for hour in range(24):
            now = _seen(today, counts, hour + 1 - lead_h)
            expected[day, hour], variance[day, hour] = now.expected()[hour], now.variance()[hour]
    return Outlook.of(fit, expected, variance)


def look_by_interval(fit: Fit, hourly: Outlook) -> Outlook:
    """The same days, with a column for each of the counts' own intervals."""
    first, steps = len(fit.history.slots) - 1, fit.profile.steps
    flow = by_step(fine_flow(fit, hourly.expected, slice(first, first + len(hourly.expected))), steps)
    variance = np.repeat(np.expm1(hourly.spread**2), steps, axis=1) + fit.profile.variance(flow)
    return Outlook(flow, np.sqrt(np.log1p(variance)))


def fine_flow(fit: Fit, hourly: np.ndarray, days: slice) -> np.ndarray:
    """[day, slot]: the flow of some of the fit's days. Where there are counts, it follows from them."""
    steps, counted = fit.profile.steps, fit.history.estimated[days]
    shape = shaped(fit.curve, fit.departures.grid()[days], hourly, HOUR_SLOTS) + 1e-12
    flow = scaled(shape * np.repeat(fit.profile.pattern, HOUR_SLOTS // steps), hourly)
    seen = scaled(flow[: len(counted)] + 1e-9, by_step(counted, steps))
    flow[: len(counted)] = np.where(np.isnan(seen), flow[: len(counted)], seen)
    return flow


def draw_factors(fit: Fit, outlook: Outlook, *, runs: int, seed: int) -> np.ndarray:
    """[run, day, hour]: passengers over their expected number, with the errors' correlation in time.

    Runs come in opposite pairs, and average exactly 1, so that few runs give the forecast itself.
    """
    random, (kept, renewed) = np.random.default_rng(seed), transition(fit.design)

    def normal(covariance: np.ndarray) -> np.ndarray:
        root = np.linalg.cholesky(covariance + 1e-7 * np.diag(np.diag(covariance) + 1))
        return random.standard_normal(((runs + 1) // 2, len(root))) @ root.T

    errors, scores = normal(fit.today.joint.covariance), []
    for day, today in enumerate(_days_ahead(fit)):
        if day:
            lasting = advance(errors[:, :-24], kept) + renewed * random.standard_normal(
                (len(errors), len(kept))
            )
            errors = np.hstack([lasting, normal(today.joint.covariance[-24:, -24:])])
        scores.append(errors @ today.features.T / np.sqrt(np.maximum(today.variance(), 1e-4)))
    half = np.stack(scores, axis=1)
    factors = outlook.factors(np.concatenate([half, -half])[:runs])
    return (factors / factors.mean(axis=0)).astype(np.float32)


def _days_ahead(fit: Fit) -> Iterator[DayState]:
    today = fit.today
    yield today
    for day in range(len(fit.history.slots), fit.departures.days):
        today = DayState.of(fit.design, day, today.state.predict(fit.design), fit.noise_scale)
        yield today


def _seen(today: DayState, counts: np.ndarray, hours: int) -> DayState:
    """After the first so many hours' counts."""
    known = ~np.isnan(counts) & (np.arange(24) < hours)
    return (
        today.update(today.innovation(Counted(np.nan_to_num(counts), 1.0 * known))) if known.any() else today
    )
