"""One time step: everyone broadcasts, each follower listens and commands, and the model moves them."""

from math import cos, exp, inf, log, sin, sqrt

import numpy as np

from wayworks.common.compiled import Record, kernel, step
from wayworks.common.streams import first_above, random_bits_at
from wayworks.fleet.flight.measuring import measure
from wayworks.fleet.flight.records import LOSING, SENSING, SWITCHING, Fleet, Run
from wayworks.fleet.flight.sweep import add_vehicle_rules
from wayworks.fleet.onboard.barrier import FAILED, FREE
from wayworks.fleet.onboard.cycle import finish, prepare, start_rules
from wayworks.fleet.onboard.law import steer

_SILENCE_S = 2.0  # after which the paper's law takes the leader to have stopped


@kernel
def advance(fleet: Fleet, run: Run, first: int, end: int, by_model: bool) -> int:
    """Fly these steps, and return how many are done: fewer if the errors run away.

    Unless `by_model`, the caller moves the vehicles.
    """
    for now in range(first, end):
        if not measure(fleet, run, now):
            return now
        _sense(fleet, run)
        for agent in range(len(run.states)):
            _broadcast(fleet, run, agent, now)
        for rank, agent in enumerate(run.order):
            if agent:
                _command(fleet, run, rank, now)
        if now + 1 < len(run.modes):
            run.modes[now + 1] = first_above(fleet.cumulative[run.modes[now]], _uniform(run, SWITCHING))
            _copy(fleet.leader[now + 1, 0], run.states[0])
            for agent in range(1, len(run.states) if by_model else 0):
                _move(fleet, run, agent, now)
    return end


@step
def _uniform(run: Run, stream: int) -> float:
    return float(np.int64(random_bits_at(run.streams, stream) >> np.uint64(12)) + 0.5) / 2.0**52


@step
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(min(len(source), len(target))):
        target[i] = source[i]


@step
def _sense(fleet: Fleet, run: Run) -> None:
    """Add the sensors' noise. Marsaglia's polar method draws it two numbers at a time."""
    spare = 0.0
    for agent in range(len(run.states)):
        for i in range(fleet.laws[0].states):
            run.sensed[agent, i] = run.states[agent, i]
            if agent and fleet.by_state[2, i]:
                noise, spare = (spare, 0.0) if spare else _two_normals(run)
                run.sensed[agent, i] += fleet.by_state[2, i] * noise


@step
def _two_normals(run: Run) -> tuple[float, float]:
    x = y = 1.0
    while x * x + y * y >= 1:
        x, y = 2 * _uniform(run, SENSING) - 1, 2 * _uniform(run, SENSING) - 1
    scale = sqrt(-2 * log(x * x + y * y) / (x * x + y * y))
    return x * scale, y * scale


@step
def _sent_at(run: Run, now: int) -> int:
    """The row of the broadcasts, whose count is a power of two so that this takes no division."""
    return now & (len(run.broadcasts) - 1)


@step
def _broadcast(fleet: Fleet, run: Run, agent: int, now: int) -> None:
    """Under `event`, the last message stands until the state has drifted from it."""
    setup, memory, size, drift = fleet.setups[0], run.memories[agent], fleet.laws[0].states, 0.0
    last = run.broadcasts[_sent_at(run, now - 1), agent]
    sent = run.broadcasts[_sent_at(run, now), agent]
    for i in range(size):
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
    arriving = run.broadcasts[_sent_at(run, now - setup.delay_steps)]
    for link in range(fleet.first_link[mode, agent], fleet.first_link[mode, agent + 1]):
        message, held = arriving[fleet.senders[link]], run.held[fleet.pairs[link]]
        if setup.period_steps > 1 and (now + run.phases[fleet.senders[link]]) % setup.period_steps:
            continue
        tally.offered += 1
        if message[-1] != held[-1]:
            tally.sent += 1
            if setup.loss == 0 or not _is_lost(fleet, run, fleet.pairs[link], now):
                _copy(message, run.inbox[count])
                _copy(message, held)
                held[-1], count = message[-1], count + 1
    return count


@step
def _is_lost(fleet: Fleet, run: Run, pair: int, now: int) -> bool:
    """Gilbert's model: each link is in or out, as a Markov chain that is out for the share `loss`."""
    setup, outage, chance = fleet.setups[0], run.outages[pair], fleet.setups[0].loss
    if setup.burst_s and outage[1]:
        since_s = (now + 1 - outage[1]) * fleet.laws[0].step_s
        chance += (outage[0] - setup.loss) * exp(-since_s / (setup.burst_s * (1 - setup.loss)))
    outage[0], outage[1] = _uniform(run, LOSING) < chance, now + 1
    return outage[0] > 0


