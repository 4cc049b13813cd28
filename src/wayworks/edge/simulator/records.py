"""What the simulator's kernels work on. Units are Mbit, MHz, gigacycles, GHz, seconds and joules.

A device does one task at a time, so the task under way is a job in its device's row.
"""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Records

NONE = -1
IDLE, ASKING, UPLOAD, RUN, TIMED = range(5)  # a job's stage. A timed one ends at a time that is known.
SHARINGS = ("solved", "equal", "fcfs", "reserved")
SOLVED, EQUAL, FCFS, RESERVED = range(4)
AN_INSTANT_S = 1e-9  # what is this near in time happens at once


def _record(whole: str, real: str, flags: str = "") -> np.dtype:
    kinds = ((real, np.float64), (whole, np.int32), (flags, np.bool_))
    return np.dtype(
        [(name, kind) for names, kind in kinds for name in names.split()],
        align=True,
    )


TASK = _record(
    "device link "  # its row in the links
    "next_waiting "  # on the same device
    "blockers "  # the tasks that it still waits for, and 1 until it reaches the manager
    "dependents end_dependent node retries",
    "arrival release "  # when the manager hears of it
    "data cycles deadline cap "
    "signal bandwidth cpu "  # as booked, and at last the means of its shares
    "start upload end lost energy server_energy "
    "booked_energy charged",  # what its device's budget, and the running cost, have already counted
    "is_booked in_cloud late over_energy",
)
JOB = _record(
    "task stage node in_cloud next_member first_waiting last_waiting waiting period",
    "local_ghz due energy_left signal cycles "
    "fixed per_share "  # a Mbit is taken to need fixed + per_share / share seconds
    "run_alone after "  # the seconds to run with the whole CPU, and those from leaving the node to the end
    "send_claim run_claim "
    "left weight floor share rate since used "  # of the present stage; `used` adds up its share over time
    "overspent spent energy_price",  # against the device's budget: before this period, and in it
)
NODE = _record(
    "first_member next_done outages members sending",
    "bandwidth cpu latency toll updated held_bandwidth held_cpu sent ran demand demand_at",
)
OUTAGE = _record("node change", "time")
LINK = _record("node", "signal")
MANAGER = _record(
    "sharing most_retries next_release next_outage first_asking asking finished answer projects",
    "now period unit budget retry_s delay_weight "
    "send_w wait_w server_w capped_server_w "
    "cloud_ghz cloud_latency cloud_toll backhaul backhaul_free "  # no cloud has 0 GHz
    "send_claim run_claim demand demand_at cost",
)


class State(NamedTuple):
    """All that the kernels read and write in one episode."""

    manager: Records  # one record
    tasks: Records  # by release
    jobs: Records
    nodes: Records
    outages: Records  # by time
    links: Records  # (row, link), the strongest first
    dependents: np.ndarray
    asking: Records  # a ring of the devices that wait for a decision
    times: np.ndarray  # the calendar: the next event of each node, and then of each device
    soonest: np.ndarray  # a tournament over those times
    members: np.ndarray  # room to list one node's jobs
    trial: Records  # room to play them forward
    offered: np.ndarray  # the link behind each option
    options: np.ndarray  # (option, feature), for the task that is asking
