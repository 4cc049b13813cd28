"""What `classify` returns."""

from dataclasses import dataclass

from wayworks.joints.report import classification
from wayworks.joints.results.survey import SurveyResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Classification(SurveyResult):
    """The `points` with their classes, the `regions` of defects, and the `cores` to take next."""

    REPORT = classification
