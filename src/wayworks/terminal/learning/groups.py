"""Grouping passengers by their best actions, with K-means and the elbow rule."""

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from wayworks.terminal.behaviour.states import STATES

_MOST_GROUPS = 10
_SAMPLE = 3000


def best_action_vectors(keys: np.ndarray, values: np.ndarray) -> sparse.csr_matrix:
    """[party, state]: one more than its best action, or 0 where it has learned nothing."""
    party, slot = np.nonzero((keys >= 0) & values.any(axis=2))
    cells, first = np.unique(party * STATES + keys[party, slot] % STATES, return_index=True)
    best = 1.0 + values[party[first], slot[first]].argmax(axis=1)
    return sparse.csr_matrix((best, np.divmod(cells, STATES)), shape=(len(keys), STATES))


def find_groups(vectors: sparse.csr_matrix, seed: int) -> tuple[np.ndarray, list[float]]:
    """Each party's group, and the squared error for each number of groups."""
    from sklearn.cluster import KMeans

    sample = vectors[np.random.default_rng(seed).permutation(vectors.get_shape()[0])[:_SAMPLE]]
    distinct = len({row.tobytes() for row in sample.toarray()})
    with threadpool_limits(1, "openmp"):  # so that sums, and with them the groups, never depend on threads
        fits = [
            KMeans(count, random_state=seed % 2**32).fit(sample)
            for count in range(1, min(_MOST_GROUPS, distinct) + 1)
        ]
        errors = [float(fit.inertia_ or 0) for fit in fits]
        return np.asarray(fits[elbow(errors)].predict(vectors), np.uint16), errors


def elbow(errors: list[float]) -> int:
    """The point of a falling curve that lies furthest below the line between its ends."""
    return int(np.argmax(np.linspace(errors[0], errors[-1], len(errors)) - errors))
