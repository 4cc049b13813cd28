"""The paper's scores. Cells that were not observed are NaN, and do not count."""

import numpy as np

_LEAST_TOLERANCE = 5  # people
_IN_USE = 0.05


def apfd(
    simulated: np.ndarray, observed: np.ndarray, tolerance: float = 0.2, *, occupied_only: bool = False
) -> float:
    """The share of [interval, zone] cells within `tolerance`, or five people, of what was observed.

    Only intervals in which the terminal is in use count, since any method gets an empty one right.
    """
    everyone = np.nansum(observed, axis=1, keepdims=True)
    scored = ~np.isnan(observed) & (everyone >= _IN_USE * everyone.max())
    if occupied_only:
        scored &= observed >= 1
    close = np.abs(simulated - observed) <= np.maximum(tolerance * observed, _LEAST_TOLERANCE)
    return float(close[scored].sum() / max(scored.sum(), 1))


def busiest_hours(flow: np.ndarray, intervals: int = 36) -> slice:
    """The paper scores security over six hours of 10 minutes."""
    first = int(np.convolve(flow, np.ones(intervals), "valid").argmax())
    return slice(first, first + intervals)


def flow_errors(simulated: np.ndarray, actual: np.ndarray) -> dict[str, float]:
    """RMSE in passengers and MAPE in percent, over the busiest six hours."""
    hours = busiest_hours(actual)
    errors = (simulated - actual)[hours]
    return {
        "rmse": float(np.sqrt(np.mean(errors**2))),
        "mape": float(100 * np.mean(np.abs(errors) / np.maximum(actual[hours], 1))),
    }
