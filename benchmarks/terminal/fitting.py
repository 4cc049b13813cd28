"""Time and memory to fit counts. Run: python -m benchmarks.terminal.fitting"""

import datetime as dt
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.measuring import command
from benchmarks.terminal.airports import counts_of, schedule_of

DATE = dt.datetime(2021, 12, 1)


def history(path: Path, column: str, days: int) -> pl.DataFrame:
    """BWI's year, with a copy before it for the longest history."""
    year = pl.read_csv(path, try_parse_dates=True).filter(pl.col(column) < dt.date(2021, 12, 31))
    both = pl.concat([year.with_columns(pl.col(column) - dt.timedelta(days=364)), year])
    return both.filter(pl.col(column).is_between(DATE - dt.timedelta(days=days), DATE + dt.timedelta(days=2)))


def in_ten_minutes(counts: pl.DataFrame) -> pl.DataFrame:
    """Synthetic: each hour in six rising parts."""
    start, passengers = pl.col("hour_start"), pl.col("passengers")
    return pl.concat(
        counts.with_columns(start + dt.timedelta(minutes=10 * part), passengers * (10 + part) // 75)
        for part in range(6)
    )


def main() -> None:
    """The whole command with one run, so start-up, reading and the report are included."""
    with TemporaryDirectory() as scratch:
        flights, counts = Path(scratch, "flights.csv"), Path(scratch, "counts.csv")
        line = (
            "terminal",
            "forecast",
            flights,
            "--counts",
            counts,
            "--date",
            DATE.date(),
            "--runs",
            1,
            "--out",
            f"{scratch}/out",
        )
        for days, minutes in ((56, 60), (56, 10), (560, 60), (560, 10)):
            history(schedule_of("BWI"), "scheduled_departure", days).write_csv(flights)
            hourly = history(counts_of("BWI"), "hour_start", days)
            (hourly if minutes == 60 else in_ten_minutes(hourly)).write_csv(counts)
            took, peak = sorted(command(*line) for _ in range(3))[1]
            print(f"{days} days of {minutes}-minute counts: {took:.1f} s and {peak:.0f} MB")


if __name__ == "__main__":
    main()
