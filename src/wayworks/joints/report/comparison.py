"""The result of `compare`."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.common.report.plots import coloured, curves, palette, quantity
from wayworks.common.spread import band_over_seeds
from wayworks.joints.optimisers import OPTIMISERS
from wayworks.joints.report.survey import SYNTHETIC
from wayworks.joints.workflow.comparing import ComparisonResult

_PAPER = pl.DataFrame(  # Zhu and Wu 2023, on their own cores
    {
        "tuner": ["ihlbo", "hlbo", "soa", "ssa"],
        "paper_fitness": [0.132, 0.142, 0.135, 0.134],
        "paper_accuracy": [0.924, 0.899, 0.914, 0.909],
    }
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(ComparisonResult, Reported):
    """The scores of the `methods` and the `optimisers`, each with its spread over the seeds."""

    TABLES = ("methods", "optimisers", "misjudged", "fitness")

    def title(self) -> str:
        return f"Methods and optimisers on {counted(self.summary['traces'], 'trace')}"

    def headlines(self) -> list[Headline]:
        lines = [SYNTHETIC] * self.summary["synthetic"]
        for (split,), rows in self.methods.group_by("split", maintain_order=True):
            ranked = (
                rows.sort("balanced_accuracy", descending=True).select("method", "balanced_accuracy").rows()
            )
            scores = listed(f"{name} {score:.1%}" for name, score in ranked)
            lines.append(
                Headline(
                    f"{str(split).capitalize()} split", f"Balanced accuracy on the {split} split: {scores}."
                )
            )
        scores = listed(
            f"{name} {score:.1%}" for name, score in self.optimisers.select("tuner", "accuracy").rows()
        )
        spread = self.optimisers.select(pl.col("accuracy_sd").mean()).item()
        noise = "" if spread is None else f" Seeds alone move each by {100 * spread:.1f} points."
        return [*lines, Headline("Optimisers", f"The paper's test accuracy by tuner: {scores}.{noise}")]

    def report(self) -> str:
        fitness = self.fitness.height and curves(
            band_over_seeds(self.fitness, ["tuner", "evaluation"], "fitness"),
            quantity("evaluation", "Evaluations"),
            quantity("fitness", "Best five-fold RMSE", zero=False),
            coloured("tuner", palette(list(OPTIMISERS))),
        )
        return self._page(
            "comparison.html",
            methods=self.methods,
            optimisers=self.optimisers.join(_PAPER, on="tuner", how="left", maintain_order="left"),
            misjudged=self.misjudged.select(pl.col("class").alias(" class"), "tuner", "misjudged").pivot(
                "tuner", index=" class"
            ),
            fitness=fitness,
        )
