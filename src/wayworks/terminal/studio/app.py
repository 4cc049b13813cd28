"""The server. All that it knows is in the project's folder, and all that a tab knows is in its address."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from wayworks.common.errors import InputError
from wayworks.common.serving import guard
from wayworks.terminal.studio.figures.jobs import Jobs
from wayworks.terminal.studio.project import ConflictError, Folder
from wayworks.terminal.studio.routes import editors, figures, files, pages
from wayworks.terminal.studio.wording import Problem


def make_app(folder: Path, token: str | None = None) -> FastAPI:
    """The workspace over one project."""
    app = FastAPI(openapi_url=None)
    app.state.folder, app.state.jobs = Folder(folder), Jobs()
    guard(app, token=token, most_mb=files.MAX_UPLOAD_MB)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.add_exception_handler(InputError, _refused)
    app.add_exception_handler(OSError, _failed)
    for module in (files, editors, figures, pages):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(packages=[(__package__ or "", "static")]))
    return app


def _malformed(_request: Request, _error: Exception) -> Response:
    return JSONResponse({"message": "That request is not one that the page makes."}, 400)


def _refused(_request: Request, error: Exception) -> Response:
    assert isinstance(error, InputError)
    return JSONResponse({"message": Problem.of(error).text}, 409 if isinstance(error, ConflictError) else 422)


def _failed(_request: Request, error: Exception) -> Response:
    assert isinstance(error, OSError)
    return JSONResponse({"message": f"The project's folder cannot be used: {error.strerror}."}, 507)
