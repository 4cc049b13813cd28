"""Deciding one slot, and saying how far that is from the best."""

from typing import Any

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.spread import steady_mean
from wayworks.edge.model import LOCAL, Allocation, Slot, at_nodes, outcome, rank
from wayworks.edge.options import SlotOptions
from wayworks.edge.policies import Decider, decider_of
from wayworks.edge.results import Training
from wayworks.edge.settings import Scenario
from wayworks.edge.solver import Timer, solve


def open_settings(options: SlotOptions) -> tuple[Scenario, Decider]:
    """The scenario and the policy, if both suit a single slot."""
    scenario, policy = Scenario.opened(options.scenario), options.policy
    decider = decider_of(policy.policy if isinstance(policy, Training) else policy)
    if scenario.cloud:
        raise InputError(
            "Only simulate has a [cloud]. Remove it, and list the cloud as a node with a latency_s."
        )
    if decider.decide is None:
        raise InputError(
            f"{decider.name} decides tasks as they come, not a slot. Use it in simulate, or use solver."
        )
    return scenario, decider


def decide_slot(
    slot: Slot, ids: list[str], nodes: pl.DataFrame, decider: Decider, timer: Timer
) -> tuple[Allocation, dict[str, Any], dict[str, Any]]:
    """The decision, the columns of `decisions.csv`, and the figures of the summary."""
    assert decider.decide
    by_solver = decider.name in ("solver", "exhaustive")
    best = solve(slot if by_solver else slot.without_limits(), timer)
    allocation = (
        best.allocation if decider.name == "solver" or (by_solver and len(ids) > 8) else decider.decide(slot)
    )
    result, names = outcome(slot, allocation), [*nodes["id"].to_list(), None]
    columns = {
        "id": ids,
        "node": [names[node] for node in allocation.node.tolist()],
        "bandwidth_mhz": allocation.bandwidth_mhz,
        "cpu_ghz": allocation.cpu_ghz,
        **{
            name: getattr(result, name)
            for name in ("delay_s", "energy_j", "late", "over_energy", "total_energy_j")
        },
        "cost": at_nodes(nodes["price"].to_numpy(), allocation.node) * slot.gigacycles,
    }
    mean_s = float(result.delay_s.mean())
    priced_s = rank(slot, allocation)[2] / len(ids) if slot.toll_s.any() else mean_s
    bound_s = min(best.bound_s, priced_s)
    gap = priced_s / bound_s - 1
    figures = {
        "policy": decider.name,
        "tasks": len(ids),
        "offloaded": int((allocation.node != LOCAL).sum()),
        "mean_delay_s": mean_s,
        "late": int(result.late.sum()),
        "over_energy": int(result.over_energy.sum()),
        "gap": gap if gap > 1e-7 else 0.0,
        "bound_s": bound_s,
        "least_late": best.least_late if by_solver else None,
        "optimal": best.optimal and by_solver,
        "timed_out": best.timed_out,
        "local_delay_s": float(slot.local_s.mean()),
        "mean_energy_j": float(result.energy_j.mean()),
        "mean_total_energy_j": float(result.total_energy_j.mean()),
        "cost": float(columns["cost"].sum()),
    }
    return allocation, columns, figures


def node_loads(nodes: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """Each node's tasks, their mean delay, and how many are late."""
    served = decisions.group_by("node").agg(
        tasks=pl.len(), mean_delay_s=steady_mean("delay_s"), late=pl.col("late").sum()
    )
    listed = nodes.select(pl.col("id").alias("node"), "bandwidth_mhz", "cpu_ghz")
    return listed.join(served, on="node", how="left", maintain_order="left").with_columns(
        pl.col("tasks", "late").fill_null(0)
    )
