"""Training a policy on the paper's slots, and the paper's comparison. Scores are on unseen slots."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError
from wayworks.common.parallel import parallel_map
from wayworks.common.spread import over_seeds
from wayworks.edge.learning.trained import ACTOR_CRITICS, Policy
from wayworks.edge.model import Allocation, Slot, outcome
from wayworks.edge.network.world import World
from wayworks.edge.options import CompareOptions, TrainOptions
from wayworks.edge.policies import RULES
from wayworks.edge.settings import Scenario
from wayworks.edge.workflow.deciding import describe_model

_MOST_LINKS = {"edrl-device": 200_000, "edrl": 1000, "ddpg": 1000}  # devices times options, in training
_TESTED_TASKS, _CURVE_POINTS = 3000, 20
_PAPER_DEADLINE_S = 3.0
SWEEPS = {
    "data_mbit": (15, 35, 55, 75, 95),
    "devices": (5, 10, 15, 20, 25, 30),
    "deadline_s": (1, 2, 3, 4, 5),
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TrainingResult:
    policy: Policy
    methods: pl.DataFrame
    rounds: pl.DataFrame
    summary: dict[str, Any]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ComparisonResult:
    methods: pl.DataFrame
    rounds: pl.DataFrame
    sweeps: pl.DataFrame
    summary: dict[str, Any]


def run_training(world: World, options: TrainOptions) -> TrainingResult:
    method = options.method or "edrl-device"
    if not 0 < world.device_count * world.nodes.height <= _MOST_LINKS[method]:
        raise InputError(
            f"{method} trains on 1 to {_MOST_LINKS[method]:,} pairs of a device and a node. "
            "Train with fewer --devices: the policy then decides for any number."
        )
    tested = _unseen_slots(
        world, max(2, _TESTED_TASKS // max(world.device_count, 10)), options.seed
    ).without_limits()
    policy, curve, _ = _train((world, method, options.rounds, options.seed), progress=True)
    methods = _with_gaps(pl.DataFrame(_score_all(tested, [policy])))
    summary = {
        "method": method,
        "seed": options.seed,
        "devices": world.device_count,
        "nodes": world.nodes.height,
        **methods.filter(method=method).select("mean_delay_s", "gap").row(0, named=True),
        "cautions": [_UNLEARNED] if _has_more_than_slots(world) else [],
        "assumptions": {"Model": describe_model(world.scenario), "Training": [*_TRAINING, *world.notes]},
    }
    return TrainingResult(policy=policy, methods=methods, rounds=pl.DataFrame(curve), summary=summary)


def run_comparison(options: CompareOptions) -> ComparisonResult:
    world, seeds = World.of(Scenario()), range(options.seed, options.seed + options.seeds)
    jobs = [(world, method, options.rounds, seed) for seed in seeds for method in ACTOR_CRITICS]
    trained = list(
        with_progress(parallel_map(_train, jobs, options.workers), total=len(jobs), label="Training")
    )
    methods, sweeps = [], []
    for number, seed in enumerate(with_progress(seeds, total=len(seeds), label="Scoring")):
        own = trained[number * len(ACTOR_CRITICS) : (number + 1) * len(ACTOR_CRITICS)]
        policies, seconds = [policy for policy, _, _ in own], {policy.method: each for policy, _, each in own}
        scores = _with_gaps(pl.DataFrame(_score_all(_unseen_slots(world, 5 * options.cases, seed), policies)))
        methods.append(
            scores.drop("late_share").with_columns(
                seed=seed, training_s=pl.col("method").replace_strict(seconds, default=None)
            )
        )
        for over, value in ((over, value) for over, values in SWEEPS.items() for value in values):
            slots = _unseen_slots(_varied(over, value), options.cases, seed)
            sweeps += [
                {"over": over, "value": value, "seed": seed} | row for row in _score_all(slots, policies)
            ]
    notes = [
        "The learners train once, on 10 devices, and meet every other size without training again.",
        f"The table has no deadline. The figures have one of {_PAPER_DEADLINE_S:g} s, so the optimum there "
        "puts late tasks first.",
        "The optimum is the paper's exhaustive method. Energy is the paper's total, with the server's.",
    ]
    return ComparisonResult(
        methods=over_seeds(pl.concat(methods), ["method"]),
        rounds=pl.DataFrame([row for _, curve, _ in trained for row in curve]),
        sweeps=pl.DataFrame(sweeps),
        summary={
            "seed": options.seed,
            "seeds": options.seeds,
            "assumptions": {"Model": describe_model(world.scenario), "Training": [*_TRAINING, *notes]},
        },
    )


_TRAINING = (
    "Slots are synthetic and independent, as in the paper: devices and tasks are drawn afresh each time.",
    "The reward is total delay alone, so a learner knows nothing of deadlines or energy caps.",
)


_UNLEARNED = (
    "On the paper's slots a policy learns delay alone. To learn this scenario's limits and outages too, set "
    'sharing = "solved" under [nodes].'
)


def _has_more_than_slots(world: World) -> bool:
    tasks, outages, budget_j = (
        world.scenario.tasks,
        world.scenario.outages,
        world.scenario.devices.energy_budget_j,
    )
    return bool(tasks.deadline_s or tasks.energy_j or budget_j or outages.share or outages.planned)


def _unseen_slots(world: World, count: int, seed: int, stream: int = 1) -> Slot:
    return world.draw_slots(np.random.default_rng([seed, stream]), count)


def _varied(over: str, value: int) -> World:
    tasks = {"deadline_s": _PAPER_DEADLINE_S} | ({} if over == "devices" else {over: value})
    return World.of(Scenario.of({"tasks": tasks}).with_devices(value if over == "devices" else None))


def _train(
    job: tuple[World, str, int, int], *, progress: bool = False
) -> tuple[Policy, list[dict[str, Any]], float]:
    """The policy, its learning curve, and the seconds that it took."""
    from wayworks.edge.learning.training import UPDATES_A_ROUND, train_on  # only training needs JAX

    world, method, rounds, seed = job
    start, curve, policy = perf_counter(), [], Policy(method, {})
    watched = _unseen_slots(world, max(1, 500 // world.device_count), seed, stream=2).without_limits()
    optimum_s = _score(watched, map(RULES["solver"], _each(watched)))["mean_delay_s"]
    steps = train_on(world, method, rounds, seed)
    if progress:
        steps = with_progress(steps, total=rounds, label="Training")
    for done, networks in enumerate(steps, 1):
        policy = replace(policy, actor=networks["actor"])
        if done in (1, rounds) or done % max(1, rounds // _CURVE_POINTS) == 0:
            delay_s = _score(watched, policy.allocations(watched))["mean_delay_s"]
            curve.append(
                {
                    "method": method,
                    "seed": seed,
                    "updates": done * UPDATES_A_ROUND,
                    "mean_delay_s": delay_s,
                    "optimum_s": optimum_s,
                }
            )
    return policy, curve, perf_counter() - start


def _each(slots: Slot) -> list[Slot]:
    return [slots[case] for case in range(len(slots.data_mbit))]


def _score_all(slots: Slot, policies: list[Policy]) -> list[dict[str, Any]]:
    decided: dict[str, Iterable[Allocation]] = {"optimum": map(RULES["solver"], _each(slots))}
    decided |= {policy.method: policy.allocations(slots) for policy in policies}
    decided |= {name: map(RULES[name], _each(slots)) for name in ("local", "edge")}
    return [{"method": name} | _score(slots, allocations) for name, allocations in decided.items()]


def _score(slots: Slot, allocations: Iterable[Allocation]) -> dict[str, float]:
    result = outcome(slots, Allocation(*map(np.stack, zip(*allocations, strict=True))))
    figures = {
        "mean_delay_s": result.delay_s,
        "mean_total_energy_j": result.total_energy_j,
        "late_share": result.late,
    }
    return {name: float(each.mean()) for name, each in figures.items()}


def _with_gaps(methods: pl.DataFrame) -> pl.DataFrame:
    return methods.with_columns(gap=pl.col("mean_delay_s") / pl.col("mean_delay_s").first() - 1)
