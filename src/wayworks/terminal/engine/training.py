"""Semi-Markov Q-learning while a run goes on (Li and Gao, 2023, algorithm 2)."""

import math

import numpy as np

from wayworks.common.compiled import step
from wayworks.common.streams import fraction, random_bits
from wayworks.terminal.behaviour.states import ACTIONS, AIRSIDE, STATES
from wayworks.terminal.engine.policy_state import draw_action
from wayworks.terminal.engine.records import NOBODY, Run, Training
from wayworks.terminal.layout.kinds import GATE, SHOP

LEARNING_RATE = 0.3
DISCOUNT = 0.5  # for each decision, or for each `_DISCOUNT_S` that passes

_DISCOUNT_S = 600
_LEAST_SHARING_RATE = 0.001
_PROBES = 12


@step
def choose_action(run: Run, training: Training | None, who: int, row: int, now: int) -> int:
    """Numba drops the branch for a `training` of None, here and below, so forecasts pay nothing for it."""
    if training is None:
        return draw_action(run, run.agents[who], row)
    return _explore(run, training, who, row, now)


@step
def _explore(run: Run, training: Training, who: int, row: int, now: int) -> int:
    """Learn from the party's last choice, now that its outcome is known, and make the next one."""
    agent = run.agents[who]
    key = row % (run.site.policy.fields * STATES)
    values = (
        training.shared[agent.group, key]
        if len(training.shared)
        else training.own[who, _own_slot(training, who, key)]
    )
    bits = random_bits(agent)
    best = _best_action(values, agent.stage, fraction(bits, 0))
    learn(training, who, values[best], now)
    action = _nth_action(agent.stage, fraction(bits, 2)) if fraction(bits, 1) < training.exploration else best
    pending = training.pending[who]
    pending.key, pending.action, pending.time_s, pending.reward, pending.metres = key, action, now, 0, -1
    return action


@step
def set_off(run: Run, training: Training | None, who: int, place: int, now: int) -> None:
    """Note the walk that a choice leads to. Going to the gate, or out, ends the episode."""
    if training is None:
        return
    pending = training.pending[who]
    if run.stations[place].kind >= GATE:
        learn(training, who, 0.0, now)
    elif pending.time_s == now:
        pending.metres = run.site.metres[run.agents[who].place, place]


@step
def reward_arrival(run: Run, training: Training | None, who: int, now: int) -> None:
    """1 if the zone is no fuller than was observed, less a little for the queue and for the walk."""
    if training is None:
        return
    pending, station = training.pending[who], run.stations[run.agents[who].place]
    if pending.metres >= 0:
        observed = training.observed[run.plan.slots[now // 60], station.zone]
        pending.reward = 0.5 if math.isnan(observed) else 1.0 * (run.zones[station.zone].crowd <= observed)
        if training.intrinsic_reward:
            pending.reward -= 0.1 * min(station.queued / 20, 1.0) + 0.1 * min(pending.metres / 300, 1.0)
        pending.metres = -1


@step
def learn(training: Training, who: int, next_value: float, now: int) -> None:
    """Update the party's own value, and move its group's towards that.

    The paper adds own values up, which diverges, so the group's is their running mean.
    """
    pending = training.pending[who]
    if pending.key == NOBODY:
        return
    discount = (
        DISCOUNT ** ((now - pending.time_s) / _DISCOUNT_S) if training.discount_by_duration else DISCOUNT
    )
    own = training.own[who, _own_slot(training, who, pending.key)]
    own[pending.action] += LEARNING_RATE * (pending.reward + discount * next_value - own[pending.action])
    if len(training.shared):
        cell = training.groups[who], pending.key, pending.action
        training.updates[cell] += 1
        rate = max(1 / training.updates[cell], _LEAST_SHARING_RATE)
        training.shared[cell] += rate * (own[pending.action] - training.shared[cell])
    pending.key = NOBODY


@step
def _own_slot(training: Training, who: int, key: int) -> int:
    """Where a party keeps a key's row, which starts as its group's. In a full table it replaces one."""
    keys, slot = training.keys[who], 0
    for probe in range(_PROBES):
        slot = (((key * 40503) >> 6) + probe) & (len(keys) - 1)
        if keys[slot] == key or keys[slot] == NOBODY:
            break
    if keys[slot] != key:
        keys[slot] = key
        for action in range(ACTIONS):
            start = training.shared[training.groups[who], key, action] if len(training.shared) else 0.0
            training.own[who, slot, action] = start
    return slot


@step
def _best_action(values: np.ndarray, stage: int, luck: float) -> int:
    """Ties go to the action that comes first after a random one."""
    best = first = _nth_action(stage, luck)
    for turn in range(1, ACTIONS):
        action = (first + turn) % ACTIONS
        if (action >= SHOP or action == stage) and values[action] > values[best]:
            best = action
    return best


@step
def _nth_action(stage: int, luck: float) -> int:
    """Any that is allowed: the four amenities and, landside, the stage's own process."""
    action = SHOP + int(luck * (ACTIONS - SHOP + (stage != AIRSIDE)))
    return action if action < ACTIONS else stage + 0
