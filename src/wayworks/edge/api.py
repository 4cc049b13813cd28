"""The edge verbs. Their keywords are declared in `options`, and their results in `results`.

Each imports its own workflow, so that a command loads only what it needs.
"""

from pathlib import Path

from wayworks.common.declared import verb
from wayworks.common.files import PathLike
from wayworks.common.results import write_starters
from wayworks.edge.options import (
    CompareOptions,
    DecideOptions,
    DemoOptions,
    ServeOptions,
    SimulateOptions,
    TrainOptions,
)
from wayworks.edge.results import Comparison, Decisions, Simulation, Training


@verb(DecideOptions)
def decide(options: DecideOptions) -> Decisions:
    """Decide who offloads where, with what bandwidth and CPU, and prove how close that is to the best.

    Any table may be a data frame, and the scenario its keys. Nodes may also have a latency_s and a price,
    and tasks a deadline_s and an energy_j.
    """
    from wayworks.edge.workflow.decide.run import run_decision

    return run_decision(options)


@verb(SimulateOptions)
def simulate(options: SimulateOptions) -> Simulation:
    """Run a network over time, and perhaps find the least of it that meets a target.

    The scenario may be its keys. The policy may be a function from the environment's observation to its
    action.
    """
    from wayworks.edge.workflow.simulate.run import run_simulation

    return run_simulation(options)


@verb(TrainOptions)
def train(options: TrainOptions) -> Training:
    """Train a policy on a scenario, or on the paper's network.

    It learns on the simulator, to decide each task as it comes. Only where the scenario is the paper's slots,
    with no cloud and no `sharing`, does it learn to decide a slot.
    """
    from wayworks.edge.workflow.train.run import run_training

    return run_training(options)


@verb(CompareOptions)
def compare(options: CompareOptions) -> Comparison:
    """Train every learner, and draw the paper's figures with the optimum in them."""
    from wayworks.edge.workflow.compare.run import run_comparison

    return run_comparison(options)


@verb(ServeOptions)
def serve(options: ServeOptions) -> None:
    """Answer `POST /decide` until Ctrl-C. The nodes and the time limit are for requests that bring none."""
    from wayworks.edge.service.run import run_service

    run_service(options)


@verb(DemoOptions)
def demo(options: DemoOptions) -> Simulation:
    """Simulate the synthetic example, and find how many nodes it needs."""
    from wayworks.edge.example import SCENARIO

    return simulate(SCENARIO, **vars(options))


def init(folder: PathLike) -> list[Path]:
    """Write `nodes.csv`, `tasks.csv` and `scenario.toml`. Nothing is ever overwritten."""
    from wayworks.edge.example import starter_files

    return write_starters(folder, starter_files())
