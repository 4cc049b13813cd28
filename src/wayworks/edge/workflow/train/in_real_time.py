"""Training a policy on the simulator, and scoring it on seeds that training never saw."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError
from wayworks.common.layers import Weights
from wayworks.edge.learning.realtime import cross_entropy
from wayworks.edge.learning.trained import Policy
from wayworks.edge.network.workload import Workload, draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.options import TrainOptions
from wayworks.edge.policies import DECIDERS, Decider, decider_of
from wayworks.edge.results import Training
from wayworks.edge.workflow.shared.assumptions import describe_model
from wayworks.edge.workflow.shared.episode_tables import figures_of

_MOST_TASKS = 200_000  # in an episode
_SCORED_SEEDS, _CURVE_POINTS = 5, 10
_SCORES = ("late_share", "over_energy", "mean_delay_s", "mean_total_energy_j")
_TRAINING = (
    "Tasks are decided one at a time as they come, on the simulator, with fresh seeds throughout.",
    "The cost is 1 for a late task, 0.25 for one over its energy cap, and a little for delay.",
    f"Scores are means over {_SCORED_SEEDS} seeds. The solver is exact for the moment, but no further.",
)


def train_on_simulator(world: World, options: TrainOptions) -> Training:
    """A policy that decides each task as it comes, scored beside the solver and the rules."""
    method, first = options.method or "cem", options.seed
    watched = draw_workload(world, first + _SCORED_SEEDS)
    if len(watched.device) > _MOST_TASKS:
        raise InputError(f"Training takes runs of up to {_MOST_TASKS:,} tasks. Shorten it with duration_s.")
    solver, policy, curve = score(world, DECIDERS["solver"], [watched]), Policy(method, {}, True), []
    steps = with_progress(_actors(world, method, options), total=options.rounds, label="Training")
    for done, actor in enumerate(steps, 1):
        policy = Policy(method, actor, in_real_time=True)
        if done in (1, options.rounds) or done % max(1, options.rounds // _CURVE_POINTS) == 0:
            now = score(world, decider_of(policy), [watched])
            curve.append(
                {"method": method, "seed": first, "round": done, **now, "solver_cost": solver["cost"]}
            )
    works = [draw_workload(world, seed) for seed in range(first, first + _SCORED_SEEDS)]
    deciders = map(decider_of, (policy, "solver", "learned", "rule", "greedy", "local"))
    methods = pl.DataFrame([{"method": each.name, **score(world, each, works)} for each in deciders])
    summary = {
        "seed": first,
        "devices": world.device_count,
        "nodes": world.nodes.height,
        **methods.row(0, named=True),
        "cautions": list(world.cautions),
        "assumptions": {"Model": describe_model(world.scenario), "Training": [*_TRAINING, *world.notes]},
    }
    return Training(policy=policy, methods=methods, rounds=pl.DataFrame(curve), summary=summary)


def score(world: World, decider: Decider, works: list[Workload]) -> dict[str, Any]:
    """Means over the workloads. `cost` is the learners', for each task."""
    rows = []
    for episode in (decider.played(world, work) for work in works):
        figures = figures_of(episode)
        rows.append([episode.cost / figures["tasks"], *(figures[name] for name in _SCORES)])
    return dict(zip(("cost", *_SCORES), np.mean(rows, axis=0).tolist(), strict=True))


def _actors(world: World, method: str, options: TrainOptions) -> Iterator[Weights]:
    if method == "cem":
        return cross_entropy(world, options.rounds, options.seed, options.workers)
    from wayworks.edge.learning.training import train_in_real_time  # only these need JAX

    return (each["actor"] for each in train_in_real_time(world, method, options.rounds, options.seed))
