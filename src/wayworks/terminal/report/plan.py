"""A plan's report page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.report import render_page
from wayworks.common.report.lines import Line, Spec, line_chart, number_axis
from wayworks.common.report.theme import INK, MUTED
from wayworks.terminal.report import charts
from wayworks.terminal.report.plan_findings import plan_headlines
from wayworks.terminal.report.plan_roster import roster_days, server_grid
from wayworks.terminal.report.plan_staff import orders, short_spells
from wayworks.terminal.report.timeline import Timeline
from wayworks.terminal.report.wording import short_day, spell, title

if TYPE_CHECKING:
    from wayworks.terminal.results import Plan

_MOST_DAYS = 7
_MOST_PLACES = 8


def plan_title(result: Plan) -> str:
    """Any what-if, the place if it is known, and the days."""
    dates = result.outcome.days["date"]
    return title(result.summary, dates[0], dates[-1])


def plan_page(result: Plan) -> str:
    """Its charts cover up to a week, and its tables every day."""
    outcome, summary = result.outcome, result.summary
    dates = outcome.days["date"][:_MOST_DAYS]
    timeline = Timeline.while_in_use(outcome.zones.filter(pl.col("time").dt.date() <= dates[-1]))
    unit = next(iter(summary["processes"].values()))["servers"][:-1]
    curve = result.curve.select(
        step="lane_hours",
        label=pl.format(f"{{}} {unit}-hours", "lane_hours"),
        share=100 * pl.col("share"),
    )
    short = [] if result.short is None else short_spells(result.short).rows(named=True)
    return render_page(
        "wayworks.terminal.report",
        "plan.html",
        title=plan_title(result),
        headlines=plan_headlines(result),
        assumptions=summary["assumptions"],
        processes=[_section(result, name, timeline) for name in summary["processes"]],
        charted="the first week" * (summary["days"] > _MOST_DAYS),
        roster=list(roster_days(result)),
        orders=orders(result),
        short=[{**row, "when": spell(row["start"], row["end"], dated=summary["days"] > 1)} for row in short],
        curve=line_chart(
            curve,
            number_axis(f"{unit.capitalize()}-hours"),
            [Line("share", "Within the limit")],
            "Percent",
            220,
            from_zero=False,
        ),
    )


def _section(result: Plan, process: str, timeline: Timeline) -> dict[str, Any]:
    periods, waits = (each.filter(process=process) for each in (result.servers, result.outcome.processes))
    names, unit = (
        periods["place"].unique(maintain_order=True)[:_MOST_PLACES],
        result.summary["processes"][process]["servers"],
    )
    days = periods.group_by(pl.col("start").dt.date(), maintain_order=True)
    return {
        "name": process,
        "unit": unit,
        "rosters": {name: _roster_chart(periods.filter(place=name), timeline, unit) for name in names},
        "waits": {name: charts.wait_chart(waits.filter(place=name), timeline) for name in names},
        "grids": {short_day(date): server_grid(own) for (date,), own in days if result.shifts is None},
    }


def _roster_chart(periods: pl.DataFrame, timeline: Timeline, unit: str) -> Spec:
    rows = timeline.times.to_frame("time").join_asof(periods, left_on="time", right_on="start")
    lines = [Line("servers", "Plan", INK, stepped=True), Line("workload", "Needed to keep up", stepped=True)]
    if periods["current"].count():
        lines.append(Line("current", "Current roster", MUTED, dashed=True, stepped=True, thin=True))
    return line_chart(timeline.select(rows), timeline.encoding(), lines, unit.capitalize(), 170)
