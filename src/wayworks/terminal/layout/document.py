"""A terminal file as a TOML document to edit, which keeps the comments and the order that a user gave it."""

from typing import Any

import tomlkit

from wayworks.common.files import File, decode, read_bytes
from wayworks.terminal.layout.terminal import Terminal


def open_document(given: File | Terminal) -> tomlkit.TOMLDocument:
    """From a file that `Terminal.load` takes, or from a terminal, which is written in the newest format."""
    if isinstance(given, Terminal):
        return document_of(
            {**given.model_dump(exclude_unset=True, exclude_none=True), "format": given.format}
        )
    return tomlkit.parse("\n".join([*decode(read_bytes(given), name=str(given)).splitlines(), ""]))


def document_of(values: dict[str, Any]) -> tomlkit.TOMLDocument:
    """From plain values. A list that is empty is left out, as it is the default."""
    return tomlkit.parse(tomlkit.dumps({key: value for key, value in values.items() if value != ()}))
