"""The packing as a linear and as an integer programme, for HiGHS.

A column is a bundle. There is a row for each task, which at most one bundle takes, and then one for each kind
of node, which takes as many bundles as it has nodes.
"""

from dataclasses import replace
from typing import Any

import highspy
import numpy as np

from wayworks.edge.solver.packing import Packed, Packing
from wayworks.edge.solver.records import NONE
from wayworks.edge.solver.timer import Timer

_STATUS = highspy.HighsModelStatus


def tightened(packing: Packing, timer: Timer) -> Packing:
    """The same problem with a higher base and smaller regrets, from the duals of its linear relaxation."""
    highs = _solved(packing, timer, is_integer=False)
    if highs.getModelStatus() != _STATUS.kOptimal:
        return packing
    left_out = np.maximum(-np.array(highs.getSolution().row_dual[: len(packing.left_out)]), 0)
    regret, least = (
        _costs(packing) + _over_members(packing, left_out),
        np.full(len(packing.nodes_of_kind), np.inf),
    )
    np.minimum.at(least, packing.kind, regret)
    base = packing.base + packing.left_out.sum() - left_out.sum() + least @ packing.nodes_of_kind
    return replace(packing, regret=regret - least[packing.kind], left_out=left_out, base=base)


def branch_and_cut(packing: Packing, cost: float, timer: Timer) -> Packed:
    """For what the plain search cannot finish."""
    packing = packing.within(cost)
    highs = _solved(packing, timer, is_integer=True)
    status, found = highs.getModelStatus(), highs.getInfo()
    if found.primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
        is_infeasible = status == _STATUS.kInfeasible
        return Packed(None, cost if is_infeasible else packing.base, is_infeasible)
    offset, counts = (
        packing.base + packing.left_out.sum(),
        np.round(highs.getSolution().col_value).astype(int),
    )
    bundles = np.repeat(packing.bundle, counts) if offset + found.objective_function_value < cost else None
    return Packed(
        bundles, min(cost, max(packing.base, offset + found.mip_dual_bound)), status == _STATUS.kOptimal
    )


def _costs(packing: Packing) -> np.ndarray:
    """Of each bundle, beside leaving its tasks out."""
    return packing.regret - _over_members(packing, packing.left_out)


def _over_members(packing: Packing, by_task: np.ndarray) -> np.ndarray:
    """For each bundle, the sum of its tasks' values."""
    return np.where(packing.devices == NONE, 0, by_task[packing.devices]).sum(axis=1)


def _solved(packing: Packing, timer: Timer, *, is_integer: bool) -> Any:
    tasks, bundles, nodes = len(packing.left_out), len(packing.kind), packing.nodes_of_kind
    rows = np.sort(np.column_stack([packing.devices, tasks + packing.kind]), axis=1)
    is_entry = rows != NONE
    starts = np.append(0, is_entry.sum(axis=1).cumsum())
    highs: Any = highspy.Highs()
    highs.silent()
    for name, value in {
        "threads": 1,
        "time_limit": timer.call_s,
        "mip_rel_gap": 0.0,
        "presolve": "off",
    }.items():
        highs.setOptionValue(name, value)
    sizes = bundles, tasks + len(nodes), starts[-1]
    form = int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMinimize)
    bounds = np.zeros(bundles), np.full(bundles, nodes.max() if is_integer else np.inf)
    sides = np.append(np.full(tasks, -np.inf), nodes), np.append(np.ones(tasks), nodes)
    entries = starts, rows[is_entry], np.ones(starts[-1])
    highs.passModel(
        *sizes, *form, 0.0, _costs(packing), *bounds, *sides, *entries, np.full(bundles, is_integer, np.int32)
    )
    highs.run()
    return highs
