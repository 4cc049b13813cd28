"""The first stage: when a flight's passengers pass security, and how many, by its hour of departure."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag
from scipy.special import ndtr

from wayworks.terminal.calibration.departures import REACH_SLOTS
from wayworks.terminal.observations.counts import DAY_SLOTS, SLOT_MIN

SHOW_UP_HOURS = (5, 8, 12, 17, 22)
LOAD_HOURS = (5, 6.5, 8, 10, 12, 14.5, 17, 19.5, 22)
USUAL_HABIT = 0.7  # the flow that follows no flight's time, over that which does

_USUAL_MEDIANS_MIN = np.array([62, 72, 82, 85, 85])
_USUAL_SPREAD = 0.42
_HALF_LIFE_DAYS = 28
_FIT_DAYS = 84
_REPEATING = (0.4, 0.8)  # from flights that meet by chance, to a schedule that repeats
_FEW_DAYS = (3, 7)
_QUIET_SHARE = 0.005  # of the mean hour
_LEAST_FLOW = 1e-6  # in an hour, of the usual load: the second stage divides by it
_SIZES = (2 * len(SHOW_UP_HOURS), len(LOAD_HOURS), 24, 24)  # show-up, loads, gains and habit
_BOUNDS = ((-1, 1), (-1, 0.7), (-2, 2), (-6, 1), (0, 50))  # for medians, spreads and the other three
_LEAVES_MIN = SLOT_MIN * np.arange(REACH_SLOTS)


@dataclass(frozen=True)
class Curve:
    """Earliness is lognormal. Its median and spread, and a flight's load, are linear between knots."""

    medians_min: np.ndarray  # these two at `SHOW_UP_HOURS`
    spreads: np.ndarray
    loads: np.ndarray  # at `LOAD_HOURS`: passengers for each one expected before any counts were seen
    gains: np.ndarray  # [hour at security]: a factor, as for hours when it is closed
    habit: np.ndarray  # [hour at security]: passengers whom no flight's time explains, in a usual week
    usual_load: float  # a day's, in that week

    def share_earlier(self, leaves_min: np.ndarray, early_min: np.ndarray) -> np.ndarray:
        """The share of a flight's passengers who pass with more than `early_min` in hand."""
        median, spread = (
            np.interp(leaves_min / 60, SHOW_UP_HOURS, knots, period=24)
            for knots in (self.medians_min, self.spreads)
        )
        return ndtr(np.log(median / np.maximum(early_min, 1e-3)) / spread)

    def load(self, leaves_min: np.ndarray) -> np.ndarray:
        return np.interp(leaves_min / 60, LOAD_HOURS, self.loads, period=24)

    def kernel(self, steps: int = 1) -> np.ndarray:
        """[slot of departure, step]: passengers for each one expected, with `steps` in an hour."""
        leaves = _LEAVES_MIN[:, None]
        passed = self.share_earlier(leaves, leaves - np.linspace(0, 24 * 60, 24 * steps + 1))
        return np.diff(passed, axis=1) * self.load(leaves) * np.repeat(self.gains, steps)

    def flow(self, loads: np.ndarray, steps: int = 1) -> np.ndarray:
        """[day, step]: passengers, from the loads of `Departures.grid`."""
        busyness = _weekly_load(loads)[:, None] / self.usual_load
        flow = loads @ self.kernel(steps) + busyness * np.repeat(self.habit / steps, steps)
        return np.maximum(flow, _LEAST_FLOW * self.usual_load / steps)


USUAL_CURVE = Curve(
    medians_min=_USUAL_MEDIANS_MIN,
    spreads=np.full(len(SHOW_UP_HOURS), _USUAL_SPREAD),
    loads=np.ones(len(LOAD_HOURS)),
    gains=np.ones(24),
    habit=np.zeros(24),
    usual_load=1,
)


@dataclass(frozen=True)
class ShowUpPrior:
    """A Gaussian over the logarithms of the medians and then the spreads, relative to the usual ones."""

    mean: np.ndarray
    root: np.ndarray  # of its precision

    def penalty(self, values: np.ndarray) -> np.ndarray:
        return self.root @ (values - self.mean)


_KNOTS, _STEPS = np.eye(len(SHOW_UP_HOURS)), np.diff(np.eye(len(SHOW_UP_HOURS)), axis=0)
USUAL_PRIOR = ShowUpPrior(
    np.zeros(2 * len(SHOW_UP_HOURS)),
    np.asarray(block_diag(np.vstack([_KNOTS / 0.2, _STEPS / 0.2]), np.vstack([_KNOTS / 0.3, _STEPS / 0.15]))),
)


def usual_curve_but(show_up: np.ndarray) -> Curve:
    """With other medians and spreads, given as in `ShowUpPrior`."""
    medians, spreads = np.split(np.exp(show_up), 2)
    return replace(USUAL_CURVE, medians_min=_USUAL_MEDIANS_MIN * medians, spreads=_USUAL_SPREAD * spreads)


def _weekly_load(loads: np.ndarray) -> np.ndarray:
    """[day]: the median load of the seven flown days around it. It follows growth, but not odd days."""
    daily = loads[:, :DAY_SLOTS].sum(axis=1)
    flown, weekly = daily[daily > 0], np.full(len(daily), 0.01 * daily.max() + 1e-6)
    if len(flown):
        weeks = np.clip(np.arange(len(flown)) - 3, 0, max(len(flown) - 7, 0))[:, None] + np.arange(
            min(7, len(flown))
        )
        weekly[daily > 0] = np.median(flown[weeks], axis=1)
    return weekly


