"""The edge verbs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from wayworks.common.files import PathLike
from wayworks.common.results import files_among, write_starters
from wayworks.common.settings import Keywords, ReadKeywords, RunKeywords
from wayworks.common.tables import Source, check_names, shared_by_tables
from wayworks.edge import example
from wayworks.edge.learning.trained import Policy
from wayworks.edge.network.columns import LOSS_COLUMNS, NODE_COLUMNS, TASK_COLUMNS
from wayworks.edge.network.tables import read_losses, read_nodes, read_tasks, slot_of
from wayworks.edge.options import CompareOptions, DecideOptions, SimulateOptions, TrainOptions
from wayworks.edge.policies import Decider, decider_of
from wayworks.edge.report import Comparison, Decisions, Simulation, Training
from wayworks.edge.settings import Scenario
from wayworks.edge.workflow.deciding import decide_slot, describe_model, node_loads
from wayworks.edge.workflow.learning import run_comparison, run_training
from wayworks.edge.workflow.simulating import run_simulation

AnyScenario = PathLike | Mapping[str, Any] | Scenario
AnyPolicy = PathLike | Policy | Training


def decide(
    nodes: Source,
    tasks: Source,
    *,
    policy: AnyPolicy = "solver",
    losses: Source | None = None,
    scenario: AnyScenario | None = None,
    time_limit: float = 10,
    seed: int = 0,
    **keywords: Unpack[ReadKeywords],
) -> Decisions:
    """Decide who offloads where, with what bandwidth and CPU, and prove how close that is to the best.

    Args:
        nodes: A table of id, position, bandwidth_mhz and cpu_ghz.
        tasks: A table of id, position, data_mbit, megacycles, cpu_ghz, and perhaps deadline_s and energy_j.
        policy: "solver", "local", "edge" or "exhaustive", or what `train` returned, or its file.
        losses: A table of task, node and loss_db, for links that were measured.
        scenario: Only its radio and its usual node capacities are used.
        time_limit: In seconds. The best decision so far is returned, with its gap.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    options = DecideOptions.given(time_limit=time_limit, seed=seed, **keywords)
    settings = Scenario.opened(scenario)
    decider = _decider(policy)
    check_names(options.columns, (*NODE_COLUMNS, *TASK_COLUMNS, *(() if losses is None else LOSS_COLUMNS)))
    with shared_by_tables(options.reading) as reading:
        network, work = read_nodes(nodes, reading, settings.nodes), read_tasks(tasks, reading)
        measured = [] if losses is None else read_losses(losses, reading, work.rows, network.rows)
    slot, places = slot_of(network.rows, work.rows, measured, settings.radio)
    columns, figures = decide_slot(
        slot, work.rows["id"].to_list(), network.rows["id"].to_list(), decider, options.time_limit
    )
    decisions = pl.DataFrame(columns, schema_overrides={"node": pl.String})
    assumptions = {
        "Model": describe_model(settings.radio),
        "Tables": [*network.notes, *work.notes] or ["Every row and column is used."],
    }
    return Decisions(
        decisions=decisions,
        loads=node_loads(network.rows, decisions),
        places=places,
        summary=figures
        | {"seed": options.seed, "cautions": [*network.cautions, *work.cautions], "assumptions": assumptions},
        inputs=files_among(nodes, tasks, losses, scenario, policy),
    )


def simulate(
    scenario: AnyScenario,
    *,
    policy: AnyPolicy = "solver",
    slots: int | None = None,
    sweep: str | None = None,
    late_target: float | None = None,
    **keywords: Unpack[Keywords],
) -> Simulation:
    """Run a network for many slots, and perhaps find the least of it that meets a target.

    Args:
        scenario: A scenario file, or its keys.
        slots: How many, in place of the scenario's.
        sweep: "nodes", "capacity", "bandwidth" or "cpu", in place of the scenario's.
        late_target: The share of tasks that may be late in a sweep.
    """
    options = SimulateOptions.given(slots=slots, sweep=sweep, late_target=late_target, **keywords)
    settings = Scenario.opened(scenario)
    return Simulation(
        **vars(run_simulation(settings, _decider(policy), options)),
        inputs=files_among(scenario, policy, settings.files),
    )


def train(
    scenario: AnyScenario | None = None,
    *,
    method: str = "edrl-device",
    devices: int | None = None,
    rounds: int = 200,
    seed: int = 0,
    **keywords: Unpack[ReadKeywords],
) -> Training:
    """Train a policy on slots drawn from a scenario, or from the paper's network.

    Args:
        method: "edrl-device", the paper's "edrl", or its baseline "ddpg".
        devices: In each slot of training. The policy then decides for any number.
        rounds: Of 20 updates each.
    """
    options = TrainOptions.given(method=method, devices=devices, rounds=rounds, seed=seed, **keywords)
    settings = Scenario.opened(scenario)
    return Training(**vars(run_training(settings, options)), inputs=files_among(scenario, settings.files))


def compare(
    *, seeds: int = 3, rounds: int = 200, cases: int = 40, **keywords: Unpack[RunKeywords]
) -> Comparison:
    """Train every learner, and draw the paper's figures with the optimum in them.

    Args:
        cases: The slots behind each point of a figure, for each seed.
    """
    return Comparison(
        **vars(run_comparison(CompareOptions.given(seeds=seeds, rounds=rounds, cases=cases, **keywords)))
    )


def serve(
    nodes: Source | None = None,
    *,
    policy: AnyPolicy = "solver",
    scenario: AnyScenario | None = None,
    time_limit: float = 1,
    host: str = "127.0.0.1",
    port: int = 8422,
    token: str | None = None,
    **keywords: Unpack[ReadKeywords],
) -> None:
    """Answer `POST /decide` until Ctrl-C. Any other host than this machine needs a token.

    Args:
        nodes: For requests that bring none.
        time_limit: In seconds, for requests that bring none.
    """
    from wayworks.common import serving
    from wayworks.edge.service import manager

    options = DecideOptions.given(time_limit=time_limit, **keywords)
    settings = Scenario.opened(scenario)
    decider = _decider(policy)
    check_names(options.columns, NODE_COLUMNS)
    network = None if nodes is None else read_nodes(nodes, options.reading, settings.nodes).rows
    serving.serve(
        lambda token: manager(network, decider, settings, options.time_limit, token),
        host=host,
        port=port,
        token=token,
        page="docs",
    )


def demo(*, policy: AnyPolicy = "solver", **keywords: Unpack[RunKeywords]) -> Simulation:
    """Simulate the synthetic example, and find how many nodes it needs."""
    return simulate(example.SCENARIO, policy=policy, **keywords)


def init(folder: PathLike) -> list[Path]:
    """Write `nodes.csv`, `tasks.csv` and `scenario.toml`. Nothing is ever overwritten."""
    return write_starters(folder, example.starter_files())


def _decider(policy: AnyPolicy) -> Decider:
    return decider_of(policy.policy if isinstance(policy, Training) else policy)
