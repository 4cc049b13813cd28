"""Small queue logs and fitted terminals for tests."""

import datetime as dt

import polars as pl

from tests.terminal.builders import DATE
from tests.terminal.two_way import process, two_way

MIDNIGHT = dt.datetime.combine(DATE, dt.time())
CLASSES = {"citizen": 0.6, "visitor": 0.4}
EVERYTHING = {
    "service_by_class": {"citizen": 0.6, "visitor": 1.6},
    "usual_servers": 6,
    "server_power": 0.7,
    "usual_wait_min": 10,
    "speed_up": 0.6,
    "delay_min": 4,
    "delay_by_class": {"citizen": 0.5, "visitor": 2},
    "delay_by_hour": [[1 + (day == DATE.weekday()) * (hour % 3) for hour in range(24)] for day in range(7)],
    "day_spread": 0.1,
    "hour_spread": 0.1,
    "delay_spread": 0.3,
}


def fitted_terminal(place="Security", **keys):
    """`two_way`, with two classes and parties of the usual sizes, and one place fitted."""
    return two_way(
        passengers={"classes": CLASSES, "party_size_shares": [0.62, 0.27, 0.06, 0.05], "call_forward_min": 0},
        processes=[process("security", "Search", 12, 30), process("immigration", "Border", 20, 50)],
        journeys=[
            {"name": "out", "direction": "departure", "steps": ["security"]},
            {"name": "in", "direction": "arrival", "steps": ["immigration"]},
        ],
        fitted=[{"place": place, **keys}],
    )


def hourly(passengers, servers, wait=None, *, first_hour=6, **columns):
    """A log of consecutive hours."""
    times = [MIDNIGHT + dt.timedelta(hours=first_hour + each) for each in range(len(passengers))]
    return pl.DataFrame(
        {"time": times, "passengers": passengers, "servers": servers, "wait": wait, **columns}
    )
