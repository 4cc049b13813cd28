"""A terminal and a behaviour, as the arrays that the engine reads."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import gammaincinv

from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.behaviour.states import ACTIONS
from wayworks.terminal.engine.amenities import find_shortlists, nearest_amenities
from wayworks.terminal.engine.records import (
    CLASS_FACTOR,
    CLOSED_S,
    CROSSING,
    NEVER,
    NOBODY,
    STATION,
    ZONE,
    Policy,
    Site,
)
from wayworks.terminal.engine.routes import find_routes
from wayworks.terminal.engine.steps import compile_steps
from wayworks.terminal.layout import Place, Process, Terminal, Walks, find_walks, list_places
from wayworks.terminal.layout.facilities import UNLIMITED
from wayworks.terminal.layout.fitted import by_class
from wayworks.terminal.layout.kinds import AMENITIES, ENTRANCE, FOOD, GATE, NOTHING, SHOP, TOILET

_QUANTILES = (np.arange(1024) + 0.5) / 1024


@dataclass(frozen=True)
class Model:
    """A terminal, ready to run."""

    terminal: Terminal
    places: list[Place]
    piers: np.ndarray  # the zones that have gates
    site: Site
    routes: list[np.ndarray]  # as `find_routes` gives them
    stations: np.ndarray  # these two are closed and empty, as each run finds them
    zones: np.ndarray

    def with_behaviour(self, behaviour: Behaviour) -> Self:
        """The same terminal, with other passengers."""
        appeal_s = behaviour.appeal_in([zone.name for zone in self.terminal.zones])
        stations = self.stations.copy()
        amenities = np.isin(stations["kind"], AMENITIES)
        stations["appeal_s"][amenities] = appeal_s[
            stations["zone"][amenities], stations["kind"][amenities] - SHOP
        ]
        return replace(self, site=self.site._replace(policy=_policy(behaviour)), stations=stations)

    def numbers(self, kind: int) -> list[int]:
        """The numbers of the places of one kind."""
        return [number for number, place in enumerate(self.places) if place.kind == kind]

    def places_of(self, process: Process | None, *, fast_track: bool = True) -> list[int]:
        """The numbers of a process's places, with or without those for fast track."""
        own = [
            number for number, place in enumerate(self.places) if process and place.process == process.name
        ]
        return [number for number in own if fast_track or not self.places[number].fast_track]


def build_model(terminal: Terminal, behaviour: Behaviour) -> Model:
    """Work out everything that does not depend on the flights."""
    places = list_places(terminal)
    walks = find_walks(terminal, places)
    kinds, zones = np.array([(place.kind, place.zone) for place in places]).T
    piers = np.unique(zones[kinds == GATE])
    variations, shapes = np.unique([place.variation for place in places], return_inverse=True)
    steps = compile_steps(terminal, places, walks.metres)
    routes = find_routes(terminal, places, walks.metres, steps)
    site = Site(
        metres=walks.metres.astype(np.float32),
        shortlists=find_shortlists(terminal, places, walks, piers),
        crossings=_crossings(walks),
        steps=steps.table,
        first_steps=steps.firsts,
        onward_m=steps.onward_m,
        transfer_gates=np.array([_transfer_gates(walks, kinds, pier) for pier in piers]),
        service_shapes=np.array([_service_shape(variation) for variation in variations], np.float32),
        class_factors=_class_factors(terminal, places),
        policy=_policy(behaviour),
        processes=sum(place.process is not None for place in places),
        nowhere=len(places),
        call_forward_s=60 * terminal.passengers.call_forward_min,
        crowding=terminal.passengers.crowding,
    )
    floors = np.array([(zone.floor_m2, 1, 0, 0) for zone in terminal.zones], ZONE)
    stations = _stations(terminal, places, walks, shapes)
    return Model(terminal, places, piers, site, routes, stations, floors).with_behaviour(behaviour)


