"""Dynamic programming over the blocks of a day, for the plans that no other beats on both cost and service.

All partial plans are kept while they are few, so small cases are solved exactly. Beyond that, the most
promising are kept at each cost.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.terminal.planning.fluid import STEP_MIN, Inflow, serve_block

_MOST_PLANS = 1000
_COST_BANDS = 125
_WORST_SHARE = 0.3  # plans that make more than this share late are of no interest, if any does better
_QUEUE_WEIGHT = 0.3  # in ranking partial plans, someone still queueing counts as this much of one who is late


@dataclass(frozen=True, kw_only=True)
class Problem:
    """One queue's day. Costs are in lane-hours."""

    inflow: Inflow
    per_lane_hour: float  # passengers
    fewest: np.ndarray  # [block]: lanes
    most: np.ndarray
    least_open_blocks: int = 1
    opening_cost: float = 0

    @property
    def block_steps(self) -> int:
        return len(self.inflow.arriving) // len(self.most)


@dataclass(frozen=True)
class Frontier:
    """Plans in order of rising cost, and so of fewer late."""

    lanes: np.ndarray  # [plan, block]
    costs: np.ndarray
    late_shares: np.ndarray

    def cheapest(self, late_share: float) -> int:
        """The first plan with at most this share late, or else the last."""
        return min(int((self.late_shares > late_share).sum()), len(self.costs) - 1)


@dataclass(frozen=True)
class _Plans:
    """Partial plans."""

    lanes: np.ndarray  # [plan, block so far], after a first column for the night before
    costs: np.ndarray
    late: np.ndarray  # people, as a mean over the draws
    queues: np.ndarray  # [plan, draw]

    def __getitem__(self, chosen: np.ndarray) -> Self:
        return type(self)(self.lanes[chosen], self.costs[chosen], self.late[chosen], self.queues[chosen])


def search(problem: Problem) -> Frontier:
    """Whoever is still queueing when the day ends, and has been for the limit, is late."""
    draws, people = problem.inflow.arriving.shape[1], max(float(problem.inflow.due.mean(axis=1).sum()), 1e-9)
    plans = _Plans(np.zeros((1, 1), np.int32), np.zeros(1), np.zeros(1), np.zeros((1, draws), np.float32))
    for block in range(len(problem.most)):
        plans = _extended(problem, _promising(plans, people), block)
    plans = plans[np.lexsort((plans.late, plans.costs.round(6)))]
    best_before = np.minimum.accumulate(np.append(np.inf, plans.late[:-1]))
    plans = plans[plans.late < best_before - 1e-6 * people]
    return Frontier(plans.lanes[:, 1:], plans.costs, plans.late / people)


def _extended(problem: Problem, plans: _Plans, block: int) -> _Plans:
    """Each plan with every number of lanes that it may have next, up to those that leave no queue at all."""
    steps, per_step = problem.block_steps, problem.per_lane_hour * STEP_MIN / 60
    inflow, before = problem.inflow.during(block * steps, (block + 1) * steps), plans.lanes[:, -1]
    lately_opened = np.diff(plans.lanes[:, -problem.least_open_blocks :], axis=1).clip(0).sum(axis=1)
    fewest = np.minimum(np.maximum(problem.fewest[block], lately_opened), problem.most[block])
    ample = np.ceil((inflow.arriving.max() + plans.queues.max(axis=1)) / per_step).astype(int)
    most = np.clip(np.maximum(ample, before), fewest, problem.most[block])

    choices = most - fewest + 1
    parents = np.repeat(np.arange(len(choices)), choices)
    lanes = np.arange(len(parents)) - (choices.cumsum() - choices - fewest)[parents]
    plans, late = plans[parents], np.zeros((len(parents), plans.queues.shape[1]), np.float32)
    serve_block(inflow, (per_step * lanes).astype(np.float32), plans.queues, late)
    costs = (
        plans.costs + lanes * steps * STEP_MIN / 60 + problem.opening_cost * (lanes - before[parents]).clip(0)
    )
    return _Plans(np.column_stack([plans.lanes, lanes]), costs, plans.late + late.mean(axis=1), plans.queues)


def _promising(plans: _Plans, people: float) -> _Plans:
    """At each cost, the best few, with as many different numbers of open lanes as can be."""
    if len(plans.costs) <= _MOST_PLANS:
        return plans
    scores = plans.late + _QUEUE_WEIGHT * plans.queues.mean(axis=1)
    enough = plans.costs[scores <= scores.min() + 1e-4 * people].min()
    useful = (plans.late <= plans.late.min() + _WORST_SHARE * people) & (plans.costs <= enough)
    plans, scores = plans[useful], scores[useful]
    bands = ((plans.costs - plans.costs.min()) / (np.ptp(plans.costs) + 1e-9) * _COST_BANDS).astype(int)
    among_alike = _ranks(bands * (plans.lanes.max() + 1) + plans.lanes[:, -1], scores)
    ranks = _ranks(bands, scores + np.minimum(among_alike // 2, 1) * people)
    return plans[np.argsort(ranks, kind="stable")[:_MOST_PLANS]]


def _ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each score's place within its group, from 0."""
    order = np.lexsort((scores, groups))
    ranks = np.empty(len(order), int)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
