"""The folder of things that are slow to make. It is safe to delete, and may be damaged or read-only."""

import hashlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from wayworks.common.files import write_whole

_DIGEST_BYTES = 32


def cache_folder() -> Path:
    return user_cache_path("wayworks")


def recall(path: Path) -> bytes:
    """What `keep` stored there, or nothing if that is missing or damaged."""
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(data := stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            return data
    return b""


def keep(path: Path, data: bytes) -> None:
    """Store it with a checksum, if there is room."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, hashlib.sha256(data).digest() + data)
