"""Facilities from a plan's points, each in the zone that holds it."""

import re
from dataclasses import replace
from math import dist

import shapely

from wayworks.terminal.floors.features import Feature
from wayworks.terminal.floors.plan import Plan, Site, Space
from wayworks.terminal.floors.spaces import is_floor
from wayworks.terminal.layout import polygons
from wayworks.terminal.layout.building import MAX_FACILITIES
from wayworks.terminal.layout.facilities import Point

PROCESSES = ("check-in", "security", "immigration", "reclaim")
AMENITIES = ("shops", "restaurants", "rest_areas", "toilets")

_UNNAMED = {"gates": "Gate", "entrances": "Entrance", "shops": "Shop", "restaurants": "Restaurant"}
_REACH_M = 50  # gates are often drawn at the end of their bridges
_ON_THE_WALL_M = 1
_SAME_PLACE_M = 30  # for two of one name


def add_sites(plan: Plan, features: list[Feature]) -> None:
    """A polygon for a process or a gate gives a facility too, if no point in it does."""
    wanted = (*PROCESSES, *AMENITIES, "gates", "entrances")
    found = [each for each in features if each.role in wanted]
    if len(found) > 4 * MAX_FACILITIES:
        raise ValueError(
            f"it has {len(found):,} facilities, over the limit of {MAX_FACILITIES:,}. Export fewer."
        )
    for feature in sorted(found, key=is_floor):
        for name in re.split(r" ?; ?", feature.name) if feature.role == "gates" else [feature.name]:
            _add_site(plan, replace(feature, name=name))
    for feature in features:
        if not feature.is_polygon and feature.role not in (*wanted, "stairs", "door"):
            plan.guessed.add(
                "Points and lines of other kinds are not used", feature.category or feature.label
            )
    for site in plan.sites:
        site.name = site.name or _UNNAMED.get(site.role, site.role.replace("_", " ").capitalize())


def host(plan: Plan, feature: Feature, *, reach_m: float = _REACH_M) -> Space | None:
    """The nearest zone that it names as its parent, or on its level, or else one right above or below."""
    point = feature.shape.point_on_surface()
    away_m = shapely.distance([space.shape for space in plan.spaces], point)
    near = {space: metres for space, metres in zip(plan.spaces, away_m, strict=True) if metres <= reach_m}
    choices = (
        [space for space in near if feature.parent and space.source == feature.parent]
        or [space for space in near if not feature.levels or space.level in feature.levels]
        or [space for space in near if near[space] <= _ON_THE_WALL_M < reach_m]
    )
    return min(choices, key=lambda each: (near[each], each.role != feature.role, each.floor_m2), default=None)


def position_in(space: Space, point: shapely.Point) -> Point:
    """The nearest to it that is inside the outline as written."""
    x, y = polygons.nearest(space.outline, point)
    return round(x, 1), round(y, 1)


def _add_site(plan: Plan, feature: Feature) -> None:
    space, point = host(plan, feature), feature.shape.point_on_surface()
    if space is None:
        plan.guessed.add("Left out, as they lie outside the building", feature.label)
        return
    if is_floor(feature) and any(site.space is space for site in plan.sites_of(feature.role or "")):
        return
    position = position_in(space, point)
    site = Site(
        name=feature.name, role=feature.role or "", space=space, position=position, capacity=feature.capacity
    )
    if any(_repeats(site, earlier) for earlier in plan.sites):
        plan.guessed.add("Drawn more than once, and taken where they first appear", feature.label)
        return
    if feature.levels and space.level not in feature.levels:
        plan.guessed.add("Put on the level of the zone that they lie in, not their own", feature.label)
    if not feature.is_polygon and space.shape.distance(point) > _ON_THE_WALL_M:
        plan.guessed.add("Moved into the nearest zone", feature.label)
    plan.sites.append(site)


def _repeats(site: Site, earlier: Site) -> bool:
    if (site.role, site.name) != (earlier.role, earlier.name):
        return False
    if site.role == "gates" and site.name:
        return True
    limit_m = _SAME_PLACE_M if site.name and site.role == "security" else _ON_THE_WALL_M
    return site.space.level == earlier.space.level and dist(site.point, earlier.point) <= limit_m
