"""Fitting what turns the members' scores into probabilities, on traces that they did not train on."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from wayworks.joints.model.blending import Blend, Calibration, Links, Scores, SecondOpinion, link_inputs
from wayworks.joints.model.members import softmax
from wayworks.joints.model.surroundings import Surroundings
from wayworks.joints.physics.surface import Surface

_SVM_WEIGHT = {"paper": 2.0, "spectrum": 2.0}  # an SVM's margins are about 1, and logits wider
_PRIOR_STRENGTH = 2.0  # in traces: it keeps the weights sane where the cores are few, or all called rightly
_MARGINS_WORTH = 20  # in traces
_SCREENING_WORTH = 3  # in traces
_FEW_CORES = 100


def fit_calibration(
    scores: Scores, labels: np.ndarray, surroundings: Surroundings | None, taught: np.ndarray
) -> Calibration:
    """From the labels of the points that the mask `taught` picks."""
    known = {kind: each[taught] for kind, each in scores.items()}
    alone = fit_blend({kind: each for kind, each in known.items() if kind != "contrast"}, labels[taught])
    if surroundings is None:
        return Calibration(alone)
    baseline = int(np.bincount(labels[taught & surroundings.is_baseline], minlength=1).argmax())
    opinion = _fit_second_opinion(surroundings.score[taught], labels[taught])
    calibration = Calibration(alone, fit_blend(known, labels[taught]), baseline, opinion)
    logits = calibration.logits(scores, surroundings)
    return replace(calibration, links=_fit_links(logits, labels, surroundings.surface, taught))


def fit_blend(scores: Scores, labels: np.ndarray) -> Blend:
    """The calls count every class alike, so that a rare defect is not given up for common sound concrete."""
    usual = np.array([_SVM_WEIGHT.get(kind, 1.0) for kind in scores]) / len(scores)
    stacked = np.stack(list(scores.values()), axis=-1) * usual
    imbalance = np.log(np.unique(labels, return_counts=True)[1]).std()  # equal classes need no offsets
    factors, matrix = _likeliest(stacked, np.full((len(labels), 1), imbalance), labels)
    return Blend(dict(zip(scores, (usual * factors).tolist(), strict=True)), (imbalance * matrix[0]).tolist())


def _fit_second_opinion(score: np.ndarray, labels: np.ndarray) -> SecondOpinion | None:
    if len(labels) >= _FEW_CORES:
        return None
    means = np.bincount(labels, score) / np.bincount(labels)
    spread = max(float(np.std(score - means[labels], ddof=len(means))), 1.0)  # sound concrete's, at least
    return SecondOpinion(means.tolist(), spread, _SCREENING_WORTH / (_SCREENING_WORTH + len(labels)))


def _fit_links(logits: np.ndarray, labels: np.ndarray, surface: Surface, taught: np.ndarray) -> Links | None:
    inputs = link_inputs(logits, surface)
    rows = taught & ~np.isnan(inputs).any(axis=1)
    if rows.sum() < max(_FEW_CORES, 0.8 * taught.sum()) or len(set(labels[rows])) < logits.shape[1]:
        return None
    factors, matrix = _likeliest(logits[rows, :, None], inputs[rows], labels[rows])
    return Links(float(factors[0]), matrix.tolist(), float(np.median(surface.spacing_m[rows])))


def _likeliest(scores: np.ndarray, inputs: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positive factors for the last axis of (trace, class, member), and a matrix from inputs to logits."""
    from scipy.optimize import minimize  # here, so that `classify` starts without it

    _, classes, members = scores.shape
    truth, counts = np.eye(classes)[labels], np.bincount(labels)
    emphasis = counts[counts > 0].mean() / counts[labels]

    def unpacked(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.exp(values[:members]), values[members:].reshape(-1, classes)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        factors, matrix = unpacked(values)
        chances = softmax(scores @ factors + inputs @ matrix)
        errors = emphasis[:, None] * (chances - truth)
        slope = np.append(np.einsum("tc,tcm->m", errors, scores) * factors, inputs.T @ errors)
        surprise = -emphasis @ np.log((chances * truth).sum(axis=1) + 1e-300)
        return surprise + _PRIOR_STRENGTH * values @ values / 2, slope + _PRIOR_STRENGTH * values

    start = np.zeros(members + inputs.shape[1] * classes)
    factors, matrix = unpacked(minimize(loss, start, jac=True, bounds=[(-8, 8)] * len(start)).x)
    sharpness = _sharpness(scores @ factors + inputs @ matrix, labels)
    return sharpness * factors, sharpness * matrix


def _sharpness(logits: np.ndarray, labels: np.ndarray) -> float:
    """The factor at which mean confidence equals the share of calls that should be right."""
    factors = np.geomspace(0.02, 3, 40)
    confidence = [softmax(factor * logits).max(axis=1).mean() for factor in factors]
    return float(np.interp(_share_right(logits, labels), confidence, factors))


def _share_right(logits: np.ndarray, labels: np.ndarray) -> float:
    """Counted with Jeffreys's prior. Few calls tell it coarsely, so their margins count too."""
    is_true = np.eye(logits.shape[1], dtype=bool)[labels]
    margins = logits[is_true] - np.where(is_true, -np.inf, logits).max(axis=1)
    by_margins = NormalDist().cdf(margins.mean() / (margins.std(ddof=1) + 1e-9))
    return ((margins > 0).sum() + 0.5 + _MARGINS_WORTH * by_margins) / (len(labels) + 1 + _MARGINS_WORTH)
