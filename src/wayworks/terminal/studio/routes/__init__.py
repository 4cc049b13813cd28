"""The server's routes, and what they all take."""

from typing import Annotated

from fastapi import Depends, Query, Request

from wayworks.terminal.studio.address import Address
from wayworks.terminal.studio.project import Project


async def _project(request: Request) -> Project:
    return Project(request.app.state.folder)


OpenProject = Annotated[Project, Depends(_project)]
Addressed = Annotated[Address, Query()]
