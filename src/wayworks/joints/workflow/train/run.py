"""Training a model on a survey's labelled points, and its held-out scores."""

import re
from dataclasses import replace

import polars as pl

from wayworks.common.errors import chosen
from wayworks.common.tables.headers import squashed
from wayworks.joints.methods.fitting import fit_model
from wayworks.joints.methods.folds import fold_masks
from wayworks.joints.options import TrainOptions
from wayworks.joints.readers import read_survey
from wayworks.joints.results import Training
from wayworks.joints.workflow.shared import scores
from wayworks.joints.workflow.shared.descriptions import describe_frame, describe_model
from wayworks.joints.workflow.shared.labels import labelled_part

_SOUND = re.compile(
    r"(?:sound|good|ok|intact|healthy|normal|solid|undamaged|unflawed)(?:concrete|lining)?"
    r"|none|defectfree|完好|无冷缝|正常"
    r"|non?(?:coldjoint|joint|defect|crack|damage|flaw|void|delamination|fault)(?:s|ed|ive)?"
)


def run_training(options: TrainOptions) -> Training:
    survey = read_survey(options.traces, options)
    known, names, groups = labelled_part(survey)
    sound = _sound_class(sorted(set(names.tolist())), options.sound)
    fit = fit_model(known.recordings, names, groups, options, survey)
    model, called = replace(fit.model, sound=sound, synthetic=survey.synthetic), fit.held_out.argmax(axis=1)
    matrix = scores.confusion_matrix(fit.labels, called, len(model.classes))
    classes = scores.class_table(model.classes, matrix)
    calibration = scores.calibration_table(fit.labels, fit.held_out)
    points = known.points[fit.rows].select("id", "label", "group", fold=pl.Series(fit.folds + 1))
    folds = points.group_by("fold").agg(
        groups=pl.col("group").drop_nulls().unique(maintain_order=True).str.join(", "), traces=pl.len()
    )
    by_fold = [scores.accuracies(fit.labels[held], called[held]) for held in fold_masks(fit.folds)]
    validation = "random" if groups is None or len(fit.split_at_random) == len(model.classes) else "group"
    summary = {
        "method": model.method,
        "tuner": model.tuner,
        "seed": options.seed,
        "traces": len(fit.rows),
        "unlabelled": len(survey) - len(known),
        "left_out": len(known) - len(fit.rows),
        "validation": validation,
        "optimistic": validation == "random" or bool(fit.split_at_random),
        "split_at_random": list(fit.split_at_random),
        **scores.accuracies(fit.labels, called),
        "recall": dict(classes.select("class", "recall").rows()),
        "calibration_error": calibration.select(
            ((pl.col("confidence") - pl.col("right")).abs().dot("traces")) / len(fit.rows)
        ).item(),
        "sound": sound,
        "synthetic": model.synthetic,
        "assumptions": {"Traces": [describe_frame(model), *survey.notes], "Model": describe_model(model)},
    }
    return Training(
        model=model,
        classes=classes,
        confusion=scores.confusion_table(model.classes, matrix),
        calibration=calibration,
        folds=folds.sort("fold").hstack(pl.DataFrame(by_fold).select(pl.all().round(4))),
        points=points.with_columns(scores.called_columns(model.classes, fit.held_out)),
        summary=summary,
        inputs=survey.files,
    )


def _sound_class(classes: list[str], given: str | None) -> str | None:
    if given is not None:
        return chosen({name: name for name in classes}, given, "--sound")
    named = [name for name in classes if _SOUND.fullmatch(squashed(name))]
    return named[0] if len(named) == 1 else None
