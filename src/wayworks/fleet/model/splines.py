"""Cubic splines on which each axis moves only one way between two points, so that none is overshot."""

from typing import Any

import numpy as np


def filtered_spline(times_s: np.ndarray, places: np.ndarray, *, ends: str) -> Any:
    """The plain spline under Hyman's filter, which cuts a slope only where it could overshoot."""
    from scipy.interpolate import CubicHermiteSpline, CubicSpline

    slopes = CubicSpline(times_s, places, bc_type=ends)(times_s, 1)
    secants = np.pad(np.diff(places, axis=0) / np.diff(times_s)[:, None], ((1, 1), (0, 0)), "edge")
    before, after = secants[:-1], secants[1:]
    least, most = np.minimum(np.maximum(before, after), 0), np.maximum(np.minimum(before, after), 0)
    return CubicHermiteSpline(times_s, places, slopes.clip(3 * least, 3 * most))


def gentlest_spline(times_s: np.ndarray, places: np.ndarray) -> Any:
    """From rest to rest, with the least ∫a². That is the plain spline, wherever that does not overshoot.

    Where it must, an axis comes to rest between two points, and waits.
    """
    from scipy.interpolate import PPoly

    first_guess = filtered_spline(times_s, places, ends="clamped")(times_s, 1)
    axes = [
        _with_rests(times_s, values, _gentlest_speeds(times_s, values, np.abs(slopes)))
        for values, slopes in zip(places.T, first_guess.T, strict=True)
    ]
    knots_s = np.unique(np.concatenate([each.x for each in axes]))
    terms = [[each(knots_s[:-1], 3 - row) / (6, 2, 1, 1)[row] for each in axes] for row in range(4)]
    return PPoly(np.swapaxes(terms, 1, 2), knots_s)


def _gentlest_speeds(times_s: np.ndarray, values: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """At each point. Where the axis turns back or rests, and at the ends, that is 0."""
    from scipy.optimize import Bounds, minimize

    spans_s = np.diff(times_s)
    secants = np.diff(values) / spans_s
    is_free = np.pad(secants[:-1] * secants[1:] > 0, 1)
    if not is_free.any():
        return np.zeros(len(values))
    usual = _energy(guess * is_free, np.abs(secants), spans_s)[0]
    # In these units, every speed bends the energy about alike.
    scale = is_free * np.sqrt(usual / np.pad(1 / spans_s[:-1] + 1 / spans_s[1:], 1, constant_values=1))

    def relative(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        energy, slope = _energy(scaled * scale, np.abs(secants), spans_s)
        return energy / usual, slope * scale / usual

    start = np.divide(guess, scale, out=np.zeros(len(values)), where=is_free)
    options = {"maxiter": 100, "ftol": 1e-14, "gtol": 1e-9}
    return scale * minimize(relative, start, jac=True, bounds=Bounds(0), options=options).x


def _must_rest(start: np.ndarray, end: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """Whether one cubic with these speeds would turn back."""
    return 3 * mean < start + end - np.sqrt(start * end)


def _energy(speeds: np.ndarray, means: np.ndarray, spans_s: np.ndarray) -> tuple[float, np.ndarray]:
    """∫a² and its slope in the speeds at the points, given the mean speeds between them."""
    ends = np.array([speeds[:-1], speeds[1:]])
    rests, excess = _must_rest(ends[0], ends[1], means), ends - means
    cubes = (ends**1.5).sum(axis=0)
    ratio = np.divide(cubes, 9 * means, out=np.zeros(len(means)), where=rests)
    energy = np.where(rests, ratio * cubes, (excess**2).sum(axis=0) + excess.prod(axis=0)) * 4 / spans_s
    slopes = np.where(rests, 3 * ratio * np.sqrt(ends), 2 * excess + excess[::-1]) * 4 / spans_s
    return float(energy.sum()), np.append(slopes[0], 0) + np.append(0, slopes[1])


def _with_rests(times_s: np.ndarray, values: np.ndarray, speeds: np.ndarray) -> Any:
    """One axis, with a knot where each rest begins and ends."""
    from scipy.interpolate import CubicHermiteSpline

    rises = np.diff(values)
    at = np.flatnonzero(_must_rest(speeds[:-1], speeds[1:], np.abs(rises) / np.diff(times_s)))
    ends = np.array([speeds[at], speeds[at + 1]])
    slowing_s, rising_s = 3 * np.abs(rises[at]) * np.sqrt(ends) / (ends**1.5).sum(axis=0)
    resting = values[at] + np.sign(rises[at]) * ends[0] * slowing_s / 3
    knots_s = np.concatenate([times_s, times_s[at] + slowing_s, times_s[at + 1] - rising_s])
    kept = np.unique(knots_s.round(7), return_index=True)[1]
    slopes = np.append(speeds * np.sign(np.append(rises, 0)), np.zeros(2 * len(at)))
    return CubicHermiteSpline(knots_s[kept], np.concatenate([values, resting, resting])[kept], slopes[kept])
