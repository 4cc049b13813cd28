"""Fitting an RBF SVM, and choosing its C and gamma by five-fold cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wayworks.common.parallel import stop_if_abandoned
from wayworks.joints.methods.folds import fold_masks, split_into_folds
from wayworks.joints.model.members import squared_distances
from wayworks.joints.optimisers import Minimum, minimise

LOG_BOUNDS = ((-2.0, 3.0), (-4.0, 2.0))  # of C and gamma, base 10
_MOST_TUNED = 600  # traces: a fit's time grows with their square, and there are 1,500 fits

Fitness = Callable[[np.ndarray, np.ndarray], float]


def label_rmse(truth: np.ndarray, called: np.ndarray) -> float:
    """The paper's fitness, which takes the classes' places in their order for numbers."""
    return float(np.sqrt(np.mean(np.square(truth - called))))


def balanced_error(truth: np.ndarray, called: np.ndarray) -> float:
    """The share that is called wrongly, averaged over the classes."""
    counts = np.bincount(truth)
    return float(np.mean(np.bincount(truth, truth != called)[counts > 0] / counts[counts > 0]))


@dataclass(frozen=True)
class Svm:
    """How an SVM is fitted and judged."""

    fitness: Fitness
    class_weight: str | None
    # The step to which the logarithms are rounded, so that a tuner's near repeats cost nothing.
    grid: float | None = None

    def fit(self, features: np.ndarray, labels: np.ndarray, logs: np.ndarray | None) -> dict[str, np.ndarray]:
        """Its arrays, for the logarithms of C and gamma. Untuned, C is 1 and gamma suits the spread."""
        c, gamma = 10 ** (untuned(features) if logs is None else self._rounded(logs))
        fitted = self._trained(features, labels, C=c, gamma=gamma)
        sign = -1 if len(fitted.classes_) == 2 else 1  # scikit-learn turns libsvm's answer round for two
        return {
            "vectors": np.asarray(fitted.support_vectors_),
            "counts": np.asarray(fitted.n_support_),
            "duals": sign * np.asarray(fitted.dual_coef_),
            "intercepts": sign * np.asarray(fitted.intercept_),
            "settings": np.array([c, gamma]),
        }

    def tune(
        self, features: np.ndarray, labels: np.ndarray, groups: np.ndarray | None, tuner: str, seed: int
    ) -> Minimum | None:
        """The best logarithms of C and gamma that the tuner finds. None if there is nothing to tune with."""
        if tuner == "none" or (objective := self.objective(features, labels, groups, seed)) is None:
            return None
        return minimise(objective, LOG_BOUNDS, method=tuner, seed=seed)

    def objective(
        self, features: np.ndarray, labels: np.ndarray, groups: np.ndarray | None, seed: int
    ) -> Callable[[np.ndarray], float] | None:
        """The mean fitness over the folds. Each class needs two traces."""
        rng = np.random.default_rng(seed)
        kept = stratified_share(labels, min(1.0, _MOST_TUNED / len(labels)), rng, least=5)
        features, labels = features[kept], np.unique(labels[kept], return_inverse=True)[1]
        if len(counts := np.bincount(labels)) < 2 or counts.min() < 2:
            return None
        folds = split_into_folds(labels, None if groups is None else groups[kept], rng)
        distances, tried = squared_distances(features, features), {}
        splits = [
            (distances[~held][:, ~held], labels[~held], distances[held][:, ~held], labels[held])
            for held in fold_masks(folds)
        ]

        def objective(logs: np.ndarray) -> float:
            stop_if_abandoned()
            logs = self._rounded(logs)
            if (key := logs.tobytes()) not in tried:  # the birds return to the corners again and again
                c, gamma = 10**logs
                tried[key] = float(np.mean([self._judge(c, gamma, *split) for split in splits]))
            return tried[key]

        return objective

    def _rounded(self, logs: np.ndarray) -> np.ndarray:
        return np.round(logs / self.grid) * self.grid if self.grid else logs

    def _judge(
        self,
        c: float,
        gamma: float,
        within: np.ndarray,
        known: np.ndarray,
        across: np.ndarray,
        truth: np.ndarray,
    ) -> float:
        svm = self._trained(np.exp(-gamma * within), known, C=c, kernel="precomputed")
        return self.fitness(truth, svm.predict(np.exp(-gamma * across)))

    def _trained(self, features: np.ndarray, labels: np.ndarray, **settings: Any) -> Any:
        from sklearn import config_context, svm  # here, so that `classify` starts without it

        with config_context(assume_finite=True, skip_parameter_validation=True):
            return svm.SVC(class_weight=self.class_weight, random_state=0, **settings).fit(features, labels)


def untuned(features: np.ndarray) -> np.ndarray:
    """The logarithms of C = 1, and of a gamma that suits the features' spread."""
    return np.log10([1, 1 / (features.var(axis=0).sum() or 1)])


def stratified_share(
    labels: np.ndarray, share: float, rng: np.random.Generator, *, least: int = 0
) -> np.ndarray:
    """A mask that picks this share of each class, rounded down."""
    picked = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        rows = rng.permutation(np.flatnonzero(labels == label))
        picked[rows[: max(least, int(share * len(rows)))]] = True
    return picked
