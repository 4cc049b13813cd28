"""HiGHS, on one thread and with no clock, so that neither the machine nor its load changes an answer."""

from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import highspy
import numpy as np
from scipy.sparse import csc_array

from wayworks.common.parallel import stop_if_abandoned
from wayworks.terminal.planning.shifts.linear import Linear

_FEASIBLE = 2  # HiGHS's status of a primal solution


class Found(NamedTuple):
    """A value for every column, and a cost that no solution is below."""

    values: np.ndarray
    bound: float


class Relaxation:
    """A linear programme, which is solved again from its last basis as bounds change and rows are added."""

    def __init__(self, linear: Linear) -> None:
        self.linear, self.lower, self.upper = linear, linear.lower.copy(), linear.upper.copy()
        self._highs = _loaded(
            linear.matrix(), linear.cost, (linear.lower, linear.upper), (linear.least, linear.most)
        )

    def bound(self, columns: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> None:
        """Only here: the programme keeps its own."""
        self.lower[columns], self.upper[columns] = lower, upper
        self._highs.changeColsBounds(len(columns), columns, self.lower[columns], self.upper[columns])

    def release(self, columns: np.ndarray) -> None:
        """Back to the programme's bounds."""
        self.bound(columns, self.linear.lower[columns], self.linear.upper[columns])

    def reset(self) -> None:
        """Take the programme's present costs, bounds and right sides."""
        linear, columns = self.linear, np.arange(len(self.lower))
        self.release(columns)
        self._highs.changeColsCost(len(columns), columns, linear.cost)
        self._highs.changeRowsBounds(
            len(linear.least), np.arange(len(linear.least)), linear.least, linear.most
        )

    def add_row(self, least: float, columns: np.ndarray, values: np.ndarray) -> None:
        """To the programme too."""
        self.linear.add(self.linear.rows(1, least=least), columns, values)
        self._highs.addRow(least, np.inf, len(columns), columns, values)

    def solve(self) -> np.ndarray | None:
        """None if it is infeasible."""
        stop_if_abandoned()
        self._highs.run()
        is_solved = self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return np.array(self._highs.getSolution().col_value) if is_solved else None

    def reduced_costs(self) -> np.ndarray:
        """[column]: of the last solution."""
        return np.array(self._highs.getSolution().col_dual)

    def prices(self) -> np.ndarray:
        """[row]: the duals of the last solution."""
        return np.array(self._highs.getSolution().row_dual)


def branch_and_bound(
    linear: Linear, whole: np.ndarray, start: np.ndarray, free: np.ndarray, *, gap: float, most_nodes: int
) -> Found:
    """Improve on a solution by changing only its `free` columns. Both masks are by column."""
    matrix, kept = linear.matrix(), np.where(free, 0, start)
    used, matrix = matrix @ kept, matrix[:, free]
    rows = np.unique(matrix.indices)
    highs = _loaded(
        csc_array(matrix[rows]),
        linear.cost[free],
        (linear.lower[free], linear.upper[free]),
        ((linear.least - used)[rows], (linear.most - used)[rows]),
        whole[free],
    )
    for name, value in {"mip_rel_gap": gap, "mip_max_nodes": most_nodes, "mip_allow_restart": False}.items():
        highs.setOptionValue(name, value)
    highs.setSolution(free.sum(), np.arange(free.sum()), start[free])
    highs.cbMipInterrupt.subscribe(_interrupt_if_abandoned)
    highs.run()
    stop_if_abandoned()
    info, values = highs.getInfo(), start.copy()
    if (
        info.primal_solution_status == _FEASIBLE
        and info.objective_function_value < linear.cost[free] @ start[free] - 1e-6
    ):
        values[free] = highs.getSolution().col_value
    return Found(values, info.mip_dual_bound + linear.cost @ kept)


def _interrupt_if_abandoned(event: Any) -> None:
    try:
        stop_if_abandoned()
    except CancelledError:
        event.interrupt()


def _loaded(
    matrix: csc_array,
    cost: np.ndarray,
    bounds: tuple[np.ndarray, np.ndarray],
    sides: tuple[np.ndarray, np.ndarray],
    whole: np.ndarray | None = None,
) -> Any:
    highs: Any = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 1)
    kinds = np.zeros(len(cost), np.int32) if whole is None else whole.astype(np.int32)
    form = int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMinimize)
    sizes, entries = (len(cost), len(sides[0]), matrix.nnz), (matrix.indptr, matrix.indices, matrix.data)
    highs.passModel(*sizes, *form, 0.0, cost, *bounds, *sides, *entries, kinds)
    return highs
