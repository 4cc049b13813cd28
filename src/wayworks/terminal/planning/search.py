"""Marginal analysis: start with all servers that are of any use, and close the least useful, one by one.

Every plan on the way keeps the limits, so the last does. The queues share one limit on missed flights.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wayworks.terminal.planning.fluid import fluid_losses, servers_in_use
from wayworks.terminal.planning.problem import Losses, Problem

_LATE_WEIGHT = 0.1  # an hour at its limit weighs this much of all the missed flights allowed
_FINEST_SHARE = 1 / 64  # of a large place's servers, close this many at a time
_ROUNDING = 1e-6  # people


class _Plan(NamedTuple):
    """One that keeps its own queue's limits."""

    servers: np.ndarray
    cost_min: float
    missed: float  # more than with all open
    strain: float  # grows as it nears the limits


@dataclass(frozen=True)
class _Judge:
    """Of one queue's plans."""

    problem: Problem
    unavoidable: Losses
    missed_allowed: float

    def __call__(self, servers: np.ndarray) -> _Plan | None:
        problem = self.problem
        if (
            (servers < np.maximum(problem.fewest, problem.still_bound(servers))) | (servers > problem.most)
        ).any():
            return None
        losses, (in_hour, in_day) = fluid_losses(problem, servers), problem.allowance
        late = np.maximum(losses.late - self.unavoidable.late - _ROUNDING, 0)
        missed = max((losses.missed - self.unavoidable.missed).sum() - _ROUNDING, 0)
        if (late > in_hour).any() or late.sum() > in_day:
            return None
        used = late / (in_hour + _ROUNDING)
        strain = missed / (self.missed_allowed + _ROUNDING) + late.sum() / (in_day + _ROUNDING)
        return _Plan(servers, problem.cost_min(servers), missed, strain + _LATE_WEIGHT * used @ used)


def search(problems: Sequence[Problem], missed_allowed: float) -> list[np.ndarray]:
    """Each queue's servers, with which at most so many more miss a flight than with all open."""
    judges = [_Judge(each, fluid_losses(each, each.most), missed_allowed) for each in problems]
    plans, cost_min = [_ample(judge) for judge in judges], np.inf
    while cost_min > (cost_min := sum(plan.cost_min for plan in plans)):  # one closure may free another
        plans = _descend(judges, plans)
    return [plan.servers for plan in plans]


def _ample(judge: _Judge) -> _Plan:
    """As good as all open."""
    problem = judge.problem
    servers = np.maximum(servers_in_use(problem), problem.fewest)
    for period in range(len(servers)):
        servers[period] = max(servers[period], problem.still_bound(servers)[period])
    return judge(servers) or _Plan(problem.most, problem.cost_min(problem.most), 0, 0)


def _descend(judges: list[_Judge], plans: list[_Plan]) -> list[_Plan]:
    """Close servers, always where that adds the least strain for the cost saved.

    That price rises as other servers close, so it is worked out anew only where it was lowest.
    """
    plans = list(plans)
    prices = [
        (-np.inf, queue, period) for queue, plan in enumerate(plans) for period in range(len(plan.servers))
    ]
    while prices:
        _, queue, period = heapq.heappop(prices)
        others_missed = sum(plan.missed for plan in plans) - plans[queue].missed
        if found := _best_closure(judges[queue], plans[queue], period, others_missed):
            price, leaner = found
            if not prices or price <= max(prices[0][0], 0):
                plans[queue] = leaner
            heapq.heappush(prices, (price, queue, period))
    return plans


def _best_closure(
    judge: _Judge, plan: _Plan, period: int, others_missed: float
) -> tuple[float, _Plan] | None:
    """Its price and plan. A server closes for one period or, failing that, for all around it with as many."""
    servers = plan.servers
    if servers[period] <= judge.problem.fewest[period]:
        return None
    level = np.cumsum(np.append(0, servers[1:] != servers[:-1]))
    alone, plateau = np.arange(len(servers)) == period, level == level[period]
    for span in (alone, plateau) if plateau.sum() > 1 else (alone,):
        leaner = servers - span * max(int(_FINEST_SHARE * servers[period]), 1)
        saving_min = plan.cost_min - judge.problem.cost_min(leaner)
        if (
            saving_min > 0
            and (found := judge(leaner))
            and others_missed + found.missed <= judge.missed_allowed
        ):
            return (found.strain - plan.strain) / saving_min, found
    return None
