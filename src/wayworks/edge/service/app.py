"""The service's routes."""

import asyncio
import json
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event
from typing import Any

import numpy as np
import polars as pl
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from wayworks import __version__
from wayworks.common.errors import InputError
from wayworks.common.parallel import usable_cores
from wayworks.common.serving import guard
from wayworks.common.settings import explain_fault
from wayworks.edge.network.tables import slot_of
from wayworks.edge.network.world import World
from wayworks.edge.policies import Decider
from wayworks.edge.service.bodies import MOST_MB, Answer, Health, Problem, Question, frame_of, losses_of
from wayworks.edge.service.lanes import BusyError, Lane
from wayworks.edge.service.reference import reference_page
from wayworks.edge.service.reservations import Reservations
from wayworks.edge.settings import Scenario
from wayworks.edge.solver import Timer, solve_greedily
from wayworks.edge.workflow.shared.one_slot import decide_slot

_SMALL_BYTES = 50_000  # some 300 tasks
_LONGEST_CALL_S = 2.0  # that work goes on for, once its client has left
_GUARDED = {
    401: "The token is missing or wrong.",
    403: "The request is from another site, or to another name.",
}
_REFUSED = {
    411: "The body's length is not stated.",
    413: f"The body is over {MOST_MB} MB.",
    422: "The question cannot be used.",
    503: "No worker came free within half a second. Try again after Retry-After.",
}


@dataclass(frozen=True)
class _Manager:
    nodes: pl.DataFrame | None
    decider: Decider
    scenario: Scenario
    time_limit_s: float
    reservations: Reservations = field(default_factory=Reservations)

    def answer(self, question: Question, abandoned: Event) -> Response:
        network = frame_of(question.nodes, "node", self.scenario.nodes) if question.nodes else self.nodes
        if network is None:
            raise InputError("There are no nodes. Put them in the request, or start the server with --nodes.")
        if question.nodes and question.reserve:
            raise InputError("Only the server's own nodes can be reserved. Leave out nodes, or reserve.")
        tasks = frame_of(question.tasks, "task")
        whole, _ = slot_of(network, tasks, losses_of(question.tasks, network["id"].to_list()), self.scenario)
        free = whole if question.nodes else self.reservations.offered(whole)
        slot = replace(
            free,
            bandwidth_mhz=np.minimum(free.bandwidth_mhz, question.share * whole.bandwidth_mhz),
            cpu_ghz=np.minimum(free.cpu_ghz, question.share * whole.cpu_ghz),
        )
        timer = Timer.of(question.time_limit_s or self.time_limit_s)
        timer = replace(timer, abandoned=abandoned, longest_call_s=_LONGEST_CALL_S)
        allocation, columns, summary = decide_slot(slot, tasks["id"].to_list(), network, self.decider, timer)
        lists = (each.tolist() if isinstance(each, np.ndarray) else each for each in columns.values())
        is_kept = question.reserve and not abandoned.is_set()
        return JSONResponse(
            {
                "decisions": [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)],
                "summary": summary,
                "reservation": self.reservations.keep(slot, allocation) if is_kept else None,
            }
        )


def manager(
    nodes: pl.DataFrame | None, decider: Decider, scenario: Scenario, time_limit_s: float, token: str | None
) -> FastAPI:
    """The app, with its kernels compiled.

    Large or long requests have a lane of their own, so that they never keep a small one waiting. Those that
    reserve go one at a time, so that no share is given twice.
    """
    _warm_up(decider)
    own = _Manager(nodes, decider, scenario, time_limit_s)
    lanes = quick, slow, reserving = Lane(usable_cores()), Lane(max(usable_cores() // 2, 1)), Lane(1)
    app = FastAPI(
        title="Wayworks edge manager",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        responses=_problems(_GUARDED),
    )
    guard(app, token=token, most_mb=MOST_MB)

    @app.post("/decide", response_model=Answer, responses=_problems(_REFUSED))
    async def decide(request: Request) -> Response:
        """Decide who offloads where, with what bandwidth and CPU. The body is a Question."""
        try:
            body = await request.body()
            is_small = len(body) <= _SMALL_BYTES
            question = _question(body) if is_small else await slow.run(request, lambda _: _question(body))
            is_quick = is_small and (question.time_limit_s or 0) <= time_limit_s
            lane = reserving if question.reserve else quick if is_quick else slow
            return await lane.run(request, partial(own.answer, question))
        except InputError as error:
            return JSONResponse({"message": str(error).encode(errors="replace").decode()}, 422)
        except (BusyError, ClientDisconnect, asyncio.CancelledError):  # the last when the server stops
            return JSONResponse(
                {"message": "The server is busy. Try again in a second."}, 503, {"Retry-After": "1"}
            )

    @app.delete(
        "/reservations/{name}", status_code=204, responses=_problems({422: "The name cannot be used."})
    )
    async def release(name: str) -> None:
        """Give a reservation's shares back early. One that has ended is no error."""
        own.reservations.release(name)

    @app.get("/health", responses={503: {"model": Health, "description": "Requests are being refused."}})
    async def health(response: Response) -> Health:
        """Whether the server can take work. It answers even while every worker is busy."""
        is_overloaded = quick.is_stuck or any(lane.is_refusing for lane in lanes)
        response.status_code = 503 if is_overloaded else 200
        return Health(
            status="overloaded" if is_overloaded else "ok",
            policy=decider.name,
            running=sum(lane.running for lane in lanes),
            waiting=sum(lane.waiting for lane in lanes),
            reservations=len(own.reservations),
        )

    page = reference_page(_with_question(app.openapi()))
    app.add_route("/docs", lambda _: HTMLResponse(page), include_in_schema=False)
    return app


def _problems(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": text} for status, text in meanings.items()}


def _with_question(schema: dict[str, Any]) -> dict[str, Any]:
    """FastAPI does not see the body, which is parsed only once a worker is free."""
    question = Question.model_json_schema(ref_template="#/components/schemas/{model}")
    parts = question.pop("$defs")
    schema["components"]["schemas"] = {"Question": question, **parts, **schema["components"]["schemas"]}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Question"}}}
    schema["paths"]["/decide"]["post"]["requestBody"] = {"required": True, "content": content}
    return schema


def _question(body: bytes) -> Question:
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("The body is missing, or is not JSON. Send a JSON object with tasks.") from None
    try:
        return Question.model_validate(given)
    except ValidationError as error:
        raise InputError(explain_fault("The request", given, error.errors()[0])) from None


def _warm_up(decider: Decider) -> None:
    """Load the kernels now, so that the first request need not."""
    world = World.of(Scenario.of({"tasks": {"deadline_s": 3}}).with_devices(20))
    slots = world.draw_slots(np.random.default_rng(0), 5)
    solve_greedily(slots[0])
    for case in range(5):
        slot = slots[case].part(np.arange(4 + 4 * case), np.arange(5))
        decide_slot(slot, [""] * len(slot.local_s), world.nodes, decider, Timer())
