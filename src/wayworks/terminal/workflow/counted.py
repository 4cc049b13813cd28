"""Making the counts hold in a terminal: at each of its checkpoints, and whatever it has open."""

import datetime as dt

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.demand import Allocation, allocate
from wayworks.terminal.engine import Model, Past, Throughput
from wayworks.terminal.engine.gates import serving
from wayworks.terminal.layout.kinds import ENTRANCE, GATE, SECURITY
from wayworks.terminal.observations.counts import HOUR_SLOTS, SLOT_MIN, by_hour
from wayworks.terminal.workflow.fitted import FittedDemand


def allocate_flow(fitted: FittedDemand, model: Model, flights: pl.DataFrame) -> Allocation:
    """Share the fitted flow among flights that have their gates."""
    flow, gates = _flow(fitted, model), model.numbers(GATE)
    reach = np.isfinite(model.site.metres[np.ix_(_regular_lanes(model), gates)]).T
    return allocate(
        flights,
        flow,
        first=fitted.first,
        curve=fitted.fit.curve,
        habits=model.terminal.passengers,
        gates=gates,
        reach=reach if flow.shape[1] > 1 else np.ones((len(gates), 1), bool),
    )


def find_past(fitted: FittedDemand, model: Model, allocation: Allocation) -> Past:
    """The time before `--as-of`, with the people that the counts put through each door, desk and lane."""
    total, doors = fitted.flow.ravel(), model.terminal.entrances
    door_shares = np.array([door.share for door in doors]) / sum(door.share for door in doors)
    flows = [
        *(([door], share * total) for door, share in zip(model.numbers(ENTRANCE), door_shares, strict=True)),
        *_at_desks(model, allocation, len(total)),
        *_at_lanes(model, _flow(fitted, model)),
    ]
    start = midnight(fitted.first)
    minutes = (fitted.as_of - start) // dt.timedelta(minutes=1)
    counted = fitted.is_counted
    hours_counted = np.maximum(by_hour(counted), 1) / HOUR_SLOTS
    throughputs = []
    for places, flow in flows:
        per_hour = np.repeat(by_hour(flow * counted) / hours_counted, HOUR_SLOTS) * counted
        throughputs.append(Throughput(places, np.repeat(per_hour.round(1), SLOT_MIN)[: max(minutes, 0)]))
    return Past(start, fitted.as_of, np.array([place.service_s for place in model.places]), throughputs)


def _flow(fitted: FittedDemand, model: Model) -> np.ndarray:
    return fitted.flow_at([checkpoint.name for checkpoint in model.terminal.checkpoints])


def _regular_lanes(model: Model) -> list[int]:
    return [number for number in model.numbers(SECURITY) if not model.places[number].fast_track]


def _at_lanes(model: Model, flow: np.ndarray) -> list[tuple[list[int], np.ndarray]]:
    """Those without fast track must fit the regular lanes, and everyone must fit all lanes together."""
    regular, lanes = _regular_lanes(model), model.numbers(SECURITY)
    pools = [(regular, lanes)]
    if flow.shape[1] > 1:
        pools = [
            ([own], [each for each in lanes if model.places[each].name == model.places[own].name])
            for own in regular
        ]
    without = 1 - model.terminal.passengers.fast_track_share
    return [
        (places, share * own)
        for pool, own in zip(pools, flow.T, strict=True)
        for places, share in zip(pool, (without, 1), strict=True)
    ]


def _at_desks(model: Model, allocation: Allocation, slots: int) -> list[tuple[list[int], np.ndarray]]:
    """Airlines that use the same groups of desks are taken together."""
    listed, flows = [group.airlines for group in model.terminal.checkin], {}
    if not listed:
        return []
    needs_desk = 1 - model.terminal.passengers.online_checkin_share
    for (carrier,), flights in allocation.flights.group_by("carrier", maintain_order=True):
        rows, groups = flights["row"].to_numpy(), tuple(np.flatnonzero(serving(listed, carrier)).tolist())
        at = allocation.last_slots[rows, None] - np.arange(allocation.expected.shape[1])
        flow = np.bincount(at.clip(0, slots - 1).ravel(), allocation.expected[rows].ravel(), slots)
        flows[groups] = flows.get(groups, 0) + needs_desk * flow
    return [(list(groups), flow) for groups, flow in flows.items()]
