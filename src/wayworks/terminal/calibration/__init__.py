"""Demand at security, fitted to an airport's own counts. `fit.py` is the place to start reading."""

from wayworks.terminal.calibration.calendar import Calendar, make_calendar
from wayworks.terminal.calibration.curve import Curve
from wayworks.terminal.calibration.fit import Fit, fit_counts
from wayworks.terminal.calibration.outlook import (
    Outlook,
    draw_factors,
    fine_flow,
    look_ahead,
    look_by_interval,
    look_hours_ahead,
)
from wayworks.terminal.calibration.shares import Shares, checkpoint_shares

__all__ = [
    "Calendar",
    "Curve",
    "Fit",
    "Outlook",
    "Shares",
    "checkpoint_shares",
    "draw_factors",
    "fine_flow",
    "fit_counts",
    "look_ahead",
    "look_by_interval",
    "look_hours_ahead",
    "make_calendar",
]
