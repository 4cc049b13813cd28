"""Weights that turn the members' scores into probabilities, fitted on traces that they did not train on."""

import numpy as np

from wayworks.joints.model.members import softmax

_USUAL_WEIGHT = {
    "paper": 2.0,
    "pooled": 0.7,
    "spectrum": 2.0,
}  # an SVM's margins are about 1, and logits wider
_PRIOR_STRENGTH = 2.0  # in traces: it keeps the weights sane where the cores are few, or all called rightly


def fit_weights(scores: dict[str, np.ndarray], labels: np.ndarray) -> dict[str, float]:
    """Each kind of member's weight.

    Their ratio counts every class alike, so that a rare defect is not given up for common sound concrete.
    Their size is then set on the traces as they come, so that 80% confidence is right 80% of the time.
    """
    usual = np.array([_USUAL_WEIGHT[kind] for kind in scores]) / len(scores)
    stacked, counts = np.stack(list(scores.values()), axis=-1) * usual, np.bincount(labels)
    ratios = _likeliest(stacked, labels, counts[counts > 0].mean() / counts[labels])
    size = _likeliest((stacked @ ratios)[..., None], labels, np.ones(len(labels)))
    return dict(zip(scores, (usual * ratios * size).tolist(), strict=True))


def _likeliest(scores: np.ndarray, labels: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """Positive factors for the last axis of (trace, class, member), with a prior on their logarithms."""
    from scipy.optimize import minimize  # here, so that `classify` starts without it

    truth = np.eye(scores.shape[1])[labels]

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(scores @ np.exp(logs))
        surprise = -emphasis @ np.log((chances * truth).sum(axis=1) + 1e-300)
        slope = np.einsum("t,tc,tcm->m", emphasis, chances - truth, scores) * np.exp(logs)
        return surprise + _PRIOR_STRENGTH * logs @ logs / 2, slope + _PRIOR_STRENGTH * logs

    return np.exp(minimize(loss, np.zeros(scores.shape[2]), jac=True, bounds=[(-5, 5)] * scores.shape[2]).x)
