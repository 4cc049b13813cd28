"""Reading the tables of nodes, devices, tasks and path losses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, counted, listed, quoted
from wayworks.common.tables import Column, Reading, Source, Table, read_table
from wayworks.edge.model import NODE_FIELDS, Slot, path_gains
from wayworks.edge.network import columns
from wayworks.edge.network.columns import (
    read_ids,
    read_quantity,
    refuse_near_misses,
    refuse_present,
    row_finder,
)
from wayworks.edge.network.places import FLAT, ROUND, Places
from wayworks.edge.settings import MAX_NODES, MAX_PAIRS, MAX_TASKS, NodeSettings, Scenario

NODE_TABLE = (*columns.NODE_COLUMNS, *columns.UNMODELLED_OF_NODES)
TASK_TABLE = (*columns.TASK_COLUMNS, columns.DEPENDS_ON, columns.TIME, *columns.UNMODELLED_OF_TASKS)
NOT_MODELLED = "it is not in the model."
_FARTHEST_M = 50_000


@dataclass(frozen=True, eq=False)
class Listing:
    """A table in our columns and units, and what there is to say about how it was read."""

    rows: pl.DataFrame
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()  # which belong among the findings

    @classmethod
    def of(cls, table: Table, rows: pl.DataFrame) -> Self:
        """The rows that were read from `table`, with what was left out of them."""
        notes = []
        if table.unused:
            notes.append(f"{table.name}: nothing is read from {listed(map(quoted, table.unused))}.")
        if table.notes:
            notes.append(f"{table.name}: {counted(len(table.notes), 'row')} of titles or notes skipped.")
        return cls(rows, tuple(notes), table.cautions)


def read_nodes(source: Source, reading: Reading, usual: NodeSettings) -> Listing:
    """A node with no bandwidth, CPU, latency or price of its own has the usual one."""
    table = _table(
        source,
        NODE_TABLE,
        ("id", "x_m", "latitude", "bandwidth_mhz"),
        replace(reading, usual_sheet="nodes"),
        MAX_NODES,
    )
    refuse_near_misses(table, ("latency_s", "price", "bandwidth_mhz", "cpu_ghz"), reading.columns)
    refuse_present(table, columns.UNMODELLED_OF_NODES, NOT_MODELLED)
    usuals = {"bandwidth_mhz": usual.bandwidth_mhz, "cpu_ghz": usual.cpu_ghz}
    extras = {"latency_s": usual.latency_s, "price": usual.price}
    listing = _listing(
        table, [read_quantity(table, name, empty=value) for name, value in (usuals | extras).items()]
    )
    assumed = [
        f"{table.name}: {name} is taken as {value:g} where it is not given."
        for name, value in usuals.items()
        if not table[name].str.contains(r"\d").fill_null(False).all()
    ]
    return replace(listing, notes=(*listing.notes, *assumed), cautions=_cautions(table, usuals, reading))


def read_devices(source: Source, reading: Reading) -> Listing:
    """Their positions, and their own CPU if the table has it."""
    table = _table(
        source,
        columns.DEVICE_COLUMNS,
        ("x_m", "latitude"),
        replace(reading, usual_sheet="devices"),
        MAX_TASKS,
    )
    return _listing(table, [read_quantity(table, "cpu_ghz")] if "cpu_ghz" in table else [])


def read_tasks(source: Source, reading: Reading) -> Listing:
    """The tasks of one slot. A limit that is left out is endless."""
    table = _table(
        source,
        TASK_TABLE,
        ("data_mbit", "megacycles"),
        replace(reading, usual_sheet="tasks"),
        MAX_TASKS,
    )
    refuse_near_misses(table, ("deadline_s", "energy_j", "depends_on"), reading.columns)
    refuse_present(table, columns.UNMODELLED_OF_TASKS, NOT_MODELLED)
    staggered = [columns.TIME] if table["time"].n_unique() > 1 else []
    refuse_present(
        table,
        [columns.DEPENDS_ON, *staggered],
        "decide starts every task at once. Run simulate, with this table as the scenario's trace and as its "
        "file of devices.",
    )
    needed = [read_quantity(table, name) for name in ("data_mbit", "megacycles", "cpu_ghz")]
    limits = [read_quantity(table, name, empty=inf) for name in ("deadline_s", "energy_j")]
    return replace(_listing(table, needed + limits), cautions=_cautions(table, ["deadline_s"], reading))


def read_losses(source: Source, reading: Reading, tasks: pl.DataFrame, nodes: pl.DataFrame) -> Listing:
    """The task, the node and the decibels of each measured link. Tasks and nodes are rows of their tables."""
    table = read_table(
        source, columns.LOSS_COLUMNS, keys=("loss_db",), reading=replace(reading, usual_sheet="losses")
    )
    places = []
    for name, rows in {"task": tasks, "node": nodes}.items():
        if name not in table:
            raise InputError(
                f"{table.name} has no {name} column. Give a row for each link: task, node and loss_db."
            )
        places.append(table.convert(name, row_finder(rows["id"]), pl.Int64))
        table.refuse(name, places[-1].is_null(), f"is not the id of a {name}. Correct it, or remove the row.")
    table.refuse(
        "node",
        ~(places[0] * nodes.height + places[1]).is_first_distinct(),
        "is there twice for this task. Keep one.",
    )
    return Listing.of(table, pl.DataFrame([*places, read_quantity(table, "loss_db")]))


def slot_of(
    nodes: pl.DataFrame, tasks: pl.DataFrame, losses: Sequence[tuple[int, int, float]], scenario: Scenario
) -> tuple[Slot, Places | None]:
    """A link's loss is the measured one, or else comes from the positions. With neither, there is no link."""
    check_pairs(tasks.height, nodes.height)
    places = Places.of(nodes, tasks)
    if places is None and not losses:
        raise InputError(
            "Nodes and tasks both need positions: x_m and y_m, or latitude and longitude. Or give measured "
            "path losses."
        )
    gains = path_gains(places.devices_m, places.nodes_m) if places else np.zeros((tasks.height, nodes.height))
    if losses:
        task, node, loss_db = map(np.array, zip(*losses, strict=True))
        gains[task, node] = 10 ** (-loss_db / 10)
    else:
        check_in_reach(gains)
    gains *= scenario.radio.signal_mhz
    own = {name: tasks[name].to_numpy() for name in ("data_mbit", "megacycles", "deadline_s", "energy_j")}
    return Slot(
        **own,
        **capacities_of(nodes, scenario),
        local_ghz=tasks["cpu_ghz"].to_numpy(),
        energy_price=np.zeros(tasks.height),
        signal_mhz=gains,
        powers=scenario.powers,
    ), places


