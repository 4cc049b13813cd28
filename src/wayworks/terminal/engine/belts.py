"""A belt for every arriving flight."""

import numpy as np
import polars as pl

from wayworks.terminal.engine.gates import serving
from wayworks.terminal.engine.model import Model

_WALK_M_S = 1.2


def assign_belts(model: Model, arrivals: pl.DataFrame, lands_s: np.ndarray) -> np.ndarray:
    """[arrival, process]: among its airline's, the belt that is free soonest for the walk from its gate."""
    terminal, belts = model.terminal, np.zeros((arrivals.height, len(model.terminal.processes)), np.uint16)
    for column, process in enumerate(terminal.processes):
        if process.kind == "belt":
            numbers = np.array(model.places_of(process))
            shares = [
                sum(s.share for s in each.steps if s.process == process.name) for each in terminal.journeys
            ]
            per_s = np.array([each.bags_per_min / 60 for each in process.facilities])
            airlines, free_s = [each.airlines for each in process.facilities], np.full(len(numbers), -np.inf)
            own = {carrier: serving(airlines, carrier) for carrier in arrivals["carrier"].unique()}
            rows = arrivals.select("carrier", "gate_place", "journey", "aboard").iter_rows()
            for flight, (carrier, gate, journey, aboard) in enumerate(rows):
                walk_s = model.site.metres[gate, numbers] / _WALK_M_S
                waits_s = np.maximum(free_s - lands_s[flight], 0) + walk_s
                best = np.lexsort((waits_s, ~own[carrier], np.isinf(walk_s)))[0]
                belts[flight, column] = numbers[best]
                free_s[best] = max(free_s[best], lands_s[flight]) + shares[journey] * aboard / per_s[best]
    return belts
