"""Walkways: where zones touch, where stairs stand, and wherever else one is needed to join the plan up."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, pairwise
from math import inf

import shapely

from wayworks.terminal.floors.features import Feature
from wayworks.terminal.floors.plan import Link, Plan, Space
from wayworks.terminal.floors.sites import host
from wayworks.terminal.layout import polygons

_WALL_M = 0.6  # zones this near each other touch
_NARROWEST_M = 2  # of a patch that reaches past both ends of the wall, so a shared corner is no way through
_STAIRS_REACH_M = 10
_MOST_DOORS = 3  # between two zones
_NEARBY_M = 30


def add_drawn_links(plan: Plan, features: list[Feature]) -> None:
    doors = [each for each in features if each.role == "door"]
    for one, other in combinations(plan.spaces, 2):
        if one.level == other.level and shapely.dwithin(one.shape, other.shape, _WALL_M):
            plan.links += _between(one, other, doors)
    for stairs in (each for each in features if each.role == "stairs"):
        levels = stairs.levels if len(stairs.levels) > 1 else _levels_by(stairs, features, plan)
        hosts = [host(plan, replace(stairs, levels=(each,), parent="")) for each in levels]
        landings = [
            space
            for space, level in zip(hosts, levels, strict=True)
            if space and space.level == level and space.shape.distance(stairs.shape) <= _STAIRS_REACH_M
        ]
        for spaces in pairwise(landings):
            if sum(link.spaces == spaces for link in plan.links) < _MOST_DOORS:
                middle = stairs.shape.centroid
                plan.links.append(Link(spaces, (middle.x, middle.y), remark="stairs or a lift"))


def join_up(plan: Plan) -> None:
    """By the shortest links that will do: all halls, then zones nearby within an area, and then any."""
    _span(plan, plan.halls, most_m=inf)
    for area in ("airside", "arrivals"):
        _span(plan, plan.within(area), most_m=_NEARBY_M)
    _span(plan, plan.spaces, most_m=inf)


def guess_link(plan: Plan, sources: Iterable[Space], targets: list[Space]) -> Link:
    """Add one between the nearest pair."""
    one, other = min(((one, other) for one in sources for other in targets), key=remoteness)
    gap_m = one.shape.distance(other.shape)
    reason = (
        "stairs or a lift"
        if one.level != other.level
        else f"across {gap_m:,.0f} m"
        if gap_m >= 1
        else "a door"
    )
    position = polygons.middle(polygons.contacts(one.shape, other.shape)[0])
    plan.links.append(Link((one, other), position, remark=f"guessed: {reason}"))
    plan.guessed.add("Walkways are added where none is drawn", f"{one.name} to {other.name}")
    return plan.links[-1]


def remoteness(pair: tuple[Space, Space]) -> tuple[bool, int, float]:
    """Of those equally near, the pair that overlaps most is first. Checkpoints are no thoroughfare."""
    one, other = pair
    gap_m = one.shape.distance(other.shape)
    overlap_m2 = 0 if gap_m else (one.shape & other.shape).area
    return "security" in (one.role, other.role), round(gap_m), -overlap_m2


def _between(one: Space, other: Space, doors: list[Feature]) -> list[Link]:
    """At the doors that are drawn in their shared walls, or else in the middle of each."""
    walls = [
        patch
        for patch in polygons.contacts(one.shape, other.shape, within_m=_WALL_M / 2)
        if patch.length / 2 >= _NARROWEST_M
    ]
    on_level = [door.shape.centroid for door in doors if not door.levels or one.level in door.levels]
    near = shapely.dwithin(shapely.MultiPolygon(walls), on_level, _WALL_M) if on_level else ()
    drawn = [(door.x, door.y) for door, is_near in zip(on_level, near, strict=True) if is_near]
    positions = drawn or [polygons.middle(wall) for wall in walls[:_MOST_DOORS]]
    spread = positions[:: -(-len(positions) // _MOST_DOORS) or 1]
    return [Link((one, other), position) for position in spread]


def _levels_by(stairs: Feature, features: list[Feature], plan: Plan) -> list[float]:
    """Stairs with no level reach all. Those drawn on each level reach the levels that they are drawn on."""
    if not stairs.levels:
        return sorted({space.level for space in plan.spaces})
    same = (
        each for each in features if each.role == "stairs" and each.shape.distance(stairs.shape) <= _WALL_M
    )
    levels = sorted({level for each in same for level in each.levels})
    return levels if levels[0] == stairs.levels[0] else []


def _span(plan: Plan, spaces: list[Space], *, most_m: float) -> None:
    """Kruskal's algorithm, from the links that there are."""
    group_of = {space: number for number, group in enumerate(plan.groups(spaces)) for space in group}
    apart = [
        (one, other)
        for one, other in combinations(spaces, 2)
        if group_of[one] != group_of[other] and one.shape.distance(other.shape) <= most_m
    ]
    for one, other in sorted(apart, key=remoteness):
        if (old := group_of[one]) != (new := group_of[other]):
            guess_link(plan, [one], [other])
            group_of = {space: new if group == old else group for space, group in group_of.items()}
