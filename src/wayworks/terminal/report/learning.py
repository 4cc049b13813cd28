"""The reports of learning a behaviour, and of comparing the methods."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, render_page
from wayworks.common.report.lines import Line, Spec, line_chart, number_axis
from wayworks.common.report.theme import INK, MUTED, ORANGE, PALETTE
from wayworks.terminal.learning import METHODS
from wayworks.terminal.learning.experiment import BUILT_IN, FLOOR
from wayworks.terminal.report.timeline import Timeline
from wayworks.terminal.report.wording import day_name

if TYPE_CHECKING:
    from wayworks.terminal.results import Comparison, Learning

COMPARISON_TITLE = "Learning passenger behaviour, on synthetic truth"

_MOST_ZONES = 24
_PAPER = {
    "gq-mfi": (71.94, 8.19),
    "mfq": (80.85, 8.12),
    "gq": (99.06, 9.04),
    "gq-mf": (111.71, 9.63),
    "q": (148.73, 13.66),
}
_COLOURS = dict(zip((*METHODS, BUILT_IN), PALETTE, strict=True))


def learning_title(result: Learning) -> str:
    """The terminal and the method."""
    return (
        f"Behaviour in {result.summary['terminal'] or 'your terminal'}, learned by {result.summary['method']}"
    )


def learning_headlines(result: Learning) -> list[Headline]:
    """Whether the behaviour is worth using, and where."""
    summary = result.summary
    day = day_name(dt.date.fromisoformat(summary["scored_day"]))
    better = summary["apfd"] > summary["apfd_built_in"]
    match = (
        f"On {day}, {summary['apfd']:.0%} of zones and times match, "
        f"against {summary['apfd_built_in']:.0%} for the built-in behaviour."
    )
    headlines = [
        Headline("Match", match if better else f"{match} Keep the built-in one.", "good" if better else "bad")
    ]
    if (yesterday := summary["apfd_yesterday"]) is not None:
        wins = yesterday > summary["apfd"]
        verdict = ", so for a day like the last it is the better forecast." if wins else "."
        text = f"Repeating yesterday matches {yesterday:.0%}{verdict}"
        headlines.append(Headline("Yesterday", text, "caution" if wins else "good"))
    if summary["held_out"]:
        headlines.append(
            Headline(
                "Check",
                "That day was held out. Learning took the "
                f"{counted(len(summary['training_days']), 'day')} before.",
            )
        )
    else:
        headlines.append(
            Headline(
                "Check",
                "That is the day it learned from, so the figure is optimistic. Give two days or more.",
                "caution",
            )
        )
    if unseen := summary["unobserved_zones"]:
        text = (
            f"The data constrains {listed(summary['observed_zones'])}. It says nothing of {listed(unseen)}."
        )
        headlines.append(Headline("Zones", text, "caution"))
    else:
        headlines.append(Headline("Zones", "The data constrains every zone."))
    if summary["unit"] == "devices":
        text = "Devices show when a zone fills, but not how many people are in it, so that stays unchecked."
        headlines.append(Headline("Devices", text, "caution"))
    if better:
        headlines.append(Headline("Next", "To forecast with it, give behaviour.safetensors to --behaviour."))
    return headlines


def learning_page(result: Learning) -> str:
    """The busiest observed zones, with the built-in behaviour beside the learned one."""
    timeline = Timeline.while_in_use(result.zones.rename({"learned": "people"}))
    totals = (
        result.zones.group_by("zone", maintain_order=True)
        .agg(pl.sum("observed"))
        .filter(pl.col("observed") > 0)
    )
    shown = totals.filter(pl.col("observed").rank("ordinal", descending=True) <= _MOST_ZONES)["zone"]
    unit = result.summary["unit"].capitalize()
    lines = [
        Line("learned", "Learned"),
        Line("built_in", "Built-in", MUTED, dashed=True),
        *[Line("yesterday", "Yesterday", ORANGE, thin=True)] * (result.summary["apfd_yesterday"] is not None),
        Line("observed", "Observed", INK, thin=True),
    ]
    return render_page(
        "wayworks.terminal.report",
        "learning.html",
        title=learning_title(result),
        headlines=learning_headlines(result),
        assumptions=result.summary["assumptions"],
        unit=unit,
        sensors=result.sensors.filter(pl.col("hour").is_between(5, 19))
        .group_by("zone", maintain_order=True)
        .agg(pl.mean("share", "background")),
        zones={
            zone: line_chart(
                timeline.select(result.zones.filter(zone=zone)), timeline.encoding(), lines, unit, 130
            )
            for zone in shown
        },
        rounds=_by_number(result.rounds, "round", [Line("apfd", "APFD on that round's day")], "APFD"),
    )


def comparison_headlines(result: Comparison) -> list[Headline]:
    """Which method to use, and what the paper's ideas add."""
    apfd = {method: scores["apfd"] for method, scores in result.summary["methods"].items()}
    best = max(METHODS, key=apfd.__getitem__)
    mape = result.summary["methods"][best]["mape"]
    return [
        Headline(
            "Best",
            f"On new schedules, {best} has an APFD of {apfd[best]:.3f}, "
            f"and security is {mape:.1f}% off in 10 minutes.",
            "good",
        ),
        Headline(
            "Limits",
            f"The truth against itself has {apfd[FLOOR]:.3f}, "
            f"and the untrained behaviour {apfd[BUILT_IN]:.3f}.",
        ),
        Headline(
            "The paper's",
            f"GQ-MFI has {apfd['gq-mfi']:.3f}. Its ablations: "
            f"{listed(f'{name} {apfd[name]:.3f}' for name in METHODS[2:])}.",
        ),
        Headline(
            "Synthetic",
            f"These are means of {counted(result.summary['seeds'], 'seed')} "
            f"on the {result.summary['truth']} simulated truth, "
            "and not real data.",
            "caution",
        ),
    ]


def comparison_page(result: Comparison) -> str:
    """Curves are means over the seeds, but the flow and the elbow are the first seed's."""
    first = result.summary["seed"]
    curves = result.rounds.pivot(
        "method", index="round", values="apfd", aggregate_function="mean"
    ).with_columns(pl.exclude("round").round(3))
    flows = result.security.filter(seed=first)
    timeline = Timeline(flows["time"])

    def lines(*methods: str) -> list[Line]:
        return [Line(method, method, _COLOURS[method]) for method in methods]

    return render_page(
        "wayworks.terminal.report",
        "comparison.html",
        title=COMPARISON_TITLE,
        headlines=comparison_headlines(result),
        assumptions=result.summary["assumptions"],
        methods=result.summary["methods"],
        paper=_PAPER,
        curves=_by_number(curves, "round", lines(*METHODS), "APFD"),
        flows=line_chart(
            timeline.select(flows),
            timeline.encoding(),
            [*lines("matching", "gq-mfi", "q", BUILT_IN), Line("truth", "Truth", INK, thin=True)],
            "Passengers in 10 minutes",
            240,
        ),
        elbow=_by_number(
            result.elbow.filter(seed=first),
            "groups",
            [Line("squared_error", "Squared error")],
            "Squared error",
        ),
    )


def _by_number(rows: pl.DataFrame, column: str, lines: list[Line], unit: str) -> Spec:
    rows = rows.with_columns(step=column, label=pl.col(column).cast(pl.String))
    return line_chart(rows, number_axis(column.capitalize()), lines, unit, 220)
