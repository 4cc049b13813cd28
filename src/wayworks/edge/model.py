"""The paper's model of one slot: what a decision costs in delay and energy. Every policy is scored by it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

LOCAL = -1  # the node of a task that stays on its device
SWITCHED_CAPACITANCE = 1e-27  # joules per cycle and Hz²
NEAREST_M = 10.0
TASK_FIELDS = ("data_mbit", "megacycles", "local_ghz", "deadline_s", "energy_j", "energy_price")
NODE_FIELDS = ("bandwidth_mhz", "cpu_ghz", "latency_s", "toll_s")

_LOSS_AT_KM_DB, _LOSS_PER_DECADE_DB = 126.0, 35.0
_ROUNDING = 1 + 1e-12  # so that a task which takes exactly its deadline is on time
_PAIRS_AT_ONCE = 50_000
_SCRAPS = 0.01  # of a node


class Powers(NamedTuple):
    """In watts."""

    sending: float
    waiting: float
    server: float
    capped_server: float = 0.0  # what of the server's power counts against a task's energy cap


@dataclass(frozen=True, kw_only=True, eq=False)
class Slot:
    """One task for each device, and the nodes. Learners stack many slots along a first axis."""

    data_mbit: np.ndarray
    megacycles: np.ndarray
    local_ghz: np.ndarray
    deadline_s: np.ndarray  # infinite for no limit
    energy_j: np.ndarray  # the cap on the device's energy, likewise
    energy_price: np.ndarray  # the seconds that a joule of it is worth
    signal_mhz: np.ndarray  # (device, node): received power over the noise density
    bandwidth_mhz: np.ndarray
    cpu_ghz: np.ndarray
    latency_s: np.ndarray  # to each node and back
    toll_s: np.ndarray  # the seconds that its price for a gigacycle is worth
    powers: Powers

    @property
    def gigacycles(self) -> np.ndarray:
        return self.megacycles / 1000

    @property
    def local_s(self) -> np.ndarray:
        return self.gigacycles / self.local_ghz

    @property
    def local_j(self) -> np.ndarray:
        return SWITCHED_CAPACITANCE * (1e9 * self.local_ghz) ** 2 * (1e6 * self.megacycles)

    @property
    def is_up(self) -> np.ndarray:
        """Whether each node has anything to give."""
        return (self.bandwidth_mhz > 0) & (self.cpu_ghz > 0)

    def times_alone(self, share: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        """Seconds to upload, and from then to the result, on each node with this share of it.

        They stay finite where there is no link.
        """
        bandwidth, cpu = (
            np.maximum(share * each[..., None, :], 1e-9) for each in (self.bandwidth_mhz, self.cpu_ghz)
        )
        return upload_s(
            self.data_mbit[..., None], bandwidth, np.maximum(self.signal_mhz, 1e-12)
        ), self.gigacycles[..., None] / cpu + self.latency_s[..., None, :]

    def has_limits(self) -> bool:
        return bool(np.isfinite(self.deadline_s).any() or np.isfinite(self.energy_j).any())

    def without_limits(self) -> Self:
        none = np.full_like(self.deadline_s, np.inf)
        return replace(self, deadline_s=none, energy_j=none)

    def part(self, tasks: np.ndarray, nodes: np.ndarray) -> Self:
        """Only these tasks and nodes."""
        own = {name: getattr(self, name)[tasks] for name in TASK_FIELDS}
        shared = {name: getattr(self, name)[nodes] for name in NODE_FIELDS}
        return replace(self, **own, **shared, signal_mhz=self.signal_mhz[np.ix_(tasks, nodes)])

    def __getitem__(self, case: Any) -> Self:
        """Some of the stacked slots."""
        return replace(self, **{name: each[case] for name, each in vars(self).items() if name != "powers"})


class Allocation(NamedTuple):
    """For each task, its one node or `LOCAL`, and what the node gives it."""

    node: np.ndarray
    bandwidth_mhz: np.ndarray
    cpu_ghz: np.ndarray


class Outcome(NamedTuple):
    """What an allocation costs each task."""

    upload_s: np.ndarray
    delay_s: np.ndarray
    energy_j: np.ndarray  # the device's
    total_energy_j: np.ndarray  # with the server's, as the paper plots it
    late: np.ndarray
    over_energy: np.ndarray


def upload_s(data_mbit: Any, bandwidth_mhz: Any, signal_mhz: Any) -> Any:
    """At Shannon's rate, w · log2(1 + a / w)."""
    return data_mbit * np.log(2.0) / (bandwidth_mhz * np.log1p(signal_mhz / bandwidth_mhz))


