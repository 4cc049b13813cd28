"""The growth at which each part of the present building first fails."""

from dataclasses import replace

import numpy as np

from wayworks.common.console import with_progress
from wayworks.terminal.layout.facilities import UNLIMITED
from wayworks.terminal.options.size import MOST_GROWTH
from wayworks.terminal.sizing.gates import Stands
from wayworks.terminal.sizing.ladder import first_failures, rungs
from wayworks.terminal.sizing.parts import AREA, BELTS, MOST_BELTS, SPEED
from wayworks.terminal.workflow.shared.growth import with_growth
from wayworks.terminal.workflow.size.trials import Trials

LIGHTEST = 0.5  # the least growth that is tried

_LARGE_DAY = 100_000  # passengers, from which a failure in a sample of the runs is believed
_HEAVIEST_DAY = 400_000  # passengers, beyond which growth is tried only as far as it must be


def horizon(trials: Trials) -> float:
    """The most growth that is tried."""
    affordable = _HEAVIEST_DAY / max(trials.passengers, 1)
    return round(min(max(affordable, 2, 1.25 * trials.growth), MOST_GROWTH), 1)


def find_limits(trials: Trials) -> np.ndarray:
    """The growth at which each part of the present building first fails, or infinity."""
    has, units = (np.array([getattr(part, key) for part in trials.parts]) for key in ("has", "unit"))
    is_speed = units == SPEED

    def strain_at(growth: float, larger: np.ndarray) -> np.ndarray:
        sizes = np.where(larger > 1, np.ceil(has * larger).clip(max=UNLIMITED), has)
        sizes = np.where(units == BELTS, np.minimum(sizes, np.maximum(has, MOST_BELTS)), sizes)
        verdict = trials.quick(sizes := np.where(is_speed, has, sizes), growth)
        is_doubtful = (larger == 1) & (verdict.strain > 1) & ~verdict.certain & (units != AREA)
        if is_doubtful.any() and trials.passengers < _LARGE_DAY:
            verdict = trials.full(sizes, growth)
        return verdict.strain

    growths = rungs(min(LIGHTEST, trials.growth), horizon(trials), 1.12, trials.growth)
    climb = with_progress(growths, total=len(growths), label="Growing")
    return first_failures(strain_at, climb, units == AREA).clip(growths[0])


def stands_at(trials: Trials, growth: float, turn: int | None) -> Stands:
    """The design day's aircraft at their gates."""
    study = with_growth(replace(trials.study, allocation=None), growth, trials.load_limit)
    return Stands.of(study.model, study.flights, study.arrivals, study.dates[0], turn)


def find_gate_limits(trials: Trials, has: np.ndarray, turn: int | None) -> np.ndarray:
    """The same as `find_limits`, for gate areas. Less traffic has the same flights, so it starts today."""

    def strain_at(growth: float, larger: np.ndarray) -> np.ndarray:
        gates = np.ceil(has * larger)
        return stands_at(trials, growth, turn).peaks(gates)[0] / (gates + 0.5)

    growths = rungs(1, horizon(trials), 1.04, max(trials.growth, 1))
    return first_failures(strain_at, growths, np.zeros(len(has), bool))
