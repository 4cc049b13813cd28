"""Closing the gap between the bound and the best known decision, as far as time allows."""

from itertools import chain

import numpy as np

from wayworks.edge.model import NODE_FIELDS, Slot
from wayworks.edge.solver import bundles as listing
from wayworks.edge.solver.highs import branch_and_cut, tightened
from wayworks.edge.solver.moves import adopt
from wayworks.edge.solver.packing import Packed, Packing, search
from wayworks.edge.solver.records import BUNDLE, NONE, Problem
from wayworks.edge.solver.timer import Timer

MOST_TASKS = 100  # beyond this, the bundles are too many to be worth starting on
_FEW_BUNDLES, _MOST_BUNDLES, _MOST_FOR_SOLVERS = 50_000, 1_000_000, 150_000
_QUICK_SEARCH, _LONG_SEARCH = 300_000, 2_000_000  # steps, of some 10 ns
_GROWTH_A_LOOK = 20_000  # members shared out between looks at the clock


def prove(
    slot: Slot, problem: Problem, cost: float, bound: float, timer: Timer, *, thorough: bool
) -> tuple[float, float]:
    """Leave the problem at the best decision found, and return its cost and a better bound."""
    twins = _identical_nodes(slot)
    bundles = _list_bundles(
        problem,
        [nodes[0] for nodes in twins],
        cost - bound,
        timer,
        _MOST_BUNDLES if thorough else _FEW_BUNDLES,
    )
    if bundles is None:
        return cost, bound

    def keep(packed: Packed) -> bool:
        nonlocal cost, bound
        if packed.bundles is not None:
            before = problem.devices["choice"].copy()
            found = adopt(problem, _choices(problem, bundles, packed.bundles, twins))
            cost = found if found <= cost else adopt(problem, before)
        bound = cost if packed.complete else max(bound, packed.bound)
        return packed.complete or timer.is_up

    packing = _packing(problem, bundles, twins, cost, bound)
    if not keep(search(packing, cost, _QUICK_SEARCH)) and len(packing.bundle) <= _MOST_FOR_SOLVERS:
        packing = tightened(packing, timer)
        if not keep(search(packing, cost, _LONG_SEARCH)) and thorough:
            keep(branch_and_cut(packing, cost, timer))
    return cost, bound


def _identical_nodes(slot: Slot) -> list[list[int]]:
    kinds: dict[bytes, list[int]] = {}
    for node, traits in enumerate(
        np.column_stack([*(getattr(slot, name) for name in NODE_FIELDS), slot.signal_mhz.T])
    ):
        kinds.setdefault(traits.tobytes(), []).append(node)
    return list(kinds.values())


def _list_bundles(
    problem: Problem, nodes: list[int], gap: float, timer: Timer, most: int
) -> np.ndarray | None:
    """None if there are too many, or time runs out."""
    hopeful = np.flatnonzero(problem.offers["regret"] < gap)
    hopeful = hopeful[np.argsort(problem.offers["regret"][hopeful], kind="stable")]
    at, bundles, grown, written = problem.offers["node"][hopeful], np.empty(most, BUNDLE), 0, 0
    if len(hopeful) + len(nodes) > most:
        return None
    for node in nodes:
        written = listing.add_singletons(problem, node, hopeful[at == node], bundles, written)
    while grown < written:
        before = grown
        grown, written = listing.grow(problem, bundles, grown, written, gap, _GROWTH_A_LOOK)
        if grown == before or (grown < written and timer.is_up):
            return None
    return bundles[:written]


def _members(bundles: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Each bundle's offers as a row, padded with NONE."""
    columns = [bundles["offer"][numbers]]
    while (columns[-1] != NONE).any():
        numbers = np.where(columns[-1] == NONE, numbers, bundles["parent"][numbers])
        columns.append(bundles["offer"][numbers])
    return np.column_stack(columns)


def _packing(
    problem: Problem, bundles: np.ndarray, twins: list[list[int]], cost: float, bound: float
) -> Packing:
    numbers, kind_of = np.flatnonzero(bundles["regret"] < cost - bound), np.zeros(len(problem.markets), int)
    kind_of[[nodes[0] for nodes in twins]] = np.arange(len(twins))
    devices = np.append(problem.offers["device"], NONE)[_members(bundles, numbers)]
    left_out = problem.offers["regret"][problem.devices["first"]]
    counts = np.array([len(nodes) for nodes in twins])
    return Packing(
        numbers,
        kind_of[bundles["node"][numbers]],
        devices,
        bundles["regret"][numbers],
        counts,
        left_out,
        bound,
    )


def _choices(problem: Problem, bundles: np.ndarray, picked: np.ndarray, twins: list[list[int]]) -> np.ndarray:
    """Each task's offer. A bundle is listed for the first of its identical nodes, and may go to another."""
    offers, choices = problem.offers, problem.devices["first"].copy()
    for node, members in zip(chain(*twins), _members(bundles, picked), strict=True):
        for listed in offers[members[members != NONE]]:
            alike = (offers["device"] == listed["device"]) & (offers["penalty"] == listed["penalty"])
            choices[listed["device"]] = np.argmax(alike & (offers["node"] == node))
    return choices
