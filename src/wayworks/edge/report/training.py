"""The findings and the page of `train`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.lines import Spec
from wayworks.common.report.plots import curves, quantity
from wayworks.edge.report import findings, learners, result_page

if TYPE_CHECKING:
    from wayworks.edge.results import Training


def title(result: Training) -> str:
    return (
        f"{result.policy.method} trained on {counted(result.summary['devices'], 'device')} and "
        f"{counted(result.summary['nodes'], 'node')}"
    )


def headlines(result: Training) -> list[Headline]:
    cautions = findings.cautions(result.summary)
    return [
        learners.SYNTHETIC,
        *cautions,
        (_scores if result.policy.in_real_time else learners.gaps)(result.methods),
    ]


def page(result: Training) -> str:
    return result_page(
        result,
        "learning.html",
        kind="training",
        methods=result.methods,
        convergence=(_cost_curve if result.policy.in_real_time else learners.convergence)(result.rounds),
        sweeps={},
    )


def _scores(methods: pl.DataFrame) -> Headline:
    rows = methods.head(3).select("method", "late_share", "mean_delay_s").rows()
    scores = (f"{name} {late:.1%} and {delay_s:.3g} s" for name, late, delay_s in rows)
    return Headline("Scores", f"Late tasks and mean delay: {'; '.join(scores)}.")


def _cost_curve(rounds: pl.DataFrame) -> Spec:
    solver = rounds.with_columns(method=pl.lit("solver"), cost="solver_cost")
    rows = pl.concat([rounds, solver]).select("method", "round", "cost")
    return curves(
        rows,
        quantity("round", "Rounds"),
        quantity("cost", "Cost of a task", zero=False),
        learners.colour(rows),
    )
