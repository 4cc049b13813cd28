"""Training a policy, and scoring it beside LQR."""

from dataclasses import replace

import polars as pl

from wayworks.common.results import files_among
from wayworks.fleet.model import Mission
from wayworks.fleet.options import TrainOptions
from wayworks.fleet.results import Training
from wayworks.fleet.settings import Scenario
from wayworks.fleet.workflow.shared.assumptions import describe
from wayworks.fleet.workflow.shared.controllers import (
    prepare_controller,
    train,
    with_method,
)
from wayworks.fleet.workflow.shared.flights import fly_all
from wayworks.fleet.workflow.shared.tables import overall, runs_table

_HARSH_DELAY_S, _HARSH_LOSS = 0.05, 0.2
_USUAL_RUNS = 20


def run_training(options: TrainOptions) -> Training:
    """The policy is scored on the scenario's own graphs and starts, which training never sees."""
    scenario = Scenario.opened(options.scenario)
    mission = with_method(Mission.of(scenario, options.reading, options.seed), "policy", relay=True)
    policy, ratios = train(mission, options.rounds, options.seed)
    harsh = replace(
        mission.links, delay_steps=round(_HARSH_DELAY_S / mission.dynamics.step_s), loss=_HARSH_LOSS
    )
    rows = []
    for condition, links in {"as given": mission.links, "50 ms delay, 20% loss": harsh}.items():
        for name in ("policy", "lqr", "lqr, no relay"):
            trial = with_method(replace(mission, links=links), name)
            flights = fly_all(
                trial,
                prepare_controller(trial, policy, options.seed),
                options.runs or mission.scenario.runs or _USUAL_RUNS,
                options,
            )
            rows.append({"links": condition, "method": name} | overall(runs_table(flights)))
    own, plain = rows[0]["cost"], rows[1]["cost"]
    summary = {
        "seed": options.seed,
        **{name: rows[0][name] for name in ("cost", "consensus_s", "runs", "settled", "diverged")},
        "cost_over_lqr": own / plain - 1 if own and plain else None,
        "findings": list(mission.findings),
        "assumptions": describe(mission)
        | {
            "Training": [
                "It starts as lqr with relay, and learns on random trees and starts, with the scenario's "
                "delay, loss, noise and lag."
            ]
        },
    }
    rounds = pl.DataFrame({"cost_ratio": ratios}).fill_nan(None).with_row_index("round", 1)
    return Training(
        policy=policy,
        methods=pl.DataFrame(rows, infer_schema_length=None),
        rounds=rounds,
        summary=summary,
        inputs=(*options.files, *files_among(scenario.leader.path)),
    )
