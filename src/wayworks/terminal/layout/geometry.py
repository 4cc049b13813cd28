"""Outlines of zones, and distances within them.

Upright rectangles need only arithmetic. Other shapes go to `polygons`, which loads Shapely.
"""

import numpy as np

from wayworks.terminal.layout.facilities import Point

Outline = tuple[Point, ...]

MAX_CORNERS = 500
_ON_THE_WALL_M = 0.1  # a position on a slanted wall cannot be typed exactly


def rectangle(corner: Point, size: tuple[float, float]) -> Outline:
    (left, bottom), right, top = corner, corner[0] + size[0], corner[1] + size[1]
    return (left, bottom), (right, bottom), (right, top), (left, top)


def is_rectangle(outline: Outline) -> bool:
    """Whether it has four walls, each along an axis."""
    if not len(outline) == len(set(outline)) == 4:
        return False
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = outline
    return (ay, bx, cy, dx) == (by, cx, dy, ax) or (ax, by, cx, dy) == (bx, cy, dx, ay)


def check(outline: Outline) -> None:
    """Raise a `ValueError` for one that is no floor."""
    if not is_rectangle(outline):
        from wayworks.terminal.layout import polygons

        polygons.check(outline)


def area_m2(outline: Outline) -> float:
    x, y = np.transpose(outline)
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def centre(outline: Outline) -> Point:
    """The centroid or, where that is outside or by a wall, the nearest point well inside."""
    if not is_rectangle(outline):
        from wayworks.terminal.layout import polygons

        return polygons.centre(outline)
    x, y = (np.min(outline, axis=0) + np.max(outline, axis=0)) / 2
    return float(x), float(y)


def holds(outline: Outline, point: Point) -> bool:
    """Whether a point is inside, or on a wall."""
    if not is_rectangle(outline):
        from wayworks.terminal.layout import polygons

        return polygons.outside_m(outline, point) <= _ON_THE_WALL_M
    nearest = np.clip(point, np.min(outline, axis=0), np.max(outline, axis=0))
    return bool(np.linalg.norm(nearest - point) <= _ON_THE_WALL_M)


def meeting_point(one: Outline, other: Outline) -> Point:
    """The middle of the longest wall that two zones share, or of the gap between them.

    Where they overlap, as those on different levels do, it is the middle of the overlap.
    """
    if not (is_rectangle(one) and is_rectangle(other)):
        from wayworks.terminal.layout import polygons

        return polygons.meeting_point(one, other)
    low = np.maximum(np.min(one, axis=0), np.min(other, axis=0))
    high = np.minimum(np.max(one, axis=0), np.max(other, axis=0))
    x, y = (low + high) / 2
    return float(x), float(y)


def distances_m(outline: Outline, points: np.ndarray) -> np.ndarray:
    """[point, point]: the shortest walks within an outline. A walkway's point may lie outside it."""
    if not is_rectangle(outline):
        from wayworks.terminal.layout import polygons

        return polygons.distances_m(outline, points)
    return np.linalg.norm(points[:, None] - points, axis=2)
