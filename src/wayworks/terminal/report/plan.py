"""A plan's findings in words, and its report page."""

from math import ceil

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, render_page
from wayworks.common.report.lines import Line, Spec, line_chart, number_axis
from wayworks.common.report.theme import INK, MUTED
from wayworks.terminal.report import charts
from wayworks.terminal.report.headlines import find_headlines, title_of, worst_wait
from wayworks.terminal.report.timeline import Timeline
from wayworks.terminal.report.wording import day_name, minutes, spell
from wayworks.terminal.workflow import PlanResult
from wayworks.terminal.workflow.failures import SECURITY_WAIT

_MOST_DAYS = 7
_MOST_PLACES = 8
_KEPT_TOPICS = ("What if", "Missed flights", "Counts", "Guessed level", "Date")


def plan_headlines(result: PlanResult) -> list[Headline]:
    """The cost, whether the target is met, and what it saves."""
    summary, lanes = result.summary, result.summary["lanes"]
    target = f"{100 * summary['share']:g}%"
    text = (
        f"With {_hours(lanes['hours'], 'lane')}, "
        f"{lanes['share']:.1%} wait at most {minutes(summary['wait_min'])}. The target is {target}."
    )
    headlines = [Headline("Plan", text, "good" if summary["met"] else "bad"), *_shortfalls(result)]
    if now := summary["current"]:
        text = f"{_saving(lanes, 'lane')} With that roster, {now['share']:.1%} are within the limit."
        headlines.append(Headline("Against today", text))
    headlines.append(worst_wait(result.outcome))
    if desks := summary["desks"]:
        text = (
            f"With {_hours(desks['hours'], 'desk')}, "
            f"{desks['share']:.1%} wait at most {minutes(summary['checkin_wait_min'])} for check-in."
        )
        text += f" {_saving(desks, 'desk')}"
        headlines.append(Headline("Check-in", text, "plain" if desks["share"] >= summary["share"] else "bad"))
        if (missed := summary["missed_with_desks"]) >= summary["missed"] + 1:
            text = f"With the desks planned too, the two waits add up, and {missed:,.0f} miss a flight."
            headlines.append(Headline("Both plans", f"{text} Lower checkin_wait_min to cut that.", "caution"))
    if result.outcome.summary["layout_assumed"]:
        text = (
            "A lane is taken to screen 150 an hour, at an assumed checkpoint. Give your own with --terminal."
        )
        headlines.append(Headline("No layout", text, "caution"))
    return headlines + [each for each in find_headlines(result.outcome) if each.topic in _KEPT_TOPICS]


def plan_page(result: PlanResult) -> str:
    """Charts cover up to a week, and the table of lanes its first day."""
    outcome, summary = result.outcome, result.summary
    dates = outcome.days["date"][:_MOST_DAYS]
    timeline = Timeline.while_in_use(outcome.zones.filter(pl.col("time").dt.date() <= dates[-1]))
    names = result.lanes["checkpoint"].unique(maintain_order=True)[:_MOST_PLACES]
    groups = result.desks["checkin"].unique(maintain_order=True)[:_MOST_PLACES]
    first_day = result.lanes.filter(
        pl.col("start").dt.date() == dates[0], (pl.col("lanes").sum() > 0).over("start")
    )
    curve = result.curve.select(
        step="lane_hours",
        label=pl.format("{} lane-hours", "lane_hours"),
        share=100 * pl.col("share"),
        target=100 * summary["share"],
    )
    return render_page(
        "wayworks.terminal.report",
        "plan.html",
        title=title_of(outcome),
        headlines=plan_headlines(result),
        assumptions=summary["assumptions"],
        lanes={
            name: _roster_chart(
                result.lanes.filter(checkpoint=name), timeline, "lanes", bool(summary["current"])
            )
            for name in names
        },
        desks={
            name: _roster_chart(result.desks.filter(checkin=name), timeline, "desks", True) for name in groups
        },
        waits={
            name: charts.wait_chart(
                outcome.checkpoints.filter(pl.col("checkpoint") == name), timeline, summary["wait_min"]
            )
            for name in names
        },
        curve=line_chart(
            curve,
            number_axis("Lane-hours"),
            [Line("share", "Within the limit"), Line("target", "Target", MUTED, dashed=True)],
            "Percent",
            220,
            from_zero=False,
        ),
        first_day=day_name(dates[0]),
        starts=[f"{time:%H:%M}" for time in first_day["start"].unique(maintain_order=True)],
        rosters={
            name: rows["lanes"].to_list()
            for (name,), rows in first_day.group_by("checkpoint", maintain_order=True)
        },
    )


def _hours(number: float, unit: str) -> str:
    return f"{number:,.{0 if number == round(number) else 1}f} {unit}-hours"


def _saving(totals: dict[str, float], unit: str) -> str:
    saved, idle = totals["current_hours"] - totals["hours"], totals["idle_hours"]
    when = f", which has {idle:,.0f} when nobody comes" if idle >= 1 else ""
    side = "fewer" if saved >= 0 else "more"
    return f"That is {_hours(abs(saved), unit)} {side} than the current roster{when}."


def _shortfalls(result: PlanResult) -> list[Headline]:
    """When the target fails even with all lanes, and by how much."""
    missed = result.service.filter(pl.col("share") < result.summary["share"], kind="lanes").sort("share")
    dated = result.summary["days"] > 1
    texts = []
    for row in missed.head(3).iter_rows(named=True):
        on_day = pl.col("start").dt.date() == row["date"]
        blocks = result.lanes.filter(on_day, checkpoint=row["place"])
        text = f"At {row['place']} only {row['share']:.1%} can be within the limit."
        spells = result.outcome.failures.filter(on_day, kind=SECURITY_WAIT, place=row["place"]).sort(
            "people_over"
        )
        if spells.height:
            worst = spells.row(-1, named=True)
            when = spell(worst["start"], worst["end"], dated=dated)
            text += f" From {when}, one in twenty waits up to {minutes(worst['worst'])}."
        if (short := ceil(blocks.select((pl.col("workload") - pl.col("lanes")).max()).item())) > 0:
            text += f" Keeping up would take {counted(short, 'more lane')}."
        texts.append(text)
    others = (
        f" It also fails at {listed(missed['place'][3:].unique(maintain_order=True))}: see service.csv."
        if missed.height > 3
        else ""
    )
    return [Headline("Out of reach", " ".join(texts) + others, "bad")] if texts else []


def _roster_chart(blocks: pl.DataFrame, timeline: Timeline, unit: str, with_current: bool) -> Spec:
    times = timeline.times.to_frame("time").with_columns(start=pl.col("time").dt.replace_time_zone(None))
    rows = times.sort("start").join_asof(blocks, on="start").sort("time")
    lines = [Line(unit, "Plan", INK, stepped=True), Line("workload", "Needed to keep up", stepped=True)]
    if with_current:
        lines.append(Line("current", "Current roster", MUTED, dashed=True, stepped=True, thin=True))
    return line_chart(timeline.select(rows), timeline.encoding(), lines, unit.capitalize(), 170)
