"""Whether a checkpoint that counted nobody was closed, or its counter was out.

A gap at a time when it is usually open and busy is an outage, unless there is evidence that it was closed.
The main evidence is that the other checkpoints took up its passengers.
"""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.observations.grid import Grid
from wayworks.terminal.observations.usual import TINY, Usual, spell_lengths

_USUALLY = 0.55  # of days
_QUIET = 0.3  # of the mean flow
_LEAST_MISSING, _LEAST_ZEROED = 15, 50  # passengers expected in a gap: with fewer, nobody may have come
_OFTEN_SHUT, _FAILURE_MARGIN = 0.08, 2.5  # a share of the time, beyond so many times the rate of failure
_MINOR_SHARE = 0.1
_RELIABLE = 0.03  # a rate of failure below which a late opening or an early closing is believed
_PRESUMPTION, _PRESUMPTION_OF_ZEROS = 2.0, 0.3  # log odds that it was closed
_BRIEF_H = 2
_DOUBT_WEEKS = 3
_LEAST_NOISE = 0.04
_WAIT_H = 2  # so far from any count, a flight's passengers cannot have just come earlier or later


@dataclass(frozen=True)
class Outages:
    """The counts that are unknown, and what the other checkpoints say of them."""

    unknown: np.ndarray  # [day, step, checkpoint]
    completed: np.ndarray  # the same: the counts, and estimates where they are unknown
    coverage: np.ndarray  # [day, step]: the share of the flow that was counted


@dataclass(frozen=True)
class _Gaps:
    """One checkpoint's stretches without passengers. Both arrays are [day, step]."""

    numbers: np.ndarray
    suspect: np.ndarray  # the steps in them at which it is usually open and busy

    def total(self, values: np.ndarray | float) -> np.ndarray:
        """[gap]: the sum over its suspect steps."""
        return np.bincount(self.numbers.ravel(), (self.suspect * values).ravel())


def find_outages(grid: Grid, scheduled: np.ndarray | None) -> Outages:
    """`scheduled` is [day, step]: the flow that the flights would bring, on any scale, or NaN."""
    flights = np.full(grid.people.shape[:2], np.nan) if scheduled is None else scheduled
    blind, busyness = _unknown_everywhere(grid, flights), _busyness(flights)
    unknown, completed = np.zeros(grid.people.shape, bool), grid.people
    for _ in range(2):  # the first pass takes one checkpoint's outages for the others' usual flow
        usual = Usual.of(grid, completed, busyness)
        unknown = np.stack(
            [_outages_at(grid, usual, place, completed) for place in range(len(grid.names))], axis=2
        )
        missed = (unknown * usual.share).sum(axis=2, keepdims=True)
        total = grid.people.sum(axis=2, keepdims=True) / np.maximum(1 - missed, 0.02)
        completed = grid.people + unknown * usual.share * total
        if not unknown.any():
            break
    counted, estimated = grid.people.sum(axis=2), completed.sum(axis=2)
    coverage = np.where(unknown.any(axis=2), counted / (estimated + TINY), 1) * ~blind
    return Outages(unknown | (blind[..., None] & ~grid.closed), completed, coverage)


def _busyness(flights: np.ndarray) -> np.ndarray:
    """The floor allows for passengers whom no listed flight explains."""
    if np.isnan(flights).all():
        return np.ones(flights.shape)
    flights = np.where(np.isnan(flights), np.nanmean(flights, axis=0), flights)
    return flights + 0.3 * flights.mean(axis=1, keepdims=True) + 1e-3


def _unknown_everywhere(grid: Grid, flights: np.ndarray) -> np.ndarray:
    """[day, step]: beyond the file's ends, on a day with nobody, or in a gap that cannot be empty.

    That is one between two busy times, or far from any count, unless the flights say that it is quiet.
    """
    people, listed = grid.people.sum(axis=2), grid.listed.any(axis=2)
    steps = np.arange(24 * grid.hour_steps)
    before = np.maximum.accumulate(np.where(listed, steps, 0), axis=1)
    after = np.minimum.accumulate(np.where(listed, steps, steps[-1])[:, ::-1], axis=1)[:, ::-1]
    sides = np.minimum(*(np.take_along_axis(people, side, axis=1) for side in (before, after)))
    load = flights / (flights.mean(axis=1, keepdims=True) + TINY)
    unknown = ~listed & (sides > people.mean(axis=1, keepdims=True) / 2) & ~(load < _QUIET)
    unknown &= (after - before - 1) * people.mean(axis=1, keepdims=True) > _LEAST_MISSING

    flown = (~listed & (load > 0.5)).T
    unknown |= (spell_lengths(flown) > _WAIT_H * grid.hour_steps).T
    unknown[people.sum(axis=1) == 0] = True
    ends = np.flatnonzero(listed)[[0, -1]]
    unknown.flat[: ends[0]] = unknown.flat[ends[1] + 1 :] = True
    return unknown


