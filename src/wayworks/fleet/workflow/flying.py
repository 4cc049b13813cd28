"""Many runs of one controller, and their tables."""

from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.parallel import parallel_map
from wayworks.fleet.control import Controller, controller_for
from wayworks.fleet.flight import Flight, fly
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import FlightOptions

_COUNTS = ("saturated_steps", "filtered_steps", "unsafe_steps")


def prepared(mission: Mission, policy: Policy | None, options: FlightOptions) -> Controller:
    """The scenario's controller. A policy is the one given, or its file's, or is trained now."""
    settings = mission.scenario.controller
    if settings.name != "policy":
        return controller_for(mission)
    return controller_for(
        mission, policy or (Policy.load(settings.file) if settings.file else trained(mission, options)[0])
    )


def trained(mission: Mission, options: FlightOptions) -> tuple[Policy, list[float]]:
    """A policy, and each round's cost as a multiple of LQR's."""
    from wayworks.fleet.learning import train_policy  # only training needs JAX

    last, ratios = deque[Policy](maxlen=1), []
    rounds = train_policy(mission, options.rounds, options.seed)
    for policy, ratio in with_progress(rounds, total=options.rounds, label="Training"):
        last.append(policy)
        ratios.append(ratio)
    return last[0], ratios


def fly_all(mission: Mission, controller: Controller, runs: int, options: FlightOptions) -> list[Flight]:
    """Only the first keeps its states."""
    jobs = [(mission, controller, options.seed, number) for number in range(runs)]
    # Tuners and quadrotors run in Python, where threads would only queue for the GIL.
    in_python = controller.make_tuner or mission.scenario.vehicle.plant == "quadrotor"
    flights = parallel_map(_fly, jobs, replace(options.workers, threads=1) if in_python else options.workers)
    return list(with_progress(flights, total=runs, label=f"Flying {controller.name}"))


def _fly(job: tuple[Mission, Controller, int, int]) -> Flight:
    return fly(*job, logged=0 if job[3] else sum(job[0].dynamics.b.shape))


def runs_table(flights: list[Flight]) -> pl.DataFrame:
    schema = {name: pl.Int64 if name in _COUNTS else pl.Float64 for name in flights[0].figures}
    return pl.DataFrame([each.figures for each in flights], schema=schema).with_row_index("run", 1)


def states_table(mission: Mission, flight: Flight) -> pl.DataFrame:
    """Agent 0 is the leader, whose inputs are not modelled."""
    (steps, agents, _), (states, inputs) = flight.log.shape, mission.dynamics.b.shape
    names = [*(f"x{i}" for i in range(states)), *(f"u{j}" for j in range(inputs))]
    about = {
        "time_s": np.repeat((np.arange(steps) * mission.dynamics.step_s).round(9), agents),
        "mode": np.repeat(flight.modes + 1, agents),
        "agent": np.tile(np.arange(agents), steps),
    }
    return pl.DataFrame(about | dict(zip(names, flight.log.reshape(-1, len(names)).T, strict=True)))


def overall(runs: pl.DataFrame) -> dict[str, Any]:
    """A run that never settles counts as later than any that does. One that diverged has no other figures."""

    def median(name: str) -> pl.Expr:
        return pl.col(name).fill_null(np.inf).quantile(0.5, "midpoint").replace(np.inf, None).fill_nan(None)

    return runs.select(
        median("consensus_s"),
        median("state_consensus_s"),
        pl.col("rms_error", "mse", "cost", "effort", "messages_saved").mean(),
        pl.col("peak_input").max(),
        pl.col("least_separation").min(),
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


def describe(mission: Mission) -> dict[str, list[str]]:
    scenario, links, separation = mission.scenario, mission.links, mission.separation
    plant = "RotorPy's Crazyflies" if scenario.vehicle.plant == "quadrotor" else "the scenario's own model"
    sentences = [
        f"These are simulated flights of {plant}, for {mission.steps * scenario.step_s:,g} s in steps of "
        f"{scenario.step_s:g} s.",
        f"Consensus is when every follower stays within {scenario.tolerance:g} of its place, to the end.",
        f"Messages take {links.delay_steps * scenario.step_s:g} s, and {links.loss:.0%} are lost. News of "
        "the leader moves one link in each step.",
        "Effort is ∫u², summed over the followers. Cost is ∫(eᵀQe + uᵀRu).",
    ]
    if separation:
        sentences.append(
            f"The filter aims at {separation.aimed_m:.3g} m from every vehicle "
            f"within {separation.sensing_m:.3g} m, linked or not."
        )
    return {"Flights": sentences}
