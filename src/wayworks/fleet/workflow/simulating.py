"""Flying a scenario, and the verdict on it."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import counted
from wayworks.fleet.control import Controller
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import FlightOptions
from wayworks.fleet.string_stability import string_stability
from wayworks.fleet.verdict import FAULTS, faults_of, judge
from wayworks.fleet.workflow import flying
from wayworks.fleet.workflow.margins import margins
from wayworks.fleet.workflow.proving import MOST_STATES, QUICK_STATES, proof


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SimulationResult:
    mission: Mission
    states: pl.DataFrame
    worst_errors: np.ndarray  # of the first run, at each step
    runs: pl.DataFrame
    errors: pl.DataFrame
    summary: dict[str, Any]


def run_simulation(
    mission: Mission, policy: Policy | None, options: FlightOptions, *, is_thorough: bool
) -> SimulationResult:
    """If thorough, it flies enough runs for a verdict, and seeks the proof for larger fleets."""
    controller, needed = flying.prepared(mission, policy, options), mission.requirements.runs_needed
    count = max(mission.scenario.runs or needed, needed * (is_thorough and mission.is_random))
    if not (mission.is_random or mission.scenario.runs):
        count = 1
    flights = flying.fly_all(mission, controller, options.runs or count, options)
    runs, tuning_s = flying.runs_table(flights), [each for flight in flights for each in flight.tuning_s]
    figures = flying.overall(runs)
    proven = proof(mission, controller, figures, MOST_STATES if is_thorough else QUICK_STATES)
    verdict = _verdict(mission, controller, [each.figures for each in flights], proven["linear_loop"])
    has_margins = options.margins and verdict["certified"] and mission.scenario.vehicle.plant == "model"
    summary = {
        "controller": controller.name,
        "network": mission.scenario.controller.network if controller.name == "nn-mpc" else None,
        "followers": mission.links.followers,
        "seed": options.seed,
        **figures,
        "tuning_p99_ms": 1000 * float(np.percentile(tuning_s, 99)) if tuning_s else None,
        **verdict,
        "margins": margins(mission, controller, options) if has_margins else None,
        **proven,
        "findings": list(mission.findings),
        "assumptions": flying.describe(mission) | {"Verdict": _method(mission)},
    }
    faults = pl.Series("faults", [" ".join(faults_of(mission, each.figures)) for each in flights])
    return SimulationResult(
        mission=mission,
        states=flying.states_table(mission, flights[0]),
        worst_errors=flights[0].worst,
        runs=runs.with_columns(faults),
        errors=flying.errors_table(flights),
        summary=summary,
    )


def _verdict(
    mission: Mission, controller: Controller, runs: list[dict[str, Any]], linear_loop: str | None
) -> dict[str, Any]:
    """A loop that is known to be unstable fails, even if these runs did not stir it."""
    found = judge(mission, runs)
    string = string_stability(mission, controller) if mission.formation.headway_s else None
    flaws = ["the linear loop is unstable"] * (linear_loop == "unstable")
    flaws += ["the platoon is not string stable"] * bool(string and not string.is_stable)
    outcome = "fails" if flaws else found.outcome
    reasons = [
        f"{FAULTS[name]} in {count:,} of {counted(found.runs, 'run')}" for name, count in found.faults.items()
    ]
    return {
        "verdict": outcome,
        "certified": outcome == "passes",
        "reasons": reasons + flaws,
        "met": found.met,
        "faults": found.faults,
        "reliability": [found.least_reliability, found.most_reliability],
        "confidence": mission.requirements.confidence if mission.is_random else 1.0,
        "string": string and asdict(string) | {"stable": string.is_stable},
    }


def _method(mission: Mission) -> list[str]:
    required = mission.requirements
    settling = (
        "A flight or a move that starts out of formation has half its time to form up."
        if required.settle_steps is None
        else f"A flight or a move has {required.settle_steps * mission.dynamics.step_s:g} s to form up."
    )
    return [
        f"{settling} Until then, an error counts only by how far it outgrows the first.",
        f"A flight passes if, with {required.confidence:.4g} confidence, at least {required.reliability:.4g} "
        "of its runs meet every requirement. One collision, breach or divergence fails it.",
        *["The verdict is for the random trees that this seed drew."]
        * bool(mission.scenario.links.random_trees),
        "The proof is of mean-square stability, for fixed linear gains on the model linearised about the "
        "formation. It bounds no error.",
    ]
