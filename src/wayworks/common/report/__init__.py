"""The report page that every part fills: one HTML file that opens offline."""

from wayworks.common.report.page import Headline, render_page
from wayworks.common.report.reported import Reported

__all__ = ["Headline", "Reported", "render_page"]
