"""The report page that every part fills: one HTML file that opens offline."""

from wayworks.common.report.page import Headline, render_page

__all__ = ["Headline", "render_page"]
