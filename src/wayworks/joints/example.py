"""The synthetic example of `demo` and `init`."""

from dataclasses import replace

import polars as pl

from wayworks.common.parallel import ALL_CORES, Workers
from wayworks.joints.readers.starters import starter_table
from wayworks.joints.synthesis import cored_points, lining_survey, slab_survey
from wayworks.joints.traces import Survey

_CORES = 384


def cores_and_wall(seed: int, workers: Workers) -> tuple[Survey, Survey]:
    """Labelled traces to learn from, and an unlabelled wall with a cold joint."""
    cored = cored_points(_CORES, seed=seed, workers=workers)
    return cored, _unlabelled(lining_survey(seed=seed, workers=workers))


def starter_files() -> dict[str, bytes]:
    """Those two as tables, and a slab surveyed by impact echo."""
    cored, wall = cores_and_wall(0, ALL_CORES)
    surveys = {"cores.csv": cored, "survey.csv": wall, "slab.csv": _unlabelled(slab_survey(seed=0))}
    return {name: starter_table(each) for name, each in surveys.items()}


def _unlabelled(survey: Survey) -> Survey:
    return replace(survey, points=survey.points.with_columns(label=pl.lit(None, pl.String)))
