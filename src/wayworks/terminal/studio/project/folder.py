"""The one way to a project's files. Writes are whole, keep what they replace, and never leave the folder."""

import datetime as dt
import hashlib
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from filelock import BaseFileLock, FileLock

from wayworks.common.errors import InputError, quoted
from wayworks.common.files import MAX_FILE_MB, Upload, write_whole

ABSENT = "absent"  # the digest of a file that is not there
MOST_VERSIONS, MOST_VERSIONS_MB = 200, 500  # for each file

_VERSIONS = ".wayworks/versions"
_VERSION_NAME = re.compile(r"(\d{19})-([a-z_]*)")


class ConflictError(InputError):
    """A file is no longer as it was when an edit of it began."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} was changed meanwhile, in another tab or program, so it is left as it is.")


@dataclass(frozen=True)
class Version:
    """What a file held until it was replaced or removed."""

    file: str
    kept_as: str
    until: dt.datetime
    role: str
    size: int


def digest_of(file: Upload | None) -> str:
    return hashlib.sha256(file.data).hexdigest() if file else ABSENT


class Folder:
    """Names are relative to it, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._lock: BaseFileLock | None = None

    def path(self, name: str) -> Path:
        """With any links followed."""
        with suppress(ValueError, RuntimeError):  # a null byte, or links in a ring
            if (path := (self.root / name).resolve()).is_relative_to(self.root):
                return path
        raise InputError(f"{quoted(name)} leads out of the project's folder. Put the file itself there.")

    def names(self, under: str = "") -> list[str]:
        """Of the files in the folder, or in one of its own, but for hidden ones and editors' locks."""
        found = self.path(under).glob("[!.~]*")
        return sorted(
            PurePosixPath(under, each.name).as_posix()
            for each in found
            if each.name.isprintable() and not each.is_dir()
        )

    def read(self, name: str) -> Upload | None:
        """The file as it is now, if it is there."""
        if not (path := self.path(name)).is_file():
            return None
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise InputError(f"{name} is over the limit of {MAX_FILE_MB} MB. Export only what you need.")
        return _held_once(Upload(name, path.read_bytes()))

    def changed_at(self, name: str) -> dt.datetime:
        return dt.datetime.fromtimestamp(self.path(name).stat().st_mtime)

    def locked(self) -> BaseFileLock:
        """Against other requests and other servers. Its holder may take it again."""
        path = self.path(".wayworks/lock")
        self._lock = self._lock or FileLock(path)
        return self._lock

    def write(self, name: str, data: bytes | None, *, base: str | None, role: str = "") -> None:
        """Replace a file, or remove it with no data. `base` is the digest that it must still have, if any."""
        with self.locked():
            path, old = self.path(name), self.read(name)
            if base not in (None, digest_of(old)):
                raise ConflictError(name)
            if old and old.data == data:
                return
            if old:
                self._keep(old, role)
            if data is None:
                own = PurePosixPath(name)  # of a link, only the link goes
                (self.path(str(own.parent)) / own.name).unlink(missing_ok=True)
                return
            mode = old and path.stat().st_mode
            path.parent.mkdir(exist_ok=True)
            write_whole(path, data)
            if mode:
                path.chmod(mode)

    def versions(self, name: str = "") -> list[Version]:
        """Of one file or of all, the newest first."""
        top, versions = self.path(_VERSIONS), []
        for path in self.path(f"{_VERSIONS}/{name}").rglob("*"):
            if (found := _VERSION_NAME.fullmatch(path.name)) and path.is_file() and path.is_relative_to(top):
                file = path.parent.relative_to(top).as_posix()
                until = dt.datetime.fromtimestamp(int(found[1]) / 1e9)
                kept_as = f"{_VERSIONS}/{file}/{path.name}"
                versions.append(Version(file, kept_as, until, found[2], path.stat().st_size))
        return sorted(versions, key=lambda each: each.until, reverse=True)

    def _keep(self, file: Upload, role: str) -> None:
        path = self.path(f"{_VERSIONS}/{file.name}/{time.time_ns()}-{role}")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, file.data)
        shutil.copymode(self.path(file.name), path)
        total = 0
        for age, version in enumerate(self.versions(file.name)):
            total += version.size
            if age >= MOST_VERSIONS or total > MOST_VERSIONS_MB * 10**6:
                self.path(version.kept_as).unlink()


@lru_cache(maxsize=32)
def _held_once(file: Upload) -> Upload:
    """So that the answers that are kept for one file share its bytes."""
    return file