def _outages_at(grid: Grid, usual: Usual, place: int, completed: np.ndarray) -> np.ndarray:
    """[day, step]. Each gap, from one count to the next, is judged as a whole."""
    people, own, open_share = (each[..., place] for each in (grid.people, usual.own, usual.open_share))
    empty = (people == 0) & ~grid.closed[..., place] & _in_service(grid, place)
    is_busy = own > _QUIET * (own * open_share).mean(axis=1, keepdims=True)
    suspect = empty & (open_share > _USUALLY) & is_busy
    if not suspect.any() or _is_overflow(grid, place):
        return np.zeros(suspect.shape, bool)
    gaps = _Gaps(np.cumsum(~empty).reshape(empty.shape), suspect)
    expected = gaps.total(own * open_share)
    zeroed = gaps.total(own * grid.listed[..., place]) > gaps.total(own) / 2
    prior = np.select(
        [_is_irregular(grid, usual, place, gaps), zeroed],
        [_PRESUMPTION, _PRESUMPTION_OF_ZEROS],
        -_PRESUMPTION,
    )
    weeks = np.bincount(gaps.numbers.ravel()) / empty.shape[1] / 7
    prior = np.maximum(prior, weeks / _DOUBT_WEEKS - _PRESUMPTION)  # in time it is likely shut for good
    others = grid.people.sum(axis=2) - people
    noise = _noise(completed.sum(axis=2) - completed[..., place], usual.rest[..., place], people > 0)
    is_closed = (gaps.total(others) > 0) & (prior + _taken_up(others, usual, place, gaps, noise) > 0)
    is_out = ~is_closed & (expected > np.where(zeroed, _LEAST_ZEROED, _LEAST_MISSING))
    return is_out[gaps.numbers] & empty & (open_share > _USUALLY)


def _is_overflow(grid: Grid, place: int) -> bool:
    """A minor checkpoint that often takes days off. Those are quiet ones, so the others do not rise then."""
    is_minor = grid.people[..., place].sum() < _MINOR_SHARE * grid.people.sum()
    return is_minor and _share_of_days_off(grid, place) > _OFTEN_SHUT + _FAILURE_MARGIN * _failure_rate(grid)


def _is_irregular(grid: Grid, usual: Usual, place: int, gaps: _Gaps) -> np.ndarray:
    """[gap]: whether the checkpoint is often shut at such times, or only opened late or closed early."""
    own, open_share, failure_rate = usual.own[..., place], usual.open_share[..., place], _failure_rate(grid)
    open_then = gaps.total(own * open_share) / (gaps.total(own) + TINY)
    often_shut = (
        1 - open_then * (1 - _share_of_days_off(grid, place)) > _OFTEN_SHUT + _FAILURE_MARGIN * failure_rate
    )
    is_night = (grid.people[..., place] == 0) & (open_share <= _USUALLY)
    beside_night = np.bincount(gaps.numbers.ravel(), is_night.ravel()) > 0
    is_brief = gaps.total(1) <= _BRIEF_H * grid.hour_steps
    return often_shut | (beside_night & is_brief & (failure_rate < _RELIABLE))


def _taken_up(
    others: np.ndarray, usual: Usual, place: int, gaps: _Gaps, noise: tuple[float, float]
) -> np.ndarray:
    """[gap]: the log likelihood ratio that the others rose by its passengers, against not at all.

    Times near its own counts weigh most, since the level drifts.
    """
    own, rest = usual.own[..., place], usual.rest[..., place]
    weight = usual.weight[..., place] * (others > 0)
    seen, normal, displaced = (gaps.total(weight * each) + TINY for each in (others, rest, own))
    rise, full_rise = np.log(seen) - np.log(normal), np.log(normal + displaced) - np.log(normal)
    busy_steps = gaps.total(rest) * rest.sum() / ((rest**2).sum() + TINY)
    by_day, by_step = noise
    days = np.maximum(gaps.total(1 / np.maximum(gaps.suspect.sum(axis=1, keepdims=True), 1)), 1)
    variance = by_day**2 * (1 + 1 / days) / 2 + by_step**2 / (
        busy_steps + 1e-6
    )  # half of a day's error lasts
    return (rise - full_rise / 2) * full_rise / variance


def _in_service(grid: Grid, place: int) -> np.ndarray:
    """[day, step]: false after it was replaced or renamed, and before it replaced another."""
    steps = grid.people.shape[1]
    times = grid.days[:, None] * steps + np.arange(steps)
    is_open = grid.people.reshape(times.size, -1) > 0
    first, last = (
        times.flat[is_open.argmax(axis=0)],
        times.flat[times.size - 1 - is_open[::-1].argmax(axis=0)],
    )
    is_new = first > first.min() + steps
    follows = (np.abs(first - last[:, None]) <= 2 * steps) & is_new & (last > last[:, None])  # [old, new]
    return ~((times > last[place]) & follows[place].any() | (times < first[place]) & follows[:, place].any())


def _share_of_days_off(grid: Grid, place: int) -> float:
    """Apart from its longest absence, which may be the one in question."""
    absent = grid.people[grid.people.any(axis=(1, 2)), :, place].sum(axis=1) == 0
    longest = spell_lengths(absent).max()
    return (absent.sum() - longest) / max(len(absent) - longest, 1)


def _failure_rate(grid: Grid) -> float:
    """How often a count is missing at the busiest times and places, when no checkpoint would be closed."""
    counted = grid.people[grid.people.any(axis=(1, 2))]
    means = counted.mean(axis=0)
    return float(np.median((counted == 0).mean(axis=0)[means >= 0.6 * means.max()]))


def _noise(seen: np.ndarray, usual: np.ndarray, is_open: np.ndarray) -> tuple[float, float]:
    """How far the other checkpoints stray from their usual flow while it is open: by day, and by step."""
    compared = is_open & (seen > 0) & (usual > usual.mean() / 2)
    days = compared.any(axis=1)
    if days.sum() < 3:
        return 0.15, 0.2
    daily = np.log((seen * compared)[days].sum(axis=1) / (usual * compared)[days].sum(axis=1))
    by_day, by_step = (
        1.5 * np.median(np.abs(each)) for each in (daily, np.log(seen[compared] / usual[compared]))
    )
    return max(float(by_day), _LEAST_NOISE), float(by_step)