def path_gains(devices_m: np.ndarray, nodes_m: np.ndarray) -> np.ndarray:
    """For each (device, node), with a loss of 126 + 35 · log10(km) dB."""
    gains = np.empty((*devices_m.shape[:-1], len(nodes_m)))
    rows = gains.reshape(-1, len(nodes_m)) if gains.size else gains
    places = devices_m.reshape(-1, devices_m.shape[-1])
    step = _PAIRS_AT_ONCE // max(len(nodes_m), 1) + 1
    for start in range(0, len(rows), step):
        squared = sum(
            np.square(mine[start : start + step, None] - theirs)
            for mine, theirs in zip(places.T, nodes_m.T, strict=True)
        )
        rows[start : start + step] = (np.maximum(squared, NEAREST_M**2) / 1e6) ** (-_LOSS_PER_DECADE_DB / 20)
    gains *= 10 ** (-_LOSS_AT_KM_DB / 10)
    return gains


def unreserved(whole: np.ndarray, held: np.ndarray) -> np.ndarray:
    """What can be offered of each node's bandwidth or CPU. Scraps are not."""
    return np.where(whole - held > _SCRAPS * whole, np.minimum(whole - held, whole), 0.0)


def exceeds(value: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """Whether a limit is broken by more than rounding."""
    return value > limit * _ROUNDING


def within_capacity(slot: Slot, node: np.ndarray, bandwidth: np.ndarray, cpu: np.ndarray) -> Allocation:
    """Divide each node's bandwidth and CPU in the given proportions, never using more than it has."""
    count, away = slot.cpu_ghz.shape[-1], node != LOCAL
    cases = np.arange(node.size).reshape(node.shape) // node.shape[-1]
    places, shares = (cases * count + node)[away], []
    for wanted, capacity in ((bandwidth, slot.bandwidth_mhz), (cpu, slot.cpu_ghz)):
        share = np.zeros(node.shape)
        share[away] = wanted[away] / np.bincount(places, wanted[away])[places] * capacity.ravel()[places]
        shares.append(share / np.where(away, _ROUNDING, 1))
    return Allocation(node, shares[0], np.where(away, shares[1], slot.local_ghz))


def outcome(slot: Slot, allocation: Allocation) -> Outcome:
    """What each task takes and uses."""
    away, sent_s = allocation.node != LOCAL, np.zeros(allocation.node.shape)
    signal = slot.signal_mhz[(*np.nonzero(away), allocation.node[away])]
    sent_s[away] = upload_s(slot.data_mbit[away], allocation.bandwidth_mhz[away], signal)
    run_s, powers = slot.gigacycles / allocation.cpu_ghz, slot.powers
    idle_s = run_s + at_nodes(slot.latency_s, allocation.node)
    energy_j = np.where(away, powers.sending * sent_s + powers.waiting * idle_s, slot.local_j)
    return Outcome(
        sent_s,
        sent_s + idle_s,
        energy_j,
        energy_j + away * powers.server * run_s,
        exceeds(sent_s + idle_s, slot.deadline_s),
        exceeds(energy_j + away * powers.capped_server * run_s, slot.energy_j),
    )


def at_nodes(values: np.ndarray, node: np.ndarray) -> np.ndarray:
    """For each task, its node's value, or 0 on its device."""
    return np.take_along_axis(np.concatenate([values, np.zeros((*values.shape[:-1], 1))], -1), node, -1)


def rank(slot: Slot, allocation: Allocation) -> tuple[int, int, float]:
    """What the solver minimises, in order: late tasks, tasks over their cap, then priced delay."""
    result = outcome(slot, allocation)
    tolls_s = at_nodes(slot.toll_s, allocation.node) @ slot.gigacycles
    delay_s = result.delay_s.sum() + slot.energy_price @ result.energy_j + tolls_s
    return int(result.late.sum()), int(result.over_energy.sum()), float(delay_s)