@step
def _pull_together(fleet: Fleet, run: Run, agent: int, now: int) -> None:
    """The paper's law, on the last state heard from each neighbour."""
    mode, own, gap, squared = run.modes[now], run.broadcasts[_sent_at(run, now), agent], 0.0, 0.0
    for i in range(fleet.laws[0].states):
        gap = 0.0
        for link in range(fleet.first_link[mode, agent], fleet.first_link[mode, agent + 1]):
            held = run.held[fleet.pairs[link]]
            gap += fleet.weights[link] * (own[i] - held[i]) * (held[-1] > 0)
        squared += gap**2
        for j in range(fleet.laws[0].inputs):
            run.commands[agent, j] -= fleet.gains[mode, j, i] * gap
    run.disagreement[agent] = sqrt(squared)
    if run.memories[agent, -2] > max(_SILENCE_S, 20 * fleet.laws[0].step_s):
        run.memories[agent, 2 * fleet.laws[0].states : -2].fill(0)


@step
def _command(fleet: Fleet, run: Run, rank: int, now: int) -> None:
    law, tally, agent = fleet.laws[0], run.tallies[0], run.order[rank]
    own, memory, state, command = run.owns[agent], run.memories[agent], run.sensed[agent], run.commands[agent]
    messages = run.inbox[: _receive(fleet, run, agent, now)]
    tracked = own.reference[: len(memory)] if law.headway_s else memory
    prepare(law, own, memory, tracked, state, fleet.offsets[agent], messages, command)
    count = start_rules(law, own, tracked, state, command, run.rules)
    if fleet.setups[0].by_laplacian:
        _pull_together(fleet, run, agent, now)
    else:
        steer(law, tracked, command)
    if law.sensing_m > 0:
        count = add_vehicle_rules(fleet, run, rank, count)
    if len(run.log):
        _copy(run.states[agent], run.log[now, agent])
        _copy(memory, run.log[now, agent, law.states + law.inputs :])
    _copy(own.response, run.applied[agent])
    status, is_saturated = finish(law, own, memory, run.rules, count, command, run.work)
    tally.saturated += is_saturated
    tally.filtered += status != FREE
    tally.unsafe += status == FAILED
    tally.lost += memory[-2] == inf and memory[-1] < inf
    for j in range(law.inputs):
        tally.effort += law.step_s * command[j] ** 2
        tally.cost += law.step_s * fleet.input_weights[j] * command[j] ** 2
        tally.peak_input = max(tally.peak_input, abs(command[j]))
    if len(run.log):
        _copy(command, run.log[now, agent, law.states :])
        run.headings[now, agent] = own.heading


@step
def _move(fleet: Fleet, run: Run, agent: int, now: int) -> None:
    law, setup, state, rate = fleet.laws[0], fleet.setups[0], run.states[agent], run.work[0]
    command = run.applied[agent] if law.lag_s and law.responses[0] < 0 else run.commands[agent]
    phase = setup.disturbance_rad_s * now * law.step_s
    for i in range(law.states):
        rate[i] = setup.sine * sin(state[i]) if setup.sine else 0.0
        if fleet.by_state[0, i] or fleet.by_state[1, i]:
            rate[i] += fleet.by_state[0, i] * sin(phase) + fleet.by_state[1, i] * cos(phase)
    if law.look_ahead_m:
        _drive(law, run.owns[agent], command, rate)
    else:
        for term in fleet.terms:
            column = term.column - law.states
            rate[term.row] += term.factor * (state[term.column] if column < 0 else command[column])
    for i in range(law.states):
        state[i] += law.step_s * rate[i]


@step
def _drive(law: Record, own: Record, command: np.ndarray, rate: np.ndarray) -> None:
    """A unicycle rolls along an arc. Add the mean velocity of the point ahead of its axle."""
    half = command[1] * law.step_s / 2
    chord, middle = sin(half) / half if half else 1.0, own.heading + half
    forward, left = chord * command[0], chord * command[1] * law.look_ahead_m
    rate[0] += forward * cos(middle) - left * sin(middle)
    rate[1] += forward * sin(middle) + left * cos(middle)
    own.heading += 2 * half
