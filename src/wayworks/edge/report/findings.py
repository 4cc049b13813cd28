"""What several of the reports say."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline

MOST_ROWS = 15


def cautions(summary: Mapping[str, Any]) -> list[Headline]:
    """On input that was read otherwise than a user might expect."""
    return [Headline("Input", text, "caution") for text in summary["cautions"]]


def energy(summary: Mapping[str, Any]) -> Headline:
    return Headline(
        "Energy",
        f"A task takes {summary['mean_energy_j']:.3g} J on its device, and "
        f"{summary['mean_total_energy_j']:.3g} J with the server's share.",
    )


def cost(summary: Mapping[str, Any]) -> list[Headline]:
    return (
        [Headline("Cost", f"At the given prices, the work costs {summary['cost']:,.6g}.")]
        if summary["cost"]
        else []
    )


def over_caps(summary: Mapping[str, Any]) -> list[Headline]:
    over = summary["over_energy"]
    return [Headline("Energy caps", f"Over the energy cap: {counted(over, 'task')}.", "bad")] if over else []


def busiest(loads: pl.DataFrame) -> pl.DataFrame:
    """All the nodes or, of many, those with the most tasks."""
    return (
        loads
        if loads.height <= MOST_ROWS
        else loads.sort("tasks", descending=True, maintain_order=True).head(MOST_ROWS)
    )
