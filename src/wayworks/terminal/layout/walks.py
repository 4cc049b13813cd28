"""Shortest walks: straight within a zone, and from walkway to walkway between zones."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from scipy.sparse.csgraph import dijkstra

from wayworks.terminal.layout.facilities import Point, Walkway, Zone
from wayworks.terminal.layout.places import Place
from wayworks.terminal.layout.terminal import Terminal

_LEAST_M = 1e-3  # SciPy reads a zero as no edge


@dataclass(frozen=True)
class Walks:
    """Distances are infinite where there is no way: back to landside, or to airside but from security."""

    metres: np.ndarray  # [from place, to place]
    to_zone: np.ndarray  # [from place, to the middle of a zone]
    crossings: dict[
        tuple[int, int], list[tuple[int, float]]
    ]  # (from, to zone) -> (zone entered, share walked)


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
    # The graph's nodes are the places, then the middles of the zones, then the walkways.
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

    metres = np.full((len(own_zone),) * 2, np.inf)
    crossings = {}
    for airside in (False, True):
        member = np.zeros((len(points), len(zones)), bool)
        member[np.arange(len(own_zone)), own_zone] = True
        for node, (a, b) in enumerate(doors, len(own_zone)):
            member[node, [a, b]] = (zones[a].airside or zones[b].airside) == airside
        shares_zone = member.astype(np.float32) @ member.T > 0
        found, before = dijkstra(
            straight * shares_zone, indices=range(len(own_zone)), return_predecessors=True
        )
        targets = np.flatnonzero([zones[zone].airside == airside for zone in own_zone])
        metres[:, targets] = found[:, targets]
        for start, end in product(range(len(places), len(own_zone)), targets[targets >= len(places)]):
            if start != end and np.isfinite(found[start, end]):
                crossings[own_zone[start], own_zone[end]] = _crossings(
                    _path(before[start], end), found[start], member
                )
    return Walks(metres[: len(places), : len(places)], metres[: len(places), len(places) :], crossings)


def _path(before: np.ndarray, end: int) -> list[int]:
    nodes = [end]
    while before[nodes[-1]] >= 0:
        nodes.append(before[nodes[-1]])
    return nodes[::-1]


def _crossings(path: list[int], walked: np.ndarray, member: np.ndarray) -> list[tuple[int, float]]:
    legs = pairwise(path[1:])
    return [(int(np.argmax(member[a] & member[b])), walked[a] / walked[path[-1]]) for a, b in legs]
