"""The forecast's report page. It stays small however many days were forecast."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.report import render_page
from wayworks.terminal.report import charts, wording
from wayworks.terminal.report.floor import floor_plan
from wayworks.terminal.report.headlines import find_headlines, flights_at_risk, title_of, worst_wait
from wayworks.terminal.report.journeys import journey_totals
from wayworks.terminal.report.timeline import Timeline

if TYPE_CHECKING:
    from wayworks.terminal.results import Forecast

_MOST_DAYS_IN_DETAIL = 7
_MOST_CHECKPOINTS, _MOST_PLACES, _MOST_PROCESSES = 4, 3, 12


def forecast_page(result: Forecast) -> str:
    """Flow and waits cover up to a week, and crowding one day. Past that, the busiest day is shown."""
    if baseline := result.baseline:
        result = replace(
            result,
            security=_beside(result.security, baseline.security),
            processes=_beside(result.processes, charts.without_stray_waits(baseline.processes)),
        )
    security = result.terminal.security
    summary, dated = result.summary, result.days.height > 1
    busiest: dt.date = _busiest_day(result)
    one_day = Timeline.while_in_use(result.zones.filter(pl.col("time").dt.date() == busiest))
    many_days = result.days.height > _MOST_DAYS_IN_DETAIL
    timeline = one_day if many_days else Timeline.while_in_use(result.zones)
    return render_page(
        "wayworks.terminal.report",
        "forecast.html",
        scenario=summary.get("scenario"),
        title=title_of(result),
        headlines=find_headlines(result),
        assumptions=summary["assumptions"],
        layout_assumed=summary["layout_assumed"],
        busiest_day=wording.day_name(busiest) if dated else None,
        daily=charts.daily_chart(result.days) if many_days else None,
        screens=summary["passengers"] > 0,
        flow=charts.flow_chart(result.security, result.counted, timeline, summary["interval_min"]),
        lanes=charts.lanes_chart(result.security, timeline, with_roster=not summary["layout_assumed"]),
        waits=_wait_charts(result, security.name, timeline, _MOST_CHECKPOINTS) if security else {},
        worst_wait=worst_wait(result),
        checkpoints=len(result.terminal.checkpoint_names),
        processes=[] if summary["layout_assumed"] else _other_processes(result, timeline),
        journeys=journey_totals(result) if len(result.terminal.journeys) > 1 else None,
        departs=summary["flights"] > 0,
        heat_map=charts.heat_map(result.zones, one_day),
        fullness=list(zip(charts.FULLNESS_NAMES, charts.FULLNESS_COLOURS, strict=True)),
        floor=floor_plan(result.terminal, result.zones, one_day),
        failures=result.failures.sort("people_over", descending=True, maintain_order=True),
        flights=flights_at_risk(result),
        moment=partial(wording.moment, dated=dated),
        spell=partial(wording.spell, dated=dated),
    )


def _beside(table: pl.DataFrame, baseline: pl.DataFrame) -> pl.DataFrame:
    return table.hstack(baseline.select(pl.selectors.numeric().name.suffix("_baseline")))


def _busiest_day(result: Forecast) -> dt.date:
    """By the people through security or, where that has none, in the building."""
    if result.summary["passengers"]:
        return result.days["date"][result.days["passengers"].arg_max() or 0]
    days = result.zones.group_by(pl.col("time").dt.date(), maintain_order=True).agg(pl.sum("people"))
    return days["time"][days["people"].arg_max() or 0]


def _wait_charts(result: Forecast, process: str, timeline: Timeline, most: int) -> dict[str, Any]:
    """Those of a process's places with the longest waits, in the terminal file's order."""
    rows = result.processes.filter(process=process)
    waits = charts.without_stray_waits(rows)
    worst = waits.group_by("place", maintain_order=True).agg(pl.col("wait_p95_min").fill_null(0).max())
    shown = worst.filter(pl.col("wait_p95_min").rank("ordinal", descending=True) <= most)
    return {name: charts.wait_chart(rows.filter(place=name), timeline) for name in shown["place"]}


def _other_processes(result: Forecast, timeline: Timeline) -> list[dict[str, Any]]:
    """All that anyone passes, but security."""
    totals, interval_min = result.summary["processes"], result.summary["interval_min"]
    used = [each for each in result.terminal.processes if totals[each.name]["passengers"]]
    return [
        {
            "key": each.name,
            "name": wording.capitalised(each.name),
            "places": len(each.facilities),
            "flow": charts.process_chart(result.processes.filter(process=each.name), timeline, interval_min),
            "waits": _wait_charts(result, each.name, timeline, _MOST_PLACES),
        }
        for each in used[:_MOST_PROCESSES]
        if each is not result.terminal.security
    ]
