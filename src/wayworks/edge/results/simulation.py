"""What `simulate` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.edge.network.places import Places
from wayworks.edge.report import simulation


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(Result):
    """One run of a network, and any sweep for the least network that meets the target."""

    REPORT = simulation
    TABLES = ("tasks", "slots", "loads", "sweep")

    tasks: pl.DataFrame
    slots: pl.DataFrame  # the figures of the tasks that arrived in each
    loads: pl.DataFrame  # of each node
    sweep: pl.DataFrame  # each network that was tried
    places: Places  # of the nodes, and of the tasks in the slot that the map shows
