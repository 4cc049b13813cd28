"""The event loop: releases, decisions, the ends of stages, and outages.

Whatever happens at one instant is played before any decision of that instant.
"""

from math import inf

import numpy as np

from wayworks.common.compiled import Record, kernel, step
from wayworks.edge.simulator import features
from wayworks.edge.simulator.calendar import schedule
from wayworks.edge.simulator.features import ALLOWED, CLOUD, ON_DEVICE, OVER_ENERGY_COST, to_the_back
from wayworks.edge.simulator.records import (
    AN_INSTANT_S,
    ASKING,
    IDLE,
    NONE,
    RESERVED,
    RUN,
    TIMED,
    UPLOAD,
    State,
)
from wayworks.edge.simulator.sharing import elapse, list_members, next_done, share_out

DONE, PAUSED, ASKS = range(3)  # why `advance` returns
BY_WEIGHTS, BY_ANSWER, BY_BOOKING = range(3)  # who decides
ENERGY_PRICE = 0.1  # seconds for a joule, for each joule that a device is over its budget


@kernel
def advance(state: State, decider: int, weights: np.ndarray, effort: int) -> int:
    """Play up to `effort` events.

    With weights, each task takes the option whose features score most. Otherwise it stops to ask, and goes
    on once the caller has set the manager's `answer`, or booked the tasks.
    """
    manager = state.manager[0]
    for _ in range(effort):
        if manager.finished == len(state.tasks):
            return DONE
        release = (
            state.tasks[manager.next_release].release if manager.next_release < len(state.tasks) else inf
        )
        outage = state.outages[manager.next_outage].time if manager.next_outage < len(state.outages) else inf
        timer = state.soonest[1]
        time = min(release, outage, state.times[timer])
        if manager.asking and time > manager.now + AN_INSTANT_S:
            if not _decide(state, decider, weights):
                return ASKS
            continue
        manager.now = max(manager.now, time)
        if time == state.times[timer] and timer < len(state.nodes):
            _end_stage(state, timer)
        elif time == state.times[timer]:
            _end_timer(state, timer - len(state.nodes))
        elif time == outage:
            _change_outage(state)
        else:
            manager.next_release += 1
            _unblock(state, manager.next_release - 1)
    return PAUSED


@step
def _unblock(state: State, number: int) -> None:
    """Once nothing blocks the task, it queues for its device."""
    task = state.tasks[number]
    task.blockers -= 1
    if task.blockers:
        return
    job = state.jobs[task.device]
    if job.waiting:
        state.tasks[job.last_waiting].next_waiting = number
    else:
        job.first_waiting = number
    job.last_waiting, job.waiting = number, job.waiting + 1
    if job.stage == IDLE:
        _take_next(state, task.device)


@step
def _take_next(state: State, device: int) -> None:
    job = state.jobs[device]
    task = state.tasks[job.first_waiting]
    job.task, job.first_waiting, job.waiting = job.first_waiting, task.next_waiting, job.waiting - 1
    job.due, task.start = task.arrival + task.deadline, state.manager[0].now
    _ask(state, device)


@step
def _ask(state: State, device: int) -> None:
    manager, place = state.manager[0], state.manager[0].first_asking + state.manager[0].asking
    state.asking[place if place < len(state.asking) else place - len(state.asking)] = device
    manager.asking, state.jobs[device].stage = manager.asking + 1, ASKING


@step
def _decide(state: State, decider: int, weights: np.ndarray) -> bool:
    """Start the first task that asks. False if the caller must decide it."""
    manager = state.manager[0]
    device = state.asking[manager.first_asking]
    job = state.jobs[device]
    task = state.tasks[job.task]
    job.energy_left = task.cap - task.energy - manager.capped_server_w / manager.server_w * task.server_energy
    job.energy_price = _energy_price(job, manager)
    job.send_claim = job.run_claim = 1.0
    if task.is_booked and task.node != NONE and state.nodes[task.node].outages:
        _give_back(state, task, UPLOAD)
        task.is_booked = False
    if task.retries > manager.most_retries:
        task.node, task.in_cloud = NONE, False
    elif not task.is_booked:
        option = NONE if decider == BY_BOOKING else _chosen(state, device, decider, weights)
        if option == NONE:
            return False
        _take_option(state, job, task, option)
    manager.first_asking = manager.first_asking + 1 if manager.first_asking + 1 < len(state.asking) else 0
    manager.asking -= 1
    _start(state, device)
    return True


