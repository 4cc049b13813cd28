"""A result whose words and page come from one module of its part's `report`."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar

from wayworks.common.report.page import Headline, render_page
from wayworks.common.report.reported import Reported


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result(Reported):
    """Printing it gives the findings in words."""

    REPORT: ClassVar[ModuleType]  # with the functions `title`, `headlines` and `page` of the result

    def title(self) -> str:
        """What it is about."""
        return self.REPORT.title(self)

    def headlines(self) -> list[Headline]:
        """The findings, the most needed first."""
        return self.REPORT.headlines(self)

    def report(self) -> str:
        """The report, as one page of HTML that opens offline."""
        return self.REPORT.page(self)


def render_result(package: str, result: Reported, template: str, /, **context: Any) -> str:
    """Fill a template of `package` with the result's title, findings and assumptions, and with `context`."""
    return render_page(
        package,
        template,
        title=result.title(),
        headlines=result.headlines(),
        assumptions=result.summary["assumptions"],
        **context,
    )
