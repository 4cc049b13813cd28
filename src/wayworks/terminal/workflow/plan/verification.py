"""Planning lanes and desks together: search on a fluid queue, verify on the engine, and repair what fails."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from wayworks.common.days import DAY
from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.layout import Process
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.workflow.plan.draft_and_repair import DayPlan, draft, repair
from wayworks.terminal.workflow.plan.periods import Periods, find_periods
from wayworks.terminal.workflow.plan.queues import DayServers, QueueDay, find_queues
from wayworks.terminal.workflow.shared.days import ready_days
from wayworks.terminal.workflow.shared.runs import run_day
from wayworks.terminal.workflow.shared.study import Study

Verified = tuple[DayServers, Day, Outcome]  # a plan, and the runs that a forecast of it would make


def plan_days(study: Study, processes: list[Process], target: PlanTarget) -> Iterator[Verified]:
    """A day's runs reach past both midnights, so it is verified between the plans of the days around it."""
    periods = {date: find_periods(study, date, processes, target.block_min) for date in study.dates}
    drafts, yesterday = map(draft, queue_days(study, periods, target)), []
    for plan, tomorrow in pairwise(chain(drafts, [None])):
        assert plan
        study = with_plans(since(study, plan.day.date - 2 * DAY), (each for each, _, _ in yesterday))
        today = _verified(with_plans(study, [tomorrow] if tomorrow else []), plan, target)
        yield from (up_to_date(with_plans(study, today[:1]), *each) for each in yesterday)
        yesterday = [today]
    yield from yesterday


def queue_days(
    study: Study, periods: Mapping[dt.date, list[Periods]], target: PlanTarget
) -> Iterator[QueueDay]:
    """Each day's queues, from runs in which all is open that can be."""
    for date in study.dates:
        around = (each for near in (date - DAY, date, date + DAY) for each in periods.get(near, ()))
        shifts = (shift for each in around for shift in each.staffing(each.most))
        yield find_queues(replace(study, staffing=(*study.staffing, *shifts)), date, periods[date], target)


def with_plans(study: Study, plans: Iterable[DayServers]) -> Study:
    """With their servers open, in place of the roster's."""
    return replace(study, staffing=(*study.staffing, *(shift for plan in plans for shift in plan.staffing)))


def since(study: Study, date: dt.date) -> Study:
    """Without the shifts that later days cannot feel."""
    return replace(study, staffing=tuple(each for each in study.staffing if each.end.date() >= date))


def up_to_date(study: Study, plan: DayServers, day: Day, runs: Outcome) -> Verified:
    """Run again if anything is open that was not, as just after midnight when the next day is repaired."""
    if np.array_equal(next(ready_days(study, [day.date])).day.plan.roster, day.plan.roster):
        return plan, day, runs
    return plan, *run_day(study, day.date)


def _verified(study: Study, plan: DayPlan, target: PlanTarget) -> Verified:
    day, runs = run_day(with_plans(study, [plan]), plan.day.date)
    repaired = repair(plan, study.model, day, runs, target)
    return _verified(study, repaired, target) if repaired else (plan, day, runs)
