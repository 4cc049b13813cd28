"""The files that have forms: each one's fields, its checks, and the parts in which it is shown."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wayworks.common.errors import InputError
from wayworks.common.files import Upload, decode
from wayworks.common.settings import Settings
from wayworks.terminal.layout import Scenario, Terminal
from wayworks.terminal.layout.format1 import Format1
from wayworks.terminal.planning.staff import Staff
from wayworks.terminal.studio.editing.edits import Edit, edited
from wayworks.terminal.studio.editing.fields import Field, model_fields, option_field
from wayworks.terminal.studio.project import PROJECT_FILE, ROLES, WHAT_IFS, Project, ProjectFile
from wayworks.terminal.studio.project.choices import SECTIONS, section_keys
from wayworks.terminal.studio.project.project import NEW_PROJECT_FILE

AS_TEXT = "text"
TERMINAL_PARTS = {
    "processes": ("Processes and rosters", ("processes", "checkpoints", "checkin")),
    "floor": ("Floor", ("zones", "walkways")),
    "facilities": ("Facilities", ("entrances", "gates", "shops", "restaurants", "rest_areas", "toilets")),
    "journeys": ("Journeys", ("journeys",)),
    "passengers": ("Passengers", ("passengers", "arrivals", "transfers")),
    "airport": ("Airport", ()),
    AS_TEXT: ("As text", ()),
}

Values = dict[str, Any]


@dataclass(frozen=True)
class Document:
    """A kind of TOML file."""

    fields: Callable[[Values], tuple[Field, ...]]  # they may depend on the file's format
    check: Callable[[Upload], object]
    blank: str = "format = 1\n"

    def text(self, file: Upload | None, edits: Sequence[Edit]) -> str:
        """After the edits."""
        text = decode(file.data, name=file.name) if file and file.data else self.blank
        if rewrites := [at for at, edit in enumerate(edits) if edit.action == "rewrite"]:
            text, edits = edits[rewrites[-1]].text, edits[rewrites[-1] + 1 :]
        return edited(text, self.root(values_of(text) or {}), edits) if edits else text

    def root(self, values: Values, part: str = "") -> Field:
        """With the fields of one part, which is a table's key or a part of the terminal, or else with all."""
        fields = self.fields(values)
        keys = _terminal_keys(part, fields) if self is TERMINAL else part.split()
        by_key = {each.key: _without(each, part) for each in fields}
        return Field(
            "", "table", children=tuple(by_key[key] for key in keys if key in by_key) if part else fields
        )


def _without(table: Field, part: str) -> Field:
    """A part like `plan -gap` leaves a key out."""
    return replace(
        table, children=tuple(each for each in table.children if f"-{each.key}" not in part.split())
    )


def _terminal_keys(part: str, fields: Sequence[Field]) -> Sequence[str]:
    """The airport's part has all that no other has."""
    if part != "airport":
        return TERMINAL_PARTS.get(part, ("", ()))[1]
    return [each.key for each in fields if not any(each.key in keys for _, keys in TERMINAL_PARTS.values())]


def values_of(text: str) -> Values | None:
    """None unless it is TOML."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def is_first_format(terminal: Values) -> bool:
    return str(terminal.get("format", 2 if {"processes", "journeys"} & set(terminal) else 1)) == "1"


def _of_model(model: type[Settings]) -> Document:
    return Document(lambda _: model_fields(model), model.load)


def _option_tables(_values: Values) -> tuple[Field, ...]:
    sections = {section: section_keys(section) for section in SECTIONS}
    return tuple(
        Field(section, "table", children=tuple(option_field(declared, key) for key in keys))
        for section, (declared, keys) in sections.items()
    )


def _check_options(file: Upload) -> None:
    choices = ProjectFile.load(file)
    for section in SECTIONS:
        choices.check_values(section)


TERMINAL = Document(
    lambda values: model_fields(Format1 if is_first_format(values) else Terminal), Terminal.load
)
OPTIONS = Document(_option_tables, _check_options, NEW_PROJECT_FILE)
SCENARIO = _of_model(Scenario)
_BY_ROLE = {"terminal": TERMINAL, "staff": _of_model(Staff)}


def document_for(project: Project, name: str) -> Document:
    if name == PROJECT_FILE:
        return OPTIONS
    if name in project.shelved(WHAT_IFS):
        return SCENARIO
    for role, document in _BY_ROLE.items():
        if name in project.names(ROLES[role]):
            return document
    raise InputError(f"{name} is no longer one of the project's files. It may have been removed or replaced.")
