"""The leader's path as a curve that stays between its waypoints."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.model.splines import filtered_spline, gentlest_spline

_RECORDED_S, _USUAL_SMOOTHING_S = 0.05, 0.06  # points closer than the first are measurements, with noise
_MOST_SMOOTHED = 5_000_000


@dataclass(frozen=True, eq=False)
class LeaderPath:
    """Where the leader is at any time."""

    curve: Any  # SciPy's piecewise polynomial, from time 0
    duration_s: float
    remarks: tuple[str, ...] = ()  # on how its file was read

    def at(self, times_s: np.ndarray, *, repeat: bool) -> np.ndarray:
        """Position, velocity and acceleration as (3, time, axis).

        After its end it rests, unless it repeats.
        """
        times_s = times_s % self.duration_s if repeat else times_s
        motion = np.array([self.curve(np.minimum(times_s, self.duration_s), order) for order in range(3)])
        motion[1:, times_s > self.duration_s] = 0
        return motion


def from_points(name: str, points: np.ndarray, smoothing_s: float | None) -> LeaderPath:
    """Rows of time and position. Waypoints are joined by a spline that starts and ends at rest."""
    times_s, places = points[:, 0] - points[0, 0], points[:, 1:]
    if len(times_s) < 2:
        raise InputError(
            f"{name}: a path needs at least two points. For a leader at rest, give its position."
        )
    if (steps_s := np.diff(times_s)).min() < 1e-9:
        late = int(np.argmax(steps_s < 1e-9)) + 1
        raise InputError(
            f"{name}: point {late + 1}, at time {points[late, 0]:.15g}, is no later than the one before. "
            "Sort the points, and keep one for each time."
        )
    if smoothing_s is None:
        smoothing_s = _USUAL_SMOOTHING_S * (float(np.median(steps_s)) < _RECORDED_S)
    curve = _smoothed(times_s, places, smoothing_s) if smoothing_s else gentlest_spline(times_s, places)
    return LeaderPath(curve, float(times_s[-1]))


def _smoothed(times_s: np.ndarray, places: np.ndarray, smoothing_s: float) -> Any:
    """A Gaussian filter over the means of even intervals. They are means so that noise cannot alias."""
    from scipy.interpolate import CubicSpline
    from scipy.ndimage import gaussian_filter1d

    even_s = np.linspace(0, times_s[-1], min(int(8 * times_s[-1] / smoothing_s) + 4, _MOST_SMOOTHED))
    edges_s = np.clip(np.append(even_s, 2 * even_s[-1]) - even_s[1] / 2, 0, times_s[-1])
    sums = filtered_spline(times_s, places, ends="natural").antiderivative()(edges_s)
    means = np.diff(sums, axis=0) / np.diff(edges_s)[:, None]
    padded = np.pad(means, ((40, 40), (0, 0)), "reflect", reflect_type="odd")
    smooth = gaussian_filter1d(padded, min(smoothing_s / even_s[1], 8), axis=0)[40:-40]
    return CubicSpline(even_s, smooth.clip(places.min(axis=0), places.max(axis=0)))
