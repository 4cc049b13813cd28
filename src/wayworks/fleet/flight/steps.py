"""One time step: everyone broadcasts, each follower listens and commands, and the model moves them."""

from math import cos, inf, log, pi, sin, sqrt

import numpy as np

from wayworks.common.compiled import kernel, step
from wayworks.common.streams import first_above, random_bits_at
from wayworks.fleet.flight.records import LOSING, SENSING, SWITCHING, Fleet, Run
from wayworks.fleet.flight.sweep import least_separation, list_rules, sort_vehicles
from wayworks.fleet.onboard.barrier import FAILED, FREE, keep_apart
from wayworks.fleet.onboard.law import clip, coast, feed_forward, listen, steer


@kernel
def advance(fleet: Fleet, run: Run, first: int, end: int, by_model: bool) -> int:
    """Fly these steps, and return how many are done: fewer if the errors run away.

    Unless `by_model`, the caller moves the vehicles.
    """
    for now in range(first, end):
        if not _measure(fleet, run, now):
            return now
        for agent in range(len(run.states)):
            _broadcast(fleet, run, agent, now)
        for rank, agent in enumerate(run.order):
            if agent:
                _command(fleet, run, rank, now)
        if now + 1 < len(run.modes):
            run.modes[now + 1] = first_above(fleet.cumulative[run.modes[now]], _uniform(run, SWITCHING))
            _copy(fleet.leader[now + 1, 0], run.states[0])
            for agent in range(1, len(run.states) if by_model else 0):
                _move(fleet, run.states[agent], run.commands[agent], now, run.spare[0])
    return end


@step
def _uniform(run: Run, stream: int) -> float:
    return ((random_bits_at(run.streams, stream) >> np.uint64(12)) + 0.5) / 2.0**52


@step
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(min(len(source), len(target))):
        target[i] = source[i]


@step
def _measure(fleet: Fleet, run: Run, now: int) -> bool:
    law, tally, error = fleet.laws[0], run.tallies[0], run.spare[0]
    for agent in range(1, len(run.states)):
        squared = 0.0
        for i in range(law.states):
            error[i] = run.states[agent, i] - fleet.offsets[agent, i] - run.states[0, i]
            if not abs(error[i]) < fleet.setups[0].runaway:
                return False
            run.sums[0, agent, i] += error[i]
            run.sums[1, agent, i] += error[i] ** 2
            run.worst[now, 1] = max(run.worst[now, 1], abs(error[i]))
            tally.cost += law.step_s * fleet.by_state[3, i] * error[i] ** 2
        for axis in range(law.axes):
            squared += error[law.positions[axis]] ** 2
        run.worst[now, 0] = max(run.worst[now, 0], sqrt(squared))
    sort_vehicles(fleet, run)
    tally.least_separation = least_separation(fleet, run, tally.least_separation)
    return True


@step
def _broadcast(fleet: Fleet, run: Run, agent: int, now: int) -> None:
    """Under `event`, the last message stands until the state has drifted from it."""
    setup, memory, size, drift = fleet.setups[0], run.memories[agent], fleet.laws[0].states, 0.0
    last = run.broadcasts[(now - 1) % len(run.broadcasts), agent]
    sent = run.broadcasts[now % len(run.broadcasts), agent]
    for i in range(size):
        run.sensed[agent, i] = run.states[agent, i]
        if agent and fleet.by_state[2, i]:
            radius = sqrt(-2 * log(_uniform(run, SENSING)))
            angle = 2 * pi * _uniform(run, SENSING)
            run.sensed[agent, i] += fleet.by_state[2, i] * radius * cos(angle)
        memory[i] = run.sensed[agent, i] - fleet.offsets[agent, i]
        drift += (memory[i] - last[i]) ** 2
        if agent == 0 or now == 0:
            memory[size + i], memory[2 * size + i] = memory[i], fleet.leader[now, 1, i] * (agent == 0)
    has_news = last[-2] == inf and memory[-1] < inf
    may_drift = setup.event_threshold * run.disagreement[agent] + setup.event_floor
    if now and setup.event_threshold >= 0 and not has_news and sqrt(drift) <= may_drift:
        _copy(last, sent)
    else:
        _copy(memory, sent)
        sent[-1] = now + 1


