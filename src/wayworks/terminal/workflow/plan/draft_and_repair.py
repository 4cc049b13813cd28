"""One day's plan: a draft from the fluid queue, and its repair where the engine finds that it fails."""

from dataclasses import dataclass, replace

import numpy as np

from wayworks.terminal.engine import Day, Model, Outcome
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.planning import Allowance, Losses, Problem, fluid_excess, search
from wayworks.terminal.workflow.plan.queues import DayServers, Queue, QueueDay, excess, too_many_missed

_AIM = 0.7  # of an allowance, since the fluid queue knows neither chance in service nor changes of queue
_MOST_REPAIRS = 8  # the last opens everything, which keeps every limit


@dataclass(frozen=True)
class DayPlan(DayServers):
    """With what the search was asked for."""

    problems: list[Problem]
    missed_allowed: float
    repairs: int = 0


@dataclass(frozen=True)
class _Check:
    """One queue's losses, beyond those with everything open."""

    queue: Queue
    servers: np.ndarray
    found: Losses  # by the engine
    foreseen: Losses  # by the fluid queue
    allowed: Allowance

    @property
    def fails_day(self) -> bool:
        return self.found.late.sum() > self.allowed.in_day

    @property
    def failing_hours(self) -> np.ndarray:
        """[hour]: those over their limit, and the worst of a day that is."""
        late = self.found.late
        return (late > self.allowed.in_hour) | (self.fails_day & (late == late.max()))

    @property
    def full_hours(self) -> np.ndarray:
        """[hour]: whether no more can open."""
        return ~(_overlaps(self.queue.problem, 0) @ (self.servers < self.queue.problem.most))


def draft(day: QueueDay) -> DayPlan:
    """The search's plan, with some of each allowance in hand."""
    problems = [replace(each.problem, allowance=each.problem.allowance.times(_AIM)) for each in day.queues]
    return DayPlan(day, search(problems, _AIM * day.missed_allowed), problems, _AIM * day.missed_allowed)


def repair(plan: DayPlan, model: Model, day: Day, runs: Outcome, target: PlanTarget) -> DayPlan | None:
    """A plan with more open where this one's runs fail, or None if they keep every limit."""
    checks = [
        _check(*each, model, day, runs, target)
        for each in zip(plan.day.queues, plan.problems, plan.servers, strict=True)
    ]
    may_miss = plan.day.missed_allowed
    missed = may_miss + too_many_missed(plan.day, day, runs)
    too_many, repairs = missed > may_miss, plan.repairs + 1
    if repairs > _MOST_REPAIRS or not (too_many or any(each.failing_hours.any() for each in checks)):
        return None
    problems, missed_allowed = [], plan.missed_allowed
    for check, problem in zip(checks, plan.problems, strict=True):
        hours = check.failing_hours | _hours_to_help(check, checks)
        if too_many:
            hours |= check.found.missed > 2 * check.foreseen.missed + 0.1 * may_miss / repairs
            problem = replace(problem, miss_chances=np.append(problem.miss_chances[repairs:], [1] * repairs))
        fewest = _with_more(problem, check.servers, hours, repairs)
        problems.append(replace(problem, fewest=fewest, allowance=_stricter(problem.allowance, check)))
    if too_many:
        missed_allowed = float(_cut(sum(each.foreseen.missed.sum() for each in checks), missed, may_miss))
    servers = (
        search(problems, missed_allowed) if repairs < _MOST_REPAIRS else [each.most for each in problems]
    )
    return DayPlan(plan.day, servers, problems, missed_allowed, repairs)


def _check(
    queue: Queue,
    problem: Problem,
    servers: np.ndarray,
    model: Model,
    day: Day,
    runs: Outcome,
    target: PlanTarget,
) -> _Check:
    found, allowed = excess(queue, model, day, runs, target)
    return _Check(queue, servers, found, fluid_excess(problem, servers), allowed)


def _hours_to_help(check: _Check, checks: list[_Check]) -> np.ndarray:
    """[hour]: when a place that fails is full, others must take people from it, or send them on sooner."""
    helping = [each.failing_hours & each.full_hours for each in checks if each is not check]
    return np.any([*helping, np.zeros_like(check.failing_hours)], axis=0)


def _stricter(asked: Allowance, check: _Check) -> Allowance:
    late, foreseen, allowed = check.found.late, check.foreseen.late, check.allowed
    return Allowance(
        np.where(late > allowed.in_hour, _cut(foreseen, late, allowed.in_hour), asked.in_hour),
        float(_cut(foreseen.sum(), late.sum(), allowed.in_day)) if check.fails_day else asked.in_day,
    )


def _cut(foreseen: np.ndarray | float, found: np.ndarray | float, allowed: np.ndarray | float) -> np.ndarray:
    """What the fluid queue may lose, if the engine's losses stay in proportion to its own."""
    return _AIM * np.maximum(foreseen, 0) * np.minimum(allowed / np.maximum(found, 1e-9), 1)


def _with_more(problem: Problem, servers: np.ndarray, hours: np.ndarray, repairs: int) -> np.ndarray:
    """More servers in some hours, and one after them for whoever is left. Later repairs do more."""
    during = _overlaps(problem, 30 * max(repairs - 2, 0))[hours].any(axis=0)
    after = np.append(False, (during & (servers > 0))[:-1])
    return np.minimum(np.maximum(servers + during * 2 ** max(repairs - 2, 0), after), problem.most)


def _overlaps(problem: Problem, reach_min: int) -> np.ndarray:
    """[hour, period]: whether they come within so many minutes of each other."""
    starts_min, edges_min = np.arange(0, problem.edges_min[-1], 60)[:, None], problem.edges_min
    return (edges_min[1:] > starts_min - reach_min) & (edges_min[:-1] < starts_min + 60 + reach_min)
