"""A plan for every day, as tables, with the forecast that follows from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import counted
from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.layout import Scenario
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.planning import fluid_losses
from wayworks.terminal.workflow.day_plans import DayPlan
from wayworks.terminal.workflow.options import PlanOptions
from wayworks.terminal.workflow.planning import plan_days
from wayworks.terminal.workflow.queues import MISSED_SHARE, Queue, has_target, measure
from wayworks.terminal.workflow.result import Result, collect_result, run_forecast
from wayworks.terminal.workflow.study import Study
from wayworks.terminal.workflow.what_if import with_scenario

SHARE_IN_TIME = 1 - pl.sum("over_limit") / pl.sum("passengers").clip(1e-9)

_WORST_HOUR = pl.col("share").filter(pl.col("met").is_not_null()).min()
_SERVERS = {SECURITY: "lanes", CHECKIN: "desks"}
_RESERVES = np.linspace(0, 1.5, 13)  # of the plan's lanes beyond the workload
_FROM_FORECAST = (
    "airport",
    "terminal",
    "date",
    "days",
    "flights",
    "seats",
    "passengers",
    "missed",
    "runs",
    "seed",
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PlanResult:
    """`docs/terminal/results.md` explains each column."""

    lanes: pl.DataFrame
    desks: pl.DataFrame
    hours: pl.DataFrame
    service: pl.DataFrame
    curve: pl.DataFrame
    outcome: Result  # the forecast with the planned lanes and desks
    summary: Mapping[str, Any]


@dataclass(frozen=True)
class PlanTables:
    """Lanes and desks together, told apart by their `kind`."""

    servers: pl.DataFrame
    hours: pl.DataFrame
    curve: pl.DataFrame
    missed_all_open: float
    outcome: Result


def run_plan(study: Study, scenario: Scenario | None, options: PlanOptions) -> PlanResult:
    """An assumed terminal's desks are not worth planning."""
    changed = with_scenario(study, scenario) if scenario else study
    tables = plan_tables(changed, (SECURITY,) if study.assumed_layout else (SECURITY, CHECKIN), options)
    outcome, levels = tables.outcome, study.model.terminal.service_levels
    changes = list(changed.changes[len(study.changes) :])
    what_if = {"scenario": {"name": scenario.name, "changes": changes}} if scenario else {}
    service = _service(tables.servers, tables.hours)
    summary = {
        **{key: outcome.summary[key] for key in _FROM_FORECAST},
        **what_if,
        "missed_all_open": round(tables.missed_all_open, 1),
        "share": options.share,
        "per": options.per,
        "wait_min": levels.security_wait_min,
        "checkin_wait_min": levels.checkin_wait_min,
        "block_min": options.block,
        "met": tables.hours["met"].all(),
        "lane_hours": round(tables.servers.filter(kind="lanes")["hours"].sum(), 2),
        **{
            kind: _totals(service.filter(kind=kind), tables.hours.filter(kind=kind))
            for kind in _SERVERS.values()
        },
        "current": _with_current_roster(changed, service),
        "assumptions": {"Plan": _assumptions(options), **outcome.summary["assumptions"]},
    }
    return PlanResult(
        lanes=_roster(tables.servers, "lanes", "checkpoint"),
        desks=_roster(tables.servers, "desks", "checkin"),
        hours=tables.hours,
        service=service,
        curve=tables.curve,
        outcome=outcome,
        summary=summary,
    )


def plan_tables(study: Study, kinds: tuple[int, ...], options: PlanOptions) -> PlanTables:
    """Plan every day, keeping only its rows of the tables."""
    servers, hours, curves, missed = [], [], [], []

    def days() -> Iterator[tuple[Day, Outcome]]:
        planned = with_progress(plan_days(study, kinds, options), total=len(study.dates), label="Planning")
        for plan, day, runs in planned:
            servers.extend(map(_servers, plan.day.queues, plan.servers))
            hours.extend(_hours(study, queue, day, runs, options) for queue in plan.day.queues)
            curves.append(_curve(plan))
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
            "kind": _SERVERS[periods.kind],
            "place": periods.name,
            "servers": servers.astype(np.int64),
            "workload": queue.workload.round(2),
            "current": pl.Series(current, dtype=pl.Float64),
            "hours": (servers * queue.problem.lengths_min / 60).round(4),
            "closed_by_scenario": periods.closed.astype(np.int64),
        }
    )


