"""The edge verbs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.files import PathLike
from wayworks.common.results import files_among, write_starters
from wayworks.common.settings import Keywords, ReadKeywords, RunKeywords
from wayworks.common.tables import Source, check_names, shared_by_tables
from wayworks.edge import example
from wayworks.edge.learning.trained import Policy
from wayworks.edge.network.columns import LOSS_COLUMNS
from wayworks.edge.network.outages import check_outages
from wayworks.edge.network.tables import NODE_TABLE, TASK_TABLE, read_losses, read_nodes, read_tasks, slot_of
from wayworks.edge.network.world import World
from wayworks.edge.options import CompareOptions, DecideOptions, SimulateOptions, TrainOptions
from wayworks.edge.policies import Decider, Function, decider_of
from wayworks.edge.report import Comparison, Decisions, Simulation, Training
from wayworks.edge.settings import Scenario
from wayworks.edge.solver import Timer
from wayworks.edge.workflow.deciding import decide_slot, describe_model, node_loads
from wayworks.edge.workflow.learning import run_comparison, run_training
from wayworks.edge.workflow.realtime import run_realtime_training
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
        nodes: A table of id, position, bandwidth_mhz, cpu_ghz, and perhaps latency_s and price.
        tasks: A table of id, position, data_mbit, megacycles, cpu_ghz, and perhaps deadline_s and energy_j.
        policy: "solver", "greedy", "local", "edge" or "exhaustive", or what `train` returned, or its file.
        losses: A table of task, node and loss_db, for links that were measured.
        scenario: Only its radio, its usual node, `energy_of` and `cost_weight_s` are used.
        time_limit: In seconds. The best decision so far is returned, with its gap.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    options = DecideOptions.given(time_limit=time_limit, seed=seed, **keywords)
    settings, decider = _for_one_slot(scenario, policy)
    check_names(options.columns, (*NODE_TABLE, *TASK_TABLE, *(() if losses is None else LOSS_COLUMNS)))
    with shared_by_tables(options.reading) as reading:
        network, work = read_nodes(nodes, reading, settings.nodes), read_tasks(tasks, reading)
        measured = [] if losses is None else read_losses(losses, reading, work.rows, network.rows)
    slot, places = slot_of(network.rows, work.rows, measured, settings)
    _, columns, figures = decide_slot(
        slot, work.rows["id"].to_list(), network.rows, decider, Timer.of(options.time_limit)
    )
    decisions = pl.DataFrame(columns, schema_overrides={"node": pl.String})
    assumptions = {
        "Model": describe_model(settings),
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
    policy: AnyPolicy | Function | None = None,
    slots: int | None = None,
    sweep: str | None = None,
    late_target: float | None = None,
    seeds: int | None = None,
    **keywords: Unpack[Keywords],
) -> Simulation:
    """Run a network over time, and perhaps find the least of it that meets a target.

    Args:
        scenario: A scenario file, or its keys.
        policy: As for `decide`, or "learned", "rule", or a function from the environment's observation to its
            action. Unless given, "learned" where tight deadlines are met in real time, and else "solver".
        slots: How many, in place of the scenario's.
        sweep: "nodes", "capacity", "bandwidth" or "cpu", in place of the scenario's.
        late_target: The share of tasks that may be late in a sweep.
        seeds: The runs behind each network of a sweep.
    """
    options = SimulateOptions.given(
        slots=slots, sweep=sweep, late_target=late_target, seeds=seeds, **keywords
    )
    settings = Scenario.opened(scenario)
    return Simulation(
        **vars(run_simulation(settings, None if policy is None else _decider(policy), options)),
        inputs=files_among(scenario, policy, settings.files),
    )


def train(
    scenario: AnyScenario | None = None,
    *,
    method: str | None = None,
    devices: int | None = None,
    rounds: int = 200,
    seed: int = 0,
    **keywords: Unpack[ReadKeywords],
) -> Training:
    """Train a policy on a scenario, or on the paper's network.

    It learns on the simulator, to decide each task as it comes. Only where the scenario is the paper's slots,
    with no cloud and no `sharing`, does it learn to decide a slot.

    Args:
        method: "cem", "edrl-device", the paper's "edrl", or its baseline "ddpg". Unless given, the first on
            the simulator and the second on slots.
        devices: In training. The policy then decides for any number.
        rounds: Of 20 updates each.
    """
    options = TrainOptions.given(method=method, devices=devices, rounds=rounds, seed=seed, **keywords)
    settings = Scenario.opened(scenario)
    everywhere = World.of(settings.with_devices(options.devices), options.reading)
    check_outages(everywhere)
    on_slots = (
        settings.is_synchronised and not settings.cloud and settings.nodes.sharing in (None, "reserved")
    )
    if on_slots and options.method == "cem":
        raise InputError(
            'cem learns in real time. Give a scenario with rate_per_s, a trace or sharing = "solved".'
        )
    run = run_training if on_slots else run_realtime_training
    return Training(
        **vars(run(everywhere.with_chosen_nodes(), options)), inputs=files_among(scenario, settings.files)
    )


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
    settings, decider = _for_one_slot(scenario, policy)
    check_names(options.columns, NODE_TABLE)
    network = None if nodes is None else read_nodes(nodes, options.reading, settings.nodes).rows
    serving.serve(
        lambda token: manager(network, decider, settings, options.time_limit, token),
        host=host,
        port=port,
        token=token,
        page="docs",
    )


def demo(*, policy: AnyPolicy | Function | None = None, **keywords: Unpack[RunKeywords]) -> Simulation:
    """Simulate the synthetic example, and find how many nodes it needs."""
    return simulate(example.SCENARIO, policy=policy, **keywords)


def init(folder: PathLike) -> list[Path]:
    """Write `nodes.csv`, `tasks.csv` and `scenario.toml`. Nothing is ever overwritten."""
    return write_starters(folder, example.starter_files())


def _for_one_slot(scenario: AnyScenario | None, policy: AnyPolicy) -> tuple[Scenario, Decider]:
    settings, decider = Scenario.opened(scenario), _decider(policy)
    if settings.cloud:
        raise InputError(
            "Only simulate has a [cloud]. Remove it, and list the cloud as a node with a latency_s."
        )
    if decider.decide is None:
        raise InputError(
            f"{decider.name} decides tasks as they come, not a slot. Use it in simulate, or use solver."
        )
    return settings, decider


def _decider(policy: AnyPolicy | Function) -> Decider:
    return decider_of(policy.policy if isinstance(policy, Training) else policy)
