"""What a party brings to a choice: its group, its memory, and what the others are doing."""

from wayworks.common.compiled import Record, step
from wayworks.common.streams import first_above, fraction, random_bits
from wayworks.terminal.behaviour.states import (
    ACTIONS,
    ATE,
    RELIEVED,
    SHOPPED,
    STATES,
    field_number,
    profile_number,
)
from wayworks.terminal.engine.records import Run, Training
from wayworks.terminal.layout.kinds import BELT, FOOD, QUEUE, REST, SHOP, TOILET


@step
def join_group(run: Run, training: Training | None, who: int, enters_s: int) -> None:
    """A new party takes the group of one that was like it on entering."""
    agent = run.agents[who]
    agent.group = agent.memory = agent.doing = 0
    if training is not None:
        agent.group = training.groups[who]
    elif run.site.policy.groups.shape[1] > 1:
        profile = profile_number(agent.stage, run.plan.flights[agent.flight].departs_s - enters_s)
        agent.group = first_above(run.site.policy.groups[profile], fraction(random_bits(agent), 0))


@step
def policy_row(run: Run, agent: Record, state: int, now: int) -> int:
    """The row of the policy table, whose axes are as in `Behaviour`."""
    policy = run.site.policy
    if len(policy.thresholds) == STATES:
        return state
    row = agent.group * policy.parts_of_day + run.plan.hours[now // 60] * policy.parts_of_day // 24
    row = (row * policy.memories + agent.memory) * policy.fields
    if policy.fields > 1:
        crowd = run.crowds[_crowd(run, agent)]
        present = max(crowd[0], 1)
        row += field_number((crowd[1 + QUEUE] + crowd[1 + BELT]) / present, crowd[1 + REST] / present)
    return row * STATES + state


@step
def draw_action(run: Run, agent: Record, row: int) -> int:
    luck = fraction(random_bits(agent), 0)
    action = 0
    for below in range(ACTIONS - 1):
        action += luck > run.site.policy.thresholds[row, below]
    return action


@step
def note_action(run: Run, agent: Record, kind: int) -> None:
    """A party sets off for a kind of place. Any but an activity's takes it out of the mean field."""
    if run.site.policy.memories > 1:
        agent.memory |= ATE * (kind == FOOD) + SHOPPED * (kind == SHOP) + RELIEVED * (kind == TOILET)
        agent.memory &= 255 - RELIEVED * ((kind == FOOD) | (kind == REST))
    if run.site.policy.fields > 1:
        crowd = run.crowds[_crowd(run, agent)]
        if agent.doing:
            crowd[0] -= agent.size
            crowd[agent.doing] -= agent.size
        agent.doing = 1 + kind if kind < ACTIONS else 0
        if agent.doing:
            crowd[0] += agent.size
            crowd[agent.doing] += agent.size


@step
def _crowd(run: Run, agent: Record) -> int:
    return 0 if run.site.policy.one_crowd else agent.group + 0
