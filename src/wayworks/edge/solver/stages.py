"""The solver's stages, in order, and what they prove."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import ceil, inf

import numpy as np

from wayworks.edge.model import LOCAL, Allocation, Slot, rank, within_capacity
from wayworks.edge.solver import moves, prices, proof
from wayworks.edge.solver.exhaustive import best_of_all
from wayworks.edge.solver.neighbourhoods import neighbourhood_tasks, neighbourhoods, slack_neighbourhoods
from wayworks.edge.solver.offers import Penalties, build_problem, penalties
from wayworks.edge.solver.records import NONE, Problem
from wayworks.edge.solver.timer import Timer

_ROUNDS, _ROUNDS_WITH_LIMITS = 60, 120
_WIDTH, _MOST_SWEEPS = 10, 30
_OFFERS_A_LOOK, _TASKS_A_LOOK = 300_000, 50  # between looks at the clock
_NEIGHBOURHOOD_TASKS, _FEW_NEIGHBOURHOODS = 36, 20
_GOOD_GAP, _SLACK_NEIGHBOURHOODS = 0.003, 85
_LATE_PRICES, _FAIR_GAP = (2, 0, 6), 0.02  # in mean delays, tried until the gap is fair
_MOST_REFUSALS = 30
_TOLERANCE = 1e-7  # of the delay


@dataclass(frozen=True, eq=False)
class Solution:
    """A decision, and what is proven about the best one."""

    allocation: Allocation
    bound_s: float  # the best decision's mean delay, with any price of energy, is at least this
    least_late: int  # no decision has fewer late tasks
    optimal: bool
    timed_out: bool  # whether more time might have given a better decision or bound


def solve(slot: Slot, timer: Timer | None = None, *, thorough: bool = True) -> Solution:
    """The fewest late tasks, then the fewest over their energy cap, then the least mean delay.

    Unless `thorough`, it spends a small, fixed effort, so that with no time limit it always repeats itself.
    However short the time, the decision is no worse than the greedy one.
    """
    timer, penalty, problem = timer or Timer(), penalties(slot), build_problem(slot)
    alone = float(np.minimum.reduceat(problem.offers["priced"], problem.devices["first"]).sum())
    bound = _bound(problem, _ROUNDS_WITH_LIMITS if slot.has_limits() else _ROUNDS, timer.halved())
    cost = _search_nearby(problem, penalty, timer)
    slop = (
        _TOLERANCE * float(problem.markets["cost"].sum() + len(slot.local_s) * slot.local_s.min())
        + 1e-14 * cost
    )
    if cost - max(bound, alone) > slop and len(slot.local_s) <= proof.MOST_TASKS and not timer.is_up:
        cost, bound = proof.prove(slot, problem, cost, bound, timer, thorough=thorough)
    bound, allocation = max(bound, alone), _allocation(slot, problem)
    if timer.is_up and not timer.abandoned.is_set():
        allocation = min(allocation, solve_greedily(slot), key=lambda each: rank(slot, each))
    if len(slot.local_s) > _NEIGHBOURHOOD_TASKS and cost - bound > min(
        _GOOD_GAP * cost, penalty.over_energy / 2
    ):
        needy = islice(neighbourhoods(slot, problem, allocation), None if thorough else _FEW_NEIGHBOURHOODS)
        for nodes in chain(needy, islice(slack_neighbourhoods(problem), _SLACK_NEIGHBOURHOODS * thorough)):
            if timer.is_up:
                break
            _solve_neighbourhood(slot, allocation, nodes)

    late, over_energy, delay = rank(slot, allocation)
    gap = max(delay + penalty.late * late + penalty.over_energy * over_energy - bound, 0)
    optimal = gap <= slop or bound >= cost
    fastest_ghz = np.maximum(slot.local_ghz, slot.cpu_ghz.max(initial=0))
    least_delay = delay if optimal else max(delay - gap, float((slot.gigacycles / fastest_ghz).sum()))
    if not optimal and slot.has_limits() and gap > 0.002 * delay and not timer.abandoned.is_set():
        least_delay = max(least_delay, _bound_given_late(slot, late, delay, timer))
    least_late = min(max(0, ceil((bound - penalty.most_besides_late) / penalty.late)), late)
    return Solution(
        allocation,
        least_delay / len(slot.local_s),
        least_late,
        bool(optimal),
        timer.is_up and not optimal,
    )


def solve_greedily(slot: Slot) -> Allocation:
    """Each task in turn goes where it looks to add least, if that beats its device. None moves again."""
    problem = build_problem(slot)
    offers, count = problem.offers, len(problem.devices)
    cheapest = np.minimum.reduceat(offers["priced"], problem.devices["first"])
    offers["regret"] = offers["priced"] - cheapest[offers["device"]]
    moves.improve(problem, np.arange(len(offers)), np.arange(count), 0)
    return _allocation(slot, problem)


def solve_exhaustively(slot: Slot) -> Allocation:
    """By trying everything or, past some eight devices, by the solver."""
    problem = build_problem(slot)
    if (choices := best_of_all(problem)) is None:
        return solve(slot, thorough=False).allocation
    moves.adopt(problem, choices)
    return _allocation(slot, problem)


def allocate(slot: Slot, node: np.ndarray) -> Allocation:
    """The best shares for a given assignment. Where limits conflict, those of the lightest tasks are kept."""
    problem = build_problem(slot, only=node)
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


def _solve_neighbourhood(slot: Slot, allocation: Allocation, nodes: np.ndarray) -> None:
    """Solve a few nodes afresh, with their tasks and the neediest local ones, and keep any gain."""
    tasks = neighbourhood_tasks(slot, allocation, nodes, _NEIGHBOURHOOD_TASKS)
    if len(tasks) > _NEIGHBOURHOOD_TASKS:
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


def _bound_given_late(slot: Slot, late: int, delay: float, timer: Timer) -> float:
    """On the delay of any decision with no more late tasks than this, as the best one has.

    It is a Lagrangian relaxation of that count: at any price for a late task, the least priced cost, less the
    price of so many, is a bound. The first stage's price is so high that it says little of the delay.
    """
    best, has_deadlines = 0.0, bool(np.isfinite(slot.deadline_s).any())
    uncapped = replace(slot, energy_j=np.full_like(slot.energy_j, inf))
    for multiple in _LATE_PRICES if has_deadlines and not timer.is_up else (0,):
        price = multiple * delay / len(slot.local_s)
        problem = build_problem(uncapped, penalty=Penalties(price, 0.0, 0.0))
        bound = _bound(problem, _ROUNDS_WITH_LIMITS if price else _ROUNDS, timer) - price * late
        best = max(best, bound)
        if delay < best * (1 + _FAIR_GAP) or timer.is_up:
            break
    return best


def _bound(problem: Problem, rounds: int, timer: Timer) -> float:
    prices.open_markets(problem)
    stride = _OFFERS_A_LOOK // len(problem.offers) + 1
    for start in range(0, rounds, stride):
        prices.ascend(problem, start, min(start + stride, rounds), rounds)
        if timer.is_up:
            break
    return prices.dual_bound(problem)


def _search_nearby(problem: Problem, penalty: Penalties, timer: Timer) -> float:
    """Tasks that would be late on their devices settle first, then those over their cap, then all."""
    regret, first = problem.offers["regret"], problem.devices["first"]
    ranked = np.lexsort((regret, problem.offers["device"]))
    keenest = np.argsort(-regret[first], kind="stable")
    at_stake = problem.offers["penalty"][first[keenest]]
    for count in sorted({(at_stake >= least).sum() for least in (penalty.late, penalty.over_energy, 0)}):
        _sweep(problem, ranked, keenest[np.sort(np.argsort(-at_stake)[:count])], timer)
    return moves.adopt(problem, problem.devices["choice"].copy())


def _sweep(problem: Problem, ranked: np.ndarray, tasks: np.ndarray, timer: Timer) -> None:
    """First each task tries its cheapest offer, the keenest first, even past the time limit.

    Then all move until none gains.
    """
    for sweep in range(_MOST_SWEEPS):
        made = 0
        for start in range(0, len(tasks), _TASKS_A_LOOK):
            if not (timer.is_up if sweep else timer.abandoned.is_set()):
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
