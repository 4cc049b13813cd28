"""What one task adds to its node's delay, for learners to be rewarded by."""

from math import inf

import numpy as np

from wayworks.common.compiled import kernel
from wayworks.edge.model import LOCAL, Slot
from wayworks.edge.solver.demand import touch
from wayworks.edge.solver.records import DEVICE, MARKET, OFFER, Problem
from wayworks.edge.solver.sharing import ROUGHLY, share_node


def added_delays(slots: Slot, node: np.ndarray, device: np.ndarray) -> np.ndarray:
    """In each of the stacked slots, how much more its node takes in all with this device than without."""
    tasks, added = node.shape[1], np.zeros(len(node))
    problem = Problem(np.zeros(tasks, OFFER), np.zeros(0, DEVICE), np.zeros(2, MARKET), np.arange(tasks))
    problem.offers[["send_weight", "run_weight", "deadline", "energy"]] = 1, 1, inf, inf
    _add_up(
        problem,
        (slots.data_mbit, slots.gigacycles, slots.bandwidth_mhz, slots.cpu_ghz),
        slots.signal_mhz,
        node,
        device,
        added,
    )
    return added


@kernel
def _add_up(
    problem: Problem,
    slots: tuple[np.ndarray, ...],
    signal: np.ndarray,
    node: np.ndarray,
    device: np.ndarray,
    added: np.ndarray,
) -> None:
    data, cycles, bandwidth, cpu = slots
    for case in range(len(node)):
        at, count = node[case, device[case]], 0
        if at == LOCAL:
            continue
        problem.markets[0].bandwidth, problem.markets[0].cpu = bandwidth[case, at], cpu[case, at]
        for later in range(1, node.shape[1] + 1):  # so that the device itself comes last
            task = (device[case] + later) % node.shape[1]
            if node[case, task] == at:
                offer = problem.offers[count]
                offer.data = data[case, task]
                offer.cycles = cycles[case, task]
                offer.signal = signal[case, task, at]
                touch(offer, bandwidth[case, at])
                count += 1
        added[case] = share_node(problem, 0, count, inf, ROUGHLY) - share_node(
            problem, 0, count - 1, inf, ROUGHLY
        )
