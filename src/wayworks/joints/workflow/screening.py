"""Ranking a survey's points with no model."""

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.joints.options import SurveyOptions
from wayworks.joints.traces import Survey, onsets, resting_levels
from wayworks.joints.workflow import coring
from wayworks.joints.workflow.surveying import (
    SurveyResult,
    find_faults,
    is_uncored,
    survey_summary,
    with_flags,
)

UNUSUAL = 3.0  # robust standard deviations
_LEAST_TO_SCREEN = 5
_MAD_TO_SD = 1.4826
_ASSUMED = [
    "Arrival is when a trace first reaches a fifth of its peak. A joint delays and weakens the wave.",
    "The score is the distance from the survey's median arrival and energy, in robust standard deviations.",
    "Most of the survey is taken to be sound. An unusual point is not yet a defect: other "
    "concrete differs too.",
]


def run_screening(survey: Survey, options: SurveyOptions) -> SurveyResult:
    for each in survey.recordings:
        each.check_length()
    faults = find_faults(survey)
    if (alive := ~faults["dead"]).sum() < _LEAST_TO_SCREEN:
        raise InputError(
            f"Screening compares points with each other, so it needs at least {_LEAST_TO_SCREEN} live traces."
        )
    arrival_us = np.concatenate(
        [1e6 * (onsets(each.samples) / each.rate_hz + each.starts_s) for each in survey.recordings]
    )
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
    points = with_flags(survey, faults).with_columns(
        pl.Series(name, each.round(3)).fill_nan(None) for name, each in figures.items()
    )
    points = points.with_columns(rank=pl.col("score").rank("ordinal", descending=True))
    score = np.nan_to_num(figures["score"])
    worth = score * (score >= (UNUSUAL if options.cores is None else 0)) * is_uncored(survey)
    points, cores = coring.with_cores(points, coring.choose_cores(points, worth, options.cores))
    summary = survey_summary(survey, faults, cores, options) | {
        "unusual": int((score >= UNUSUAL).sum()),
        "median_arrival_us": float(np.nanmedian(arrival_us)),
        "assumptions": {
            "Traces": [
                "Every trace starts at the blow, with the same spacing, hammer and gain.",
                *survey.notes,
            ],
            "Score": _ASSUMED,
        },
    }
    first = ("id", "rank", "score", "core")
    return SurveyResult(
        survey=survey, points=points.select(*first, pl.exclude(first)), cores=cores, summary=summary
    )


def _deviations(values: np.ndarray, *, least: float) -> np.ndarray:
    centred = values - np.nanmedian(values)
    return centred / max(_MAD_TO_SD * float(np.nanmedian(np.abs(centred))), least)
