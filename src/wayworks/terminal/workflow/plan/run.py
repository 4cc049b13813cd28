"""A plan for every day, as tables, with the forecast that follows from it."""

from dataclasses import replace
from typing import Any

import polars as pl

from wayworks.common.errors import InputError, counted
from wayworks.terminal.layout import Process, Scenario
from wayworks.terminal.options import PlanOptions
from wayworks.terminal.planning.staff import Staff
from wayworks.terminal.results import Plan
from wayworks.terminal.workflow.forecast.run import run_forecast
from wayworks.terminal.workflow.plan.queues import MISSED_SHARE
from wayworks.terminal.workflow.plan.tables import SHARE_IN_TIME, PlanTables, plan_tables
from wayworks.terminal.workflow.plan.waiting import with_queues
from wayworks.terminal.workflow.shared.preparation import open_study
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
    "missed_connections",
    "runs",
    "seed",
)


def plan_from(options: PlanOptions) -> Plan:
    """Open the user's files, and plan."""
    scenario = None if options.scenario is None else Scenario.of(options.scenario)
    staff = _open_staff(options)
    study = open_study(options, security_wait_min=options.wait)
    study = with_queues(study, options.queues) if options.queues else study
    changed = with_scenario(study, scenario) if scenario else study
    changes = list(changed.changes[len(study.changes) :])
    what_if = {"scenario": {"name": scenario.name, "changes": changes}} if scenario else {}
    processes = _staffed(changed)
    if staff is None:
        return _result(changed, processes, options, plan_tables(changed, processes, options), what_if)
    from wayworks.terminal.workflow.plan.staffing.run import plan_shifts  # the solver is slow to import

    options = replace(options, block=options.block or staff.step_min)
    planned = plan_shifts(changed, processes, staff, options)
    plan = _result(changed, planned.processes, options, planned.tables, what_if | planned.summary)
    assumptions = {"Shifts": planned.assumptions, **plan.summary["assumptions"]}
    return replace(plan, **planned.shift_tables, summary={**plan.summary, "assumptions": assumptions})


def _open_staff(options: PlanOptions) -> Staff | None:
    """Options that would have no effect are refused."""
    if not options.amend and options.shifts is None:
        raise InputError("it is for published shifts.", place="--no-amend", remedy="Add them with --shifts.")
    if options.staff is not None:
        if options.opening_cost != PlanOptions.opening_cost:
            raise InputError(
                "with --staff, only shifts cost anything.", place="--opening-cost", remedy="Leave it out."
            )
        return Staff.of(options.staff)
    for flag, is_given in (
        ("--shifts", options.shifts is not None),
        ("--gap", options.gap != PlanOptions.gap),
    ):
        if is_given:
            raise InputError("it needs a staff file.", place=flag, remedy="Add one with --staff.")
    return None


def _result(
    study: Study, processes: list[Process], target: PlanOptions, tables: PlanTables, more: dict[str, Any]
) -> Plan:
    """`more` is for the summary."""
    terminal = study.model.terminal
    outcome, service = tables.outcome, _service(tables.servers, tables.hours)
    totals = {
        each.name: {
            "servers": f"{terminal.server_noun(each)}s",
            "wait_min": each.wait_min,
            **_totals(service.filter(process=each.name), tables.hours.filter(process=each.name)),
        }
        for each in processes
    }
    lanes, desks = (
        totals.get(each.name) if each else None for each in (terminal.security, terminal.check_in)
    )
    summary = {
        **{key: outcome.summary[key] for key in _FROM_FORECAST},
        **more,
        "missed_all_open": round(tables.missed_all_open, 1),
        "share": target.share,
        "per": target.per,
        "wait_min": lanes and lanes["wait_min"],
        "checkin_wait_min": desks and desks["wait_min"],
        "block_min": target.block_min,
        "met": tables.hours["met"].all(),
        "lane_hours": lanes["hours"] if lanes else 0,
        "lanes": lanes,
        "desks": desks,
        "processes": totals,
        "current": _with_current_roster(study, service),
        "assumptions": {"Plan": _assumptions(target), **outcome.summary["assumptions"]},
    }
    kind = pl.col("process").replace({name: own["servers"] for name, own in totals.items()}).alias("kind")
    return Plan(
        servers=_roster(tables.servers),
        lanes=_view(tables.servers, terminal.security, "lanes", "checkpoint"),
        desks=_view(tables.servers, terminal.check_in, "desks", "checkin"),
        hours=tables.hours.insert_column(1, kind),
        service=service.insert_column(1, kind),
        curve=tables.curve,
        outcome=outcome,
        summary=summary,
        inputs=study.options.files,
    )


