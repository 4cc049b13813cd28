"""Results for people: their findings in words, and their report pages."""

from wayworks.terminal.report.backtest import backtest_headlines, backtest_page, backtest_title
from wayworks.terminal.report.headlines import find_headlines, input_findings, title_of
from wayworks.terminal.report.page import forecast_page
from wayworks.terminal.report.plan import plan_page, plan_title
from wayworks.terminal.report.plan_findings import plan_headlines

__all__ = [
    "backtest_headlines",
    "backtest_page",
    "backtest_title",
    "find_headlines",
    "forecast_page",
    "input_findings",
    "plan_headlines",
    "plan_page",
    "plan_title",
    "title_of",
]
