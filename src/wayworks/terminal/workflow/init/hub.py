"""The files of the synthetic hub. Its schedule is drawn, as aircraft that come and go in four banks."""

import datetime as dt

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal import example

_BANKS_H = (7, 11, 15.5, 20)
_AWAY = {  # where aircraft fly: the airports, their seats, how many come in a bank, and their minutes here
    "XA": (("FRA", "AMS", "CDG", "MAD", "FCO", "ARN", "VIE", "ZRH", "LIS", "HEL"), (150, 180, 220), 16, 60),
    "XB": (("LHR", "DUB", "IST", "MAN", "EDI"), (150, 180), 4, 70),
    "XC": (("JFK", "ORD", "DXB", "SIN", "YYZ", "DEL"), (260, 300, 350), 3, 130),
}


def hub_files() -> dict[str, bytes]:
    """By name, with the schedule and the terminal file first."""
    table = _schedule().write_csv(datetime_format="%Y-%m-%d %H:%M")
    comment = "# Synthetic arrivals and departures. See docs/terminal/first-hub.md."
    return {
        "schedule.csv": f"{comment}\n{table}".encode(),
        "terminal.toml": example.HUB.read_bytes(),
        "scenario.toml": example.HUB_SCENARIO.read_bytes(),
        "staff.toml": example.HUB_STAFF.read_bytes(),
    }


def _schedule() -> pl.DataFrame:
    random, start, rows = np.random.default_rng(0), midnight(dt.date.fromisoformat(example.DATE)), []
    for bank_h in _BANKS_H:
        for airline, (airports, sizes, count, stay_min) in _AWAY.items():
            for lands_min in np.linspace(-50, 50, count) + 60 * bank_h + random.uniform(-5, 5, count):
                seats, airport = int(random.choice(sizes)), str(random.choice(airports))
                for direction, at_min in (
                    ("A", lands_min),
                    ("D", lands_min + stay_min + random.uniform(0, 15)),
                ):
                    passengers = round(seats * random.uniform(0.75, 0.95))
                    connecting = round(passengers * random.uniform(0.1, 0.3))
                    time = start + dt.timedelta(minutes=5 * round(at_min / 5))
                    rows.append(
                        (direction, time, airline, 100 + len(rows), airport, seats, passengers, connecting)
                    )
    columns = [
        "direction",
        "scheduled",
        "airline",
        "flight",
        "other airport",
        "seats",
        "passengers",
        "connecting",
    ]
    return pl.DataFrame(rows, columns, orient="row").sort("scheduled", maintain_order=True)
