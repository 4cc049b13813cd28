"""The floor plan: zones and facilities placed in percent of the plan, and who is where at each time."""

from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.layout import Terminal, list_places
from wayworks.terminal.layout.facilities import Point
from wayworks.terminal.layout.kinds import KIND_NAMES
from wayworks.terminal.report.charts import FULLNESS_COLOURS, FULLNESS_EDGES
from wayworks.terminal.report.timeline import Timeline


def floor_plan(terminal: Terminal, zones: pl.DataFrame, timeline: Timeline) -> dict[str, Any]:
    """What the template draws, and the `frames` that its slider moves through."""
    corners, sizes = np.array(
        [(np.min(zone.outline, axis=0), np.ptp(zone.outline, axis=0)) for zone in terminal.zones]
    ).transpose(1, 0, 2)
    origin = corners.min(axis=0)
    extent = (corners + sizes).max(axis=0) - origin

    def percent(metres: Point | np.ndarray) -> list[float]:
        return (100 * np.asarray(metres) / extent).round(2).tolist()

    people, fullness = (
        timeline.select(zones)[column].to_numpy().reshape(-1, len(terminal.zones))
        for column in ("people", "share_of_capacity")
    )
    return {
        "aspect": round(float(extent[0] / extent[1]), 3),
        "zones": [
            {"name": zone.name, "corner": percent(corner - origin), "size": percent(size)}
            for zone, corner, size in zip(terminal.zones, corners, sizes, strict=True)
        ],
        "places": [
            {"name": place.name, "kind": KIND_NAMES[place.kind], "position": percent(place.position - origin)}
            for place in list_places(terminal)
            if place.position != terminal.zones[place.zone].centre  # where it would hide the zone's name
        ],
        "frames": {
            "labels": timeline.labels,
            "colours": FULLNESS_COLOURS,
            "people": people.round().astype(int).tolist(),
            "fullness": np.searchsorted(FULLNESS_EDGES, fullness, side="right").tolist(),
            "busiest": int(people.sum(axis=1).argmax()),
        },
    }
