"""The parts of a building that have a size, and the same building with other sizes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from wayworks.terminal.layout import Process, Terminal
from wayworks.terminal.layout.processes import ServicePoint

SERVERS, BELTS, SPEED, GATES, AREA = "servers", "belts", "bags a minute", "gates", "m2"
UNUSED, UNMET = "nobody uses it", "no size meets its service level"  # notes on a part
MOST_BELTS = 60  # that stand together


@dataclass(frozen=True, kw_only=True)
class Part:
    """One queue's servers, the belts that stand together or their speed, a zone's gates, or its floor."""

    kind: str  # a process's name, "gates" or "space"
    place: str
    unit: str
    has: float
    zone: str
    facilities: tuple[ServicePoint, ...] = ()

    def names_in(self, built: Terminal) -> list[str]:
        """Its facilities once it has another size."""
        first = self.facilities[0]
        if self.unit == SERVERS:
            return [first.name]
        return [each.name for each in built.process(self.kind).facilities if _group(each) == _group(first)]


def list_parts(terminal: Terminal) -> list[Part]:
    """The processes' parts, and then the zones'. A speed follows its belts."""
    parts = []
    for process in terminal.processes:
        if process.kind == "belt":
            parts += _belts(process)
        else:
            parts += [_part(process, each.name, SERVERS, each.servers, [each]) for each in process.facilities]
    floors = (
        Part(kind="space", place=zone.name, unit=AREA, has=zone.floor_m2, zone=zone.name)
        for zone in terminal.zones
    )
    return [*parts, *floors]


def list_gate_areas(terminal: Terminal) -> list[Part]:
    """Each zone that has gates."""
    return [
        Part(kind=GATES, place=_named(zone, GATES), unit=GATES, has=gates, zone=zone)
        for zone, gates in Counter(gate.zone for gate in terminal.gates).items()
    ]


def _belts(process: Process) -> Iterator[Part]:
    groups = defaultdict(list)
    for belt in process.facilities:
        groups[_group(belt)].append(belt)
    in_zone = Counter(zone for zone, _ in groups)
    for (zone, _), belts in groups.items():
        name = _named(zone, BELTS) + f" like {belts[0].name}" * (in_zone[zone] > 1)
        yield _part(process, name, BELTS, len(belts), belts)
        yield _part(process, f"{name}, speed", SPEED, min(belt.bags_per_min for belt in belts), belts)


def _part(process: Process, place: str, unit: str, has: float, own: list[ServicePoint]) -> Part:
    return Part(kind=process.name, place=place, unit=unit, has=has, zone=own[0].zone, facilities=tuple(own))


def _named(zone: str, things: str) -> str:
    """`Pier A gates`, or `Gates in West gates`, which is not taken for the zone's floor."""
    return f"{things.capitalize()} in {zone}" if things[:-1] in zone.lower() else f"{zone} {things}"


def _group(belt: ServicePoint) -> tuple[str, frozenset[str]]:
    """Belts stand in for each other if they are in one zone and serve the same airlines."""
    return belt.zone, frozenset(belt.airlines)


def always_open(terminal: Terminal) -> Terminal:
    """A roster is no limit of the building, and a queue at a door would hide the demand behind it."""
    for process in terminal.processes:
        terminal = terminal.with_process(
            process, facilities=tuple(_without(each, "roster") for each in process.facilities)
        )
    doors = tuple(_without(door, "roster", "capacity") for door in terminal.entrances)
    return terminal.model_copy(update={"entrances": doors})


def _without(facility: Any, *keys: str) -> Any:
    return facility.model_validate(facility.model_dump(exclude_unset=True, exclude=set(keys)))


def with_sizes(terminal: Terminal, parts: Sequence[Part], sizes: Sequence[float]) -> Terminal:
    """The terminal that `parts` were listed from, built otherwise."""
    areas = {part.zone: float(size) for part, size in zip(parts, sizes, strict=True) if part.unit == AREA}
    for process in terminal.processes:
        names = {each.name for each in process.facilities}
        built = [
            each
            for number, part in enumerate(parts)
            if part.kind == process.name and part.unit in (SERVERS, BELTS)
            for each in _facilities(part, sizes[number:], names)
        ]
        order = {each.name: number for number, each in enumerate(process.facilities)}
        built.sort(key=lambda each: order.get(each.name, len(order)))
        terminal = terminal.with_process(process, facilities=tuple(built))
    zones = tuple(zone.model_copy(update={"area_m2": areas[zone.name]}) for zone in terminal.zones)
    return terminal.model_copy(update={"zones": zones})


def _facilities(part: Part, sizes: Sequence[float], taken: set[str]) -> list[ServicePoint]:
    """`sizes` start at the part's own. New belts are like the last one, and none is below the speed."""
    number, last = int(sizes[0]), part.facilities[-1]
    if part.unit == SERVERS:
        return [last.model_copy(update={"servers": number})]
    belts = list(part.facilities[:number])
    names = (f"New belt {each}" for each in count(1))
    while len(belts) < number:
        taken.add(name := next(each for each in names if each not in taken))
        belts.append(last.model_copy(update={"name": name}))
    speed = {"bags_per_min": float(sizes[1])}
    return [belt.model_copy(update=speed) if belt.bags_per_min < sizes[1] else belt for belt in belts]
