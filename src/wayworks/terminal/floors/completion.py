"""What a terminal needs that its plan does not show."""

from wayworks.terminal.floors.plan import Plan, Site, name_apart
from wayworks.terminal.floors.sites import AMENITIES, PROCESSES

_MISSING = {
    "check-in": "The plan has no check-in, so nobody checks in. Add the process, and its step",
    "reclaim": "The plan has no belts, so nobody waits for bags. Add the process, and its step",
}


def complete(plan: Plan) -> None:
    _add_entrances(plan)
    if not plan.sites_of("gates"):
        for space in plan.within("airside") or plan.spaces[-1:]:
            plan.sites.append(Site(name="Gate", role="gates", space=space, remark="not in the plan"))
        plan.to_fill_in.add('No gate is drawn. List the real ones; a range such as "B1-B27" will do')
    for site in plan.sites_of("gates"):
        if site.space.area != "airside" and plan.within("airside"):
            plan.to_fill_in.add("These gates are not airside. Check their zones", site.name)
    for role in {site.role for site in plan.sites}:
        name_apart(plan.sites_of(role))
    _list_the_rest(plan)


def _add_entrances(plan: Plan) -> None:
    """A door that opens past security is for staff or buses."""
    for site in plan.sites_of("entrances"):
        if site.space.area != "landside":
            plan.sites.remove(site)
            plan.guessed.add("Entrances that are not landside are left out", site.name)
    for group in plan.groups(plan.within("landside")):
        if not set(group) & set(plan.holding("entrances")):
            halls = [space for space in group if space.role != "security"] or group
            before = [
                hall for hall in halls if any(each.role == "security" for each in plan.neighbours(hall))
            ]
            for hall in before or [max(halls, key=lambda hall: hall.floor_m2)]:
                name = f"{hall.name[:85]} door"
                plan.sites.append(Site(name=name, role="entrances", space=hall, remark="not in the plan"))
                plan.to_fill_in.add(
                    "No entrance is drawn. Give a position and a share to those of", hall.name
                )


def _list_the_rest(plan: Plan) -> None:
    for role in (*PROCESSES, *AMENITIES):
        sites = plan.sites_of(role)
        if role != "reclaim" and any(site.capacity is None for site in sites):
            plan.to_fill_in.add('Replace the capacities marked "assumed", for', role.replace("_", " "))
        if not sites and role in _MISSING:
            plan.to_fill_in.add(_MISSING[role])
    if not any(plan.sites_of(role) for role in AMENITIES):
        plan.to_fill_in.add("The plan has no shops, restaurants, seats or toilets. Add those that matter")
    if plan.sites_of("immigration"):
        plan.to_fill_in.add("Passport control is taken to be for arrivals from abroad. Check the journeys")
    plan.to_fill_in.add("Give the airport, its time zone, and your own service times and rosters")
    plan.to_fill_in.add("All of a zone counts as floor for passengers. Set area_m2 where less is")
