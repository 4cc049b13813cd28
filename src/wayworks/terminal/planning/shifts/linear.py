"""A mixed-integer linear programme, built from blocks of columns and rows."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, csc_array


@dataclass
class Linear:
    """Minimise `cost @ x`, with x between `lower` and `upper`, and `matrix @ x` from `least` to `most`."""

    cost: np.ndarray = field(default_factory=lambda: np.empty(0))
    lower: np.ndarray = field(default_factory=lambda: np.empty(0))
    upper: np.ndarray = field(default_factory=lambda: np.empty(0))
    least: np.ndarray = field(default_factory=lambda: np.empty(0))
    most: np.ndarray = field(default_factory=lambda: np.empty(0))
    _entries: list[np.ndarray] = field(default_factory=list)

    def columns(
        self, count: int, *, cost: ArrayLike = 0, lower: ArrayLike = 0, upper: ArrayLike = np.inf
    ) -> np.ndarray:
        """Add some, and return their numbers."""
        self.cost, self.lower, self.upper = (
            _extended(*each, count) for each in ((self.cost, cost), (self.lower, lower), (self.upper, upper))
        )
        return np.arange(len(self.cost) - count, len(self.cost))

    def rows(self, count: int, *, least: ArrayLike = -np.inf, most: ArrayLike = np.inf) -> np.ndarray:
        """Add some, and return their numbers."""
        self.least, self.most = _extended(self.least, least, count), _extended(self.most, most, count)
        return np.arange(len(self.least) - count, len(self.least))

    def add(self, rows: ArrayLike, columns: ArrayLike, values: ArrayLike) -> None:
        """Entries of the matrix. The three broadcast."""
        self._entries.append(np.reshape(np.broadcast_arrays(rows, columns, values), (3, -1)))

    def add_runs(self, first: np.ndarray, last: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
        """For each column, its value in every row from its `first` to just before its `last`."""
        lengths = np.maximum(last - first, 0)
        rows = np.arange(lengths.sum()) + np.repeat(first + lengths - lengths.cumsum(), lengths)
        self.add(rows, columns.repeat(lengths), values.repeat(lengths))

    def matrix(self) -> csc_array:
        rows, columns, values = np.hstack(self._entries)
        shape = len(self.least), len(self.cost)
        matrix = csc_array(coo_array((values.astype(float), (rows.astype(int), columns.astype(int))), shape))
        matrix.eliminate_zeros()
        return matrix


def _extended(values: np.ndarray, more: ArrayLike, count: int) -> np.ndarray:
    return np.append(values, np.broadcast_to(more, count))
