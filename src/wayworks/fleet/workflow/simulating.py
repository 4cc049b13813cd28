"""Flying a scenario, and the verdict on its stability."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.fleet.control import Controller
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import FlightOptions
from wayworks.fleet.stability import certify_loop
from wayworks.fleet.workflow import flying

QUICK_STATES, MOST_STATES = 100, 640  # of a group of followers that influence one another
_CERTIFICATE = (
    "The certificate proves mean-square stability for fixed linear gains, unsaturated, with no delay or "
    "loss.",
    "It is for the model linearised about the formation. Disturbances and noise then leave a bounded error.",
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SimulationResult:
    mission: Mission
    states: pl.DataFrame
    runs: pl.DataFrame
    errors: pl.DataFrame
    summary: dict[str, Any]


def run_simulation(
    mission: Mission, policy: Policy | None, options: FlightOptions, *, most_states: int
) -> SimulationResult:
    controller = flying.prepared(mission, policy, options)
    flights = flying.fly_all(mission, controller, options.runs or mission.scenario.runs, options)
    runs, tuning_s = flying.runs_table(flights), [each for flight in flights for each in flight.tuning_s]
    figures = flying.overall(runs)
    summary = {
        "controller": controller.name,
        "network": mission.scenario.controller.network if controller.name == "nn-mpc" else None,
        "followers": mission.links.followers,
        "seed": options.seed,
        **figures,
        "tuning_p99_ms": 1000 * float(np.percentile(tuning_s, 99)) if tuning_s else None,
        **_verdict(mission, controller, figures, most_states),
        "assumptions": flying.describe(mission) | {"Verdict": list(_CERTIFICATE)},
    }
    return SimulationResult(
        mission=mission,
        states=flying.states_table(mission, flights[0]),
        runs=runs,
        errors=flying.errors_table(flights),
        summary=summary,
    )


def _verdict(
    mission: Mission, controller: Controller, figures: dict[str, Any], most_states: int
) -> dict[str, Any]:
    """`linear_loop` is about the gains alone.

    The `verdict` is "certified" only if they are the whole loop.
    """
    certificate = (
        certify_loop(mission, controller, most_states=most_states) if controller.is_fixed_linear else None
    )
    finding = certificate and certificate.finding
    larger = "; fleet certify tries larger fleets" * (most_states < MOST_STATES)
    obstacles = [
        (not certificate, f"{controller.name} is not a fixed linear gain"),
        (finding == "unstable", "the linear loop is unstable in mean square"),
        (finding == "undecided", f"no certificate was found{larger}"),
        (figures["diverged"], "a run diverged"),
        (figures["saturated_steps"], "the inputs saturate"),
        (figures["filtered_steps"], "the separation filter acts"),
        (mission.links.delay_steps or mission.links.loss, "messages are delayed or lost"),
        (mission.dynamics.sine and mission.leader_moves, "the model is nonlinear along the path"),
        (mission.scenario.vehicle.plant == "quadrotor", "the plant is not the linear model"),
    ]
    reasons = [reason for holds, reason in obstacles if holds]
    if not reasons:
        exact = certify_loop(mission, controller, most_states=most_states, continuous=True)
        reasons = ["it is proven stable only in Euler steps, so shorten step_s"] * (exact.finding != "stable")
    return {
        "verdict": "not certified" if reasons else "certified",
        "certified": not reasons,
        "reasons": reasons,
        "linear_loop": finding,
        "decay_per_s": certificate and certificate.decay_per_s,
    }
