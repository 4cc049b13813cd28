"""One run of a workload on a network, played to its end or a decision at a time."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from wayworks.common.compiled import Record
from wayworks.common.errors import InputError, quoted
from wayworks.common.parallel import stop_if_abandoned
from wayworks.edge.network.outages import draw_outages
from wayworks.edge.network.workload import Workload
from wayworks.edge.network.world import World
from wayworks.edge.simulator import events, records
from wayworks.edge.simulator.calendar import empty_calendar
from wayworks.edge.simulator.features import FEATURES, OPTIONS
from wayworks.edge.simulator.records import NONE, SHARINGS, State

MOST_LINKS = 32  # of a task: its strongest nodes
LARGEST_FEATURE = 10.0  # in an observation
DELAY_WEIGHT = 0.05  # of a unit of delay against a late task
_EVENTS_A_LOOK, _PAIRS_AT_ONCE = 20_000, 1_000_000
_UNPROJECTED = FEATURES.index("late")  # the features before it need no projection, but for the saving
_TASKS_AT_ONCE = 2000  # so that their records stay in the cache from one column to the next
_NO_WEIGHTS = np.zeros(0)


class Episode:
    """Its `state` is the kernels', and holds the results once `is_done`."""

    def __init__(self, world: World, work: Workload, sharing: str, *, links: bool = True) -> None:
        self.world, self.work, self.sharing, self.is_done = world, work, sharing, False
        self.outages = draw_outages(world, work.span_s, work.seed)
        devices, tasks = world.device_count, _tasks(world, work)
        self.state = State(
            _manager(world, work, sharing),
            tasks,
            _jobs(work),
            _nodes(world),
            _outage_events(self.outages),
            _links(world, work) if links else np.zeros((1, 0), records.LINK),
            work.dependent[np.argsort(work.prerequisite, kind="stable")].astype(np.int32),
            np.zeros(devices, np.int32),
            *empty_calendar(world.nodes.height + devices),
            np.zeros(devices + 1, np.int32),
            np.zeros(devices + 1, records.JOB),
            np.zeros(OPTIONS, np.int32),
            np.zeros((OPTIONS, len(FEATURES))),
        )

    @cached_property
    def manager(self) -> Record:
        return self.state.manager[0]

    @property
    def cost(self) -> float:
        """So far: 1 for each late task, less for each over its energy cap, and a little for their delay."""
        return float(self.manager["cost"])

    def play_weights(self, weights: np.ndarray) -> Iterator[None]:
        """Each task takes the option whose features score most. Yields now and then."""
        self.manager["projects"] = weights[0] != 0 or weights[_UNPROJECTED:].any()
        weights = np.trim_zeros(weights, "b")
        while not self.is_done:
            self._advance(events.BY_WEIGHTS, weights)
            yield

    def play_function(self, choose: Callable[[np.ndarray], tuple[Any, ...]]) -> Iterator[None]:
        """Each task takes the answer that a function gives to the features of its options."""
        observation = self.ask()
        while not self.is_done:
            self.answer(*choose(observation))
            observation = self.ask()
            yield

    def ask(self) -> np.ndarray:
        """Play up to the next decision, and return the features of its options: all zero at the end."""
        self.play_until_asked(events.BY_ANSWER)
        seen = self.state.options.clip(-LARGEST_FEATURE, LARGEST_FEATURE).astype(np.float32)
        return seen * (not self.is_done)

    def answer(self, option: object, claims: tuple[float, float] = (1.0, 1.0)) -> None:
        """An option that is not allowed means the device. Claims weigh its shares of bandwidth and CPU."""
        number = np.asarray(option)
        if number.size != 1 or number.dtype.kind not in "iu" or not 0 <= number.item() < OPTIONS:
            raise InputError(
                f"The policy chose {quoted(option)}. Choose a whole number from 0 to {OPTIONS - 1}."
            )
        self.manager["answer"] = number.item()
        self.manager["send_claim"], self.manager["run_claim"] = claims

    def play_until_asked(self, decider: int) -> None:
        while self._advance(decider, _NO_WEIGHTS) == events.PAUSED:
            pass

    def _advance(self, decider: int, weights: np.ndarray) -> int:
        stop_if_abandoned()
        reason = events.advance(self.state, decider, weights, _EVENTS_A_LOOK)
        self.is_done = reason == events.DONE
        return reason


