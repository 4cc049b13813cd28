"""A sizing's report page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.report import render_page
from wayworks.common.report.lines import Line, Spec, canvas, date_axis, line_chart
from wayworks.common.report.plots import coloured, quantity
from wayworks.common.report.theme import BLUE, INK, ORANGE, RED
from wayworks.terminal.metrics.failures import tells_of_waits
from wayworks.terminal.report.sizing_findings import name_of, noun_of, sizing_headlines, sizing_title
from wayworks.terminal.report.timeline import Timeline
from wayworks.terminal.sizing.parts import AREA, GATES, SPEED

if TYPE_CHECKING:
    from wayworks.terminal.results import Sizing

_MOST_BARS = 30
_STATES = {"Fails today": RED, "Fails by the growth sized for": ORANGE, "Holds": BLUE}


def sizing_page(result: Sizing) -> str:
    """What to build, when, and then the evidence."""
    summary, outcome, rows = result.summary, result.outcome, _worded(result)
    timeline, is_known = Timeline.while_in_use(outcome.zones), not summary["layout_assumed"]
    shown = {"name": "Place", "has": ("Has", ",.0f"), "needs": ("Needs", ",.0f"), "add": ("To add", "+,.0f")}
    shown |= {"noun": "Unit", "fails": ("Fails at growth of", ""), "year": ("In year", "")}
    shown |= {"peak_time": "Hardest at", "note": "Note"}
    groups = {
        "Processes and belts": rows.filter(~pl.col("unit").is_in([GATES, AREA])),
        "Gates": rows.filter(unit=GATES),
        "Floor": rows.filter(unit=AREA),
    }
    return render_page(
        "wayworks.terminal.report",
        "sizing.html",
        title=sizing_title(result),
        headlines=sizing_headlines(result),
        assumptions=summary["assumptions"],
        limits=_limits_chart(rows, summary["growth"]) if is_known else None,
        most_growth=summary["growth_tried"][1] - 1,
        tables=[
            (name, own, {key: each for key, each in shown.items() if own[key].count()})
            for name, own in groups.items()
            if own.height
        ],
        days=_days_chart(result.days) if result.days.height > 1 else None,
        days_by=summary["days_by"],
        people=_people_chart(outcome.zones, timeline),
        waits={
            str(name): _wait_chart(own, timeline)
            for (name,), own in outcome.processes.group_by("process", maintain_order=True)
            if own["arrivals"].sum()
        },
    )


def _worded(result: Sizing) -> pl.DataFrame:
    """The sizes, with the columns that a reader sees."""
    sizes, summary = result.sizes, result.summary
    rows = sizes.rows(named=True)
    names = [row["place"] if row["unit"] == AREA else name_of(row) for row in rows]
    return sizes.with_columns(
        name=pl.Series(names),
        label=pl.Series([name_of(row) for row in rows]),
        noun=pl.Series([noun_of(row, result.terminal) for row in rows]),
        add=pl.when(pl.col("add") > 0).then("add"),
        fails=pl.Series([_fails(each, summary) for each in sizes["fails_at_growth"]], dtype=pl.String),
        year=pl.when(pl.col("fails_at_growth") > 1).then(pl.col("fails_in_years").cast(pl.Int64) + 1),
    )


def _fails(growth: float | None, summary: Any) -> str | None:
    if growth is None:
        return None if summary["layout_assumed"] else f"over {summary['growth_tried'][1] - 1:+.0%}"
    return f"{growth - 1:+.0%}" if growth > 1 else "fails today"


def _limits_chart(rows: pl.DataFrame, growth: float) -> Spec | None:
    """A bar for each part that fails, as long as the traffic that it can take."""
    fails_at, (today, sooner, holds) = pl.col("fails_at_growth"), map(pl.lit, _STATES)
    bars = rows.filter(fails_at.is_not_null(), pl.col("unit") != SPEED).sort(fails_at, maintain_order=True)
    bars = bars.head(_MOST_BARS).select(
        "label",
        percent=(100 * fails_at).round(),
        state=pl.when(fails_at <= 1).then(today).when(fails_at <= growth).then(sooner).otherwise(holds),
    )
    if bars.is_empty():
        return None
    x = quantity("percent", "Passengers, as a percentage of today's design day")
    y = {"field": "label", "type": "nominal", "sort": None, "title": None, "axis": {"ticks": False}}
    states = {name: colour for name, colour in _STATES.items() if name in bars["state"]}
    tooltip = [{"field": "label", "title": "Place"}, {"field": "percent", "title": "Fails at, percent"}]
    lines = [
        {"mark": {"type": "rule", "color": INK, "strokeDash": dash}, "encoding": {"x": {"datum": 100 * at}}}
        for at, dash in {growth: [5, 4], 1: []}.items()
    ]
    colour = coloured("state", states, legend=list(states) != ["Holds"])
    encoding = {"x": x, "y": y, "color": colour, "tooltip": tooltip}
    return {**canvas(bars, height=24 * bars.height), "layer": [{"mark": "bar", "encoding": encoding}, *lines]}


def _days_chart(days: pl.DataFrame) -> Spec:
    rows = days.with_columns(
        step=pl.col("date").dt.epoch("ms"),
        label=pl.col("date").dt.to_string("%a %-d %b %Y"),
        design=pl.col("peak_hour_passengers").filter("is_design_day").max(),
    )
    lines = [Line("peak_hour_passengers", "Each day's busiest hour", thin=days.height > 60)]
    lines += [Line("design", "The design day's", ORANGE, dashed=True)] * days["is_design_day"].any()
    return line_chart(rows, date_axis(), lines, "Passengers an hour", 220)


def _people_chart(zones: pl.DataFrame, timeline: Timeline) -> Spec:
    rows = zones.group_by("time", maintain_order=True).agg(pl.sum("people").round())
    return line_chart(
        timeline.select(rows), timeline.encoding(), [Line("people", "In the building")], "People", 180
    )


def _wait_chart(places: pl.DataFrame, timeline: Timeline) -> Spec:
    """In each interval, the place that is nearest to its limit."""
    wait = pl.when(tells_of_waits()).then("wait_p95_min")
    nearest = (wait / pl.col("wait_limit_min")).fill_null(-1).arg_max()
    rows = places.group_by("time", maintain_order=True).agg(
        wait.get(nearest), pl.col("wait_limit_min").get(nearest)
    )
    lines = [Line("wait_p95_min", "95% wait less"), Line("wait_limit_min", "Limit", RED, dashed=True)]
    return line_chart(timeline.select(rows), timeline.encoding(), lines, "Minutes", 150)
