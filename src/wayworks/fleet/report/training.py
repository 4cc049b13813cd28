"""The findings and the page of `train`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.plots import coloured, curves, quantity
from wayworks.common.report.theme import BLUE
from wayworks.fleet.report import findings, result_page

if TYPE_CHECKING:
    from wayworks.fleet.results import Training


def title(result: Training) -> str:
    return f"A policy for each follower, after {counted(result.rounds.height, 'round')}"


def headlines(result: Training) -> list[Headline]:
    summary, over = result.summary, result.summary["cost_over_lqr"]
    settled = (
        f"Positions agree in {summary['settled']:,} of {counted(summary['runs'], 'run')}, and "
        f"{summary['diverged']:,} diverge."
    )
    lines = [Headline("Consensus", settled, "good" if summary["settled"] == summary["runs"] else "bad")]
    if over is not None:
        advice = " Prefer lqr, which can be proven stable." * (over > -0.01)
        lines.append(
            Headline(
                "Cost",
                f"On your scenario it costs {abs(over):.2%} {'more' if over > 0 else 'less'} than lqr "
                f"with relay.{advice}",
            )
        )
    return [*lines, *findings.on_scenario(summary)]


def page(result: Training) -> str:
    rows = (
        result.rounds.drop_nulls()
        .gather_every(result.rounds.height // 400 + 1)
        .with_columns(line=pl.lit("policy"))
    )
    curve = curves(
        rows,
        quantity("round", "Round"),
        quantity("cost_ratio", "Cost over lqr's", zero=False),
        coloured("line", {"policy": BLUE}, legend=False),
    )
    return result_page(result, "training.html", methods=result.methods, curve=curve)
