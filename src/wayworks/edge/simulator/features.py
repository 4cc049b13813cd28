"""What a policy sees of the task that is asking: a few options, each with the same features.

The projected features play a node's present jobs forward as if nothing more came or failed. So they are exact
for the moment, and know nothing of the future. Times are in units of the median deadline, or else of
the mean local run.
"""

from math import exp, inf, log, log1p
from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Record, kernel, step
from wayworks.edge.model import SWITCHED_CAPACITANCE
from wayworks.edge.simulator.records import AN_INSTANT_S, NONE, RUN, SOLVED, UPLOAD, State
from wayworks.edge.simulator.sharing import elapse, list_members, mbps, next_done, share_out

OPTIONS = 7
ON_DEVICE, STRONGEST, CLOUD = 0, 1, OPTIONS - 1  # between the last two come the nodes that look quickest
FEATURES = (  # a trained policy's file depends on their order
    "saving",
    "allowed",
    "is_local",
    "is_strongest",
    "is_cloud",
    "guess",
    "late",
    "others_late",
    "over_energy",
    "delay",
    "margin",
    "airtime",
    "cpu_time",
    "load",
    "local_pressure",
    "network_pressure",
    "holds_up",
    "links_down",
)
SAVING, ALLOWED, _IS_LOCAL, _IS_STRONGEST, _IS_CLOUD, _GUESS, _LATE, _OTHERS_LATE, _OVER, _DELAY = range(10)
_MARGIN, _AIRTIME, _CPU_TIME, _LOAD, _LOCAL_PRESSURE, _NETWORK_PRESSURE, _HOLDS_UP, _LINKS_DOWN = range(
    10, 18
)
OVER_ENERGY_COST = 0.25  # a late task costs 1
_MEMORY = 2.0  # units of time over which recent demand fades
_MOST_EVENTS = 24  # of a projection. After them the shares are taken to stay.


def weights_of(**weights: float) -> np.ndarray:
    """A policy that scores each option by these of its features."""
    scores = np.zeros(len(FEATURES))
    scores[[FEATURES.index(name) for name in weights]] = list(weights.values())
    return scores


class Projection(NamedTuple):
    """What becomes of a node's jobs if nothing more comes or fails."""

    late: float
    over_energy: float
    delay: float  # from now, added up
    own_end: float
    own_upload: float


@step
def describe(state: State, device: int) -> None:
    """Fill `state.options` and `state.offered`. A policy that does not project gets fewer features."""
    manager, job, rows = state.manager[0], state.jobs[device], state.options
    task = state.tasks[job.task]
    for option in range(OPTIONS):
        rows[option, ALLOWED] = rows[option, _IS_STRONGEST] = rows[option, _IS_CLOUD] = rows[
            option, _GUESS
        ] = 0
    rows[ON_DEVICE, ALLOWED] = rows[ON_DEVICE, _IS_LOCAL] = 1
    rows[ON_DEVICE, _GUESS] = task.cycles / job.local_ghz / manager.unit
    down = _shortlist(state, task)
    if manager.projects:
        _describe_projected(state, device, down)


@kernel
def _describe_projected(state: State, device: int, down: float) -> None:
    manager, job, rows = state.manager[0], state.jobs[device], state.options
    task = state.tasks[job.task]
    local_s = task.cycles / job.local_ghz
    rows[:, SAVING], rows[:, _LATE:] = 0.0, 0.0
    _note_demand(state, task, manager.now + local_s > job.due)
    energy = local_energy(job, task)
    _write_own(state, job, ON_DEVICE, manager.now + local_s, job.energy_price * energy)
    rows[ON_DEVICE, _OVER] = energy > job.energy_left
    for option in range(STRONGEST, OPTIONS):
        if rows[option, ALLOWED]:
            _describe_offload(state, device, option)
    local_cost = _cost(state, ON_DEVICE)
    for option in range(OPTIONS):
        if rows[option, ALLOWED]:
            rows[option, SAVING] = max(local_cost - _cost(state, option), -2.0)
            rows[option, _LINKS_DOWN] = down


@step
def local_energy(job: Record, task: Record) -> float:
    return SWITCHED_CAPACITANCE * (1e9 * job.local_ghz) ** 2 * (1e9 * task.cycles)


@step
def own_cost(state: State, option: int) -> float:
    """What the task itself is projected to cost there, of which the running cost need not wait to hear."""
    return state.options[option, _LATE]


