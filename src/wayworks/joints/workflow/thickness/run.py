"""A survey of thickness, and where the lining is too thin."""

import polars as pl

from wayworks.common.errors import InputError
from wayworks.joints.options import SurveyOptions
from wayworks.joints.physics.signs import Signs
from wayworks.joints.readers import read_survey
from wayworks.joints.results import Thickness
from wayworks.joints.workflow.shared import coring
from wayworks.joints.workflow.shared.echo_columns import measure_echoes
from wayworks.joints.workflow.shared.regions import with_regions
from wayworks.joints.workflow.shared.surveys import find_faults, survey_summary, with_flags


def run_thickness(options: SurveyOptions) -> Thickness:
    if options.speed is None and options.known_thickness is None:
        raise InputError(
            "Thickness needs the P-wave speed. Add --speed with it in m/s, like --speed 4000, or the sound "
            "concrete's thickness, like --known-thickness 20cm."
        )
    survey = read_survey(options.traces, options)
    faults, signs = find_faults(survey), Signs.of(survey.recordings, survey.points)
    echoes = measure_echoes(survey.points, signs, options)
    points = with_flags(survey, faults).with_columns(echoes.columns)
    kind, is_marked = (
        ("too thin", points["too_thin"].fill_null(False))
        if options.design_thickness
        else ("thinner than the rest", points["depth_m"].is_not_null())
    )
    patches = signs.surface.regions(is_marked.to_numpy())
    points, regions = with_regions(points, patches, signs.surface, kind=pl.lit(kind), depth="thickness_m")
    worth = (is_marked / points["uncertainty_m"]).fill_null(0).to_numpy()
    points, cores = coring.with_cores(points, coring.prove_patches(survey, patches, worth, options.cores))
    summary = survey_summary(survey, faults, cores, regions, echoes, options) | {
        "assumptions": {"Echoes": echoes.assumptions}
        | ({"Traces": list(survey.notes)} if survey.notes else {})
    }
    first = ("id", "thickness_m", "uncertainty_m")
    points = points.select(*first, pl.exclude(first))
    return Thickness(
        survey=survey,
        signs=signs,
        points=points,
        regions=regions,
        cores=cores,
        summary=summary,
        inputs=survey.files,
    )
