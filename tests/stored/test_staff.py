"""Stored staff files keep their meaning. The planned figures are means over seeds 0 to 5, as released."""

from pathlib import Path

import polars as pl
import pytest

from wayworks import terminal

FORMAT_1 = Path(__file__).with_name("format-1")


def plan(file, **options):
    inputs = {"terminal": FORMAT_1 / "terminal.toml", "staff": FORMAT_1 / file, "runs": 20}
    return terminal.plan(FORMAT_1 / "terminal-schedule.csv", **inputs | options)


@pytest.mark.parametrize(
    ("file", "paid_hours", "cost"),
    [("terminal-staff-plain.toml", 1967, 1967), ("terminal-staff.toml", 647, 21215)],
)
def test_a_staff_file_gives_the_hours_and_cost_that_it_gave(file, paid_hours, cost):
    summary = plan(file, gap=0.05).summary
    assert (summary["paid_hours"], summary["cost"]) == pytest.approx((paid_hours, cost), rel=0.12)


def test_given_shifts_cost_what_they_did():
    shifts = pl.DataFrame(
        {"start": ["03:00", "04:00"], "end": ["12:00", "08:00"], "place": "West", "staff": [8, 4]}
    )
    summary = plan("terminal-staff.toml", shifts=shifts, amend=False, runs=1).summary
    full, part = 30 * (3 * 1.25 + 5 + 1 * 2), 35 * (2 * 1.25 + 2)  # by night, by day, and in overtime
    assert (summary["paid_hours"], summary["cost"]) == (88, 8 * full + 4 * part)
