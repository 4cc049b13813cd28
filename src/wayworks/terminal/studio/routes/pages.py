"""Each view's page, at its own address."""

from functools import cache

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import ValidationError

from wayworks.common.errors import InputError
from wayworks.terminal.studio.address import Address
from wayworks.terminal.studio.editing.documents import TERMINAL_PARTS
from wayworks.terminal.studio.project import ROLES, Project
from wayworks.terminal.studio.rendering import render
from wayworks.terminal.studio.routes import OpenProject
from wayworks.terminal.studio.routes.files import MAX_UPLOAD_MB
from wayworks.terminal.studio.views import MENU, VIEWS, Frame
from wayworks.terminal.studio.wording import Problem

router = APIRouter()

_POLICY = (  # Vega compiles its expressions
    "default-src 'none'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'"
)


@router.get("/reports.js")
def report_scripts() -> Response:
    return Response(_asset("reports.js"), media_type="text/javascript")


@router.get("/reports.css")
def report_styles() -> Response:
    return Response(_asset("reports.css"), media_type="text/css")


@router.get("/")
def home(project: OpenProject) -> Response:
    try:
        return RedirectResponse("/forecast" if project.names(ROLES["schedule"]) else "/files")
    except InputError:
        return RedirectResponse("/files")


@router.get("/{view}")
def page(view: str, project: OpenProject, request: Request) -> Response:
    """A view that cannot be shown still has the menu, and says why."""
    try:
        address = Address.model_validate({key: value for key, value in request.query_params.items() if value})
    except ValidationError as error:
        key = error.errors()[0]["loc"][0]
        return _page(project, view, Address(), "lost", 400, f"The {key} in this address cannot be used.")
    if view not in VIEWS:
        return _page(project, view, address, "lost", 404, "There is no view at this address.")
    try:
        return _page(project, view, address, view)
    except InputError as error:
        return _page(project, view, address, "broken", 200, Problem.of(error).text)


def _page(
    project: Project, view: str, address: Address, template: str, status: int = 200, trouble: str = ""
) -> Response:
    html = render(
        f"views/{template}.html",
        view=view,
        title=VIEWS.get(view, "Not found"),
        stamp=project.stamp(),
        project=project,
        address=address,
        frame=Frame(project, address),
        trouble=trouble,
        MENU=MENU,
        TERMINAL_PARTS=TERMINAL_PARTS,
        most_mb=MAX_UPLOAD_MB,
    )
    return HTMLResponse(html, status, {"Content-Security-Policy": _POLICY})


@cache
def _asset(name: str) -> str:
    return render(name)
