"""The empty floor of a terminal file, to look at while it is edited."""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.layout import Place, list_places
from wayworks.terminal.layout.kinds import AMENITIES, KIND_NAMES
from wayworks.terminal.layout.zones import Zone
from wayworks.terminal.studio.project import Project


@dataclass(frozen=True)
class Level:
    """In metres. `box` is the left, top, width and height of all levels, with north up."""

    number: int
    box: tuple[float, ...]
    zones: list[tuple[Zone, float]]  # each with its width
    marks: list[tuple[Place, str]]  # each with its kind


def levels_of(project: Project) -> list[Level]:
    """From the top one down."""
    terminal = project.terminal()
    if not terminal.zones:
        return []
    corners = np.vstack([zone.outline for zone in terminal.zones]) * (1, -1)
    margin = np.ptp(corners, axis=0).max() / 50
    box = (*(corners.min(axis=0) - margin).tolist(), *(np.ptp(corners, axis=0) + 2 * margin).tolist())
    places = [each for each in list_places(terminal) if not each.fast_track]
    return [
        Level(
            number,
            box,
            [
                (zone, float(np.ptp(zone.outline, axis=0)[0]))
                for zone in terminal.zones
                if zone.level == number
            ],
            [
                (place, "amenity" if place.kind in AMENITIES else KIND_NAMES[place.kind])
                for place in places
                if terminal.zones[place.zone].level == number
            ],
        )
        for number in sorted({zone.level for zone in terminal.zones}, reverse=True)
    ]
