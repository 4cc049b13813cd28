"""Adding, choosing, removing and restoring files. Other programs send theirs by the same routes."""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, Depends, Header, HTTPException, Request, Response
from pydantic import BaseModel

from wayworks.common.errors import InputError, chosen, quoted
from wayworks.common.files import Upload
from wayworks.terminal import api
from wayworks.terminal.studio.editing import rosters, starters
from wayworks.terminal.studio.figures.calls import Call, fitted_terminal, study_of
from wayworks.terminal.studio.figures.panels import day_call
from wayworks.terminal.studio.project import ABSENT, ROLES, ROSTERS, WHAT_IFS, Role
from wayworks.terminal.studio.project.appending import appended
from wayworks.terminal.studio.project.choices import SECTIONS
from wayworks.terminal.studio.routes import Addressed, OpenProject

MAX_UPLOAD_MB = 50

router = APIRouter(prefix="/api")


async def _role(role: str) -> Role:
    if role not in ROLES:
        raise HTTPException(404, f"The inputs are {', '.join(ROLES)}.")
    return ROLES[role]


async def _body(request: Request) -> bytes:
    if not (data := await request.body()):
        raise InputError("The file is empty, so nothing was changed.")
    return data


NamedRole = Annotated[Role, Depends(_role)]
Sent = Annotated[bytes, Depends(_body)]
Base = Annotated[str | None, Header(alias="If-Match")]
Text = Annotated[str, Body(embed=True)]
Done = dict[str, str]  # with `go`, the address to show next


class Answer(BaseModel):
    """To one of a reader's questions."""

    section: str
    option: str
    column: str = ""
    value: str


def attachment(data: bytes, name: str) -> Response:
    """A file that no browser takes for a page."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, media_type="application/octet-stream", headers=headers)


@router.get("/stamp")
def stamp(project: OpenProject) -> Done:
    return {"stamp": project.stamp()}


@router.get("/file")
def saved_file(project: OpenProject, name: str) -> Response:
    return attachment(project.file(project.known(name)).data, name.rpartition("/")[2])


@router.put("/inputs/{role}")
def put_input(
    project: OpenProject, role: NamedRole, data: Sent, base: Base = None, name: str = "", beside: bool = False
) -> Done:
    """With no name, it keeps that of the file that it replaces."""
    name = role.file_name(name) if name else next(iter(project.names(role)), role.stem + role.endings[0])
    name = project.put(role, name, data, base=base and base.strip('"'), beside=beside)
    return {"file": name, "digest": project.digest(role)}


@router.post("/inputs/{role}/rows")
def add_rows(project: OpenProject, role: NamedRole, data: Sent) -> Done:
    """To the end of its file or, of several, the last."""
    with project.folder.locked():
        if not (files := project.files(role)):
            return put_input(project, role, data)
        project.append(role, files[-1], appended(files[-1], data))
    return {"file": files[-1].name, "digest": project.digest(role)}


@router.post("/use")
def use_spare_file(project: OpenProject, role: Text, name: Text) -> Done:
    project.use(chosen(ROLES, role, "The input"), name)
    return {}


@router.put("/floor-plan")
def import_floor(
    project: OpenProject, data: Sent, base: Base = None, name: str = "", units: str = ""
) -> Done:
    from wayworks.terminal.floors.draft import import_plan

    draft = import_plan(Upload(name[:100] or "The floor plan", data), units=units or None)  # pyright: ignore[reportArgumentType]
    project.put(ROLES["terminal"], "terminal.toml", draft.text.encode(), base=base)
    return {"go": "/terminal?part=text"}


@router.post("/terminal/{start}")
def new_terminal(
    project: OpenProject, start: Literal["assumed", "upgraded", "fitted"], base: Text, address: Addressed
) -> Done:
    """The layout that forecasts assume, or the present file in the newest format or with fitted values."""
    role = ROLES["terminal"]
    if start == "fitted":
        data = fitted_terminal(Call.of(project, "calibrate")).data
    elif start == "assumed":
        terminal = study_of(day_call(project, address)).model.terminal
        terminal = terminal.model_copy(
            update={"name": "Assumed layout"}
        )  # in every title, until it is renamed
        data = starters.terminal_bytes(
            terminal, "This began as an assumed layout. Change it to describe yours."
        )
    else:
        data = starters.terminal_bytes(project.terminal(), "This was upgraded from the first format.")
    project.put(role, next(iter(project.names(role)), "terminal.toml"), data, base=base)
    return {}


@router.post("/example/{kind}")
def start_from_example(project: OpenProject, kind: Literal["terminal", "hub"]) -> Done:
    with project.folder.locked():
        if any(map(project.names, ROLES.values())) or project.spare() or project.shelved(WHAT_IFS):
            raise InputError("The project has files already. Remove them, or open an empty folder.")
        for path in api.init(project.folder.root, hub=kind == "hub"):
            if path.stem in ROLES and path.name in project.spare():
                project.use(ROLES[path.stem], path.name)
    return {"go": "/forecast"}


@router.post("/staff")
def new_staff(project: OpenProject) -> Done:
    project.put(ROLES["staff"], "staff.toml", starters.STAFF, base=ABSENT)
    return {"go": "/staff"}


@router.post("/what-ifs")
def new_what_if(project: OpenProject, title: Text, address: Addressed) -> Done:
    name = project.shelve(WHAT_IFS, title, starters.what_if_bytes(title))
    return {"go": address.link("what-ifs", what_if=name, roster=address.roster)}


@router.post("/rosters")
def new_roster(project: OpenProject, title: Text, address: Addressed) -> Done:
    """A copy of the usual one, for the address's days."""
    study = study_of(day_call(project, address.changed(roster="", what_if="")))
    name = project.shelve(ROSTERS, title, rosters.written(rosters.from_study(study)))
    return {"go": address.link("rosters", date=study.dates[0], roster=name)}


@router.post("/answer")
def save_answer(project: OpenProject, answer: Answer) -> Done:
    if answer.section not in SECTIONS:
        raise HTTPException(404)
    keys = ("columns", answer.column) if answer.column else (answer.option,)
    project.choose((answer.section, *keys), answer.value.strip())
    return {}


@router.post("/remove")
def remove_file(project: OpenProject, name: Text, base: Text) -> Done:
    project.remove(name, base=base)
    return {}


@router.post("/restore")
def restore_version(project: OpenProject, version: Text, base: Text) -> Done:
    if not (found := [each for each in project.folder.versions() if each.kept_as == version]):
        raise InputError(f"The version {quoted(version)} is no longer kept.")
    project.restore(found[0], base=base)
    return {}
