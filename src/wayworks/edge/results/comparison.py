"""What `compare` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.edge.report import comparison


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """The paper's table and figures, for every learner and the optimum."""

    REPORT = comparison
    TABLES = ("methods", "rounds", "sweeps")

    methods: pl.DataFrame  # each one's scores, with their spread over the seeds
    rounds: pl.DataFrame  # the learning curves
    sweeps: pl.DataFrame  # delay and energy by task size, devices and deadline
