"""A plain terminal for users who have no terminal file, sized once to the busiest time that it must serve."""

from collections.abc import Mapping
from math import ceil
from typing import Any

from wayworks.terminal.layout.terminal import Terminal

LANE_PER_HOUR = 150
_DESK_PER_HOUR = 40
_DESK_RESERVE = 5  # the most that a scenario can grow by, so that imagined desks never hold back the flow
_GATES_PER_PIER = 6

# For each 1,000 people who enter or connect in the peak hour.
_LANDSIDE_PLACES = {"shops": 15, "rest_areas": 40, "restaurants": 35, "toilets": 15}
_AIRSIDE_PLACES = {"shops": 160, "rest_areas": 520, "restaurants": 300, "toilets": 70}
_FLOOR_M2 = {"hall": 500, "checkin": 250, "security": 250, "concourse": 1300, "gates": 1500}


def assume_layout(terminal: Terminal, *, peaks_per_hour: Mapping[str, float]) -> Terminal:
    """Add one hall, two piers, and a checkpoint for each name, sized to its peak of people per hour."""
    peak = max(sum(peaks_per_hour.values()), 100)
    scale = peak / terminal.passengers.originating_share / 1000
    desks, steps = terminal.check_in, [step for journey in terminal.journeys for step in journey.steps]
    at_desks = peak * max((step.share for step in steps if desks and step.process == desks.name), default=0)

    def zone(
        name: str, kind: str, corner: tuple[int, int], size: tuple[int, int], share: float = 1
    ) -> dict[str, Any]:
        return {
            "name": name,
            "kind": kind,
            "area": "airside" if kind in ("concourse", "gates") else "landside",
            "corner": corner,
            "size": size,
            "area_m2": ceil(_FLOOR_M2[kind] * scale * share),
        }

    def amenity(section: str, zone: str, places: float) -> dict[str, Any]:
        return {
            "name": f"{zone}, {section.replace('_', ' ')}",
            "zone": zone,
            "capacity": max(4, ceil(places * scale)),
        }

    piers = {"West gates": 0, "East gates": 200}
    servers = _DESK_RESERVE * max(ceil(at_desks / _DESK_PER_HOUR), 1)
    counters = {"name": "Check-in", "zone": "Check-in", "servers": servers, "service_s": 90, "variation": 0.6}
    checkpoints = [
        {
            "name": name[:100],
            "zone": "Security",
            "position": (150 + 50 * (number + 0.5) / len(peaks_per_hour), 52),
            "servers": max(ceil(own_peak / LANE_PER_HOUR), 1),
            "service_s": 3600 / LANE_PER_HOUR,
        }
        for number, (name, own_peak) in enumerate(peaks_per_hour.items())
    ]
    layout = {
        "zones": [
            zone("Departure hall", "hall", (100, 0), (100, 25)),
            zone("Check-in", "checkin", (100, 25), (45, 30)),
            zone("Security", "security", (150, 25), (50, 30)),
            zone("Concourse", "concourse", (100, 55), (100, 40)),
            *(zone(name, "gates", (x, 60), (100, 30), share=0.5) for name, x in piers.items()),
        ],
        "walkways": [{"between": ("Departure hall", name)} for name in ("Check-in", "Security")]
        + [{"between": ("Security", "Concourse"), "one_way": True}]
        + [{"between": ("Concourse", name)} for name in piers],
        "entrances": [{"name": "Entrance", "zone": "Departure hall", "position": (150, 0)}],
        "processes": [
            {**dict(each), "facilities": [counters] if each is desks else checkpoints}
            for each in terminal.processes
        ],
        "gates": [
            {"name": f"{name[0]}{i + 1}", "zone": name, "position": (x + 10 + 16 * i, 90)}
            for i in range(_GATES_PER_PIER)
            for name, x in piers.items()
        ],
    }
    for section, places in _AIRSIDE_PLACES.items():
        layout[section] = [
            amenity(section, "Departure hall", _LANDSIDE_PLACES[section]),
            amenity(section, "Concourse", places * 0.6),
            *(amenity(section, name, places * 0.25) for name in piers),
        ]
    return Terminal.checked({**dict(terminal), **layout}, name="the assumed terminal")
