"""A plan as the text of a terminal file."""

import json
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import shapely

from wayworks.terminal.floors.plan import Link, Plan, Site, Space
from wayworks.terminal.floors.sites import AMENITIES
from wayworks.terminal.layout import geometry
from wayworks.terminal.layout.terminal import FORMAT

_WIDTH = 110
_LEVEL_CHANGE_M = 25  # as long to walk as an escalator takes
_CAPACITIES = {"shops": 30, "restaurants": 80, "rest_areas": 100, "toilets": 15}


@dataclass(frozen=True)
class _Usual:
    """A process's assumed keys. Its facilities share so many servers for each gate."""

    process: dict[str, Any]
    facility: dict[str, Any] = field(default_factory=dict)
    servers_per_gate: float = 0


_PROCESSES = {
    "check-in": _Usual({"wait_min": 20}, {"service_s": 90}, 2),
    "security": _Usual({"wait_min": 10}, {"service_s": 24}, 1),
    "immigration": _Usual({"wait_min": 25}, {"service_s": 60}, 1),
    "reclaim": _Usual({"kind": "belt"}, {"first_bag_min": 15, "bags_per_min": 12}),
}


def terminal_text(plan: Plan, *, name: str) -> str:
    blocks = [
        _comment("Drafted from a floor plan. Positions are [x, y] in metres; docs/terminal/terminal-file.md")
        + _comment("explains every key."),
        _listing("Left to fill in", plan.to_fill_in.lines(most_names=100)),
        _listing("Guessed", plan.guessed.lines(most_names=100)),
        f'format = {FORMAT}\nname = {toml_value(name)}\n# airport = "OSL"\n# timezone = "Europe/Oslo"\n',
        _comment("share is how much each door is used, against the others. With 0, it is only a way out.")
        + _array("entrances", (_site(site, share=1) for site in plan.sites_of("entrances"))),
        _array("gates", map(_site, _in_order(plan.sites_of("gates")))),
        *(_array(role, map(_amenity, _in_order(plan.sites_of(role)))) for role in AMENITIES),
        _comment("Zones that touch are joined. Remove any walkway where there is really a wall.")
        + _array("walkways", map(_walkway, plan.links)),
        _array("zones", map(_zone, sorted(plan.spaces, key=lambda space: (space.level, space.name)))),
        *(_process(plan, role) for role in _PROCESSES if plan.sites_of(role)),
        _comment("A party takes the first journey that fits its flight. The shares are assumed.")
        + "\n".join(_table("journeys", journey) for journey in _journeys(plan)),
    ]
    return "\n".join(filter(None, blocks))


def _journeys(plan: Plan) -> list[dict[str, Any]]:
    steps: dict[str, Any] = {"check-in": {"process": "check-in", "share": 0.35}}
    steps["reclaim"] = {"process": "reclaim", "share": 0.5}

    def journey(name: str, direction: str, *roles: str, **keys: Any) -> dict[str, Any]:
        found = [steps.get(role, role) for role in roles if plan.sites_of(role)]
        return {"name": name, "direction": direction, **keys, "steps": found}

    abroad, journeys = {"international": True}, [journey("departing", "departure", "check-in", "security")]
    if plan.sites_of("immigration"):
        belts = ["reclaim"] * bool(plan.onward(plan.holding("immigration")) & set(plan.holding("reclaim")))
        journeys += [
            journey("arriving from abroad", "arrival", "immigration", *belts, flights=abroad),
            journey("connecting from abroad", "transfer", "immigration", "security", inbound=abroad),
        ]
    if len(plan.groups(plan.within("airside"))) > 1:  # so some cannot walk from gate to gate
        journeys.append(journey("connecting", "transfer", "security"))
    return [*journeys, journey("arriving", "arrival", "reclaim")]


def _process(plan: Plan, role: str) -> str:
    usual, sites, rows = _PROCESSES[role], _in_order(plan.sites_of(role)), []
    servers = max(2, ceil(usual.servers_per_gate * len(plan.sites_of("gates")) / len(sites)))
    for site in sites:
        keys = {"servers": site.capacity or servers} if usual.servers_per_gate else {}
        assumed = [*(() if site.capacity else keys), *usual.facility]
        rows.append(_site(site, f"assumed: {', '.join(assumed)}", **keys, **usual.facility))
    return _table("processes", {"name": role, **usual.process}) + _array("facilities", rows)


def _amenity(site: Site) -> str:
    return _site(site, "" if site.capacity else "assumed", capacity=site.capacity or _CAPACITIES[site.role])


def _site(site: Site, remark: str = "", **keys: Any) -> str:
    entry = {"name": site.name, "zone": site.space.name, "position": site.position, **keys}
    return _row(toml_value(entry), site.remark, remark)


def _walkway(link: Link) -> str:
    one, other = link.spaces
    entry = {
        "between": [one.name, other.name],
        "position": [round(each, 1) for each in link.position],
        "extra_m": _LEVEL_CHANGE_M * abs(one.level - other.level) or None,
        "one_way": link.one_way or None,
    }
    return _row(toml_value(entry), link.remark)


def _zone(space: Space) -> str:
    entry = {"name": space.name, "area": space.area, "kind": space.kind, "level": space.level}
    if abs(space.floor_m2 / space.outline.area - 1) > 0.01:
        entry["area_m2"] = round(space.floor_m2)
    corners = tuple(map(tuple, shapely.get_coordinates(space.outline)[:-1].tolist()))
    if geometry.is_rectangle(corners):
        left, bottom, right, top = space.outline.bounds
        entry |= {"corner": (left, bottom), "size": (right - left, top - bottom)}
        return _row(toml_value(entry), space.remark)
    lines = (
        " ".join(f"{toml_value(each)}," for each in corners[at : at + 6]) for at in range(0, len(corners), 6)
    )
    opening = f"  {toml_value(entry).removesuffix(' }')}, polygon = [{_remark(space.remark)}\n"
    return opening + "".join(f"    {line}\n" for line in lines) + "  ] },\n"


def _in_order(sites: list[Site]) -> list[Site]:
    """A2 comes before A10."""
    return sorted(sites, key=lambda site: re.sub(r"\d+", lambda found: found[0].zfill(6), site.name))


def toml_value(value: Any) -> str:
    """In TOML. Text is printable by now, and then JSON's quoting is TOML's."""
    if isinstance(value, dict):
        pairs = (f"{key} = {toml_value(each)}" for key, each in value.items() if each is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, float):
        return f"{round(value, 2) + 0:.10g}"
    return json.dumps(value, ensure_ascii=False)


def _table(name: str, keys: dict[str, Any]) -> str:
    return f"[[{name}]]\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items())


def _array(name: str, rows: Iterable[str]) -> str:
    return f"{name} = [\n{body}]\n" if (body := "".join(rows)) else f"{name} = []\n"


def _row(entry: str, *remarks: str) -> str:
    return f"  {entry},{_remark(*remarks)}\n"


def _remark(*remarks: str) -> str:
    return f"  # {'; '.join(filter(None, remarks))}" if any(remarks) else ""


def _listing(title: str, lines: list[str]) -> str:
    return _comment(f"{title}:") + "".join(_comment(f"- {line}", indent="  ") for line in lines)


def _comment(text: str, *, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="# ", subsequent_indent=f"# {indent}") + "\n"
