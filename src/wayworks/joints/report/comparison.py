"""The findings and the page of `compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.common.report.plots import coloured, curves, palette, quantity
from wayworks.common.spread import band_over_seeds
from wayworks.joints.optimisers import OPTIMISERS
from wayworks.joints.report import result_page
from wayworks.joints.report.survey import SYNTHETIC

if TYPE_CHECKING:
    from wayworks.joints.results import Comparison

_PAPER = pl.DataFrame(  # Zhu and Wu 2023, on their own cores
    {
        "tuner": ["ihlbo", "hlbo", "soa", "ssa"],
        "paper_fitness": [0.132, 0.142, 0.135, 0.134],
        "paper_accuracy": [0.924, 0.899, 0.914, 0.909],
    }
)


def title(result: Comparison) -> str:
    return f"Methods and optimisers on {counted(result.summary['traces'], 'trace')}"


def headlines(result: Comparison) -> list[Headline]:
    lines = [SYNTHETIC] * result.summary["synthetic"]
    for (split,), rows in result.methods.group_by("split", maintain_order=True):
        ranked = rows.sort("balanced_accuracy", descending=True).select("method", "balanced_accuracy").rows()
        scores = listed(f"{name} {score:.1%}" for name, score in ranked)
        lines.append(
            Headline(f"{str(split).capitalize()} split", f"Balanced accuracy on the {split} split: {scores}.")
        )
    scores = listed(
        f"{name} {score:.1%}" for name, score in result.optimisers.select("tuner", "accuracy").rows()
    )
    spread = result.optimisers.select(pl.col("accuracy_sd").mean()).item()
    noise = "" if spread is None else f" Seeds alone move each by {100 * spread:.1f} points."
    return [*lines, Headline("Optimisers", f"The paper's test accuracy by tuner: {scores}.{noise}")]


def page(result: Comparison) -> str:
    fitness = result.fitness.height and curves(
        band_over_seeds(result.fitness, ["tuner", "evaluation"], "fitness"),
        quantity("evaluation", "Evaluations"),
        quantity("fitness", "Best five-fold RMSE", zero=False),
        coloured("tuner", palette(list(OPTIMISERS))),
    )
    return result_page(
        result,
        "comparison.html",
        methods=result.methods,
        optimisers=result.optimisers.join(_PAPER, on="tuner", how="left", maintain_order="left"),
        misjudged=result.misjudged.select(pl.col("class").alias(" class"), "tuner", "misjudged").pivot(
            "tuner", index=" class"
        ),
        fitness=fitness,
    )
