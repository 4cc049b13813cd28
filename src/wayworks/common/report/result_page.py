"""The page of a command's result."""

from typing import Any

from wayworks.common.report.page import render_page
from wayworks.common.report.reported import Reported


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
