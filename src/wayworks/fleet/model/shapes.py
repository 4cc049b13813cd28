"""Lists from a scenario file as arrays, or a message that says which size is wrong."""

from collections.abc import Sequence

import numpy as np

from wayworks.common.errors import InputError, counted


def matrix(given: Sequence[Sequence[float]], rows: int, columns: int, name: str, why: str) -> np.ndarray:
    """The rows as an array, or an error that says `why` it needs this shape."""
    if len(given) != rows:
        raise InputError(f"{name} has {counted(len(given), 'row')}, and needs {rows:,}: {why}.")
    for number, row in enumerate(given, 1):
        if len(row) != columns:
            raise InputError(
                f"{name}, row {number} has {counted(len(row), 'number')}, and needs {columns}: {why}."
            )
    return np.array(given, float).reshape(rows, columns)


def vector(given: Sequence[float], size: int, name: str, each: str) -> np.ndarray:
    """One number stands for all."""
    if len(given) not in (1, size):
        raise InputError(
            f"{name} has {counted(len(given), 'number')}. Give one, or {size}: one for each {each}."
        )
    return np.resize(np.array(given, float), size)
