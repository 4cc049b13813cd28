"""A plan for every day, as tables, with the forecast that follows from it."""

from typing import Any

import polars as pl

from wayworks.common.errors import counted
from wayworks.terminal.layout import Scenario
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.results import Plan
from wayworks.terminal.workflow.forecast.run import run_forecast
from wayworks.terminal.workflow.plan.queues import MISSED_SHARE
from wayworks.terminal.workflow.plan.tables import SERVERS, SHARE_IN_TIME, plan_tables
from wayworks.terminal.workflow.shared.scenarios import with_scenario
from wayworks.terminal.workflow.shared.study import Study

_WORST_HOUR = pl.col("share").filter(pl.col("met").is_not_null()).min()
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


def run_plan(study: Study, scenario: Scenario | None, target: PlanTarget) -> Plan:
    """An assumed terminal's desks are not worth planning."""
    changed = with_scenario(study, scenario) if scenario else study
    tables = plan_tables(changed, (SECURITY,) if study.assumed_layout else (SECURITY, CHECKIN), target)
    outcome, levels = tables.outcome, study.model.terminal.service_levels
    changes = list(changed.changes[len(study.changes) :])
    what_if = {"scenario": {"name": scenario.name, "changes": changes}} if scenario else {}
    service = _service(tables.servers, tables.hours)
    summary = {
        **{key: outcome.summary[key] for key in _FROM_FORECAST},
        **what_if,
        "missed_all_open": round(tables.missed_all_open, 1),
        "share": target.share,
        "per": target.per,
        "wait_min": levels.security_wait_min,
        "checkin_wait_min": levels.checkin_wait_min,
        "block_min": target.block,
        "met": tables.hours["met"].all(),
        "lane_hours": round(tables.servers.filter(kind="lanes")["hours"].sum(), 2),
        **{
            kind: _totals(service.filter(kind=kind), tables.hours.filter(kind=kind))
            for kind in SERVERS.values()
        },
        "current": _with_current_roster(changed, service),
        "assumptions": {"Plan": _assumptions(target), **outcome.summary["assumptions"]},
    }
    return Plan(
        lanes=_roster(tables.servers, "lanes", "checkpoint"),
        desks=_roster(tables.servers, "desks", "checkin"),
        hours=tables.hours,
        service=service,
        curve=tables.curve,
        outcome=outcome,
        summary=summary,
        inputs=study.options.files,
    )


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


def _assumptions(target: PlanTarget) -> list[str]:
    return [
        f"The target holds for each place and {target.per}, over the passengers of all runs together. "
        "On a very busy day it may still fail.",
        "Lanes and desks are checked together. With them, no more people miss flights than with everything "
        f"open, give or take one in {1 / MISSED_SHARE:,.0f}.",
        "A place opens only within the hours of its roster. A checkpoint with none keeps to the hours in "
        "which people were counted there, if there are counts.",
        f"Lanes change every {counted(target.block, 'minute')}, "
        f"and stay open for at least {max(target.min_open, target.block)}. "
        f"Opening one costs as much as {target.opening_cost:g} minutes of running it.",
        "Fast-track lanes keep their roster, and are not counted in the lane-hours.",
    ]
