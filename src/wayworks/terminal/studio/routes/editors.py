"""Forms. Each request has all the edits not yet saved, which are saved as soon as they make a valid file."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from wayworks.common.errors import InputError
from wayworks.common.files import Upload
from wayworks.terminal.studio.editing import documents, rosters, shifts, suggestions
from wayworks.terminal.studio.editing.edits import Edit
from wayworks.terminal.studio.project import ROSTERS, SHIFTS, ConflictError, Project, digest_of
from wayworks.terminal.studio.rendering import render
from wayworks.terminal.studio.routes import OpenProject
from wayworks.terminal.studio.wording import Problem

router = APIRouter(prefix="/api")


class Draft(BaseModel):
    """`base` is the digest of the file as the form first showed it."""

    file: str
    part: str = ""
    base: str = ""
    edits: Annotated[list[Edit], Field(max_length=2000)] = []


class Form(BaseModel):
    """With no `problem`, the file is as the form shows it."""

    html: str
    base: str
    saved: bool = False
    problem: str = ""
    conflict: bool = False
    stamp: str = ""


@router.post("/form")
def form(project: OpenProject, draft: Draft) -> Form:
    is_kept = draft.file in (*project.shelved(ROSTERS), *project.shelved(SHIFTS))
    document = None if is_kept else documents.document_for(project, draft.file)
    file = project.folder.read(draft.file)
    conflict = bool(draft.edits) and draft.base != digest_of(file)
    edits = [] if conflict else draft.edits
    if document:
        html, checked = _toml_form(project, document, draft, file, edits)
    else:
        html, checked = _kept_form(project, draft, file or project.file(draft.file), edits)
    try:
        if conflict:
            raise ConflictError(draft.file)
        data = checked()
        if edits:
            role = project.role_of(draft.file) if document is not documents.OPTIONS else None
            project.folder.write(draft.file, data, base=draft.base, role=role.stem if role else "")
            file = Upload(draft.file, data)
    except InputError as error:
        problem = Problem.of(error).text.removeprefix(f"{draft.file}, ").removeprefix(f"{draft.file}: ")
        return Form(
            html=html, base=digest_of(file), problem=problem, conflict=isinstance(error, ConflictError)
        )
    return Form(html=html, base=digest_of(file), saved=bool(edits), stamp=Project(project.folder).stamp())


def _toml_form(
    project: Project, document: documents.Document, draft: Draft, file: Upload | None, edits: list[Edit]
) -> tuple[str, Callable[[], bytes]]:
    """A file that is not TOML can only be edited as text."""
    text = document.text(file, edits)
    if (values := documents.values_of(text)) is None or draft.part == documents.AS_TEXT:
        html = render("forms/text.html", text=text, name=draft.file)
    else:
        names = (
            suggestions.for_what_if(project)
            if document is documents.SCENARIO
            else suggestions.for_terminal(values)
        )
        html = render("forms/tables.html", root=document.root(values, draft.part), values=values, names=names)

    def checked() -> bytes:
        document.check(Upload(draft.file, data := text.encode(errors="replace")))
        return data

    return html, checked


def _kept_form(
    project: Project, draft: Draft, file: Upload, edits: list[Edit]
) -> tuple[str, Callable[[], bytes]]:
    """Its parts are its days."""
    if SHIFTS.holds(file.name):
        own = shifts.with_edits(shifts.read(file, project.date_order), edits)
        html = render("forms/shifts.html", shifts=own, date=draft.part, TIMES=shifts.TIMES)
        return html, lambda: shifts.written(own)
    roster = rosters.with_edits(rosters.read(file, project.date_order), edits)
    return render("forms/roster.html", roster=roster, date=draft.part), lambda: rosters.written(roster)
