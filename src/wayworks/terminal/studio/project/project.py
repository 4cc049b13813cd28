"""A project as it stands for one request, and the changes to which file is which."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Any

import tomlkit

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.files import Upload, decode
from wayworks.terminal.layout import Terminal
from wayworks.terminal.studio.project.choices import PROJECT_FILE, ProjectFile
from wayworks.terminal.studio.project.folder import ABSENT, ConflictError, Folder, Version, digest_of
from wayworks.terminal.studio.project.roles import ROLES, ROSTERS, SHIFTS, WHAT_IFS, Role, Shelf, has_ending

NEW_PROJECT_FILE = """\
# A Wayworks project: which file is which, and the options chosen in the workspace.
format = 1
"""


class Project:
    """It reads the project file once, so make a new one for each request."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @cached_property
    def choices(self) -> ProjectFile:
        return ProjectFile.of(self.folder.read(PROJECT_FILE))

    @property
    def date_order(self) -> str | None:
        return self.choices.inputs.get("date_order")

    def names(self, role: Role) -> list[str]:
        """Of the files that play a role."""
        if role.stem in self.choices.files:
            return self.choices.files[role.stem]
        found = (name for name in self.folder.names() if has_ending(name, role.endings))
        named = set(chain(*self.choices.files.values()))
        return [name for name in found if PurePosixPath(name).stem.lower() == role.stem and name not in named]

    def files(self, role: Role) -> list[Upload]:
        """One that has gone is an error, since figures without it would pass for those with it."""
        names = self.names(role)
        if len(names) > 1 and not role.several:
            raise InputError(f"{listed(names)} could each be the {role.title.lower()}. Remove all but one.")
        return [self.file(name) for name in names]

    def file(self, name: str) -> Upload:
        if (file := self.folder.read(name)) is None:
            raise InputError(
                f"{name} is no longer in the project's folder. Put it back, or remove it in Files."
            )
        return file

    def terminal(self) -> Terminal:
        return Terminal.of(next(iter(self.files(ROLES["terminal"])), None))

    def shelved(self, shelf: Shelf) -> list[str]:
        own = [name for name in self.folder.names(shelf.folder) if has_ending(name, (shelf.ending,))]
        return [shelf.also] * (shelf.also in self.folder.names()) + own

    def from_shelf(self, shelf: Shelf, name: str) -> Upload:
        if name not in self.shelved(shelf):
            raise InputError(f"The project has no {shelf.noun} {quoted(name)}. Choose another.")
        return self.file(name)

    def spare(self) -> list[str]:
        """The files that could play a role, and play none."""
        used = {PROJECT_FILE, WHAT_IFS.also, *chain(*map(self.names, ROLES.values()))}
        return [name for name in self.folder.names() if has_ending(name) and name not in used]

    def role_of(self, name: str) -> Role | None:
        return next((role for role in ROLES.values() if name in self.names(role)), None)

    def known(self, name: str) -> str:
        """The name, if it is one that the page lists. Requests reach no other file."""
        if name == PROJECT_FILE or name in self._listed() or self.role_of(name):
            return name
        raise InputError(f"The project has no file {quoted(name)}.")

    def stamp(self) -> str:
        """It changes whenever any file does, and each quarter of an hour, in which a new day may begin."""
        names, states = [], []
        with suppress(InputError):
            names += self._listed()
            names += chain(*self.choices.files.values())
        for name in names:
            with suppress(OSError, InputError):
                state = self.folder.path(name).stat()
                states.append((name, state.st_mtime_ns, state.st_ctime_ns, state.st_size))
        return hashlib.sha256(repr((self.folder.root, states, time.time() // 900)).encode()).hexdigest()[:16]

    def digest(self, role: Role) -> str:
        """Of all that plays a role. For one file, it is that file's."""
        return "+".join(digest_of(self.folder.read(name)) for name in self.names(role)) or ABSENT

    def put(self, role: Role, name: str, data: bytes, *, base: str | None, beside: bool = False) -> str:
        """Make a file play a role, in place of those that do or beside them. It returns the name given."""
        with self.folder.locked():
            self._reread()
            if base not in (None, self.digest(role)):
                raise ConflictError(listed(self.names(role)) or f"The {role.title.lower()}")
            old = self.names(role)
            name = name if name in old else self._free(name)
            self.folder.write(name, data, base=None, role=role.stem)
            new = list(dict.fromkeys([*old * (beside and role.several), name]))
            self._assign(role, new)
            for each in set(old) - set(new):
                self.folder.write(each, None, base=None, role=role.stem)
        return name

    def append(self, role: Role, old: Upload, data: bytes) -> None:
        self.folder.write(old.name, data, base=digest_of(old), role=role.stem)

    def shelve(self, shelf: Shelf, title: str, data: bytes) -> str:
        """Save a new file under a user's title, and return its name."""
        name = shelf.file_name(title)
        with self.folder.locked():
            if name.lower() in map(str.lower, self.shelved(shelf)):
                raise InputError(
                    f"There is a {shelf.noun} called {quoted(title)} already. Give another name."
                )
            self.folder.write(name, data, base=ABSENT)
        return name

    def use(self, role: Role, name: str) -> None:
        """Give a spare file a role. Any that had it stays in the folder."""
        with self.folder.locked():
            self._reread()
            if name not in self.spare() or not has_ending(name, role.endings):
                raise InputError(f"{quoted(name)} cannot be the {role.title.lower()}.")
            self._assign(role, [*self.names(role) * role.several, name])

    def remove(self, name: str, *, base: str) -> None:
        with self.folder.locked():
            self._reread()
            role = self.role_of(self.known(name))
            others = [each for each in self.names(role) if each != name] if role else []
            self.folder.write(name, None, base=base, role=role.stem if role else "")
            if role:
                self._assign(role, others)

    def restore(self, version: Version, *, base: str) -> None:
        """A file that has left its role takes it again."""
        with self.folder.locked():
            data, role = self.file(version.kept_as).data, ROLES.get(version.role)
            if role and base == ABSENT == digest_of(self.folder.read(version.file)):
                self.put(role, version.file, data, base=None)
            else:
                self.folder.write(version.file, data, base=base, role=version.role)

    def choose(self, keys: Sequence[str], value: Any) -> None:
        """Set one value of the project file, and keep all else as it is now."""
        with self.folder.locked():
            self._reread()
            old = self.choices and self.folder.read(PROJECT_FILE)
            table = document = tomlkit.parse(decode(old.data, name=PROJECT_FILE) if old else NEW_PROJECT_FILE)
            for key in keys[:-1]:
                table = table.setdefault(
                    key, tomlkit.table() if table is document else tomlkit.inline_table()
                )
            table[keys[-1]] = value
            new = Upload(PROJECT_FILE, document.as_string().encode())
            chosen = ProjectFile.load(new)
            if keys[0] != "files":
                chosen.check_values(keys[0])
            self.folder.write(PROJECT_FILE, new.data, base=digest_of(old))
            self._reread()

    def _assign(self, role: Role, names: list[str]) -> None:
        if self.names(role) != names:
            self.choose(("files", role.stem), names)

    def _reread(self) -> None:
        self.__dict__.pop("choices", None)

    def _listed(self) -> list[str]:
        return [
            *filter(has_ending, self.folder.names()),
            *chain(*map(self.shelved, (WHAT_IFS, ROSTERS, SHIFTS))),
        ]

    def _free(self, name: str) -> str:
        """A name that no other file has, in any letter case."""
        taken = {each.lower() for each in (*self.folder.names(), WHAT_IFS.also)}
        path = PurePosixPath(name)
        names = chain([name], (f"{path.stem} {number}{path.suffix}" for number in count(2)))
        return next(each for each in names if each.lower() not in taken)
