"""The `wayworks edge` commands. Each passes its options to the function of the same name in the API."""

from typing import Any

from typer import Typer

from wayworks import edge as api
from wayworks.common.declared import command
from wayworks.common.options import Folder, announce_starters, column_headers, deliver
from wayworks.edge import options

app = Typer(no_args_is_help=True, help="Decide who offloads where in an edge network, and size the network.")


@app.command()
@command(options.DemoOptions, out="results/edge-demo")
def demo(**given: Any) -> None:
    """Simulate a built-in, synthetic network, and find how many nodes it needs."""
    deliver(api.demo, api.Simulation, **given)


@app.command()
def init(folder: Folder) -> None:
    """Write the example's files, to edit into your own."""
    announce_starters(
        api.init(folder), "wayworks edge decide --nodes {0} --tasks {1}", "wayworks edge simulate {2}"
    )


@app.command()
@command(options.DecideOptions, out="results/edge-decide")
def decide(**given: Any) -> None:
    """Decide one slot, and prove how close that is to the best."""
    deliver(api.decide, api.Decisions, **given)


@app.command()
@command(options.SimulateOptions, out="results/edge-simulate")
def simulate(**given: Any) -> None:
    """Run a network over time, and find the least of it that meets a target."""
    deliver(api.simulate, api.Simulation, **given)


@app.command()
@command(options.TrainOptions, out="results/edge-train")
def train(**given: Any) -> None:
    """Train a policy, and score it against the solver."""
    deliver(api.train, api.Training, **given)


@app.command()
@command(options.CompareOptions, out="results/edge-compare")
def compare(**given: Any) -> None:
    """Draw the paper's figures for every policy, with the optimum in them."""
    deliver(api.compare, api.Comparison, **given)


@app.command()
@command(options.ServeOptions, out=None)
def serve(*, columns: list[str] | None, **given: Any) -> None:
    """Answer POST /decide over HTTP, as the paper's edge manager."""
    api.serve(columns=column_headers(columns), **given)
