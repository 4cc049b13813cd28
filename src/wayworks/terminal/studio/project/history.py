"""A project's earlier versions, with enough of each to tell them apart."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from wayworks.terminal.studio.project.folder import Folder, Version

_MOST_BYTES, _MOST_LINES, _MOST_LETTERS = 200_000, 3, 160


@dataclass(frozen=True)
class Change:
    """A version, and the first lines that went and came when it was replaced."""

    version: Version
    went: list[str]
    came: list[str]


def history_of(folder: Folder) -> dict[str, list[Change]]:
    """By file, with the one that was changed last first."""
    histories = []
    for name, own in groupby(sorted(folder.versions(), key=attrgetter("file")), attrgetter("file")):
        changes, newer = [], _lines(folder, name)
        for version in own:
            older = _lines(folder, version.kept_as)
            changes.append(Change(version, _only_in(older, newer), _only_in(newer, older)))
            newer = older
        histories.append((name, changes))
    return dict(sorted(histories, key=lambda each: each[1][0].version.until, reverse=True))


def _lines(folder: Folder, name: str) -> list[str]:
    """None of a file that is large, or is not text."""
    path = folder.path(name)
    data = path.read_bytes() if path.is_file() and path.stat().st_size <= _MOST_BYTES else b""
    return [] if b"\0" in data else data.decode(errors="replace").splitlines()


def _only_in(lines: list[str], others: list[str]) -> list[str]:
    rest = Counter(lines) - Counter(others) if others else ()
    return [line.strip()[:_MOST_LETTERS] for line in rest if line.strip()][:_MOST_LINES]
