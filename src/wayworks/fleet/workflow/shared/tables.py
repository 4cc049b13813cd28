"""Flights as tables, and their figures over all runs."""

from typing import Any

import numpy as np
import polars as pl

from wayworks.fleet.flight import Flight
from wayworks.fleet.flight.figures import COUNTS
from wayworks.fleet.model import Mission

_COUNTS = tuple(f"{name}_steps" for name in COUNTS)


def runs_table(flights: list[Flight]) -> pl.DataFrame:
    """A row of figures for each flight."""
    schema = {name: pl.Int64 if name in _COUNTS else pl.Float64 for name in flights[0].figures}
    return pl.DataFrame([each.figures for each in flights], schema=schema).with_row_index("run", 1)


def states_table(mission: Mission, flight: Flight) -> pl.DataFrame:
    """A row for each step and vehicle. Agent 0 is the leader, whose inputs are not modelled."""
    (steps, agents, _), (states, inputs) = flight.log.shape, mission.dynamics.b.shape
    names = [*(f"x{i}" for i in range(states)), *(f"u{j}" for j in range(inputs))]
    about = {
        "time_s": np.repeat((np.arange(steps) * mission.dynamics.step_s).round(9), agents),
        "mode": np.repeat(flight.modes + 1, agents),
        "agent": np.tile(np.arange(agents), steps),
    }
    headings = {"heading": flight.headings.ravel()} if mission.dynamics.look_ahead_m else {}
    return pl.DataFrame(
        about | dict(zip(names, flight.log.reshape(-1, len(names)).T, strict=True)) | headings
    )


def overall(runs: pl.DataFrame) -> dict[str, Any]:
    """The figures of all the runs together.

    A run that never settles counts as later than any that does. One that diverged has no other figures.
    """

    def median(name: str) -> pl.Expr:
        return pl.col(name).fill_null(np.inf).quantile(0.5, "midpoint").replace(np.inf, None).fill_nan(None)

    return runs.select(
        median("consensus_s"),
        median("state_consensus_s"),
        pl.col("rms_error", "mse", "cost", "effort", "messages_saved").mean(),
        pl.col("peak_input", "peak_error", "top_speed").max(),
        pl.col("least_separation", "least_clearance", "in_formation").min(),
        pl.col(_COUNTS).sum(),
        consensus_first_s=pl.col("consensus_s").min(),
        consensus_last_s=pl.col("consensus_s").max(),
        runs=pl.len(),
        settled=pl.col("consensus_s").count(),
        diverged=pl.col("diverged_s").count(),
    ).row(0, named=True)


def errors_table(flights: list[Flight]) -> pl.DataFrame:
    """Each signal's mean squared error, over the runs that did not diverge."""
    kept = [each.mse for each in flights if each.figures["diverged_s"] is None]
    followers, states = flights[0].mse.shape[1:]
    signals = pl.DataFrame(
        {
            "agent": np.repeat(np.arange(1, followers + 1), states),
            "state": [f"x{i}" for i in range(states)] * followers,
        }
    )
    means = np.mean(kept, axis=0).reshape(2, -1) if kept else np.full((2, signals.height), np.nan)
    return signals.with_columns(
        mse=pl.Series(means[0]).fill_nan(None), mse_from_final=pl.Series(means[1]).fill_nan(None)
    )
