"""A simulation's tables, and the sweep for the least network that meets a target."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError, counted
from wayworks.common.parallel import parallel_map
from wayworks.edge.model import LOCAL
from wayworks.edge.network.arrivals import read_arrivals
from wayworks.edge.network.places import Places
from wayworks.edge.network.world import World
from wayworks.edge.options import SimulateOptions
from wayworks.edge.policies import Decider
from wayworks.edge.settings import Scenario, Sweep
from wayworks.edge.workflow.deciding import describe_model, node_loads
from wayworks.edge.workflow.running import (
    ENERGY_PRICE,
    Run,
    Workload,
    check_outages,
    draw_workload,
    run_slots,
)

_FACTORS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
_SCALED = {"capacity": ("bandwidth_mhz", "cpu_ghz"), "bandwidth": ("bandwidth_mhz",), "cpu": ("cpu_ghz",)}
_DELAY = pl.col("delay_s")
_FIGURES = {
    "tasks": pl.len(),
    "offloaded": pl.col("node").count(),
    "late": pl.col("late").sum(),
    "late_share": pl.col("late").mean(),
    "over_energy": pl.col("over_energy").sum(),
    "mean_delay_s": _DELAY.mean(),
    **{f"delay_p{share}_s": _DELAY.quantile(share / 100, "linear") for share in (50, 95, 99)},
    "mean_wait_s": pl.col("wait_s").mean(),
    "mean_energy_j": pl.col("energy_j").mean(),
    "mean_total_energy_j": pl.col("total_energy_j").mean(),
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SimulationResult:
    tasks: pl.DataFrame
    slots: pl.DataFrame
    loads: pl.DataFrame
    sweep: pl.DataFrame
    places: Places  # of the nodes, and of the tasks in the slot that the map shows
    summary: dict[str, Any]


def run_simulation(scenario: Scenario, decider: Decider, options: SimulateOptions) -> SimulationResult:
    scenario = _with_options(scenario, options)
    everywhere = World.of(scenario, options.reading)
    world, trace = everywhere.with_chosen_nodes(), scenario.tasks.trace
    check_outages(everywhere)
    arrivals = read_arrivals(trace, scenario.tasks.size_column, options.reading) if trace else None
    work = draw_workload(world, arrivals, options.seed)
    variants = _variants(everywhere, world, scenario.sweep) if scenario.sweep else {}
    run = _finished(
        with_progress(run_slots(world, work, decider, options.seed), total=work.slots + 1, label="Simulating")
    )
    tasks = _named(run, world)
    jobs = [(variant, work, decider, options.seed) for variant in variants.values()]
    swept = with_progress(
        parallel_map(_try_variant, jobs, options.workers), total=len(jobs), label="Sweeping"
    )
    sweep = pl.DataFrame(
        [{"value": value} | figures for value, figures in zip(variants, swept, strict=True)],
        schema=["value", *_FIGURES],
    )

    budget_j, per_device_j = (
        scenario.devices.energy_budget_j,
        np.bincount(run.tasks["device"], run.tasks["energy_j"]) / work.slots,
    )
    summary = {
        "policy": decider.name,
        "seed": options.seed,
        "slots": work.slots,
        "devices": world.device_count,
        "nodes": world.nodes.height,
        **tasks.select(**_FIGURES).row(0, named=True),
        "deadline_s": scenario.tasks.deadline_s,
        "energy_budget_j": budget_j,
        "devices_over_budget": int((per_device_j > 1.05 * budget_j).sum()) if budget_j else None,
        "falling_behind": _is_falling_behind(tasks, work.slots, scenario.slot_s),
        "map_slot": run.shown_slot + 1,
        "sweep": scenario.sweep and _verdict(scenario.sweep, sweep),
        "assumptions": {
            "Model": describe_model(scenario.radio),
            "Scenario": [*_describe(world), *world.notes],
        },
    }
    shown = run.tasks.filter(slot=run.shown_slot)["device"].to_numpy()
    return SimulationResult(
        tasks=tasks,
        slots=tasks.group_by("slot", "time_s", maintain_order=True).agg(**_FIGURES),
        loads=_loads(tasks, world, run, work.slots * scenario.slot_s),
        sweep=sweep,
        places=Places(world.nodes_m, run.shown_m[shown], "latitude" in world.nodes.columns),
        summary=summary,
    )


def _with_options(scenario: Scenario, options: SimulateOptions) -> Scenario:
    sweep = scenario.sweep
    if options.sweep and (sweep is None or sweep.over != options.sweep):
        sweep = (sweep or Sweep()).model_copy(update={"over": options.sweep, "values": ()})
    if options.late_target is not None:
        sweep = (sweep or Sweep()).model_copy(update={"late_target": options.late_target})
    if sweep and scenario.tasks.deadline_s is None:
        raise InputError("A sweep counts late tasks, so it needs a deadline. Add deadline_s under [tasks].")
    return scenario.model_copy(update={"sweep": sweep, "slots": options.slots or scenario.slots})


def _finished(steps: Iterable[Run | None]) -> Run:
    (run,) = deque(steps, maxlen=1)
    assert run is not None
    return run


def _variants(everywhere: World, world: World, sweep: Sweep) -> dict[float, World]:
    if sweep.over != "nodes":
        columns = pl.col(_SCALED[sweep.over])
        return {
            float(factor): replace(world, nodes=world.nodes.with_columns(columns * factor))
            for factor in sorted(sweep.values or _FACTORS)
        }
    most = everywhere.nodes.height if world.scenario.nodes.file else max(2 * world.nodes.height, 10)
    counts = sweep.values or np.linspace(0, most, 11).round()[1:]
    return {count: everywhere.with_nodes(count) for count in sorted(map(int, counts))}


def _try_variant(job: tuple[World, Workload, Decider, int]) -> dict[str, Any]:
    return _named(_finished(run_slots(*job)), job[0]).select(**_FIGURES).row(0, named=True)


def _verdict(sweep: Sweep, tried: pl.DataFrame) -> dict[str, Any]:
    met = tried.filter(pl.col("late_share") <= sweep.late_target)["value"]
    return {"over": sweep.over, "late_target": sweep.late_target, "least": met[0] if len(met) else None}


def _named(run: Run, world: World) -> pl.DataFrame:
    ids = (
        pl.Series([f"D{row + 1}" for row in run.device_rows])
        if world.devices is None
        else world.devices["id"].gather(run.device_rows)
    )
    node = run.tasks["node"]
    return run.tasks.select(
        slot=pl.col("slot") + 1,
        time_s=pl.col("slot") * float(world.scenario.slot_s),
        device=ids.gather(run.tasks["device"]),
        node=world.nodes["id"].gather(node.set(node == LOCAL, None)),
    ).hstack(run.tasks.drop("slot", "device", "node"))


def _loads(tasks: pl.DataFrame, world: World, run: Run, span_s: float) -> pl.DataFrame:
    """Use is the share of the node's capacity that was sending or computing, over the whole time."""
    span_s = max(span_s, tasks.select((pl.col("time_s") + _DELAY).max()).item())
    used = tasks.group_by("node").agg(
        sent=pl.col("bandwidth_mhz").dot("upload_s"), ran=pl.col("megacycles").sum() / 1000
    )
    loads = node_loads(world.nodes, tasks).join(used, on="node", how="left", maintain_order="left")
    return loads.with_columns(
        bandwidth_use=pl.col("sent").fill_null(0) / pl.col("bandwidth_mhz") / span_s,
        cpu_use=pl.col("ran").fill_null(0) / pl.col("cpu_ghz") / span_s,
        down_share=run.down_share,
    ).drop("sent", "ran")


