"""A scenario with its files read: where everything is, and how to draw its tasks."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.tables import Reading, check_names, shared_by_tables
from wayworks.edge.model import Slot, path_gains
from wayworks.edge.network.arrivals import TRACE_TABLE, read_trace
from wayworks.edge.network.columns import DEVICE_COLUMNS
from wayworks.edge.network.places import Places, most_useful, square_sites
from wayworks.edge.network.tables import (
    NODE_TABLE,
    Listing,
    capacities_of,
    check_in_reach,
    check_pairs,
    read_devices,
    read_nodes,
)
from wayworks.edge.settings import Scenario

USUAL_NODES, USUAL_DEVICES = 5, 10
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")  # whose devices and arrivals are on different sheets


@dataclass(frozen=True, eq=False)
class World:
    """The nodes, devices and trace of a scenario. It draws the random parts of a run."""

    scenario: Scenario
    nodes: pl.DataFrame  # id, bandwidth_mhz, cpu_ghz, latency_s and price
    nodes_m: np.ndarray
    devices: pl.DataFrame | None  # from a file: id, and perhaps cpu_ghz
    devices_m: np.ndarray | None
    corners_m: np.ndarray  # of the area in which devices are drawn, and move
    trace: pl.DataFrame | None = None
    notes: tuple[str, ...] = ()  # on how its files were read
    cautions: tuple[str, ...] = ()  # likewise, for the findings

    @classmethod
    def of(cls, scenario: Scenario, reading: Reading | None = None) -> Self:
        nodes, devices, trace = listings = _read_files(scenario, reading or Reading())
        return replace(
            cls._laid_out(scenario, nodes, devices, trace.rows if trace else None),
            notes=tuple(dict.fromkeys(text for each in listings if each for text in each.notes)),
            cautions=tuple(dict.fromkeys(text for each in listings if each for text in each.cautions)),
        )

    @classmethod
    def _laid_out(
        cls, scenario: Scenario, nodes: Listing | None, devices: Listing | None, trace: pl.DataFrame | None
    ) -> Self:
        if trace is not None and "device" in trace.columns:
            named = devices.rows.height if devices else trace["device"].n_unique()
            if scenario.devices.count not in (None, named):
                raise InputError(
                    f"{scenario.tasks.trace} says which of {named:,} devices has each task. Remove count "
                    "under [devices], or add --column device=."
                )
            scenario = scenario.with_devices(named)
        if nodes is None:
            if devices:
                raise InputError(
                    "The scenario has a file of devices, so it needs one of nodes too. Add file under "
                    "[nodes]."
                )
            corners = np.array([[0, 0, 0], [scenario.area_m, scenario.area_m, 0.0]])
            world = cls(scenario, pl.DataFrame(), np.empty((0, 3)), None, None, corners, trace=trace)
            return world.with_nodes(USUAL_NODES if scenario.nodes.count is None else scenario.nodes.count)
        if (places := Places.of(nodes.rows, devices.rows if devices else None)) is None:
            raise InputError(
                f"{scenario.nodes.file}: a simulation needs positions: x_m and y_m, or latitude and "
                "longitude."
            )
        everything = np.concatenate([places.nodes_m, places.devices_m])
        corners = np.array([everything.min(axis=0), everything.max(axis=0)])
        if devices:
            check_pairs(len(places.devices_m), len(places.nodes_m))
            check_in_reach(path_gains(places.devices_m[:1000], places.nodes_m))
        else:
            spare_m = np.maximum(scenario.area_m - np.ptp(corners[:, :2], axis=0), 0)
            corners[:, :2] += np.outer([-0.5, 0.5], spare_m)
        world = cls(
            scenario,
            nodes.rows,
            places.nodes_m,
            devices.rows if devices else None,
            places.devices_m if devices else None,
            corners,
            trace,
        )
        if world.devices is not None and world.device_count > world.devices.height:
            raise InputError(
                f"{scenario.devices.file} has {world.devices.height:,} devices. Lower count under [devices], "
                "or remove it."
            )
        return world

    @property
    def device_count(self) -> int:
        return self.scenario.devices.count or (USUAL_DEVICES if self.devices is None else self.devices.height)

    @cached_property
    def capacities(self) -> dict[str, np.ndarray]:
        return capacities_of(self.nodes, self.scenario)

    @cached_property
    def dependencies(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows of the trace, in pairs: each of the first waits for the second."""
        if self.trace is None or "depends_on" not in self.trace.columns:
            return np.zeros(0, int), np.zeros(0, int)
        lists = self.trace["depends_on"]
        dependent = np.repeat(np.arange(len(lists)), lists.list.len().fill_null(0).to_numpy())
        return dependent, lists.explode().drop_nulls().to_numpy().astype(int)

    @property
    def has_deadlines(self) -> bool:
        return bool(
            self.scenario.tasks.deadline_s or (self.trace is not None and "deadline_s" in self.trace.columns)
        )

    def with_chosen_nodes(self) -> Self:
        """As many as the scenario asks for."""
        return self if self.scenario.nodes.count is None else self.with_nodes(self.scenario.nodes.count)

    def with_nodes(self, count: int) -> Self:
        """So many nodes over the square, or the most useful of the real sites."""
        if self.scenario.nodes.file is None:
            usual = self.scenario.nodes
            names = pl.Series("id", [f"N{number + 1}" for number in range(count)], dtype=pl.String)
            nodes = names.to_frame().with_columns(
                **{
                    name: float(getattr(usual, name))
                    for name in ("bandwidth_mhz", "cpu_ghz", "latency_s", "price")
                }
            )
            return replace(self, nodes=nodes, nodes_m=square_sites(count, self.scenario.area_m))
        if count > self.nodes.height:
            raise InputError(
                f"{self.scenario.nodes.file} has {self.nodes.height:,} nodes, so {count:,} cannot be used. "
                "Ask for fewer."
            )
        devices_m = (
            self.devices_m
            if self.devices_m is not None
            else np.random.default_rng(0).uniform(self.corners_m[0], self.corners_m[1], (1000, 3))
        )
        kept = (
            np.sort(most_useful(self.nodes_m, devices_m, count))
            if count < self.nodes.height
            else np.arange(count)
        )
        return replace(self, nodes=self.nodes[kept], nodes_m=self.nodes_m[kept])

    def draw_devices(
        self, rng: np.random.Generator, shape: tuple[int, ...]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each one's row in the file, its position and its CPU. The shape ends in the count of devices."""
        rows = np.broadcast_to(np.arange(shape[-1]), shape)
        local_ghz = rng.uniform(*self.scenario.devices.cpu_ghz, shape)
        if self.devices is None or self.devices_m is None:
            return rows, rng.uniform(self.corners_m[0], self.corners_m[1], (*shape, 3)), local_ghz
        rows = np.sort(rng.random((*shape[:-1], self.devices.height)).argsort()[..., : shape[-1]])
        return (
            rows,
            self.devices_m[rows],
            self.devices["cpu_ghz"].to_numpy()[rows] if "cpu_ghz" in self.devices.columns else local_ghz,
        )

    def draw_sizes(self, rng: np.random.Generator, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
        """Megabits and megacycles."""
        return rng.uniform(*self.scenario.tasks.data_mbit, shape), rng.uniform(
            *self.scenario.tasks.megacycles, shape
        )

    def draw_slots(self, rng: np.random.Generator, count: int) -> Slot:
        """Independent slots as the paper has them, stacked: new devices and tasks each time."""
        shape = (count, self.device_count)
        check_pairs(count * self.device_count, self.nodes.height)
        _, places_m, local_ghz = self.draw_devices(rng, shape)
        return self.slot(*self.draw_sizes(rng, shape), local_ghz, self.signals(places_m, rng))

    def signals(self, devices_m: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """For each device and node, with new fading."""
        signal = self.scenario.radio.signal_mhz * path_gains(devices_m, self.nodes_m)
        fading = self.scenario.fading
        if fading.rayleigh:
            signal *= rng.standard_exponential(signal.shape)
        if fading.shadowing_db:
            signal *= 10 ** (fading.shadowing_db * rng.standard_normal(signal.shape) / 10)
        return signal

    def slot(
        self, data_mbit: np.ndarray, megacycles: np.ndarray, local_ghz: np.ndarray, signal_mhz: np.ndarray
    ) -> Slot:
        """These tasks under the scenario's limits, with every node free."""
        shape, tasks = data_mbit.shape, self.scenario.tasks
        capacities = {name: np.tile(each, (*shape[:-1], 1)) for name, each in self.capacities.items()}
        return Slot(
            data_mbit=data_mbit,
            megacycles=megacycles,
            local_ghz=local_ghz,
            deadline_s=np.full(shape, tasks.deadline_s or inf, float),
            energy_j=np.full(shape, tasks.energy_j or inf, float),
            energy_price=np.zeros(shape),
            signal_mhz=signal_mhz,
            powers=self.scenario.powers,
            **capacities,
        )


def _read_files(
    scenario: Scenario, reading: Reading
) -> tuple[Listing | None, Listing | None, Listing | None]:
    """Of nodes, of devices, and the trace."""
    check_names(reading.columns, (*NODE_TABLE, *DEVICE_COLUMNS, *TRACE_TABLE))
    node_file, device_file, trace_file = scenario.files
    with shared_by_tables(reading) as shared:
        nodes = read_nodes(node_file, shared, scenario.nodes) if node_file else None
        devices = read_devices(device_file, shared) if device_file else None
        if trace_file is None:
            return nodes, devices, None
        ids = devices.rows["id"] if devices else None
        is_both = device_file == trace_file and trace_file.suffix.lower() not in _WORKBOOKS
        return (
            nodes,
            devices,
            read_trace(trace_file, scenario.tasks.size_column, shared, ids, lists_devices=is_both),
        )
