"""Finding a survey's defects with no model."""

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.joints.options import SurveyOptions
from wayworks.joints.physics.signs import ECHOES_HIGH, LATE, RINGS_LOW, UNUSUAL, Signs
from wayworks.joints.physics.surface import LEAST_IN_GROUP
from wayworks.joints.physics.thickness import NEAR_USUAL
from wayworks.joints.readers import read_survey
from wayworks.joints.results import Screening
from wayworks.joints.workflow.shared import coring
from wayworks.joints.workflow.shared.echo_columns import measure_echoes
from wayworks.joints.workflow.shared.regions import with_regions
from wayworks.joints.workflow.shared.surveys import find_faults, survey_summary, with_flags

_FRINGE, _BEYOND_CHANCE = 2.0, 4.5
_SHALLOW_ECHO = 2.5  # times the thickness frequency: from the first two fifths of the concrete
_LEAST_TO_SCREEN = 5
_OTHER_ARRIVAL_S, _OTHER_DB, _OTHER_ECHO = 1e-5, 2.0, 1.6
_ASSUMED = [
    "A shallow flaw rings low, and is loud. A deep one echoes high. A joint makes the wave late and weak.",
    "The score is the strongest of these signs, in standard deviations from the sound concrete of the "
    "point's group. For a flaw, a point's neighbours count too.",
    f"At least half of each group is taken to be sound. Groups of under {LEAST_IN_GROUP} points are compared "
    "with the whole survey.",
    f"A region has two points that score {UNUSUAL:g}, or one that scores {_BEYOND_CHANCE:g}, and reaches "
    f"as far as scores of {_FRINGE:g}. Only a core proves it.",
]


def run_screening(options: SurveyOptions) -> Screening:
    survey = read_survey(options.traces, options)
    faults = find_faults(survey)
    if (~faults["dead"]).sum() < _LEAST_TO_SCREEN:
        raise InputError(
            f"Screening compares points with each other, so it needs at least {_LEAST_TO_SCREEN} live traces."
        )
    signs = Signs.of(survey.recordings, survey.points)
    echoes, score = measure_echoes(survey.points, signs, options), np.nan_to_num(signs.score, nan=-np.inf)
    points = with_flags(survey, faults).with_columns(
        *_sign_columns(signs, echoes.columns[0]), *echoes.columns
    )
    points = points.with_columns(
        (pl.col("energy_db") - pl.col("energy_db").median().over("group")).round(3),
        rank=pl.col("score").rank("ordinal", descending=True),
    )
    patches = _patches(points, signs, score)
    points, regions = with_regions(
        points, np.where(signs.surface.place >= 0, patches, -1), signs.surface, kind=pl.col("sign")
    )
    worth = np.where(faults["dead"], 0, np.logaddexp(0, score))
    picked = coring.prove_patches(survey, patches, worth, options.cores)
    points, cores = coring.with_cores(points, picked)
    summary = survey_summary(survey, faults, cores, regions, echoes, options) | {
        "unusual": int((score >= UNUSUAL).sum()),
        "median_arrival_us": 1e6 * float(np.nanmedian(signs.arrival_s)),
        "unlike_groups": _unlike_groups(points, signs),
        "assumptions": {
            "Traces": [
                "Within a group, the spacing, hammer and gain are the same. Time zero is the file's, or else "
                "the first sample.",
                *survey.notes,
            ],
            "Score": _ASSUMED,
            "Echoes": echoes.assumptions,
        },
    }
    first = ("id", "rank", "score", "core")
    points = points.select(*first, pl.exclude(first))
    return Screening(
        survey=survey,
        signs=signs,
        points=points,
        regions=regions,
        cores=cores,
        summary=summary,
        inputs=survey.files,
    )


def _sign_columns(signs: Signs, echo_khz: pl.Series) -> list[pl.Series]:
    figures = {
        "score": signs.score,
        "arrival_us": 1e6 * signs.arrival_s,
        "energy_db": signs.energy_db,
        "arrival_sd": signs.late,
        "energy_sd": signs.loud,
        "low_ring_sd": signs.rings_low,
        "high_echo_sd": signs.echoes_high,
    }
    # A cover that bends also gives way to the blow, which makes its arrival late, but loud.
    is_joint = (signs.joint_score > signs.flaw_score) & (signs.loud < _FRINGE)
    over_usual = 1000 * echo_khz.to_numpy() / signs.usual_hz
    is_deep = np.where(
        over_usual > NEAR_USUAL, over_usual < _SHALLOW_ECHO, signs.echoes_high > signs.rings_low
    )
    names = np.select([is_joint, is_deep], [LATE, ECHOES_HIGH], RINGS_LOW)
    sign = pl.Series("sign", names.tolist()).set(pl.Series(~(figures["score"] >= _FRINGE)), None)
    return [sign, *(pl.Series(name, each.round(3)).fill_nan(None) for name, each in figures.items())]


def _patches(points: pl.DataFrame, signs: Signs, score: np.ndarray) -> np.ndarray:
    """A number for each defect, and -1 elsewhere. With no positions, a group's points of one sign are one."""
    touching, is_loose = signs.surface.regions(score >= _FRINGE), signs.surface.place < 0
    kinds = points.select(pl.struct("group", "sign").rank("dense")).to_series().fill_null(0).to_numpy()
    patches = np.where(is_loose & (score >= UNUSUAL), touching.max() + 1 + kinds.astype(int), touching) + 1
    proof = np.bincount(patches, (score >= UNUSUAL) * 1 + (score >= _BEYOND_CHANCE))
    return np.where(proof[patches] >= 2, patches, 0) - 1


def _unlike_groups(points: pl.DataFrame, signs: Signs) -> list[str]:
    """Those that differ as a whole. If one is defective throughout, none of its points stands out."""
    arrival, energy, echo = pl.col("arrival_s"), pl.col("energy_db"), pl.col("echo_hz")
    groups = (
        points.select("group", arrival_s=signs.arrival_s, energy_db=signs.energy_db, echo_hz=signs.usual_hz)
        .fill_nan(None)
        .drop_nulls("group")
        .group_by("group", maintain_order=True)
        .median()
    )
    is_late = (arrival > arrival.median() + _OTHER_ARRIVAL_S) & (energy < energy.median() - _OTHER_DB)
    return groups.filter(is_late | ((echo / echo.median()).log().abs() > np.log(_OTHER_ECHO)))[
        "group"
    ].to_list()
