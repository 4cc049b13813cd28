"""The building as it is needed, as a terminal file that `forecast` reads."""

from typing import Any

import tomlkit

from wayworks.terminal.layout import Terminal


def sized_text(built: Terminal, given: str | None, remarks: list[str]) -> str:
    """`given` is the user's own file. It keeps its comments, unless it lacks a layout of today's format."""
    document: Any = tomlkit.parse("\n".join(given.splitlines()) + "\n" if given else "")
    if document.get("processes") and document.get("zones"):
        _resize(document, built)
    else:
        document = _as_written(built.model_dump(mode="json", exclude_unset=True, exclude_none=True))
    return "".join(f"# {line}\n" for line in remarks) + "\n" + tomlkit.dumps(document)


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
                entry["bags_per_min"] = _as_written(facility.bags_per_min)
        for belt in left.values():
            entries.append(_as_written(belt.model_dump(mode="json", exclude_unset=True, exclude_none=True)))


def _drop(entry: Any, *keys: str) -> None:
    for key in keys:
        entry.pop(key, None)


def _as_written(value: Any, key: str = "") -> Any:
    """Times of day are held as minutes, and whole numbers as floats."""
    if isinstance(value, dict):
        return {name: _as_written(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_as_written(each) for each in value]
    if key in ("start", "end") and isinstance(value, int):
        return "{:02}:{:02}".format(*divmod(value, 60))
    return int(value) if isinstance(value, float) and value.is_integer() else value
