"""What `thickness` returns."""

from dataclasses import dataclass

from wayworks.joints.report import thickness
from wayworks.joints.results.survey import SurveyResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Thickness(SurveyResult):
    """The `points` with their thickness, the `regions` that are thin, and the `cores` that would prove it."""

    REPORT = thickness