@step
def _receive(fleet: Fleet, run: Run, agent: int, now: int) -> int:
    """Fill the inbox with the new messages that get through, and count them."""
    setup, tally, mode, count = fleet.setups[0], run.tallies[0], run.modes[now], 0
    if now < setup.delay_steps:
        return 0
    for link in range(fleet.first_link[mode, agent], fleet.first_link[mode, agent + 1]):
        message = run.broadcasts[(now - setup.delay_steps) % len(run.broadcasts), fleet.senders[link]]
        held = run.held[fleet.pairs[link]]
        tally.offered += 1
        if message[-1] != held[-1]:
            tally.sent += 1
            if setup.loss == 0 or _uniform(run, LOSING) >= setup.loss:
                _copy(message, run.inbox[count])
                _copy(message, held)
                held[-1], count = message[-1], count + 1
    return count


@step
def _pull_together(fleet: Fleet, run: Run, agent: int, now: int) -> None:
    """The paper's law, on the last state heard from each neighbour."""
    mode, own, gap, squared = run.modes[now], run.broadcasts[now % len(run.broadcasts), agent], 0.0, 0.0
    for i in range(fleet.laws[0].states):
        gap = 0.0
        for link in range(fleet.first_link[mode, agent], fleet.first_link[mode, agent + 1]):
            held = run.held[fleet.pairs[link]]
            gap += fleet.weights[link] * (own[i] - held[i]) * (held[-1] > 0)
        squared += gap**2
        for j in range(fleet.laws[0].inputs):
            run.commands[agent, j] -= fleet.gains[mode, j, i] * gap
    run.disagreement[agent] = sqrt(squared)


@step
def _command(fleet: Fleet, run: Run, rank: int, now: int) -> None:
    law, tally, agent = fleet.laws[0], run.tallies[0], run.order[rank]
    memory, command = run.memories[agent], run.commands[agent]
    listen(law, memory, run.inbox[: _receive(fleet, run, agent, now)])
    feed_forward(law, memory, fleet.offsets[agent], command)
    _copy(command, run.spare[0])
    if fleet.setups[0].by_laplacian:
        _pull_together(fleet, run, agent, now)
    else:
        steer(law, memory, command)
    tally.saturated += clip(law, command)
    if law.sensing_m > 0:
        status = keep_apart(
            law, memory, run.spare[0], run.rules[: list_rules(fleet, run, rank)], command, run.spare[1]
        )
        tally.filtered += status != FREE
        tally.unsafe += status == FAILED
    for j in range(law.inputs):
        tally.effort += law.step_s * command[j] ** 2
        tally.cost += law.step_s * fleet.input_weights[j] * command[j] ** 2
        tally.peak_input = max(tally.peak_input, abs(command[j]))
    if len(run.log):
        row = run.log[now, agent]
        _copy(run.states[agent], row)
        _copy(command, row[law.states :])
        _copy(memory, row[law.states + law.inputs :])
    coast(law, memory, law.step_s)


@step
def _move(fleet: Fleet, state: np.ndarray, command: np.ndarray, now: int, rate: np.ndarray) -> None:
    law, setup = fleet.laws[0], fleet.setups[0]
    phase = setup.disturbance_rad_s * now * law.step_s
    for i in range(law.states):
        rate[i] = setup.sine * sin(state[i]) if setup.sine else 0.0
        if fleet.by_state[0, i] or fleet.by_state[1, i]:
            rate[i] += fleet.by_state[0, i] * sin(phase) + fleet.by_state[1, i] * cos(phase)
        for other in range(law.states):
            rate[i] += fleet.a[i, other] * state[other]
        for j in range(law.inputs):
            rate[i] += fleet.b[i, j] * command[j]
    for i in range(law.states):
        state[i] += law.step_s * rate[i]
