"""Many runs of one controller, and their tables."""

from collections import deque
from collections.abc import Generator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import counted, listed
from wayworks.common.parallel import parallel_map
from wayworks.fleet.control import Controller, controller_for
from wayworks.fleet.flight import Flight, fly
from wayworks.fleet.flight.figures import COUNTS
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import FlightOptions

_COUNTS = tuple(f"{name}_steps" for name in COUNTS)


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
    flown = flights(mission, controller, runs, options, logs_first=True)
    return list(with_progress(flown, total=runs, label=f"Flying {controller.name}"))


def flights(
    mission: Mission, controller: Controller, runs: int, options: FlightOptions, *, logs_first: bool
) -> Generator[Flight, None, None]:
    jobs = ((mission, controller, options.seed, number, logs_first and not number) for number in range(runs))
    # Tuners and quadrotors run in Python, where threads would only queue for the GIL.
    in_python = controller.make_tuner or mission.scenario.vehicle.plant == "quadrotor"
    yield from parallel_map(_fly, jobs, replace(options.workers, threads=1) if in_python else options.workers)


def _fly(job: tuple[Mission, Controller, int, int, bool]) -> Flight:
    mission, controller, seed, number, is_logged = job
    return fly(mission, controller, seed, number, logged=is_logged * sum(mission.dynamics.b.shape))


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
    headings = {"heading": flight.headings.ravel()} if mission.dynamics.look_ahead_m else {}
    return pl.DataFrame(
        about | dict(zip(names, flight.log.reshape(-1, len(names)).T, strict=True)) | headings
    )


def overall(runs: pl.DataFrame) -> dict[str, Any]:
    """A run that never settles counts as later than any that does. One that diverged has no other figures."""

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


def describe(mission: Mission) -> dict[str, list[str]]:
    scenario, links = mission.scenario, mission.links
    plant = "RotorPy's Crazyflies" if scenario.vehicle.plant == "quadrotor" else "the scenario's own model"
    bursts = f", in outages of {links.burst_s:g} s on average" * bool(links.burst_s)
    sentences = [
        f"These are simulated flights of {plant}, for {mission.steps * scenario.step_s:,g} s in steps of "
        f"{scenario.step_s:g} s.",
        f"Consensus is when every follower stays within {scenario.tolerance:g} of its place, to the end.",
        f"Messages are sent every {links.period_steps * scenario.step_s:g} s and take "
        f"{links.delay_steps * scenario.step_s:g} s, and {links.loss:.0%} are lost{bursts}. News of the "
        "leader crosses one link at a time.",
        "Effort is ∫u², summed over the followers. Cost is ∫(eᵀQe + uᵀRu).",
    ]
    return {"Flights": sentences, "Safety": _safeguards(mission)}


def _safeguards(mission: Mission) -> list[str]:
    limits, separation, axes = mission.limits, mission.separation, len(mission.dynamics.positions)
    floor_m = limits.fence[0, -1]
    kept = [f"above a floor at {floor_m:g} m"] * bool(axes == 3 and floor_m > -np.inf)
    kept += ["inside the fence"] * bool(np.isfinite(limits.fence).all())
    kept += [f"clear of {counted(len(limits.obstacles), 'obstacle')}"] * bool(len(limits.obstacles))
    kept += [f"under {limits.speed_limit:g} m/s"] * (limits.speed_limit < np.inf)
    kept += ["from reversing"] * bool(mission.formation.direction)
    if separation:
        kept.append(f"{separation.aimed_m:.3g} m from every vehicle within {separation.sensing_m:.3g} m")
    return [
        f"The filter keeps each follower {listed(kept)}." if kept else "No safety filter acts.",
        f"Under lqr with relay or a policy, a follower that hears nothing for {mission.links.timeout_s:g} s "
        "brakes and holds.",
    ]
