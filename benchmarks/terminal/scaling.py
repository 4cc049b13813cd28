"""Time and memory against passengers and days. Run: python -m benchmarks.terminal.scaling"""

import datetime as dt
import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.measuring import command, seconds
from wayworks import terminal
from wayworks.terminal import example

FLIGHTS = pl.read_csv(example.SCHEDULE, comment_prefix="#", try_parse_dates=True)
_CAPACITY = re.compile(r"(\w*(?:lanes|open|desks|capacity)|area_m2) = (\d+)")


def enlarged(folder: Path, *, flights: int, capacity: int) -> tuple[Path, Path]:
    """The example with every flight repeated, and every desk, lane and seat multiplied."""
    schedule, layout = folder / "schedule.csv", folder / "terminal.toml"
    pl.concat([FLIGHTS.drop("flight")] * flights).write_csv(schedule, time_format="%H:%M")
    text = example.TERMINAL.read_text(encoding="utf-8")
    layout.write_text(
        _CAPACITY.sub(lambda found: f"{found[1]} = {int(found[2]) * capacity}", text), encoding="utf-8"
    )
    return schedule, layout


def by_passengers(folder: Path) -> None:
    """The engine's share is the time of 21 runs less that of 1, on one core."""
    for label, flights, capacity in (
        ("The example", 1, 1),
        ("Ten times as large", 10, 10),
        ("Ten times overrun", 10, 1),
    ):
        schedule, layout = enlarged(folder, flights=flights, capacity=capacity)

        def forecast(runs: int, schedule: Path = schedule, layout: Path = layout) -> None:
            terminal.forecast(schedule, terminal=layout, runs=runs, threads=1)

        run_ms = median(1000 * (seconds(forecast, 21) - seconds(forecast, 1)) / 20 for _ in range(5))
        took, peak = command("terminal", "forecast", schedule, "--terminal", layout, "--out", folder / "out")
        print(f"{label}: {run_ms:.1f} ms a run; the command takes {took:.1f} s and {peak:.0f} MB")


def by_days(folder: Path) -> None:
    year = pl.concat(FLIGHTS.with_columns(pl.col("date") + dt.timedelta(days=day)) for day in range(365))
    year.write_csv(folder / "year.csv", time_format="%H:%M")
    for days in (1, 30, 365):
        options = ("--terminal", example.TERMINAL, "--days", days, "--runs", 10, "--out", folder / "out")
        took, peak = command("terminal", "forecast", folder / "year.csv", *options)
        written = sum(path.stat().st_size for path in (folder / "out").iterdir()) / 10**6
        print(f"{days} days of 10 runs: {took:.1f} s and {peak:.0f} MB, for {written:.0f} MB of results")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        by_days(Path(scratch))
        by_passengers(Path(scratch))
