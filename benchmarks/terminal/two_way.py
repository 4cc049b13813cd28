"""São Paulo's real day, and the synthetic hub at 300,000 passengers beside SimPy.

Give a folder to keep the reports.
"""

import re
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.measuring import DATA, command
from benchmarks.terminal.yardstick import simpy_run
from wayworks import terminal

GRU, GRU_DAY = DATA / "airports" / "GRU" / "movements.csv", "2021-06-18"


def enlarged(text: str, times: int) -> str:
    """The hub's terminal file, with so many times its floors, servers, seats, belts' speed and gates."""
    text = re.sub(
        r"(servers|capacity|area_m2|bags_per_min) = (\d+)",
        lambda key: f"{key[1]} = {times * int(key[2])}",
        text,
    )
    return text.replace("A1-A20", f"A1-A{20 * times}").replace("B1-B10", f"B1-B{10 * times}")


def sao_paulo(folder: Path, hub: str) -> None:
    """Its building is not known, so the flights use the hub's, with Brazil in place of Schengen."""
    layout = enlarged(hub, 3).replace('region = "non-schengen"', "international = true")
    layout = layout.replace('region = "schengen"', "international = false").replace("Schengen", "Brazil")
    (folder / "gru.toml").write_text(layout.replace("Example hub", "GRU, in an assumed building"))
    result = terminal.forecast(GRU, terminal=folder / "gru.toml", airport="GRU", date=GRU_DAY)
    rows = pl.read_csv(GRU, infer_schema_length=None).filter(
        pl.col("scheduled").str.starts_with(GRU_DAY), pl.col("service_type").is_in(["J", "G"])
    )
    landing, leaving = (rows.filter(direction=side) for side in "AD")
    for name, found, filed in (
        ("Arriving", result.summary["arriving_passengers"], landing["passengers"].sum()),
        ("Departing", result.summary["departing_passengers"], leaving["passengers"].sum()),
        ("Connecting, on departures", result.summary["transfer_passengers"], leaving["connecting"].sum()),
        ("Connecting, on arrivals", result.arrivals["connecting"].sum(), landing["connecting"].sum()),
    ):
        print(f"GRU. {name}: {found:,.0f}, against {filed:,} in the file ({found / filed - 1:+.1%})")
    result.save(folder / "gru")


def large_hub(folder: Path, schedule: Path, hub: str) -> None:
    flights = pl.read_csv(schedule, comment_prefix="#", try_parse_dates=True)
    copies = [
        flights.with_columns(
            pl.col("flight") + 200 * copy, pl.col("scheduled") + pl.duration(minutes=10 * (copy - 5))
        )
        for copy in range(10)
    ]
    pl.concat(copies).write_csv(folder / "large.csv", datetime_format="%Y-%m-%d %H:%M")
    (folder / "large.toml").write_text(enlarged(hub, 10))
    line = (
        "terminal",
        "forecast",
        folder / "large.csv",
        "--terminal",
        folder / "large.toml",
        "--out",
        folder / "large",
    )
    turns = [(*command(*line), simpy_run(turn)[0]) for turn in range(3)]
    took_s, megabytes, simpy_s = map(median, zip(*turns, strict=True))
    print(
        f"{10 * flights['passengers'].sum():,} passengers both ways, 100 runs and the report: "
        f"{took_s:.1f} s, where one SimPy run of the example takes {simpy_s:.1f} s; {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if sys.argv[1:] else scratch)
        kept.mkdir(exist_ok=True)
        hub_schedule, hub_layout, *_ = terminal.init(Path(scratch, "hub"), hub=True)
        sao_paulo(kept, hub_layout.read_text())
        large_hub(kept, hub_schedule, hub_layout.read_text())
