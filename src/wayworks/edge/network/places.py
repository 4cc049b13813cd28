"""Positions in metres, from either way of writing them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.errors import InputError

_EARTH_RADIUS_M = 6_371_008.8
FLAT, ROUND = ("x_m", "y_m"), ("latitude", "longitude")


@dataclass(frozen=True, eq=False)
class Places:
    """East, north and up. Straight lines between them are true distances, however large the area."""

    nodes_m: np.ndarray
    devices_m: np.ndarray
    is_geographic: bool = False  # then the origin is the first node, which means nothing to the user

    @classmethod
    def of(cls, nodes: pl.DataFrame, devices: pl.DataFrame | None) -> Self | None:
        """None if either table has no positions."""
        tables = [nodes] if devices is None else [nodes, devices]
        kinds = [{kind for kind in (FLAT, ROUND) if set(kind) <= set(each.columns)} for each in tables]
        if not all(kinds):
            return None
        if not (shared := set.intersection(*kinds)):
            raise InputError(
                "One table has x_m and y_m, and the other latitude and longitude. Use the same in both."
            )
        points = np.concatenate(
            [each.select(FLAT if FLAT in shared else ROUND).to_numpy() for each in tables]
        )
        metres = (
            np.column_stack([points, np.zeros(len(points))]) if FLAT in shared else _on_the_ground(points)
        )
        return cls(metres[: nodes.height], metres[nodes.height :], FLAT not in shared)


def square_sites(count: int, side_m: float) -> np.ndarray:
    """Nodes spread evenly over a square. Five are at its centre and at the centres of its quarters."""
    if count == 5:
        return side_m * np.array([[2, 2, 0], [1, 1, 0], [3, 1, 0], [1, 3, 0], [3, 3, 0]]) / 4
    rows = [len(each) for each in np.array_split(np.arange(count), max(1, round(count**0.5)))]
    tops = np.cumsum(rows) / max(count, 1)
    sites = [
        ((i + 0.5) / size, top - size / count / 2, 0)
        for size, top in zip(rows, tops, strict=True)
        for i in range(size)
    ]
    return side_m * np.array(sites).reshape(-1, 3)


def most_useful(nodes_m: np.ndarray, devices_m: np.ndarray, count: int) -> np.ndarray:
    """Sites in the order in which each brings the devices nearest to a node."""
    sample = devices_m[:: len(devices_m) // 2000 + 1]
    distances = np.sqrt(
        sum(np.square(mine[:, None] - theirs) for mine, theirs in zip(nodes_m.T, sample.T, strict=True))
    )
    nearest, order = np.full(len(sample), distances.max()), []
    for _ in range(count):
        totals = np.minimum(distances, nearest).sum(axis=1)
        totals[order] = np.inf
        order.append(int(totals.argmin()))
        nearest = np.minimum(nearest, distances[order[-1]])
    return np.array(order, int)


def _on_the_ground(degrees: np.ndarray) -> np.ndarray:
    latitude, longitude = np.radians(degrees).T
    points = np.column_stack(
        [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    )
    east = np.array([-np.sin(longitude[0]), np.cos(longitude[0]), 0])
    return _EARTH_RADIUS_M * (points - points[0]) @ np.array([east, np.cross(points[0], east), points[0]]).T
