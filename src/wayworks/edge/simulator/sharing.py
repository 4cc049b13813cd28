"""How a node's jobs share its radio and its CPU, and how they advance. The two are separate queues.

Solved shares go by the square root of the work that is left, as in the one-slot problem, above a floor for
each job that can still keep its limits. Floors are granted in the order of coming.
"""

from math import inf, log, log1p, sqrt

import numpy as np

from wayworks.common.compiled import Record, Records, step
from wayworks.edge.simulator.records import FCFS, NONE, RESERVED, RUN, SOLVED, UPLOAD

_RUN_SLACK = 1.5  # an upload aims to leave this many times the least time to run, as the CPU is shared too
_MARGIN = 1 - 1e-6
_LEAST_WORK = 1e-15


@step
def mbps(bandwidth: float, signal: float) -> float:
    """Shannon's rate, as in `model.upload_s`. The plain logarithm is far quicker where it is as exact."""
    ratio = signal / bandwidth
    return bandwidth * (log(1 + ratio) if ratio > 0.1 else log1p(ratio)) * (1 / log(2.0))


@step
def list_members(jobs: Records, node: Record, members: np.ndarray) -> int:
    """Write the node's jobs into `members`, and count them."""
    count, number = 0, node.first_member
    while number != NONE:
        members[count] = number
        count, number = count + 1, jobs[number].next_member
    return count


@step
def elapse(job: Record, manager: Record, seconds: float) -> None:
    """Let a job work for so long at its present share."""
    job.left = max(job.left - job.rate * seconds, _LEAST_WORK)
    job.used += job.share * seconds
    job.energy_left -= _capped_w(job, manager) * seconds


@step
def share_out(jobs: Records, members: np.ndarray, node: Record, manager: Record, now: float) -> None:
    """Set every member's share and rate."""
    if manager.sharing != RESERVED:
        _divide(jobs, members, node, manager, now, UPLOAD)
        _divide(jobs, members, node, manager, now, RUN)
    for number in members:
        job = jobs[number]
        if job.stage == RUN:
            job.rate = job.share * node.cpu
        elif job.share > 0 and not job.rate:
            job.rate = mbps(job.share * node.bandwidth, job.signal)


@step
def next_done(jobs: Records, members: np.ndarray) -> tuple[int, float]:
    """The first member to end its stage, and how soon."""
    first, soonest = NONE, inf
    for number in members:
        job = jobs[number]
        if job.left < soonest * job.rate:
            first, soonest = number, job.left / job.rate
    return first, soonest


@step
def _divide(
    jobs: Records, members: np.ndarray, node: Record, manager: Record, now: float, stage: int
) -> None:
    total, free = 0.0, 1.0
    for number in members:
        job = jobs[number]
        if job.stage == stage:
            job.weight, job.floor = 0.0 if manager.sharing == FCFS and total > 0 else 1.0, 0.0
            if manager.sharing == SOLVED:
                work = job.left * job.per_share if stage == UPLOAD else job.left / node.cpu
                job.weight = sqrt(work) * (job.send_claim if stage == UPLOAD else job.run_claim)
                job.floor = _floor(job, manager, now, work, free)
            total, free = total + job.weight, free - job.floor
    if not total:
        return
    level = 1 / total if free == 1 else _level(jobs, members, stage, 1 / total)
    for number in members:
        job = jobs[number]
        if job.stage == stage:
            share = max(job.floor, level * job.weight)
            job.share, job.rate = share, job.rate * (share == job.share)  # 0 has it worked out again


@step
def _level(jobs: Records, members: np.ndarray, stage: int, level: float) -> float:
    """Water filling: the share for each unit of weight, with those that would fall short at their floors."""
    for _ in members:
        free, total = 1.0, 0.0
        for number in members:
            job = jobs[number]
            if job.stage == stage and job.floor > level * job.weight:
                free -= job.floor
            elif job.stage == stage:
                total += job.weight
        lower = max(free, 0.0) / total if total > 0 else 0.0
        if lower >= level:
            break
        level = lower
    return level


@step
def _floor(job: Record, manager: Record, now: float, work: float, free: float) -> float:
    """The share that keeps the job's limits, or nothing if what is free cannot. It needs work / share."""
    fixed, run = (job.left * job.fixed, job.run_alone) if job.stage == UPLOAD else (0.0, 0.0)
    time = job.due - now - job.after - fixed
    later_j = manager.wait_w * job.after + (manager.wait_w + manager.capped_server_w) * run * _RUN_SLACK
    energy_time = (job.energy_left - later_j) / _capped_w(job, manager) - fixed
    allowed = inf
    if work <= free * (time - run):
        allowed = max(time - _RUN_SLACK * run, work)
    if work <= free * energy_time:
        allowed = min(allowed, energy_time)
    return max(min(work / (allowed * _MARGIN), free), 0.0)


@step
def _capped_w(job: Record, manager: Record) -> float:
    return manager.send_w if job.stage == UPLOAD else manager.wait_w + manager.capped_server_w
