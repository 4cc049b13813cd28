"""Facilities as one list of places, each with one queue."""

from dataclasses import dataclass, replace

import numpy as np

from wayworks.terminal.layout.facilities import Facility, Point
from wayworks.terminal.layout.kinds import CHECKIN, ENTRANCE, FOOD, GATE, REST, SECURITY, SHOP, TOILET
from wayworks.terminal.layout.terminal import Terminal

USUAL_STAY_MIN = {SHOP: 7.0, REST: 15.0, FOOD: 22.0, TOILET: 3.5}


@dataclass(frozen=True, kw_only=True)
class Place:
    """Somewhere to walk to, queue and be served."""

    name: str
    kind: int
    zone: int
    position: Point
    opening: np.ndarray  # how many desks, lanes or seats are open in each minute of the day
    service_s: float  # mean, for each passenger
    variation: float
    fast_track: bool = False


def list_places(terminal: Terminal) -> list[Place]:
    """Check-in groups, lanes, amenities, gates and entrances, each in the file's order."""
    zones = {zone.name: number for number, zone in enumerate(terminal.zones)}

    def place(facility: Facility, kind: int, service_s: float, variation: float = 0) -> Place:
        zone = zones[facility.zone]
        return Place(
            name=facility.name,
            kind=kind,
            zone=zone,
            position=facility.position or terminal.zones[zone].centre,
            opening=facility.opening(),
            service_s=service_s,
            variation=variation,
        )

    places = [place(group, CHECKIN, group.service_s, group.variation) for group in terminal.checkin]
    for checkpoint in terminal.checkpoints:
        places.append(
            place(checkpoint, SECURITY, 3600 / checkpoint.passengers_per_lane_hour, checkpoint.variation)
        )
        if checkpoint.fast_track_lanes:
            opening = checkpoint.opening("fast_track_open", checkpoint.fast_track_lanes)
            places.append(replace(places[-1], opening=opening, fast_track=True))
    sections = {
        SHOP: terminal.shops,
        REST: terminal.rest_areas,
        FOOD: terminal.restaurants,
        TOILET: terminal.toilets,
    }
    for kind, amenities in sections.items():
        places += [
            place(each, kind, 60 * (each.stay_min or USUAL_STAY_MIN[kind]), each.variation)
            for each in amenities
        ]
    places += [place(gate, GATE, gate.boarding_s) for gate in terminal.gates]
    return places + [place(door, ENTRANCE, door.service_s, door.variation) for door in terminal.entrances]