def _is_falling_behind(tasks: pl.DataFrame, slots: int, slot_s: float) -> bool:
    """Whether tasks of the last quarter wait over a slot, and half again as long as those of the second."""
    second, last = (
        tasks.filter(pl.col("slot").is_between(a * slots / 4, b * slots / 4))["wait_s"].to_numpy()
        for a, b in ((1, 2), (3, 4))
    )
    return bool(len(second) and len(last) and last.mean() > max(slot_s, 1.5 * second.mean()))


def _describe(world: World) -> list[str]:
    scenario, tasks, devices = world.scenario, world.scenario.tasks, world.scenario.devices
    sizes = "{:g}-{:g} Mbit and {:,g}-{:,g} megacycles".format(*tasks.data_mbit, *tasks.megacycles)
    sentences = [
        (
            not scenario.nodes.file,
            f"The network is made up: {counted(world.nodes.height, 'node')} in a {scenario.area_m:,g} m "
            "square.",
        ),
        (
            not tasks.trace,
            f"Tasks are synthetic: each device has one of {sizes} in {tasks.chance:.0%} of slots.",
        ),
        (
            tasks.trace,
            "Arrivals are replayed on random devices, each from the start of its slot, with sizes around "
            f"{sizes}.",
        ),
        (
            True,
            f"A slot lasts {scenario.slot_s:g} s. Unfinished work keeps its share, and holds up its device's "
            "next task.",
        ),
        (
            devices.speed_mps,
            f"Devices move at {devices.speed_mps:g} m/s, in straight lines that bounce off the area's edges.",
        ),
        (
            scenario.fading.rayleigh or scenario.fading.shadowing_db,
            "Fading is drawn afresh in each slot, and the manager knows it.",
        ),
        (
            scenario.outages.share or scenario.outages.planned,
            "A node that is down takes no new tasks, but finishes those that it has.",
        ),
        (
            devices.energy_budget_j,
            f"Each joule that a device is over its budget prices its energy {ENERGY_PRICE:g} s a joule "
            "higher.",
        ),
    ]
    return [sentence for holds, sentence in sentences if holds]
