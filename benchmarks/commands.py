"""Every verb as a command, cold and warm, and from Python; on a usual input and on one ten times as large.

Cold is with an empty cache. Name parts to time only those. `compare` has no size, so it is left out.
With --against, each command also runs from another version's `src` folder, in turns.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl

from benchmarks.edge.cases import write_network
from benchmarks.measuring import DATA, command, seconds
from benchmarks.terminal.scaling import enlarged
from wayworks import joints, terminal

Case = tuple[str, list[Path], dict[str, Any]]  # a verb and any remark, its arguments, and its options
Cases = Iterator[Case]

_REPEATED_BELOW_S = 2.5


def terminal_cases(folder: Path, scale: int) -> Cases:
    terminal.init(folder / "example")
    schedule, layout = enlarged(folder, flights=scale, capacity=scale)
    yield "forecast", [schedule], {"terminal": layout, "date": "2027-06-15"}
    yield "plan", [schedule], {"terminal": layout, "date": "2027-06-15"}
    yield "plan with staff", [schedule], {"terminal": layout, "staff": folder / "example" / "staff.toml"}
    yield "size", [schedule], {"terminal": layout}
    log = pl.read_csv(DATA / "border" / "BOS.csv", infer_schema=False)
    log.head(log.height * scale // 10).write_csv(folder / "log.csv")
    yield "calibrate", [folder / "log.csv"], {}
    if scale == 1:
        (folder / "one.csv").write_text("date,departure,seats\n2027-06-15,09:00,180\n")
        yield "forecast of one flight", [folder / "one.csv"], {"runs": 1}
        hub, hub_layout, *_ = terminal.init(folder / "hub", hub=True)
        yield "forecast of the hub", [hub], {"terminal": hub_layout}
        yield "plan of the hub", [hub], {"terminal": hub_layout}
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


def time_command(line: list[object], *, cold: bool, **environment: str) -> str:
    try:
        first = f"cold {command(*line, **environment)[0]:.1f} s, " if cold else ""
        took, megabytes = command(*line, **environment)
        if took < _REPEATED_BELOW_S:
            took = min(took, *(command(*line, **environment)[0] for _ in range(2)))
    except CalledProcessError:
        return "fails"
    return f"{first}warm {took:.2f} s and {megabytes:.0f} MB"


def time_case(part: str, case: Case, scratch: Path, scale: int, against: str | None) -> str:
    """A case keeps its cache from the usual input to the large one."""
    name, arguments, options = case
    verb, cold = name.split()[0], scale == 1
    flags = (each for option, value in options.items() for each in (f"--{option}", value))
    line = [part, verb, *arguments, *flags, "--out", scratch / name]
    said = time_command(line, cold=cold, XDG_CACHE_HOME=str(scratch / f"cache {name}"))
    if cold:
        call = getattr(import_module(f"wayworks.{part}"), verb)
        said += f", from Python {min(seconds(call, *arguments, **options) for _ in range(2)):.2f} s"
    if against:
        cache = str(scratch / f"other cache {name}")
        said += f"; against {time_command(line, cold=cold, XDG_CACHE_HOME=cache, PYTHONPATH=against)}"
    return f"{part} {name} x{scale}: {said}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(CASES))
    parser.add_argument("--against", metavar="SRC")
    given = parser.parse_args()
    for part in given.parts:
        with TemporaryDirectory() as scratch:
            for scale in (1, 10):
                (inputs := Path(scratch, str(scale))).mkdir()
                for case in [*[("demo", [], {})] * (scale == 1), *CASES[part](inputs, scale)]:
                    print(time_case(part, case, Path(scratch), scale, given.against), flush=True)


if __name__ == "__main__":
    main()