def fit_curve(loads: np.ndarray, hours: np.ndarray, prior: ShowUpPrior = USUAL_PRIOR) -> Curve:
    """Robust least squares on square roots, with each day's total scaled out and recent days counting most.

    `hours` are the counts, NaN where unknown, and `loads` is [day, slot of departure], with any later days.
    Priors carry short histories.
    """
    from scipy.optimize import least_squares

    counted_days = np.flatnonzero(np.nansum(hours, axis=1))
    usual_habit = _usual_habit(loads[counted_days[0] : len(hours) + 1], len(counted_days))
    loads, known = np.ascontiguousarray(loads[: len(hours)][-_FIT_DAYS:]), ~np.isnan(hours[-_FIT_DAYS:])
    counted = np.nan_to_num(hours[-_FIT_DAYS:])
    weights = known * np.sqrt(0.5 ** (np.arange(len(counted))[::-1] / _HALF_LIFE_DAYS))[:, None]
    usual_error = 0.07 * np.sqrt(counted[known].mean()) + 0.7
    usual_load = loads[known.any(axis=1), :DAY_SLOTS].sum(axis=1).mean() + 1

    def misfits(values: np.ndarray) -> np.ndarray:
        flow = _curve(values, usual_load).flow(loads) * known
        flow *= counted.sum(axis=1, keepdims=True) / np.maximum(flow.sum(axis=1, keepdims=True), 1e-9)
        errors = (np.sqrt(flow + 1) - np.sqrt(counted + 1)) / usual_error
        return np.append(weights * robust_residuals(errors), _prior_penalty(values, prior, usual_habit))

    lowest, highest = np.array(_BOUNDS).repeat((*[len(SHOW_UP_HOURS)] * 2, *_SIZES[1:]), axis=0).T
    centre = np.pad(prior.mean, (0, sum(_SIZES[1:])))
    bounds = centre + lowest, centre + highest
    found = least_squares(misfits, centre + 0.02 * (lowest == 0), bounds=bounds, ftol=1e-4)
    curve = _with_unseen_hours(_curve(found.x, usual_load), known.sum(axis=0) > 0)
    return _with_quiet_nights(curve, loads, counted, weights**2)


def _usual_habit(loads: np.ndarray, days: int) -> tuple[np.ndarray, np.ndarray]:
    """[hour]: a further prior's mean, in mean hours' loads, and the root of its precision.

    A few days of the same flights cannot tell habit from them. It is then taken as a share of the usual
    day, so that the odd flight that comes or goes moves the forecast less than its seats would.
    """
    usual_day = (loads[:-1] @ USUAL_CURVE.kernel()).sum(axis=0) + 1e-9
    usual_day /= usual_day.mean()
    earlier, later = loads[:-1, :DAY_SLOTS], loads[1:, :DAY_SLOTS]
    repeating = np.minimum(earlier, later).sum() / max(min(earlier.sum(), later.sum()), 1e-9)
    trust = np.interp(repeating, _REPEATING, (0, 1)) * np.interp(days, _FEW_DAYS, (1, 0))
    return USUAL_HABIT * usual_day, trust / (0.25 * (usual_day + 0.5))


def _with_unseen_hours(curve: Curve, seen: np.ndarray) -> Curve:
    """An hour that was never counted, between two that were, takes its habit from them."""
    hours = np.flatnonzero(seen)
    habit, between = curve.habit.copy(), np.arange(hours[0], hours[-1])
    habit[between] = np.interp(between, hours, habit[hours])
    return replace(curve, habit=habit)


def _with_quiet_nights(curve: Curve, loads: np.ndarray, counted: np.ndarray, weights: np.ndarray) -> Curve:
    """Take the curve's tail out of hours in which next to nobody is counted, or a plan would staff them."""
    flow = curve.flow(loads)
    level = (weights * counted).sum() / (weights * flow).sum()
    usual, fitted = (
        (weights * each).sum(axis=0) / (weights.sum(axis=0) + 1e-9) for each in (counted / level, flow)
    )
    is_quiet = usual < _QUIET_SHARE * usual.mean()
    return replace(curve, habit=curve.habit - is_quiet * np.maximum(fitted - usual, 0))


def robust_residuals(errors: np.ndarray) -> np.ndarray:
    """Squared, large ones grow only as their size does."""
    return errors * np.sqrt(2 / (1 + np.sqrt(1 + errors**2)))


def _curve(values: np.ndarray, usual_load: float) -> Curve:
    """All zeros give the usual curve."""
    show_up, loads, gains, habit = np.split(values, np.cumsum(_SIZES[:-1]))
    return replace(
        usual_curve_but(show_up),
        loads=np.exp(loads),
        gains=np.exp(gains),
        habit=usual_load / 24 * (habit + 1e-3),
        usual_load=usual_load,
    )


def _prior_penalty(values: np.ndarray, prior: ShowUpPrior, usual_habit: tuple[np.ndarray, ...]) -> np.ndarray:
    """Each value, and each step between knots, over its prior's standard deviation."""
    show_up, loads, gains, habit = np.split(values, np.cumsum(_SIZES[:-1]))
    return np.concatenate(
        [
            prior.penalty(show_up),
            loads / 0.5,
            np.diff(loads) / 0.15,
            robust_residuals(gains / 0.05),
            habit / 1.5,
            robust_residuals((habit - usual_habit[0]) * usual_habit[1]),
        ]
    )