@step
def begin_upload(job: Record, task: Record, node: Record, manager: Record, signal: float, far: bool) -> None:
    """Make the job ready to join a node, on its way to the cloud if `far`."""
    job.stage, job.in_cloud, job.signal, job.left, job.cycles = UPLOAD, far, signal, task.data, task.cycles
    job.since, job.used, job.rate = manager.now, 0.0, 0.0
    job.run_alone = 0.0 if far else task.cycles / node.cpu
    job.after = cloud_s(task, manager) if far else node.latency
    if not (manager.projects or manager.sharing == SOLVED):
        return
    ratio = 2 * signal / node.bandwidth  # the simple upload time is exact at half of the bandwidth
    nats = log1p(ratio)
    seconds, elasticity = 2 * log(2.0) / (node.bandwidth * nats), max(1 - ratio / (1 + ratio) / nats, 1e-9)
    job.fixed, job.per_share = seconds * (1 - elasticity), seconds * elasticity / 2


@step
def cloud_s(task: Record, manager: Record) -> float:
    """From leaving a node now to the result. The backhaul sends one task at a time."""
    queued = max(manager.backhaul_free - manager.now, 0.0)
    return queued + task.data / manager.backhaul + manager.cloud_latency + task.cycles / manager.cloud_ghz


@step
def _shortlist(state: State, task: Record) -> float:
    """Offer the links that are up, by their time at an equal share. Returns the share that are down."""
    manager, rows, links, down = state.manager[0], state.options, state.links[task.link], 0
    beyond_s = cloud_s(task, manager) + manager.cloud_toll * task.cycles if manager.cloud_ghz else inf
    for place in range(len(links)):
        node = state.nodes[links[place].node]
        if node.outages or links[place].signal <= 0:
            down += 1
            continue
        sent_s = task.data / mbps(node.bandwidth / (1 + node.sending), links[place].signal)
        guess = sent_s + task.cycles * ((1 + node.members) / node.cpu + node.toll) + node.latency
        _insert(state, place, guess / manager.unit)
        guess = (sent_s + beyond_s) / manager.unit
        if guess < (rows[CLOUD, _GUESS] if rows[CLOUD, ALLOWED] else inf):
            _offer(state, CLOUD, place, guess)
    rows[STRONGEST, _IS_STRONGEST], rows[CLOUD, _IS_CLOUD] = rows[STRONGEST, ALLOWED], rows[CLOUD, ALLOWED]
    return down / max(len(links), 1)


@step
def _insert(state: State, place: int, guess: float) -> None:
    rows = state.options
    for option in range(STRONGEST, CLOUD):
        if not rows[option, ALLOWED]:
            _offer(state, option, place, guess)
            return
        if option > STRONGEST and guess < rows[option, _GUESS]:
            displaced = state.offered[option], rows[option, _GUESS]
            _offer(state, option, place, guess)
            place, guess = displaced


@step
def _offer(state: State, option: int, place: int, guess: float) -> None:
    state.offered[option], state.options[option, _GUESS], state.options[option, ALLOWED] = place, guess, 1


@step
def _note_demand(state: State, task: Record, is_needy: bool) -> None:
    """Count the airtime of a task that would be late on its device, at its strongest node."""
    manager = state.manager[0]
    if is_needy and state.options[STRONGEST, ALLOWED]:
        link = state.links[task.link, state.offered[STRONGEST]]
        node = state.nodes[link.node]
        added = min(task.data / mbps(node.bandwidth, link.signal) / manager.unit, 1.0) / _MEMORY
        node.demand, node.demand_at = _recent(node, manager) + added, manager.now
        manager.demand, manager.demand_at = _recent(manager, manager) + added / len(state.nodes), manager.now


@step
def _recent(owner: Record, manager: Record) -> float:
    return owner.demand * exp((owner.demand_at - manager.now) / (_MEMORY * manager.unit))


