"""The solver's stages, in order, and what they prove."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil, inf
from time import perf_counter

import numpy as np

from wayworks.edge.model import LOCAL, Allocation, Slot, rank, within_capacity
from wayworks.edge.solver import moves, prices, proof
from wayworks.edge.solver.districts import district_tasks, districts, slack_districts
from wayworks.edge.solver.exhaustive import best_of_all
from wayworks.edge.solver.offers import Penalties, penalties, pose
from wayworks.edge.solver.records import NONE, Problem

_ROUNDS, _ROUNDS_WITH_LIMITS = 60, 120
_WIDTH, _MOST_SWEEPS = 10, 30
_OFFERS_A_LOOK, _TASKS_A_LOOK = 300_000, 50  # between looks at the clock
_DISTRICT_TASKS, _FEW_DISTRICTS = 36, 20
_GOOD_GAP, _SLACK_DISTRICTS = 0.003, 100
_GRACE_S = 0.25  # past the time limit, to place each task once
_MOST_REFUSALS = 30
_TOLERANCE = 1e-7  # of the delay


@dataclass(frozen=True, eq=False)
class Solution:
    """A decision, and what is proven about the best one."""

    allocation: Allocation
    bound_s: float  # the best decision's mean delay, with any price of energy, is at least this
    least_late: int  # no decision has fewer late tasks
    optimal: bool


def solve(slot: Slot, *, time_limit_s: float = inf, thorough: bool = True) -> Solution:
    """The fewest late tasks, then the fewest over their energy cap, then the least mean delay.

    Unless `thorough`, it spends a small, fixed effort, so that with no time limit it always repeats itself.
    """
    until, fines, problem = perf_counter() + time_limit_s, penalties(slot), pose(slot)
    alone = float(np.minimum.reduceat(problem.offers["priced"], problem.devices["first"]).sum())
    bound = _bound(
        problem, _ROUNDS_WITH_LIMITS if slot.has_limits() else _ROUNDS, (perf_counter() + until) / 2
    )
    cost = _search_nearby(problem, fines, until)
    slop = (
        _TOLERANCE * float(problem.markets["cost"].sum() + len(slot.local_s) * slot.local_s.min())
        + 1e-14 * cost
    )
    if cost - max(bound, alone) > slop and len(slot.local_s) <= proof.MOST_TASKS and perf_counter() < until:
        cost, bound = proof.prove(slot, problem, cost, bound, until, thorough=thorough)
    bound, allocation = max(bound, alone), _allocation(slot, problem)
    if len(slot.local_s) > _DISTRICT_TASKS and cost - bound > min(_GOOD_GAP * cost, fines.over_energy / 2):
        needy = islice(districts(slot, problem, allocation), None if thorough else _FEW_DISTRICTS)
        for nodes in chain(needy, islice(slack_districts(problem), _SLACK_DISTRICTS * thorough)):
            if perf_counter() > until:
                break
            _mend(slot, allocation, nodes)

    late, over_energy, delay = rank(slot, allocation)
    gap = max(delay + fines.late * late + fines.over_energy * over_energy - bound, 0)
    optimal = gap <= slop or bound >= cost
    least_delay = delay if optimal else delay - gap
    if not optimal and slot.has_limits() and gap > 0.002 * delay:  # limits can only slow the best decision
        least_delay = max(least_delay, _bound(pose(slot.without_limits()), _ROUNDS, until))
    least_late = min(max(0, ceil((bound - fines.most_besides_late) / fines.late)), late)
    return Solution(allocation, max(least_delay, 0) / len(slot.local_s), least_late, bool(optimal))


def solve_exhaustively(slot: Slot) -> Allocation:
    """By trying everything or, past some eight devices, by the solver."""
    problem = pose(slot)
    if (choices := best_of_all(problem)) is None:
        return solve(slot, thorough=False).allocation
    moves.adopt(problem, choices)
    return _allocation(slot, problem)


def allocate(slot: Slot, node: np.ndarray) -> Allocation:
    """The best shares for a given assignment. Where limits conflict, those of the lightest tasks are kept."""
    problem = pose(slot, only=node)
    offers, devices = problem.offers, problem.devices
    # With every limit kept.
    if moves.adopt(problem, np.minimum(devices["first"] + 1, devices["end"] - 1)) < inf:
        return _allocation(slot, problem)
    moves.adopt(problem, devices["end"] - 1)  # with every limit waived
    away, refusals = np.flatnonzero(offers["node"] < len(slot.cpu_ghz)), Counter()
    for offer in away[np.lexsort((offers["priced"][away], offers["penalty"][away]))].tolist():
        at = offers["node"][offer]
        penalty = offers["penalty"][offer]
        taken = devices["choice"][offers["device"][offer]]
        if penalty < offers["penalty"][taken] and refusals[at, penalty] < _MOST_REFUSALS:
            problem.markets["slack"][at] = inf
            refusals[at, penalty] += not moves.try_move(problem, offer, NONE, 0.0)
    return _allocation(slot, problem)


def _mend(slot: Slot, allocation: Allocation, nodes: np.ndarray) -> None:
    """Solve a few nodes afresh, with their tasks and the neediest local ones, and keep any gain."""
    tasks = district_tasks(slot, allocation, nodes, _DISTRICT_TASKS)
    if len(tasks) > _DISTRICT_TASKS:
        return
    part, place_of = slot.part(tasks, nodes), np.full(len(slot.cpu_ghz) + 1, LOCAL)
    place_of[nodes] = np.arange(len(nodes))
    before = Allocation(
        place_of[allocation.node[tasks]], allocation.bandwidth_mhz[tasks], allocation.cpu_ghz[tasks]
    )
    after = solve(part, thorough=False).allocation
    if rank(part, after) < rank(part, before):
        allocation.node[tasks] = np.append(nodes, LOCAL)[after.node]
        allocation.bandwidth_mhz[tasks], allocation.cpu_ghz[tasks] = after[1:]


def _bound(problem: Problem, rounds: int, until: float) -> float:
    prices.open_markets(problem)
    stride = _OFFERS_A_LOOK // len(problem.offers) + 1
    for start in range(0, rounds, stride):
        prices.trade(problem, start, min(start + stride, rounds), rounds)
        if perf_counter() > until:
            break
    return prices.settle(problem)


def _search_nearby(problem: Problem, fines: Penalties, until: float) -> float:
    """Tasks that would be late on their devices settle first, then those over their cap, then all."""
    regret, first = problem.offers["regret"], problem.devices["first"]
    ranked = np.lexsort((regret, problem.offers["device"]))
    keenest = np.argsort(-regret[first], kind="stable")
    at_stake = problem.offers["penalty"][first[keenest]]
    for count in sorted({(at_stake >= least).sum() for least in (fines.late, fines.over_energy, 0)}):
        _sweep(problem, ranked, keenest[np.sort(np.argsort(-at_stake)[:count])], until)
    return moves.adopt(problem, problem.devices["choice"].copy())


def _sweep(problem: Problem, ranked: np.ndarray, tasks: np.ndarray, until: float) -> None:
    """First each task tries its cheapest offer, the keenest first. Then all move until none gains."""
    for sweep in range(_MOST_SWEEPS):
        made = 0
        for start in range(0, len(tasks), _TASKS_A_LOOK):
            if perf_counter() < until + _GRACE_S * (not sweep):
                made += moves.improve(
                    problem, ranked, tasks[start : start + _TASKS_A_LOOK], _WIDTH if sweep else 1
                )
        if sweep and not made:
            break


def _allocation(slot: Slot, problem: Problem) -> Allocation:
    # Offers hold the shares of whatever was tried last.
    moves.adopt(problem, problem.devices["choice"].copy())
    taken = problem.offers[problem.devices["choice"]]
    node = np.where(taken["node"] == len(slot.cpu_ghz), LOCAL, taken["node"])
    return within_capacity(slot, node, taken["bandwidth"], taken["cpu"])
