"""Classing a survey's points with a model, or ranking them without one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.joints.model import Model
from wayworks.joints.options import SurveyOptions
from wayworks.joints.traces import Survey, is_clipped, is_dead, is_noise, onsets, originals, resting_levels
from wayworks.joints.workflow import coring, scores
from wayworks.joints.workflow.descriptions import describe_frame, describe_model

UNUSUAL = 3.0  # robust standard deviations
_LEAST_TO_SCREEN = 5
_MAD_TO_SD = 1.4826


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SurveyResult:
    survey: Survey
    points: pl.DataFrame
    cores: pl.DataFrame
    summary: dict[str, Any]


def run_classification(survey: Survey, model: Model, options: SurveyOptions) -> SurveyResult:
    faults, (traces, is_short) = _faults(survey), model.frame.conform(survey.recordings)
    chances = model.probabilities(traces, workers=options.workers)
    unlike = model.novelty.is_unlike(traces, model.frame.top)
    faults |= {"short": is_short & ~faults["dead"], "unlike training": unlike & ~faults["dead"]}
    chances[faults["dead"]] = np.nan
    sound = model.classes.index(model.sound) if model.sound else None
    risk = np.nan_to_num(coring.risks(chances, sound))
    doubtful = (risk >= coring.DOUBT) | faults["unlike training"]
    called, confidence, *by_class = scores.called_columns(model.classes, chances)
    points = _described(survey, faults).with_columns(called, confidence, *by_class, doubtful=doubtful)

    uncored = _uncored(survey) & ~faults["dead"]
    worth = np.where(doubtful, np.maximum(risk, coring.DOUBT), 0) * uncored
    for label in (
        range(len(model.classes)) if sound is not None else ()
    ):  # one core proves each kind of defect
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
    summary = _summary(survey, faults, cores, options) | {
        "classes": {name: int((called == name).sum()) for name in model.classes},
        "doubtful": int(doubtful.sum()),
        "sound": model.sound,
        "synthetic_model": model.synthetic,
        "against_labels": _against_labels(points, model),
        "assumptions": {
            "Traces": [describe_frame(model), *survey.notes],
            "Model": describe_model(model),
            "Cores": [
                f"A missed defect costs as much as {coring.MISS_COST} needless cores. So a call of sound is "
                f"doubtful below {1 - coring.DOUBT / coring.MISS_COST:.0%} confidence, and any other below "
                f"{1 - coring.DOUBT:.0%}.",
                "The list avoids neighbours, and points that already have a label. --cores sets its length.",
            ],
        },
    }
    return SurveyResult(survey=survey, points=points, cores=cores, summary=summary)


def run_screening(survey: Survey, options: SurveyOptions) -> SurveyResult:
    for each in survey.recordings:
        each.check_length()
    faults = _faults(survey)
    if (alive := ~faults["dead"]).sum() < _LEAST_TO_SCREEN:
        raise InputError(
            f"Screening compares points with each other, so it needs at least {_LEAST_TO_SCREEN} live traces."
        )
    arrival_us = np.concatenate([1e6 * onsets(each.samples) / each.rate_hz for each in survey.recordings])
    energy = np.concatenate(
        [
            np.square(each.samples - resting_levels(each.samples), dtype=float).sum(axis=1) / each.rate_hz
            for each in survey.recordings
        ]
    )
    energy_db = 10 * np.log10(np.where(alive, energy, 1))
    arrival_us[~alive] = energy_db[~alive] = np.nan
    sample_us = 1e6 / min(each.rate_hz for each in survey.recordings)
    late, strong = _deviations(arrival_us, least=sample_us / 2), _deviations(energy_db, least=0.1)
    figures = {
        "score": np.hypot(late, strong),
        "arrival_us": arrival_us,
        "energy_db": energy_db - np.nanmedian(energy_db),
    }
    figures |= {"arrival_sd": late, "energy_sd": strong}
    points = _described(survey, faults).with_columns(
        pl.Series(name, each.round(3)).fill_nan(None) for name, each in figures.items()
    )
    points = points.with_columns(rank=pl.col("score").rank("ordinal", descending=True))
    score = np.nan_to_num(figures["score"])
    worth = score * (score >= (UNUSUAL if options.cores is None else 0)) * _uncored(survey)
    points, cores = coring.with_cores(points, coring.choose_cores(points, worth, options.cores))
    summary = _summary(survey, faults, cores, options) | {
        "unusual": int((score >= UNUSUAL).sum()),
        "median_arrival_us": float(np.nanmedian(arrival_us)),
        "assumptions": {
            "Traces": [
                "Every trace starts at the blow, with the same spacing, hammer and gain.",
                *survey.notes,
            ],
            "Score": [
                "Arrival is when a trace first reaches a fifth of its peak. A joint delays and weakens the "
                "wave.",
                "The score is the distance from the survey's median arrival and energy, in robust standard "
                "deviations.",
                "Most of the survey is taken to be sound. An unusual point is not yet a defect: other "
                "concrete differs too.",
            ],
        },
    }
    first = ("id", "rank", "score", "core")
    return SurveyResult(
        survey=survey, points=points.select(*first, pl.exclude(first)), cores=cores, summary=summary
    )


def _uncored(survey: Survey) -> np.ndarray:
    """Points with no label. If all have one, the labels are not from cores, and any point may be listed."""
    blank = survey.points["label"].is_null().to_numpy()
    return blank if blank.any() else ~blank


def _faults(survey: Survey) -> dict[str, np.ndarray]:
    dead = is_dead(survey.recordings)
    return {
        "dead": dead,
        "noisy": is_noise(survey.recordings) & ~dead,
        "clipped": is_clipped(survey.recordings),
        "duplicate": (originals(survey.recordings) != np.arange(len(survey))) & ~dead,
    }


def _described(survey: Survey, faults: dict[str, np.ndarray]) -> pl.DataFrame:
    names = [pl.when(pl.Series(each)).then(pl.lit(name)) for name, each in faults.items()]
    return survey.points.with_columns(
        flags=pl.concat_str(names, separator=", ", ignore_nulls=True).replace("", None)
    )


def _summary(
    survey: Survey, faults: dict[str, np.ndarray], cores: pl.DataFrame, options: SurveyOptions
) -> dict[str, Any]:
    flagged = {name: int(each.sum()) for name, each in faults.items()}
    return {
        "points": len(survey),
        "cores": cores.height,
        "flagged": flagged,
        "synthetic": survey.synthetic,
        "seed": options.seed,
    }


def _deviations(values: np.ndarray, *, least: float) -> np.ndarray:
    centred = values - np.nanmedian(values)
    return centred / max(_MAD_TO_SD * float(np.nanmedian(np.abs(centred))), least)


def _against_labels(points: pl.DataFrame, model: Model) -> dict[str, float] | None:
    codes = {name.lower(): code for code, name in enumerate(model.classes)}
    pairs = points.select(
        pl.col("label", "class").str.to_lowercase().replace_strict(codes, default=None)
    ).drop_nulls()
    return {"points": pairs.height, **scores.accuracies(*pairs.to_numpy().T)} if pairs.height else None
