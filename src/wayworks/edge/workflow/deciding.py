"""Deciding one slot, and saying how far that is from the best."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.spread import steady_mean
from wayworks.edge.model import LOCAL, Allocation, Slot, at_nodes, outcome, rank
from wayworks.edge.network.places import Places
from wayworks.edge.policies import Decider
from wayworks.edge.settings import Scenario
from wayworks.edge.solver import Timer, solve


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DecisionResult:
    decisions: pl.DataFrame
    loads: pl.DataFrame
    places: Places | None
    summary: dict[str, Any]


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
    served = decisions.group_by("node").agg(
        tasks=pl.len(), mean_delay_s=steady_mean("delay_s"), late=pl.col("late").sum()
    )
    listed = nodes.select(pl.col("id").alias("node"), "bandwidth_mhz", "cpu_ghz")
    return listed.join(served, on="node", how="left", maintain_order="left").with_columns(
        pl.col("tasks", "late").fill_null(0)
    )


def describe_model(scenario: Scenario) -> list[str]:
    radio, capped = scenario.radio, "total" if scenario.tasks.energy_of == "total" else "device's"
    return [
        "Path loss is 126 + 35·log10(km) dB, from at least 10 m, unless it is measured. Cells do not "
        "interfere.",
        f"Devices send at {radio.power_dbm:g} dBm over noise of {radio.noise_dbm_hz:g} dBm/Hz, and wait at "
        f"{radio.waiting_w:g} W. Results come back after the node's latency, if it has one.",
        f"Energy caps are on the {capped} energy. Total energy adds {radio.server_w:g} W for the server "
        "while a task runs.",
        "The solver seeks the fewest late tasks, then the fewest over their energy cap, then the least mean "
        "delay.",
        f"A unit of price weighs as {scenario.cost_weight_s:g} s of delay: see cost_weight_s.",
    ]
