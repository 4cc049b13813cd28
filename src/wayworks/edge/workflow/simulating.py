"""Simulating a scenario, and its summary."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError, counted
from wayworks.edge.network.arrivals import read_arrivals
from wayworks.edge.network.places import Places
from wayworks.edge.network.world import World
from wayworks.edge.options import SimulateOptions
from wayworks.edge.policies import Decider
from wayworks.edge.settings import Scenario, Sweep
from wayworks.edge.workflow.deciding import describe_model
from wayworks.edge.workflow.figures import FIGURES, finished, is_falling_behind, load_table, task_table
from wayworks.edge.workflow.running import ENERGY_PRICE, check_outages, draw_workload, run_slots
from wayworks.edge.workflow.sweeping import least_network, run_sweep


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
    sweep = run_sweep(everywhere, world, work, decider, options)
    run = finished(
        with_progress(run_slots(world, work, decider, options.seed), total=work.slots + 1, label="Simulating")
    )
    tasks = task_table(run, world)

    budget_j = scenario.devices.energy_budget_j
    per_device_j = np.bincount(run.tasks["device"], run.tasks["energy_j"]) / work.slots
    summary = {
        "policy": decider.name,
        "seed": options.seed,
        "slots": work.slots,
        "devices": world.device_count,
        "nodes": world.nodes.height,
        **tasks.select(**FIGURES).row(0, named=True),
        "deadline_s": scenario.tasks.deadline_s,
        "energy_budget_j": budget_j,
        "devices_over_budget": int((per_device_j > 1.05 * budget_j).sum()) if budget_j else None,
        "falling_behind": is_falling_behind(tasks, work.slots, scenario.slot_s),
        "map_slot": run.shown_slot + 1,
        "sweep": scenario.sweep and least_network(scenario.sweep, sweep),
        "assumptions": {
            "Model": describe_model(scenario.radio),
            "Scenario": [*_describe(world), *world.notes],
        },
    }
    shown = run.tasks.filter(slot=run.shown_slot)["device"].to_numpy()
    return SimulationResult(
        tasks=tasks,
        slots=tasks.group_by("slot", "time_s", maintain_order=True).agg(**FIGURES),
        loads=load_table(tasks, world, run, work.slots * scenario.slot_s),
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
