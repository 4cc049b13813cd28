"""Flying a scenario, and the verdict on it."""

from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import counted
from wayworks.common.results import files_among
from wayworks.fleet.control import Controller
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import SimulateOptions
from wayworks.fleet.results import Simulation
from wayworks.fleet.settings import Scenario
from wayworks.fleet.string_stability import string_stability
from wayworks.fleet.verdict import FAULTS, faults_of, judge
from wayworks.fleet.workflow.shared.assumptions import describe
from wayworks.fleet.workflow.shared.controllers import prepare_controller, with_controller
from wayworks.fleet.workflow.shared.flights import fly_all
from wayworks.fleet.workflow.shared.tables import errors_table, overall, runs_table, states_table
from wayworks.fleet.workflow.simulate.margins import margins
from wayworks.fleet.workflow.simulate.proof import MOST_STATES, QUICK_STATES, proof


def run_simulation(
    options: SimulateOptions, *, is_thorough: bool = False, with_margins: bool = False
) -> Simulation:
    """If thorough, it flies enough runs for a verdict, and seeks the proof for larger fleets."""
    mission, policy = _open_mission(options)
    controller, needed = prepare_controller(mission, policy, options.seed), mission.requirements.runs_needed
    count = max(mission.scenario.runs or needed, needed * (is_thorough and mission.is_random))
    if not (mission.is_random or mission.scenario.runs):
        count = 1
    flights = fly_all(mission, controller, options.runs or count, options)
    runs, tuning_s = runs_table(flights), [each for flight in flights for each in flight.tuning_s]
    figures = overall(runs)
    proven = proof(mission, controller, figures, MOST_STATES if is_thorough else QUICK_STATES)
    verdict = _verdict(mission, controller, [each.figures for each in flights], proven["linear_loop"])
    has_margins = with_margins and verdict["certified"] and mission.scenario.vehicle.plant == "model"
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
        "assumptions": describe(mission) | {"Verdict": _method(mission)},
    }
    faults = pl.Series("faults", [" ".join(faults_of(mission, each.figures)) for each in flights])
    return Simulation(
        mission=mission,
        states=states_table(mission, flights[0]),
        worst_errors=flights[0].worst,
        runs=runs.with_columns(faults),
        errors=errors_table(flights),
        summary=summary,
        inputs=(*options.files, *files_among(mission.scenario.files)),
    )


def _open_mission(options: SimulateOptions) -> tuple[Mission, Policy | None]:
    """With the options in place of the scenario's own. A network alone means `nn-mpc`."""
    given = options.controller or (options.network and "nn-mpc")
    scenario, policy = with_controller(Scenario.opened(options.scenario), given)
    scenario = scenario.changed("controller", network=options.network or scenario.controller.network)
    scenario = scenario.changed("vehicle", plant=options.plant or scenario.vehicle.plant)
    return Mission.of(scenario, options.reading, options.seed), policy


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
