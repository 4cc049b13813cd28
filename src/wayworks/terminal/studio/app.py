"""The page's routes. A tab opens a desk, puts files on it, and asks it questions."""

import re
import secrets
from collections import OrderedDict
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from wayworks.common.errors import InputError
from wayworks.common.files import Upload
from wayworks.common.report import render_page
from wayworks.common.serving import guard
from wayworks.common.workbooks import workbook_bytes
from wayworks.terminal import example
from wayworks.terminal.report import forecast_page
from wayworks.terminal.studio.desk import Desk, Question, Role

MAX_UPLOAD_MB = 50

_MOST_DESKS = 12
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_OPTION_FIELDS = ("date-order", "airport", "timezone", "date", "share")


def make_app(token: str | None = None) -> FastAPI:
    """Desks are known only by random names, and the one unused for longest makes room for a new one."""
    app = FastAPI(openapi_url=None)
    app.state.desks = OrderedDict()
    guard(app, token=token, most_mb=MAX_UPLOAD_MB)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.get("/", response_class=HTMLResponse)(page)
    app.post("/desks")(open_desk)
    app.put("/desks/{name}/files/{role}")(put_file)
    for route in (use_example, forecast, plan, report, workbook):
        app.post(f"/desks/{{name}}/{route.__name__}", response_model=None)(route)
    return app


async def _desk(name: str, request: Request) -> Desk:
    desks = request.app.state.desks
    if name not in desks:
        raise HTTPException(404, "This page was idle for too long. Reload it, and add your files again.")
    desks.move_to_end(name)
    return desks[name]


OwnDesk = Annotated[Desk, Depends(_desk)]
Asked = Annotated[dict[str, Any], Body()]


def page() -> str:
    packages = ("wayworks.terminal.studio", "wayworks.terminal.report")
    return render_page(packages, "studio.html", title="Wayworks terminal", most_mb=MAX_UPLOAD_MB)


async def open_desk(request: Request) -> dict[str, str]:
    desks, name = request.app.state.desks, secrets.token_urlsafe(16)
    desks[name] = Desk()
    if len(desks) > _MOST_DESKS:
        desks.popitem(last=False)
    return {"name": name}


async def put_file(desk: OwnDesk, role: Role, request: Request, filename: str = "") -> dict[str, str]:
    """With no name, it takes the file away."""
    upload = Upload(filename[:200], await request.body()) if filename else None

    def put() -> None:
        with desk.lock:
            desk.put(role, upload)

    await run_in_threadpool(put)
    return {}


def use_example(desk: OwnDesk) -> dict[str, str]:
    with desk.lock:
        desk.put("counts", None)
        desk.put("schedule", Upload("Example schedule", example.SCHEDULE.read_bytes()))
        desk.put("terminal", Upload("Example terminal", example.TERMINAL.read_bytes()))
        return {role: file.name for role, file in desk.files.items()}


def forecast(desk: OwnDesk, asked: Asked) -> Any:
    return _answer(
        desk,
        asked,
        lambda question: {
            "html": forecast_page(desk.forecast(question), fragment=True),
            **desk.describe(question.choices),
        },
    )


def plan(desk: OwnDesk, asked: Asked) -> Any:
    return _answer(desk, asked, desk.best_lanes)


def report(desk: OwnDesk, asked: Asked) -> Any:
    return _answer(
        desk, asked, lambda question: HTMLResponse(desk.forecast(question).report().encode(errors="replace"))
    )


def workbook(desk: OwnDesk, asked: Asked) -> Any:
    def sheets(question: Question) -> Response:
        result = desk.forecast(question)
        tables = {name.capitalize(): getattr(result, name) for name in ("security", "checkpoints", "flights")}
        return Response(workbook_bytes({"Lanes": desk.roster(question), **tables}), media_type=_WORKBOOK)

    return _answer(desk, asked, sheets)


def _answer(desk: Desk, asked: dict[str, Any], work: Callable[[Question], Any]) -> Any:
    with desk.lock:
        try:
            return work(Question.checked(asked, name="The page"))
        except InputError as error:
            return JSONResponse(_placed(str(error), desk), 422)


def _placed(message: str, desk: Desk) -> dict[str, str]:
    """An error with the input that caused it or would settle it, and without the command line's words."""
    about = [
        *(option for option in _OPTION_FIELDS if re.search(rf"--{option}(?![\w-])", message)),
        *(role for role, file in desk.files.items() if message.startswith(file.name)),
        *(["scenario"] if message.startswith("The scenario") else []),
        *(["lanes"] if message.startswith(("The page, lanes", "the data frame")) else []),
    ]
    plain = re.sub(
        rf"--({'|'.join(_OPTION_FIELDS)})(?![\w-])", lambda found: found[1].replace("-", " "), message
    )
    return {
        "field": next(iter(about), "schedule"),
        "message": re.sub(r"^the data frame, row \d+: ", "", plain),
    }


def _malformed(_request: Request, _error: Exception) -> Response:
    return JSONResponse({"message": "That request is not one that the page makes."}, 400)
