"""Landside, airside and arrivals: which zone is which, and the ways from one to another."""

import shapely

from wayworks.terminal.floors.links import guess_link, remoteness
from wayworks.terminal.floors.plan import Link, Plan, Site, Space, name_apart
from wayworks.terminal.floors.properties import area_named, words
from wayworks.terminal.layout import polygons
from wayworks.terminal.layout.zones import Area, ZoneKind

_CHECKPOINT_M = 24  # the side of the square that a checkpoint drawn as a point is given
_AREA_OF_ROLE: dict[str, Area] = {
    "gates": "airside",
    "check-in": "landside",
    "entrances": "landside",
    "immigration": "arrivals",
    "reclaim": "arrivals",
}
_KIND_OF_ROLE: dict[str, ZoneKind] = {"security": "security", "check-in": "checkin", "reclaim": "arrivals"}
_DOWNSTREAM = ("airside", "arrivals", "landside")  # people pass freely only in this order


def settle_areas(plan: Plan) -> None:
    """By what the plan states, then by names and facilities, then by the nearest zone that is known."""
    if len([space for space in plan.spaces if space.role != "security"]) < 2:
        for space in plan.spaces:
            space.role = None  # a hall and a pier are needed more
    stated = {space: space.area for space in plan.spaces}
    for space in plan.spaces:
        roles = {site.role for site in plan.sites if site.space is space}
        implied: Area | None = next((area for role, area in _AREA_OF_ROLE.items() if role in roles), None)
        is_checkpoint = space.role == "security"
        space.area = "landside" if is_checkpoint else space.area or area_named(space.name) or implied
    _spread(
        plan,
        [each for each in plan.spaces if each.area in ("landside", "airside") and each.role != "security"],
    )
    _settle_beyond_checkpoints(plan)
    for space in plan.spaces:
        space.area = space.area or "landside"
    if not (plan.halls and plan.within("airside")):
        _part_sides(plan)
    for space in (space for space in plan.spaces if space.area != stated[space]):
        space.remark = "area guessed"
        plan.guessed.add(f"Taken to be {space.area}", space.name)


def add_checkpoints(plan: Plan) -> None:
    """Each airside gets one, and each has a zone of its own, which is the only way from landside."""
    for link in plan.links:
        one, other = sorted(link.spaces, key=lambda space: _DOWNSTREAM.index(space.area))
        link.spaces, link.one_way = (one, other), one.area != other.area
    airside = plan.within("airside")
    if not airside:
        if not plan.sites_of("security"):
            _assume_checkpoint(plan, plan.spaces[0], None)
        return
    for site in plan.sites_of("security"):
        _lead_through(plan, site, airside)
    for group in plan.groups(airside):
        if not any(link.spaces[0].role == "security" and link.spaces[1] in group for link in plan.links):
            hall, pier = min(((hall, pier) for hall in plan.halls for pier in group), key=remoteness)
            position = polygons.nearest(hall.shape, polygons.contacts(hall.shape, pier.shape)[0].centroid)
            _lead_through(plan, _assume_checkpoint(plan, hall, position), group)
    name_apart(plan.spaces)


def add_ways_out(plan: Plan) -> None:
    """From every gate to the street, and into every arrivals area."""
    for area in ("airside", "arrivals"):
        for group in plan.groups(plan.within(area)):
            crossings = [link.spaces for link in plan.links if link.one_way]
            if not any(source in group for source, _ in crossings):
                guess_link(plan, group, plan.halls).one_way = True
            if area == "arrivals" and not any(target in group for _, target in crossings):
                guess_link(plan, plan.within("airside"), group).one_way = True


def settle_kinds(plan: Plan) -> None:
    with_gates = plan.holding("gates")
    for space in plan.spaces:
        if space.area == "airside":
            space.kind = "gates" if space in with_gates and space.role != "security" else None
        elif space.area == "landside":
            is_arrivals = "arrivals" in words(space.name).split()
            space.kind = _KIND_OF_ROLE.get(space.role or "") or ("arrivals" if is_arrivals else None)


