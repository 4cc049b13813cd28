"""How much days and hours differ, beyond what the queue's own chances explain."""

from collections.abc import Callable, Sequence

import numpy as np

from wayworks.terminal.queue_fit.periods import Queue
from wayworks.terminal.queue_fit.replay import Replay, band_min

FEWEST_DAYS, FEWEST_HOURS = 7, 24

_HELD = 0.82  # of the periods that were fitted, so that a band holds 80% of others
_SERVICE_SHARE = 0.4  # of the hours' spread in the delay, which their service times have


def fit_day_spread(replay: Replay, queue: Queue) -> Queue:
    """Make the draws' daily means stray as far as the measured ones do."""
    periods = replay.periods
    people, firsts = periods.passengers * periods.measured, np.unique(periods.days, return_index=True)[1]

    def mean_stray(errors_min: np.ndarray) -> float:
        return float(np.abs(np.add.reduceat(np.nan_to_num(errors_min) * people, firsts, axis=-1)).mean())

    def excess(spread: float) -> float:
        mean_min, draws_min = replay.waits_min(queue.changed(day_spread=spread))
        return mean_stray(draws_min - mean_min) - mean_stray(periods.wait_min - mean_min)

    return queue.changed(day_spread=_root(excess, (0, 0.05, 0.1, 0.2, 0.35), queue.fitted.day_spread))


def fit_hour_spreads(replay: Replay, queue: Queue, *, of_service: bool) -> Queue:
    """Widen the periods' bands until they hold their share. A wait that was rounded may miss by that much."""
    measured = replay.periods.measured
    measured_min = replay.periods.wait_min[measured]
    rounding_min = 0.5 if (measured_min % 1 == 0).all() else 0.25

    def with_spread(spread: float) -> Queue:
        hour_spread = _SERVICE_SHARE * spread if of_service else queue.fitted.hour_spread
        return queue.changed(delay_spread=spread, hour_spread=hour_spread)

    def excess(spread: float) -> float:
        mean_min, draws_min = replay.waits_min(with_spread(spread))
        low, high = band_min(draws_min[:, measured])
        is_near = np.abs(measured_min - mean_min[measured]) <= rounding_min
        return float((is_near | ((low <= measured_min) & (measured_min <= high))).mean()) - _HELD

    return with_spread(_root(excess, (0, 0.15, 0.3, 0.45, 0.6, 0.8, 1), queue.fitted.delay_spread or 0.3))


def _root(rising: Callable[[float], float], points: Sequence[float], near: float) -> float:
    """Where it crosses zero, by a straight line between two points. Failing that, the first or the last."""
    number = int(np.abs(np.subtract(points, near)).argmin())
    value = rising(points[number])
    way = 1 if value < 0 else -1
    while 0 <= number + way < len(points):
        following = rising(points[number + way])
        if (following < 0) != (value < 0):
            return points[number] + (points[number + way] - points[number]) * value / (value - following)
        number, value = number + way, following
    return float(points[number])
