"""What the kernels work on. Units are Mbit, MHz, gigacycles, GHz, seconds and joules.

An offer is one way to run one task: on its device, or on a node with some of its limits kept and the rest
waived at a penalty. The penalties are so large that the least cost has the fewest late tasks, then the fewest
over their energy cap, then the least delay.

A market is a node with its prices, the Lagrange multipliers of its bandwidth and CPU. A regret is a reduced
cost at those prices. A bundle is a set of offers on one node.
"""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Records

NONE = -1


def _record(whole: str, real: str) -> np.dtype:
    return np.dtype(
        [(name, np.int64) for name in whole.split()] + [(name, np.float64) for name in real.split()],
        align=True,
    )


OFFER = _record(
    "device node",  # the node after the last one stands for the device itself
    "data cycles signal "
    "send_weight run_weight "  # the cost of a second of each: 1, and more if energy has a price
    "deadline energy send_w wait_w "
    "penalty "  # what no share changes: waived limits, latency and toll
    "fixed per_mhz "  # upload time is taken as fixed + per_mhz / bandwidth, which touches it from above
    "bandwidth cpu "  # its demand at the prices that it last saw, and how that moves with their logarithms
    "bandwidth_by_send bandwidth_by_run cpu_by_send cpu_by_run "
    "priced regret",  # its cost with its demand paid for, and how far that is above its device's cheapest
)
MARKET = _record(
    "first_member",
    "bandwidth cpu latency toll "
    "latency_j "  # what a device spends in waiting out the latency
    "send_price run_price "  # square roots of the prices, in which costs are nearly linear
    "wanted_bandwidth wanted_cpu bandwidth_by_send bandwidth_by_run cpu_by_send cpu_by_run "
    "level_step ratio_step level_reach ratio_reach most_reach "
    "own_send own_run "  # the prices at which its present members just fill it
    "cost slack",  # of its members, and how far that is above what the prices promise
)
DEVICE = _record("first end choice next_member", "cheapest")  # its offers are first to end
# A bundle is its parent, and one offer more.
BUNDLE = _record("parent offer node siblings_end", "cost offers_regret regret")


class Problem(NamedTuple):
    """One slot, as the kernels see it."""

    offers: Records
    devices: Records
    markets: Records  # one for each node, then one for the devices themselves, and one to work in
    members: np.ndarray  # room to list the offers of one node