def _spread(plan: Plan, known: list[Space]) -> None:
    """Give the areas of these to the unknown zones around them, as far as any checkpoint."""
    screening = plan.holding("security")
    for space in known:  # which grows, so this is a breadth-first search
        for neighbour in (each for each in plan.neighbours(space) if each.area is None):
            neighbour.area = "landside" if neighbour in screening else space.area
            known += [neighbour] * (neighbour not in screening)


def _settle_beyond_checkpoints(plan: Plan) -> None:
    """Where only landside is known to adjoin one, its other side is airside."""
    for checkpoint in (space for space in plan.spaces if space.role == "security"):
        beside = [each for each in plan.neighbours(checkpoint) if each.role != "security"]
        if {each.area for each in beside} == {"landside", None}:
            beyond = [each for each in beside if each.area is None]
            for space in beyond:
                space.area = "airside"
            _spread(plan, beyond)


def _part_sides(plan: Plan) -> None:
    """Gates are airside, or else the zone farthest from the first. The one farthest from them is landside."""
    plan.to_fill_in.add("The plan does not part landside from airside. Split the zones at security")
    rooms = [space for space in plan.spaces if space.role != "security"]

    def farthest(origin: Space) -> Space:
        others = [room for room in rooms if room is not origin] or rooms
        return max(others, key=lambda room: room.shape.centroid.distance(origin.shape.centroid))

    with_gates = [space for space in plan.holding("gates") if space in rooms]
    airside = plan.within("airside") or with_gates or [farthest((plan.halls or rooms)[0])]
    for space in airside:
        space.area = "airside"
    if not plan.halls:
        farthest(airside[0]).area = "landside"


def _assume_checkpoint(plan: Plan, space: Space, position: tuple[float, float] | None) -> Site:
    site = Site(name="Checkpoint", role="security", space=space, position=position, remark="not in the plan")
    plan.sites.append(site)
    plan.to_fill_in.add(
        "No checkpoint is drawn, so one is assumed. Move it to where it stands, by", space.name
    )
    return site


def _lead_through(plan: Plan, site: Site, airside: list[Space]) -> None:
    """Join a checkpoint's zone to a hall, and one way to airside."""
    if site.space.role != "security":
        _give_own_zone(plan, site, airside)
    zone = site.space
    for link in plan.links:
        if link.spaces[1] is zone and link.spaces[0].area == "airside":
            link.spaces = zone, link.spaces[0]
    beside = plan.neighbours(zone)
    if not set(beside) & set(plan.halls):
        guess_link(plan, plan.halls, [zone])
    if not set(beside) & set(airside):
        guess_link(plan, [zone], airside).one_way = True


def _give_own_zone(plan: Plan, site: Site, airside: list[Space]) -> None:
    (x, y), host, half_m = site.point, site.space, _CHECKPOINT_M / 2
    site.position = x, y = round(x, 1), round(y, 1)
    point, square = shapely.Point(x, y), shapely.box(x - half_m, y - half_m, x + half_m, y + half_m)
    site.space = zone = Space(
        name=site.name,
        shape=square,
        outline=square,
        level=host.level,
        floor_m2=square.area,
        role="security",
        area="landside",
        remark="size assumed",
    )
    plan.spaces.append(zone)
    plan.guessed.add(f"Checkpoints drawn as points get a zone {_CHECKPOINT_M} m square", site.name)
    hall, pier = (
        min(side, key=lambda space: (space.level != host.level) * _CHECKPOINT_M + space.shape.distance(point))
        for side in (plan.halls, airside)
    )
    plan.links.append(Link((hall, zone), polygons.nearest(hall.shape, point)))
    plan.links.append(Link((zone, pier), polygons.nearest(pier.shape, point), one_way=True))
