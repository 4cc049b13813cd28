"""The steps that measure a run, and those that log its decisions."""

import math

from wayworks.common.compiled import Record, step
from wayworks.terminal.engine.records import CENSUS_S, NEVER, NOBODY, WAIT_BINS, Run


@step
def _census_after(run: Run, time_s: int) -> int:
    """Each census is taken in the middle of its period."""
    return min((time_s + CENSUS_S // 2) // CENSUS_S, len(run.measures.moves) - 1)


@step
def count_entry(run: Run, agent: Record, time_s: int) -> None:
    run.measures.moves[_census_after(run, time_s), run.stations[agent.place].zone] += agent.size


@step
def count_exit(run: Run, agent: Record, time_s: int) -> None:
    run.measures.moves[_census_after(run, time_s), run.stations[agent.place].zone] -= agent.size


@step
def count_walk(run: Run, agent: Record, target: int, arrives_s: int) -> None:
    """Move a party through each zone on its way."""
    node, zone = agent.place, run.stations[agent.place].zone
    while zone != run.stations[target].zone:
        crossing = run.site.crossings[target, node]
        census = _census_after(run, arrives_s - int(crossing.left_m * agent.pace_s_m + 0.5))
        run.measures.moves[census, zone] -= agent.size
        node, zone = crossing.walkway, crossing.zone_sum - zone
        run.measures.moves[census, zone] += agent.size


@step
def count_wait(run: Run, agent: Record, now: int) -> None:
    """End a wait for check-in or security, served or not. It belongs to the interval in which it began."""
    slot, wait_s = run.plan.slots[agent.joined_s // 60], now - agent.joined_s
    tally = run.measures.tallies[slot, agent.place]
    tally.arrived += agent.size
    tally.waited_s += agent.size * wait_s
    tally.over_limit += agent.size * (wait_s > run.site.wait_limits_s[run.stations[agent.place].kind])
    run.measures.waits[slot, agent.place, min(int(math.sqrt(wait_s)), WAIT_BINS - 1)] += agent.size
    agent.joined_s = NEVER


@step
def count_served(run: Run, agent: Record, now: int) -> None:
    run.measures.tallies[run.plan.slots[now // 60], agent.place].served += agent.size


@step
def count_queues(run: Run, now: int) -> None:
    for place in range(run.site.processes):
        run.measures.tallies[run.plan.slots[now // 60], place].queue_census += run.stations[place].queued


@step
def count_zones(run: Run, now: int) -> None:
    """Every move up to this census was booked when its walk began."""
    measures = run.measures
    for zone in range(len(measures.present)):
        measures.present[zone] += measures.moves[now // CENSUS_S, zone]
        measures.census[run.plan.slots[now // 60], zone] += measures.present[zone]


@step
def log_decision(run: Run, who: int, now: int, policy_row: int, action: int, place: int) -> None:
    """Start a row. When the log is full, its last row takes the overflow and the count goes on."""
    latest = run.log.latest
    if len(latest):
        latest[who] = min(latest[-1], len(run.log.decisions) - 1)
        latest[-1] += 1
        row = run.log.decisions[latest[who]]
        row.party, row.time_s, row.row, row.action, row.place = who, now, policy_row, action, place
        row.arrived_s = row.started_s = row.left_s = -1


@step
def is_logged(run: Run, who: int) -> bool:
    return len(run.log.latest) > 0 and run.log.latest[who] != NOBODY


@step
def logged(run: Run, who: int) -> Record:
    """The row of an agent's latest decision."""
    return run.log.decisions[run.log.latest[who]]
