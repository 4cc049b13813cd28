"""The joints verbs."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

import polars as pl

from wayworks.common.files import PathLike
from wayworks.common.results import files_among, write_starters
from wayworks.common.settings import ReadKeywords, RunKeywords, RunOptions
from wayworks.common.tables import Source
from wayworks.joints.model import Model
from wayworks.joints.options import (
    CompareOptions,
    SurveyOptions,
    SynthesisOptions,
    TraceOptions,
    TrainOptions,
)
from wayworks.joints.readers import Traces, read_survey
from wayworks.joints.readers.starters import starter_table
from wayworks.joints.report import Classification, Comparison, Screening, Synthesis, Thickness, Training
from wayworks.joints.traces import Survey
from wayworks.joints.workflow.classifying import run_classification
from wayworks.joints.workflow.comparing import run_comparison
from wayworks.joints.workflow.measuring import run_measuring
from wayworks.joints.workflow.screening import run_screening
from wayworks.joints.workflow.training import run_training

_EXAMPLE_CORES = 384


class TraceKeywords(ReadKeywords, total=False):
    """How to read traces. Each is needed only where a file cannot speak for itself."""

    rate: float | None
    """The sampling rate in Hz."""
    channel: str | int | None
    """Of files with several: a name, or a number from 1. Otherwise each channel is a point."""
    skip: str | list[str] | None
    """Files to leave out of a folder or a manifest, by name. `*` stands for any text."""


class SurveyKeywords(TraceKeywords, RunKeywords):
    """How to read traces, and how to run."""


class EchoKeywords(TraceKeywords, total=False):
    """How to read traces, and how to turn echoes into thickness. Lengths are in metres, or like "20cm"."""

    speed: float | None
    """Of P-waves, in m/s."""
    known_thickness: float | str | None
    """Of the sound concrete, or at the point `known_at`. It gives the speed."""
    known_at: str | None
    design_thickness: float | str | None
    """Points that are surely thinner are flagged."""


class ClassifyKeywords(EchoKeywords, RunKeywords):
    """How to read traces, measure echoes and run."""


def read(traces: Traces, *, manifest: Source | None = None, **keywords: Unpack[TraceKeywords]) -> Survey:
    """Read traces as every verb does.

    Args:
        traces: Files, folders or manifests; a data frame; an array; or a dictionary like an `.npz`.
        manifest: A table of labels, groups and positions, for the points that it names by file or id.
    """
    return read_survey(traces, manifest, TraceOptions.given(**keywords))


def train(
    traces: Traces,
    *,
    manifest: Source | None = None,
    method: str = "blend",
    tuner: str | None = None,
    epochs: int | None = None,
    sound: str | None = None,
    **keywords: Unpack[SurveyKeywords],
) -> Training:
    """Learn the classes of the labelled traces, and score the method on groups that it has not seen.

    Args:
        traces: See `read`. Points with no label show what is usual in their group.
        method: "blend", "pooled", "spectrum", or the paper's CNN-BiLSTM-SVM, "paper".
        tuner: For the SVM: "ihlbo" unless given, "hlbo", "soa", "ssa", "random" or "none".
        epochs: Of a network's training. Unless given, 500 for "paper" and else 30.
        sound: The harmless class, where its name does not show it.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    options = TrainOptions.given(method=method, tuner=tuner, epochs=epochs, sound=sound, **keywords)
    survey = read_survey(traces, manifest, options)
    return Training(**vars(run_training(survey, options)), inputs=survey.files)


def classify(
    traces: Traces,
    *,
    model: PathLike | Model | Training,
    manifest: Source | None = None,
    cores: int | None = None,
    **keywords: Unpack[ClassifyKeywords],
) -> Classification:
    """Class each point, flag bad traces, and list where to core next.

    Args:
        traces: See `read`.
        model: What `train` returned, or its file.
        cores: The most to list. Unless given, 10 or one point in 20.
    """
    options = SurveyOptions.given(cores=cores, **keywords)
    trained = model.model if isinstance(model, Training) else model
    trained = trained if isinstance(trained, Model) else Model.load(trained)
    survey = read_survey(traces, manifest, options)
    return Classification(
        **vars(run_classification(survey, trained, options)), inputs=(*survey.files, *files_among(model))
    )


