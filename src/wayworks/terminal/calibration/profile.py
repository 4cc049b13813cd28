"""From hourly passengers to five-minute ones."""

from dataclasses import replace

import numpy as np

from wayworks.terminal.calibration.fit import Fit
from wayworks.terminal.observations.counts import DAY_SLOTS, HOUR_SLOTS, SLOT_MIN, by_hour

_PATTERN_DAYS = 56
_PATTERN_PRIOR = 200  # a time's own pattern counts as much as the schedule's after this many passengers


def fine_flow(fit: Fit, hourly: np.ndarray, days: slice) -> np.ndarray:
    """[day, slot]: the flow of some of the fit's days. Where there are counts, it follows from them."""
    block = max(
        size
        for size in (1, 2, 3, 4, 6, 12)
        if size == 1 or size * SLOT_MIN <= fit.history.counts.interval_min
    )
    flow = _scaled(_smooth(fit, hourly, days) * _pattern(fit, block), hourly, HOUR_SLOTS)
    counted = fit.history.estimated[days]
    seen = _scaled(flow[: len(counted)] + 1e-9, _blocks(counted, block), block)
    flow[: len(counted)] = np.where(np.isnan(seen), flow[: len(counted)], seen)
    return flow


def _smooth(fit: Fit, hourly: np.ndarray, days: slice) -> np.ndarray:
    """The schedule's shape, bent until it has the hourly totals, so that there is no step between hours."""
    kernel = replace(fit.curve, gains=np.ones(24)).kernel(HOUR_SLOTS)
    flow = fit.departures.grid()[days] @ kernel + fit.curve.habit.clip(1e-6).mean() / HOUR_SLOTS
    middles = HOUR_SLOTS * np.arange(hourly.size) + (HOUR_SLOTS - 1) / 2
    for _ in range(4):
        ratios = (hourly + 1e-6) / by_hour(flow)
        flow *= np.interp(np.arange(flow.size), middles, ratios.ravel()).reshape(flow.shape)
    return flow


def _pattern(fit: Fit, block: int) -> np.ndarray:
    """[slot]: how counts finer than an hour have differed from that shape, as when a train comes in."""
    days = slice(max(len(fit.history.slots) - _PATTERN_DAYS, 0), len(fit.history.slots))
    counted = fit.history.slots[days]
    is_fine = np.ptp(counted.reshape(-1, 24, HOUR_SLOTS), axis=2) > 1e-3
    hourly = _filled(by_hour(counted), fit.design.flow[days])
    shaped = _scaled(_smooth(fit, hourly, days), hourly, HOUR_SLOTS)
    seen, usual = (
        _blocks(np.where(np.repeat(is_fine, HOUR_SLOTS, axis=1), each, 0), block).sum(axis=0)
        for each in (counted, shaped)
    )
    return np.repeat((seen + _PATTERN_PRIOR) / (usual + _PATTERN_PRIOR), block)


def _filled(hourly: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """Unknown hours follow the curve, since a zero would bend the shape of the hours beside it."""
    known = ~np.isnan(hourly)
    level = (np.nansum(hourly, axis=1, keepdims=True) + 1) / ((flow * known).sum(axis=1, keepdims=True) + 1)
    return np.where(known, hourly, level * flow)


def _blocks(slots: np.ndarray, size: int) -> np.ndarray:
    return slots.reshape(len(slots), DAY_SLOTS // size, size).sum(axis=2)


def _scaled(shape: np.ndarray, totals: np.ndarray, size: int) -> np.ndarray:
    return shape * np.repeat(totals / _blocks(shape, size), size, axis=1)
