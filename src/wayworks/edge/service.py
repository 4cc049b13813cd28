"""The paper's edge manager node, over HTTP."""

from typing import Annotated, Any

import numpy as np
import polars as pl
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from wayworks import __version__
from wayworks.common.errors import InputError, quoted
from wayworks.common.serving import guard
from wayworks.common.settings import Settings, explain_fault
from wayworks.edge import settings
from wayworks.edge.network.places import FLAT, ROUND
from wayworks.edge.network.tables import slot_of
from wayworks.edge.network.world import World
from wayworks.edge.policies import Decider
from wayworks.edge.settings import Scenario, within
from wayworks.edge.workflow.deciding import decide_slot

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
    time_limit_s: Annotated[float | None, Field(gt=0, le=MOST_SECONDS)] = None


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


class Answer(BaseModel):
    decisions: list[Decision]
    summary: Annotated[
        dict[str, Any], Field(description="The figures of summary.json, such as mean_delay_s, late and gap.")
    ]


def manager(
    nodes: pl.DataFrame | None, decider: Decider, scenario: Scenario, time_limit_s: float, token: str | None
) -> FastAPI:
    """The app, with its kernels compiled."""
    _warm_up(decider)
    app = FastAPI(title="Wayworks edge manager", version=__version__, redoc_url=None)
    guard(app, token=token, most_mb=MOST_MB)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers even while every worker is busy."""
        return {"status": "ok", "policy": decider.name}

    @app.post("/decide", response_model=Answer)
    def decide(question: Question) -> Response:
        """Decide who offloads where, with what bandwidth and CPU."""
        if (network := _frame(question.nodes, "node", scenario.nodes) if question.nodes else nodes) is None:
            raise InputError("There are no nodes. Put them in the request, or start the server with --nodes.")
        tasks, node_ids = _frame(question.tasks, "task"), network["id"].to_list()
        slot, _ = slot_of(network, tasks, _losses(question.tasks, node_ids), scenario.radio)
        columns, summary = decide_slot(
            slot, tasks["id"].to_list(), node_ids, decider, question.time_limit_s or time_limit_s
        )
        rows = zip(
            *(each.tolist() if isinstance(each, np.ndarray) else each for each in columns.values()),
            strict=True,
        )
        return JSONResponse(
            {"decisions": [dict(zip(columns, row, strict=True)) for row in rows], "summary": summary}
        )

    @app.exception_handler(InputError)
    @app.exception_handler(RequestValidationError)
    async def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"message": _message(error).encode(errors="replace").decode()}, 422)

    return app


def _message(error: Exception) -> str:
    if not isinstance(error, RequestValidationError):
        return str(error)
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or isinstance(error.body, bytes):
        return "The body is not JSON. Send JSON, with Content-Type: application/json."
    return explain_fault("The request", error.body, fault | {"loc": fault["loc"][1:]})


def _frame(rows: list[Node] | list[Task], kind: str, usual: object = None) -> pl.DataFrame:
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


def _losses(tasks: list[Task], node_ids: list[str]) -> list[tuple[int, int, float]]:
    places, losses = {name: place for place, name in enumerate(node_ids)}, []
    for row, task in enumerate(tasks):
        for name, loss_db in (task.loss_db or {}).items():
            if name not in places:
                raise InputError(f"Task {row + 1} has a loss_db for {quoted(name)}, which is no node's id.")
            losses.append((row, places[name], loss_db))
    return losses


def _warm_up(decider: Decider) -> None:
    import scipy.optimize  # noqa: F401 (the solver would import it during the first hard request)

    slots = World.of(Scenario.of({"tasks": {"deadline_s": 3}}).with_devices(20)).draw_slots(
        np.random.default_rng(0), 5
    )
    for case in range(5):
        slot = slots[case].part(np.arange(4 + 4 * case), np.arange(5))
        decide_slot(slot, [""] * len(slot.local_s), [""] * 5, decider, MOST_SECONDS)
