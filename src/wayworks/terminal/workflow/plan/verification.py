"""Planning lanes and desks together: search on a fluid queue, verify on the engine, and repair what fails."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from wayworks.common.days import DAY
from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.layout import Process
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.workflow.plan.draft_and_repair import DayPlan, draft, repair
from wayworks.terminal.workflow.plan.periods import find_periods
from wayworks.terminal.workflow.plan.queues import find_queues
from wayworks.terminal.workflow.shared.days import ready_days
from wayworks.terminal.workflow.shared.runs import run_day
from wayworks.terminal.workflow.shared.study import Study


def plan_days(
    study: Study, processes: list[Process], target: PlanTarget
) -> Iterator[tuple[DayPlan, Day, Outcome]]:
    """Each day's plan, with the runs that verified it: those that a forecast of the whole plan would make.

    A day's runs reach past both midnights, so it is verified between the plans of the days around it.
    """
    drafts, yesterday = _drafts(study, processes, target), []
    for plan, tomorrow in pairwise(chain(drafts, [None])):
        assert plan
        study = _with_plans(_from(study, plan.day.date - 2 * DAY), (each for each, _, _ in yesterday))
        today = _verified(_with_plans(study, [tomorrow] if tomorrow else []), plan, target)
        yield from (_up_to_date(_with_plans(study, today[:1]), *each) for each in yesterday)
        yesterday = [today]
    yield from yesterday


def _drafts(study: Study, processes: list[Process], target: PlanTarget) -> Iterator[DayPlan]:
    periods = {date: find_periods(study, date, processes, target.block) for date in study.dates}
    for date in study.dates:
        around = (each for near in (date - DAY, date, date + DAY) for each in periods.get(near, ()))
        shifts = (shift for each in around for shift in each.staffing(each.most))
        day = find_queues(replace(study, staffing=(*study.staffing, *shifts)), date, periods[date], target)
        yield draft(day)


def _with_plans(study: Study, plans: Iterable[DayPlan]) -> Study:
    return replace(study, staffing=(*study.staffing, *(shift for plan in plans for shift in plan.staffing)))


def _from(study: Study, date: dt.date) -> Study:
    """Without the shifts that later days cannot feel."""
    return replace(study, staffing=tuple(each for each in study.staffing if each.end.date() >= date))


def _up_to_date(study: Study, plan: DayPlan, day: Day, runs: Outcome) -> tuple[DayPlan, Day, Outcome]:
    """The next day's repairs may have opened more just after midnight."""
    if np.array_equal(next(ready_days(study, [day.date])).day.plan.roster, day.plan.roster):
        return plan, day, runs
    return plan, *run_day(study, day.date)


def _verified(study: Study, plan: DayPlan, target: PlanTarget) -> tuple[DayPlan, Day, Outcome]:
    day, runs = run_day(_with_plans(study, [plan]), plan.day.date)
    repaired = repair(plan, study.model, day, runs, target)
    return _verified(study, repaired, target) if repaired else (plan, day, runs)
