"""Every day's plan, as rows of servers, hours and the cost curve."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.terminal.engine import Day, Model, Outcome
from wayworks.terminal.layout import Process
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.planning import fluid_losses
from wayworks.terminal.results import Forecast
from wayworks.terminal.workflow.forecast.run import collect_result
from wayworks.terminal.workflow.plan.queues import DayServers, Queue, has_target, measure
from wayworks.terminal.workflow.plan.verification import Verified, plan_days
from wayworks.terminal.workflow.shared.study import Study

SHARE_IN_TIME = 1 - pl.sum("over_limit") / pl.sum("passengers").clip(1e-9)
_RESERVES = np.linspace(0, 1.5, 13)  # of the plan's lanes beyond the workload


@dataclass(frozen=True)
class PlanTables:
    """Every planned process together."""

    servers: pl.DataFrame
    hours: pl.DataFrame
    curve: pl.DataFrame
    missed_all_open: float
    outcome: Forecast


def plan_tables(study: Study, processes: list[Process], target: PlanTarget) -> PlanTables:
    """Plan every day's servers, with no shifts."""
    planned = with_progress(plan_days(study, processes, target), total=len(study.dates), label="Planning")
    return tabulate_plans(study, processes, target, planned)


def tabulate_plans(
    study: Study, processes: list[Process], target: PlanTarget, planned: Iterable[Verified]
) -> PlanTables:
    """Keep only each day's rows of the tables. The curve is that of the first process."""
    servers, hours, curves, missed = [], [], [], []

    def days() -> Iterator[tuple[Day, Outcome]]:
        for plan, day, runs in planned:
            servers.extend(map(_servers, plan.day.queues, plan.servers))
            hours.extend(_hours(study, queue, day, runs, target) for queue in plan.day.queues)
            curves.append(_curve(plan, processes[0], study.model, day, runs))
            missed.append(plan.day.missed_all_open[0])
            yield day, runs

    outcome = collect_result(study, days())
    lane_hours, late, people = np.sum(curves, axis=0).T
    curve = pl.DataFrame({"lane_hours": lane_hours.round(2), "share": (1 - late / (people + 1e-9)).round(4)})
    return PlanTables(
        pl.concat(servers).sort("start", maintain_order=True),
        pl.concat(hours).sort("time", maintain_order=True),
        curve.unique("lane_hours", maintain_order=True),
        float(sum(missed)),
        outcome,
    )


def _servers(queue: Queue, servers: np.ndarray) -> pl.DataFrame:
    periods = queue.periods
    current = [None] * len(servers) if periods.current is None else periods.current.round(2)
    return pl.DataFrame(
        {
            "start": periods.times[:-1],
            "end": periods.times[1:],
            "process": periods.process.name,
            "place": periods.name,
            "servers": servers.astype(np.int64),
            "workload": queue.workload.round(2),
            "current": pl.Series(current, dtype=pl.Float64),
            "hours": (servers * queue.problem.lengths_min / 60).round(4),
            "closed_by_scenario": periods.closed.astype(np.int64),
        }
    )


def _hours(study: Study, queue: Queue, day: Day, runs: Outcome, target: PlanTarget) -> pl.DataFrame:
    periods = queue.periods
    found = measure(study.model, day, runs, periods, queue.problem.miss_chances)
    people, late, counts = found.people, found.losses.late, has_target(periods, found.people)
    excess = late - (1 - target.share) * people
    met = excess <= 1e-9 if target.per == "hour" else np.full(len(late), excess @ counts <= 1e-9)
    return pl.DataFrame(
        {
            "time": day.times.gather_every(3600 // day.interval_s),
            "process": periods.process.name,
            "place": periods.name,
            "passengers": people.round(3),
            "over_limit": late.round(3),
            "share": np.floor(1e4 * (1 - late / np.maximum(people, 1e-9)) + 1e-6) / 1e4,
            "open": periods.opens,
            "met": pl.Series(met).scatter(np.flatnonzero(~counts), None),
        }
    )


def _curve(plan: DayServers, process: Process, model: Model, day: Day, runs: Outcome) -> np.ndarray:
    """[reserve]: one process's hours, people late, and all people, with a leaner or a fuller plan.

    They are the fluid queue's, less its error on the plan itself.
    """
    totals = np.zeros((len(_RESERVES), 3))
    for queue, servers in zip(plan.day.queues, plan.servers, strict=True):
        if queue.periods.process is process:
            problem, least = queue.problem, np.minimum(queue.workload, servers)
            found = measure(model, day, runs, queue.periods, problem.miss_chances)
            error = fluid_losses(problem, servers).late.sum() - found.losses.late.sum()
            for row, reserve in zip(totals, _RESERVES, strict=True):
                lanes = np.ceil(least + reserve * (servers - least) - 1e-9).clip(problem.fewest, problem.most)
                late = max(fluid_losses(problem, lanes).late.sum() - error, 0)
                row += lanes @ problem.lengths_min / 60, late, found.people.sum()
    return totals
