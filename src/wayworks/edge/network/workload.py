"""One seed's devices and tasks. They do not depend on the nodes, so every network meets the same ones."""

from dataclasses import dataclass
from math import ceil, inf
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.edge.network.tables import check_pairs
from wayworks.edge.network.world import World
from wayworks.edge.settings import MAX_SIMULATED, MAX_SLOTS, Scenario

USUAL_SLOTS = 200


@dataclass(frozen=True, eq=False)
class Devices:
    """The devices of one run, and how they move."""

    rows: np.ndarray  # in their file
    start_m: np.ndarray
    velocity_mps: np.ndarray
    local_ghz: np.ndarray
    corners_m: np.ndarray

    @classmethod
    def drawn(cls, world: World, rng: np.random.Generator) -> Self:
        rows, start_m, local_ghz = world.draw_devices(rng, (world.device_count,))
        heading = rng.uniform(0, 2 * np.pi, world.device_count)
        velocity = world.scenario.devices.speed_mps * np.column_stack([np.cos(heading), np.sin(heading)])
        return cls(rows, start_m, velocity, local_ghz, world.corners_m)

    def places_m(self, time_s: float | np.ndarray, devices: np.ndarray | slice = slice(None)) -> np.ndarray:
        """They move in straight lines that bounce off the edges of the area."""
        start_m = self.start_m[devices]
        if not self.velocity_mps[0].any():
            return start_m
        low, span = self.corners_m[0, :2], np.maximum(np.ptp(self.corners_m[:, :2], axis=0), 1)
        unfolded = start_m[:, :2] + self.velocity_mps[devices] * np.reshape(time_s, (-1, 1))
        return np.column_stack([low + span - np.abs((unfolded - low) % (2 * span) - span), start_m[:, 2]])


@dataclass(frozen=True, eq=False)
class Workload:
    """Every task, by arrival."""

    seed: int
    span_s: float  # in which tasks arrive
    devices: Devices
    arrival_s: np.ndarray
    device: np.ndarray
    data_mbit: np.ndarray
    megacycles: np.ndarray
    deadline_s: np.ndarray
    energy_j: np.ndarray
    dependent: np.ndarray  # each of these tasks waits for
    prerequisite: np.ndarray  # this one
    ids: pl.Series | None

    def fading(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, 2])


def draw_workload(world: World, seed: int) -> Workload:
    """What a trace does not give is drawn: a replayed task goes to a random device, with a random size."""
    scenario, count, rng = world.scenario, world.device_count, np.random.default_rng([seed, 0])
    check_pairs(count, world.nodes.height)
    span_s, given = _span_s(world), pl.DataFrame()
    if scenario.is_synchronised:
        slots = ceil(span_s / scenario.period_s - 1e-9)
        _check_count(slots * count)
        slot, device = np.nonzero(rng.random((slots, count)) < scenario.tasks.chance)
        arrival_s = slot * float(scenario.period_s)
    else:
        if world.trace is not None:
            given = world.trace.head(int(np.searchsorted(world.trace["time"].to_numpy(), span_s - 1e-9)))
        arrival_s = (
            _poisson_arrivals(scenario, span_s, rng) if world.trace is None else given["time"].to_numpy()
        )
        device = rng.integers(count, size=len(arrival_s))
    if not len(arrival_s):
        raise InputError("No task arrives in this time. Simulate for longer, or with more tasks.")
    has_sizes = {"data_mbit", "megacycles"} <= set(given.columns)
    data, cycles = world.draw_sizes(rng, (0,) if has_sizes else arrival_s.shape)
    if "size" in given.columns:
        data, cycles = (
            given["size"].to_numpy() * np.mean(each)
            for each in (scenario.tasks.data_mbit, scenario.tasks.megacycles)
        )
    drawn = {
        "device": device,
        "data_mbit": data,
        "megacycles": cycles,
        "deadline_s": np.full(len(device), scenario.tasks.deadline_s or inf, float),
        "energy_j": np.full(len(device), scenario.tasks.energy_j or inf, float),
    }
    for name in drawn.keys() & given.columns:
        own = given[name].to_numpy()
        drawn[name] = np.where(np.isnan(own), drawn[name], own) if given[name].has_nulls() else own
    return Workload(
        seed,
        span_s,
        Devices.drawn(world, np.random.default_rng([seed, 1])),
        arrival_s,
        **drawn,
        **_dependencies(world, len(arrival_s)),
        ids=given.get_column("id", default=None),
    )


def _span_s(world: World) -> float:
    scenario = world.scenario
    if scenario.duration_s:
        span_s = scenario.duration_s
    elif scenario.slots or world.trace is None:
        span_s = (scenario.slots or USUAL_SLOTS) * scenario.period_s
    else:
        span_s = (
            world.trace["time"][-1] / scenario.period_s + 1e-6
        ) // 1 * scenario.period_s + scenario.period_s
    if span_s > MAX_SLOTS * scenario.period_s:
        raise InputError(
            f"The run lasts {span_s / scenario.period_s:,.0f} slots, over the limit of {MAX_SLOTS:,}. Check "
            "the times' unit, or shorten it with duration_s."
        )
    return span_s


def _check_count(tasks: float) -> None:
    if tasks > MAX_SIMULATED:
        raise InputError(
            f"{tasks:,.0f} are over the limit of {MAX_SIMULATED:,} tasks. Simulate a shorter time."
        )


def _poisson_arrivals(scenario: Scenario, span_s: float, rng: np.random.Generator) -> np.ndarray:
    """With bursts, the rate switches between two levels as a Markov process, around the same mean."""
    rate, bursts = scenario.tasks.rate_per_s or 0, scenario.bursts
    _check_count(rate * span_s)
    edges, factors = np.array([0, span_s]), np.ones(1)
    if bursts:
        expected = span_s * bursts.share / bursts.mean_s
        _check_count(expected)
        count, starts_high = int(expected + 6 * expected**0.5 + 6), rng.random() < bursts.share
        spells = rng.exponential([bursts.mean_s * (1 / bursts.share - 1), bursts.mean_s], (count, 2))
        spells[0, 0] *= not starts_high
        edges = np.append(0, spells.cumsum()).clip(max=span_s)
        factors = np.tile([1, bursts.factor], count) / (1 + bursts.share * (bursts.factor - 1))
    so_far = np.append(0, (rate * factors * np.diff(edges)).cumsum())
    return np.interp(np.sort(rng.uniform(0, so_far[-1], rng.poisson(so_far[-1]))), so_far, edges)


def _dependencies(world: World, count: int) -> dict[str, np.ndarray]:
    """Among the first so many tasks."""
    dependent, prerequisite = world.dependencies
    kept = int(np.searchsorted(dependent, count))
    if prerequisite[:kept].max(initial=0) >= count:
        raise InputError("A task depends on one that arrives after the run ends. Simulate for longer.")
    return {"dependent": dependent[:kept], "prerequisite": prerequisite[:kept]}
