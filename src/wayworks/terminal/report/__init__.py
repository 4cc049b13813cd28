"""A forecast for people: its findings in words, and its report page."""

from wayworks.terminal.report.headlines import find_headlines, title_of
from wayworks.terminal.report.page import forecast_page

__all__ = ["find_headlines", "forecast_page", "title_of"]
