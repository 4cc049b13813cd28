"""What `simulate` and `certify` return."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.fleet.model import Mission
from wayworks.fleet.report import simulation


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(Reported):
    """Many runs of one scenario. The verdict is in the `summary`."""

    TABLES = ("states", "runs", "errors")

    states: pl.DataFrame  # of the first run, for each step and vehicle
    runs: pl.DataFrame  # each run's figures and faults
    errors: pl.DataFrame  # the mean squared error of each follower's states
    worst_errors: np.ndarray  # the largest position error at each step of the first run
    mission: Mission

    def title(self) -> str:
        return simulation.title(self)

    def headlines(self) -> list[Headline]:
        return simulation.headlines(self)

    def report(self) -> str:
        return simulation.page(self)
