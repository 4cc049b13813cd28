"""What `screen` returns."""

from dataclasses import dataclass

from wayworks.joints.report import screening
from wayworks.joints.results.survey import SurveyResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Screening(SurveyResult):
    """The `points` ranked by their signs of a defect, their `regions`, and the `cores` to take."""

    REPORT = screening