def _staffed(study: Study) -> list[Process]:
    """Security comes first. An assumed terminal's desks are not worth planning."""
    terminal = study.model.terminal
    staffed = [
        each
        for each in terminal.processes
        if each.kind == "queue"
        and any(facility.staffed for facility in each.facilities)
        and (each is terminal.security or not study.assumed_layout)
    ]
    if not staffed:
        raise InputError("The terminal has no process with staff, so there is nothing to plan. Add one.")
    return sorted(staffed, key=lambda each: each is not terminal.security)


def _roster(servers: pl.DataFrame) -> pl.DataFrame:
    return servers if servers["closed_by_scenario"].sum() else servers.drop("closed_by_scenario")


def _view(servers: pl.DataFrame, process: Process | None, unit: str, place: str) -> pl.DataFrame:
    """As `--lanes` and `--desks` read it."""
    own = servers.filter(process=process.name if process else "").drop("process")
    return _roster(own).rename({"place": place, "servers": unit})


def _service(servers: pl.DataFrame, hours: pl.DataFrame) -> pl.DataFrame:
    """A row for each day and place."""
    length_h = (pl.col("end") - pl.col("start")).dt.total_minutes() / 60
    current_h, has_roster = pl.col("current") * length_h, pl.col("current").count() > 0
    keys = ("date", "process", "place")
    work = servers.group_by(pl.col("start").dt.date().alias("date"), "process", "place").agg(
        pl.sum("hours").round(2),
        current_hours=pl.when(has_roster).then(current_h.sum().round(2)),
        workload_hours=(pl.col("workload") * length_h).sum().round(2),
        idle_hours=pl.when(has_roster).then(current_h.filter(pl.col("servers") == 0).sum().round(2)),
    )
    waits = hours.group_by(
        pl.col("time").dt.date().alias("date"), "process", "place", maintain_order=True
    ).agg(pl.sum("passengers").round(1), share=SHARE_IN_TIME.round(4), worst_hour=_WORST_HOUR)
    return waits.join(work, on=keys, maintain_order="left")


def _totals(service: pl.DataFrame, hours: pl.DataFrame) -> dict[str, Any]:
    """Only the places that have a roster are compared with it."""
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
    """The service that the rostered places give now, in all and for each process."""
    rostered = service.drop_nulls("current_hours").select("process", "place").unique()
    if rostered.is_empty():
        return None
    now = run_forecast(study)
    waits = now.processes.join(rostered, on=["process", "place"], how="semi").with_columns(
        passengers="arrivals"
    )
    shares = waits.group_by("process", maintain_order=True).agg(share=SHARE_IN_TIME.round(4))
    share = waits.select(SHARE_IN_TIME.round(4)).item()
    return {"share": share, "shares": dict(shares.rows()), "missed": now.summary["missed"]}


def _assumptions(target: PlanOptions) -> list[str]:
    return [
        f"The target holds for each place and {target.per}, over the passengers of all runs together. "
        "On a very busy day it may still fail.",
        "All processes are checked together. With the plan, no more people miss flights than with everything "
        f"open, give or take one in {1 / MISSED_SHARE:,.0f}.",
        "A place opens only within the hours of its roster. A checkpoint with none keeps to the hours in "
        "which people were counted there, if there are counts.",
        f"Servers change every {counted(target.block_min, 'minute')}, "
        f"and stay open for at least {max(target.min_open, target.block_min)}."
        + f" Opening one costs as much as {target.opening_cost:g} minutes of running it."
        * (target.staff is None),
        "Fast track, belts and places that are not staffed keep their roster, and count no hours.",
    ]
