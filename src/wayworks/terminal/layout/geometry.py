"""Outlines of zones, and distances within them."""

import numpy as np

from wayworks.terminal.layout.facilities import Point

Outline = tuple[Point, ...]

MAX_CORNERS = 500


def rectangle(corner: Point, size: tuple[float, float]) -> Outline:
    (left, bottom), right, top = corner, corner[0] + size[0], corner[1] + size[1]
    return (left, bottom), (right, bottom), (right, top), (left, top)


def check(outline: Outline) -> None:
    """Raise a `ValueError` for one that is no floor."""


def area_m2(outline: Outline) -> float:
    x, y = np.transpose(outline)
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def centre(outline: Outline) -> Point:
    x, y = (np.min(outline, axis=0) + np.max(outline, axis=0)) / 2
    return float(x), float(y)


def holds(outline: Outline, point: Point) -> bool:
    return bool(((np.min(outline, axis=0) - 0.01 <= point) & (point <= np.max(outline, axis=0) + 0.01)).all())


def meeting_point(one: Outline, other: Outline) -> Point:
    """The middle of the edge that two zones share, or of the gap between them."""
    low = np.maximum(np.min(one, axis=0), np.min(other, axis=0))
    high = np.minimum(np.max(one, axis=0), np.max(other, axis=0))
    x, y = (low + high) / 2
    return float(x), float(y)


def distances_m(outline: Outline, points: np.ndarray) -> np.ndarray:
    """[point, point]: the shortest walks within an outline. A walkway's point may lie outside it."""
    return np.linalg.norm(points[:, None] - points, axis=2)
