"""Facilities as one list of places, each with one queue."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wayworks.terminal.layout.facilities import Facility, Point
from wayworks.terminal.layout.kinds import BELT, ENTRANCE, FOOD, GATE, QUEUE, REST, SHOP, TOILET
from wayworks.terminal.layout.terminal import Terminal

USUAL_STAY_MIN = {SHOP: 7.0, REST: 15.0, FOOD: 22.0, TOILET: 3.5}


@dataclass(frozen=True, kw_only=True)
class Place:
    """Somewhere to walk to, queue and be served."""

    name: str
    kind: int
    zone: int
    position: Point
    opening: np.ndarray  # how many servers or seats are open in each minute of the day
    service_s: float  # mean, for each passenger
    variation: float = 0
    facility: Any  # its entry in the terminal file
    process: str | None = None
    wait_min: float = 0  # a process's service level
    fast_track: bool = False


def list_places(terminal: Terminal) -> list[Place]:
    """The processes' places, then amenities, gates and entrances, each in the file's order."""
    zones = {zone.name: number for number, zone in enumerate(terminal.zones)}
    centres = [zone.centre for zone in terminal.zones]

    def place(facility: Facility, kind: int, service_s: float, **others: Any) -> Place:
        return Place(
            name=facility.name,
            kind=kind,
            zone=zones[facility.zone],
            position=facility.position or centres[zones[facility.zone]],
            opening=facility.opening(),
            service_s=service_s,
            facility=facility,
            **others,
        )

    places = []
    for process in terminal.processes:
        for each in process.facilities:
            kind, wait_min = BELT if process.kind == "belt" else QUEUE, each.wait_min or process.wait_min
            own = {"variation": each.variation, "process": process.name, "wait_min": wait_min}
            places.append(
                place(each, kind, 60 / each.bags_per_min if kind == BELT else each.service_s, **own)
            )
            if each.fast_track_servers:
                opening = each.opening("fast_track_open", each.fast_track_servers)
                places.append(replace(places[-1], opening=opening, fast_track=True))
    sections = {
        SHOP: terminal.shops,
        REST: terminal.rest_areas,
        FOOD: terminal.restaurants,
        TOILET: terminal.toilets,
    }
    for kind, amenities in sections.items():
        places += [
            place(each, kind, 60 * (each.stay_min or USUAL_STAY_MIN[kind]), variation=each.variation)
            for each in amenities
        ]
    places += [place(gate, GATE, gate.boarding_s) for gate in terminal.gates]
    return places + [
        place(door, ENTRANCE, door.service_s, variation=door.variation) for door in terminal.entrances
    ]
