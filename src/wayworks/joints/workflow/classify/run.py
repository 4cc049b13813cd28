"""Classing a survey's points with a model."""

import numpy as np
import polars as pl

from wayworks.joints.model import Model
from wayworks.joints.options import ClassifyOptions
from wayworks.joints.physics.signs import Signs
from wayworks.joints.readers import read_survey
from wayworks.joints.results import Classification, Training
from wayworks.joints.workflow.shared import coring, scores
from wayworks.joints.workflow.shared.descriptions import describe_frame, describe_model
from wayworks.joints.workflow.shared.echo_columns import measure_echoes
from wayworks.joints.workflow.shared.regions import with_regions
from wayworks.joints.workflow.shared.surveys import (
    find_faults,
    survey_summary,
    with_flags,
)

_ASSUMED = [
    f"A missed defect costs as much as {coring.MISS_COST} needless cores. So a call of sound is "
    f"doubtful below {1 - coring.DOUBT / coring.MISS_COST:.0%} confidence, and any other below "
    f"{1 - coring.DOUBT:.0%}.",
    "The list avoids neighbours, and points that already have a label. --cores sets its length.",
]


def run_classification(options: ClassifyOptions) -> Classification:
    model = options.model.model if isinstance(options.model, Training) else options.model
    model = model if isinstance(model, Model) else Model.load(model)
    survey = read_survey(options.traces, options)
    faults, (traces, is_short) = find_faults(survey), model.frame.conform(survey.recordings)
    signs = Signs.of(survey.recordings, survey.points)
    chances = model.probabilities(traces, (signs, survey.points), workers=options.workers)
    unlike = model.novelty.is_unlike(traces, model.frame.top)
    faults |= {"short": is_short & ~faults["dead"], "unlike training": unlike & ~faults["dead"]}
    chances[faults["dead"]] = np.nan
    sound = model.classes.index(model.sound) if model.sound else None
    risk = np.nan_to_num(coring.risks(chances, sound))
    doubtful = (risk >= coring.DOUBT) | faults["unlike training"]
    called, confidence, *by_class = scores.called_columns(model.classes, chances)
    points = with_flags(survey, faults).with_columns(called, confidence, *by_class, doubtful=doubtful)
    echoes = measure_echoes(survey.points, signs, options)
    is_defect = (
        (called != model.sound).fill_null(False).to_numpy() if model.sound else np.zeros(len(survey), bool)
    )
    points, regions = with_regions(
        points.with_columns(echoes.columns),
        signs.surface.regions(is_defect),
        signs.surface,
        kind=pl.col("class"),
    )

    uncored = coring.is_uncored(survey) & ~faults["dead"]
    worth = np.where(doubtful, np.maximum(risk, coring.DOUBT), 0) * uncored
    # One core proves each kind of defect.
    for label in range(len(model.classes)) if sound is not None else ():
        if label != sound and (rows := np.flatnonzero(uncored & (chances.argmax(axis=1) == label))).size:
            worth[rows[np.argmax(chances[rows, label])]] = coring.MISS_COST
    reason = (
        pl.when(pl.Series(worth == coring.MISS_COST)).then(pl.lit("to confirm the defect"))
        .when(pl.Series(faults["unlike training"])).then(pl.lit("unlike the training traces"))
        .when(pl.col("class").eq_missing(model.sound)).then(pl.lit("may hide a defect"))
        .otherwise(pl.lit("the class is in doubt"))
    )  # fmt: skip
    points, cores = coring.with_cores(
        points.with_columns(reason=reason), coring.choose_cores(points, worth, options.cores)
    )
    points = points.select(
        "id", "class", "confidence", "core", pl.exclude("id", "class", "confidence", "core", "reason")
    )
    summary = survey_summary(survey, faults, cores, regions, echoes, options) | {
        "classes": {name: int((called == name).sum()) for name in model.classes},
        "doubtful": int(doubtful.sum()),
        "sound": model.sound,
        "synthetic_model": model.synthetic,
        "against_labels": _against_labels(points, model),
        "assumptions": {
            "Traces": [describe_frame(model), *survey.notes],
            "Model": describe_model(model),
            "Cores": _ASSUMED,
            "Echoes": echoes.assumptions,
        },
    }
    return Classification(
        survey=survey,
        signs=signs,
        points=points,
        regions=regions,
        cores=cores,
        summary=summary,
        inputs=(*survey.files, *options.files),
    )


def _against_labels(points: pl.DataFrame, model: Model) -> dict[str, float] | None:
    codes = {name.lower(): code for code, name in enumerate(model.classes)}
    pairs = points.select(
        pl.col("label", "class").str.to_lowercase().replace_strict(codes, default=None)
    ).drop_nulls()
    return {"points": pairs.height, **scores.accuracies(*pairs.to_numpy().T)} if pairs.height else None
