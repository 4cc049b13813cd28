"""The second-moment recursions of a Markov jump linear system. Arrays are (mode, row, column)."""

import numpy as np

from wayworks.common.compiled import kernel, step


@kernel
def costs_to_go(
    turned: np.ndarray,
    stage: np.ndarray,
    transitions: np.ndarray,
    ahead: np.ndarray,
    now: np.ndarray,
    spare: np.ndarray,
) -> None:
    """Run P ← W + Fᵀ·E[P]·F backwards from `now`, given Fᵀ. `ahead[t]` keeps E[P] of the step after t."""
    for time in range(len(ahead) - 1, -1, -1):
        _blend(transitions, now, ahead[time])
        for mode in range(len(now)):
            _sandwich(turned[mode], ahead[time, mode], now[mode], spare)
            _add(now[mode], stage[mode], 1.0)


@kernel
def cost_slopes(
    loops: np.ndarray,
    arrivals: np.ndarray,
    ahead: np.ndarray,
    moments: np.ndarray,
    wanted: np.ndarray,
    sums: np.ndarray,
    spare: np.ndarray,
) -> None:
    """Run S ← E[F·S·Fᵀ] forwards.

    `sums[0]` gains each S, and `sums[1]` half the cost's slope in F where wanted.
    """
    moved = sums[2]
    for time in range(len(ahead)):
        for mode in range(len(moments)):
            _add(sums[0, mode], moments[mode], 1.0)
            _sandwich(loops[mode], moments[mode], moved[mode], spare)
            for row in range(loops.shape[1]):
                for column in range(loops.shape[1]):
                    if wanted[mode, row, column]:
                        sums[1, mode, row, column] += _dot(ahead[time, mode, row], spare[1, column])
        _blend(arrivals, moved, moments)


@step
def _sandwich(sparse: np.ndarray, middle: np.ndarray, result: np.ndarray, spare: np.ndarray) -> None:
    """F·M·Fᵀ for a symmetric M. It leaves M·Fᵀ in `spare[1]`."""
    _multiply(sparse, middle, spare[0])
    for row in range(len(middle)):
        for column in range(len(middle)):
            spare[1, row, column] = spare[0, column, row]
    _multiply(sparse, spare[1], result)


@step
def _multiply(sparse: np.ndarray, dense: np.ndarray, result: np.ndarray) -> None:
    for row in range(len(sparse)):
        result[row].fill(0)
        for inner in range(len(sparse)):
            factor = sparse[row, inner]
            if factor != 0:
                for column in range(len(sparse)):
                    result[row, column] += factor * dense[inner, column]


@step
def _blend(chances: np.ndarray, matrices: np.ndarray, result: np.ndarray) -> None:
    for mode in range(len(chances)):
        result[mode].fill(0)
        for other in range(len(chances)):
            _add(result[mode], matrices[other], chances[mode, other])


@step
def _add(total: np.ndarray, matrix: np.ndarray, factor: float) -> None:
    for row in range(len(total)):
        for column in range(len(total)):
            total[row, column] += factor * matrix[row, column]


@step
def _dot(one: np.ndarray, other: np.ndarray) -> float:
    total = 0.0
    for i in range(len(one)):
        total += one[i] * other[i]
    return total
