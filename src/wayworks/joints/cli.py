"""The `wayworks joints` commands. Each passes its options to the function of the same name in the API."""

from typing import Any

from typer import Typer

from wayworks import joints as api
from wayworks.common.declared import RunOptions, command
from wayworks.common.options import Folder, announce_starters, deliver
from wayworks.joints import options

app = Typer(no_args_is_help=True, help="Find cold joints and other defects in concrete from hammer traces.")


@app.command()
@command(RunOptions, out="results/joints-demo")
def demo(**given: Any) -> None:
    """Train on simulated cores, and map a simulated wall."""
    deliver(api.demo, api.Classification, **given)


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
@command(options.TrainOptions, out="results/joints-train")
def train(**given: Any) -> None:
    """Learn the classes from labelled traces, and say how far to trust the model."""
    deliver(api.train, api.Training, **given)


@app.command()
@command(options.ClassifyOptions, out="results/joints-classify")
def classify(**given: Any) -> None:
    """Class each point, draw the map, and list where to core next."""
    deliver(api.classify, api.Classification, **given)


@app.command()
@command(options.SurveyOptions, out="results/joints-screen")
def screen(**given: Any) -> None:
    """With no cores yet, find the points and regions that show signs of a defect."""
    deliver(api.screen, api.Screening, **given)


@app.command()
@command(options.SurveyOptions, out="results/joints-thickness")
def thickness(**given: Any) -> None:
    """Measure the thickness by impact echo, and flag where the lining is too thin."""
    deliver(api.thickness, api.Thickness, **given)


@app.command()
@command(options.SynthesiseOptions, out="results/joints-synthesise")
def synthesise(**given: Any) -> None:
    """Simulate labelled traces with elastic waves."""
    deliver(api.synthesise, api.Synthesis, **given)


@app.command()
@command(options.CompareOptions, out="results/joints-compare")
def compare(**given: Any) -> None:
    """Score every method and optimiser, as the paper does and on new groups."""
    deliver(api.compare, api.Comparison, **given)
