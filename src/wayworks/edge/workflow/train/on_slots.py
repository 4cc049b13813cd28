"""Training a policy on the paper's slots."""

import polars as pl

from wayworks.common.errors import InputError
from wayworks.edge.network.world import World
from wayworks.edge.options import TrainOptions
from wayworks.edge.results import Training
from wayworks.edge.workflow.shared.assumptions import describe_model
from wayworks.edge.workflow.shared.slot_learning import (
    ASSUMED,
    score_all,
    train_learner,
    unseen_slots,
    with_gaps,
)

_MOST_LINKS = {"edrl-device": 200_000, "edrl": 1000, "ddpg": 1000}  # devices times options, in training
_TESTED_TASKS = 3000
_UNLEARNED = (
    "On the paper's slots a policy learns delay alone. To learn this scenario's limits and outages too, set "
    'sharing = "solved" under [nodes].'
)


def train_on_slots(world: World, options: TrainOptions) -> Training:
    """A policy that decides a whole slot, scored against the optimum."""
    method = options.method or "edrl-device"
    if method == "cem":
        raise InputError(
            'cem learns in real time. Give a scenario with rate_per_s, a trace or sharing = "solved".'
        )
    if not 0 < world.device_count * world.nodes.height <= _MOST_LINKS[method]:
        raise InputError(
            f"{method} trains on 1 to {_MOST_LINKS[method]:,} pairs of a device and a node. "
            "Train with fewer --devices: the policy then decides for any number."
        )
    tested = unseen_slots(
        world, max(2, _TESTED_TASKS // max(world.device_count, 10)), options.seed
    ).without_limits()
    policy, curve, _ = train_learner((world, method, options.rounds, options.seed), progress=True)
    methods = with_gaps(pl.DataFrame(score_all(tested, [policy])))
    summary = {
        "method": method,
        "seed": options.seed,
        "devices": world.device_count,
        "nodes": world.nodes.height,
        **methods.filter(method=method).select("mean_delay_s", "gap").row(0, named=True),
        "cautions": [*world.cautions, *[_UNLEARNED] * _has_more_than_slots(world)],
        "assumptions": {"Model": describe_model(world.scenario), "Training": [*ASSUMED, *world.notes]},
    }
    return Training(policy=policy, methods=methods, rounds=pl.DataFrame(curve), summary=summary)


def _has_more_than_slots(world: World) -> bool:
    tasks, outages, budget_j = (
        world.scenario.tasks,
        world.scenario.outages,
        world.scenario.devices.energy_budget_j,
    )
    return bool(tasks.deadline_s or tasks.energy_j or budget_j or outages.share or outages.planned)
