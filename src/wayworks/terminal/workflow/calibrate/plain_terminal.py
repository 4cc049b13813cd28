"""A terminal file for a log that comes with none: its queues in a row of halls, staffed as they were."""

import re
from itertools import groupby
from math import ceil
from typing import Any

import polars as pl
import tomlkit

from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.layout.facilities import clock_text
from wayworks.terminal.queue_fit.log import CLASS, QueueLog
from wayworks.terminal.workflow.calibrate.places import BORDER, LoggedPlace, Subject
from wayworks.terminal.workflow.calibrate.writing import as_item, facility_in

_SERVICE_S = {"immigration": 60, "check-in": 90, "security": 24}
_WAIT_MIN = {"immigration": 25, "check-in": 20, "security": 10}
_RECENT_DAYS = 28
_HEADING = """\
# A plain layout around the queues of a log, with the servers that were usually open in its last four weeks.
# Only the queues were measured. Put your own building, journeys and rosters in its place.
"""


def plain_document(
    log: QueueLog, places: list[LoggedPlace]
) -> tuple[tomlkit.TOMLDocument, list[tuple[str, str]]]:
    """The file, and each place's process and facility in it."""
    processes: dict[str, dict[str, Any]] = {}
    names, steps = [], {"departure": [], "arrival": []}
    for place in places:
        kind = _kind(log, place)
        process, name = (
            (place.process or kind)[:100],
            place.place or (place.process or kind).capitalize()[:100],
        )
        if process not in processes:
            processes[process] = {"name": process, "wait_min": _WAIT_MIN[kind], "facilities": []}
            order = steps["arrival" if kind == "immigration" else "departure"]
            order.insert(0 if kind == "check-in" else len(order), process)
        zone = {"immigration": "Border hall", "check-in": "Hall", "security": "Security"}[kind]
        servers = max(ceil(place.rows["servers"].to_numpy().max()), 1)
        facility = {"name": name, "zone": zone, "servers": servers, "service_s": _SERVICE_S[kind]}
        processes[process]["facilities"].append(facility)
        names.append((process, name))
    layout = {
        "format": 2,
        **({"airport": log.airport} if log.airport else {}),
        **_building(departs=bool(steps["departure"]), lands=bool(steps["arrival"])),
        "journeys": [
            {"name": f"{way}s", "direction": way, "steps": own} for way, own in steps.items() if own
        ],
    }
    document = tomlkit.parse(_HEADING)
    for key, value in layout.items():
        document[key] = as_item(value)
    document["processes"] = list(processes.values())
    return document, names


def write_roster(document: Any, place: LoggedPlace, subject: Subject, lag_min: float) -> None:
    """The servers that were usual in each hour. One with no rows keeps those of the hour before."""
    start, lag_min = pl.col("start"), 5 * round(lag_min / 5)
    recent = place.rows.filter(start > start.max() - pl.duration(days=_RECENT_DAYS))
    usual = dict(recent.group_by(start.dt.hour()).agg(pl.median("servers")).rows())
    latest = (max((each for each in usual if each <= hour), default=max(usual)) for hour in range(24))
    shifts, hour = [], 0
    for count, hours in groupby(max(round(usual[each]), 1) for each in latest):
        first, hour = hour, hour + len(list(hours))
        begins, ends = (clock_text((60 * each + lag_min) % DAY_MIN) for each in (first, hour))
        shifts.append({"start": begins, "end": ends, "open": count})
    facility_in(document, subject)["roster"] = as_item(shifts)


def logged_mix(log: QueueLog, places: list[LoggedPlace]) -> dict[str, float]:
    """The shares of the log's classes."""
    totals = {name: sum(float(each.rows[CLASS + name].sum()) for each in places) for name in log.classes}
    return {name: round(count / sum(totals.values()), 3) for name, count in totals.items() if count}


def _kind(log: QueueLog, place: LoggedPlace) -> str:
    words = {
        "security": "security|screen|checkpoint|lane",
        "immigration": BORDER,
        "check-in": "check.?in|bag|desk|counter",
    }
    for text in (place.process, place.place, log.server_noun):
        for kind, pattern in words.items():
            if re.search(pattern, (text or "").lower()):
                return kind
    return "immigration" if place.rows["flights"].sum() else "security"


def _building(*, departs: bool, lands: bool) -> dict[str, list[dict[str, Any]]]:
    halls = [("Hall", "landside", 0, 0), ("Pier", "airside", 200, 0)]
    halls += [("Security", "landside", 100, 0)] * departs + [("Border hall", "arrivals", 100, 60)] * lands
    ways = [["Hall", "Security"], ["Security", "Pier"]] * departs
    ways += [["Pier", "Border hall"], ["Border hall", "Hall"]] * lands
    return {
        "zones": [
            {"name": name, "area": area, "corner": [x, y], "size": [100, 60]} for name, area, x, y in halls
        ],
        "walkways": [{"between": each, "one_way": True} for each in ways],
        "entrances": [{"name": "Door", "zone": "Hall"}],
        "gates": [{"name": "1-30", "zone": "Pier"}],
    }
