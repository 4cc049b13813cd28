"""Both stages, fitted to the counts before one moment."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl
from scipy.special import ndtri

from wayworks.common.errors import InputError
from wayworks.terminal.calibration.calendar import Calendar
from wayworks.terminal.calibration.curve import USUAL_CURVE, USUAL_PRIOR, Curve, ShowUpPrior, fit_curve
from wayworks.terminal.calibration.departures import Departures
from wayworks.terminal.calibration.effects import Design, design
from wayworks.terminal.calibration.history import History, align_history
from wayworks.terminal.calibration.kalman import Counted, DayState, Innovation, StateEstimate
from wayworks.terminal.calibration.profile import FineCounts, Profile, fit_profile
from wayworks.terminal.calibration.show_up import from_fine_counts, from_scans
from wayworks.terminal.observations import Counts
from wayworks.terminal.observations.counts import HOUR_SLOTS, by_hour

_JUDGED_DAYS = 56
_JUDGED_LEAD_DAYS = 4  # the middle of a week ahead
_HINDSIGHT = 0.4  # past errors are too small, since the curve was fitted to them
_LEAST_COVERAGE = 0.15
_FINE_DAYS = 28
_USUAL_MISFIT = 0.22  # that of an airport whose loads vary as the priors assume
_STEADIEST = 0.28
_LEAST_HOURS = 12  # fewer might follow the seats by chance
_PRIOR_HOURS = 60  # this airport's noise and band count as much as the usual ones after this many busy hours


@dataclass(frozen=True)
class Fit:
    """What the counts say, on the day of the moment `as_of`. Days are numbered from `history.first`."""

    history: History
    departures: Departures
    curve: Curve
    profile: Profile
    design: Design
    today: DayState  # the last day of the history, which may have no counts yet
    noise_scale: float
    band_scale: float  # widens or narrows the bands, by how they did on the latest days

    def number(self, date: dt.date) -> int:
        return (date - self.history.first).days


def fit_counts(
    flights: pl.DataFrame,
    counts: Counts,
    calendar: Calendar,
    *,
    as_of: dt.datetime,
    since: dt.date,
    until: dt.date,
    prior: ShowUpPrior = USUAL_PRIOR,
) -> Fit:
    """Fit the counts that were complete at `as_of`, for the days from `since` to `until`.

    `flights` has `departure`, `carrier`, `destination`, `cancelled` and `load`.
    """
    history = align_history(flights, counts, as_of, since)
    departures = Departures.of(
        history.flights, history.first, (max(until, as_of.date()) - history.first).days + 1
    )
    loads, hours = departures.grid(), by_hour(history.estimated)
    if not np.nansum(hours):
        raise InputError(
            f"{counts.name}: no whole hour with passengers ends by {as_of:%Y-%m-%d %H:%M}. "
            "Give earlier counts."
        )
    latest = np.flatnonzero(np.nansum(hours, axis=1))[-1] + 1
    usual, recent = loads @ USUAL_CURVE.kernel(), slice(max(latest - _FINE_DAYS, 0), latest)
    fine = FineCounts.of(history.slots[recent], loads[recent], usual[recent], history.counts.interval_min)
    curve = fit_curve(loads, hours[:latest], from_fine_counts(from_scans(prior, history.scans), fine))
    volatility = _volatility(hours[recent], usual[recent])
    terms = design(departures, curve, calendar, volatility)
    counted = _by_day(history, curve.flow(loads, HOUR_SLOTS)[: len(history.slots)])

    judged = range(max(latest - _JUDGED_DAYS, 0), latest)
    trial = [innovation for _, _, innovation in _track(terms, counted, judged, 1) if innovation]
    noise_scale = _excess([innovation.leave_one_out[innovation.busy] for innovation in trial]) ** 2
    scores, today = [], None
    for day, today, _ in _track(terms, counted, range(len(counted)), noise_scale):
        if day + _JUDGED_LEAD_DAYS in judged and counted[day + _JUDGED_LEAD_DAYS].coverage.any():
            later = reduce(StateEstimate.predict, [terms] * _JUDGED_LEAD_DAYS, today.state)
            innovation = DayState.of(terms, day + _JUDGED_LEAD_DAYS, later, noise_scale).innovation(
                counted[day + _JUDGED_LEAD_DAYS]
            )
            scores.append(innovation.scores[innovation.busy])
    assert today is not None
    band_scale = _excess(scores, volatility)
    band_scale *= 1 + _HINDSIGHT / np.sqrt(history.counted_days)
    return Fit(history, departures, curve, fit_profile(fine, curve), terms, today, noise_scale, band_scale)


def _volatility(hours: np.ndarray, usual: np.ndarray) -> float:
    """How much days may differ here, against the priors, before any forecast could be judged.

    Where flights are full, counts follow the seats closely, which leaves little room for a weekday either.
    """
    busy = hours > np.nanmean(hours) / 2
    if np.count_nonzero(busy.any(axis=0)) < _LEAST_HOURS:
        return 1
    misfit = np.abs(hours[busy] / hours[busy].sum() - usual[busy] / max(usual[busy].sum(), 1e-9)).sum()
    return float(np.clip(misfit / _USUAL_MISFIT, _STEADIEST, 1))


def _by_day(history: History, shape: np.ndarray) -> list[Counted]:
    """An hour's total is estimated from the slots and the checkpoints that were counted."""
    timed = by_hour(shape * (history.coverage > 0)) / by_hour(shape)
    coverage = np.where(timed < _LEAST_COVERAGE, 0, by_hour(shape * history.coverage) / by_hour(shape))
    totals = by_hour(np.nan_to_num(history.estimated)) / np.maximum(timed, _LEAST_COVERAGE)
    return list(map(Counted, totals * coverage, coverage))


def _track(
    terms: Design, counted: list[Counted], days: range, noise_scale: float
) -> Iterator[tuple[int, DayState, Innovation | None]]:
    """Each day, with its counts seen. One day far off is an outlier, but a second is a new level."""
    start = next(day for day in days if counted[day].passengers @ counted[day].coverage)
    state = StateEstimate.prior(
        terms, np.log(counted[start].passengers.sum() / (terms.flow[start] @ counted[start].coverage))
    )
    before = None
    for day in range(start, days.stop):
        today, innovation = DayState.of(terms, day, state, noise_scale), None
        if counted[day].coverage.any():
            innovation = learned_from = today.innovation(counted[day])
            if before and innovation.direction and innovation.direction == before.direction:
                today = DayState.of(
                    terms, day, state.inflated(min(innovation.total**2, before.total**2)), noise_scale
                )
                learned_from = today.innovation(counted[day])
            today, before = today.update(learned_from), innovation
        yield day, today, innovation
        state = today.state.predict(terms)


def _excess(scores: list[np.ndarray], prior: float = 1) -> float:
    """How much wider some errors were than forecast, judged at the edge of an 80% band."""
    sizes = np.abs(np.concatenate([[], *scores]))
    if not len(sizes):
        return prior
    excess = np.clip(np.quantile(sizes, 0.8) / ndtri(0.9), 0.3, 5)
    return float(prior * (excess / prior) ** (len(sizes) / (len(sizes) + _PRIOR_HOURS)))
