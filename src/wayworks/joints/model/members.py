"""The parts of a model, each of which scores every class for a trace."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wayworks.joints.networks import network_outputs
from wayworks.joints.traces import log_spectra

LINEAR = ("envelope", "contrast")
MOST_SD = 4.0  # so that a feature far outside its training range cannot decide alone
_BANDS = 256


@dataclass(frozen=True, eq=False)
class Member:
    """A network or a scaling of features, then an SVM or a linear layer if it has one."""

    kind: str
    front: Mapping[str, np.ndarray]
    svm: Mapping[str, np.ndarray]

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """A row for each trace or, for a linear member, each row of features. The highest is its call."""
        if self.kind in LINEAR:
            scaled = ((inputs - self.front["mean"]) / self.front["spread"]).clip(-MOST_SD, MOST_SD)
            return scaled @ self.front["slopes"] + self.front["intercepts"]
        if self.kind == "spectrum":
            raw = spectrum_features(inputs, float(self.front["top"]))
            features = (raw - self.front["mean"]) / self.front["spread"]
        else:
            features = network_outputs(self.kind, dict(self.front), inputs)
        return svm_scores(self.svm, features) if self.svm else features


def spectrum_features(traces: np.ndarray, top: float) -> np.ndarray:
    """The log spectrum, up to `top` times the sampling rate."""
    return log_spectra(traces, top=top, bands=_BANDS).astype(np.float64)


def squared_distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    return np.maximum(
        np.square(these).sum(axis=1)[:, None] + np.square(those).sum(axis=1) - 2 * these @ those.T, 0
    )


def svm_scores(svm: Mapping[str, np.ndarray], features: np.ndarray) -> np.ndarray:
    """Each class's narrowest margin over another, from libsvm's arrays. One that beats all is positive."""
    likeness = np.exp(-svm["settings"][1] * squared_distances(features, svm["vectors"]))
    ends = np.cumsum(svm["counts"])
    own = [slice(end - count, end) for end, count in zip(ends, svm["counts"], strict=True)]
    scores = np.full((len(features), len(own)), np.inf)
    for intercept, (a, b) in zip(svm["intercepts"], combinations(range(len(own)), 2), strict=True):
        margin = (
            likeness[:, own[a]] @ svm["duals"][b - 1, own[a]] + likeness[:, own[b]] @ svm["duals"][a, own[b]]
        )
        scores[:, a] = np.minimum(scores[:, a], margin + intercept)
        scores[:, b] = np.minimum(scores[:, b], -margin - intercept)
    return scores


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
