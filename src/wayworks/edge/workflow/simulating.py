"""Simulating a scenario, and its summary."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError, counted
from wayworks.common.parallel import Workers
from wayworks.edge.network.outages import check_outages
from wayworks.edge.network.places import Places
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.options import SimulateOptions
from wayworks.edge.policies import Decider, usual_decider
from wayworks.edge.settings import Scenario, Sweep
from wayworks.edge.simulator import ENERGY_PRICE, Episode
from wayworks.edge.workflow.deciding import describe_model
from wayworks.edge.workflow.figures import FIGURES, is_falling_behind, load_table, task_table
from wayworks.edge.workflow.sweeping import run_sweep

_STEPS_SHOWN = 100
_SHARINGS = {
    "solved": "A node's shares are solved again whenever a task comes or goes.",
    "equal": "A node's radio and CPU are each shared equally.",
    "fcfs": "A node's radio and CPU each serve one task at a time, first come, first served.",
    "reserved": "A slot's tasks are decided together, and keep their shares until they are done.",
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SimulationResult:
    tasks: pl.DataFrame
    slots: pl.DataFrame
    loads: pl.DataFrame
    sweep: pl.DataFrame
    places: Places  # of the nodes, and of the tasks in the slot that the map shows
    summary: dict[str, Any]


def run_simulation(scenario: Scenario, decider: Decider | None, options: SimulateOptions) -> SimulationResult:
    everywhere = World.of(_with_options(scenario, options), options.reading)
    world, scenario = everywhere.with_chosen_nodes(), everywhere.scenario
    check_outages(everywhere)
    if scenario.sweep and not world.has_deadlines:
        raise InputError("A sweep counts late tasks, so it needs a deadline. Add deadline_s under [tasks].")
    work = draw_workload(world, options.seed)
    decider = decider or usual_decider(scenario, work)
    episode, steps = decider.play(world, work)
    for _ in with_progress(_hundredths(episode, steps), total=_STEPS_SHOWN, label="Simulating"):
        pass
    # A user's function may keep state, so it is never called from two threads.
    workers = Workers(1, options.cluster) if decider.choose else options.workers
    sweep, answers = run_sweep(everywhere, world, decider, options.seed, workers)

    tasks, slots = task_table(episode), ceil(work.span_s / scenario.period_s - 1e-9)
    budget_j = scenario.devices.energy_budget_j
    per_device_j = np.bincount(work.device, tasks["energy_j"]) / slots
    shown_slot = int(np.bincount(tasks["slot"]).argmax())
    summary = {
        "policy": decider.name,
        "seed": options.seed,
        "slots": slots,
        "duration_s": work.span_s,
        "synchronised": scenario.is_synchronised,
        "batch_s": None if scenario.is_synchronised else scenario.slot_s,
        "devices": world.device_count,
        "nodes": world.nodes.height,
        **tasks.select(**FIGURES).row(0, named=True),
        "has_deadlines": world.has_deadlines,
        "deadline_s": scenario.tasks.deadline_s
        if (work.deadline_s == scenario.tasks.deadline_s).all()
        else None,
        "energy_budget_j": budget_j,
        "devices_over_budget": int((per_device_j > 1.05 * budget_j).sum()) if budget_j else None,
        "falling_behind": is_falling_behind(tasks, work.span_s, scenario.period_s),
        "map_slot": shown_slot,
        "sweep": answers,
        "assumptions": {"Model": describe_model(scenario), "Scenario": [*_describe(episode), *world.notes]},
    }
    shown = work.device[tasks["slot"].to_numpy() == shown_slot]
    shown_m = work.devices.places_m((shown_slot - 1) * scenario.period_s, shown)
    by_slot = tasks.with_columns(time_s=(pl.col("slot") - 1) * scenario.period_s)
    return SimulationResult(
        tasks=tasks,
        slots=by_slot.group_by("slot", "time_s", maintain_order=True).agg(**FIGURES),
        loads=load_table(tasks, episode),
        sweep=sweep,
        places=Places(world.nodes_m, shown_m, "latitude" in world.nodes.columns),
        summary=summary,
    )


def _hundredths(episode: Episode, steps: Iterator[None]) -> Iterator[None]:
    """Take the steps, and yield for each hundredth of the tasks that ends."""
    shown = 0
    for _ in steps:
        while shown < _STEPS_SHOWN * int(episode.manager["finished"]) // len(episode.state.tasks):
            shown += 1
            yield


def _with_options(scenario: Scenario, options: SimulateOptions) -> Scenario:
    sweep = scenario.sweep
    if options.sweep and (sweep is None or sweep.over != options.sweep):
        sweep = (sweep or Sweep()).model_copy(update={"over": options.sweep, "values": ()})
    for name in ("late_target", "seeds"):
        if (value := getattr(options, name)) is not None:
            sweep = (sweep or Sweep()).model_copy(update={name: value})
    length = {"slots": options.slots, "duration_s": None} if options.slots else {}
    return scenario.model_copy(update={"sweep": sweep, **length})


def _describe(episode: Episode) -> list[str]:
    world, scenario = episode.world, episode.world.scenario
    tasks, devices, outages, cloud = scenario.tasks, scenario.devices, scenario.outages, scenario.cloud
    sizes = "{:g}-{:g} Mbit and {:,g}-{:,g} megacycles".format(*tasks.data_mbit, *tasks.megacycles)
    nodes, bursts = counted(world.nodes.height, "node"), " in bursts" if scenario.bursts else ""
    sentences = [
        not scenario.nodes.file and f"The network is made up: {nodes} in a {scenario.area_m:,g} m square.",
        scenario.is_synchronised
        and f"Tasks are synthetic: each device has one of {sizes} in {tasks.chance:.0%} of slots of "
        f"{scenario.period_s:g} s.",
        tasks.rate_per_s
        and f"Tasks are synthetic: {tasks.rate_per_s:g} a second come at random{bursts}, of {sizes}.",
        tasks.trace
        and f"Arrivals are replayed. Where the trace does not say, devices are random and sizes {sizes}.",
        tasks.trace and tasks.chance < 1 and "The trace says when tasks come, so chance plays no part.",
        "A task's delay counts from its arrival. It waits for any that it depends on, and for its device.",
        _SHARINGS[episode.sharing],
        cloud
        and f"The cloud is reached through any node, over one backhaul of {cloud.backhaul_mbps:g} Mbit/s. "
        f"It adds {cloud.latency_s:g} s, and gives each task {cloud.cpu_ghz:g} GHz.",
        devices.speed_mps
        and f"Devices move at {devices.speed_mps:g} m/s, in straight lines that bounce off the area's edges.",
        (scenario.fading.rayleigh or scenario.fading.shadowing_db)
        and "Fading is drawn afresh for each task, and the manager knows it.",
        (outages.share or outages.planned)
        and f"A node that goes down loses its tasks, which start again after {outages.retry_s:g} s. One lost "
        f"{counted(outages.retries + 1, 'time')} stays on its device.",
        devices.energy_budget_j
        and f"Each joule that a device is over its budget makes a joule weigh {ENERGY_PRICE:g} s more.",
    ]
    return [each for each in sentences if isinstance(each, str)]
