"""A plan's findings in words, the most needed first."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping
from math import ceil, floor
from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.report.headlines import find_headlines, input_findings, worst_wait
from wayworks.terminal.report.wording import minutes, moment, spell

if TYPE_CHECKING:
    from wayworks.terminal.results import Plan

_PLACES_NAMED = 3
_KEPT_TOPICS = ("Crowding", "Counts", "Guessed level", "Empty days", "Date")


def plan_headlines(result: Plan) -> list[Headline]:
    """The cost, whether the target is met, and what it saves."""
    summary, outcome = result.summary, result.outcome
    of_forecast = find_headlines(outcome)
    scenario = summary.get("scenario")
    return [
        *input_findings(outcome),
        *([Headline("What if", " ".join(scenario["changes"]) or "Nothing is changed.")] if scenario else []),
        _service(result, "Plan", "lane", "security", summary["wait_min"]),
        *(
            [_service(result, "Check-in", "desk", "check-in", summary["checkin_wait_min"])]
            if summary["desks"]
            else []
        ),
        *_shortfalls(result),
        *_while_closed(result),
        *(_missed(each, summary) for each in of_forecast if each.topic == "Missed flights"),
        *_against_roster(result),
        worst_wait(outcome),
        *_no_layout(result),
        *(each for each in of_forecast if each.topic in _KEPT_TOPICS),
    ]


def _service(result: Plan, topic: str, unit: str, process: str, limit_min: float) -> Headline:
    summary, totals = result.summary, result.summary[f"{unit}s"]
    met = result.hours.filter(kind=f"{unit}s")["met"].all()
    text = (
        f"With {_hours(totals['hours'], unit)}, {_percent(totals['share'])} wait at most "
        f"{minutes(limit_min)} for {process}"
    )
    if totals["worst_hour"] is not None:
        text += f", and {_percent(totals['worst_hour'])} in the worst hour{_qualifier(result, unit)}"
    target = f"{100 * summary['share']:g}% in every {summary['per']}"
    text += f". The target of {target} is {'met' if met else 'not met'}."
    return Headline(topic, text, "good" if met else "bad")


def _qualifier(result: Plan, unit: str) -> str:
    """Hours that are past, or outside opening hours, have no target."""
    others = result.hours.filter(pl.col("met").is_null(), pl.col("over_limit") >= 0.5, kind=f"{unit}s")
    return " that is planned" if others.height else ""


def _shortfalls(result: Plan) -> list[Headline]:
    """Where the target fails even with everything open, when, and by how much."""
    failing = result.hours.filter(~pl.col("met"), pl.col("share") < result.summary["share"]).sort("share")
    places = failing.partition_by("kind", "place")
    texts = [_shortfall(result, hours) for hours in places[:_PLACES_NAMED]]
    if others := [hours["place"][0] for hours in places[_PLACES_NAMED:]]:
        texts.append(f"It also fails at {listed(others)}: see hours.csv.")
    return [Headline("Out of reach", " ".join(texts), "bad")] if texts else []


def _shortfall(result: Plan, hours: pl.DataFrame) -> str:
    """`hours` are one place's that fail, the worst first."""
    worst, dated = hours.row(0, named=True), result.summary["days"] > 1
    kind, start = worst["kind"], worst["time"]
    table, place = (result.lanes, "checkpoint") if kind == "lanes" else (result.desks, "checkin")
    text = (
        f"At {worst['place']}, opening all that can open still fails in {counted(hours.height, 'hour')}. "
        f"From {spell(start, start + dt.timedelta(hours=1), dated=dated)} only {_percent(worst['share'])} "
        "are within the limit."
    )
    periods = table.filter(pl.col(place) == worst["place"])
    short = (
        hours.sort("time")
        .join_asof(periods, left_on="time", right_on="start")
        .select((pl.col("workload") - pl.col(kind)).max())
        .item()
        or 0
    )
    return f"{text} Keeping up would take {counted(ceil(short), f'more {kind[:-1]}')}." if short > 0 else text


def _while_closed(result: Plan) -> list[Headline]:
    closed = result.hours.filter(~pl.col("open")).sort("over_limit", descending=True, maintain_order=True)
    if (people := float(closed["over_limit"].sum())) < result.summary["days"]:
        return []
    worst = closed.row(0, named=True)
    text = (
        f"Outside opening hours, {counted(people, 'passenger')} find a place closed and wait too long, most "
        f"at {worst['place']} from {moment(worst['time'], dated=result.summary['days'] > 1)}. "
        "Give a roster with longer hours to plan for them."
    )
    return [Headline("Closed", text, "caution")]


def _missed(headline: Headline, summary: Mapping[str, Any]) -> Headline:
    if summary["missed"] < 1:
        return headline
    least = summary["missed_all_open"]
    text = f"{headline.text} With everything open, the schedule's flights would leave {least:,.0f}."
    return Headline(headline.topic, text, headline.tone)


def _against_roster(result: Plan) -> list[Headline]:
    summary, texts = result.summary, []
    for unit in ("lane", "desk"):
        if (totals := summary[f"{unit}s"]) and (saved := totals["saved_hours"]) is not None:
            service = result.service.filter(kind=f"{unit}s")
            rostered = service.drop_nulls("current_hours")["place"].unique(maintain_order=True)
            where = f" at {listed(rostered)}" if len(rostered) < service["place"].n_unique() else ""
            idle = f", which has {totals['idle_hours']:,.0f} when nobody comes" * (totals["idle_hours"] >= 1)
            side = "fewer" if saved >= 0 else "more"
            texts.append(
                f"The plan has {_hours(abs(saved), unit)} {side} than the current roster{where}{idle}."
            )
        if unit == "lane" and (now := summary["current"]):
            missed = f", and {now['missed']:,.0f} miss a flight" * (now["missed"] >= 1)
            texts.append(f"With that roster, {_percent(now['share'])} are within the limit{missed}.")
    return [Headline("Against today", " ".join(texts))] if texts else []


def _no_layout(result: Plan) -> list[Headline]:
    if not result.outcome.summary["layout_assumed"]:
        return []
    rate = result.outcome.terminal.checkpoints[0].passengers_per_lane_hour
    text = (
        f"A lane is taken to screen {rate:g} an hour, and there are as many as it takes. "
        "Give your own with --terminal."
    )
    return [Headline("No layout", text, "caution")]


def _hours(number: float, unit: str) -> str:
    return f"{number:,.{0 if number == round(number) else 1}f} {unit}-hours"


def _percent(share: float) -> str:
    """Rounded down, so that a near miss never reads as the target."""
    return f"{floor(1000 * share + 1e-6) / 10:g}%"
