"""Shortest walks: straight within a zone, and from walkway to walkway between zones."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from wayworks.terminal.layout.facilities import Point, Walkway, Zone
from wayworks.terminal.layout.places import Place
from wayworks.terminal.layout.terminal import Terminal

_LEAST_M = 1e-3  # SciPy reads a zero as no edge


@dataclass(frozen=True)
class Walks:
    """Distances are infinite where there is no way: back to landside, or to airside but from security.

    Nodes are the places, then the middles of the zones, then the walkways.
    """

    metres: np.ndarray  # [from place, to place]
    to_zone: np.ndarray  # [from place, to the middle of a zone]
    next_node: np.ndarray  # [from node, to place]
    left_m: np.ndarray  # the same: how far it still is from that next node
    zone_sums: np.ndarray  # [node]: a walkway's two zones added up, so that either gives the other


def walkway_position(walkway: Walkway, one: Zone, other: Zone) -> Point:
    """As given, or the middle of the edge that two zones share, or of the gap between them."""
    low = np.maximum(one.corner, other.corner)
    high = np.minimum(np.add(one.corner, one.size), np.add(other.corner, other.size))
    x, y = (low + high) / 2
    return walkway.position or (float(x), float(y))


def find_walks(terminal: Terminal, places: list[Place]) -> Walks:
    """Search landside and airside apart, so that no walk slips past a checkpoint."""
    zones, number = terminal.zones, {zone.name: i for i, zone in enumerate(terminal.zones)}
    doors = [(number[walkway.between[0]], number[walkway.between[1]]) for walkway in terminal.walkways]
    own_zone = np.array([place.zone for place in places] + list(range(len(zones))))
    points = np.array(
        [place.position for place in places]
        + [zone.centre for zone in zones]
        + [
            walkway_position(walkway, zones[a], zones[b])
            for walkway, (a, b) in zip(terminal.walkways, doors, strict=True)
        ]
    )
    extra = np.array([0.0] * len(own_zone) + [walkway.extra_m / 2 for walkway in terminal.walkways])
    straight = np.linalg.norm(points[:, None] - points, axis=2) + extra[:, None] + extra + _LEAST_M

    metres = np.full((len(points), len(own_zone)), np.inf)
    next_node = np.zeros((len(points), len(own_zone)), int)
    for airside in (False, True):
        member = np.zeros((len(points), len(zones)), np.float32)
        member[np.arange(len(own_zone)), own_zone] = 1
        for node, (a, b) in enumerate(doors, len(own_zone)):
            member[node, [a, b]] = (zones[a].airside or zones[b].airside) == airside
        targets = np.flatnonzero([zones[zone].airside == airside for zone in own_zone])
        # Searching from the target makes each node's predecessor its next step.
        found, before = dijkstra(
            straight * (member @ member.T > 0), indices=targets, return_predecessors=True
        )
        metres[:, targets], next_node[:, targets] = found.T, before.T.clip(0)
    real = slice(len(places))
    return Walks(
        metres=metres[real, real],
        to_zone=metres[real, len(places) :],
        next_node=next_node[:, real],
        left_m=np.take_along_axis(metres, next_node, axis=0)[:, real],
        zone_sums=np.array([0] * len(own_zone) + [a + b for a, b in doors]),
    )