@step
def _chosen(state: State, device: int, decider: int, weights: np.ndarray) -> int:
    manager, rows = state.manager[0], state.options
    option, manager.answer = manager.answer, NONE
    if option != NONE:
        return option if rows[option, ALLOWED] else ON_DEVICE
    features.describe(state, device)
    best = -inf
    for each in range(len(rows) if decider == BY_WEIGHTS else 0):
        if rows[each, ALLOWED]:
            score = 0.0
            for feature in range(len(weights)):
                score += weights[feature] * rows[each, feature]
            if score > best or option == NONE:
                option, best = each, score
    return option


@step
def _take_option(state: State, job: Record, task: Record, option: int) -> None:
    manager = state.manager[0]
    task.node, task.in_cloud = NONE, option == CLOUD
    if option != ON_DEVICE:
        link = state.links[task.link, state.offered[option]]
        task.node, task.signal = link.node, link.signal
    job.send_claim, job.run_claim = manager.send_claim, manager.run_claim
    _charge(manager, task, features.own_cost(state, option))


@step
def _charge(manager: Record, task: Record, cost: float) -> None:
    manager.cost, task.charged = manager.cost + cost - task.charged, cost


@step
def _start(state: State, device: int) -> None:
    manager, job = state.manager[0], state.jobs[device]
    task = state.tasks[job.task]
    task.is_booked = False
    if task.node == NONE:
        task.energy += features.local_energy(job, task)
        task.bandwidth, task.cpu, task.upload = 0.0, job.local_ghz, 0.0
        _wait(state, device, TIMED, task.cycles / job.local_ghz)
        return
    node, count = state.nodes[task.node], _catch_up(state, task.node)
    features.begin_upload(job, task, node, manager, task.signal, task.in_cloud)
    job.share, state.members[count] = task.bandwidth / node.bandwidth, device
    _share_again(state, task.node, count + 1)


@step
def _wait(state: State, device: int, stage: int, seconds: float) -> None:
    state.jobs[device].stage = stage
    schedule(state.times, state.soonest, len(state.nodes) + device, state.manager[0].now + seconds)


@step
def _catch_up(state: State, at: int) -> int:
    """Bring a node's jobs up to now, list them in `state.members`, and count them."""
    manager, node = state.manager[0], state.nodes[at]
    count = list_members(state.jobs, node, state.members)
    for number in state.members[:count]:
        elapse(state.jobs[number], manager, manager.now - node.updated)
    node.updated = manager.now
    return count


@step
def _share_again(state: State, at: int, count: int) -> None:
    """Make the first `count` of `state.members` the node's jobs, and time its next event."""
    manager, node, members = state.manager[0], state.nodes[at], state.members[:count]
    node.first_member, node.members, node.sending = NONE, count, 0
    for place in range(count - 1, -1, -1):
        job = state.jobs[members[place]]
        job.next_member, node.first_member = node.first_member, members[place]
        node.sending += job.stage == UPLOAD
    share_out(state.jobs, members, node, manager, manager.now)
    node.next_done, seconds = next_done(state.jobs, members)
    schedule(state.times, state.soonest, at, manager.now + seconds)


@step
def _end_stage(state: State, at: int) -> None:
    manager, node, device = state.manager[0], state.nodes[at], state.nodes[at].next_done
    count, job = to_the_back(state, device, _catch_up(state, at)), state.jobs[device]
    task, seconds = state.tasks[job.task], _account(state, job, node)
    if job.stage == RUN:
        node.held_cpu -= task.cpu * (manager.sharing == RESERVED)
        task.cpu = job.used * node.cpu / seconds if seconds else job.share * node.cpu
        task.energy += manager.wait_w * node.latency
        _wait(state, device, TIMED, node.latency)
    else:
        node.held_bandwidth -= task.bandwidth * (manager.sharing == RESERVED)
        task.upload, task.bandwidth = seconds, (job.used / seconds if seconds else job.share) * node.bandwidth
        job.stage, job.left, job.share = RUN, job.cycles, task.cpu / node.cpu
        job.since, job.used, job.rate = manager.now, 0.0, 0.0
        if job.in_cloud:
            _send_to_cloud(state, device, task)
    _share_again(state, at, count - (job.stage == TIMED))


