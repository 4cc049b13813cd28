"""What tells the show-up curves better than hourly counts do: finer counts, and scans that name a flight."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import ndtr

from wayworks.terminal.calibration.curve import (
    SHOW_UP_HOURS,
    USUAL_HABIT,
    ShowUpPrior,
    robust_residuals,
    usual_curve_but,
)
from wayworks.terminal.calibration.profile import FineCounts

_LEAST_SCANS = 30  # for one hour of departure
_SCAN_ERROR = 0.01  # however many there are, since no crowd is quite lognormal
_SCANS_AS_ONE = 3  # parties scan together, and a quantile says less than a mean
_CORRELATED_STEPS = 2  # this many neighbours say as much as one
_FULL_DAYS = 7  # a schedule repeats, so more days than this say little more


def from_scans(prior: ShowUpPrior, scans: pl.DataFrame) -> ShowUpPrior:
    """`scans` has each passenger's `time`, and the `departure` of their flight.

    Quantiles are matched for each hour of departure, so that a few who wait for a delayed flight do no harm.
    """
    leaves = pl.col("departure").dt
    early = (pl.col("departure") - pl.col("time")).dt.total_seconds().clip(60).log() - np.log(60)
    hours = (
        scans.group_by(leaves.hour())
        .agg(
            hour=(leaves.hour() + leaves.minute() / 60).mean(),
            median=early.median(),
            spread=((early.quantile(ndtr(1)) - early.quantile(ndtr(-1))) / 2).clip(0.05),
            scans=pl.len(),
        )
        .filter(pl.col("scans") >= _LEAST_SCANS)
        .sort("hour")
    )
    if hours.is_empty():
        return prior
    hour, median, spread, number = (hours[name].to_numpy() for name in ("hour", "median", "spread", "scans"))
    chance = np.sqrt(_SCANS_AS_ONE / number)

    def misfits(values: np.ndarray) -> np.ndarray:
        curve = usual_curve_but(values)
        medians, spreads = (
            np.interp(hour, SHOW_UP_HOURS, knots, period=24) for knots in (curve.medians_min, curve.spreads)
        )
        return np.append(
            (np.log(medians) - median) / np.hypot(spread * chance, _SCAN_ERROR),
            np.log(spreads / spread) / np.hypot(chance, _SCAN_ERROR),
        )

    return _updated(prior, misfits)


def from_fine_counts(prior: ShowUpPrior, counts: FineCounts) -> ShowUpPrior:
    """From the shapes within the hours alone, which leaves their totals to the hourly fit."""
    if not counts.seen.any():
        return prior
    roots, mean_hour = np.sqrt(counts.people[counts.seen] + 1), counts.loads.sum(axis=1).mean() / 24

    def errors(values: np.ndarray) -> np.ndarray:
        habit = np.full(24, USUAL_HABIT * np.exp(values[-1]) * mean_hour)
        curve = replace(usual_curve_but(values[:-1]), habit=habit)
        return np.sqrt(counts.expected(curve)[counts.seen] + 1) - roots

    usual_error = max(float(np.sqrt(np.mean(errors(np.append(prior.mean, 0)) ** 2))), 0.5)
    repeats = _CORRELATED_STEPS * max(counts.seen.any(axis=1).sum() / _FULL_DAYS, 1)
    return _updated(
        prior, lambda values: robust_residuals(errors(values) / usual_error) / np.sqrt(repeats), 1
    )


def _updated(prior: ShowUpPrior, misfits: Callable[[np.ndarray], np.ndarray], others: int = 0) -> ShowUpPrior:
    """Laplace's approximation. `others` come last, have a standard normal prior, and are integrated out."""
    from scipy.optimize import least_squares

    own = len(prior.mean)
    found = least_squares(
        lambda values: np.concatenate([misfits(values), prior.penalty(values[:own]), values[own:]]),
        np.append(prior.mean, np.zeros(others)),
        ftol=1e-3,
    )
    covariance = np.linalg.inv(found.jac.T @ found.jac)[:own, :own]
    return ShowUpPrior(found.x[:own], np.linalg.cholesky(np.linalg.inv(covariance)).T)
