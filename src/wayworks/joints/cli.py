"""The `wayworks joints` commands. Each passes its options to the function of the same name in the API."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from wayworks import joints as api
from wayworks.common.options import (
    READING,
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

app = Typer(no_args_is_help=True, help="Find cold joints and other defects in concrete from hammer traces.")

_TRACES = Argument(metavar="TRACES...", help="Tables, .npz or instrument files, folders, or manifests.")
Traces = Annotated[list[Path], _TRACES]
Manifest = Annotated[Path | None, Option(metavar="FILE", help="Labels, groups and positions, by file or id.")]
Rate = Annotated[
    float | None,
    Option(metavar="HZ", help="The sampling rate, if the files lack it.", rich_help_panel=READING),
]
Channel = Annotated[
    str | None,
    Option(
        metavar="C",
        help="A name, or a number from 1.",
        show_default="each is a point",
        rich_help_panel=READING,
    ),
]
Skip = Annotated[
    list[str] | None, Option(metavar="FILE", help="Leave out this file. Repeatable.", rich_help_panel=READING)
]
Cores = Annotated[int | None, Option(metavar="N", help="The most cores to list.", show_default="as needed")]
_ECHOES = "Thickness and depth"
Speed = Annotated[float | None, Option(metavar="M/S", help="The speed of P-waves.", rich_help_panel=_ECHOES)]
KnownThickness = Annotated[
    str | None,
    Option(
        metavar="M",
        help="Of the sound concrete, like 0.2 or 20cm. It gives the speed.",
        rich_help_panel=_ECHOES,
    ),
]
KnownAt = Annotated[
    str | None, Option(metavar="ID", help="The one point whose thickness is known.", rich_help_panel=_ECHOES)
]
DesignThickness = Annotated[
    str | None, Option(metavar="M", help="Flag points that are thinner.", rich_help_panel=_ECHOES)
]


@app.command()
def demo(
    seed: Seed = 0, threads: Threads = None, cluster: Cluster = None, out: Out = Path("results/joints-demo")
) -> None:
    """Train on simulated cores, and map a simulated wall."""
    deliver(api.demo, api.Classification, **locals())


@app.command()
def init(folder: Folder) -> None:
    """Write the example's files, to see how yours should look."""
    announce_starters(
        api.init(folder),
        "wayworks joints screen {2} --speed 4000",
        "wayworks joints train {0}",
        "wayworks joints classify {1} --model results/joints-train/model.safetensors",
    )


@app.command()
def train(
    traces: Traces,
    manifest: Manifest = None,
    method: Annotated[str, Option(metavar="M", help="blend, pooled, spectrum or paper.")] = "blend",
    tuner: Annotated[
        str | None, Option(metavar="T", help="ihlbo, hlbo, soa, ssa, random or none.", show_default="ihlbo")
    ] = None,
    epochs: Annotated[
        int | None, Option(metavar="N", help="Of a network.", show_default="30; 500 for paper")
    ] = None,
    sound: Annotated[
        str | None, Option(metavar="CLASS", help="The harmless class.", show_default="by its name")
    ] = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/joints-train"),
    rate: Rate = None,
    channel: Channel = None,
    skip: Skip = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Learn the classes from labelled traces, and say how far to trust the model."""
    deliver(api.train, api.Training, **locals())


@app.command()
def classify(
    traces: Traces,
    model: Annotated[Path, Option(metavar="FILE", help="The model.safetensors that train wrote.")],
    manifest: Manifest = None,
    cores: Cores = None,
    speed: Speed = None,
    known_thickness: KnownThickness = None,
    known_at: KnownAt = None,
    design_thickness: DesignThickness = None,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/joints-classify"),
    rate: Rate = None,
    channel: Channel = None,
    skip: Skip = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Class each point, draw the map, and list where to core next."""
    deliver(api.classify, api.Classification, **locals())


@app.command()
def screen(
    traces: Traces,
    manifest: Manifest = None,
    cores: Cores = None,
    speed: Speed = None,
    known_thickness: KnownThickness = None,
    known_at: KnownAt = None,
    design_thickness: DesignThickness = None,
    seed: Seed = 0,
    out: Out = Path("results/joints-screen"),
    rate: Rate = None,
    channel: Channel = None,
    skip: Skip = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """With no cores yet, find the points and regions that show signs of a defect."""
    deliver(api.screen, api.Screening, **locals())


@app.command()
def thickness(
    traces: Traces,
    manifest: Manifest = None,
    cores: Cores = None,
    speed: Speed = None,
    known_thickness: KnownThickness = None,
    known_at: KnownAt = None,
    design_thickness: DesignThickness = None,
    out: Out = Path("results/joints-thickness"),
    rate: Rate = None,
    channel: Channel = None,
    skip: Skip = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Measure the thickness by impact echo, and flag where the lining is too thin."""
    deliver(api.thickness, api.Thickness, **locals())


@app.command()
def synthesise(
    count: Annotated[int, Option(metavar="N", help="How many traces.")] = 1920,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/joints-synthesise"),
) -> None:
    """Simulate labelled traces with elastic waves."""
    deliver(api.synthesise, api.Synthesis, **locals())


@app.command()
def compare(
    traces: Annotated[
        list[Path] | None, Argument(metavar="[TRACES]...", help="Labelled traces.", show_default="simulated")
    ] = None,
    manifest: Manifest = None,
    seeds: Seeds = 3,
    epochs: Annotated[int, Option(metavar="N", help="Of the paper's network. The paper has 500.")] = 15,
    seed: Seed = 0,
    threads: Threads = None,
    cluster: Cluster = None,
    out: Out = Path("results/joints-compare"),
    rate: Rate = None,
    channel: Channel = None,
    skip: Skip = None,
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Score every method and optimiser, as the paper does and on new groups."""
    deliver(api.compare, api.Comparison, **locals())
