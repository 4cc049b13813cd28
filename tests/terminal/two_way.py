"""A small terminal with flights both ways, as the plain values of its file."""

import datetime as dt

import polars as pl

from tests.terminal.builders import DATE, STEADY
from wayworks.terminal import Terminal


def zone(name, area, corner, size):
    return {"name": name, "area": area, "corner": corner, "size": size}


def process(name, zone, servers, service_s, **keys):
    return {
        "name": name,
        "facilities": [
            {"name": name.title(), "zone": zone, "servers": servers, "service_s": service_s, **keys}
        ],
    }


def belt(**keys):
    return {"name": "reclaim", "kind": "belt", "facilities": [{"name": "Belt", "zone": "Bags", **keys}]}


def journey(direction, *steps, name=None, **keys):
    return {"name": name or direction, "direction": direction, "steps": list(steps), **keys}


def two_way(passengers=(), **sections):
    """People go from the hall by the search area to the pier, and back by the border and the bags."""
    one_way = [("Search", "Pier"), ("Pier", "Border"), ("Border", "Bags"), ("Bags", "Hall")]
    usual = {
        "format": 2,
        "airport": "OSL",
        "zones": [
            zone("Hall", "landside", [0, 0], [60, 30]),
            zone("Search", "landside", [60, 0], [20, 30]),
            zone("Pier", "airside", [80, 0], [120, 30]),
            zone("Border", "arrivals", [80, 30], [60, 30]),
            zone("Bags", "arrivals", [0, 30], [80, 30]),
        ],
        "walkways": [
            {"between": ["Hall", "Search"]},
            *({"between": each, "one_way": True} for each in one_way),
        ],
        "entrances": [{"name": "Door", "zone": "Hall"}],
        "gates": [{"name": "1-8", "zone": "Pier"}],
        "processes": [process("security", "Search", 4, 24), process("immigration", "Border", 6, 40), belt()],
        "journeys": [
            journey("departure", "security"),
            journey("arrival", "immigration", {"process": "reclaim", "share": 0.6}),
            journey("transfer", "immigration", "security"),
        ],
        "passengers": {**STEADY, "party_size_shares": [1], **dict(passengers)},
        "arrivals": {"first_off_min": 2, "off_per_min": 20, "punctuality_min": 0},
    }
    return Terminal.of({**usual, **sections})


def movements(*rows, **columns):
    """Each row is a direction, a time, passengers, and perhaps those who connect and the other airport."""
    full = [(*row, *(0, "JFK")[len(row) - 3 :]) for row in rows]
    table = pl.DataFrame(
        full, ["direction", "time", "passengers", "connecting", "other airport"], orient="row"
    )
    return table.with_columns(
        date=pl.lit(str(DATE)),
        flight=100 + pl.int_range(pl.len()),
        **{name: pl.Series(values) for name, values in columns.items()},
    )


def at(hour, minute=0):
    return dt.datetime.combine(DATE, dt.time(hour, minute))
