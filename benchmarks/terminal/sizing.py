"""`size` on San Francisco's design day, checked by forecasts of the files that it writes.

The building as it is needed must meet every service level, and fail with a tenth less of any one thing.
Gates are set beside the aircraft that the schedule's own rotations put on the ground.
The plan and the flights are real, and every capacity is assumed.

    python -m benchmarks.terminal.sizing [FOLDER [GROWTH [RUNS]]]
"""

import sys
import tomllib
from collections.abc import Iterator, Mapping
from math import floor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np
import polars as pl

from benchmarks.terminal.sfo import DATE, SFO, completed
from wayworks import terminal
from wayworks.terminal import Terminal

SCHEDULE = SFO / "design_day.csv"
TOWED_AFTER_MIN, AT_GATE_MIN, CLEAR_MIN = 180, 60, 15


def tenth_less(built: Terminal, row: Mapping[str, Any]) -> tuple[Terminal, str, list[str]]:
    """The smaller building, and the kind of failure and the places that would be "there"."""
    if row["unit"] == "m2":
        smaller = {"area_m2": 0.9 * row["needs"]}
        zones = [
            each.model_copy(update=smaller) if each.name == row["place"] else each for each in built.zones
        ]
        return built.model_copy(update={"zones": tuple(zones)}), "crowding", [row["place"]]
    process, fewer = built.process(row["kind"]), floor(0.9 * row["needs"])
    own = [
        each
        for each in process.facilities
        if row["place"] == each.name or row["place"].startswith(f"{each.zone} belts")
    ]
    change = {"servers": {"servers": fewer}, "bags a minute": {"bags_per_min": 0.9 * row["needs"]}}
    gone = own[fewer:] if row["unit"] == "belts" else []
    facilities = tuple(
        each.model_copy(update=change.get(row["unit"])) if each in own else each
        for each in process.facilities
        if each not in gone
    )
    return (
        built.with_process(process, facilities=facilities),
        f"{process.name} wait",
        [each.name for each in own],
    )


def checks(folder: Path, growth: float, runs: int) -> Iterator[tuple[str, str]]:
    """Each thing, and where the forecast fails with a tenth less of it."""
    built, sizes = Terminal.load(folder / "sized.toml"), pl.read_csv(folder / "sizes.csv")
    options = {"date": DATE, "runs": runs, "scenario": folder / "growth.toml" if growth != 1 else None}
    as_needed = terminal.forecast(SCHEDULE, terminal=built, **options)
    print(f"As needed: {as_needed.failures.height} failures, {as_needed.summary['missed']:.0f} miss a flight")
    for row in sizes.filter(pl.col("unit") != "gates", pl.col("needs") > 1).rows(named=True):
        smaller, kind, places = tenth_less(built, row)
        failures = terminal.forecast(SCHEDULE, terminal=smaller, **options).failures
        there = failures.filter(pl.col("place").is_in(places), kind=kind).height
        where = "there" if there else "elsewhere" if failures.height else "nowhere"
        others = "" if there else f" {sorted(set(failures['place']))}"
        print(
            f"  {row['place']}: {row['needs']} {row['unit']}; a tenth less fails {where}{others}", flush=True
        )
        yield row["unit"], where


def most_at_gates() -> int:
    """By the rotations' own times, on a day that repeats. An aircraft that stays long is towed away."""
    rows = pl.read_csv(SCHEDULE, infer_schema=False).filter(pl.col("Operation Type") == "Passenger")
    standing = np.zeros(1440, int)
    for times in rows.select("A TIME", "D TIME").rows():
        lands, leaves = (
            int(each[:-3]) * 60 + int(each[-2:]) if ":" in (each or "") else None for each in times
        )
        if lands is not None and leaves is not None and (stay := (leaves - lands) % 1440) <= TOWED_AFTER_MIN:
            spells = [(lands, stay)]
        else:
            spells = [
                (each - early, AT_GATE_MIN)
                for each, early in ((lands, 0), (leaves, AT_GATE_MIN))
                if each is not None
            ]
        for start, length in spells:
            standing[np.arange(start, start + length + CLEAR_MIN) % 1440] += 1
    return int(standing.max())


def run(folder: Path, growth: float = 1, runs: int = 100) -> None:
    draft = terminal.import_plan(SFO / "floor.geojson").save(folder / "draft")
    present = Terminal.of(completed(tomllib.loads(draft.read_text(encoding="utf-8"))))
    terminal.forecast(SCHEDULE, terminal=present, date=DATE, runs=1)  # compiles
    start_s, start_cpu_s = perf_counter(), process_time()
    result = terminal.size(SCHEDULE, terminal=present, date=DATE, growth=growth, runs=runs)
    result.save(folder)
    took_s, cpu_s = perf_counter() - start_s, process_time() - start_cpu_s
    print(f"{result}\n{result.summary['trials']} trials in {took_s:.0f} s, and {cpu_s:.0f} processor seconds")
    gates = result.sizes.filter(unit="gates")["needs"].sum()
    print(f"Gates: {gates} needed. Before growth, the rotations hold {most_at_gates()} at once.")
    found = pl.DataFrame(list(checks(folder, growth, runs)), ["unit", "fails"], orient="row")
    for unit, fails, count in found.group_by("unit", "fails", maintain_order=True).len().rows():
        print(f"{unit}: {count} fail {fails}")


def main() -> None:
    numbers = (kind(text) for kind, text in zip((float, int), sys.argv[2:], strict=False))
    with TemporaryDirectory() as scratch:
        run(Path(sys.argv[1] if sys.argv[1:] else scratch), *numbers)  # pyright: ignore[reportArgumentType]


if __name__ == "__main__":
    main()
