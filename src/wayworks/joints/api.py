"""The joints verbs. Their keywords are declared in `options`, and their results in `results`.

Each imports its own workflow, so that a command loads only what it needs.
"""

from pathlib import Path

from wayworks.common.declared import RunOptions, verb
from wayworks.common.files import PathLike
from wayworks.common.results import write_starters
from wayworks.joints.options import (
    ClassifyOptions,
    CompareOptions,
    SurveyOptions,
    SynthesiseOptions,
    TraceOptions,
    TrainOptions,
)
from wayworks.joints.readers import read_survey
from wayworks.joints.results import Classification, Comparison, Screening, Synthesis, Thickness, Training
from wayworks.joints.traces import Survey


@verb(TraceOptions)
def read(options: TraceOptions) -> Survey:
    """Read traces as every verb does.

    They may also be a data frame, an array, or a dictionary like an `.npz`.
    """
    return read_survey(options.traces, options)


@verb(TrainOptions)
def train(options: TrainOptions) -> Training:
    """Learn the classes of the labelled traces, and score the method on groups that it has not seen.

    Points with no label show what is usual in their group.
    """
    from wayworks.joints.workflow.train.run import run_training

    return run_training(options)


@verb(ClassifyOptions)
def classify(options: ClassifyOptions) -> Classification:
    """Class each point, flag bad traces, and list where to core next: 10 points, or one in 20.

    The model may be what `train` returned.
    """
    from wayworks.joints.workflow.classify.run import run_classification

    return run_classification(options)


@verb(SurveyOptions)
def screen(options: SurveyOptions) -> Screening:
    """With no labels, find the points and regions that show signs of a flaw or a joint.

    It lists a core for each region, or two for a large one.
    """
    from wayworks.joints.workflow.screen.run import run_screening

    return run_screening(options)


@verb(SurveyOptions)
def thickness(options: SurveyOptions) -> Thickness:
    """Measure the thickness at each point by impact echo. It needs `speed` or `known_thickness`."""
    from wayworks.joints.workflow.thickness.run import run_thickness

    return run_thickness(options)


@verb(SynthesiseOptions)
def synthesise(options: SynthesiseOptions) -> Synthesis:
    """Simulate labelled traces across sound concrete, slight joints and cold joints."""
    from wayworks.joints.workflow.synthesise.run import run_synthesis

    return run_synthesis(options)


@verb(CompareOptions)
def compare(options: CompareOptions) -> Comparison:
    """Score every method and optimiser, on your labelled traces or on 1,920 simulated ones."""
    from wayworks.joints.workflow.compare.run import run_comparison

    traces = options.traces
    if traces is None:
        traces = synthesise(seed=options.seed, threads=options.threads, cluster=options.cluster).survey
    return run_comparison(read_survey(traces, options), options)


@verb(RunOptions)
def demo(options: RunOptions) -> Classification:
    """Train on simulated cores, and class a simulated wall that has a cold joint."""
    from wayworks.joints.example import cores_and_wall

    cored, wall = cores_and_wall(options.seed, options.workers)
    return classify(wall, model=train(cored, **vars(options)), **vars(options))


def init(folder: PathLike) -> list[Path]:
    """Write the demo's `cores.csv` and `survey.csv`, and impact echo as `slab.csv`. None is overwritten."""
    from wayworks.joints.example import starter_files

    return write_starters(folder, starter_files())