def _policy(behaviour: Behaviour) -> Policy:
    table = behaviour.table
    _, parts_of_day, memories, fields, *_ = table.shape
    thresholds = table.reshape(-1, ACTIONS).astype(np.float32).cumsum(axis=1)
    return Policy(
        thresholds,
        behaviour.group_shares.astype(float).cumsum(axis=1),
        parts_of_day,
        memories,
        fields,
        behaviour.one_crowd,
    )


def _service_shape(variation: float) -> np.ndarray:
    """A gamma distribution with a mean of 1: constant at a variation of 0, and exponential at 1."""
    quantiles = gammaincinv(max(variation, 1e-3) ** -2, _QUANTILES)
    return quantiles / quantiles.mean()


def _class_factors(terminal: Terminal, places: list[Place]) -> np.ndarray:
    classes, queues = terminal.passengers.classes, [place.fitted for place in places if place.process]
    factors = np.zeros((len(queues), len(classes) or 1), CLASS_FACTOR)
    for own, fitted in zip(factors, queues, strict=True):
        own["service"] = by_class(fitted.service_by_class, classes) / fitted.speed(0)
        own["delay"] = by_class(fitted.delay_by_class, classes)
    return factors


def _crossings(walks: Walks) -> np.ndarray:
    crossings = np.zeros(walks.next_door.T.shape, CROSSING)
    crossings["door"], crossings["left_m"] = walks.next_door.T, walks.left_m.T
    crossings["zone"] = walks.zones[walks.next_door.T]
    return crossings


def _transfer_gates(walks: Walks, kinds: np.ndarray, pier: int) -> np.ndarray:
    gates = np.flatnonzero((kinds == GATE) & np.isfinite(walks.to_zone[:, pier]))
    return gates[(_QUANTILES * len(gates)).astype(int)].astype(np.uint16)


def _stations(terminal: Terminal, places: list[Place], walks: Walks, shapes: np.ndarray) -> np.ndarray:
    stations = np.zeros(len(places) + 1, STATION)
    stations[["delay_s", "head", "last_called", "review_s", "kind"]] = (
        CLOSED_S,
        NOBODY,
        NOBODY,
        NEVER,
        NOTHING,
    )
    real = stations[:-1]
    for field in ("service_s", "zone", "kind", "fast_track", "is_fitted"):
        real[field] = [getattr(place, field) for place in places]
    real["shape"], real["walk_through"] = shapes, [place.opening.min() == UNLIMITED for place in places]
    real["speed_up"] = [place.fitted.speed_up for place in places]
    real["wait_limit_s"] = [60 * place.wait_min for place in places]
    screens = np.array(
        [bool(terminal.security and place.process == terminal.security.name) for place in places]
    )
    real["checkpoint"] = np.cumsum(screens & ~real["fast_track"]) * screens
    real["zone_before"] = [_zone_before(terminal, places, walks, number) for number in range(len(places))]
    for field, kinds in (("nearest_food", (FOOD,)), ("nearest_toilet", (TOILET,))):
        real[field] = nearest_amenities(terminal, places, walks, *kinds)
    nearest = nearest_amenities(terminal, places, walks, *AMENITIES)
    real["nearest_kind"] = np.append(real["kind"], SHOP)[nearest] - SHOP
    return stations


def _zone_before(terminal: Terminal, places: list[Place], walks: Walks, target: int) -> int:
    """The last on the way to a process's place, from where the first journey that has it starts."""
    own = places[target]
    users = [each for each in terminal.journeys if any(own.process == step.process for step in each.steps)]
    if not users:
        return own.zone
    starts = [place.kind == (ENTRANCE if users[0].direction == "departure" else GATE) for place in places]
    metres = np.where(starts, walks.metres[:, target], np.inf)
    node, before = int(metres.argmin()), own.zone
    while np.isfinite(metres.min()) and walks.zones[node] != own.zone:
        node, before = walks.next_door[node, target], walks.zones[node]
    return int(before)
