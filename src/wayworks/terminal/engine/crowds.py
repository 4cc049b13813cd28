"""The census of the zones, and what crowds do: queues spill out of their zone, and people walk slower."""

import math

from wayworks.common.compiled import step
from wayworks.terminal.engine.records import CENSUS_S, Run

QUEUE_PER_M2 = 2.0  # a zone that is this full holds no more of a queue

_JAM_PER_M2, _WEIDMANN_GAMMA = 5.4, 1.913  # Weidmann (1993), Transporttechnik der Fussgaenger
_SLOWEST = 0.1  # of the free speed, so that a jam still clears


@step
def count_zones(run: Run, now: int) -> None:
    """Every move up to this census was booked when its walk began."""
    zones, measures = run.zones, run.measures
    for number, zone in enumerate(zones):
        zone.present += measures.moves[now // CENSUS_S, number]
        zone.crowd = zone.present
    if run.site.crowding:
        _spill_queues(run)
        for zone in zones:
            zone.slowing = 1 / speed_share(zone.crowd / zone.floor_m2)
    for number, zone in enumerate(zones):
        measures.census[run.plan.slots[now // 60], number] += zone.crowd


@step
def speed_share(per_m2: float) -> float:
    """The walking speed in a crowd, over the free speed."""
    return max(1 - math.exp(-_WEIDMANN_GAMMA * (1 / max(per_m2, 1e-3) - 1 / _JAM_PER_M2)), _SLOWEST)


@step
def _spill_queues(run: Run) -> None:
    for place in range(run.site.processes):
        station = run.stations[place]
        own = run.zones[station.zone]
        outside = max(min(station.queued, own.crowd - int(QUEUE_PER_M2 * own.floor_m2)), 0)
        own.crowd -= outside
        run.zones[station.zone_before].crowd += outside
