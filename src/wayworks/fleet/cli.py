"""The `wayworks fleet` commands. Each passes its options to the function of the same name in the API."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from wayworks import fleet as api
from wayworks.common.options import (
    Cluster,
    Columns,
    Encoding,
    Folder,
    Out,
    Seed,
    Seeds,
    Sheet,
    Threads,
    announce_starters,
    deliver,
)

app = Typer(no_args_is_help=True, help="Hold a fleet in formation over switching links.")

Scenario = Annotated[Path, Argument(metavar="SCENARIO", help="A scenario file; init writes two.")]
_OWN = "the scenario's"
Controller = Annotated[
    str | None,
    Option(
        metavar="C", help="lqr, policy, mpc, nn-mpc, gains, event, or a policy's file.", show_default=_OWN
    ),
]
Network = Annotated[
    str | None,
    Option(metavar="N", help="For nn-mpc: fitnet, feedforward, cascade or recurrent.", show_default=_OWN),
]
Plant = Annotated[str | None, Option(metavar="P", help="model, or RotorPy's quadrotor.", show_default=_OWN)]
Runs = Annotated[int | None, Option(metavar="N", help="Sequences of links.", show_default=_OWN)]


@app.command()
def demo(
    controller: Controller = None,
    network: Network = None,
    runs: Runs = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/fleet-demo"),
) -> None:
    """Simulate the paper's four followers."""
    deliver(api.demo, api.Simulation, **locals())


@app.command()
def init(folder: Folder) -> None:
    """Write the paper's scenario and a drone formation, to edit into your own."""
    announce_starters(api.init(folder), "wayworks fleet simulate {1}")


@app.command()
def simulate(
    scenario: Scenario,
    controller: Controller = None,
    network: Network = None,
    plant: Plant = None,
    runs: Runs = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/fleet-simulate"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Fly many sequences of links, and give a verdict on the scenario's requirements."""
    deliver(api.simulate, api.Simulation, **locals())


@app.command()
def train(
    scenario: Scenario,
    rounds: Annotated[int, Option(metavar="N", help="Rounds of training.")] = 200,
    runs: Runs = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/fleet-train"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Train a policy to run on board, and score it beside LQR."""
    deliver(api.train, api.Training, **locals())


@app.command()
def export(
    scenario: Scenario,
    controller: Annotated[
        str | None, Option(metavar="C", help="lqr, policy, or a policy's file.", show_default=_OWN)
    ] = None,
    seed: Seed = 0,
    out: Out = Path("results/fleet-export"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Write the controller and its safety filter, to run on board. lqr needs no training."""
    deliver(api.export, api.Export, **locals())


@app.command()
def certify(
    scenario: Scenario,
    controller: Controller = None,
    margins: Annotated[bool, Option(help="Find the most delay and loss that it bears.")] = True,
    runs: Runs = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/fleet-certify"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Fly enough runs for a verdict, and find the margins and the proof of stability."""
    deliver(api.certify, api.Simulation, **locals())


@app.command()
def compare(
    scenario: Annotated[
        Path | None, Argument(metavar="[SCENARIO]", help="Yours.", show_default="the paper's")
    ] = None,
    seeds: Seeds = 20,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/fleet-compare"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Fly every controller on the same links, with the paper's figures and table."""
    deliver(api.compare, api.Comparison, **locals())