@step
def _account(state: State, job: Record, node: Record) -> float:
    """Count what the job's stage has used, and return how long it has lasted."""
    manager, task, seconds = state.manager[0], state.tasks[job.task], state.manager[0].now - job.since
    if job.stage == UPLOAD:
        task.energy, node.sent = task.energy + manager.send_w * seconds, node.sent + job.used
    else:
        task.energy, node.ran = task.energy + manager.wait_w * seconds, node.ran + job.used
        task.server_energy += manager.server_w * seconds
    return seconds


@step
def _send_to_cloud(state: State, device: int, task: Record) -> None:
    manager = state.manager[0]
    seconds = features.cloud_s(task, manager)
    manager.backhaul_free = max(manager.backhaul_free, manager.now) + task.data / manager.backhaul
    task.cpu, task.energy = manager.cloud_ghz, task.energy + manager.wait_w * seconds
    task.server_energy += manager.server_w * task.cycles / manager.cloud_ghz
    _wait(state, device, TIMED, seconds)


@step
def _end_timer(state: State, device: int) -> None:
    """The task is done, or else its loss is noticed."""
    manager, job = state.manager[0], state.jobs[device]
    schedule(state.times, state.soonest, len(state.nodes) + device, inf)
    if job.stage == ASKING:
        _ask(state, device)
        return
    task = state.tasks[job.task]
    capped_j = task.energy + manager.capped_server_w / manager.server_w * task.server_energy
    task.end, task.late = manager.now, manager.now > job.due + AN_INSTANT_S
    task.over_energy = capped_j > task.cap * (1 + 1e-9)
    toll = 0.0 if task.node == NONE else manager.cloud_toll if task.in_cloud else state.nodes[task.node].toll
    priced_s = task.end - task.arrival + job.energy_price * task.energy + toll * task.cycles
    broken = 1.0 * task.late + OVER_ENERGY_COST * task.over_energy
    _charge(manager, task, broken + manager.delay_weight * priced_s / manager.unit)
    _energy_price(job, manager)
    job.spent += task.energy - task.booked_energy
    job.stage, manager.finished = IDLE, manager.finished + 1
    if job.waiting:
        _take_next(state, device)
    for dependent in state.dependents[task.end_dependent - task.dependents : task.end_dependent]:
        _unblock(state, dependent)


@step
def _change_outage(state: State) -> None:
    """A node that goes down loses the work of every job that it has."""
    manager = state.manager[0]
    outage = state.outages[manager.next_outage]
    node = state.nodes[outage.node]
    manager.next_outage, node.outages = manager.next_outage + 1, node.outages + outage.change
    if not (node.outages and node.members):
        return
    for device in state.members[: _catch_up(state, outage.node)]:
        job = state.jobs[device]
        task = state.tasks[job.task]
        _account(state, job, node)
        _give_back(state, task, job.stage)
        task.retries, task.lost = task.retries + 1, manager.now
        task.energy += manager.wait_w * manager.retry_s
        _wait(state, device, ASKING, manager.retry_s)
    node.first_member, node.members, node.sending = NONE, 0, 0
    schedule(state.times, state.soonest, outage.node, inf)


@step
def _give_back(state: State, task: Record, stage: int) -> None:
    """The shares that a task has reserved, and will not now use."""
    if state.manager[0].sharing == RESERVED:
        node = state.nodes[task.node]
        node.held_bandwidth -= task.bandwidth * (stage == UPLOAD)
        node.held_cpu -= task.cpu


@step
def _energy_price(job: Record, manager: Record) -> float:
    """Close the periods that have passed, each with Z ← max(0, Z + energy - budget), and price the rest."""
    if not manager.budget:
        return 0.0
    period = period_of(manager.now, manager.period)
    if period > job.period:
        job.overspent = max(job.overspent + job.spent - manager.budget * (period - job.period), 0.0)
        job.spent, job.period = 0.0, period
    return ENERGY_PRICE * job.overspent


@step
def period_of(time: float, period: float) -> int:
    """The number of the slot that holds this time, with room for rounding."""
    return int(time / period * (1 + 1e-15) + 1e-12)


@kernel
def price_energy(state: State, devices: np.ndarray) -> int:
    """Bring these devices' `energy_price` up to now, and return the present period."""
    manager = state.manager[0]
    for device in devices:
        state.jobs[device].energy_price = _energy_price(state.jobs[device], manager)
    return period_of(manager.now, manager.period)
