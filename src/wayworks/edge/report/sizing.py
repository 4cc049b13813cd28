"""A sweep's answers in words, and its chart."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.lines import Spec
from wayworks.common.report.plots import coloured, curves, quantity
from wayworks.common.report.theme import BLUE, MUTED

Answers = Mapping[str, Any]
_SCALED = {"capacity": "capacity", "bandwidth": "bandwidth", "cpu": "CPU"}


def unit(answers: Answers) -> str:
    """What the sweep's values count."""
    return "Nodes" if answers["over"] == "nodes" else f"Times the {_SCALED[answers['over']]}"


def headlines(answers: Answers, tried: pl.DataFrame) -> list[Headline]:
    aim, most = f"at most {100 * answers['late_target']:g}% late", _size(answers, tried["value"][-1])
    if (least := answers["least"]) is None:
        last = _span(tried.row(-1, named=True), "late")
        text = f"Nothing that was tried, up to {most}, surely gives {aim}. That has {last}."
        return [Headline("Least network", text, "bad")]
    span = _span(tried.filter(value=least).row(0, named=True), "late")
    text = f"The least that gives {aim} is {_size(answers, least)}: {span} over {answers['seeds']} seeds."
    if (spare := answers["least_with_one_down"]) is None:
        down = Headline("Node down", f"With any one node down, nothing up to {most} is sure to.", "bad")
    else:
        row = tried.filter(value=spare).row(0, named=True)
        worst = f": {_span(row, 'down_late')} without {row['worst_node']}" if row["worst_node"] else ""
        down = Headline(
            "Node down", f"With any one node down, it takes {_size(answers, spare)}{worst}.", "good"
        )
    return [Headline("Least network", text, "good"), down]


def chart(answers: Answers, tried: pl.DataFrame) -> Spec:
    """The late share of each network tried, with its interval and the target."""
    rows = tried.select("value", "late_share", low="late_low", high="late_high", line=pl.lit("Late"))
    target = dict.fromkeys(("late_share", "low", "high"), float(answers["late_target"]))
    rows = rows.vstack(rows[[0, -1]].with_columns(**target, line=pl.lit("Target")))
    y = quantity("late_share", "Late tasks") | {"axis": {"format": "%", "tickCount": 5}}
    colour = coloured("line", {"Late": BLUE, "Target": MUTED})
    return curves(rows, quantity("value", unit(answers)), y, colour, points=True)


def _size(answers: Answers, value: float) -> str:
    return (
        counted(value, "node")
        if answers["over"] == "nodes"
        else f"{value:.0%} of the {_SCALED[answers['over']]}"
    )


def _span(row: Mapping[str, float], name: str) -> str:
    return f"{row[f'{name}_share']:.1%} (95% interval {row[f'{name}_low']:.1%} to {row[f'{name}_high']:.1%})"
