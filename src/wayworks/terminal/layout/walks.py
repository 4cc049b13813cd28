"""Shortest walks: within a zone's outline, and from walkway to walkway between zones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from wayworks.terminal.layout import geometry
from wayworks.terminal.layout.facilities import Point
from wayworks.terminal.layout.places import Place
from wayworks.terminal.layout.terminal import Terminal

_LEAST_M = 1e-3  # SciPy reads a zero as no edge


@dataclass(frozen=True)
class Walks:
    """Distances are infinite where there is no way. Nodes are the places, and then the doors."""

    metres: np.ndarray  # [from place, to place]
    to_zone: np.ndarray  # [from place, to the middle of a zone]
    next_door: np.ndarray  # [from node, to place]: a node, unless the two are in one zone
    left_m: np.ndarray  # the same: how far it still is from that door
    zones: np.ndarray  # [node]: where one is then
    controls: np.ndarray  # [place]: whether those served there may go on from landside


class _Door(NamedTuple):
    """One direction of a walkway."""

    source: int  # a zone
    target: int
    position: Point
    extra_m: float
    controlled: bool


def find_walks(terminal: Terminal, places: list[Place]) -> Walks:
    """No walk slips past a control: see `_controlling_zones`."""
    doors, zones = _doors(terminal), range(len(terminal.zones))
    ends = [*(place.position for place in places), *(zone.centre for zone in terminal.zones)]
    points = np.array([*ends, *(door.position for door in doors)])
    into = np.array([*(place.zone for place in places), *zones, *(door.target for door in doors)])
    out_of = np.concatenate([into[: len(ends)], [door.source for door in doors]])
    extra_m = np.pad([door.extra_m for door in doors], (len(ends), 0)) + _LEAST_M
    controlled = np.pad(np.array([door.controlled for door in doors], bool), (len(ends), 0))
    is_door = np.arange(len(points)) >= len(ends)
    controls = np.isin(into, out_of[controlled]) & np.pad(
        [place.process is not None for place in places], (0, len(points) - len(places))
    )

    legs = []  # for each zone: its start nodes, its end nodes, and the metres between them
    for number, zone in enumerate(terminal.zones):
        nodes = np.flatnonzero((into == number) | (out_of == number))
        starts, stops = into[nodes] == number, out_of[nodes] == number
        metres = geometry.distances_m(zone.outline, points[nodes])[starts][:, stops] + extra_m[nodes[stops]]
        metres[np.ix_(~controls[nodes[starts]], controlled[nodes[stops]])] = np.inf
        legs.append((nodes[starts], nodes[stops], metres))
    left_m, next_door = _from_doors(legs, is_door)
    for starts, stops, metres in legs:
        _from_places(starts[starts < len(places)], stops, metres[starts < len(places)], left_m, next_door)

    real, nodes = slice(len(places)), np.r_[: len(places), len(ends) : len(points)]
    return Walks(
        metres=left_m[real, real],
        to_zone=left_m[real, len(places) :],
        next_door=(next_door[nodes, real] - len(zones)).clip(0),
        left_m=np.take_along_axis(left_m, next_door, axis=0)[nodes, real],
        zones=into[nodes],
        controls=controls[real],
    )


def _from_doors(
    legs: list[tuple[np.ndarray, np.ndarray, np.ndarray]], is_door: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """[node, end]: the metres and the next node, for the doors. No walk leads by way of a place."""
    edges = []
    for starts, stops, metres in legs:
        start, stop = np.nonzero(is_door[starts, None] & np.isfinite(metres))
        edges.append((metres[start, stop], stops[stop], starts[start]))
    metres, stops, starts = map(np.concatenate, zip(*edges, strict=True))
    backwards = csr_array((metres, (stops, starts)), shape=(len(is_door),) * 2)
    # Searching from the end makes each node's predecessor its next step.
    found, before = dijkstra(backwards, indices=np.flatnonzero(~is_door), return_predecessors=True)
    return found.T.copy(), before.T.clip(0)


def _from_places(
    places: np.ndarray, stops: np.ndarray, metres: np.ndarray, left_m: np.ndarray, next_door: np.ndarray
) -> None:
    """Fill in the rows of one zone's places."""
    ends, best = left_m.shape[1], np.full((len(places), left_m.shape[1]), np.inf)
    for stop, first_m in zip(stops[stops >= ends], metres[:, stops >= ends].T, strict=True):
        total_m = first_m[:, None] + left_m[stop]
        next_door[places] = np.where(total_m < best, stop, next_door[places])
        best = np.minimum(best, total_m)
    best[:, stops[stops < ends]] = metres[:, stops < ends]
    left_m[places] = best


def _doors(terminal: Terminal) -> list[_Door]:
    zones, controlling = terminal.zones, _controlling_zones(terminal)
    number, doors = {zone.name: index for index, zone in enumerate(zones)}, []
    for walkway in terminal.walkways:
        one, other = (number[name] for name in walkway.between)
        position = walkway.position or geometry.meeting_point(zones[one].outline, zones[other].outline)
        for source, target in [(one, other), (other, one)][: 2 - walkway.one_way]:
            controlled = zones[source].name in controlling and zones[target].area != "landside"
            doors.append(_Door(source, target, position, walkway.extra_m, controlled))
    return doors


def _controlling_zones(terminal: Terminal) -> set[str]:
    """Landside zones with a process that nobody skips. Only those served there may go on from landside."""
    steps = [step for journey in terminal.journeys for step in journey.steps]
    required = {step.process for step in steps if not step.optional}
    held = {each.zone for name in required for each in terminal.process(name).facilities}
    return {zone.name for zone in terminal.zones if zone.name in held and zone.area == "landside"}
