"""Splitting traces so that a score says what will happen on new concrete."""

import numpy as np

MOST_FOLDS = 5


def split_into_folds(labels: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """Each trace's fold. Groups stay whole, and every class lies in two folds or more.

    Where both cannot hold, as for a class seen in one group only, that class is dealt out at random.
    """
    units = np.zeros(len(labels), int) if groups is None else np.unique(groups, return_inverse=True)[1]
    count = min(MOST_FOLDS, int(units.max()) + 1)
    folds = _balanced_folds(labels, units, count, rng)[units]
    dealt = 0
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        if np.ptp(folds[rows]) == 0:
            folds[rng.permutation(rows)] = (dealt + np.arange(len(rows))) % (
                count if count > 1 else MOST_FOLDS
            )
            dealt += len(rows)
    return np.unique(folds, return_inverse=True)[1]


def fold_masks(folds: np.ndarray) -> list[np.ndarray]:
    """For each fold, the traces that it holds out."""
    return [folds == fold for fold in range(folds.max() + 1)]


def classes_split_at_random(labels: np.ndarray, groups: np.ndarray, folds: np.ndarray) -> list[int]:
    """The classes of which one group lies in several folds."""
    seen = np.unique([labels, np.unique(groups, return_inverse=True)[1], folds], axis=1)
    pairs, counts = np.unique(seen[:2], axis=1, return_counts=True)
    return np.unique(pairs[0, counts > 1]).tolist()


def _balanced_folds(
    labels: np.ndarray, units: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Each group, largest first, joins the fold that has least of its classes."""
    shares = np.zeros((units.max() + 1, labels.max() + 1))
    np.add.at(shares, (units, labels), 1 / np.bincount(labels)[labels])
    held, folds = np.zeros((count, shares.shape[1])), np.empty(len(shares), int)
    order = rng.permutation(len(shares))
    for unit in order[np.argsort(-shares[order].sum(axis=1), kind="stable")]:
        folds[unit] = np.argmin(held @ shares[unit] + 1e-9 * held.sum(axis=1))
        held[folds[unit]] += shares[unit]
    return folds
