"""A plan for every day, as tables, with the forecast that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import counted
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.workflow.options import PlanOptions
from wayworks.terminal.workflow.planning import QueuePlan, plan_day, with_plans
from wayworks.terminal.workflow.result import Result, run_forecast
from wayworks.terminal.workflow.study import Study

_NAMES = {SECURITY: ("checkpoint", "lanes"), CHECKIN: ("checkin", "desks")}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PlanResult:
    """`docs/terminal/results.md` explains each column."""

    lanes: pl.DataFrame
    desks: pl.DataFrame
    service: pl.DataFrame
    curve: pl.DataFrame
    outcome: Result  # the forecast with the planned lanes
    summary: Mapping[str, Any]


def plan_queues(study: Study, kind: int, options: PlanOptions) -> list[QueuePlan]:
    """Each day meets the target by itself."""
    days = with_progress(study.dates, total=len(study.dates), label=f"Planning {_NAMES[kind][1]}")
    return [plan for date in days for plan in plan_day(study, date, kind, options)]


def run_plan(study: Study, options: PlanOptions) -> PlanResult:
    """Lanes are planned for the desks as they are now. An assumed terminal's desks are not worth planning."""
    lanes = plan_queues(study, SECURITY, options)
    desks = (
        plan_queues(study, CHECKIN, options)
        if study.model.terminal.checkin and not study.assumed_layout
        else []
    )
    outcome = run_forecast(with_plans(study, lanes))
    now = None if study.assumed_layout and not study.staffing else run_forecast(study)
    service = pl.DataFrame(
        [_service(plan, kind) for kind, plans in ((SECURITY, lanes), (CHECKIN, desks)) for plan in plans]
    )
    levels = study.model.terminal.service_levels
    summary = {
        **{
            key: outcome.summary[key]
            for key in (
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
        },
        "share": options.share,
        "wait_min": levels.security_wait_min,
        "checkin_wait_min": levels.checkin_wait_min,
        "block_min": options.block,
        "met": bool((service.filter(kind="lanes")["share"] >= options.share).all()),
        "lane_hours": float(service.filter(kind="lanes")["hours"].sum()),
        "lanes": _totals(service.filter(kind="lanes")),
        "desks": _totals(service.filter(kind="desks")) if desks else None,
        "missed_with_desks": run_forecast(with_plans(study, lanes + desks)).summary["missed"]
        if desks
        else None,
        "current": now and {"share": _share_in_time(now), "missed": now.summary["missed"]},
        "assumptions": {"Plan": _assumptions(options), **outcome.summary["assumptions"]},
    }
    return PlanResult(
        lanes=roster_table(lanes, SECURITY),
        desks=roster_table(desks, CHECKIN),
        service=service,
        curve=_curve(lanes),
        outcome=outcome,
        summary=summary,
    )


def roster_table(plans: list[QueuePlan], kind: int) -> pl.DataFrame:
    """A row for each block and place."""
    place, count = _NAMES[kind]
    rows = [
        (shift.start, shift.end, plan.queue.name, shift.count, round(workload, 2), round(current, 2))
        for plan in plans
        for shift, workload, current in zip(
            plan.staffing(), plan.queue.workload.tolist(), plan.queue.current.tolist(), strict=True
        )
    ]
    schema = {
        "start": pl.Datetime("us"),
        "end": pl.Datetime("us"),
        place: pl.String,
        count: pl.Int64,
        "workload": pl.Float64,
        "current": pl.Float64,
    }
    return pl.DataFrame(rows, schema, orient="row").sort("start", maintain_order=True)


def _hours(open_by_block: np.ndarray) -> np.ndarray:
    return 24 * open_by_block.mean(axis=-1)


def _service(plan: QueuePlan, kind: int) -> dict[str, Any]:
    return {
        "date": plan.queue.date,
        "kind": _NAMES[kind][1],
        "place": plan.queue.name,
        "passengers": round(plan.passengers, 1),
        "share": float(np.floor(1e4 * (1 - plan.late_share)) / 1e4),
        **{
            name: round(float(_hours(each)), 2)
            for name, each in (
                ("hours", plan.open),
                ("current_hours", plan.queue.current),
                ("workload_hours", plan.queue.workload),
            )
        },
        "idle_hours": round(float(_hours(plan.queue.current * (plan.open == 0))), 2),
    }


def _totals(service: pl.DataFrame) -> dict[str, float]:
    late = (pl.col("passengers") * (1 - pl.col("share"))).sum() / pl.sum("passengers").clip(1e-9)
    return service.select(
        pl.sum("hours", "current_hours", "idle_hours", "workload_hours").round(2), share=(1 - late).round(4)
    ).row(0, named=True)


def _share_in_time(result: Result) -> float:
    return round(result.security.select(1 - pl.sum("over_limit") / pl.sum("arrivals").clip(1e-9)).item(), 4)


def _curve(plans: list[QueuePlan]) -> pl.DataFrame:
    """The fluid queue's lane-hours for each level of service, asked of every checkpoint and day alike."""
    people, rows = np.array([plan.passengers for plan in plans]) + 1e-9, []
    for late_share in np.geomspace(0.25, 0.002, 50):
        picks = [(plan.frontier, plan.frontier.cheapest(late_share)) for plan in plans]
        late = np.average([frontier.late_shares[index] for frontier, index in picks], weights=people)
        rows.append(
            {
                "lane_hours": round(
                    sum(float(_hours(frontier.lanes[index])) for frontier, index in picks), 2
                ),
                "share": round(1 - float(late), 4),
            }
        )
    return pl.DataFrame(rows).unique("lane_hours", keep="last").sort("lane_hours")


def _assumptions(options: PlanOptions) -> list[str]:
    return [
        "The target holds for each checkpoint and day, over the passengers of all runs together. "
        "It may fail for a while on a busy day.",
        f"Lanes change every {counted(options.block, 'minute')}, "
        f"and stay open for at least {max(options.min_open, options.block)}. "
        f"Opening one costs as much as {options.opening_cost:g} minutes of running it.",
        "Fast-track lanes keep their roster, and are not counted in the lane-hours or the target.",
        "Lanes are planned for the desks as they are now. "
        "Using the plan for desks as well brings people to security later.",
    ]
