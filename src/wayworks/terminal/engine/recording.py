"""The steps that measure a run, and those that log its decisions."""

import math

from wayworks.common.compiled import Record, step
from wayworks.terminal.engine.records import CENSUS_S, JOURNEY_MIN, NEVER, NOBODY, WAIT_BINS, Run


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
def count_crossing(run: Run, agent: Record, source: int, target: int, time_s: int) -> None:
    """From one zone to the next."""
    census = _census_after(run, time_s)
    run.measures.moves[census, source] -= agent.size
    run.measures.moves[census, target] += agent.size


@step
def count_journey(run: Run, agent: Record, ends_s: int, missed: bool) -> None:
    """A party has reached its gate or the way out, or never will."""
    boarding = run.measures.boardings[agent.flight]
    boarding.boarded += agent.size * (not missed)
    boarding.missed += agent.size * missed
    boarding.missed_connections += agent.size * (missed and agent.transfers)
    if run.plan.flights[agent.flight].of_the_day:
        journey, length_s = run.measures.journeys[agent.journey], ends_s - agent.entered_s
        journey.passengers += agent.size
        journey.missed += agent.size * missed
        if not missed:
            journey.total_s += agent.size * length_s
            run.measures.journey_times[agent.journey, min(length_s // 60, JOURNEY_MIN)] += agent.size


@step
def count_wait(run: Run, agent: Record, now: int) -> None:
    """End a wait for a process, served or not. It belongs to the interval in which it began."""
    slot, wait_s = run.plan.slots[agent.joined_s // 60], now - agent.joined_s
    tally = run.measures.tallies[slot, agent.place]
    tally.arrived += agent.size
    tally.waited_s += agent.size * wait_s
    tally.over_limit += agent.size * (wait_s > run.stations[agent.place].wait_limit_s)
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
