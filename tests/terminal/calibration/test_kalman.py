import numpy as np
import pytest

from wayworks.terminal.calibration.calendar import DayKind
from wayworks.terminal.calibration.effects import Design
from wayworks.terminal.calibration.kalman import Counted, DayState, StateEstimate
from wayworks.terminal.calibration.noise import day_noise

DAYS = 6


def test_the_filter_equals_the_dense_gaussian_process():
    random = np.random.default_rng(0)
    deviations, memories = np.array([0.1, 0.004, 0.05, 0.03]), np.array([200, 40, 5, 1.0])
    features = random.normal(size=(DAYS, 24, 4))
    features[..., :2] = 1, 0
    design = Design(
        np.full((DAYS, 24), 900.0),
        features,
        np.zeros((DAYS, 24)),
        [DayKind(0, 0)] * DAYS,
        np.zeros(DAYS),
        deviations,
        memories,
    )
    logs = 0.002 * random.normal(size=(DAYS - 1, 24)) + 0.003  # so small that the filter is linear

    state = StateEstimate.prior(design, 0)
    for day in range(DAYS - 1):
        today = DayState.of(design, day, state, 1)
        state = today.update(today.innovation(Counted(900 * np.exp(logs[day]), np.ones(24)))).state.predict(
            design
        )
    last = DayState.of(design, DAYS - 1, state, 1)

    days = np.arange(DAYS)
    by_day = deviations[:, None, None] ** 2 * np.exp(-abs(days[:, None] - days) / memories[:, None, None])
    earlier = np.tri(DAYS, k=-1)  # the level adds up the trends and its own steps
    steps = deviations[0] ** 2 * (1 - np.exp(-2 / memories[0])) * np.eye(DAYS)
    by_day[0] = 0.5 + earlier @ (by_day[1] + steps) @ earlier.T
    kernel = np.einsum("dhk,kde,eik->dhei", features, by_day, features).reshape(24 * DAYS, -1)
    kernel += np.kron(np.eye(DAYS), day_noise(design, 0, design.flow[0], 1))
    weights = np.linalg.solve(kernel[:-24, :-24], kernel[:-24, -24:])
    assert np.log(last.expected() / 900) == pytest.approx(logs.ravel() @ weights, abs=2e-5)
    assert last.variance() == pytest.approx(
        np.diag(kernel[-24:, -24:] - kernel[-24:, :-24] @ weights), rel=0.01
    )
