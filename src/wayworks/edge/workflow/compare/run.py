"""The paper's experiment: every learner, trained once and scored on slots of other sizes."""

import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.parallel import parallel_map
from wayworks.common.spread import over_seeds
from wayworks.edge.learning.trained import ACTOR_CRITICS
from wayworks.edge.network.world import World
from wayworks.edge.options import CompareOptions
from wayworks.edge.results import Comparison
from wayworks.edge.settings import Scenario
from wayworks.edge.workflow.shared.assumptions import describe_model
from wayworks.edge.workflow.shared.slot_learning import (
    ASSUMED,
    score_all,
    train_learner,
    unseen_slots,
    with_gaps,
)

_PAPER_DEADLINE_S = 3.0
_SWEEPS = {
    "data_mbit": (15, 35, 55, 75, 95),
    "devices": (5, 10, 15, 20, 25, 30),
    "deadline_s": (1, 2, 3, 4, 5),
}


def run_comparison(options: CompareOptions) -> Comparison:
    world, seeds = World.of(Scenario()), range(options.seed, options.seed + options.seeds)
    jobs = [(world, method, options.rounds, seed) for seed in seeds for method in ACTOR_CRITICS]
    trained = list(
        with_progress(parallel_map(train_learner, jobs, options.workers), total=len(jobs), label="Training")
    )
    methods, sweeps = [], []
    for number, seed in enumerate(with_progress(seeds, total=len(seeds), label="Scoring")):
        own = trained[number * len(ACTOR_CRITICS) : (number + 1) * len(ACTOR_CRITICS)]
        policies, seconds = [policy for policy, _, _ in own], {policy.method: each for policy, _, each in own}
        scores = with_gaps(pl.DataFrame(score_all(unseen_slots(world, 5 * options.cases, seed), policies)))
        methods.append(
            scores.drop("late_share").with_columns(
                seed=seed, training_s=pl.col("method").replace_strict(seconds, default=None)
            )
        )
        for over, value in ((over, value) for over, values in _SWEEPS.items() for value in values):
            slots = unseen_slots(_varied(over, value), options.cases, seed)
            sweeps += [
                {"over": over, "value": value, "seed": seed} | row for row in score_all(slots, policies)
            ]
    notes = [
        "The learners train once, on 10 devices, and meet every other size without training again.",
        f"The table has no deadline. The figures have one of {_PAPER_DEADLINE_S:g} s, so the optimum there "
        "puts late tasks first.",
        "The optimum is the paper's exhaustive method. Energy is the paper's total, with the server's.",
    ]
    return Comparison(
        methods=over_seeds(pl.concat(methods), ["method"]),
        rounds=pl.DataFrame([row for _, curve, _ in trained for row in curve]),
        sweeps=pl.DataFrame(sweeps),
        summary={
            "seed": options.seed,
            "seeds": options.seeds,
            "assumptions": {"Model": describe_model(world.scenario), "Training": [*ASSUMED, *notes]},
        },
    )


def _varied(over: str, value: int) -> World:
    tasks = {"deadline_s": _PAPER_DEADLINE_S} | ({} if over == "devices" else {over: value})
    return World.of(Scenario.of({"tasks": tasks}).with_devices(value if over == "devices" else None))
