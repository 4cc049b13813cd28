"""What the results of `classify`, `screen` and `thickness` share."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report.result_page import Result
from wayworks.joints.physics.signs import Signs
from wayworks.joints.traces import Survey


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SurveyResult(Result):
    """The findings at each point of a survey."""

    TABLES = ("points", "regions", "cores")

    points: pl.DataFrame
    regions: pl.DataFrame  # of marked points that touch, largest first
    cores: pl.DataFrame  # the points to core next
    survey: Survey  # the traces, as they were read
    signs: Signs  # what was measured of each trace
