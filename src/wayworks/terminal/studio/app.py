"""The page's routes. A tab opens a session, puts files in it, and asks it questions."""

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
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.report import forecast_page
from wayworks.terminal.studio.session import Question, Role, Session

MAX_UPLOAD_MB = 50

_MOST_SESSIONS = 12
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_OPTION_FIELDS = ("date-order", "airport", "timezone", "date", "share")


def make_app(token: str | None = None) -> FastAPI:
    """Sessions are known only by random names, and the one unused for longest makes room for a new one."""
    app = FastAPI(openapi_url=None)
    app.state.sessions = OrderedDict()
    guard(app, token=token, most_mb=MAX_UPLOAD_MB)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.get("/", response_class=HTMLResponse)(page)
    app.post("/sessions")(open_session)
    app.put("/sessions/{name}/files/{role}")(put_file)
    for route in (use_example, forecast, plan, report, workbook):
        app.post(f"/sessions/{{name}}/{route.__name__}", response_model=None)(route)
    return app


async def _session(name: str, request: Request) -> Session:
    sessions = request.app.state.sessions
    if name not in sessions:
        raise HTTPException(404, "This page was idle for too long. Reload it, and add your files again.")
    sessions.move_to_end(name)
    return sessions[name]


OwnSession = Annotated[Session, Depends(_session)]
Asked = Annotated[dict[str, Any], Body()]


def page() -> str:
    packages = ("wayworks.terminal.studio", "wayworks.terminal.report")
    return render_page(
        packages,
        "studio.html",
        title="Wayworks terminal",
        most_mb=MAX_UPLOAD_MB,
        share=PlanTarget.share,
        share_limits=PlanTarget.option("share"),
    )


async def open_session(request: Request) -> dict[str, str]:
    sessions, name = request.app.state.sessions, secrets.token_urlsafe(16)
    sessions[name] = Session()
    if len(sessions) > _MOST_SESSIONS:
        sessions.popitem(last=False)
    return {"name": name}


async def put_file(session: OwnSession, role: Role, request: Request, filename: str = "") -> dict[str, str]:
    """With no name, it takes the file away."""
    upload = Upload(filename[:200], await request.body()) if filename else None

    def put() -> None:
        with session.lock:
            session.put(role, upload)

    await run_in_threadpool(put)
    return {}


def use_example(session: OwnSession) -> dict[str, str]:
    with session.lock:
        session.put("counts", None)
        session.put("schedule", Upload("Example schedule", example.SCHEDULE.read_bytes()))
        session.put("terminal", Upload("Example terminal", example.TERMINAL.read_bytes()))
        return {role: file.name for role, file in session.files.items()}


def forecast(session: OwnSession, asked: Asked) -> Any:
    return _answer(
        session,
        asked,
        lambda question: {
            "html": forecast_page(session.forecast(question), fragment=True),
            **session.describe(question.choices),
        },
    )


def plan(session: OwnSession, asked: Asked) -> Any:
    return _answer(session, asked, session.best_lanes)


def report(session: OwnSession, asked: Asked) -> Any:
    return _answer(
        session,
        asked,
        lambda question: HTMLResponse(session.forecast(question).report().encode(errors="replace")),
    )


def workbook(session: OwnSession, asked: Asked) -> Any:
    def sheets(question: Question) -> Response:
        result = session.forecast(question)
        tables = {name.capitalize(): getattr(result, name) for name in ("security", "checkpoints", "flights")}
        return Response(workbook_bytes({"Lanes": session.roster(question), **tables}), media_type=_WORKBOOK)

    return _answer(session, asked, sheets)


def _answer(session: Session, asked: dict[str, Any], work: Callable[[Question], Any]) -> Any:
    with session.lock:
        try:
            return work(Question.checked(asked, name="The page"))
        except InputError as error:
            return JSONResponse(_placed(str(error), session), 422)


def _placed(message: str, session: Session) -> dict[str, str]:
    """An error with the input that caused it or would settle it, and without the command line's words."""
    about = [
        *(option for option in _OPTION_FIELDS if re.search(rf"--{option}(?![\w-])", message)),
        *(role for role, file in session.files.items() if message.startswith(file.name)),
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
