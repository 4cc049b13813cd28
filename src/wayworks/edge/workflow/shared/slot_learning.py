"""Training a learner on the paper's slots, and scoring policies on slots that it never saw."""

from collections.abc import Iterable
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.edge.learning.trained import Policy
from wayworks.edge.model import Allocation, Slot, outcome
from wayworks.edge.network.world import World
from wayworks.edge.policies import RULES

ASSUMED = (
    "Slots are synthetic and independent, as in the paper: devices and tasks are drawn afresh each time.",
    "The reward is total delay alone, so a learner knows nothing of deadlines or energy caps.",
)
_CURVE_POINTS = 20


def unseen_slots(world: World, count: int, seed: int, stream: int = 1) -> Slot:
    """Stacked slots, from another random stream than training's."""
    return world.draw_slots(np.random.default_rng([seed, stream]), count)


def train_learner(
    job: tuple[World, str, int, int], *, progress: bool = False
) -> tuple[Policy, list[dict[str, Any]], float]:
    """The policy, its learning curve, and the seconds that it took."""
    from wayworks.edge.learning.training import UPDATES_A_ROUND, train_on  # only training needs JAX

    world, method, rounds, seed = job
    start, curve, policy = perf_counter(), [], Policy(method, {})
    watched = unseen_slots(world, max(1, 500 // world.device_count), seed, stream=2).without_limits()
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


def score_all(slots: Slot, policies: list[Policy]) -> list[dict[str, Any]]:
    """A row for the optimum, for each policy, and for the rules `local` and `edge`."""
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


def with_gaps(methods: pl.DataFrame) -> pl.DataFrame:
    """With each row's delay as a share above the first row's."""
    return methods.with_columns(gap=pl.col("mean_delay_s") / pl.col("mean_delay_s").first() - 1)
