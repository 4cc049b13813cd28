"""The `wayworks fleet` commands. Each passes its options to the function of the same name in the API."""

from typing import Any

from typer import Typer

from wayworks import fleet as api
from wayworks.common.declared import command
from wayworks.common.options import Folder, announce_starters, deliver
from wayworks.fleet import options

app = Typer(no_args_is_help=True, help="Hold a fleet in formation over switching links.")


@app.command()
@command(options.DemoOptions, out="results/fleet-demo")
def demo(**given: Any) -> None:
    """Simulate the paper's four followers."""
    deliver(api.demo, api.Simulation, **given)


@app.command()
def init(folder: Folder) -> None:
    """Write the paper's scenario and a drone formation, to edit into your own."""
    announce_starters(api.init(folder), "wayworks fleet simulate {1}")


@app.command()
@command(options.SimulateOptions, out="results/fleet-simulate")
def simulate(**given: Any) -> None:
    """Fly many sequences of links, and give a verdict on the scenario's requirements."""
    deliver(api.simulate, api.Simulation, **given)


@app.command()
@command(options.TrainOptions, out="results/fleet-train")
def train(**given: Any) -> None:
    """Train a policy to run on board, and score it beside LQR."""
    deliver(api.train, api.Training, **given)


@app.command()
@command(options.ExportOptions, out="results/fleet-export")
def export(**given: Any) -> None:
    """Write the controller and its safety filter, to run on board. lqr needs no training."""
    deliver(api.export, api.Export, **given)


@app.command()
@command(options.CertifyOptions, out="results/fleet-certify")
def certify(**given: Any) -> None:
    """Fly enough runs for a verdict, and find the margins and the proof of stability."""
    deliver(api.certify, api.Simulation, **given)


@app.command()
@command(options.CompareOptions, out="results/fleet-compare")
def compare(**given: Any) -> None:
    """Fly every controller on the same links, with the paper's figures and table."""
    deliver(api.compare, api.Comparison, **given)
