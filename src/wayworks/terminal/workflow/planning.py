"""Planning one day's lanes or desks: search on a fluid queue, and verify on the engine."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wayworks.common.days import DAY, midnight
from wayworks.common.parallel import parallel_map
from wayworks.terminal.engine import Staffing
from wayworks.terminal.planning import Frontier, search
from wayworks.terminal.workflow.options import PlanOptions
from wayworks.terminal.workflow.queues import INTERVAL_MIN, Queue, find_queues
from wayworks.terminal.workflow.runs import run_day
from wayworks.terminal.workflow.study import Study

_TRIALS = 4
_NEAR_BEST = 0.003  # where the target is out of reach, a plan may make this share more late than it must


@dataclass(frozen=True)
class QueuePlan:
    """One of a queue's best plans, and how it did on the engine."""

    queue: Queue
    frontier: Frontier
    chosen: int
    passengers: float = 0
    late_share: float = 0

    @property
    def open(self) -> np.ndarray:
        """[block]: lanes or desks."""
        return self.frontier.lanes[self.chosen]

    def staffing(self) -> list[Staffing]:
        start, block = midnight(self.queue.date), DAY / len(self.open)
        return [
            Staffing(self.queue.place, start + number * block, start + (number + 1) * block, count)
            for number, count in enumerate(self.open.tolist())
        ]


def plan_day(study: Study, date: dt.date, kind: int, options: PlanOptions) -> list[QueuePlan]:
    """The cheapest plans that the engine finds to meet the target or, failing any, the best."""
    study = replace(study, options=study.options.model_copy(update={"interval": INTERVAL_MIN}))
    queues, all_open = find_queues(study, date, kind, options)
    frontiers = list(parallel_map(search, [queue.problem for queue in queues], options.workers))
    least = np.array([queue.late_share(all_open) for queue in queues])
    allowed = np.where(least > 1 - options.share, least + _NEAR_BEST, 1 - options.share)

    def shortfall_and_cost(plans: list[QueuePlan]) -> tuple[float, float]:
        excess = np.maximum([plan.late_share for plan in plans] - allowed, 0)
        shortfall = float(excess @ [plan.passengers for plan in plans])
        return shortfall, sum(plan.frontier.costs[plan.chosen] for plan in plans)

    return min(_trials(study, queues, frontiers, allowed), key=shortfall_and_cost)


def with_plans(study: Study, plans: list[QueuePlan]) -> Study:
    """The study with these plans in place of its rosters. A closure only limits what a plan can open."""
    most = {plan.queue.place: plan.queue.installed for plan in plans}
    others = (
        replace(each, count=most[each.place] - each.count, effect="at most")
        if each.effect == "closes" and each.place in most
        else each
        for each in study.staffing
    )
    return replace(study, staffing=(*others, *(shift for plan in plans for shift in plan.staffing())))


def _trials(
    study: Study, queues: list[Queue], frontiers: list[Frontier], allowed: np.ndarray
) -> Iterator[list[QueuePlan]]:
    """The fluid queue knows neither chance in service nor people changing queue, so its budget is corrected.

    If the usual trials all miss, further ones ask ever more of it.
    """
    budgets, any_met = 0.95 * allowed, False
    tried: dict[tuple[int, ...], np.ndarray] = {}
    for number in range(2 * _TRIALS):
        chosen = tuple(map(Frontier.cheapest, frontiers, budgets))
        if any_met and (chosen in tried or number >= _TRIALS):
            return
        if chosen not in tried:
            plans = _verified(study, list(map(QueuePlan, queues, frontiers, chosen)))
            tried[chosen] = np.array([plan.late_share for plan in plans])
            yield plans
        late = tried[chosen]
        met = (late <= allowed).all()
        if met and (late >= 0.85 * allowed).all():
            return
        any_met = any_met or met
        caution = 0.95 if number < _TRIALS - 1 else 0.6
        budgets = budgets * np.clip(caution * allowed / np.maximum(late, 1e-9), 0.2, 2)


def _verified(study: Study, plans: list[QueuePlan]) -> list[QueuePlan]:
    _, runs = run_day(with_plans(study, plans), plans[0].queue.date)
    return [
        replace(plan, passengers=plan.queue.passengers(runs), late_share=plan.queue.late_share(runs))
        for plan in plans
    ]
