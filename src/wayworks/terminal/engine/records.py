"""The engine's data. Its clock counts whole seconds, and its agents are travelling parties."""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Record, Records, step

NOBODY = -1  # ends a linked list of agents
NEVER = 2**31 - 1
CLOSED_S = 1e6  # the expected wait at a closed place
SHORTLIST = 4  # the amenities of one kind that a party weighs up
TASTE_S = 60.0  # a party likes each place up to this much more or less, at random
PATIENCE_S = 600.0  # nobody sets out for an amenity with a longer expected wait
LOYALTY_S = CLOSED_S / 2  # a party that is bound for one checkpoint uses another only if its own is closed
DIVERSION_S = 900.0  # or, while a scenario has closed some lanes of its own, to save this long
CENSUS_S = 30  # people and queues are counted this often
JOURNEY_MIN = 600  # longer journeys count as this long in percentiles
WAIT_BINS = 128  # bin k holds the waits from k**2 to (k + 1)**2 seconds


def _record(**fields: str) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


AGENT = _record(
    stream="u8",
    flight="u4",
    joined_s="i4",  # when it first queued for its present process, or NEVER
    entered_s="i4",
    bags_s="i4",  # this and the next four are as in `PARTY`
    belt="u2",
    steps="u2",
    journey="u1",
    kind="u1",
    step="u2",  # its row of `Site.steps`
    pace_s_m="f4",
    place="u2",  # where it is, or is walking to
    checkpoint="u2",  # as in `PARTY`
    group="u2",
    held_s="u2",  # the fixed delay that it spends here, once served
    size="u1",
    memory="u1",
    doing="u1",  # its latest action, counted from 1, while the mean field counts it
    stage="u1",  # that of its step
    holds="u1",  # how many of the place's servers or seats it takes up
    fast_track="?",
    transfers="?",  # from a flight of the schedule
)
STEP = _record(
    fail_share="f4",
    margin_s="i4",  # from this long before departure, nobody stops on the way to it
    onward_row="i4",  # add a place, for its row of `Site.onward_m`
    first="i4",  # its places are from this one up to the last
    last="i4",
    next="i4",  # these two are rows
    on_fail="i4",
    bit="u2",  # a party takes it if its `steps` have this bit, and always if there is none
    destination="i4",  # for `Site.shortlists`. At the gate, add the flight's pier.
    kind="u1",  # QUEUE for a process; at the journey's end, GATE or ENTRANCE
    stage="u1",  # as a behaviour knows it
)
ZONE = _record(
    floor_m2="f4",
    slowing="f4",  # a walk takes this many times as long as on an empty floor
    present="i4",  # people at the latest census
    crowd="i4",  # the same, with queues that spill counted where they stand
)
STATION = _record(
    wait_limit_s="f4",
    service_s="f4",
    delay_s="f4",  # the wait that a newcomer expects
    appeal_s="f4",  # people would walk this much further to get here
    speed_up="f4",  # as in `Fitted`
    loyalty_s="f4",  # those who are bound for it would wait this much longer here
    open="i4",
    busy="i4",
    queued="i4",  # people
    head="i4",
    tail="i4",
    last_called="i4",  # the last of those at the front who were called forward
    review_s="i4",  # nobody in the queue gives up, or is called forward, before this
    zone="u2",
    zone_before="u2",  # where its queue spills to
    shape="u2",  # its row of `Site.service_shapes`
    checkpoint="u2",  # for security, its number from 1
    nearest_food="u2",
    nearest_toilet="u2",
    nearest_kind="u1",
    kind="u1",
    fast_track="?",
    is_fitted="?",
    walk_through="?",  # an entrance with no check and no closing time
)
FLIGHT = _record(  # an arrival "departs" when its passengers stop lingering, and "closes" on any still there
    departs_s="i4",  # as scheduled, which is what passengers plan by
    closes_s="i4",  # with any delay
    boarding_s="i4",  # how long boarding takes; it ends as the gate closes
    planned_closes_s="i4",  # these two are the same before any scenario
    planned_boarding_s="i4",
    gate="u2",
    pier="u2",  # the gate's zone, numbered among those that have gates
    target="u2",  # as in `Steps`
    airline="u2",  # its row of `Plan.serves` and `Plan.entrances`
    of_the_day="?",  # whether its journeys are measured
)
CHOICE = _record(place="u2", detour_m="u2")
CROSSING = _record(door="u2", zone="u2", left_m="f4")  # see `Walks`
ROSTER_CHANGE = _record(time_s="i4", place="i4", open="i4")
CONDITION = _record(service_s="f4", loyalty_s="f4", fixed_s="f4")  # as in `STATION`, and the fixed delay
CLASS_FACTOR = _record(service="f4", delay="f4")  # the first is for someone who has not queued
TALLY = _record(waited_s="i8", arrived="i4", served="i4", over_limit="i4", queue_census="i4")
BOARDING = _record(passengers="i4", boarded="i4", missed="i4", connecting="i4", missed_connections="i4")
JOURNEY = _record(total_s="i8", passengers="i4", missed="i4")
DECISION = _record(
    party="i4",
    time_s="i4",
    row="i4",  # of the policy table, or -1 where the clock left no choice
    action="i4",
    place="i4",
    arrived_s="i4",  # these three are -1 for what never happened
    started_s="i4",
    left_s="i4",
)
PENDING = _record(
    key="i4", action="i4", time_s="i4", reward="f4", metres="f4"
)  # a choice not yet learned from


