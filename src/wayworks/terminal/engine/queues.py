"""First come, first served at every place, with rosters, people who give up, and people called forward."""

from wayworks.common.compiled import Record, step
from wayworks.common.streams import fraction, pick, random_bits
from wayworks.terminal.engine.choices import best_place
from wayworks.terminal.engine.recording import count_wait, is_logged, logged
from wayworks.terminal.engine.records import CLOSED_S, NEVER, NOBODY, Run, book, free_until_s
from wayworks.terminal.layout.fitted import SPEED_UP_WAIT_MIN
from wayworks.terminal.layout.kinds import BELT, QUEUE, SHOP, TOILET

_LONGEST_HOLD_S = 2**16 - 1


@step
def join(run: Run, who: int, now: int) -> None:
    """Start at once if there is room, or go to the back of the queue."""
    agent = run.agents[who]
    station = run.stations[agent.place]
    if is_process(station):
        agent.joined_s = min(agent.joined_s, now)
    if station.head == NOBODY and _has_room(station, agent):
        _start(run, station, who, now)
    else:
        _enqueue(run, station, who, now)
        _estimate_delay(station)


@step
def serve_queue(run: Run, station: Record, now: int) -> None:
    """Start as many from the front as there is room for."""
    while station.head != NOBODY and _has_room(station, run.agents[station.head]):
        who = station.head
        station.head = run.links[who]
        if who == station.last_called:
            station.last_called = NOBODY
        station.queued -= run.agents[who].size
        _start(run, station, who, now)
    _estimate_delay(station)


@step
def change_conditions(run: Run, now: int) -> None:
    """A service that has begun keeps its length."""
    for place in range(run.site.processes):
        station, condition = run.stations[place], run.plan.conditions[now // 60, place]
        station.service_s, station.loyalty_s = condition.service_s, condition.loyalty_s


@step
def change_rosters(run: Run, done: int, now: int) -> int:
    """Make the changes that are due, and count them. A lane that closes finishes its party first."""
    while run.plan.roster[done].time_s <= now:
        change = run.plan.roster[done]
        run.stations[change.place].open = change.open
        serve_queue(run, run.stations[change.place], now)
        done += 1
    return done


@step
def review_queues(run: Run, now: int) -> None:
    """Let go of those who are out of time, or who wait at a closed place while they could do better."""
    for place in range(len(run.stations)):
        station = run.stations[place]
        if station.head != NOBODY and (station.review_s <= now or station.open == 0):
            who = station.head
            station.head = station.last_called = NOBODY
            station.queued, station.review_s = 0, NEVER
            while who != NOBODY:
                behind = run.links[who]
                if _stays(run, station, run.agents[who], now):
                    _enqueue(run, station, who, now)
                else:
                    book(run, run.finishes, who, now)
                who = behind
            serve_queue(run, station, now)


@step
def _stays(run: Run, station: Record, agent: Record, now: int) -> bool:
    if now >= _give_up_s(run, station, agent):
        return False
    if station.open == 0 and station.kind == QUEUE:
        return run.stations[best_place(run, agent)].open == 0
    return station.open > 0 or not _is_amenity(station)


@step
def is_process(station: Record) -> bool:
    return station.kind < SHOP


@step
def _is_amenity(station: Record) -> bool:
    return SHOP <= station.kind <= TOILET


@step
def _give_up_s(run: Run, station: Record, agent: Record) -> int:
    return free_until_s(run, agent) if _is_amenity(station) else run.plan.flights[agent.flight].closes_s


@step
def _places_needed(station: Record, agent: Record) -> int:
    """A party shares one server. At an amenity it takes a place each, or all that there are."""
    return max(1, min(agent.size, station.open)) if _is_amenity(station) else 1


@step
def _has_room(station: Record, agent: Record) -> bool:
    return station.busy + _places_needed(station, agent) <= station.open


@step
def _enqueue(run: Run, station: Record, who: int, now: int) -> None:
    """At the back or, if its gate is about to close, behind any others who were called forward."""
    review_s = _give_up_s(run, station, run.agents[who])
    call_s = review_s - run.site.call_forward_s * (station.kind == QUEUE)
    is_called = now >= call_s and station.kind == QUEUE
    ahead = NOBODY if station.head == NOBODY else station.last_called if is_called else station.tail
    if ahead == NOBODY:
        run.links[who], station.head = station.head, who
    else:
        run.links[who], run.links[ahead] = run.links[ahead], who
    if run.links[who] == NOBODY:
        station.tail = who
    if is_called:
        station.last_called = who
    station.queued += run.agents[who].size
    station.review_s = min(station.review_s, review_s if is_called else call_s)


@step
def _estimate_delay(station: Record) -> None:
    station.delay_s = station.queued * station.service_s / station.open if station.open else CLOSED_S


@step
def _start(run: Run, station: Record, who: int, now: int) -> None:
    agent = run.agents[who]
    agent.holds = _places_needed(station, agent)
    station.busy += agent.holds
    mean_s = station.service_s
    if station.is_fitted:
        mean_s *= _fitted_slowing(run, station, agent, now)
        agent.held_s = _fixed_delay_s(run, agent)
    ends_s = now + _draw_service_s(run, station, agent, mean_s)
    if _is_amenity(station):
        ends_s = min(ends_s, free_until_s(run, agent))
    elif station.kind == BELT:
        ends_s = max(agent.bags_s, now)
        station.queued += agent.size
        count_wait(run, agent, ends_s)
    elif station.kind == QUEUE:
        count_wait(run, agent, now + agent.held_s)
    book(run, run.finishes, who, max(ends_s, now + 1))
    if is_logged(run, who):
        logged(run, who).started_s = now


@step
def _fitted_slowing(run: Run, station: Record, agent: Record, now: int) -> float:
    """Some classes take longer, and servers work faster the longer that people have queued."""
    waited_min = (now - agent.joined_s) / 60
    speed = 1 + 2 * station.speed_up * waited_min / (waited_min + SPEED_UP_WAIT_MIN)
    return run.site.class_factors[agent.place, agent.kind].service / speed


@step
def _fixed_delay_s(run: Run, agent: Record) -> int:
    fixed_s = run.plan.conditions[agent.joined_s // 60, agent.place].fixed_s
    return min(int(fixed_s * run.site.class_factors[agent.place, agent.kind].delay + 0.5), _LONGEST_HOLD_S)


@step
def _draw_service_s(run: Run, station: Record, agent: Record, mean_s: float) -> int:
    """Members who have no place of their own take turns. Rounding by chance keeps the mean."""
    shape, bits = run.site.service_shapes[station.shape], random_bits(agent)
    services, done = pick(shape, fraction(bits, 0)), agent.holds
    while done < agent.size:
        services += pick(shape, fraction(random_bits(agent), 0))
        done += agent.holds
    return int(services * mean_s + fraction(bits, 1))