def _hours(study: Study, queue: Queue, day: Day, runs: Outcome, options: PlanOptions) -> pl.DataFrame:
    periods = queue.periods
    found = measure(study.model, day, runs, periods, queue.problem.miss_chances)
    people, late, counts = found.people, found.losses.late, has_target(periods, found.people)
    excess = late - (1 - options.share) * people
    met = excess <= 1e-9 if options.per == "hour" else np.full(len(late), excess @ counts <= 1e-9)
    return pl.DataFrame(
        {
            "time": day.times.gather_every(3600 // day.interval_s),
            "kind": _SERVERS[periods.kind],
            "place": periods.name,
            "passengers": people.round(3),
            "over_limit": late.round(3),
            "share": np.floor(1e4 * (1 - late / np.maximum(people, 1e-9)) + 1e-6) / 1e4,
            "open": periods.opens,
            "met": pl.Series(met).scatter(np.flatnonzero(~counts), None),
        }
    )


def _curve(plan: DayPlan) -> np.ndarray:
    """[reserve]: lane-hours, people late on the fluid queue, and all people, with leaner and fuller lanes."""
    totals = np.zeros((len(_RESERVES), 3))
    for queue, servers in zip(plan.day.queues, plan.servers, strict=True):
        if queue.periods.kind == SECURITY:
            problem, least = queue.problem, np.minimum(queue.workload, servers)
            for row, reserve in zip(totals, _RESERVES, strict=True):
                lanes = np.ceil(least + reserve * (servers - least) - 1e-9).clip(problem.fewest, problem.most)
                late = fluid_losses(problem, lanes).late.sum()
                row += lanes @ problem.lengths_min / 60, late, problem.arrivals.mean(axis=0).sum()
    return totals


def _roster(servers: pl.DataFrame, kind: str, place: str) -> pl.DataFrame:
    """As `--lanes` and `--desks` read it."""
    table = servers.filter(kind=kind).drop("kind").rename({"place": place, "servers": kind})
    return table if table["closed_by_scenario"].sum() else table.drop("closed_by_scenario")


def _service(servers: pl.DataFrame, hours: pl.DataFrame) -> pl.DataFrame:
    """A row for each day and place."""
    length_h = (pl.col("end") - pl.col("start")).dt.total_minutes() / 60
    current_h, has_roster = pl.col("current") * length_h, pl.col("current").count() > 0
    keys = ("date", "kind", "place")
    work = servers.group_by(pl.col("start").dt.date().alias("date"), "kind", "place").agg(
        pl.sum("hours").round(2),
        current_hours=pl.when(has_roster).then(current_h.sum().round(2)),
        workload_hours=(pl.col("workload") * length_h).sum().round(2),
        idle_hours=pl.when(has_roster).then(current_h.filter(pl.col("servers") == 0).sum().round(2)),
    )
    waits = hours.group_by(pl.col("time").dt.date().alias("date"), "kind", "place", maintain_order=True).agg(
        pl.sum("passengers").round(1), share=SHARE_IN_TIME.round(4), worst_hour=_WORST_HOUR
    )
    return waits.join(work, on=keys, maintain_order="left")


def _totals(service: pl.DataFrame, hours: pl.DataFrame) -> dict[str, Any] | None:
    """Only the places that have a roster are compared with it."""
    if service.is_empty():
        return None
    rostered = service.drop_nulls("current_hours")
    against = rostered.select(
        pl.sum("current_hours", "idle_hours").round(2),
        saved_hours=(pl.sum("current_hours") - pl.sum("hours")).round(2),
    ).row(0, named=True)
    return {
        **service.select(pl.sum("hours", "workload_hours").round(2)).row(0, named=True),
        **(against if rostered.height else dict.fromkeys(against)),
        **hours.select(share=SHARE_IN_TIME.round(4), worst_hour=_WORST_HOUR).row(0, named=True),
    }


def _with_current_roster(study: Study, service: pl.DataFrame) -> dict[str, Any] | None:
    """The service that the rostered checkpoints give now."""
    rostered = service.filter(kind="lanes").drop_nulls("current_hours")["place"].unique(maintain_order=True)
    if rostered.is_empty():
        return None
    now = run_forecast(study)
    waits = now.checkpoints.filter(pl.col("checkpoint").is_in(rostered.implode()))
    share = waits.select("over_limit", passengers="arrivals").select(SHARE_IN_TIME).item()
    return {"checkpoints": rostered.to_list(), "share": round(share, 4), "missed": now.summary["missed"]}


def _assumptions(options: PlanOptions) -> list[str]:
    return [
        f"The target holds for each place and {options.per}, over the passengers of all runs together. "
        "On a very busy day it may still fail.",
        "Lanes and desks are checked together. With them, no more people miss flights than with everything "
        f"open, give or take one in {1 / MISSED_SHARE:,.0f}.",
        "A place opens only within the hours of its roster. A checkpoint with none keeps to the hours in "
        "which people were counted there, if there are counts.",
        f"Lanes change every {counted(options.block, 'minute')}, "
        f"and stay open for at least {max(options.min_open, options.block)}. "
        f"Opening one costs as much as {options.opening_cost:g} minutes of running it.",
        "Fast-track lanes keep their roster, and are not counted in the lane-hours.",
    ]
