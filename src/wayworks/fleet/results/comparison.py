"""What `compare` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.fleet.model import Mission
from wayworks.fleet.report import comparison


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Result):
    """Every controller on the same sequences of links. Each table has a `method` column."""

    REPORT = comparison
    TABLES = ("methods", "runs", "errors", "states")

    methods: pl.DataFrame  # each controller's figures over all its runs
    runs: pl.DataFrame
    errors: pl.DataFrame
    states: pl.DataFrame  # of each controller's first run
    mission: Mission
