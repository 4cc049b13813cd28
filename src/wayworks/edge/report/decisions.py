"""The findings and the page of `decide`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.plots import histogram
from wayworks.edge.report import findings, result_page
from wayworks.edge.report.charts import assignment_map

if TYPE_CHECKING:
    from wayworks.edge.results import Decisions


def title(result: Decisions) -> str:
    return (
        f"Offloading for {counted(result.decisions.height, 'task')} on {counted(result.loads.height, 'node')}"
    )


def headlines(result: Decisions) -> list[Headline]:
    summary = result.summary
    lines = [
        *findings.cautions(summary),
        Headline(
            "Delay",
            f"The mean delay is {summary['mean_delay_s']:.3g} s with {summary['offloaded']:,} offloaded, "
            f"against {summary['local_delay_s']:.3g} s with none.",
        ),
    ]
    if summary["late"]:
        least, proof = summary["least_late"], ""
        if least:
            proof = " No decision has fewer." if least == summary["late"] else f" At least {least:,} must be."
        lines.append(Headline("Late", f"Late: {counted(summary['late'], 'task')}.{proof}", "bad"))
    lines += findings.over_caps(summary)
    if summary["timed_out"]:
        lines.append(Headline("Time", "Time ran out. A longer --time-limit may do better.", "caution"))
    if summary["optimal"]:
        lines.append(Headline("Gap", "This decision is proven to be the best.", "good"))
    else:
        lines.append(
            Headline(
                "Gap",
                f"The mean delay of {summary['policy']} is at most {summary['gap']:.2%} above the best "
                "decision's.",
            )
        )
    return [*lines, findings.energy(summary), *findings.cost(summary)]


def page(result: Decisions) -> str:
    flagged = result.decisions.filter(pl.col("late") | pl.col("over_energy"))
    broken = pl.concat_str(
        pl.when("late").then(pl.lit("late")),
        pl.when("over_energy").then(pl.lit("over its cap")),
        separator=", ",
        ignore_nulls=True,
    )
    return result_page(
        result,
        "decisions.html",
        map=result.places and assignment_map(result.decisions, result.loads, result.places),
        delays=histogram(result.decisions["delay_s"], "Delay, s", "Tasks"),
        loads=findings.busiest(result.loads),
        nodes=result.loads.height,
        flagged=flagged.head(findings.MOST_ROWS).with_columns(
            pl.col("node").fill_null("local"), broken=broken
        ),
        flagged_count=flagged.height,
    )
