"""Where a party goes next: the policy table picks the activity, and walking and queueing pick the place."""

import numpy as np

from wayworks.common.compiled import Record, step
from wayworks.common.streams import fraction, random_bits
from wayworks.terminal.behaviour.states import AIRSIDE, state_number
from wayworks.terminal.engine.policy_state import policy_row
from wayworks.terminal.engine.records import (
    CLOSED_S,
    NEVER,
    PATIENCE_S,
    SHORTLIST,
    TASTE_S,
    Run,
    free_until_s,
)
from wayworks.terminal.engine.training import choose_action
from wayworks.terminal.layout.kinds import BELT, GATE, REST, SHOP


@step
def choose(run: Run, who: int, now: int) -> tuple[int, int, int]:
    """The policy's row, the action and the place. The row is -1 where there is no choice."""
    agent = run.agents[who]
    flight = run.plan.flights[agent.flight]
    onward = int(flight.gate) if agent.stage == AIRSIDE else best_place(run, agent)
    if now >= free_until_s(run, agent) or agent.joined_s != NEVER or onward == run.site.nowhere:
        return -1, int(run.stations[onward].kind), onward
    row = policy_row(run, agent, _observe(run, agent, onward, flight.departs_s - now), now)
    action = choose_action(run, run.training, who, row, now)
    place = onward if action < SHOP else _best_amenity(run, agent, action)
    if place == run.site.nowhere and agent.stage == AIRSIDE:
        place = _best_amenity(run, agent, REST)
    return row, action, onward if place == run.site.nowhere else place


@step
def _observe(run: Run, agent: Record, onward: int, left_s: int) -> int:
    here = run.stations[agent.place]
    process_s = 0.0 if agent.stage == AIRSIDE else run.stations[onward].delay_s
    food_s, toilet_s = run.stations[here.nearest_food].delay_s, run.stations[here.nearest_toilet].delay_s
    return state_number(agent.stage, left_s, here.nearest_kind, process_s, food_s, toilet_s)


@step
def best_place(run: Run, agent: Record) -> int:
    """The place of its step that gets a party on soonest. It goes to another airline's only if it must."""
    site, flight, step = run.site, run.plan.flights[agent.flight], run.site.steps[agent.step]
    best, least_s = site.nowhere, np.inf
    for place in range(step.first, step.last):
        station = run.stations[place]
        metres = (
            site.metres[agent.place, place]
            + site.onward_m[agent.kind, step.onward_row + place, flight.target]
        )
        cost_s = metres * agent.pace_s_m + station.delay_s + TASTE_S * fraction(random_bits(agent), 0)
        cost_s -= TASTE_S * station.fast_track  # those who have fast track use it, other things being equal
        if agent.checkpoint:
            cost_s -= station.loyalty_s * (agent.checkpoint == station.checkpoint)
        is_own = place == agent.belt if station.kind == BELT else run.plan.serves[flight.airline, place]
        cost_s += 2 * CLOSED_S * (not is_own)
        if (agent.fast_track >= station.fast_track) & (cost_s < least_s):
            best, least_s = int(place), cost_s
    return best


@step
def _best_amenity(run: Run, agent: Record, kind: int) -> int:
    """The amenity with the least detour and wait, or nowhere if all nearby are closed or overrun."""
    step, tastes = run.site.steps[agent.step], random_bits(agent)
    destination = step.destination + (step.kind == GATE) * run.plan.flights[agent.flight].pier
    best, least_s = run.site.nowhere, np.inf
    for rank in range(SHORTLIST):
        choice = run.site.shortlists[agent.place, destination, kind - SHOP, rank]
        delay_s = run.stations[choice.place].delay_s
        cost_s = choice.detour_m * agent.pace_s_m + delay_s + TASTE_S * fraction(tastes, rank)
        cost_s -= run.stations[choice.place].appeal_s
        if (delay_s <= PATIENCE_S) & (cost_s < least_s):
            best, least_s = int(choice.place), cost_s
    return best
