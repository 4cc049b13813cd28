"""What `screen` returns."""

from dataclasses import dataclass

from wayworks.common.report import Headline
from wayworks.joints.report import screening
from wayworks.joints.results.survey import SurveyResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Screening(SurveyResult):
    """The `points` ranked by their signs of a defect, their `regions`, and the `cores` to take."""

    def title(self) -> str:
        return screening.title(self)

    def headlines(self) -> list[Headline]:
        return screening.headlines(self)

    def report(self) -> str:
        return screening.page(self)
