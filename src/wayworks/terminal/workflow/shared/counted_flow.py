"""Making the counts hold in a terminal: at each of its checkpoints, and whatever it has open."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.demand import Allocation, allocate
from wayworks.terminal.engine import Model, Past, Throughput
from wayworks.terminal.engine.gates import door_shares, serving
from wayworks.terminal.layout.kinds import GATE
from wayworks.terminal.observations.counts import HOUR_SLOTS, SLOT_MIN, by_hour
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand

Flows = list[tuple[list[int], np.ndarray]]  # some places, and the people through them in each slot


def allocate_flow(
    fitted: FittedDemand, model: Model, flights: pl.DataFrame, rescreened: np.ndarray
) -> Allocation:
    """Share the fitted flow, less those who came by air, among flights that have their gates."""
    flow, gates = _flow(fitted, model), model.numbers(GATE)
    regular = model.places_of(model.terminal.security, fast_track=False)
    from_doors = 1 - rescreened / np.maximum(by_hour(fitted.flow), 1e-9)
    flow = flow * np.repeat(from_doors.clip(0).ravel(), HOUR_SLOTS)[:, None]
    reach = np.isfinite(model.site.metres[np.ix_(regular, gates)]).T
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
    """The time before `--as-of`, with the people that the counts put through each door and process."""
    slots = fitted.flow.size
    flows = [
        *_at_doors(model, allocation, slots),
        *_before_security(model, allocation, slots),
        *_at_lanes(model, allocation, _flow(fitted, model)),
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
    return fitted.flow_at(model.terminal.checkpoint_names)


def _at_doors(model: Model, allocation: Allocation, slots: int) -> Flows:
    flows = defaultdict(float)
    for (carrier,), flow in _flows_by(allocation, slots, "carrier"):
        doors, shares = door_shares(model, carrier)
        for door, share in zip(doors.tolist(), shares / shares.sum(), strict=True):
            flows[door,] += share * flow
    return _listed(flows)


def _at_lanes(model: Model, allocation: Allocation, flow: np.ndarray) -> Flows:
    """Those without fast track must fit the regular lanes, and everyone must fit all lanes together."""
    lanes = np.array(model.places_of(model.terminal.security))
    if flow.shape[1] > 1:
        names = np.array([model.places[each].name for each in lanes])
        flows = [
            (lanes[names == name].tolist(), own)
            for name, own in zip(model.terminal.checkpoint_names, flow.T, strict=True)
        ]
    else:
        leads_to = np.isfinite(model.site.metres[lanes]).T
        by_gate = defaultdict(lambda: np.zeros(len(flow)))
        for (gate,), own in _flows_by(allocation, len(flow), "gate_place"):
            by_gate[tuple(lanes[leads_to[gate]].tolist())] += own
        flows = [*_listed(by_gate), (lanes.tolist(), flow[:, 0])]
    without = 1 - model.terminal.passengers.fast_track_share
    regular = [
        ([each for each in places if not model.places[each].fast_track], without * own)
        for places, own in flows
    ]
    return [*regular, *flows]


def _before_security(model: Model, allocation: Allocation, slots: int) -> Flows:
    """At the processes that come earlier in a journey. Airlines that use the same places go together."""
    terminal, flows = model.terminal, defaultdict(float)
    for (carrier, journey), flow in _flows_by(allocation, slots, "carrier", "journey"):
        for step in terminal.journeys[journey].steps:
            if (process := terminal.process(step.process)) is terminal.security:
                break
            numbers = np.array(model.places_of(process))
            own = numbers[serving([model.places[each].facility.airlines for each in numbers], carrier)]
            classes = sum(terminal.passengers.classes[name] for name in step.classes) if step.classes else 1
            flows[tuple(own.tolist())] += step.share * classes * flow
    return _listed(flows)


def _flows_by(allocation: Allocation, slots: int, *columns: str) -> Iterator[tuple[tuple, np.ndarray]]:
    """The flow of each group of flights."""
    for values, flights in allocation.flights.group_by(columns, maintain_order=True):
        rows = flights["row"].to_numpy()
        at = allocation.last_slots[rows, None] - np.arange(allocation.expected.shape[1])
        yield values, np.bincount(at.clip(0, slots - 1).ravel(), allocation.expected[rows].ravel(), slots)


def _listed(flows: Mapping[tuple[int, ...], Any]) -> Flows:
    return [(list(places), flow) for places, flow in flows.items()]
