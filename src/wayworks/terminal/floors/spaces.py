"""Zones from a plan's polygons."""

from collections.abc import Iterator
from dataclasses import replace

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from wayworks.terminal.floors.features import Feature
from wayworks.terminal.floors.notes import Notes
from wayworks.terminal.floors.plan import Plan, Space, name_apart
from wayworks.terminal.layout.building import MAX_ZONES

_FLOOR_ROLES = (None, "room", "gates", "security", "check-in", "immigration", "reclaim")
_LEAST_M2 = 4
_SLIVER_M2, _SLIVER_SHARE = 300, 0.1  # a part under both, of its feature's largest, is left by drawing
_COURTYARD_M2 = 200  # walking round a smaller hole adds a few metres at most
_SIMPLIFY_M = 0.5
_MOST_CORNERS = 150
_COVERED_SHARE = 0.9


def with_whole_levels(features: list[Feature], notes: Notes) -> list[Feature]:
    """A mezzanine, such as 1.5, becomes a level of its own."""
    levels = sorted({level for feature in features for level in feature.levels})
    if all(level == int(level) for level in levels):
        return features
    numbers = {level: int(levels[0]) + rank for rank, level in enumerate(levels)}
    notes.add("Levels are renumbered", *(f"{old:g} as {new}" for old, new in numbers.items()))
    return [replace(each, levels=tuple(numbers[level] for level in each.levels)) for each in features]


def is_floor(feature: Feature) -> bool:
    return feature.is_polygon and feature.role in _FLOOR_ROLES and "fixture" not in feature.category


def add_spaces(plan: Plan, features: list[Feature]) -> None:
    """A building's or level's outline counts only if nothing is drawn inside any."""
    floors = [each for each in features if is_floor(each)]
    floors = floors or [each for each in features if each.is_polygon and each.role == "outline"]
    if len(floors) > MAX_ZONES // 2 and any(each.role is None for each in floors):
        floors = [each for each in floors if each.role != "room"]
    _check_count(len(floors))
    kept, has_levels = set(map(id, floors)), any(each.levels for each in floors)
    for feature in features:
        if id(feature) in kept:
            plan.spaces += _spaces(feature, plan.guessed)
            if has_levels and len(feature.levels) != 1:
                plan.guessed.add("With no single level, these are on their lowest, or on 0", feature.label)
        elif feature.is_polygon and feature.role in ("closed", "outline", "room"):
            plan.guessed.add("Left out, as no floor that passengers cross", feature.label)
    _check_count(len(plan.spaces))
    _drop_covered(plan)
    name_apart(plan.spaces)


def _check_count(count: int) -> None:
    if not count:
        raise ValueError("it has no polygon that passengers can walk in. Export the halls and piers too.")
    if count > MAX_ZONES:
        raise ValueError(f"it has {count:,} zones, over the limit of {MAX_ZONES}. Merge neighbours.")


def _spaces(feature: Feature, notes: Notes) -> Iterator[Space]:
    parts = _polygons(feature.shape)
    least_m2 = max(_LEAST_M2, min(_SLIVER_M2, _SLIVER_SHARE * max(part.area for part in parts)))
    name = f"Gate {feature.name}" if feature.role == "gates" and feature.name[-1:].isdigit() else feature.name
    for part in parts:
        if part.area < least_m2:
            notes.add("Slivers are left out of", feature.label)
            continue
        pieces = [piece for piece in _cut_open(part) if piece.area >= _LEAST_M2]
        if len(pieces) > 1:
            notes.add("Cut in pieces, so that walks go round their courtyards", feature.label)
        for piece in pieces:
            yield Space(
                name=name or (feature.role or "zone").capitalize(),
                source=feature.name,
                shape=Polygon(piece.exterior),
                outline=_simplified(Polygon(piece.exterior)),
                level=int(min(feature.levels, default=0)),
                floor_m2=piece.area,
                role=feature.role,
                area=feature.area,
            )


def _polygons(shape: BaseGeometry) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and part.area]


def _cut_open(polygon: Polygon) -> list[Polygon]:
    """Pieces with no large hole, by cutting across each."""
    holes = [hole for hole in map(Polygon, polygon.interiors) if hole.area >= _COURTYARD_M2]
    if not holes:
        return [polygon]
    _check_count(len(holes))
    left, bottom, right, top = polygon.buffer(1).bounds
    cut = holes[len(holes) // 2].centroid.x
    halves = (polygon & shapely.box(start, bottom, end, top) for start, end in ((left, cut), (cut, right)))
    return [piece for half in halves for part in _polygons(half) for piece in _cut_open(part)]


def _simplified(polygon: Polygon) -> Polygon:
    """Few enough corners to read, each to the nearest 10 cm."""
    tolerance_m = _SIMPLIFY_M
    while shapely.get_num_coordinates(simple := polygon.simplify(tolerance_m)) > _MOST_CORNERS:
        if tolerance_m > polygon.length:
            break
        tolerance_m *= 1.5
    parts = _polygons(shapely.set_precision(simple, 0.1)) or _polygons(polygon.envelope.buffer(0.1).envelope)
    return Polygon(shapely.get_coordinates(max(parts, key=lambda part: part.area).exterior).round(1))


def _drop_covered(plan: Plan) -> None:
    """Floor that is drawn twice on one level counts once, for the smaller zone."""

    def covered_m2(space: Space, *, up_to: float) -> float:
        others = [
            other.shape
            for other in plan.spaces
            if other is not space and other.level == space.level
            if other.shape.area < up_to * space.shape.area and other.shape.intersects(space.shape)
        ]
        return (space.shape & shapely.union_all(others)).area

    def covered_share(space: Space) -> float:
        return covered_m2(space, up_to=1.2) / space.shape.area

    for space in sorted(plan.spaces, key=lambda space: (space.role is not None, -covered_share(space))):
        if covered_share(space) > _COVERED_SHARE:
            plan.spaces.remove(space)
            plan.guessed.add("Left out where other zones cover the same floor", space.name)
    for space in plan.spaces:
        free_m2 = space.shape.area - covered_m2(space, up_to=1)
        space.floor_m2 = max(1, min(space.floor_m2, free_m2))
