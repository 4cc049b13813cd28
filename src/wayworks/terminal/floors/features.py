"""GeoJSON files as features: a shape, with what its properties say of it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape as to_shape
from shapely.geometry.base import BaseGeometry

from wayworks.common.errors import InputError, quoted
from wayworks.common.files import File, decode, read_bytes
from wayworks.terminal.floors import properties as said
from wayworks.terminal.floors.notes import Notes
from wayworks.terminal.layout.zones import Area

MAX_PLAN_MB = 50
MAX_FEATURES = 50_000

_FARTHEST = 1e11  # past any coordinate on Earth, even in millimetres
_IMDF_PARENTS = ("level_id", "unit_id", "unit_ids", "anchor_id")


@dataclass(frozen=True, kw_only=True)
class Feature:
    shape: BaseGeometry
    name: str = ""
    role: str | None = None
    category: str = ""
    levels: tuple[float, ...] = ()
    area: Area | None = None
    capacity: int | None = None
    parent: str = ""  # the name of the polygon that it is in

    @property
    def is_polygon(self) -> bool:
        return self.shape.area > 0

    @property
    def label(self) -> str:
        return self.name or f"an unnamed {self.category or self.shape.geom_type.lower()}"


@dataclass(frozen=True)
class _Entry:
    place: str  # for messages
    identity: str
    geometry: Any
    properties: said.Properties


def read_features(files: Sequence[File], notes: Notes) -> tuple[list[Feature], str | None]:
    """The features of all the files, and the name of their coordinate system, if they give one."""
    documents = [(str(file), _parsed(file)) for file in files]
    systems = {_crs_name(document) for _, document in documents}
    if len(systems) > 1:
        raise InputError(f"{files[0]}: the files have different coordinate systems. Export them in one.")
    entries = [entry for name, document in documents for entry in _entries(name, document)]
    by_identity = {entry.identity: entry for entry in entries if entry.identity}
    one_level = len({said.text(entry.properties.get("level_id")) for entry in entries} - {""}) <= 1
    features = []
    for entry in entries:
        try:
            found = _features(_lineage(entry, by_identity), one_level=one_level)
        except ValueError as error:
            raise InputError(f"{entry.place}: {error}") from None
        if not found:
            notes.add(
                "Left out, with no geometry", said.name_of(entry.properties, None) or "unnamed features"
            )
        features += found
    return features, systems.pop()


def _parsed(file: File) -> dict[str, Any]:
    data = read_bytes(file, most_mb=MAX_PLAN_MB)
    if data.startswith(b"PK"):
        raise InputError(f"{file}: this is a ZIP archive. Unpack it, and name the GeoJSON files in it.")
    text = decode(data, name=str(file))
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: this is not valid JSON: {error}. Export the plan as GeoJSON.") from None
    if isinstance(document, dict) and document.get("type") == "Feature":
        document = {**document, "features": [document]}
    if not isinstance(document, dict) or not isinstance(document.get("features"), list):
        raise InputError(
            f"{file}: it has no list of features. Export the plan as a GeoJSON FeatureCollection."
        )
    if len(document["features"]) > MAX_FEATURES:
        raise InputError(f"{file}: it has over {MAX_FEATURES:,} features. Export only the terminal.")
    return document


def _crs_name(document: dict[str, Any]) -> str | None:
    match document.get("crs"):
        case None:
            return None
        case {"properties": {"name": name}} | {"properties": {"code": name}} | name:
            return str(name)


def _entries(file: str, document: dict[str, Any]) -> Iterator[_Entry]:
    for number, given in enumerate(document["features"], 1):
        if not isinstance(given, dict) or not isinstance(own := given.get("properties") or {}, dict):
            raise InputError(f"{file}, feature {number}: this is no GeoJSON feature. Export the plan again.")
        tags = own["tags"] if isinstance(own.get("tags"), dict) else {}
        if tags:
            own = tags  # beside them are only OpenStreetMap's own type and id
        own = {"feature_type": given.get("feature_type")} | {key.lower(): each for key, each in own.items()}
        name = said.name_of(own, None)
        place = f"{file}, feature {number}" + f" {quoted(name)}" * bool(name)
        yield _Entry(place, said.text(given.get("id", own.get("id"))), given.get("geometry"), own)


def _lineage(entry: _Entry, by_identity: dict[str, _Entry]) -> list[_Entry]:
    """It, and what it belongs to: in IMDF, an occupant has an anchor, in a unit, on a level."""
    lineage = [entry]
    for _ in range(3):
        parent = next(filter(None, map(lineage[-1].properties.get, _IMDF_PARENTS)), None)
        identity = said.text(parent[0] if isinstance(parent, list) else parent)
        lineage += [by_identity[identity]] if identity in by_identity else []
    return lineage


def _features(lineage: list[_Entry], *, one_level: bool) -> list[Feature]:
    own = lineage[0].properties
    levels = next(filter(None, (said.levels_of(entry.properties) for entry in lineage)), ())
    if not levels and own.get("level_id") and not one_level:
        raise ValueError("its level_id is not that of any level. Name level.geojson too.")
    features = []
    for shape in _shapes(lineage[own.get("anchor_id") is not None and len(lineage) > 1].geometry):
        role = said.role_of(own, is_polygon=shapely.get_dimensions(shape) == 2)
        features.append(
            Feature(
                shape=shape,
                name=said.name_of(own, role),
                role=role,
                category=said.category_of(own),
                levels=levels,
                area=said.area_of(own),
                capacity=said.capacity_of(own),
                parent=said.text(own.get("parent")),
            )
        )
    return features


def _shapes(geometry: Any) -> list[BaseGeometry]:
    """Flat and valid. A MultiPolygon stays whole, and a closed line is a polygon, as CAD draws one."""
    if geometry is None:
        return []
    try:
        with np.errstate(invalid="ignore"):
            shape = to_shape(geometry)
        if not (np.abs(shapely.get_coordinates(shape)) < _FARTHEST).all():
            raise ValueError
    except (ShapelyError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise ValueError("its geometry cannot be read. Check its type and coordinates.") from None
    shapes = []
    for part in [shape] if shape.geom_type == "MultiPolygon" else shapely.get_parts(shape):
        ring = part.geom_type == "LineString" and part.is_closed and len(part.coords) > 3
        flat = shapely.force_2d(shapely.Polygon(part.coords) if ring else part)
        shapes.append(shapely.make_valid(flat, method="structure", keep_collapsed=False))
    return [each for each in shapes if not each.is_empty]
