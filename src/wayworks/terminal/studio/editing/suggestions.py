"""The names that a form offers as one types: the project's own airlines, processes, places and zones."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from wayworks.common.errors import InputError
from wayworks.terminal.studio.figures.outline import outline_of
from wayworks.terminal.studio.project import Project


def for_what_if(project: Project) -> dict[str, list[str]]:
    """By the key of the field."""
    with suppress(InputError):
        outline = outline_of(project)
        queues = [each for each in outline.terminal.processes if each.kind == "queue"]
        places = [facility.name for each in queues for facility in each.facilities] or outline.checkpoints
        return {"airline": outline.airlines, "process": [each.name for each in queues], "place": places}
    return {}


def for_terminal(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """From the file as it is being edited, which may not yet be valid."""
    zones, processes = (_names(values.get(key)) for key in ("zones", "processes"))
    return {"zone": zones, "process": processes, "on_fail": processes}


def _names(rows: Any) -> list[str]:
    entries: Iterable[Any] = rows if isinstance(rows, list) else ()
    return [str(each["name"]) for each in entries if isinstance(each, Mapping) and "name" in each]
