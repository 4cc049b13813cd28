"""Users' files as bytes and as text."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import chardet

from wayworks.common.errors import InputError

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory. Its name is for messages, and is never opened."""

    name: str
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


File = PathLike | Upload

SCRATCH_PREFIX = ".wayworks-"
MAX_FILE_MB = 300
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030")


def read_bytes(path: File, *, most_mb: int = MAX_FILE_MB) -> bytes:
    """The whole file, unless it is missing, empty or too large."""
    most = most_mb * 10**6
    if isinstance(path, Upload):
        too_large, data = False, path.data
    else:
        try:
            with Path(path).open("rb") as file:
                too_large = os.fstat(file.fileno()).st_size > most
                data = b"" if too_large else file.read(most + 1)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the file's name and folder.") from error
    if too_large or len(data) > most:
        raise InputError(f"{path}: the file is over the limit of {most_mb} MB. Export only what you need.")
    if not data:
        raise InputError(f"{path}: the file is empty. Export or save it again.")
    return data


def write_whole(path: PathLike, data: bytes) -> None:
    """Write a file whole, or not at all."""
    draft = Path(path).with_name(f"{SCRATCH_PREFIX}{uuid4().hex}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def decode(data: bytes, *, name: str, encoding: str | None = None) -> str:
    """Text from bytes, in the given encoding or the detected one."""
    found = encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data))["encoding"]
    if found is None:
        raise InputError(
            f"{name}: this is not a text file. Check that it is the right one. A table may be CSV or a "
            "workbook."
        )
    try:
        return data.decode(found).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{name}: it cannot be read as {found}. Save it as UTF-8, or name its --encoding."
        ) from error
