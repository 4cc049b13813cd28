"""The likeliest values of some parameters, by Gauss-Newton steps on a robust loss with normal priors."""

from dataclasses import dataclass

import numpy as np

from wayworks.common.parallel import stop_if_abandoned
from wayworks.terminal.queue_fit.parameters import Parameters
from wayworks.terminal.queue_fit.periods import Periods, Queue
from wayworks.terminal.queue_fit.replay import Replay

HALF_LIFE_DAYS = 42
LEAST_HALVED = 1.6  # where asked for, half the servers must give at least this many times the wait

_QUADRATIC = 0.7  # the loss is quadratic within this many usual errors, and linear beyond
_SIZE_POWER = 0.7  # a period counts as its passengers to this power
_NUDGE = 0.02  # of a prior's deviation, for finite differences
_MOST_STEPS, _SETTLED = 25, 0.2


@dataclass(frozen=True)
class Posterior:
    """A normal approximation at the best values."""

    parameters: Parameters
    best: np.ndarray
    precision: np.ndarray
    misfit: float  # the negative log likelihood, up to a constant
    waits_min: np.ndarray  # [period]

    @property
    def queue(self) -> Queue:
        return self.parameters.queue(self.best)

    @property
    def values(self) -> dict[str, np.ndarray]:
        return self.parameters.split(self.best)

    def covariance(self, group: str) -> np.ndarray:
        place = self.parameters.places[group]
        return np.linalg.inv(self.precision)[place, place]

    def evidence(self, group: str) -> float:
        """The log Bayes factor for a group against zeros, by the Savage-Dickey ratio."""
        values, covariance = self.values[group], self.covariance(group)
        return float(values @ np.linalg.solve(covariance, values) / 2 - self.information(group))

    def information(self, group: str) -> float:
        """How far the log has narrowed a group's prior, in nats."""
        deviations = self.parameters.deviations[self.parameters.places[group]]
        return float(np.log(deviations).sum() - np.linalg.slogdet(self.covariance(group))[1] / 2)


def usual_errors_min(periods: Periods, waits_min: np.ndarray) -> np.ndarray:
    """[period]: the error to expect of some predicted waits, which grows with them."""
    sizes = waits_min + periods.mean(periods.wait_min) / 2 + 0.1
    return np.maximum(sizes * periods.mean(np.abs(waits_min - periods.wait_min) / sizes), 0.1)


class Objective:
    """The model's outputs are each period's mean wait, and then the mean of all with half the servers."""

    def __init__(
        self, replay: Replay, parameters: Parameters, errors_min: np.ndarray, *, halves: bool = False
    ) -> None:
        periods = replay.periods
        self.replay, self.parameters, self.halves = replay, parameters, halves
        self.shares = periods.passengers * periods.measured / (periods.passengers @ periods.measured)
        weights = self.shares**_SIZE_POWER * 0.5 ** ((periods.days[-1] - periods.days) / HALF_LIFE_DAYS)
        hours = periods.length_min @ periods.measured / 60  # shorter periods tell no more for being many
        self.weights, self.errors_min = weights * hours / weights.sum(), errors_min
        self.measured_min = np.nan_to_num(periods.wait_min)
        self.shortfall = np.append(LEAST_HALVED * self.shares, -1) / (
            0.02 * self.shares @ self.measured_min + 0.01
        )

    def minimise(self, start: dict[str, np.ndarray]) -> Posterior:
        parameters = self.parameters
        vector = parameters.joined(start)
        outputs, precision = self._outputs(vector), np.zeros(0)
        loss = self._loss(vector, outputs)
        for _ in range(_MOST_STEPS):
            stop_if_abandoned()
            gradient, precision = self._slopes(vector, outputs)
            before, change = loss, self._newton_step(vector, gradient, precision)
            for length in (1.3, 0.5, 0.1):
                trial = (vector + length * change).clip(parameters.lowest, parameters.highest)
                if (found := self._loss(trial, tried := self._outputs(trial))) < loss:
                    vector, loss, outputs = trial, found, tried
                    break
            if before - loss < _SETTLED:
                break
        waits_min = outputs[:-1]
        return Posterior(parameters, vector, precision, self._misfit(waits_min), waits_min)

    def _outputs(self, vector: np.ndarray) -> np.ndarray:
        return self._queueing(vector) + self._delays(vector)

    def _queueing(self, vector: np.ndarray, draws: int | None = None) -> np.ndarray:
        queue = self.parameters.queue(vector)
        halved = self.replay.queueing_min(queue, 0.5, draws).mean(axis=0) @ self.shares if self.halves else 0
        return np.append(self.replay.queueing_min(queue, 1, draws).mean(axis=0), halved)

    def _delays(self, vector: np.ndarray) -> np.ndarray:
        delays_min = self.replay.delay_parts_min(self.parameters.queue(vector).fitted).sum(axis=0)
        return np.append(delays_min, delays_min @ self.shares)

    def _misfit(self, waits_min: np.ndarray) -> float:
        return float(self.weights @ np.hypot((waits_min - self.measured_min) / self.errors_min, _QUADRATIC))

    def _short(self, outputs: np.ndarray) -> float:
        return max(float(self.shortfall @ outputs), 0) * self.halves

    def _loss(self, vector: np.ndarray, outputs: np.ndarray) -> float:
        scores = (vector - self.parameters.means) / self.parameters.deviations
        return self._misfit(outputs[:-1]) + float(scores @ scores + self._short(outputs) ** 2) / 2

    def _jacobian(self, vector: np.ndarray) -> np.ndarray:
        """[output, parameter]: exact for the hours' many, and for others by differences in a few draws."""
        parameters, draws = self.parameters, -(-len(self.replay.packets) // 3)
        queueing, delays = self._queueing(vector, draws), self._delays(vector)
        parts_min = self.replay.delay_parts_min(parameters.queue(vector).fitted)
        slopes = np.einsum("hp,hpk->pk", parts_min, parameters.patterns[self.replay.hours_of_week])
        slopes = np.vstack([slopes, self.shares @ slopes])
        for number in np.flatnonzero(~parameters.patterns.any(axis=0)):
            nudge, nudged = _NUDGE * parameters.deviations[number], vector.copy()
            nudged[number] += nudge
            is_queue = parameters.in_queue[number]
            change = self._queueing(nudged, draws) - queueing if is_queue else self._delays(nudged) - delays
            slopes[:, number] = change / nudge
        return slopes

    def _slopes(self, vector: np.ndarray, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The loss's gradient, and its Hessian as iteratively reweighted least squares has it."""
        jacobian, prior = self._jacobian(vector), self.parameters
        scores, scaled = (
            (outputs[:-1] - self.measured_min) / self.errors_min,
            jacobian[:-1].T / self.errors_min,
        )
        weighted, short = scaled * self.weights / np.hypot(scores, _QUADRATIC), self._short(outputs)
        shortfall = self.shortfall @ jacobian * (short > 0)
        return (
            weighted @ scores + short * shortfall + (vector - prior.means) / prior.deviations**2,
            weighted @ scaled.T + np.outer(shortfall, shortfall) + np.diag(prior.deviations**-2.0),
        )

    def _newton_step(self, vector: np.ndarray, gradient: np.ndarray, precision: np.ndarray) -> np.ndarray:
        """Values that press on a limit stay there. None moves by more than its prior's deviation."""
        prior, change = self.parameters, np.zeros_like(vector)
        free = np.where(gradient > 0, vector > prior.lowest, vector < prior.highest)
        change[free] = -np.linalg.solve(precision[np.ix_(free, free)], gradient[free])
        return change / max(np.abs(change / prior.deviations).max(), 1)
