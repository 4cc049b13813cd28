"""A terminal and a behaviour, as the arrays that the engine reads."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import gammaincinv

from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.behaviour.states import ACTIONS
from wayworks.terminal.engine.records import (
    CHOICE,
    CLOSED_S,
    CROSSING,
    NEVER,
    NOBODY,
    SHORTLIST,
    STATION,
    Policy,
    Site,
)
from wayworks.terminal.layout import Place, Terminal, Walks, find_walks, list_places
from wayworks.terminal.layout.facilities import UNLIMITED
from wayworks.terminal.layout.kinds import (
    AMENITIES,
    CHECKIN,
    ENTRANCE,
    FOOD,
    GATE,
    NOTHING,
    SECURITY,
    SHOP,
    TOILET,
)

_QUANTILES = (np.arange(1024) + 0.5) / 1024
_ONWARD_WEIGHT = 0.5  # in choosing an amenity, the walk on from it to the gate counts half


@dataclass(frozen=True)
class Model:
    """A terminal, ready to run."""

    terminal: Terminal
    places: list[Place]
    piers: np.ndarray  # the zones that have gates
    site: Site
    stations: np.ndarray  # closed and empty, as each run finds them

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


def build_model(terminal: Terminal, behaviour: Behaviour) -> Model:
    """Work out everything that does not depend on the flights."""
    places = list_places(terminal)
    walks = find_walks(terminal, places)
    kinds, zones = np.array([(place.kind, place.zone) for place in places]).T
    piers = np.unique(zones[kinds == GATE])
    airside = np.array([terminal.zones[zone].airside for zone in zones])
    variations, shapes = np.unique([place.variation for place in places], return_inverse=True)
    door_shares = np.cumsum([entrance.share for entrance in terminal.entrances])
    leaves_airside = airside | (kinds == SECURITY)  # whether one is airside when done with a place
    nearby = np.where(leaves_airside[:, None] == airside, walks.metres, np.inf)
    levels, habits = terminal.service_levels, terminal.passengers
    site = Site(
        metres=walks.metres.astype(np.float32),
        shortlists=_shortlists(nearby, _metres_to_piers(walks, kinds, airside, piers), kinds),
        crossings=_crossings(walks),
        entrances=np.flatnonzero(kinds == ENTRANCE)[
            np.searchsorted(door_shares / door_shares[-1], _QUANTILES)
        ],
        transfer_gates=np.array([_transfer_gates(walks, kinds, pier) for pier in piers]),
        service_shapes=np.array([_service_shape(variation) for variation in variations], np.float32),
        policy=_policy(behaviour),
        wait_limits_s=60 * np.array([levels.checkin_wait_min, levels.security_wait_min], float),
        first_lane=int((kinds == CHECKIN).sum()),
        processes=int((kinds <= SECURITY).sum()),
        nowhere=len(places),
        hurry_s=60 * habits.hurry_min,
        go_to_gate_s=60 * habits.go_to_gate_min,
    )
    return Model(terminal, places, piers, site, _stations(places, shapes, nearby, kinds)).with_behaviour(
        behaviour
    )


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


def _crossings(walks: Walks) -> np.ndarray:
    crossings = np.zeros(walks.next_node.T.shape, CROSSING)
    crossings["walkway"], crossings["left_m"] = walks.next_node.T, walks.left_m.T
    crossings["zone_sum"] = walks.zone_sums[walks.next_node.T]
    return crossings


def _transfer_gates(walks: Walks, kinds: np.ndarray, pier: int) -> np.ndarray:
    gates = np.flatnonzero((kinds == GATE) & np.isfinite(walks.to_zone[:, pier]))
    return gates[(_QUANTILES * len(gates)).astype(int)].astype(np.uint16)


def _metres_to_piers(walks: Walks, kinds: np.ndarray, airside: np.ndarray, piers: np.ndarray) -> np.ndarray:
    """From each place to each pier, by way of the best checkpoint if it is landside."""
    onward = np.where(airside[:, None], walks.to_zone[:, piers], np.inf)
    for lanes in np.flatnonzero(kinds == SECURITY):
        onward = np.minimum(onward, walks.metres[:, [lanes]] + walks.to_zone[lanes, piers])
    return onward


def _shortlists(nearby: np.ndarray, to_piers: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The amenities that take a party least out of its way, padded with the place that is nowhere."""
    nowhere = len(kinds)
    shortlists = np.zeros((len(kinds), to_piers.shape[1], len(AMENITIES), SHORTLIST), CHOICE)
    shortlists["place"] = nowhere
    for kind in AMENITIES:
        offered = np.flatnonzero(kinds == kind)
        for pier, onward in enumerate(to_piers.T):
            detours = nearby[:, offered] + _ONWARD_WEIGHT * onward[offered]
            order = np.argsort(detours, axis=1, kind="stable")[:, :SHORTLIST]
            least = np.take_along_axis(detours, order, axis=1)
            chosen = shortlists[:, pier, kind - SHOP, : order.shape[1]]
            chosen["place"] = np.where(np.isfinite(least), offered[order], nowhere)
            chosen["detour_m"] = np.minimum(least, np.iinfo(np.uint16).max).round()
    return shortlists


def _stations(places: list[Place], shapes: np.ndarray, nearby: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    def nearest(*wanted: int) -> np.ndarray:
        """The nearest other place of some kinds, or nowhere."""
        metres = np.where(np.isin(kinds, wanted) & ~np.eye(len(places), dtype=bool), nearby, np.inf)
        return np.where(np.isfinite(metres.min(axis=1)), metres.argmin(axis=1), len(places))

    stations = np.zeros(len(places) + 1, STATION)
    stations[["delay_s", "head", "first_give_up_s", "kind"]] = CLOSED_S, NOBODY, NEVER, NOTHING
    real = stations[:-1]
    for field in ("service_s", "zone", "kind", "fast_track"):
        real[field] = [getattr(place, field) for place in places]
    real["shape"], real["walk_through"] = shapes, [place.opening.min() == UNLIMITED for place in places]
    real["checkpoint"] = np.cumsum((kinds == SECURITY) & ~real["fast_track"]) * (kinds == SECURITY)
    real["nearest_food"], real["nearest_toilet"] = nearest(FOOD), nearest(TOILET)
    real["nearest_kind"] = np.append(kinds, SHOP)[nearest(*AMENITIES)] - SHOP
    return stations
