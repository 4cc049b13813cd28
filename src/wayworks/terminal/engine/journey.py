"""A party's way through the terminal: enter, then choose, walk, queue and be served, until it boards."""

from wayworks.common.compiled import Record, step
from wayworks.common.streams import fraction, pick, random_bits
from wayworks.terminal.behaviour.states import AIRSIDE, TO_CHECK_IN, TO_SECURITY
from wayworks.terminal.engine.choices import choose
from wayworks.terminal.engine.minds import join_group, note_action
from wayworks.terminal.engine.queues import join, serve_queue
from wayworks.terminal.engine.recording import (
    count_entry,
    count_exit,
    count_served,
    count_wait,
    count_walk,
    is_logged,
    log_decision,
    logged,
)
from wayworks.terminal.engine.records import NEVER, Run, book
from wayworks.terminal.engine.training import reward_arrival, set_off
from wayworks.terminal.layout.kinds import ENTRANCE, GATE, SECURITY


@step
def admit(run: Run, who: int, party: Record) -> None:
    """Book a party's entry: at a door or, if it is connecting, at the gate where it lands."""
    agent, site = run.agents[who], run.site
    agent.stream, agent.flight, agent.size = party.stream, party.flight, party.size
    agent.pace_s_m, agent.fast_track, agent.checkpoint = party.pace_s_m, party.fast_track, party.checkpoint
    agent.joined_s, agent.holds = NEVER, 0
    luck = fraction(random_bits(agent), 0)
    if party.connecting:
        agent.stage = AIRSIDE
        agent.place = pick(site.transfer_gates[run.plan.flights[party.flight].pier], luck)
    else:
        agent.stage = TO_SECURITY if party.checked_in | (site.first_lane == 0) else TO_CHECK_IN
        agent.place = pick(site.entrances, luck)
    join_group(run, run.training, who, party.enters_s)
    station = run.stations[agent.place]
    run.measures.boardings[party.flight].passengers += party.size
    count_entry(run, agent, party.enters_s)
    queues_at_door = station.kind == ENTRANCE and not station.walk_through
    book(run, run.arrivals if queues_at_door else run.finishes, who, party.enters_s)


@step
def arrive(run: Run, who: int, now: int) -> None:
    """A party reaches the place that it chose."""
    if is_logged(run, who):
        logged(run, who).arrived_s = now
    reward_arrival(run, run.training, who, now)
    if now >= run.plan.flights[run.agents[who].flight].closes_s:
        _miss(run, run.agents[who], now)
    else:
        join(run, who, now)


@step
def finish(run: Run, who: int, now: int) -> None:
    """A party is done with a place, served or not, and moves on."""
    agent = run.agents[who]
    if agent.holds:
        _release(run, agent, now)
    if is_logged(run, who):
        logged(run, who).left_s = now
    if now >= run.plan.flights[agent.flight].closes_s:
        _miss(run, agent, now)
        return
    row, action, place = choose(run, who, now)
    log_decision(run, who, now, row, action, place)
    note_action(run, agent, run.stations[place].kind)
    set_off(run, run.training, who, place, now)
    arrives_s = _walk(run, agent, place, now)
    if run.stations[place].kind == GATE:
        _board(run, who, arrives_s)
    else:
        book(run, run.arrivals, who, arrives_s)


@step
def _release(run: Run, agent: Record, now: int) -> None:
    station = run.stations[agent.place]
    station.busy -= agent.holds
    agent.holds = 0
    if station.kind <= SECURITY:
        agent.stage += 1
        count_served(run, agent, now)
    if station.queued:
        serve_queue(run, station, now)


@step
def _walk(run: Run, agent: Record, place: int, now: int) -> int:
    """Set off, and return the time of arrival."""
    arrives_s = now + max(1, int(run.site.metres[agent.place, place] * agent.pace_s_m + 0.5))
    count_walk(run, agent, place, arrives_s)
    agent.place = place
    return arrives_s


@step
def _board(run: Run, who: int, arrives_s: int) -> None:
    """Nothing can change a party's fate once it heads for the gate, so this needs no event."""
    agent = run.agents[who]
    flight = run.plan.flights[agent.flight]
    turn = fraction(random_bits(agent), 0)
    leaves_s = max(arrives_s, flight.planned_closes_s - int(flight.planned_boarding_s * turn))
    if leaves_s >= run.plan.as_of_s:  # a scenario changes only the boarding that is still to come
        leaves_s = max(arrives_s, run.plan.as_of_s, flight.closes_s - int(flight.boarding_s * turn))
    if arrives_s > flight.closes_s:
        _miss(run, agent, arrives_s)
    else:
        run.measures.boardings[agent.flight].boarded += agent.size
        count_exit(run, agent, leaves_s)
    if is_logged(run, who):
        logged(run, who).arrived_s, logged(run, who).left_s = arrives_s, leaves_s


@step
def _miss(run: Run, agent: Record, now: int) -> None:
    """The gate has closed, and the party leaves. The time that it queued in vain counts as a wait."""
    if agent.joined_s != NEVER:
        count_wait(run, agent, now)
    note_action(run, agent, GATE)
    run.measures.boardings[agent.flight].missed += agent.size
    count_exit(run, agent, now)
