"""Every verb as a command, cold and warm, and from Python; on a usual input and on one ten times as large.

Cold is with an empty cache. Name parts to time only those. `compare` has no size, so it is left out.
"""

import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import polars as pl

from benchmarks.edge.cases import write_network
from benchmarks.measuring import DATA, command, seconds
from benchmarks.terminal.scaling import enlarged
from wayworks import joints, terminal

Cases = Iterator[tuple[str, list[Path], dict[str, Any]]]  # a verb, its arguments, and its options


def terminal_cases(folder: Path, scale: int) -> Cases:
    terminal.init(folder / "example")
    schedule, layout = enlarged(folder, flights=scale, capacity=scale)
    yield "forecast", [schedule], {"terminal": layout, "date": "2027-06-15"}
    yield "plan", [schedule], {"terminal": layout, "date": "2027-06-15"}
    occupancy = pl.read_csv(folder / "example" / "occupancy.csv", comment_prefix="#")
    occupancy.with_columns(pl.selectors.numeric() * scale).write_csv(folder / "occupancy.csv")
    days = pl.read_csv(folder / "example" / "schedule.csv", comment_prefix="#").drop("flight")
    pl.concat([days] * scale).write_csv(folder / "days.csv")
    yield "learn", [folder / "days.csv"], {"terminal": layout, "occupancy": folder / "occupancy.csv"}
    counts = pl.read_csv(DATA / "airports" / "DCA" / "security.csv", try_parse_dates=True)
    counts.filter(pl.col("hour_start").dt.ordinal_day() <= 56 + 28 * scale).write_csv(folder / "counts.csv")
    yield "backtest", [DATA / "airports" / "DCA" / "flights.csv"], {"counts": folder / "counts.csv"}


def joints_cases(folder: Path, scale: int) -> Cases:
    traces = joints.synthesise(count=500 * scale, seed=scale).save(folder / "traces") / "traces.npz"
    joints.train(joints.synthesise(count=200).survey).model.save(folder / "model")
    yield "synthesise", [], {"count": 500 * scale}
    yield "train", [traces], {}
    yield "classify", [traces], {"model": folder / "model"}
    yield "screen", [traces], {}


def edge_cases(folder: Path, scale: int) -> Cases:
    nodes, tasks = write_network(folder, 200 * scale, deadline_s=3)
    yield "decide", [], {"nodes": nodes, "tasks": tasks}
    scenario = folder / "scenario.toml"
    scenario.write_text(
        f"area_m = {500 * scale**0.5}\nnodes.count = {5 * scale}\ndevices.count = "
        f"{20 * scale}\ntasks.deadline_s = 3\n"
    )
    yield "simulate", [scenario], {}
    yield "train", [scenario], {}


def fleet_cases(folder: Path, scale: int) -> Cases:
    count, scenario = 10 * scale, folder / "scenario.toml"
    offsets = 2 * np.column_stack(np.divmod(np.arange(count), round(count**0.5)))
    scenario.write_text(
        f"vehicle = {{ dimensions = 2, input_bound = 4 }}\nfollowers = "
        f"{{ offsets = {offsets.tolist()}, start_spread = 0.7 }}\n"
        "leader = { points = [[0, 0, 0], [12, 9, 3], [25, 0, 9]], virtual = true }\nlinks.random_trees = "
        "2\nseparation.distance_m = 0.3\n"
    )
    yield "simulate", [scenario], {}
    yield "certify", [scenario], {}
    yield "train", [scenario], {}


CASES = {"terminal": terminal_cases, "joints": joints_cases, "edge": edge_cases, "fleet": fleet_cases}


def time_case(
    part: str, verb: str, arguments: list[Path], options: dict[str, Any], folder: Path, *, cold: bool
) -> str:
    line = [
        part,
        verb,
        *arguments,
        *(each for name, value in options.items() for each in (f"--{name}", value)),
        "--out",
        folder / verb,
    ]
    first = f"cold {command(*line, XDG_CACHE_HOME=mkdtemp(dir=folder))[0]:.1f} s, " if cold else ""
    call = getattr(import_module(f"wayworks.{part}"), verb)
    in_python = min(seconds(call, *arguments, **options) for _ in range(1 + cold))
    return "{}warm {:.1f} s and {:.0f} MB, from Python {:.2f} s".format(first, *command(*line), in_python)


def main() -> None:
    for part in sys.argv[1:] or CASES:
        for scale in (1, 10):
            with TemporaryDirectory() as scratch:
                cases = [*[("demo", [], {})] * (scale == 1), *CASES[part](Path(scratch), scale)]
                for case in cases:
                    print(
                        f"{part} {case[0]} x{scale}: "
                        f"{time_case(part, *case, Path(scratch), cold=scale == 1)}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
