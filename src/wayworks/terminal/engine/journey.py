"""A party's way through the terminal: enter, then choose, walk, queue and be served, until it is done."""

from wayworks.common.compiled import Record, step
from wayworks.common.streams import fraction, pick, random_bits
from wayworks.terminal.demand.parties import NO_FLIGHT
from wayworks.terminal.engine.choices import choose
from wayworks.terminal.engine.policy_state import join_group, note_action
from wayworks.terminal.engine.queues import is_process, join, serve_queue
from wayworks.terminal.engine.recording import (
    count_crossing,
    count_entry,
    count_exit,
    count_journey,
    count_served,
    count_wait,
    is_logged,
    log_decision,
    logged,
)
from wayworks.terminal.engine.records import NEVER, Run, book
from wayworks.terminal.engine.training import reward_arrival, set_off
from wayworks.terminal.layout.kinds import BELT, ENTRANCE, GATE


@step
def admit(run: Run, who: int, party: Record) -> None:
    """Book a party's entry: at a door, at the gate where it lands or, if that is unknown, at any."""
    agent, site = run.agents[who], run.site
    agent.stream, agent.flight, agent.size = party.stream, party.flight, party.size
    agent.pace_s_m, agent.fast_track, agent.checkpoint = party.pace_s_m, party.fast_track, party.checkpoint
    agent.journey, agent.steps, agent.kind = party.journey, party.steps, party.kind
    agent.belt, agent.bags_s, agent.entered_s = party.belt, party.bags_s, party.enters_s
    agent.joined_s, agent.holds, agent.transfers = NEVER, 0, party.connecting and party.inbound != NO_FLIGHT
    agent.held_s = 0
    _take_step(run, agent, _first_taken(run, agent, int(site.first_steps[party.journey])))
    luck = fraction(random_bits(agent), 0)
    if party.inbound != NO_FLIGHT:
        agent.place = run.plan.flights[party.inbound].gate
    elif party.connecting:
        agent.place = pick(site.transfer_gates[run.plan.flights[party.flight].pier], luck)
    else:
        agent.place = pick(run.plan.entrances[run.plan.flights[party.flight].airline], luck)
    join_group(run, run.training, who, party.enters_s)
    station = run.stations[agent.place]
    run.measures.boardings[party.flight].passengers += party.size
    run.measures.boardings[party.flight].connecting += party.size * party.connecting
    if agent.transfers:
        run.measures.boardings[party.inbound].connecting += party.size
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
    if is_logged(run, who) and logged(run, who).left_s < 0:
        logged(run, who).left_s = now
    if agent.held_s:  # a fixed delay takes up no server, and is no part of the log's stay
        book(run, run.finishes, who, now + agent.held_s)
        agent.held_s = 0
        return
    if now >= run.plan.flights[agent.flight].closes_s:
        _miss(run, agent, now)
        return
    row, action, place = choose(run, who, now)
    if place == run.site.nowhere:
        _miss(run, agent, now)
        return
    log_decision(run, who, now, row, action, place)
    note_action(run, agent, run.stations[place].kind)
    set_off(run, run.training, who, place, now)
    arrives_s = _walk(run, agent, place, now)
    if run.stations[place].kind >= GATE:
        _leave(run, who, arrives_s)
    else:
        book(run, run.arrivals, who, arrives_s)


@step
def _release(run: Run, agent: Record, now: int) -> None:
    station = run.stations[agent.place]
    station.busy -= agent.holds
    agent.holds = 0
    if is_process(station):
        station.queued -= agent.size * (station.kind == BELT)
        count_served(run, agent, now)
        step = run.site.steps[agent.step]
        fails = step.fail_share > 0 and fraction(random_bits(agent), 0) < step.fail_share
        _take_step(run, agent, step.on_fail if fails else _first_taken(run, agent, step.next))
    if station.queued:
        serve_queue(run, station, now)


@step
def _first_taken(run: Run, agent: Record, row: int) -> int:
    """The first step from a row on that a party does not skip."""
    while run.site.steps[row].bit & agent.steps != run.site.steps[row].bit:
        row = run.site.steps[row].next
    return row


@step
def _take_step(run: Run, agent: Record, row: int) -> None:
    agent.step, agent.stage = row, run.site.steps[row].stage


@step
def _walk(run: Run, agent: Record, place: int, now: int) -> int:
    """Set off, and return the time of arrival. Each zone slows a party by its crowd at the outset."""
    node, zone = agent.place, run.stations[agent.place].zone
    left_m, time_s = run.site.metres[node, place], now + 0.5
    while zone != run.stations[place].zone:
        crossing = run.site.crossings[place, node]
        time_s += (left_m - crossing.left_m) * agent.pace_s_m * run.zones[zone].slowing
        count_crossing(run, agent, zone, crossing.zone, int(time_s))
        node, zone, left_m = crossing.door, crossing.zone, crossing.left_m
    agent.place = place
    return max(now + 1, int(time_s + left_m * agent.pace_s_m * run.zones[zone].slowing))


@step
def _leave(run: Run, who: int, arrives_s: int) -> None:
    """Nothing can change a party's fate once it heads for the gate, or out, so this needs no event."""
    agent = run.agents[who]
    flight = run.plan.flights[agent.flight]
    turn = fraction(random_bits(agent), 0)
    leaves_s = max(arrives_s, flight.planned_closes_s - int(flight.planned_boarding_s * turn))
    if leaves_s >= run.plan.as_of_s:  # a scenario changes only the boarding that is still to come
        leaves_s = max(arrives_s, run.plan.as_of_s, flight.closes_s - int(flight.boarding_s * turn))
    if run.stations[agent.place].kind == ENTRANCE:
        leaves_s = arrives_s
    if arrives_s > flight.closes_s:
        _miss(run, agent, arrives_s)
    else:
        count_journey(run, agent, arrives_s, False)
        count_exit(run, agent, leaves_s)
    if is_logged(run, who):
        logged(run, who).arrived_s, logged(run, who).left_s = arrives_s, leaves_s


@step
def _miss(run: Run, agent: Record, now: int) -> None:
    """The gate has closed, and the party leaves. The time that it queued in vain counts as a wait."""
    if agent.joined_s != NEVER:
        count_wait(run, agent, now)
    note_action(run, agent, GATE)
    count_journey(run, agent, now, True)
    count_exit(run, agent, now)
