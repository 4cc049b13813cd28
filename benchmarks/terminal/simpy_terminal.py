"""The terminal model written plainly in SimPy: a check on the engine, and the yardstick for speed.

The docs time this model on the built-in example. Leave it unchanged, so that figures
stay comparable. It shares only its inputs with Wayworks: the parsed terminal file and the policy table.
It has its own passengers, shortest paths, queues and measures, on a continuous clock.
"""

import csv
import math
import random
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import simpy

INTERVAL_S = 600
ACTIONS = ("checkin", "security", "shops", "rest_areas", "restaurants", "toilets")
AMENITIES = ACTIONS[2:]
STAY_MIN = {"shops": 7, "rest_areas": 15, "restaurants": 22, "toilets": 3.5}
MINUTES_LEFT_EDGES = (45, 55, 65, 80, 95, 115, 140)
TASTE_S, PATIENCE_S, CLOSED_S = 60, 600, 1e6

Process = Generator[simpy.Event, Any, None]
Point = tuple[float, float]


@dataclass(eq=False)
class Spot:
    """A point in a zone, with a queue if it is a facility."""

    name: str
    kind: str
    zone: str
    position: Point
    service_s: float = 0
    variation: float = 0
    fast_track: bool = False
    airlines: tuple[str, ...] = ()
    open: int = 0
    busy: int = 0
    queued: int = 0
    free: Any = None  # a container of free places

    def delay_s(self) -> float:
        return self.queued * self.service_s / self.open if self.open else CLOSED_S


@dataclass
class Flight:
    departs_s: float
    airline: str
    gate: Spot
    passengers: int
    connecting: int


@dataclass
class Party:
    flight: Flight
    size: int
    speed: float
    fast_track: bool
    stage: int  # 0 before check-in, 1 before security, 2 airside
    at: Spot


class Floor:
    """Shortest walks, by Floyd-Warshall over the walkways of each side of security."""

    def __init__(self, terminal: Any) -> None:
        self.zones = {zone.name: zone for zone in terminal.zones}
        self.middle = {name: Spot(name, "zone", name, zone.centre) for name, zone in self.zones.items()}
        self.doors = {walkway.between: self.door(*walkway.between) for walkway in terminal.walkways}
        self.between = {(door, door): (0.0, [door]) for door in self.doors}
        for one, other in combinations(self.doors, 2):
            if set(one) & set(other) and self.is_airside(one) == self.is_airside(other):
                metres = math.dist(self.doors[one], self.doors[other])
                self.between[one, other], self.between[other, one] = (
                    (metres, [one, other]),
                    (metres, [other, one]),
                )
        for via, one, other in product(self.doors, repeat=3):
            if (one, via) in self.between and (via, other) in self.between:
                (first_m, first), (second_m, second) = self.between[one, via], self.between[via, other]
                if first_m + second_m < self.between.get((one, other), (math.inf,))[0]:
                    self.between[one, other] = first_m + second_m, first + second[1:]
        self.known: dict[tuple[Spot, Spot], tuple[float, list[tuple[str, float]]]] = {}

    def door(self, one: str, other: str) -> Point:
        a, b = self.zones[one], self.zones[other]
        x, y = (
            (max(a.corner[i], b.corner[i]) + min(a.corner[i] + a.size[i], b.corner[i] + b.size[i])) / 2
            for i in (0, 1)
        )
        return x, y

    def is_airside(self, zones: Iterable[str]) -> bool:
        return any(self.zones[name].airside for name in zones)

    def walk(self, start: Spot, end: Spot) -> tuple[float, list[tuple[str, float]]]:
        """The metres, and each zone entered with the metres walked by then."""
        if (start, end) not in self.known:
            self.known[start, end] = self.search(start, end)
        return self.known[start, end]

    def search(self, start: Spot, end: Spot) -> tuple[float, list[tuple[str, float]]]:
        if start.zone == end.zone:
            return math.dist(start.position, end.position), []
        best: tuple[float, list[tuple[str, float]]] = math.inf, []
        side = [door for door in self.doors if self.is_airside(door) == self.is_airside([end.zone])]
        for first, last in product((d for d in side if start.zone in d), (d for d in side if end.zone in d)):
            if (first, last) in self.between:
                doors = self.between[first, last][1]
                points = [start.position, *(self.doors[door] for door in doors), end.position]
                walked = np.cumsum([math.dist(a, b) for a, b in pairwise(points)]).tolist()
                if walked[-1] < best[0]:
                    zones = [(set(a) & set(b)).pop() for a, b in pairwise(doors) if a != b] + [end.zone]
                    best = walked[-1], list(zip(zones, walked, strict=False))
        return best


