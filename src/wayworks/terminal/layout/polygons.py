"""The geometry of outlines that are not upright rectangles. `geometry` says what each function gives."""

import re
from functools import lru_cache

import numpy as np
import shapely
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from wayworks.terminal.layout.facilities import Point

_GRAZE_M = 1e-4  # so that rounding never blocks a walk along a wall
_CONTACT_M = 0.05


def check(outline: tuple[Point, ...]) -> None:
    if shapely.MultiPoint(outline).convex_hull.area < 1e-6:
        raise ValueError("its corners lie on one line. Give corners that enclose a floor.")
    if fault := re.search(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(Polygon(outline))):
        raise ValueError(
            f"its outline crosses or touches itself at [{float(fault[1]):g}, {float(fault[2]):g}]. "
            "List the corners in order around it."
        )


@lru_cache(maxsize=1024)
def centre(outline: tuple[Point, ...]) -> Point:
    return middle(Polygon(outline))


def outside_m(outline: tuple[Point, ...], point: Point) -> float:
    return Polygon(outline).distance(shapely.Point(point))


def meeting_point(one: tuple[Point, ...], other: tuple[Point, ...]) -> Point:
    return middle(contacts(Polygon(one), Polygon(other))[0])


def distances_m(outline: tuple[Point, ...], points: np.ndarray) -> np.ndarray:
    """A shortest walk bends only at inward corners, so it is a path in their visibility graph."""
    floor = shapely.orient_polygons(shapely.remove_repeated_points(Polygon(outline)))
    points, original = np.unique(points, axis=0, return_inverse=True)
    corners = _inward_corners(floor)
    if not len(corners):
        return np.linalg.norm(points[:, None] - points, axis=2)[np.ix_(original, original)]

    inside = shapely.get_coordinates(shapely.shortest_line(floor, shapely.points(points)))[::2]
    sight_m, count = _sight_lines_m(floor, np.vstack([inside, corners])), len(points)
    metres, to_corner = sight_m[:count, :count], sight_m[:count, count:]
    between_corners = shortest_path(csgraph_from_dense(sight_m[count:, count:], null_value=np.inf))
    for onward, last_leg in zip(between_corners, to_corner.T, strict=True):
        metres = np.minimum(metres, (to_corner + onward).min(axis=1)[:, None] + last_leg)
    step_in_m = np.linalg.norm(inside - points, axis=1)
    metres = metres + step_in_m[:, None] + step_in_m
    np.fill_diagonal(metres, 0)
    return metres[np.ix_(original, original)]


def middle(shape: Polygon) -> Point:
    """The point nearest the centroid, of those at least half as far from the walls as any."""
    radius_m = float(shapely.length(shapely.maximum_inscribed_circle(shape)))
    return nearest(shape.buffer(-radius_m / 2), shape.centroid)


def nearest(shape: BaseGeometry, to: BaseGeometry) -> Point:
    """The point of a shape that is nearest to another."""
    x, y = shapely.shortest_line(shape, to).coords[0]
    return x, y


def contacts(one: BaseGeometry, other: BaseGeometry, *, within_m: float = _CONTACT_M) -> list[Polygon]:
    """The patches where two shapes overlap or are nearest, to within so much. The largest is first."""
    reach_m = 0.51 * one.distance(other) + within_m  # a buffer's arcs fall short by up to 0.5%
    patches = shapely.get_parts(one.buffer(reach_m) & other.buffer(reach_m))
    return sorted((patch for patch in patches if patch.area), key=lambda patch: -patch.area)


def _inward_corners(floor: Polygon) -> np.ndarray:
    """Where an anticlockwise outline turns right."""
    corners = shapely.get_coordinates(floor)[:-1]
    before, after = corners - np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0) - corners
    return corners[before[:, 0] * after[:, 1] < before[:, 1] * after[:, 0]]


def _sight_lines_m(floor: Polygon, points: np.ndarray) -> np.ndarray:
    """[point, point]: straight distances, infinite where a wall is in the way."""
    room = floor.buffer(_GRAZE_M, join_style="mitre")
    shapely.prepare(room)
    metres = np.linalg.norm(points[:, None] - points, axis=2)
    for number, point in enumerate(points[:-1]):
        later = points[number + 1 :]
        lines = shapely.linestrings(np.stack([np.broadcast_to(point, later.shape), later], axis=1))
        blocked = number + 1 + np.flatnonzero(~shapely.covers(room, lines))
        metres[number, blocked] = metres[blocked, number] = np.inf
    return metres
