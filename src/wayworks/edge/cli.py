"""The `wayworks edge` commands. Each passes its options to the function of the same name in the API."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from wayworks import edge as api
from wayworks.common.options import (
    Cluster,
    Columns,
    DateOrder,
    Encoding,
    Folder,
    Host,
    Out,
    Port,
    Seed,
    Seeds,
    Sheet,
    Threads,
    Token,
    announce_starters,
    column_headers,
    deliver,
)

app = Typer(no_args_is_help=True, help="Decide who offloads where in an edge network, and size the network.")

_NODES = Option(metavar="FILE", help="A table of id, position, bandwidth_mhz and cpu_ghz.")
Policy = Annotated[
    str, Option(metavar="P", help="solver, greedy, local, edge, exhaustive, or a file from train.")
]
RunPolicy = Annotated[
    str | None,
    Option(
        metavar="P",
        help="learned, rule, solver, greedy, local, edge, exhaustive, or a file from train.",
        show_default="learned for tight deadlines in real time, else solver",
    ),
]
RadioFile = Annotated[Path | None, Option(metavar="FILE", help="A scenario, for its radio and usual node.")]
TimeLimit = Annotated[float, Option(metavar="SECONDS", help="Then the best so far is given, with its gap.")]
Rounds = Annotated[int, Option(metavar="N", help="Rounds of training, of 20 updates each.")]


@app.command()
def demo(
    policy: RunPolicy = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/edge-demo"),
) -> None:
    """Simulate a built-in, synthetic network, and find how many nodes it needs."""
    deliver(api.demo, api.Simulation, **locals())


@app.command()
def init(folder: Folder) -> None:
    """Write the example's files, to edit into your own."""
    announce_starters(
        api.init(folder), "wayworks edge decide --nodes {0} --tasks {1}", "wayworks edge simulate {2}"
    )


@app.command()
def decide(
    nodes: Annotated[Path, _NODES],
    tasks: Annotated[
        Path, Option(metavar="FILE", help="A table of id, position, data_mbit, megacycles and cpu_ghz.")
    ],
    policy: Policy = "solver",
    losses: Annotated[
        Path | None, Option(metavar="FILE", help="Measured links: task, node and loss_db.")
    ] = None,
    scenario: RadioFile = None,
    time_limit: TimeLimit = 10,
    seed: Seed = 0,
    out: Out = Path("results/edge-decide"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Decide one slot, and prove how close that is to the best."""
    deliver(api.decide, api.Decisions, **locals())


@app.command()
def simulate(
    scenario: Annotated[Path, Argument(metavar="SCENARIO", help="A scenario file; init writes one.")],
    policy: RunPolicy = None,
    slots: Annotated[int | None, Option(metavar="N", help="How many.", show_default="the scenario's")] = None,
    sweep: Annotated[str | None, Option(metavar="OVER", help="nodes, capacity, bandwidth or cpu.")] = None,
    late_target: Annotated[
        float | None, Option(metavar="SHARE", help="For the sweep.", show_default="0.05")
    ] = None,
    seeds: Annotated[
        int | None, Option(metavar="N", help="Runs of each network in the sweep.", show_default="5")
    ] = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/edge-simulate"),
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Run a network over time, and find the least of it that meets a target."""
    deliver(api.simulate, api.Simulation, **locals())


@app.command()
def train(
    scenario: Annotated[
        Path | None, Argument(metavar="[SCENARIO]", help="To learn on.", show_default="the paper's")
    ] = None,
    method: Annotated[
        str | None,
        Option(
            metavar="M", help="cem, edrl-device, edrl or ddpg.", show_default="cem, or edrl-device on slots"
        ),
    ] = None,
    devices: Annotated[
        int | None, Option(metavar="N", help="In training.", show_default="the scenario's, or 10")
    ] = None,
    rounds: Rounds = 200,
    seed: Seed = 0,
    out: Out = Path("results/edge-train"),
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Train a policy, and score it against the solver."""
    deliver(api.train, api.Training, **locals())


@app.command()
def compare(
    seeds: Seeds = 3,
    rounds: Rounds = 200,
    cases: Annotated[int, Option(metavar="N", help="Slots behind each point, for each seed.")] = 40,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/edge-compare"),
) -> None:
    """Draw the paper's figures for every policy, with the optimum in them."""
    deliver(api.compare, api.Comparison, **locals())


@app.command()
def serve(
    nodes: Annotated[Path | None, _NODES] = None,
    policy: Policy = "solver",
    scenario: RadioFile = None,
    time_limit: TimeLimit = 1,
    host: Host = "127.0.0.1",
    port: Port = 8422,
    token: Token = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Answer POST /decide over HTTP, as the paper's edge manager."""
    options = locals()
    options["columns"] = column_headers(columns)
    api.serve(**options)
