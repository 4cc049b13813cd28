"""Each checkpoint's or check-in group's day, as a problem for the search."""

import datetime as dt
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from wayworks.common.days import midnight
from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.engine.day import minute_of_day
from wayworks.terminal.layout.kinds import CHECKIN
from wayworks.terminal.planning import Problem
from wayworks.terminal.planning.fluid import make_inflow
from wayworks.terminal.workflow.daily import ready_days
from wayworks.terminal.workflow.options import PlanOptions
from wayworks.terminal.workflow.runs import run_day
from wayworks.terminal.workflow.staffing import all_day, installed, regular_places
from wayworks.terminal.workflow.study import Study

INTERVAL_MIN = 5

_LEAST_WORKLOAD = 0.7  # no block has fewer lanes than this share of its work, so that no hour is given up
_MOST_DRAWS = 200


@dataclass(frozen=True, kw_only=True)
class Queue:
    """One place on one day."""

    date: dt.date
    name: str
    place: int
    installed: int
    problem: Problem
    current: np.ndarray  # [block]: the mean number open without a plan
    workload: np.ndarray  # [block]: the mean number that would keep up
    planned: np.ndarray  # [interval]: whether it is still to be planned. Only those who come then count.

    def passengers(self, runs: Outcome) -> float:
        return runs.arrived[:, self.planned, self.place].sum() / len(runs.arrived)

    def late_share(self, runs: Outcome) -> float:
        late = runs.over_limit[:, self.planned, self.place].sum() / len(runs.arrived)
        return late / max(self.passengers(runs), 1e-9)


def find_queues(study: Study, date: dt.date, kind: int, options: PlanOptions) -> tuple[list[Queue], Outcome]:
    """Runs with every lane or desk open give their arrivals, and are returned too."""
    places, most = regular_places(study.model, kind), installed(study.model, kind)
    all_open = (all_day(place, date, most[name]) for name, place in places.items())
    day, runs = run_day(replace(study, staffing=(*study.staffing, *all_open)), date)
    rostered = next(ready_days(study, [date])).day.opened
    return [_queue(study, day, runs, place, rostered[:, place], options) for place in places.values()], runs


def _queue(
    study: Study, day: Day, runs: Outcome, place: int, rostered: np.ndarray, options: PlanOptions
) -> Queue:
    """The search keeps to the wall clock, on which every day has 24 hours."""
    own, levels = study.model.places[place], study.model.terminal.service_levels
    minutes, blocks = minute_of_day(day.times), 1440 // options.block
    block = minutes // options.block
    arrivals = np.zeros((1440 // INTERVAL_MIN, min(len(runs.arrived), _MOST_DRAWS)))
    draws = np.linspace(0, len(runs.arrived) - 1, arrivals.shape[1]).astype(int)
    np.add.at(arrivals, minutes // INTERVAL_MIN, runs.arrived[draws, :, place].T)

    people = arrivals.mean(axis=1).reshape(blocks, -1).sum(axis=1)
    workload = people * own.service_s / (60 * options.block)
    current = np.bincount(block, rostered, blocks) / np.maximum(np.bincount(block, minlength=blocks), 1)
    usable = np.zeros(blocks, int)  # those installed, less any that a scenario closes for the whole block
    np.maximum.at(usable, block, day.opened[:, place].astype(int))
    fewest = np.maximum((_LEAST_WORKLOAD * workload).astype(int), people >= 0.5).clip(0, usable)

    first = _first_free_block(study, day.date, options)
    past, kept = np.arange(blocks) < first, current.round().astype(int)
    wait_min = levels.checkin_wait_min if own.kind == CHECKIN else levels.security_wait_min
    problem = Problem(
        inflow=make_inflow(arrivals.T, INTERVAL_MIN, wait_min, first * options.block),
        per_lane_hour=3600 / own.service_s,
        fewest=np.where(past, kept, fewest),
        most=np.where(past, kept, usable),
        least_open_blocks=max(ceil(options.min_open / options.block), 1),
        opening_cost=options.opening_cost / 60,
    )
    return Queue(
        date=day.date,
        name=own.name,
        place=place,
        installed=installed(study.model, own.kind)[own.name],
        problem=problem,
        current=current,
        workload=workload,
        planned=block >= first,
    )


def _first_free_block(study: Study, date: dt.date, options: PlanOptions) -> int:
    """Blocks that have begun by `--as-of` stay as they are."""
    if study.fitted is None:
        return 0
    return max(ceil((study.fitted.as_of - midnight(date)) / dt.timedelta(minutes=options.block)), 0)
