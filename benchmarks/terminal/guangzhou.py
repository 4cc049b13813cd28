"""Guangzhou's files, and a terminal with the zones that its Wi-Fi counts name."""

import datetime as dt
from typing import Any

import polars as pl

from benchmarks.measuring import DATA
from wayworks.terminal import Terminal

FOLDER = DATA / "airports" / "CAN"
FLIGHTS, COUNTS, WIFI = FOLDER / "flights.csv", FOLDER / "security.csv", FOLDER / "wifi.csv"
CLOCK = {"timezone": "Asia/Shanghai", "columns": {"departure_utc": "scheduled_flt_time"}}
DAYS = (dt.date(2016, 9, 12), dt.date(2016, 9, 13))  # settings were chosen on the first, and the day before
HOURS = (5, 19)
PIERS = ("E1", "E2", "E3", "W1", "W2", "W3")

_PLACES = {"shops": 150, "rest_areas": 600, "restaurants": 250, "toilets": 60}


def sketch() -> Terminal:
    """A hall, two concourses and six piers. Only the gates' piers are from the data: sizes are guesses."""
    zones = [_zone("T1", "landside", 0, 0, 400, 80), _zone("Search", "landside", 0, 80, 400, 30)]
    walkways = [("T1", "Search")]
    for side, x, pier_x in (("W", 0, -200), ("E", 340, 400)):
        zones.append(_zone(f"{side}C", "airside", x, 110, 60, 450))
        zones += [
            _zone(f"{side}{n}", "airside", pier_x, 10 + 160 * n, 200, 40, kind="gates") for n in (1, 2, 3)
        ]
        walkways += [("Search", f"{side}C"), *((f"{side}C", f"{side}{n}") for n in (1, 2, 3))]
    gates = pl.read_csv(FOLDER / "gates.csv").rows()
    plan = {
        "name": "Guangzhou",
        "zones": zones,
        "walkways": [{"between": each} for each in walkways],
        "entrances": [{"name": "Doors", "zone": "T1"}],
        "processes": [
            {
                "name": name,
                "facilities": [{"name": name, "zone": zone, "servers": servers, "service_s": seconds}],
            }
            for name, zone, servers, seconds in (("check-in", "T1", 150, 90), ("security", "Search", 55, 24))
        ],
        "journeys": [
            {
                "name": "departing",
                "direction": "departure",
                "steps": [{"process": "check-in", "share": 0.6}, "security"],
            }
        ],
        "gates": [{"name": name, "zone": pier} for name, pier in gates],
    }
    for section, capacity in _PLACES.items():
        plan[section] = [
            {"name": f"{zone} {section}", "zone": zone, "capacity": capacity}
            for zone in ("T1", "EC", "WC", *PIERS)
        ]
    return Terminal.checked(plan, name="the sketch of Guangzhou")


def _zone(name: str, area: str, x: int, y: int, width: int, depth: int, **more: str) -> dict[str, Any]:
    return {"name": name, "area": area, "corner": (x, y), "size": (width, depth), **more}
