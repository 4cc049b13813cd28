"""What `decide` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.edge.network.places import Places
from wayworks.edge.report import decisions


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Decisions(Result):
    """One slot's decision. Its proven `gap` to the best is in the `summary`."""

    REPORT = decisions
    TABLES = ("decisions", "loads")

    decisions: pl.DataFrame  # each task's node, shares, delay and energy
    loads: pl.DataFrame  # what they put on each node
    places: Places | None  # for the map, if the tables have positions
