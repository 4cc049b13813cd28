"""Telling when a trace is unlike those that a model learned from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.joints.traces import log_spectra

_BANDS = 16
_SHRINKAGE = 0.1  # towards equal variances, since there may be fewer traces than bands
_MARGIN = 1.25


@dataclass(frozen=True, eq=False)
class Novelty:
    """The Mahalanobis distance of a coarse spectrum, and how far held-out traces lay."""

    mean: np.ndarray
    whitening: np.ndarray
    limit: np.ndarray

    @classmethod
    def of(cls, traces: np.ndarray, top: float, folds: list[np.ndarray]) -> Self:
        spectra, held_out = log_spectra(traces, top=top, bands=_BANDS), np.empty(len(traces))
        for held in folds:
            held_out[held] = _distances(spectra[held], *_shape(spectra[~held]))
        return cls(*_shape(spectra), np.array(_MARGIN * np.quantile(held_out, 0.99)))

    def is_unlike(self, traces: np.ndarray, top: float) -> np.ndarray:
        return _distances(log_spectra(traces, top=top, bands=_BANDS), self.mean, self.whitening) > self.limit


def _shape(spectra: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    variances, axes = np.linalg.eigh(np.cov(spectra.T, bias=True))
    return spectra.mean(axis=0), axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-6)


def _distances(spectra: np.ndarray, mean: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    return np.linalg.norm((spectra - mean) @ whitening, axis=1)
