"""What a terminal needs that its plan does not show."""

from wayworks.terminal.floors.plan import Plan, Site, name_apart
from wayworks.terminal.floors.sites import AMENITIES, PROCESSES

_MISSING = {
    "check-in": "The plan has no check-in, so nobody checks in. Add the process, and its step",
    "reclaim": "The plan has no belts, so nobody waits for bags. Add the process, and its step",
}


def complete(plan: Plan) -> None:
    """Add what it must have to load, and list the rest."""
    _add_entrances(plan)
    for group in plan.groups(plan.within("airside") or plan.spaces):
        if not set(group) & set(plan.holding("gates")):
            plan.sites.append(Site(name="Gate", role="gates", space=group[-1], remark="not in the plan"))
            plan.to_fill_in.add('No gate is drawn. List them, or a range like "B1-B27", for', group[-1].name)
    for site in plan.sites_of("gates"):
        if site.space.area != "airside" and plan.within("airside"):
            plan.to_fill_in.add("These gates are not airside. Check their zones", site.name)
    for role in {site.role for site in plan.sites}:
        name_apart(plan.sites_of(role))
    _list_the_rest(plan)


def _add_entrances(plan: Plan) -> None:
    """A door past security is for staff or buses, and a desk there is for transfers."""
    for site in plan.sites_of("entrances") + plan.sites_of("check-in"):
        if site.space.area != "landside":
            plan.sites.remove(site)
            plan.guessed.add("Entrances and check-in desks that are not landside are left out", site.name)
    for halls in plan.groups(plan.halls):
        if not set(halls) & set(plan.holding("entrances")):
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
    if len(plan.holding("entrances")) > 1:
        plan.to_fill_in.add("Everyone uses every entrance. Give each its airlines, if they differ")
    if plan.sites_of("immigration"):
        plan.to_fill_in.add("Passport control is taken to be for arrivals from abroad. Check the journeys")
    plan.to_fill_in.add("Give the airport, its time zone, and your own service times and rosters")
    plan.to_fill_in.add("All of a zone counts as floor for passengers. Set area_m2 where less is")
