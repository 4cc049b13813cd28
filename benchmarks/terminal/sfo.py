"""San Francisco's floor plan, imported and completed, with a planner's design day in both directions.

The plan and the flights are real. Every capacity, and each airline's piers, are assumed.
Give a folder to keep the terminal file and the report.
"""

import json
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from benchmarks.measuring import DATA, command
from wayworks.terminal.floors.writing import toml_value

SFO = DATA / "airports" / "SFO"
DATE = "2027-07-15"
RUNS = 100

# Pier A takes every airline that is not listed.
PIER_AIRLINES = {
    "B": ["WN", "AA", "B6", "F9", "SY", "HA"],
    "C": ["DL"],
    "D": ["VX", "AS", "AC"],
    "E": ["UA"],
    "F": ["UA"],
    "G": ["UA", "LH", "NH", "SQ", "NZ", "CA", "LX", "SK", "OZ", "BR"],
}
# Each terminal's departure hall, arrivals hall, piers, desks and belts.
TERMINALS = {
    "International": ("International Terminal Main Hall", "International Terminal Arrivals", "AG", 70, 10),
    "Terminal 1": ("Terminal 1 Main Hall", "Terminal One Arrivals", "BC", 40, 7),
    "Terminal 2": ("Terminal 2 Main Hall", "Terminal Two Arrivals", "D", 22, 4),
    "Terminal 3": ("Terminal 3 Main Hall", "Terminal Three Arrivals", "EF", 60, 9),
}
LANES = {"A": 10, "B": 14, "C": 6, "D": 10, "F1": 14, "F3": 8, "G": 10}
QUEUE_M2_PER_LANE = 90
BOOTHS = 40
PLACES_PER_GATE = {"shops": 20, "restaurants": 45, "rest_areas": 70, "toilets": 8}
JOURNEYS = [
    {
        "name": "departing",
        "direction": "departure",
        "steps": [{"process": "check-in", "share": 0.35}, "security"],
    },
    {
        "name": "arriving from abroad",
        "direction": "arrival",
        "flights": {"international": True},
        "steps": ["immigration", {"process": "reclaim", "share": 0.8}],
    },
    {"name": "arriving", "direction": "arrival", "steps": [{"process": "reclaim", "share": 0.45}]},
    {
        "name": "connecting from abroad",
        "direction": "transfer",
        "inbound": {"international": True},
        "steps": ["immigration", "security"],
    },
]


def completed(draft: dict[str, Any]) -> dict[str, Any]:
    """What a planner would fill in."""
    security, immigration = draft["processes"]
    zones = {zone["name"]: zone for zone in draft["zones"]}
    for checkpoint in security["facilities"]:
        checkpoint["servers"] = LANES[checkpoint["name"].split()[-1]]
        zones[checkpoint["zone"]]["area_m2"] = QUEUE_M2_PER_LANE * checkpoint["servers"]
    for border in immigration["facilities"]:
        border["servers"] = BOOTHS
    for gate in draft["gates"]:
        gate["airlines"] = PIER_AIRLINES.get(gate["name"][0], [])
    for pier in "ABCDEFG":
        gates = sum(gate["name"][0] == pier for gate in draft["gates"])
        for section, places in PLACES_PER_GATE.items():
            draft[section].append({"name": pier, "zone": f"Boarding Area {pier}", "capacity": places * gates})

    desks, belts = [], []
    for name, (hall, arrivals, piers, servers, belt_count) in TERMINALS.items():
        airlines = [] if "A" in piers else sorted({each for pier in piers for each in PIER_AIRLINES[pier]})
        desks.append({"name": name, "zone": hall, "servers": servers, "service_s": 90, "airlines": airlines})
        belts += [
            {"name": f"{name} belt {n + 1}", "zone": arrivals, "airlines": airlines}
            for n in range(belt_count)
        ]
        for door in draft["entrances"]:
            door.update({"airlines": airlines} if door["zone"] == hall else {})
        draft["entrances"].append({"name": f"{name} exit", "zone": arrivals, "share": 0})
    return draft | {
        "name": "San Francisco, with assumed capacities",
        "airport": "SFO",
        "processes": [
            {"name": "check-in", "wait_min": 20, "facilities": desks},
            security,
            immigration,
            {"name": "reclaim", "kind": "belt", "facilities": belts},
        ],
        "journeys": JOURNEYS,
    }


def run(folder: Path) -> None:
    took, megabytes = command("terminal", "import", SFO / "floor.geojson", "--out", folder)
    keys = completed(tomllib.loads((folder / "terminal.toml").read_text(encoding="utf-8")))
    print(f"Import: {len(keys['zones'])} zones in {took:.1f} s and {megabytes:.0f} MB")
    layout = folder / "completed.toml"
    layout.write_text("".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items()), "utf-8")

    forecast = ("terminal", "forecast", SFO / "design_day.csv", "--terminal", layout, "--date", DATE)
    command(*forecast, "--runs", 1, "--out", folder)  # compiles
    took, megabytes = command(*forecast, "--runs", RUNS, "--out", folder)
    print(f"Forecast: {RUNS} runs and the report in {took:.1f} s and {megabytes:.0f} MB")
    summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    for key in (
        "flights",
        "seats",
        "passengers",
        "arriving_flights",
        "arriving_passengers",
        "transfer_passengers",
        "missed_connections",
    ):
        print(f"  {key}: {summary[key]:,.0f}")
    for row in pl.read_csv(folder / "journeys.csv").iter_rows(named=True):
        print(f"  {row['journey']}: {row['passengers']:,.0f} in a mean of {row['time_mean_min']:.0f} minutes")


def main() -> None:
    with TemporaryDirectory() as scratch:
        run(Path(sys.argv[1] if sys.argv[1:] else scratch))


if __name__ == "__main__":
    main()