class TerminalModel:
    """One day. Call `run`, then read the measures."""

    def __init__(self, terminal: Any, schedule: Path, policy: np.ndarray, seed: int) -> None:
        self.env, self.random = simpy.Environment(), random.Random(seed)
        self.terminal, self.habits, self.policy = terminal, terminal.passengers, policy.tolist()
        self.floor = Floor(terminal)
        self.spots: dict[str, list[Spot]] = defaultdict(list)
        self.build()
        gates = {gate.name: gate for gate in self.spots["gates"]}
        with schedule.open(encoding="utf-8") as file:
            self.flights = [
                Flight(
                    3600 * int(row["time"][:2]) + 60 * int(row["time"][3:]),
                    row["airline"],
                    gates[row["gate"]],
                    int(row["passengers"]),
                    int(row["connecting"]),
                )
                for row in csv.DictReader(line for line in file if not line.startswith("#"))
            ]
        self.shortlists: dict[tuple[Spot, str, str], list[tuple[float, Spot]]] = {}
        self.neighbours: dict[tuple[Spot, tuple[str, ...]], Spot] = {}
        self.present: Counter[str] = Counter()
        self.people: Counter[tuple[int, str]] = Counter()  # mean present, by interval and zone
        self.queue: Counter[tuple[int, str]] = Counter()  # mean queueing, by interval and process
        self.served: Counter[tuple[int, str]] = Counter()
        self.waits: dict[tuple[int, str], list[float]] = defaultdict(list)
        self.boarded = self.missed = self.events = 0

    def build(self) -> None:
        terminal = self.terminal
        for group in terminal.checkin:
            self.add(group, "checkin", group.desks, group.service_s).airlines = group.airlines
        for point in terminal.checkpoints:
            service_s = 3600 / point.passengers_per_lane_hour
            self.add(point, "security", point.lanes, service_s)
            if point.fast_track_lanes:
                self.add(
                    point, "security", point.fast_track_lanes, service_s, "fast_track_open"
                ).fast_track = True
        for kind in AMENITIES:
            for amenity in getattr(terminal, kind):
                self.add(amenity, kind, amenity.capacity, 60 * (amenity.stay_min or STAY_MIN[kind]))
        for gate in terminal.gates:
            self.spots["gates"].append(Spot(gate.name, "gates", gate.zone, gate.position, gate.boarding_s))
        for door in terminal.entrances:
            self.spots["entrances"].append(Spot(door.name, "entrances", door.zone, door.position))

    def add(self, facility: Any, kind: str, installed: int, service_s: float, key: str = "open") -> Spot:
        position = facility.position or self.floor.middle[facility.zone].position
        spot = Spot(facility.name, kind, facility.zone, position, service_s, facility.variation)
        spot.free = simpy.Container(self.env)
        self.spots[kind].append(spot)
        self.env.process(self.staff(spot, facility.roster, installed, key))
        return spot

    def staff(self, spot: Spot, roster: Any, installed: int, key: str) -> Process:
        """Open and close places. One that is in use closes when it is handed back."""
        changes = sorted({0, *(minute for shift in roster or () for minute in (shift.start, shift.end))})
        for minute in changes:
            yield self.env.timeout(60 * minute - self.env.now)
            wanted = 0 if roster else installed
            for shift in roster or ():
                if (minute - shift.start) % 1440 < (shift.end - shift.start) % 1440:
                    wanted = installed if getattr(shift, key) is None else getattr(shift, key)
            spare = max(wanted - spot.busy, 0) - spot.free.level
            spot.open = wanted
            if spare > 0:
                spot.free.put(spare)
            elif spare < 0:
                waiting, spot.free.get_queue = spot.free.get_queue, []
                spot.free.get(-spare)
                spot.free.get_queue = waiting

    def run(self) -> None:
        shifts = defaultdict(lambda: self.random.lognormvariate(0, self.habits.show_up_shift_spread))
        for flight in self.flights:
            hours, medians = self.habits.show_up_hours, self.habits.show_up_median_min
            median_min = float(np.interp(flight.departs_s / 3600, hours, medians, period=24))
            median_min *= shifts[flight.departs_s // 3600]
            self.send_parties(flight, flight.passengers - flight.connecting, median_min, connecting=False)
            self.send_parties(flight, flight.connecting, median_min, connecting=True)
        self.env.process(self.census(until_s=max(flight.departs_s for flight in self.flights)))
        while self.env.peek() < math.inf:
            self.env.step()
            self.events += 1

    def send_parties(self, flight: Flight, people: int, median_min: float, *, connecting: bool) -> None:
        habits, draw = self.habits, self.random
        while people:
            sizes = range(1, len(habits.party_size_shares) + 1)
            size = min(people, draw.choices(sizes, habits.party_size_shares)[0])
            people -= size
            early_min = 0.0
            while not habits.latest_show_up_min <= early_min <= habits.earliest_show_up_min:
                early_min = median_min * draw.lognormvariate(0, habits.show_up_spread)
            if connecting:
                stage, start = 2, draw.choice(self.spots["gates"])
            else:
                stage = int(draw.random() < habits.online_checkin_share)
                start = draw.choices(
                    self.spots["entrances"], [door.share for door in self.terminal.entrances]
                )[0]
            speed, fast_track = (
                draw.uniform(*habits.walking_speed_m_s),
                draw.random() < habits.fast_track_share,
            )
            party = Party(flight, size, speed, fast_track, stage, start)
            self.env.process(self.travel(party, flight.departs_s - 60 * early_min))

    def census(self, until_s: float) -> Process:
        yield self.env.timeout(15)
        while self.env.now < until_s:
            for zone, people in self.present.items():
                self.people[self.interval(), zone] += people * 30 / INTERVAL_S
            for spot in self.spots["checkin"] + self.spots["security"]:
                self.queue[self.interval(), spot.kind] += spot.queued * 30 / INTERVAL_S
            yield self.env.timeout(30)

    def interval(self) -> int:
        return int(self.env.now // INTERVAL_S)

    def travel(self, party: Party, enters_s: float) -> Process:
        yield self.env.timeout(enters_s)
        self.present[party.at.zone] += party.size
        closes_s = party.flight.departs_s - 60 * self.habits.gate_closes_min
        while self.env.now < closes_s:
            yield from self.walk(party, self.choose(party))
            if self.env.now >= closes_s:
                break
            if party.at is party.flight.gate:
                boarding_s = min(party.flight.passengers * party.at.service_s, 45 * 60)
                yield self.env.timeout(max(0, closes_s - self.random.uniform(0, boarding_s) - self.env.now))
                self.boarded += party.size
                self.present[party.at.zone] -= party.size
                return
            yield from self.visit(party, self.free_until_s(party) if party.at.kind in AMENITIES else closes_s)
        self.missed += party.size
        self.present[party.at.zone] -= party.size

    def walk(self, party: Party, target: Spot) -> Process:
        metres, crossings = self.floor.walk(party.at, target)
        zone, walked = party.at.zone, 0.0
        for entered, at_m in crossings:
            yield self.env.timeout((at_m - walked) / party.speed)
            self.present[zone] -= party.size
            self.present[entered] += party.size
            zone, walked = entered, at_m
        yield self.env.timeout((metres - walked) / party.speed)
        party.at = target

    def visit(self, party: Party, give_up_s: float) -> Process:
        spot, joined_s, interval = party.at, self.env.now, self.interval()
        is_amenity = spot.kind in AMENITIES
        if is_amenity and not spot.open:
            yield self.env.timeout(-self.env.now % 60)
            return
        places = min(party.size, spot.open) if is_amenity else 1
        with spot.free.get(places) as request:
            if not request.triggered:
                spot.queued += party.size
                yield request | self.env.timeout(max(0, give_up_s - self.env.now))
                spot.queued -= party.size
        if not is_amenity:
            self.waits[interval, spot.kind] += [self.env.now - joined_s] * party.size
        if not request.triggered:
            return
        spot.busy += places
        shape = spot.variation**-2
        stay_s = sum(
            self.random.gammavariate(shape, spot.service_s / shape)
            for _ in range(math.ceil(party.size / places))
        )
        yield self.env.timeout(max(0, min(stay_s, give_up_s - self.env.now)) if is_amenity else stay_s)
        spot.busy -= places
        if (reopened := min(places, spot.open - spot.busy - spot.free.level)) > 0:
            spot.free.put(reopened)
        if not is_amenity:
            party.stage += 1
            self.served[self.interval(), spot.kind] += party.size

    def free_until_s(self, party: Party) -> float:
        return party.flight.departs_s - 60 * (
            self.habits.go_to_gate_min if party.stage == 2 else self.habits.hurry_min
        )

    def choose(self, party: Party) -> Spot:
        onward = party.flight.gate if party.stage == 2 else self.best_process(party)
        if self.env.now >= self.free_until_s(party) - 1e-6:
            return onward
        action = self.random.choices(ACTIONS, self.policy[self.state(party, onward)])[0]
        if action not in AMENITIES:
            return onward
        amenity = self.best_amenity(party, action)
        if amenity is None and party.stage == 2:
            amenity = self.best_amenity(party, "rest_areas")
        return amenity or onward

    def state(self, party: Party, onward: Spot) -> int:
        period = bisect_right(MINUTES_LEFT_EDGES, (party.flight.departs_s - self.env.now) / 60)
        nearest = AMENITIES.index(self.nearest(party, AMENITIES).kind)
        process_busy = party.stage < 2 and onward.delay_s() > 300
        food_busy = self.nearest(party, ("restaurants",)).delay_s() > 60
        toilet_busy = self.nearest(party, ("toilets",)).delay_s() > 60
        return ((party.stage * 8 + period) * 4 + nearest) * 8 + 4 * process_busy + 2 * food_busy + toilet_busy

    def same_side(self, party: Party, kinds: Iterable[str]) -> list[Spot]:
        spots = (spot for kind in kinds for spot in self.spots[kind])
        return [spot for spot in spots if self.floor.zones[spot.zone].airside == (party.stage == 2)]

    def nearest(self, party: Party, kinds: tuple[str, ...]) -> Spot:
        if (party.at, kinds) not in self.neighbours:
            others = [spot for spot in self.same_side(party, kinds) if spot is not party.at]
            self.neighbours[party.at, kinds] = min(
                others, key=lambda spot: self.floor.walk(party.at, spot)[0]
            )
        return self.neighbours[party.at, kinds]

    def cost_s(self, party: Party, metres: float, spot: Spot) -> float:
        return metres / party.speed + spot.delay_s() + TASTE_S * (self.random.random() - spot.fast_track)

    def best_process(self, party: Party) -> Spot:
        def cost_s(spot: Spot) -> float:
            onward_m = self.floor.walk(spot, party.flight.gate)[0] if party.stage == 1 else 0
            return self.cost_s(party, self.floor.walk(party.at, spot)[0] + onward_m, spot)

        if party.stage == 0:
            return min(
                (spot for spot in self.spots["checkin"] if party.flight.airline in spot.airlines), key=cost_s
            )
        return min(
            (spot for spot in self.spots["security"] if party.fast_track or not spot.fast_track), key=cost_s
        )

    def best_amenity(self, party: Party, kind: str) -> Spot | None:
        key = party.at, party.flight.gate.zone, kind
        if key not in self.shortlists:
            detours = [(self.detour_m(party, spot), spot) for spot in self.same_side(party, [kind])]
            self.shortlists[key] = sorted(detours, key=lambda each: each[0])[:4]
        bearable = [(metres, spot) for metres, spot in self.shortlists[key] if spot.delay_s() <= PATIENCE_S]
        return min(bearable, key=lambda each: self.cost_s(party, *each))[1] if bearable else None

    def detour_m(self, party: Party, spot: Spot) -> float:
        """The walk there, and half of the walk on to the middle of the gate's zone."""
        pier, walk = self.floor.middle[party.flight.gate.zone], self.floor.walk
        if party.stage == 2:
            onward_m = walk(spot, pier)[0]
        else:
            onward_m = min(walk(spot, lanes)[0] + walk(lanes, pier)[0] for lanes in self.spots["security"])
        return walk(party.at, spot)[0] + onward_m / 2
