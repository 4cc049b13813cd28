"""What `compare` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.joints.report import comparison


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """Every method and optimiser, each score with its spread over the seeds."""

    REPORT = comparison
    TABLES = ("methods", "optimisers", "misjudged", "fitness")

    methods: pl.DataFrame  # on the grouped and on the random split
    optimisers: pl.DataFrame  # the paper's network, with the SVM that each one tunes
    misjudged: pl.DataFrame  # test traces of each class that each of those gets wrong
    fitness: pl.DataFrame  # each optimiser's best after each evaluation
