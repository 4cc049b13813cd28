"""`mpc`: the predicted cost, minimised over the gain by BFGS, a few steps at each sample time."""

import numpy as np

from wayworks.fleet.control.prediction import Prediction

_TRIES, _FIRST_TRIES = 3, 12  # predictions at each sample time
# The share of the error that is imagined in every other direction, so that no mode is let run.
_CAUTION = 0.01


class GradientTuner:
    """It keeps its gain and its estimate of the curvature from one sample time to the next."""

    def __init__(
        self, prediction: Prediction, start: np.ndarray, rng: np.random.Generator | None = None
    ) -> None:
        self._prediction, flat = prediction, prediction.basis.reshape(len(prediction.basis), -1)
        # A follower that sums several links has that much more gain.
        crowding = max(1.0, prediction.laplacians.max())
        self._amounts = flat @ start.ravel() / flat.sum(axis=1) / crowding
        self._to_go, self._ahead = prediction.to_go(self._amounts)
        self._inverse_hessian, self._tries = None, _FIRST_TRIES

    @property
    def gain(self) -> np.ndarray:
        return self._prediction.gain(self._amounts)

    def predicted_cost(self, errors: np.ndarray, mode: int) -> float:
        return float(errors @ self._to_go[mode] @ errors)

    def tune(self, errors: np.ndarray, mode: int) -> None:
        """It works on the cost's logarithm, whose curvature stays much the same as the errors shrink."""
        moment = np.outer(errors, errors) / (errors @ errors) + _CAUTION / len(errors) * np.eye(len(errors))
        cost = np.vdot(self._to_go[mode], moment)
        slope, stride = self._prediction.slope(self._amounts, self._ahead, moment, mode) / cost, 1.0
        reach = max(np.linalg.norm(self._amounts), 1.0)
        for _ in range(self._tries):
            if self._inverse_hessian is None:
                self._inverse_hessian = np.eye(len(slope)) * reach**2
            move = -stride * self._inverse_hessian @ slope
            if not -slope @ move > 1e-6:
                break
            move *= min(1, stride * reach / 2 / np.linalg.norm(move))
            to_go, ahead = self._prediction.to_go(self._amounts + move)
            if (new_cost := np.vdot(to_go[mode], moment)) >= cost:
                stride, self._inverse_hessian = stride / 2, self._inverse_hessian / 2
                continue
            self._amounts = self._amounts + move
            self._to_go = to_go
            self._ahead = ahead
            cost = new_cost
            stride = 1.0
            new_slope = self._prediction.slope(self._amounts, ahead, moment, mode) / cost
            self._inverse_hessian, slope = _bfgs(self._inverse_hessian, move, new_slope - slope), new_slope
        self._tries = _TRIES


def _bfgs(inverse_hessian: np.ndarray, move: np.ndarray, change: np.ndarray) -> np.ndarray:
    if (curvature := move @ change) <= 1e-12:
        return 2 * inverse_hessian
    project = np.eye(len(move)) - np.outer(move, change) / curvature
    return project @ inverse_hessian @ project.T + np.outer(move, move) / curvature
