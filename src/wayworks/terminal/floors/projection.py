"""A plan's coordinates as metres east and north."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyproj
import shapely
from pyproj.exceptions import ProjError

from wayworks.common.errors import quoted
from wayworks.terminal.floors.features import Feature
from wayworks.terminal.floors.notes import Notes

UNITS_M = {"m": 1, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
MAX_WIDTH_M = 19_000

_LARGEST_DEGREES = 0.2  # no room is 20 km long, and none is 20 cm

Projection = Callable[[np.ndarray], np.ndarray]


def in_metres(features: list[Feature], *, crs: str | None, units: str | None, notes: Notes) -> list[Feature]:
    """Judged by the polygons that may be floors, so that a stray point changes nothing."""
    floors = [each.shape for each in features if each.is_polygon and each.role != "closed"]
    if not floors:
        raise ValueError("it has no polygon that passengers can walk in. Export the halls and piers too.")
    bounds, corners = shapely.bounds(floors), shapely.get_coordinates(floors)
    in_degrees = np.median((bounds[:, 2:] - bounds[:, :2]).max(axis=1)) < _LARGEST_DEGREES
    if units or not (crs or in_degrees):
        reading = units or "m"
        project = partial(np.multiply, UNITS_M[reading])
    else:
        project, reading = _about(corners[0], crs or "OGC:CRS84")

    flat = project(corners)
    width_m, depth_m = np.ptp(flat, axis=0)
    if not 5 <= max(width_m, depth_m) <= MAX_WIDTH_M:
        raise ValueError(
            f"read as {reading}, the plan is {max(width_m, depth_m):,.0f} m across. "
            "Remove any polygon that is far from the others, or give the right --units."
        )
    keeps_origin = reading in UNITS_M and np.abs(flat).max() <= MAX_WIDTH_M
    origin = 0 if keeps_origin else flat.min(axis=0)
    notes.add(f"Coordinates are read as {reading}, which makes the plan {width_m:,.0f} by {depth_m:,.0f} m")
    shapes = shapely.transform([each.shape for each in features], lambda points: project(points) - origin)
    shapes = shapely.make_valid(shapes, method="structure")
    return [replace(feature, shape=shape) for feature, shape in zip(features, shapes, strict=True)]


def _about(centre: np.ndarray, crs: str) -> tuple[Projection, str]:
    """Azimuthal equidistant, so that metres are true on the ground whatever the file's own projection."""
    try:
        system = pyproj.CRS(crs)
        to_degrees = pyproj.Transformer.from_crs(system, system.geodetic_crs, always_xy=True)
    except ProjError:
        raise ValueError(
            f"the coordinate system {quoted(crs)} is not known. Export it as WGS 84, or give its --units."
        ) from None
    longitude, latitude = to_degrees.transform(*centre)
    if not (abs(latitude) <= 90 and abs(longitude) <= 360):
        raise ValueError(
            f"[{centre[0]:g}, {centre[1]:g}] is nowhere on Earth. Put the longitude before the latitude or, "
            "if these are lengths, give their --units."
        )
    local = pyproj.Proj(proj="aeqd", lon_0=longitude, lat_0=latitude, ellps="WGS84")

    def project(points: np.ndarray) -> np.ndarray:
        return np.column_stack(local(*to_degrees.transform(*points.T))).clip(-1e8, 1e8)

    return project, "longitude and latitude" if system.is_geographic else system.name