@step
def _describe_offload(state: State, device: int, option: int) -> None:
    manager, job, row = state.manager[0], state.jobs[device], state.options[option]
    task = state.tasks[job.task]
    link = state.links[task.link, state.offered[option]]
    node, far = state.nodes[link.node], option == CLOUD
    before = _project(state, link.node, NONE, 0.0, False)
    after = _project(state, link.node, device, link.signal, far)
    own_s = after.own_end - manager.now
    energy = manager.send_w * after.own_upload + manager.wait_w * (own_s - after.own_upload)
    priced_s = job.energy_price * energy + task.cycles * (manager.cloud_toll if far else node.toll)
    _write_own(state, job, option, after.own_end, after.delay - own_s - before.delay + priced_s)
    row[_OTHERS_LATE] = after.late - before.late - row[_LATE]
    row[_OVER] = after.over_energy - before.over_energy
    row[_AIRTIME] = min(task.data / mbps(node.bandwidth, link.signal) / manager.unit, 4.0)
    row[_CPU_TIME] = min(
        (task.data / manager.backhaul if far else task.cycles / node.cpu) / manager.unit, 4.0
    )
    row[_LOAD] = log1p(before.delay / manager.unit)
    row[_LOCAL_PRESSURE] = (row[_AIRTIME] + row[_CPU_TIME]) * min(_recent(node, manager), 2.0)
    row[_NETWORK_PRESSURE] = (row[_AIRTIME] + row[_CPU_TIME]) * min(_recent(manager, manager), 2.0)


@step
def _write_own(state: State, job: Record, option: int, end: float, besides_s: float) -> None:
    manager, row = state.manager[0], state.options[option]
    row[_LATE] = end > job.due + AN_INSTANT_S
    row[_DELAY] = (end - manager.now + besides_s) / manager.unit
    row[_MARGIN] = min(max((job.due - end) / manager.unit, -1.0), 1.0)
    row[_HOLDS_UP] = min(job.waiting, 3) * min((end - manager.now) / manager.unit, 2.0)


@step
def _cost(state: State, option: int) -> float:
    row = state.options[option]
    broken = row[_LATE] + row[_OTHERS_LATE] + OVER_ENERGY_COST * row[_OVER]
    return broken + state.manager[0].delay_weight * row[_DELAY]


@kernel
def _project(state: State, at: int, device: int, signal: float, far: bool) -> Projection:
    """Play a node's jobs to their ends, perhaps with this device's among them."""
    manager, node, trial, members = state.manager[0], state.nodes[at], state.trial, state.members
    count = own = list_members(state.jobs, node, members)
    for place in range(count):
        trial[place] = state.jobs[members[place]]
        elapse(trial[place], manager, manager.now - node.updated)
        members[place] = place
    if device != NONE:
        trial[own], members[own], count = state.jobs[device], own, count + 1
        begin_upload(trial[own], state.tasks[trial[own].task], node, manager, signal, far)
    now, late, over, delay, own_end, own_upload = manager.now, 0.0, 0.0, 0.0, inf, inf
    for event in range(2 * count):
        if count == 0:
            break
        if event < _MOST_EVENTS:
            if event or device != NONE:  # left alone, a node keeps its shares until its next event
                share_out(trial, members[:count], node, manager, now)
            first, seconds = next_done(trial, members[:count])
            for number in members[:count]:
                elapse(trial[number], manager, seconds)
            now += seconds
            count, end = _move_on(state, first, count), now
        else:
            first, count = members[count - 1], count - 1
            end = _finish_at_its_share(state, first, now, 1 + node.members)
        job = trial[first]
        own_upload = min(own_upload, end - manager.now) if first == own else own_upload
        if job.stage == NONE:
            late += end + job.after > job.due + AN_INSTANT_S
            over += job.energy_left < manager.wait_w * job.after
            delay += end + job.after - manager.now
            own_end = end + job.after if first == own else own_end
    return Projection(late, over, delay, own_end, own_upload)


@step
def _move_on(state: State, first: int, count: int) -> int:
    """The trial job goes to the back of the CPU's queue, or leaves. Returns how many are left."""
    job, count = state.trial[first], to_the_back(state, first, count)
    if job.stage == UPLOAD and not job.in_cloud:
        job.stage, job.left, job.rate = RUN, job.cycles, 0.0
        return count
    job.stage = NONE
    return count - 1


@step
def to_the_back(state: State, number: int, count: int) -> int:
    """Move one of the listed members to the end of the list."""
    members = state.members
    for place in range(count - 1):
        if members[place] == number:
            members[place], members[place + 1] = members[place + 1], number
    return count


@step
def _finish_at_its_share(state: State, number: int, now: float, members: int) -> float:
    job = state.trial[number]
    rate = job.rate
    if rate <= 0:  # it is queued, so it has yet to get any
        rate = 1 / (
            members * (job.fixed + job.per_share if job.stage == UPLOAD else job.run_alone / job.cycles)
        )
    seconds = job.left / rate
    elapse(job, state.manager[0], seconds)
    seconds += (job.stage == UPLOAD) * job.run_alone * members / 2
    job.stage = NONE
    return now + seconds
