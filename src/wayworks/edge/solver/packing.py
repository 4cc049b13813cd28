"""Choosing one bundle for each node, with no task in two, for the least regret."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from wayworks.common.compiled import kernel, step
from wayworks.edge.solver.records import NONE


@dataclass(frozen=True, eq=False)
class Packing:
    """Identical nodes are one kind, and share their bundles. That spares trying them in every order."""

    bundle: np.ndarray  # its number in the whole list
    kind: np.ndarray
    devices: np.ndarray  # (bundle, member), padded with NONE
    regret: np.ndarray
    nodes_of_kind: np.ndarray
    left_out: np.ndarray  # the regret of each task that no bundle takes
    base: float  # the cost with no regret

    def within(self, cost: float) -> Self:
        """Only the bundles that could beat this cost, by kind and then by regret."""
        kept = np.flatnonzero(self.base + self.regret < cost)
        kept = kept[np.lexsort((self.regret[kept], self.kind[kept]))]
        return replace(
            self,
            bundle=self.bundle[kept],
            kind=self.kind[kept],
            devices=self.devices[kept],
            regret=self.regret[kept],
        )


class Packed(NamedTuple):
    """The best packing found, a bound on any, and whether the search ran to its end."""

    bundles: np.ndarray | None  # one for each node, by kind, if any beat the given cost
    bound: float
    complete: bool


def search(packing: Packing, cost: float, effort: int) -> Packed:
    """Depth first, node by node."""
    packing = packing.within(cost)
    starts = np.searchsorted(packing.kind, np.arange(len(packing.nodes_of_kind) + 1))
    if (starts[1:] == starts[:-1]).any():
        return Packed(None, cost, True)
    kinds = np.repeat(np.arange(len(packing.nodes_of_kind)), packing.nodes_of_kind)
    last_kind = np.full(len(packing.left_out) + 1, NONE)
    np.maximum.at(last_kind, packing.devices, packing.kind[:, None])
    last_level = np.append(np.cumsum(packing.nodes_of_kind) - 1, NONE)[last_kind[:-1]]
    to_come = np.append(np.cumsum(packing.regret[starts[kinds]][::-1])[::-1], 0)
    spent = np.zeros(len(kinds) + 1)
    spent[0] = packing.left_out[last_level == NONE].sum()
    levels = _Levels(
        starts[kinds],
        starts[kinds + 1],
        to_come,
        spent,
        np.zeros(len(kinds), np.int64),
        np.full(len(kinds), NONE),
    )
    taken = np.zeros(len(last_level), np.int64)
    regret, complete = _search(
        levels,
        packing.devices,
        packing.regret,
        packing.left_out,
        last_level,
        taken,
        cost - packing.base,
        effort,
    )
    found = None if levels.best[0] == NONE else packing.bundle[levels.best]
    return Packed(
        found, packing.base + (regret if complete else min(regret, spent[0] + to_come[0])), complete
    )


class _Levels(NamedTuple):
    """For each node in turn."""

    first: np.ndarray
    end: np.ndarray
    to_come: np.ndarray  # the least regret of this node and the later ones
    spent: np.ndarray
    trying: np.ndarray
    best: np.ndarray


@kernel
def _search(
    levels: _Levels,
    devices: np.ndarray,
    regret: np.ndarray,
    left_out: np.ndarray,
    last_level: np.ndarray,
    taken: np.ndarray,
    least: float,
    effort: int,
) -> tuple[float, bool]:
    level, levels.trying[0] = 0, levels.first[0]
    for _ in range(effort):
        bundle = levels.trying[level]
        if (
            bundle == levels.end[level]
            or levels.spent[level] + regret[bundle] + levels.to_come[level + 1] >= least
        ):
            if level == 0:
                return least, True
            level -= 1
        elif _mark(taken, devices[bundle], 1) == 1:
            spent = levels.spent[level] + regret[bundle]
            for device in range(len(taken)):
                spent += left_out[device] * (last_level[device] == level and taken[device] == 0)
            if spent + levels.to_come[level + 1] < least and level + 1 < len(levels.first):
                level += 1
                levels.spent[level], levels.trying[level] = spent, max(levels.first[level], bundle)
                continue
            if spent < least and level + 1 == len(levels.first):
                least = spent
                for each in range(level + 1):
                    levels.best[each] = levels.trying[each]
        _mark(taken, devices[levels.trying[level]], -1)
        levels.trying[level] += 1
    return least, False


@step
def _mark(taken: np.ndarray, devices: np.ndarray, change: int) -> int:
    """Returns the most bundles that any of these tasks is now in, and at least 1."""
    most = 1
    for device in devices:
        if device != NONE:
            taken[device] += change
            most = max(most, int(taken[device]))
    return most
