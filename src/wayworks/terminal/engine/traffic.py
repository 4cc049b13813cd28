"""A day's passengers, ready for each run to draw its own."""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.demand import (
    Demand,
    Draw,
    Inbound,
    Timing,
    connect,
    draw_departing,
    prepare_demand,
    with_arrivals,
)
from wayworks.terminal.demand.parties import load_records
from wayworks.terminal.engine.day import Day
from wayworks.terminal.engine.model import Model
from wayworks.terminal.layout.kinds import GATE

_WALK_M_S = 1.2
_LAST_RESORT_S = 1e7  # for a belt of another airline's, and ten times that for one out of reach


@dataclass(frozen=True)
class Traffic:
    """Those who depart and, if any flight lands, those who arrive."""

    demand: Demand
    inbound: Inbound | None

    @property
    def is_known(self) -> bool:
        """Whether no flight's passengers are guessed from its seats."""
        return all(each.loads["known"].all() for each in (self.demand, self.inbound) if each)

    def parties(self, draw: Draw) -> np.ndarray:
        """Those of one run."""
        departing = draw_departing(self.demand, draw)
        return with_arrivals(departing, self.demand, self.inbound, draw) if self.inbound else departing


def prepare_traffic(
    model: Model,
    day: Day,
    *,
    timing: Timing | None = None,
    earlier_min: float = 0,
    delays_s: np.ndarray | None = None,
) -> Traffic:
    """`delays_s` are the quantiles from which arrivals draw their delay, if it is not known."""
    departs_s = day.plan.flights["departs_s"][: day.flights.height]
    demand = prepare_demand(
        day.flights, departs_s, model.terminal, timing, as_of_s=day.plan.as_of_s, earlier_min=earlier_min
    )
    delays_s = np.zeros(1) if delays_s is None else delays_s
    return Traffic(demand, _inbound(model, day, delays_s) if day.arrivals.height else None)


def _inbound(model: Model, day: Day, delays_s: np.ndarray) -> Inbound:
    terminal, arrivals, first_gate = model.terminal, day.arrivals, model.numbers(GATE)[0]
    gates = np.ix_(*(each["gate_place"].to_numpy() - first_gate for each in (arrivals, day.flights)))
    can_walk = [
        route[gates] if journey.direction == "transfer" else route
        for journey, route in zip(terminal.all_journeys, model.routes, strict=True)
    ]
    places = model.places[: model.site.processes]
    return Inbound(
        loads=load_records(arrivals.with_columns(originating="aboard", connecting=0), day.lands_s),
        on_time_known=arrivals["delay_min"].is_not_null().to_numpy(writable=True),
        delays_s=delays_s,
        first_off_s=60.0 * terminal.arrivals.first_off_min,
        off_s=60 / terminal.arrivals.off_per_min,
        connections=connect(terminal, day.flights, arrivals, can_walk),
        belt_walks_s=_belt_walks_s(model, day),
        first_bag_s=np.array([60.0 * place.facility.first_bag_min for place in places]),
        bag_s=np.array([float(place.service_s) for place in places]),
    )


def _belt_walks_s(model: Model, day: Day) -> np.ndarray:
    flights, processes = day.plan.flights[day.flights.height :], model.terminal.processes
    walks_s = np.full((len(flights), len(processes), model.site.processes), np.inf, np.float32)
    for number, process in enumerate(processes):
        if process.kind == "belt":
            belts = model.places_of(process)
            own_s = np.minimum(model.site.metres[flights["gate"]][:, belts] / _WALK_M_S, 10 * _LAST_RESORT_S)
            walks_s[:, number, belts] = (
                own_s + _LAST_RESORT_S * ~day.plan.serves[flights["airline"]][:, belts]
            )
    return walks_s
