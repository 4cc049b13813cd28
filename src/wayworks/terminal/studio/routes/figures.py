"""A panel's figures, its downloads, and what can be kept of it. A page asks again until they are ready."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from wayworks.common.errors import InputError
from wayworks.terminal.results import Plan
from wayworks.terminal.studio.address import Address
from wayworks.terminal.studio.editing import rosters, shifts
from wayworks.terminal.studio.figures import reports
from wayworks.terminal.studio.figures.calls import Call, answer
from wayworks.terminal.studio.figures.jobs import Job
from wayworks.terminal.studio.figures.panels import PANELS, Panel
from wayworks.terminal.studio.figures.showing import panel_html, problem_html
from wayworks.terminal.studio.project import ROSTERS, SHIFTS, Project
from wayworks.terminal.studio.routes import Addressed, OpenProject
from wayworks.terminal.studio.routes.files import attachment

router = APIRouter(prefix="/api/panels/{name}")

_WAIT_S = 0.4  # between two reports of progress


async def _panel(name: str) -> Panel:
    if name not in PANELS:
        raise HTTPException(404)
    return PANELS[name]


NamedPanel = Annotated[Panel, Depends(_panel)]


@router.post("")
async def figures(
    name: str, panel: NamedPanel, project: OpenProject, address: Addressed, request: Request
) -> dict[str, Any]:
    """Its `html`, or else the `label` and `share` of the work so far."""
    try:
        calls = await run_in_threadpool(panel.calls, project, address)
        job: Job = request.app.state.jobs.join(calls)
        await _wait(job, request)
        if not job.future.done() or (answers := job.future.result()) is None:
            return {"label": job.label, "share": job.share}
        return {"html": await run_in_threadpool(panel_html, name, project, address, calls, answers)}
    except InputError as error:
        return {"html": problem_html(error, address)}


@router.post("/downloads/{file}")
def download(panel: NamedPanel, file: str, project: OpenProject, address: Addressed) -> Response:
    call = _first_call(panel, project, address)
    name = "-".join(str(each) for each in (call.command, call.options.get("date"), file) if each)
    return attachment(reports.download(answer(call), file), name)


@router.post("/keep")
def keep_plan(
    panel: NamedPanel, project: OpenProject, address: Addressed, title: Annotated[str, Body(embed=True)]
) -> dict[str, str]:
    """Save the plan that the panel shows, as its shifts if it has any, to edit and to forecast with."""
    call = _first_call(panel, project, address)
    if not isinstance(plan := answer(call), Plan):
        raise HTTPException(404)
    if plan.shifts is None:
        shelf, data = ROSTERS, rosters.written(rosters.from_plan(plan.servers))
    else:
        shelf, data = SHIFTS, shifts.from_plan(plan.shifts)
    name = project.shelve(shelf, title, data)
    return {"go": address.link(shelf.folder, date=call.options["date"], roster=name, what_if=address.what_if)}


def _first_call(panel: Panel, project: Project, address: Address) -> Call:
    if not (calls := panel.calls(project, address)):
        raise HTTPException(404)
    return calls[0]


async def _wait(job: Job, request: Request) -> None:
    """Until it is done, it is time to report, or the page has gone."""
    await request.body()
    gone = asyncio.ensure_future(request.receive())
    try:
        with job.awaited():
            waits = [asyncio.wrap_future(job.future), gone]
            await asyncio.wait(waits, timeout=_WAIT_S, return_when=asyncio.FIRST_COMPLETED)
    finally:
        if not gone.cancel():
            job.let_go()