def capacities_of(nodes: pl.DataFrame, scenario: Scenario) -> dict[str, np.ndarray]:
    """The nodes' fields of a slot."""
    own = [nodes[name].to_numpy() for name in ("bandwidth_mhz", "cpu_ghz", "latency_s")]
    return dict(zip(NODE_FIELDS, [*own, scenario.cost_weight_s * nodes["price"].to_numpy()], strict=True))


def check_pairs(tasks: int, nodes: int) -> None:
    """Refuse a network whose table of links would be too large."""
    if tasks * nodes > MAX_PAIRS:
        raise InputError(
            f"{counted(tasks, 'task')} on {counted(nodes, 'node')} are over the limit of {MAX_PAIRS:,} "
            "pairs. Split the network into districts."
        )


def check_in_reach(gains: np.ndarray) -> None:
    """Refuse positions so far apart that their order or unit must be wrong."""
    if gains.size and gains.max() < path_gains(np.zeros((1, 1)), np.full((1, 1), _FARTHEST_M)).item():
        raise InputError(
            f"Every device is over {_FARTHEST_M // 1000} km from every node. Check that both tables have "
            "their coordinates in the same order and unit."
        )


def _table(
    source: Source, known: Sequence[Column], keys: Sequence[str], reading: Reading, most: int
) -> Table:
    table = read_table(source, known, keys=keys, reading=reading)
    if len(table) > most:
        raise InputError(
            f"{table.name}: {len(table):,} rows are over the limit of {most:,}. Split the network into "
            "districts."
        )
    return table


def _cautions(table: Table, optional: Iterable[str], reading: Reading) -> tuple[str, ...]:
    """The table's own, and where a column is missing and one of numbers that might be it goes unread."""
    missing = [name for name in optional if name not in table.headers and name not in reading.columns]
    unread = [quoted(header) for header, value in table.unused.items() if value[:1].isdigit()]
    text = f"Missing from {table.name}: {listed(missing)}. Not read: {listed(unread)}. See --column."
    return (*table.cautions, text) if missing and unread else table.cautions


def _listing(table: Table, quantities: list[pl.Series]) -> Listing:
    position = [
        read_quantity(table, name)
        for pair in (FLAT, ROUND)
        if any(name in table for name in pair)
        for name in pair
    ]
    columns.refuse_huddle(table, position)
    return Listing.of(table, pl.DataFrame([read_ids(table), *position, *quantities]))
