"""Facilities as one list of places, each with one queue."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wayworks.terminal.layout.facilities import Facility, Point
from wayworks.terminal.layout.fitted import PLAIN, Fitted, by_class
from wayworks.terminal.layout.kinds import BELT, ENTRANCE, FOOD, GATE, QUEUE, REST, SHOP, TOILET
from wayworks.terminal.layout.processes import Process, ServicePoint
from wayworks.terminal.layout.terminal import Terminal

USUAL_STAY_MIN = {SHOP: 7.0, REST: 15.0, FOOD: 22.0, TOILET: 3.5}


@dataclass(frozen=True, kw_only=True)
class Place:
    """Somewhere to walk to, queue and be served."""

    name: str
    kind: int
    zone: int
    position: Point
    opening: np.ndarray  # how many servers or seats are open in each minute of the day
    service_s: float  # mean, for each passenger
    variation: float = 0
    facility: Any  # its entry in the terminal file
    process: str | None = None
    wait_min: float = 0  # a process's service level
    fast_track: bool = False
    fitted: Fitted = PLAIN
    mix: dict[str, float] = field(default_factory=dict)  # where fitted: the usual shares of its classes

    @property
    def is_fitted(self) -> bool:
        return bool(self.fitted.place)

    @property
    def service_factor(self) -> float:
        """The mean multiple of `service_s` that its classes take."""
        return self._mean_of(self.fitted.service_by_class)

    def capacity_per_min(self, servers: Any, minute: Any = None) -> Any:
        """The passengers that so many servers pass, at the pace that they keep with waits at the limit."""
        speed = self.fitted.speed(np.maximum(self.wait_min - self.delay_min(minute), 0))
        return 60 * servers * speed / (self.service_s * self.service_factor * self.fitted.slowing(servers))

    def delay_min(self, minute: Any = None) -> Any:
        """The fixed part of a wait that begins in a minute of the day, or its mean over the day."""
        by_hour = self.fitted.delays_min.mean(axis=0) * self._mean_of(self.fitted.delay_by_class)
        return by_hour.mean() if minute is None else by_hour[np.asarray(minute, int) // 60 % 24]

    def _mean_of(self, factors: dict[str, float]) -> float:
        return float(np.average(by_class(factors, self.mix), weights=list(self.mix.values()) or None))


def usual_mix(terminal: Terminal, process: Process, facility: ServicePoint) -> dict[str, float]:
    """The shares of the classes whose steps lead to a facility, by the terminal's usual shares."""
    classes, steps = terminal.passengers.classes, [step for each in terminal.journeys for step in each.steps]
    chances = {
        name: max(
            (
                step.share * (1 if step.process == process.name else step.fail_share)
                for step in steps
                if process.name in (step.process, step.on_fail) and name in (step.classes or classes)
            ),
            default=0,
        )
        for name in facility.classes or classes
    }
    total = sum(classes[name] * chance for name, chance in chances.items())
    return {name: classes[name] * chance / total for name, chance in chances.items() if total and chance}


def list_places(terminal: Terminal) -> list[Place]:
    """The processes' places, then amenities, gates and entrances, each in the file's order."""
    zones = {zone.name: number for number, zone in enumerate(terminal.zones)}
    centres = [zone.centre for zone in terminal.zones]

    def place(facility: Facility, kind: int, service_s: float, **others: Any) -> Place:
        return Place(
            name=facility.name,
            kind=kind,
            zone=zones[facility.zone],
            position=facility.position or centres[zones[facility.zone]],
            opening=facility.opening(),
            service_s=service_s,
            facility=facility,
            **others,
        )

    places = []
    for process in terminal.processes:
        for each in process.facilities:
            kind, wait_min = BELT if process.kind == "belt" else QUEUE, each.wait_min or process.wait_min
            own = {"variation": each.variation, "process": process.name, "wait_min": wait_min}
            plain = place(each, kind, 60 / each.bags_per_min if kind == BELT else each.service_s, **own)
            fitted = terminal.fitted_at(process, each)
            places.append(
                replace(plain, fitted=fitted, mix=usual_mix(terminal, process, each))
                if fitted.place
                else plain
            )
            if each.fast_track_servers:
                opening = each.opening("fast_track_open", each.fast_track_servers)
                places.append(replace(plain, opening=opening, fast_track=True))
    sections = {
        SHOP: terminal.shops,
        REST: terminal.rest_areas,
        FOOD: terminal.restaurants,
        TOILET: terminal.toilets,
    }
    for kind, amenities in sections.items():
        places += [
            place(each, kind, 60 * (each.stay_min or USUAL_STAY_MIN[kind]), variation=each.variation)
            for each in amenities
        ]
    places += [place(gate, GATE, gate.boarding_s) for gate in terminal.gates]
    return places + [
        place(door, ENTRANCE, door.service_s, variation=door.variation) for door in terminal.entrances
    ]
