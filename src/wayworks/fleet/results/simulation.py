"""What `simulate` and `certify` return."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.fleet.model import Mission
from wayworks.fleet.report import simulation


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(Result):
    """Many runs of one scenario. The verdict is in the `summary`."""

    REPORT = simulation
    TABLES = ("states", "runs", "errors")

    states: pl.DataFrame  # of the first run, for each step and vehicle
    runs: pl.DataFrame  # each run's figures and faults
    errors: pl.DataFrame  # the mean squared error of each follower's states
    worst_errors: np.ndarray  # the largest position error at each step of the first run
    mission: Mission
