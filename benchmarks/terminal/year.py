"""A week, a month and a whole year of BWI, each in one command."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import DATA, command


def main() -> None:
    with TemporaryDirectory() as out:
        for days in (7, 30, 365):
            took, megabytes = command(
                "terminal",
                "forecast",
                DATA / "airports" / "BWI" / "flights.csv",
                "--date",
                "2021-01-01",
                "--days",
                days,
                "--out",
                out,
            )
            report_mb = Path(out, "report.html").stat().st_size / 1e6
            print(f"{days} days: {took:.0f} s and {megabytes:.0f} MB; the report is {report_mb:.1f} MB")


if __name__ == "__main__":
    main()
