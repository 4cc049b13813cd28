"""The paper's state and action: the whole slot is seen, and decided, at once."""

import numpy as np

from wayworks.edge.model import LOCAL, Allocation, Slot, within_capacity

STATE_FEATURES = 11
THRESHOLD_S = 1.0  # a task that runs locally within this is never offloaded
_WORST_RATIO = 4.0  # of an option's delay to the local one: beyond it, all are alike


def state_of(slot: Slot) -> np.ndarray:
    """Numbers from -1 to 1 for each (device, option).

    Option 0 is the device itself, and the rest are the nodes.
    """
    (sent_s, run_s), local_s = slot.times_alone(), slot.local_s[..., None]
    count = np.full_like(local_s, local_s.shape[-2] / max(slot.cpu_ghz.shape[-1], 1))
    of_task = [
        slot.data_mbit[..., None] / 55,
        slot.gigacycles[..., None] / 2.5,
        local_s / 2.5,
        slot.local_j[..., None] / 2.5,
        count / 2,
    ]
    of_link = [sent_s, 4 * run_s, slot.bandwidth_mhz[..., None, :] / 8, slot.cpu_ghz[..., None, :] / 9]
    state = np.zeros((*sent_s.shape[:-1], sent_s.shape[-1] + 1, STATE_FEATURES), np.float32)
    state[..., 0, 0] = 1
    state[..., 1:, 1] = np.minimum((sent_s + run_s) / local_s, _WORST_RATIO) / 2 - 1
    for place, each in enumerate(of_task, 2):
        state[..., place] = (each - 1) / (each + 1)
    for place, each in enumerate(of_link, 2 + len(of_task)):
        state[..., 1:, place] = (each - 1) / (each + 1)
    return state


def allocation_of(slot: Slot, action: np.ndarray) -> Allocation:
    """From a row for each device, all from -1 to 1: a score for each option, then two claims on shares.

    The best score wins, among the nodes that are up and in reach. The claims split its bandwidth and CPU.
    """
    action = np.clip(action.astype(float), -1, 1)
    usable = (slot.signal_mhz > 0) & slot.is_up[..., None, :]
    action[..., 1:-2][~usable] = -np.inf
    node = np.where(slot.local_s <= THRESHOLD_S, LOCAL, action[..., :-2].argmax(axis=-1) - 1)
    return within_capacity(slot, node, np.exp(action[..., -2]), np.exp(action[..., -1]))