def _manager(world: World, work: Workload, sharing: str) -> np.ndarray:
    scenario, manager = world.scenario, np.zeros(1, records.MANAGER)
    powers, cloud = scenario.powers, scenario.cloud
    deadlines = work.deadline_s[np.isfinite(work.deadline_s)]
    has_limits = len(deadlines) or np.isfinite(work.energy_j).any()
    local_s = work.megacycles.mean() / 1000 / work.devices.local_ghz.mean()
    settings = {
        "sharing": SHARINGS.index(sharing),
        "most_retries": scenario.outages.retries,
        "retry_s": scenario.outages.retry_s,
        "answer": NONE,
        "projects": True,
        "period": scenario.period_s,
        "unit": np.median(deadlines[:: len(deadlines) // 1000 + 1]) if len(deadlines) else local_s,
        "delay_weight": DELAY_WEIGHT if has_limits else 1,
        "budget": scenario.devices.energy_budget_j or 0,
        "send_claim": 1,
        "run_claim": 1,
        **dict(zip(("send_w", "wait_w", "server_w", "capped_server_w"), powers, strict=True)),
    }
    if cloud:
        settings |= {
            "cloud_ghz": cloud.cpu_ghz,
            "cloud_latency": cloud.latency_s,
            "cloud_toll": cloud.price * scenario.cost_weight_s,
            "backhaul": cloud.backhaul_mbps,
        }
    for name, value in settings.items():
        manager[name] = value
    return manager


def _tasks(world: World, work: Workload) -> np.ndarray:
    count, scenario, release_s = len(work.arrival_s), world.scenario, work.arrival_s
    if scenario.slot_s and not scenario.is_synchronised:
        release_s = np.maximum(np.ceil(release_s / scenario.slot_s - 1e-9) * scenario.slot_s, release_s)
    dependents = np.bincount(work.prerequisite, minlength=count)
    columns = {
        "arrival": work.arrival_s,
        "release": release_s,
        "device": work.device,
        "link": np.arange(count) if _links_vary(world) else work.device,
        "data": work.data_mbit,
        "cycles": work.megacycles / 1000,
        "deadline": work.deadline_s,
        "cap": work.energy_j,
        "blockers": 1 + np.bincount(work.dependent, minlength=count),
        "dependents": dependents,
        "end_dependent": dependents.cumsum(),
    }
    tasks = np.zeros(count, records.TASK)
    for start in range(0, count, _TASKS_AT_ONCE):
        rows = tasks[start : start + _TASKS_AT_ONCE]
        for name, column in columns.items():
            rows[name] = column[start : start + _TASKS_AT_ONCE]
    return tasks


def _jobs(work: Workload) -> np.ndarray:
    jobs = np.zeros(len(work.devices.local_ghz), records.JOB)
    jobs["local_ghz"] = work.devices.local_ghz
    return jobs


def _nodes(world: World) -> np.ndarray:
    nodes = np.zeros(world.nodes.height, records.NODE)
    for name, values in zip(("bandwidth", "cpu", "latency", "toll"), world.capacities.values(), strict=True):
        nodes[name] = values
    nodes["first_member"], nodes["outages"] = NONE, (nodes["bandwidth"] <= 0) | (nodes["cpu"] <= 0)
    return nodes


def _outage_events(outages: np.ndarray) -> np.ndarray:
    changes = np.zeros(2 * len(outages), records.OUTAGE)
    changes["node"], changes["time"] = np.tile(outages[:, 0], 2), outages[:, 1:].T.ravel()
    changes["change"] = np.repeat([1, -1], len(outages))
    return changes[np.argsort(changes["time"], kind="stable")]


def _links_vary(world: World) -> bool:
    scenario = world.scenario
    return bool(scenario.devices.speed_mps or scenario.fading.rayleigh or scenario.fading.shadowing_db)


def _links(world: World, work: Workload) -> np.ndarray:
    """The strongest nodes of each task as it arrives, or of each device where nothing moves or fades."""
    devices, count = work.devices, world.nodes.height
    places_m = devices.places_m(work.arrival_s, work.device) if _links_vary(world) else devices.start_m
    links, rng = np.zeros((len(places_m), min(count, MOST_LINKS)), records.LINK), work.fading()
    stride = _PAIRS_AT_ONCE // max(count, 1) + 1
    for start in range(0, len(links) if count else 0, stride):
        signal, rows = world.signals(places_m[start : start + stride], rng), links[start : start + stride]
        rows["node"] = np.argsort(-signal, axis=1, kind="stable")[:, :MOST_LINKS]
        rows["signal"] = np.take_along_axis(signal, rows["node"], 1)
    return links
