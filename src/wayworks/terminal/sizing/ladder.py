"""The growth at which each part first fails, found by climbing from light traffic to heavy."""

from collections.abc import Callable, Iterable

import numpy as np

_RELIEF = 1.05
_CHOKED = 3  # a queue's strain at which the others' tell nothing, so that the rung is tried again


def rungs(lowest: float, highest: float, ratio: float, *also: float) -> list[float]:
    """Growths that rise by about `ratio`, with today's and any others among them."""
    wanted = np.array([lowest, highest, 1, *also])
    even = ratio ** np.arange(np.log(lowest) // np.log(ratio) + 1, np.log(highest) / np.log(ratio))
    is_apart = (np.abs(np.log(even[:, None] / wanted)) > np.log(ratio) / 2).all(axis=1)
    return sorted({*even[is_apart].round(3).tolist(), *wanted.tolist()})


def first_failures(
    strain_at: Callable[[float, np.ndarray], np.ndarray], growths: Iterable[float], is_linear: np.ndarray
) -> np.ndarray:
    """Each part's growth, between two rungs by its strain there. It is infinite for those that hold.

    `strain_at` takes a growth and how many times larger each part is. One that has failed is enlarged in step
    with the traffic, or its queue would shield all that lies behind it. The climb stops once only parts are
    left whose strain `is_linear` in the traffic.
    """
    fails_at, before = np.full(len(is_linear), np.inf), None
    for growth in growths:
        while True:
            holds = np.isinf(fails_at)
            strain = strain_at(growth, np.where(holds, 1, _RELIEF * growth / fails_at)).clip(1e-3)
            is_choked = holds & ~is_linear & (strain > _CHOKED)
            fails = is_choked if is_choked.any() else holds & (strain > 1)
            fails_at = np.where(fails, _crossing(before, growth, strain), fails_at)
            if not is_choked.any():
                break
        before = growth, strain
        if (np.isfinite(fails_at) | is_linear).all():
            return np.where(np.isfinite(fails_at), fails_at, growth / strain)
    return fails_at


def _crossing(before: tuple[float, np.ndarray] | None, growth: float, strain: np.ndarray) -> np.ndarray:
    """Where the strain passed 1. On the first rung, it is taken to rise in proportion."""
    if before is None:
        return growth / strain
    share = np.log(before[1]) / np.minimum(np.log(before[1] / strain), -1e-9)
    return before[0] + share * (growth - before[0])
