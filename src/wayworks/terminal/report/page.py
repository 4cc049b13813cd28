"""The forecast's report page. It stays small however many days were forecast."""

from __future__ import annotations

import datetime as dt
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.report import render_page
from wayworks.terminal.report import charts, wording
from wayworks.terminal.report.floor import floor_plan
from wayworks.terminal.report.headlines import find_headlines, flights_at_risk, title_of, worst_wait
from wayworks.terminal.report.timeline import Timeline

if TYPE_CHECKING:
    from wayworks.terminal.results import Forecast

_MOST_DAYS_IN_DETAIL = 7
_MOST_CHECKPOINTS = 4


def forecast_page(result: Forecast, *, fragment: bool = False) -> str:
    """Flow and waits cover up to a week, and crowding one day. Past that, the busiest day is shown."""
    limit_min = result.terminal.service_levels.security_wait_min
    if baseline := result.baseline:
        result = replace(
            result,
            security=_beside(result.security, baseline.security),
            checkpoints=_beside(
                result.checkpoints, charts.without_stray_waits(baseline.checkpoints, limit_min)
            ),
        )
    summary, dated = result.summary, result.days.height > 1
    busiest: dt.date = result.days["date"][result.days["passengers"].arg_max() or 0]
    one_day = Timeline.while_in_use(result.zones.filter(pl.col("time").dt.date() == busiest))
    many_days = result.days.height > _MOST_DAYS_IN_DETAIL
    timeline = one_day if many_days else Timeline.while_in_use(result.zones)
    return render_page(
        "wayworks.terminal.report",
        "forecast.html",
        fragment=fragment,
        scenario=summary.get("scenario"),
        title=title_of(result),
        headlines=find_headlines(result),
        assumptions=summary["assumptions"],
        layout_assumed=summary["layout_assumed"],
        busiest_day=wording.day_name(busiest) if dated else None,
        daily=charts.daily_chart(result.days) if many_days else None,
        flow=charts.flow_chart(result.security, result.counted, timeline, summary["interval_min"]),
        lanes=charts.lanes_chart(result.security, timeline, with_roster=not summary["layout_assumed"]),
        waits={
            name: charts.wait_chart(rows, timeline, limit_min)
            for name, rows in _longest_waits(result, limit_min).items()
        },
        worst_wait=worst_wait(result).text,
        checkpoints=len(result.terminal.checkpoints),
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


def _longest_waits(result: Forecast, limit_min: float) -> dict[str, pl.DataFrame]:
    """The rows of the checkpoints with the longest waits, in the terminal file's order."""
    waits = charts.without_stray_waits(result.checkpoints, limit_min)
    worst = waits.group_by("checkpoint", maintain_order=True).agg(pl.col("wait_p95_min").fill_null(0).max())
    shown = worst.filter(pl.col("wait_p95_min").rank("ordinal", descending=True) <= _MOST_CHECKPOINTS)
    return {name: result.checkpoints.filter(pl.col("checkpoint") == name) for name in shown["checkpoint"]}
