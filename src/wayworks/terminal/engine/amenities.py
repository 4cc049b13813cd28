"""The amenities that a party weighs up, which are those of the area that it is in and on its way."""

import numpy as np

from wayworks.terminal.engine.records import CHOICE, SHORTLIST
from wayworks.terminal.layout import Place, Terminal, Walks
from wayworks.terminal.layout.kinds import AMENITIES, ENTRANCE, GATE, QUEUE, SHOP

_ONWARD_WEIGHT = 0.5  # in choosing an amenity, the walk on from it counts half


def find_shortlists(terminal: Terminal, places: list[Place], walks: Walks, piers: np.ndarray) -> np.ndarray:
    """[place, destination, kind, rank]: those least out of the way, padded with the place that is nowhere.

    The destinations are the processes, the way out, and the piers.
    """
    kinds, areas = np.array([place.kind for place in places]), _areas(terminal, places)
    rescreens = (areas == "arrivals") & (kinds == QUEUE)  # whoever is done there, and flies on, goes airside
    members = [
        *(np.array([place.process == process.name for place in places]) for process in terminal.processes),
        kinds == ENTRANCE,
        *((kinds == GATE) & (walks.zones[: len(places)] == pier) for pier in piers),
    ]
    onward_m = [walks.metres[:, each].min(axis=1) for each in members[: -len(piers)]]
    onward_m += list(walks.to_zone[:, piers].T)
    shortlists = np.zeros((len(places), len(members), len(AMENITIES), SHORTLIST), CHOICE)
    shortlists["place"], offered = len(places), np.flatnonzero(np.isin(kinds, AMENITIES))
    for destination, (member, left_m) in enumerate(zip(members, onward_m, strict=True)):
        area = areas[member][0]
        own = np.where(
            (walks.controls & (area != "landside")) | (rescreens & (area == "airside")), area, areas
        )
        reach = np.isfinite(walks.metres[:, member]).astype(np.float32)
        keeps_the_way = reach @ (1 - reach[offered]).T == 0
        detours_m = walks.metres[:, offered] + _ONWARD_WEIGHT * left_m[offered]
        detours_m[~keeps_the_way | (own[:, None] != areas[offered])] = np.inf
        for kind in AMENITIES:
            _fill(shortlists[:, destination, kind - SHOP], offered, detours_m, kinds[offered] == kind)
    return shortlists


def nearest_amenities(terminal: Terminal, places: list[Place], walks: Walks, *kinds: int) -> np.ndarray:
    """[place]: the nearest other one of some kinds for those who are done there, or nowhere."""
    areas = _areas(terminal, places)
    usable = np.where(walks.controls, "airside", areas)[:, None] == areas
    usable &= np.isin([place.kind for place in places], kinds) & ~np.eye(len(places), dtype=bool)
    metres = np.where(usable, walks.metres, np.inf)
    return np.where(np.isfinite(metres.min(axis=1)), metres.argmin(axis=1), len(places))


def _areas(terminal: Terminal, places: list[Place]) -> np.ndarray:
    return np.array([terminal.zones[place.zone].area for place in places])


def _fill(shortlists: np.ndarray, offered: np.ndarray, detours_m: np.ndarray, of_kind: np.ndarray) -> None:
    order = np.argsort(detours_m[:, of_kind], axis=1, kind="stable")[:, :SHORTLIST]
    least_m, chosen = (
        np.take_along_axis(detours_m[:, of_kind], order, axis=1),
        shortlists[:, : order.shape[1]],
    )
    chosen["place"] = np.where(np.isfinite(least_m), offered[of_kind][order], len(shortlists))
    chosen["detour_m"] = np.minimum(least_m, np.iinfo(np.uint16).max).round()
