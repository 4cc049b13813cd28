"""What the service takes and gives, and a request as tables."""

from typing import Annotated, Literal

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from wayworks.common.errors import InputError, quoted
from wayworks.common.settings import Settings
from wayworks.edge import settings
from wayworks.edge.network.places import FLAT, ROUND
from wayworks.edge.settings import within

MOST_MB, MOST_TASKS, MOST_NODES, MOST_SECONDS = 5, 10_000, 2_000, 60


class _Placed(Settings):
    id: Annotated[
        str | None, Field(min_length=1, max_length=200, description="Its number, unless given.")
    ] = None
    x_m: Annotated[float, within("x_m")] | None = None
    y_m: Annotated[float, within("y_m")] | None = None
    latitude: Annotated[float, within("latitude")] | None = None
    longitude: Annotated[float, within("longitude")] | None = None


class Node(_Placed):
    """A capacity that is left out is the usual one: 8 MHz and 9 GHz, or the scenario's."""

    bandwidth_mhz: settings.Bandwidth | None = None
    cpu_ghz: settings.Cpu | None = None
    latency_s: Annotated[settings.Latency | None, Field(description="There and back.")] = None
    price: Annotated[settings.Price | None, Field(description="For a gigacycle.")] = None


class Task(_Placed):
    data_mbit: settings.Data
    megacycles: settings.Cycles
    cpu_ghz: settings.Cpu
    deadline_s: settings.Deadline | None = None
    energy_j: settings.Energy | None = None
    loss_db: Annotated[
        dict[str, Annotated[float, within("loss_db")]] | None, Field(description="Measured, by node id.")
    ] = None


class Question(Settings):
    """One slot."""

    model_config = ConfigDict(defer_build=False)

    tasks: Annotated[list[Task], Field(min_length=1, max_length=MOST_TASKS)]
    nodes: Annotated[
        list[Node] | None,
        Field(min_length=1, max_length=MOST_NODES, description="Unless given, the server's."),
    ] = None
    time_limit_s: Annotated[
        float | None, Field(gt=0, le=MOST_SECONDS, description="Unless given, the server's.")
    ] = None
    reserve: Annotated[
        bool, Field(description="Hold the shares on the server's nodes until the tasks should be done.")
    ] = False
    share: Annotated[float, Field(ge=0.01, le=1, description="The most of any node to give these tasks.")] = 1


class Decision(BaseModel):
    id: str
    node: Annotated[str | None, Field(description="Null for a task that runs on its device.")]
    bandwidth_mhz: float
    cpu_ghz: float
    delay_s: float
    energy_j: float
    late: bool
    over_energy: bool
    total_energy_j: float
    cost: float


class Summary(BaseModel):
    policy: str
    tasks: int
    offloaded: int
    mean_delay_s: float
    late: int
    over_energy: int
    gap: Annotated[float, Field(description="How far the mean delay may be above the best decision's.")]
    bound_s: float
    least_late: Annotated[int | None, Field(description="No decision has fewer late tasks.")]
    optimal: bool
    timed_out: Annotated[bool, Field(description="Whether time ran out, so that more might do better.")]
    local_delay_s: float
    mean_energy_j: float
    mean_total_energy_j: float
    cost: float


class Answer(BaseModel):
    decisions: list[Decision]
    summary: Summary
    reservation: Annotated[str | None, Field(description="What releases the shares early, if they are held.")]


class Health(BaseModel):
    status: Literal["ok", "overloaded"]
    policy: str
    running: int
    waiting: int
    reservations: int


class Problem(BaseModel):
    message: Annotated[str, Field(description="The cause, and the remedy.")]


def frame_of(rows: list[Node] | list[Task], kind: str, usual: object = None) -> pl.DataFrame:
    """A request's nodes or tasks, as the table that the readers would give."""
    ids = [row.id or str(number) for number, row in enumerate(rows, 1)]
    if len(set(ids)) < len(ids):
        raise InputError(f"Two {kind}s have the same id. Give each its own.")
    columns = {
        name: [getattr(row, name) for row in rows]
        for name in type(rows[0]).model_fields
        if name not in ("id", "loss_db")
    }
    for pair in (FLAT, ROUND):
        missing = sum(columns[name].count(None) for name in pair)
        if missing == 2 * len(rows):
            del columns[pair[0]], columns[pair[1]]
        elif missing:
            raise InputError(f"Only some {kind}s have both {pair[0]} and {pair[1]}. Give them for all.")
    return pl.DataFrame(
        {"id": ids}
        | {
            name: np.array([getattr(usual, name, np.inf) if each is None else each for each in column], float)
            for name, column in columns.items()
        }
    )


def losses_of(tasks: list[Task], node_ids: list[str]) -> list[tuple[int, int, float]]:
    """The task, the node and the decibels of each measured link in a request."""
    places, losses = {name: place for place, name in enumerate(node_ids)}, []
    for row, task in enumerate(tasks):
        for name, loss_db in (task.loss_db or {}).items():
            if name not in places:
                raise InputError(f"Task {row + 1} has a loss_db for {quoted(name)}, which is no node's id.")
            losses.append((row, places[name], loss_db))
    return losses
