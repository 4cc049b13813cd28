"""Simulating a scenario, and its summary."""

from collections.abc import Iterator
from math import ceil

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.errors import InputError
from wayworks.common.parallel import Workers
from wayworks.common.results import files_among
from wayworks.edge.network.outages import check_outages
from wayworks.edge.network.places import Places
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.options import SimulateOptions
from wayworks.edge.policies import decider_of, usual_decider
from wayworks.edge.results import Simulation, Training
from wayworks.edge.settings import Scenario, Sweep
from wayworks.edge.simulator import Episode
from wayworks.edge.workflow.shared.assumptions import describe_model
from wayworks.edge.workflow.shared.episode_tables import FIGURES, is_falling_behind, load_table, task_table
from wayworks.edge.workflow.simulate.assumptions import describe_scenario
from wayworks.edge.workflow.simulate.sweep import run_sweep

_STEPS_SHOWN = 100


def run_simulation(options: SimulateOptions) -> Simulation:
    scenario, policy = Scenario.opened(options.scenario), options.policy
    decider = (
        None if policy is None else decider_of(policy.policy if isinstance(policy, Training) else policy)
    )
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
    workers = options.workers
    if decider.choose:  # it runs in Python. A user's function may also keep state, so it stays here.
        workers = Workers(1, None if callable(policy) else options.cluster)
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
        "cautions": list(world.cautions),
        "assumptions": {
            "Model": describe_model(scenario),
            "Scenario": [*describe_scenario(episode), *world.notes],
        },
    }
    shown = work.device[tasks["slot"].to_numpy() == shown_slot]
    shown_m = work.devices.places_m((shown_slot - 1) * scenario.period_s, shown)
    by_slot = tasks.with_columns(time_s=(pl.col("slot") - 1) * scenario.period_s)
    return Simulation(
        tasks=tasks,
        slots=by_slot.group_by("slot", "time_s", maintain_order=True).agg(**FIGURES),
        loads=load_table(tasks, episode),
        sweep=sweep,
        places=Places(world.nodes_m, shown_m, "latitude" in world.nodes.columns),
        summary=summary,
        inputs=(*options.files, *files_among(scenario.files)),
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