class Policy(NamedTuple):
    """A `Behaviour`, with its probabilities and shares added up along their last axis."""

    thresholds: np.ndarray  # [row, action]
    groups: np.ndarray  # [profile, group]
    parts_of_day: int
    memories: int
    fields: int
    one_crowd: bool


class Site(NamedTuple):
    """What no run changes. The processes' places come first."""

    metres: np.ndarray  # [from place, to place]
    shortlists: Records  # CHOICE [place, destination, kind of amenity, SHORTLIST]
    crossings: Records  # [to place, from place or door]: the next door on the way
    steps: Records
    first_steps: np.ndarray  # [journey]: its row
    onward_m: np.ndarray  # as in `Steps`
    transfer_gates: np.ndarray  # [pier]: a table of the gates where connecting passengers land
    service_shapes: np.ndarray  # tables of quantiles, each with a mean of 1
    class_factors: Records  # [process, class]
    policy: Policy
    processes: int  # how many places they have
    nowhere: int  # a place that is always closed
    call_forward_s: int
    crowding: bool


class Plan(NamedTuple):
    """What one day fixes for all its runs."""

    flights: Records
    serves: np.ndarray  # [airline, place]
    entrances: np.ndarray  # [airline]: a table of quantiles
    roster: Records  # in order of time, and ending with one that never comes
    slots: np.ndarray  # [minute]: its interval of the day, or a spare last one
    hours: np.ndarray  # [minute]: on the wall clock
    conditions: Records  # [minute, process]
    as_of_s: int  # what happens before this is past


class Measures(NamedTuple):
    """What a run records."""

    tallies: Records  # [interval, process]
    waits: np.ndarray  # [interval, process, bin]
    moves: np.ndarray  # [census, zone]: people in, less people out
    census: np.ndarray  # [interval, zone]: people, added up over its censuses
    boardings: Records  # [flight]
    journeys: Records
    journey_times: np.ndarray  # [journey, minutes]


class Log(NamedTuple):
    """Decisions, if asked for: `latest` is empty otherwise."""

    decisions: Records
    latest: np.ndarray  # [agent]: its row of `decisions`; the extra last entry counts the rows


class Training(NamedTuple):
    """Q-learning's tables, which a run changes.

    A key is a mean field and a state. Each agent's own table holds only the keys that it has met.
    """

    pending: Records  # [agent]
    groups: np.ndarray  # [agent]
    keys: np.ndarray  # [agent, slot], or NOBODY
    own: np.ndarray  # [agent, slot, action]
    shared: np.ndarray = np.zeros((0, 0, 0), np.float32)  # [group, key, action]; empty if nothing is shared
    updates: np.ndarray = np.zeros((0, 0, 0), np.float32)  # of each shared value so far
    observed: np.ndarray = np.zeros((0, 0))  # [interval, zone]: people, or NaN
    exploration: float = 0.0
    intrinsic_reward: bool = False
    discount_by_duration: bool = False


class Run(NamedTuple):
    """Everything that the steps share."""

    site: Site
    plan: Plan
    agents: Records
    stations: Records
    zones: Records
    links: Records  # [agent]: the next in its queue, or in its second of a calendar
    arrivals: np.ndarray  # [second]: the first agent that reaches a place then
    finishes: np.ndarray  # [second]: the first agent that is done with a place then
    measures: Measures
    log: Log
    crowds: np.ndarray  # [group, 1 + action]: people doing it; the first column holds them all
    training: Training | None


@step
def book(run: Run, calendar: np.ndarray, who: int, time_s: int) -> None:
    """Put an agent in a calendar. Every gate has closed by the last second, so later times go there."""
    second = min(time_s, len(calendar) - 1)
    run.links[who], calendar[second] = calendar[second], who


@step
def take(run: Run, calendar: np.ndarray, now: int) -> int:
    """Remove one of the agents that are booked for this second."""
    who = calendar[now]
    calendar[now] = run.links[who]
    return who


@step
def free_until_s(run: Run, agent: Record) -> int:
    """When a party must get on with its next step, or go to its gate."""
    return run.plan.flights[agent.flight].departs_s - run.site.steps[agent.step].margin_s
