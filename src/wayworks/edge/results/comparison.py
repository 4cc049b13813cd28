"""What `compare` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.edge.report import comparison


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Reported):
    """The paper's table and figures, for every learner and the optimum."""

    TABLES = ("methods", "rounds", "sweeps")

    methods: pl.DataFrame  # each one's scores, with their spread over the seeds
    rounds: pl.DataFrame  # the learning curves
    sweeps: pl.DataFrame  # delay and energy by task size, devices and deadline

    def title(self) -> str:
        return comparison.title(self)

    def headlines(self) -> list[Headline]:
        return comparison.headlines(self)

    def report(self) -> str:
        return comparison.page(self)
