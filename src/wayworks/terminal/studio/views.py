"""The views, and what their frames need to know. The figures in them come later, as panels."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from wayworks.common.days import DAY
from wayworks.common.errors import InputError
from wayworks.terminal import example
from wayworks.terminal.layout import Scenario
from wayworks.terminal.studio.address import Address
from wayworks.terminal.studio.editing import documents, kept
from wayworks.terminal.studio.figures import panels
from wayworks.terminal.studio.figures.outline import Outline, outline_of
from wayworks.terminal.studio.project import ROLES, WHAT_IFS, Project, Shelf, digest_of
from wayworks.terminal.studio.project.history import Change, history_of
from wayworks.terminal.studio.project.preview import Sheet, preview
from wayworks.terminal.studio.wording import Problem

T = TypeVar("T")

MENU = {
    "Operate": {
        "today": "Today",
        "forecast": "Forecast",
        "plan": "Plan",
        "rosters": "Rosters",
        "shifts": "Shifts",
    },
    "Study": {"what-ifs": "What-ifs", "sizing": "Sizing", "accuracy": "Accuracy", "waits": "Measured waits"},
    "Project": {
        "files": "Files",
        "terminal": "Terminal",
        "staff": "Staff",
        "settings": "Settings",
        "history": "History",
    },
}
VIEWS = {name: title for group in MENU.values() for name, title in group.items()}


@dataclass(frozen=True)
class FileFacts:
    """One that is missing, or out of reach, has only a `problem`."""

    name: str
    digest: str
    size: int = 0
    changed: dt.datetime | None = None
    is_example: bool = False
    problem: str = ""


@dataclass
class Frame:
    """A view shows what it can, so a file that cannot be read gives None here, and its error in a panel."""

    project: Project
    address: Address

    @cached_property
    def outline(self) -> Outline | None:
        return _tried(lambda: outline_of(self.project, self.address.date))

    @cached_property
    def problem(self) -> Problem | None:
        """Why there is no outline."""
        try:
            outline_of(self.project, self.address.date)
        except InputError as error:
            return Problem.of(error)
        return None

    @cached_property
    def day(self) -> dt.date | None:
        return _tried(lambda: panels.first_day(self.project, self.address))

    @cached_property
    def today(self) -> tuple[Address, dt.datetime | None] | None:
        return _tried(lambda: panels.as_today(self.project, self.address))

    @cached_property
    def files(self) -> dict[str, list[FileFacts]]:
        """By role."""
        return {stem: [self.facts(name) for name in self.project.names(role)] for stem, role in ROLES.items()}

    @property
    def mixed_examples(self) -> list[str]:
        """The example's files, where they are used with a schedule that is not its own."""
        if all(each.is_example for each in self.files["schedule"]):
            return []
        return [each.name for own in self.files.values() for each in own if each.is_example]

    @cached_property
    def what_ifs(self) -> dict[str, str]:
        """Each file's title."""
        found = {
            name: _tried(lambda own=name: Scenario.of(self.project.file(own)))
            for name in self.project.shelved(WHAT_IFS)
        }
        return {
            name: each.name if each and "name" in each.model_fields_set else name
            for name, each in found.items()
        }

    def link(self, view: str) -> str:
        """To the same days, if the schedule has them."""
        date, outline = self.address.date, self.outline
        first = date or (outline and outline.usual_day())
        if first and outline and not all(map(outline.covers, (first, first + (self.address.days - 1) * DAY))):
            return Address(date=date if outline.covers(first) else None).link(view)
        return self.address.link(view)

    def history(self) -> dict[str, list[Change]]:
        return history_of(self.project.folder)

    def kept_for(self, first: dt.date | None, days: int, *shelves: Shelf) -> list[str]:
        return kept.kept_for(self.project, first, days, *shelves) if first else []

    def days_of(self, name: str) -> list[dt.date]:
        return _tried(lambda: kept.days_of(self.project, name)) or []

    def facts(self, name: str) -> FileFacts:
        try:
            file = self.project.file(name)
        except InputError as error:
            return FileFacts(name, digest_of(None), problem=Problem.of(error).text)
        is_example = file.data in _examples() or file.data.startswith(b"# Synthetic ")
        return FileFacts(
            name, digest_of(file), len(file.data), self.project.folder.changed_at(name), is_example
        )

    def preview(self) -> list[Sheet] | Problem:
        try:
            file = self.project.file(self.project.known(self.address.file))
            return preview(file, self.project.choices.inputs.get("encoding"))
        except InputError as error:
            return Problem.of(error)

    def is_first_format(self, name: str) -> bool:
        text = _tried(lambda: documents.TERMINAL.text(self.project.file(name), []))
        return documents.is_first_format(documents.values_of(text or "") or {"format": 0})


@cache
def _examples() -> set[bytes]:
    files = (example.SCHEDULE, example.TERMINAL, example.STAFF, example.HUB, example.HUB_STAFF)
    return {each.read_bytes() for each in files}


def _tried(work: Callable[[], T]) -> T | None:
    with suppress(InputError):
        return work()
    return None
