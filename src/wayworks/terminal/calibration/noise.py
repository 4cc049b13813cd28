"""What no term foresees: the covariance of one day's hours, relative to their expected flow."""

import numpy as np

from wayworks.terminal.calibration.effects import Design

POISSON_MULTIPLE = 5.0  # people come in parties, and buses

_APART_H = np.abs(np.arange(24)[:, None] - np.arange(24))
_BRIEF, _LASTING = np.exp(-_APART_H / 1.7), np.exp(-_APART_H / 4)
_MOVES = np.diff(np.eye(24), axis=1)  # [hour, boundary]: people moved across it


def day_noise(design: Design, day: int, flow: np.ndarray, scale: float) -> np.ndarray:
    """[hour, hour], for a day with this expected flow. `scale` is how noisy this airport's hours are."""
    flow, kind, earliness = flow + 1e-6, design.kinds[day], design.earliness[day]
    misread = 0.052 * _MOVES * np.minimum(flow[1:], flow[:-1]) / flow[:, None]  # counters read early or late
    hourly = np.diag(POISSON_MULTIPLE / flow + 0.038**2) + misread @ misread.T
    hourly += 0.022**2 * _BRIEF + 0.05**2 * np.outer(earliness, earliness) * _LASTING
    unusual = (
        0.05**2 * (kind.holiday is not None)
        + 0.15**2 * (kind.special is not None)
        + design.cancelled[day] ** 2
    )
    return scale * hourly + unusual * (1 + _LASTING)
