"""The fleet's verbs. Their keywords are declared in `options`, and their results in `results`.

Each imports its own workflow, so that a command loads only what it needs.
"""

from pathlib import Path

from wayworks.common.declared import verb
from wayworks.common.files import PathLike
from wayworks.common.results import write_starters
from wayworks.fleet import example
from wayworks.fleet.options import (
    CertifyOptions,
    CompareOptions,
    DemoOptions,
    ExportOptions,
    SimulateOptions,
    TrainOptions,
)
from wayworks.fleet.results import Comparison, Export, Simulation, Training


@verb(SimulateOptions)
def simulate(options: SimulateOptions) -> Simulation:
    """Fly many sequences of links, and give a verdict on the scenario's requirements.

    The scenario may be its keys, and the controller what `train` or `export` returned.
    """
    from wayworks.fleet.workflow.simulate.run import run_simulation

    return run_simulation(options)


@verb(CertifyOptions)
def certify(options: CertifyOptions) -> Simulation:
    """Like `simulate`, with enough runs for a verdict, and the proof for far larger fleets.

    For a flight that passes on the model, it also finds the `margins`: the most delay and loss that it bears.
    """
    from wayworks.fleet.workflow.simulate.run import run_simulation

    return run_simulation(options, is_thorough=True, with_margins=options.margins)


@verb(ExportOptions)
def export(options: ExportOptions) -> Export:
    """The scenario's controller and safety filter, to run on board. `lqr` needs no training."""
    from wayworks.fleet.workflow.export.run import run_export

    return run_export(options)


@verb(TrainOptions)
def train(options: TrainOptions) -> Training:
    """Train one small network for every follower, and score it beside LQR with relay."""
    from wayworks.fleet.workflow.train.run import run_training

    return run_training(options)


@verb(CompareOptions)
def compare(options: CompareOptions) -> Comparison:
    """Fly every controller on the same links: on your scenario, or on the paper's."""
    from wayworks.fleet.workflow.compare.run import run_comparison

    return run_comparison(options)


@verb(DemoOptions)
def demo(options: DemoOptions) -> Simulation:
    """Simulate the paper's scenario."""
    return simulate(example.REFERENCE, **vars(options))


def init(folder: PathLike) -> list[Path]:
    """Write `reference.toml` and `drones.toml`. Nothing is ever overwritten."""
    return write_starters(
        folder, {path.name: path.read_bytes() for path in (example.REFERENCE, example.DRONES)}
    )
