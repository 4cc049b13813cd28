"""The floor replay: a plan of each level, all to one scale, and who is where at each time."""

from dataclasses import dataclass
from math import dist, sqrt
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.layout import Terminal, geometry, list_places
from wayworks.terminal.layout.facilities import Point
from wayworks.terminal.layout.kinds import AMENITIES, KIND_NAMES
from wayworks.terminal.layout.zones import Zone
from wayworks.terminal.report.charts import FULLNESS_COLOURS, FULLNESS_EDGES
from wayworks.terminal.report.timeline import Timeline

_MARKS = {
    "entrance": "Entrance",
    "queue": "Desks, lanes or booths",
    "belt": "Belt",
    "gate": "Gate",
    "amenity": "Shop, food, seats or toilets",
    "stairs": "To another level",
}
_WIDTH_PX = 990
_HEIGHT_PX = (620, 950)  # a pixel for each metre, within these
_SCALES_M = (1, 2, 5, 10, 20, 50, 100, 200, 500)
_LETTER_PX = 7
_NAME_LINES = 2  # a zone whose name needs more shows it only under the pointer


@dataclass(frozen=True)
class _Mark:
    name: str
    kind: str
    zone: Zone
    position: Point


def floor_plan(terminal: Terminal, zones: pl.DataFrame, timeline: Timeline) -> dict[str, Any]:
    """What the template draws, and the `frames` that its slider moves through."""
    width_m, depth_m = np.ptp(np.vstack([zone.outline for zone in terminal.zones]), axis=0)
    px_per_m = min(_WIDTH_PX / width_m, np.clip(depth_m, *_HEIGHT_PX) / depth_m)
    marks = _marks(terminal)
    people, fullness = (
        timeline.select(zones)[column].to_numpy().reshape(-1, len(terminal.zones))
        for column in ("people", "share_of_capacity")
    )
    return {
        "levels": [
            _level(terminal, level, marks, px_per_m)
            for level in sorted({zone.level for zone in terminal.zones}, reverse=True)
        ],
        "key": {kind: text for kind, text in _MARKS.items() if any(mark.kind == kind for mark in marks)},
        "frames": {
            "labels": timeline.labels,
            "colours": FULLNESS_COLOURS,
            "people": people.round().astype(int).tolist(),
            "fullness": np.searchsorted(FULLNESS_EDGES, fullness, side="right").tolist(),
            "busiest": int(people.sum(axis=1).argmax()),
        },
    }


def _marks(terminal: Terminal) -> list[_Mark]:
    """But for any that would hide a zone's label."""
    zones, marks = {zone.name: zone for zone in terminal.zones}, []
    for place in list_places(terminal):
        kind = "amenity" if place.kind in AMENITIES else KIND_NAMES[place.kind]
        name = f"{place.name} ({place.process})" if place.process else place.name
        marks.append(_Mark(name, kind, terminal.zones[place.zone], place.position))
    for walkway in terminal.walkways:
        one, other = (zones[name] for name in walkway.between)
        if one.level != other.level:
            position = walkway.position or geometry.meeting_point(one.outline, other.outline)
            for here, there in ((one, other), (other, one)):
                marks.append(_Mark(f"{there.name}, level {there.level}", "stairs", here, position))
    return [mark for mark in marks if dist(mark.position, mark.zone.centre) > 1]


def _level(terminal: Terminal, level: int, marks: list[_Mark], px_per_m: float) -> dict[str, Any]:
    """Positions are in percent of this level's extent, from its top left."""
    own = {number: zone for number, zone in enumerate(terminal.zones) if zone.level == level}
    marks = [mark for mark in marks if mark.zone.level == level]
    points = np.vstack([*(zone.outline for zone in own.values()), *(mark.position for mark in marks)])
    top_left, extent = np.array([points[:, 0].min(), points[:, 1].max()]), np.ptp(points, axis=0)

    def percent(metres: Any) -> list[Any]:
        return ((metres - top_left) / extent * (100, -100) + 0).round(2).tolist()

    def outline(zone: Zone) -> str:
        return " ".join(f"{x:g},{y:g}" for x, y in percent(zone.outline))

    def drawn(number: int, zone: Zone) -> dict[str, Any]:
        side_m = sqrt(geometry.area_m2(zone.outline))
        label_m = np.ptp(zone.outline, axis=0)[0] if geometry.is_rectangle(zone.outline) else side_m
        return {
            "number": number,
            "name": zone.name,
            "outline": outline(zone),
            "centre": percent(zone.centre),
            "width": round(100 * label_m / extent[0], 2),
            "named": _LETTER_PX * len(zone.name) <= _NAME_LINES * label_m * px_per_m,
            "side_m": side_m,  # the larger is drawn first, in case they overlap
        }

    scale_m = max((each for each in _SCALES_M if each <= extent[0] / 3), default=_SCALES_M[0])
    return {
        "scale_m": scale_m,
        "scale_width": round(100 * scale_m / extent[0], 2),
        "number": level,
        "aspect": round(extent[0] / extent[1], 4),
        "width_px": max(1, round(extent[0] * px_per_m)),
        "zones": [drawn(number, zone) for number, zone in own.items()],
        "others": [outline(zone) for zone in terminal.zones if zone.level != level],
        "places": [
            {"name": each.name, "kind": each.kind, "position": percent(each.position)} for each in marks
        ],
    }
