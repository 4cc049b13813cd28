"""A plan's findings in words, the most needed first."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping
from math import ceil, floor
from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.report.evidence import rate_findings
from wayworks.terminal.report.headlines import find_headlines, input_findings, worst_wait
from wayworks.terminal.report.plan_staff import staff_findings
from wayworks.terminal.report.wording import capitalised, minutes, moment, spell

if TYPE_CHECKING:
    from wayworks.terminal.results import Plan

_PLACES_NAMED = 3
_KEPT_TOPICS = ("Transfers", "Crowding", "Counts", "Schedule", "Guessed level", "Empty days", "Date")


def plan_headlines(result: Plan) -> list[Headline]:
    """The cost, whether the target is met, and what it saves."""
    summary, outcome = result.summary, result.outcome
    of_forecast = find_headlines(outcome)
    unplanned = [
        f"{capitalised(name)} fails"
        for name in outcome.summary["processes"]
        if name not in summary["processes"]
    ]
    scenario = summary.get("scenario")
    return [
        *input_findings(outcome),
        *([Headline("What if", " ".join(scenario["changes"]) or "Nothing is changed.")] if scenario else []),
        *staff_findings(result),
        *(_service(result, process) for process in summary["processes"]),
        *_shortfalls(result),
        *_while_closed(result),
        *(_missed(each, summary) for each in of_forecast if each.topic == "Missed flights"),
        *_against_roster(result),
        *worst_wait(outcome),
        *(_no_layout(result) or rate_findings(outcome.terminal)),
        *(each for each in of_forecast if each.topic in _KEPT_TOPICS or each.topic in unplanned),
    ]


def _service(result: Plan, process: str) -> Headline:
    summary, totals, hours = (
        result.summary,
        result.summary["processes"][process],
        result.hours.filter(process=process),
    )
    met, facilities = hours["met"].all(), result.outcome.terminal.process(process).facilities
    limits = {each.wait_min or totals["wait_min"] for each in facilities if each.staffed}
    limit = minutes(min(limits)) if len(limits) == 1 else "their limit"
    text = f"With {_hours(totals['hours'], totals)}, {percent(totals['share'])} wait at most {limit}"
    text += f" for {process}"
    if totals["worst_hour"] is not None:
        unplanned = hours.filter(
            pl.col("met").is_null(), pl.col("over_limit") >= 0.5
        ).height  # past, or closed
        text += (
            f", and {percent(totals['worst_hour'])} in the worst hour{' that is planned' * bool(unplanned)}"
        )
    target = f"{100 * summary['share']:g}% in every {summary['per']}"
    text += f". The target of {target} is {'met' if met else 'not met'}."
    return Headline(capitalised(process), text, "good" if met else "bad")


def _shortfalls(result: Plan) -> list[Headline]:
    """Where the target fails even with everything open, when, and by how much."""
    failing = result.hours.filter(~pl.col("met"), pl.col("share") < result.summary["share"]).sort("share")
    places, short = (
        failing.partition_by("process", "place"),
        () if result.short is None else result.short["place"].to_list(),
    )
    places = [
        each
        for each in places
        if not {"{} ({})".format(*each["place", "process"].row(0)), each["place"][0]} & set(short)
    ]
    texts = [_shortfall(result, hours) for hours in places[:_PLACES_NAMED]]
    if others := [hours["place"][0] for hours in places[_PLACES_NAMED:]]:
        texts.append(f"It also fails at {listed(others)}: see hours.csv.")
    return [Headline("Out of reach", " ".join(texts), "bad")] if texts else []


def _shortfall(result: Plan, hours: pl.DataFrame) -> str:
    """`hours` are one place's that fail, the worst first."""
    worst, dated = hours.row(0, named=True), result.summary["days"] > 1
    kind, start = worst["kind"], worst["time"]
    text = (
        f"At {worst['place']}, opening all that can open still fails in {counted(hours.height, 'hour')}. "
        f"From {spell(start, start + dt.timedelta(hours=1), dated=dated)} only {percent(worst['share'])} "
        "are within the limit."
    )
    periods = result.servers.filter(process=worst["process"], place=worst["place"])
    short = (
        hours.sort("time")
        .join_asof(periods, left_on="time", right_on="start")
        .select((pl.col("workload") - pl.col("servers")).max())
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
    now, texts = result.summary["current"], []
    for process, totals in result.summary["processes"].items():
        if (saved := totals["saved_hours"]) is not None:
            service = result.service.filter(process=process)
            rostered = service.drop_nulls("current_hours")["place"].unique(maintain_order=True)
            where = f" at {listed(rostered)}" if len(rostered) < service["place"].n_unique() else ""
            idle = f", which has {totals['idle_hours']:,.0f} when nobody comes" * (totals["idle_hours"] >= 1)
            side = "fewer" if saved >= 0 else "more"
            texts.append(
                f"For {process}, the plan has {_hours(abs(saved), totals)} {side} than the current "
                f"roster{where}{idle}. With that roster, {percent(now['shares'][process])} are within "
                "the limit."
            )
    if texts and now["missed"] >= 1:
        texts.append(f"As rostered now, {now['missed']:,.0f} miss a flight.")
    return [Headline("Against today", " ".join(texts))] if texts else []


def _no_layout(result: Plan) -> list[Headline]:
    if not result.outcome.summary["layout_assumed"]:
        return []
    rate = 3600 / result.outcome.terminal.process(result.servers["process"][0]).facilities[0].service_s
    text = (
        f"A lane is taken to screen {rate:g} an hour, and there are as many as it takes. "
        "Give your own with --terminal."
    )
    return [Headline("No layout", text, "caution")]


def _hours(number: float, totals: Mapping[str, Any]) -> str:
    return f"{number:,.{0 if number == round(number) else 1}f} {totals['servers'][:-1]}-hours"


def percent(share: float) -> str:
    """Rounded down, so that a near miss never reads as the target."""
    return f"{floor(1000 * share + 1e-6) / 10:g}%"
