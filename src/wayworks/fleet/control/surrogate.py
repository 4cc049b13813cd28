"""`nn-mpc`: a network learns each gain's predicted cost, and picks the next gain from a nearby grid."""

from itertools import product

import numpy as np

from wayworks.fleet.control.networks import NEURONS, SHAPES, Network
from wayworks.fleet.control.prediction import Prediction

_SPACING, _WINDOW, _FIT_ROUNDS = 0.25, 30, 3
# A pick that would cost more than this times the best known gain is learned from, but not flown.
_MOST_REGRET = 1.5

Point = tuple[int, ...]  # a gain, in grid spacings


class SurrogateTuner:
    """Each gain keeps its matrices of cost to go, so the network learns what it would cost from here."""

    def __init__(self, prediction: Prediction, network: str, rng: np.random.Generator) -> None:
        self._prediction, self._rng, size = prediction, rng, len(prediction.basis)
        self._network, self._context = Network(SHAPES[network], size, rng), np.zeros(NEURONS)
        self._grid = np.array(list(product(range(-2, 3), repeat=min(size, 2))))
        self._point: Point = (0,) * size
        self._seen: dict[Point, np.ndarray] = {}  # the most recent last
        self._predict(self._point)

    @property
    def gain(self) -> np.ndarray:
        return self._prediction.gain(_SPACING * np.array(self._point))

    def predicted_cost(self, errors: np.ndarray, mode: int) -> float:
        return float(errors @ self._seen[self._point][mode] @ errors)

    def tune(self, errors: np.ndarray, mode: int) -> None:
        errors = errors / np.linalg.norm(errors)
        logs = np.log(np.array([each[mode] for each in self._seen.values()]) @ errors @ errors + 1e-300)
        targets = np.log1p(10 * (logs - logs.min()))  # or unstable gains would swamp the fit
        points = np.array(list(self._seen))
        best = tuple(points[logs.argmin()].tolist())
        self._predict(best)  # so that it stays in the window
        self._network.fit(
            self._inputs(points),
            np.tile(self._context, (len(points), 1)),
            targets / (targets.max() or 1),
            _FIT_ROUNDS,
        )

        candidates = np.tile(self._point, (len(self._grid), 1))
        # Of a larger gain, two entries at a time.
        candidates[:, self._rng.permutation(len(self._point))[:2]] += self._grid
        scores, hidden = self._network.outputs(
            self._inputs(candidates), np.tile(self._context, (len(candidates), 1))
        )
        ranked = [tuple(each) for each in candidates[np.argsort(scores)].tolist()]
        if ranked[0] in self._seen:  # then learn of another, or a flaw in the fit would never be found out
            self._predict(next((each for each in ranked if each not in self._seen), ranked[0]))
        self._point, self._context = ranked[0], hidden[scores.argmin()]
        self._predict(self._point)
        if self.predicted_cost(errors, mode) > _MOST_REGRET * np.exp(logs.min()):
            self._point = best

    def _inputs(self, points: np.ndarray) -> np.ndarray:
        """From the present gain, so that the sigmoids do not saturate as it grows."""
        return np.arcsinh(_SPACING * (points - self._point))

    def _predict(self, point: Point) -> None:
        known = self._seen.pop(point, None)
        self._seen[point] = self._prediction.to_go(_SPACING * np.array(point))[0] if known is None else known
        if len(self._seen) > _WINDOW:
            del self._seen[next(iter(self._seen))]
