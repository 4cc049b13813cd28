"""Result folders: written whole or not at all, and never over anything that we did not write."""

import hashlib
import json
import platform
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import polars.selectors as cs

from wayworks import __version__
from wayworks.common.errors import InputError
from wayworks.common.files import PathLike

SUMMARY, REPORT = "summary.json", "report.html"
_ELSEWHERE = "Move it, or choose another folder with --out."


def save_result(
    folder: PathLike,
    files: Mapping[str, pl.DataFrame | str],
    summary: Mapping[str, Any],
    *,
    inputs: Iterable[Path] = (),
) -> Path:
    """Write tables, pages and `summary.json`, in place of an earlier result. Other files stay."""
    folder = Path(folder)
    contents = {name: (item if isinstance(item, str) else to_csv(item)) for name, item in files.items()}
    encoded = {name: text.encode(errors="replace") for name, text in contents.items()}
    hashes = {name: _digest(data) for name, data in encoded.items()}
    record = {**summary, "versions": _versions(), "files": hashes}
    hashes[SUMMARY] = _summary_digest(record)
    encoded[SUMMARY] = (json.dumps(record, indent=2, allow_nan=False) + "\n").encode()

    earlier = check_folder(folder, files, inputs=inputs)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".wayworks-") as scratch:
        for name, data in encoded.items():
            Path(scratch, name).write_bytes(data)
        _move_all(
            [(folder / name, Path(scratch, f"earlier-{name}")) for name in earlier]
            + [(Path(scratch, name), folder / name) for name in encoded]
        )
    return folder


def check_folder(folder: Path, names: Iterable[str], *, inputs: Iterable[Path] = ()) -> list[str]:
    """The files of an earlier result that a new one replaces. Refuses if anything else is in the way."""
    blocker = next((path for path in (folder, *folder.parents) if path.exists()), folder)
    if not blocker.is_dir():
        raise InputError(f"{blocker} is a file, where the results' folder should go. {_ELSEWHERE}")
    written = _recorded_hashes(folder)
    read = {path.resolve() for path in inputs}
    needed = {SUMMARY, *names}
    replaced = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name not in needed and path.name not in written:
            continue
        if reason := _why_kept(path, written, read):
            if path.name in needed:
                raise InputError(f"{path} {reason}, so it is not replaced. {_ELSEWHERE}")
        else:
            replaced.append(path.name)
    return replaced


def write_starters(folder: PathLike, files: Mapping[str, bytes]) -> list[Path]:
    """Write starter files, or none of them if one is there already."""
    paths = [Path(folder, name) for name in files]
    for path in (Path(folder), *paths):
        if path.is_file() or (path != Path(folder) and path.exists()):
            raise InputError(f"{path} exists already, so nothing was written. Choose another folder.")
    Path(folder).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".wayworks-") as scratch:
        for name, data in files.items():
            Path(scratch, name).write_bytes(data)
        _move_all([(Path(scratch, path.name), path) for path in paths])
    return paths


def to_csv(table: pl.DataFrame) -> str:
    """CSV in which no text runs as a spreadsheet formula. Times carry their offset if the clocks change."""
    zoned = table.select(cs.datetime(time_zone="*").dt.dst_offset())
    clocks_change = any(column.drop_nulls().n_unique() > 1 for column in zoned)
    return table.with_columns(
        cs.string().str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}"),
        cs.datetime().dt.to_string("%Y-%m-%d %H:%M%:z" if clocks_change else "%Y-%m-%d %H:%M"),
    ).write_csv(float_scientific=False)


def _why_kept(path: Path, written: Mapping[str, str], read: set[Path]) -> str | None:
    if path.resolve() in read:
        return "is one of this command's inputs"
    if path.name not in written or not path.is_file():
        return "was not written by Wayworks"
    data = path.read_bytes()
    digest = _summary_digest(json.loads(data)) if path.name == SUMMARY else _digest(data)
    return None if digest == written[path.name] else "was edited after Wayworks wrote it"


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move or, after an error or Ctrl-C, none."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists() and target.exists():
                target.rename(source)
        raise


def _recorded_hashes(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / SUMMARY).read_bytes())["files"].items())
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _summary_digest(record: Mapping[str, Any]) -> str:
    """The summary's own hash, over everything but that hash."""
    others = {name: digest for name, digest in record["files"].items() if name != SUMMARY}
    return _digest(json.dumps({**record, "files": others}).encode())


def _versions() -> dict[str, str]:
    import numba
    import numpy

    libraries = {library.__name__: library.__version__ for library in (numba, numpy, pl)}
    return {"wayworks": __version__, "python": platform.python_version(), **libraries}
