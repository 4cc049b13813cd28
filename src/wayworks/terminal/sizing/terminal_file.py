"""The building as it is needed, as a terminal file that `forecast` reads."""

import os
from typing import Any

from wayworks.common.files import Upload
from wayworks.terminal.layout import Terminal
from wayworks.terminal.layout.document import open_document


def sized_text(built: Terminal, given: object, remarks: list[str]) -> str:
    """If the user's terminal was `given` as a file with a layout in today's format, it keeps its comments."""
    document = open_document(given) if isinstance(given, str | os.PathLike | Upload) else None
    if document and document.get("processes") and document.get("zones"):
        _resize(document, built)
    else:
        document = open_document(built)
    return "".join(f"# {line}\n" for line in remarks) + "\n" + document.as_string()


def _resize(document: Any, built: Terminal) -> None:
    for entry, zone in zip(document["zones"], built.zones, strict=True):
        entry["area_m2"] = round(zone.floor_m2)
    for entry in document["entrances"]:
        _drop(entry, "roster", "capacity")
    for table, process in zip(document["processes"], built.processes, strict=True):
        entries, left = table["facilities"], {each.name: each for each in process.facilities}
        for number, entry in reversed(list(enumerate(entries))):
            if not (facility := left.pop(str(entry["name"]).strip(), None)):
                del entries[number]
            elif process.kind == "queue":
                entry["servers"] = facility.servers
                _drop(entry, "roster")
            elif "bags_per_min" in facility.model_fields_set:
                entry["bags_per_min"] = facility.bags_per_min
        for belt in left.values():
            entries.append(belt.model_dump(mode="json", exclude_unset=True, exclude_none=True))


def _drop(entry: Any, *keys: str) -> None:
    for key in keys:
        entry.pop(key, None)
