"""Planning one day's lanes or desks: search on a fluid queue, and verify on the engine."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from wayworks.common.parallel import parallel_map
from wayworks.terminal.engine import Day, Outcome, Staffing
from wayworks.terminal.engine.day import minute_of_day
from wayworks.terminal.layout.kinds import CHECKIN
from wayworks.terminal.planning import Frontier, Problem, search
from wayworks.terminal.planning.fluid import make_inflow
from wayworks.terminal.workflow.daily import ready_days
from wayworks.terminal.workflow.dates import midnight
from wayworks.terminal.workflow.options import PlanOptions
from wayworks.terminal.workflow.runs import run_day
from wayworks.terminal.workflow.staffing import all_day, installed, regular_places
from wayworks.terminal.workflow.study import Study

_INTERVAL_MIN = 5
_TRIALS = 4
_NEAR_BEST = (
    0.003  # where the target is out of reach, a plan may leave this share more late than the best can
)
_LEAST_WORKLOAD = 0.7  # no block has fewer lanes than this share of its work, so that no hour is given up
_MOST_DRAWS = 200


@dataclass(frozen=True)
class QueuePlan:
    """One checkpoint's or check-in group's day. Shares are of those who come in the planned blocks."""

    date: dt.date
    name: str
    place: int
    frontier: Frontier
    chosen: int
    current: np.ndarray  # [block]: the mean number open without the plan
    workload: np.ndarray  # [block]: the mean number that would keep up
    usable: np.ndarray  # [block]: those installed, less any that a scenario closes
    passengers: float
    late_share: float  # on the engine

    @property
    def open(self) -> np.ndarray:
        return self.frontier.lanes[self.chosen]

    def staffing(self) -> list[Staffing]:
        block, start = dt.timedelta(days=1) / len(self.open), midnight(self.date)
        return [
            Staffing(self.place, start + number * block, start + (number + 1) * block, int(count))
            for number, count in enumerate(self.open)
        ]


def plan_day(study: Study, date: dt.date, kind: int, options: PlanOptions) -> list[QueuePlan]:
    """The cheapest plans that the engine finds to meet the target or, failing any, the best."""
    study = replace(study, options=study.options.model_copy(update={"interval": _INTERVAL_MIN}))
    places, most = regular_places(study.model, kind), installed(study.model, kind)
    day, runs = run_day(_staffed(study, [all_day(places[name], date, most[name]) for name in places]), date)
    current, first = (
        _by_block(next(ready_days(study, [date])).day, options),
        _first_free_block(study, date, options),
    )
    problems = [
        _problem(study, day, runs, places[name], most[name], current, first, options) for name in places
    ]
    counted = minute_of_day(day.times) >= first * options.block
    plans = [
        QueuePlan(
            date,
            name,
            place,
            frontier,
            0,
            current[:, place],
            _workload(problem),
            problem.most,
            *_lateness(runs, counted, place),
        )
        for (name, place), problem, frontier in zip(
            places.items(), problems, parallel_map(search, problems, threads=options.threads), strict=True
        )
    ]
    allowed = np.array(
        [
            max(1 - options.share, plan.late_share + _NEAR_BEST * (plan.late_share > 1 - options.share))
            for plan in plans
        ]
    )
    trials = list(_trials(study, plans, allowed, counted))

    def merit(trial: list[QueuePlan]) -> tuple[float, float]:
        excess = sum(
            plan.passengers * max(plan.late_share - share, 0)
            for plan, share in zip(trial, allowed, strict=True)
        )
        return excess, sum(plan.frontier.costs[plan.chosen] for plan in trial)

    return min(trials, key=merit)


def _trials(
    study: Study, plans: list[QueuePlan], allowed: np.ndarray, counted: np.ndarray
) -> Iterator[list[QueuePlan]]:
    """The fluid queue knows neither chance in service nor people changing queue, so its budget is corrected.

    If the usual trials all miss, further ones ask ever more of it.
    """
    budgets, tried, any_met = 0.95 * allowed, set(), False
    for number in range(2 * _TRIALS):
        chosen = tuple(plan.frontier.cheapest(budget) for plan, budget in zip(plans, budgets, strict=True))
        if any_met and (chosen in tried or number >= _TRIALS):
            return
        if chosen not in tried:
            tried.add(chosen)
            plans = [replace(plan, chosen=index) for plan, index in zip(plans, chosen, strict=True)]
            _, runs = run_day(with_plans(study, plans), plans[0].date)
            plans = [
                replace(plan, passengers=people, late_share=late)
                for plan in plans
                for people, late in [_lateness(runs, counted, plan.place)]
            ]
            yield plans
        late = np.array([plan.late_share for plan in plans])
        any_met |= bool((late <= allowed).all())
        if (late <= allowed).all() and (late >= 0.85 * allowed).all():
            return
        caution = 0.95 if number < _TRIALS - 1 else 0.6
        budgets = budgets * np.clip(caution * allowed / np.maximum(late, 1e-9), 0.2, 2)


def with_plans(study: Study, plans: list[QueuePlan]) -> Study:
    """The study with these plans in place of its rosters. They already allow for any closures."""
    planned = {plan.place for plan in plans}
    study = replace(
        study, staffing=tuple(each for each in study.staffing if not (each.closes and each.place in planned))
    )
    return _staffed(study, [shift for plan in plans for shift in plan.staffing()])


def _staffed(study: Study, staffing: list[Staffing]) -> Study:
    return replace(study, staffing=(*study.staffing, *staffing))


def _lateness(runs: Outcome, counted: np.ndarray, place: int) -> tuple[float, float]:
    """The mean number who came, and the share of them who waited too long."""
    arrived, late = (each[:, counted, place].sum() for each in (runs.arrived, runs.over_limit))
    return arrived / len(runs.arrived), late / max(arrived, 1)


def _first_free_block(study: Study, date: dt.date, options: PlanOptions) -> int:
    """Blocks that have begun by `--as-of` stay as they are."""
    gone = (study.fitted.as_of - midnight(date)) / dt.timedelta(minutes=options.block) if study.fitted else 0
    return max(ceil(gone), 0)


def _on_wall_clock(day: Day, values: np.ndarray) -> np.ndarray:
    """[interval, ...]: added up by the time that the clocks show, so that every day has 24 hours."""
    summed = np.zeros((1440 // _INTERVAL_MIN, *values.shape[1:]))
    np.add.at(summed, minute_of_day(day.times) // _INTERVAL_MIN, values)
    return summed


def _by_block(day: Day, options: PlanOptions) -> np.ndarray:
    """[block, process]: the mean number open."""
    opened, intervals = (
        _on_wall_clock(day, each).reshape(1440 // options.block, -1, each.shape[1]).sum(axis=1)
        for each in (day.opened, np.ones((len(day.times), 1)))
    )
    return opened / np.maximum(intervals, 1)


def _problem(
    study: Study,
    day: Day,
    runs: Outcome,
    place: int,
    installed: int,
    current: np.ndarray,
    first: int,
    options: PlanOptions,
) -> Problem:
    """Lanes that a scenario closes cannot be opened."""
    own, levels = study.model.places[place], study.model.terminal.service_levels
    arrivals = _on_wall_clock(day, runs.arrived[:: ceil(len(runs.arrived) / _MOST_DRAWS), :, place].T).T
    people = arrivals.mean(axis=0).reshape(len(current), -1).sum(axis=1)
    usable = np.full(len(current), installed)
    np.minimum.at(usable, minute_of_day(day.times) // options.block, day.opened[:, place].astype(int))
    fewest = np.maximum(
        (_LEAST_WORKLOAD * people * own.service_s / 60 / options.block).astype(int), people >= 0.5
    ).clip(0, usable)
    past, kept = np.arange(len(current)) < first, current[:, place].round().astype(int)
    wait_min = levels.checkin_wait_min if own.kind == CHECKIN else levels.security_wait_min
    return Problem(
        inflow=make_inflow(arrivals, _INTERVAL_MIN, wait_min, first * options.block),
        per_lane_hour=3600 / own.service_s,
        fewest=np.where(past, kept, fewest),
        most=np.where(past, kept, usable),
        least_open_blocks=max(ceil(options.min_open / options.block), 1),
        opening_cost=options.opening_cost / 60,
    )


def _workload(problem: Problem) -> np.ndarray:
    people = problem.inflow.arriving.mean(axis=1).reshape(len(problem.most), -1).sum(axis=1)
    return people / problem.per_lane_hour * len(problem.most) / 24