def screen(
    traces: Traces,
    *,
    manifest: Source | None = None,
    cores: int | None = None,
    seed: int = 0,
    **keywords: Unpack[EchoKeywords],
) -> Screening:
    """With no labels, find the points and regions that show signs of a flaw or a joint.

    Args:
        cores: How many to list. Unless given, one for each region, or two for a large one.
    """
    options = SurveyOptions.given(cores=cores, seed=seed, **keywords)
    survey = read_survey(traces, manifest, options)
    return Screening(**vars(run_screening(survey, options)), inputs=survey.files)


def thickness(
    traces: Traces,
    *,
    manifest: Source | None = None,
    cores: int | None = None,
    **keywords: Unpack[EchoKeywords],
) -> Thickness:
    """Measure the thickness at each point by impact echo. It needs `speed` or `known_thickness`."""
    options = SurveyOptions.given(cores=cores, **keywords)
    survey = read_survey(traces, manifest, options)
    return Thickness(**vars(run_measuring(survey, options)), inputs=survey.files)


def synthesise(*, count: int = 1920, **keywords: Unpack[RunKeywords]) -> Synthesis:
    """Simulate labelled traces across sound concrete, slight joints and cold joints."""
    from wayworks.joints import synthesis  # only the simulator needs Numba

    options = SynthesisOptions.given(count=count, **keywords)
    summary = {
        "traces": options.count,
        "seed": options.seed,
        "synthetic": True,
        "assumptions": synthesis.ASSUMPTIONS,
    }
    return Synthesis(
        survey=synthesis.cored_points(options.count, seed=options.seed, workers=options.workers),
        summary=summary,
    )


def compare(
    traces: Traces | None = None,
    *,
    manifest: Source | None = None,
    seeds: int = 3,
    epochs: int = 15,
    **keywords: Unpack[SurveyKeywords],
) -> Comparison:
    """Score every method and optimiser, on your labelled traces or on 1,920 simulated ones.

    Args:
        epochs: Of the paper's network. The paper has 500.
    """
    options = CompareOptions.given(seeds=seeds, epochs=epochs, **keywords)
    given = (
        synthesise(**options.model_dump(include={"seed", "threads", "cluster"})).survey
        if traces is None
        else traces
    )
    survey = read_survey(given, manifest, options)
    return Comparison(**vars(run_comparison(survey, options)), inputs=survey.files)


def demo(**keywords: Unpack[RunKeywords]) -> Classification:
    """Train on simulated cores, and class a simulated wall that has a cold joint."""
    cored, wall = _example(RunOptions.given(**keywords))
    return classify(wall, model=train(cored, **keywords), **keywords)


def init(folder: PathLike) -> list[Path]:
    """Write the demo's `cores.csv` and `survey.csv`, and impact echo as `slab.csv`. None is overwritten."""
    from wayworks.joints.synthesis import slab_survey

    cored, wall = _example(RunOptions())
    surveys = {"cores.csv": cored, "survey.csv": wall, "slab.csv": _unlabelled(slab_survey(seed=0))}
    return write_starters(folder, {name: starter_table(each) for name, each in surveys.items()})


def _example(options: RunOptions) -> tuple[Survey, Survey]:
    from wayworks.joints.synthesis import cored_points, lining_survey

    cored = cored_points(_EXAMPLE_CORES, seed=options.seed, workers=options.workers)
    wall = lining_survey(seed=options.seed, workers=options.workers)
    return cored, _unlabelled(wall)


def _unlabelled(survey: Survey) -> Survey:
    return replace(survey, points=survey.points.with_columns(label=pl.lit(None, pl.String)))
