"""What classing, screening and measuring share: the traces' faults, and the summary's common keys."""

from typing import Any

import numpy as np
import polars as pl

from wayworks.joints.options import SurveyOptions
from wayworks.joints.traces import Survey, is_clipped, is_dead, is_noise, originals
from wayworks.joints.workflow.shared.echo_columns import EchoColumns


def find_faults(survey: Survey) -> dict[str, np.ndarray]:
    """For each kind of fault, a mask of the traces that have it."""
    for each in survey.recordings:
        each.check_length()
    dead = is_dead(survey.recordings)
    return {
        "dead": dead,
        "noisy": is_noise(survey.recordings) & ~dead,
        "clipped": is_clipped(survey.recordings),
        "duplicate": (originals(survey.recordings) != np.arange(len(survey))) & ~dead,
    }


def with_flags(survey: Survey, faults: dict[str, np.ndarray]) -> pl.DataFrame:
    """The survey's points, with the names of their faults in `flags`."""
    names = [pl.when(pl.Series(each)).then(pl.lit(name)) for name, each in faults.items()]
    return survey.points.with_columns(
        flags=pl.concat_str(names, separator=", ", ignore_nulls=True).replace("", None)
    )


def survey_summary(
    survey: Survey,
    faults: dict[str, np.ndarray],
    cores: pl.DataFrame,
    regions: pl.DataFrame,
    echoes: EchoColumns,
    options: SurveyOptions,
) -> dict[str, Any]:
    """The keys that the summaries of `classify`, `screen` and `thickness` share."""
    flagged = {name: int(each.sum()) for name, each in faults.items()}
    return {
        "points": len(survey),
        "cores": cores.height,
        "regions": regions.height,
        "thickness": echoes.summary,
        "flagged": flagged,
        "synthetic": survey.synthetic,
        "seed": options.seed,
    }
