"""The page's templates, and what they may all use."""

from pathlib import PurePosixPath
from typing import Any

from wayworks.common.errors import counted, listed
from wayworks.common.report import render_page
from wayworks.terminal.report import wording
from wayworks.terminal.studio.project import PROJECT_FILE, ROLES, ROSTERS, SHIFTS, WHAT_IFS
from wayworks.terminal.studio.wording import label, reworded

_SHARED = {
    "PROJECT_FILE": PROJECT_FILE,
    "ROLES": ROLES,
    "ROSTERS": ROSTERS,
    "SHIFTS": SHIFTS,
    "WHAT_IFS": WHAT_IFS,
    "counted": counted,
    "label": label,
    "listed": listed,
    "reworded": reworded,
    "stem": lambda name: PurePosixPath(name).stem,
    "wording": wording,
}


def render(template: str, **context: Any) -> str:
    """Whatever users wrote stays text."""
    page = render_page(
        ("wayworks.terminal.studio", "wayworks.terminal.report"), template, **_SHARED, **context
    )
    return page.encode(errors="replace").decode()
