"""Result folders: written whole or not at all, and never over anything that we did not write."""

import hashlib
import json
import os
import platform
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import polars as pl
import polars.selectors as cs
from filelock import FileLock

from wayworks import __version__
from wayworks.common.errors import InputError
from wayworks.common.files import SCRATCH_PREFIX, PathLike

SUMMARY, REPORT = "summary.json", "report.html"
_SAMPLED_ROWS = 100  # from which `polars.read_csv` infers types
_LOCK = ".wayworks.lock"
_ELSEWHERE = "Move it, or choose another folder with --out."


def save_result(
    folder: PathLike,
    files: Mapping[str, pl.DataFrame | str | bytes],
    summary: Mapping[str, Any],
    *,
    inputs: Iterable[Path] = (),
) -> Path:
    """Write tables, pages and `summary.json`, in place of an earlier result. Other files stay."""
    folder = Path(folder)
    with _scratch_in(folder) as scratch:
        earlier = _replaceable(folder, files, inputs)
        for name, item in files.items():
            if isinstance(item, pl.DataFrame):
                with Path(scratch, name).open("wb") as file:
                    write_csv(item, file)
            else:
                Path(scratch, name).write_bytes(
                    item.encode(errors="replace") if isinstance(item, str) else item
                )
        hashes = {name: _file_digest(Path(scratch, name)) for name in files}
        hashes = {**_kept_hashes(folder, earlier), **hashes}
        record = {**summary, "versions": _versions(), "files": hashes}
        hashes[SUMMARY] = _summary_digest(record)
        Path(scratch, SUMMARY).write_bytes(f"{json.dumps(record, indent=2, allow_nan=False)}\n".encode())
        earlier.sort(key=SUMMARY.__eq__)  # if it is killed between moves, the summary names all that is there
        _move_all(
            [(folder / name, Path(scratch, f"earlier-{name}")) for name in earlier]
            + [(Path(scratch, name), folder / name) for name in (SUMMARY, *files)]
        )
    return folder


def check_folder(folder: Path, names: Iterable[str], *, inputs: Iterable[Path] = ()) -> None:
    """Refuse a folder in which something that is not ours to replace is in the way."""
    _check_can_write(folder)
    if folder.is_dir():
        with _alone_in(folder):
            _replaceable(folder, names, inputs)


@contextmanager
def _scratch_in(folder: Path) -> Iterator[str]:
    """A folder for drafts, with no other writer beside it. Any that a killed run left are cleared."""
    _check_can_write(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with _alone_in(folder):
        for left in folder.glob(f"{SCRATCH_PREFIX}*/"):
            shutil.rmtree(left, ignore_errors=True)
        with TemporaryDirectory(dir=folder, prefix=SCRATCH_PREFIX) as scratch:
            yield scratch


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Wait for any other command that is writing there."""
    with FileLock(folder / _LOCK, poll_interval=0.01):
        try:
            yield
        finally:
            # A waiter notices that the file is gone. On Windows, filelock removes it itself.
            with suppress(OSError):
                (folder / _LOCK).unlink()


def _check_can_write(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not os.path.isdir(nearest):  # noqa: PTH112
        raise InputError(f"{nearest} is a file, where the results' folder should go. {_ELSEWHERE}")
    try:
        TemporaryFile(dir=nearest, prefix=SCRATCH_PREFIX).close()
    except OSError as error:
        raise InputError(
            f"nothing can be written there ({error.strerror}).",
            place=str(nearest),
            remedy="Choose a folder of your own, as with --out, or get the right to write in this one.",
        ) from error


def _replaceable(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> list[str]:
    """The files of an earlier result that a new one replaces. Only a model replaces a model."""
    written = _recorded_hashes(folder)
    read = {path.resolve() for path in inputs}
    needed = {SUMMARY, *names}
    replaced = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name not in needed and (path.name not in written or path.suffix == ".safetensors"):
            continue
        if reason := _why_kept(path, written, read):
            if path.name in needed:
                raise InputError(f"{path} {reason}, so it is not replaced. {_ELSEWHERE}")
        else:
            replaced.append(path.name)
    return replaced


def files_among(*given: object) -> tuple[Path, ...]:
    """The inputs that are files, and so must never be replaced."""
    flat = [each for item in given for each in (item if isinstance(item, list | tuple) else [item])]
    return tuple(Path(each).resolve() for each in flat if isinstance(each, str | os.PathLike))


def write_starters(folder: PathLike, files: Mapping[str, bytes]) -> list[Path]:
    """Write starter files, or none of them if one is there already."""
    paths = [Path(folder, name) for name in files]
    for path in (Path(folder), *paths):
        if path.is_file() or (path != Path(folder) and path.exists()):
            raise InputError(f"{path} exists already, so nothing was written. Choose another folder.")
    with _scratch_in(Path(folder)) as scratch:
        for name, data in files.items():
            Path(scratch, name).write_bytes(data)
        _move_all([(Path(scratch, path.name), path) for path in paths])
    return paths


def write_csv(table: pl.DataFrame, file: IO[bytes]) -> None:
    """CSV in which no text runs as a spreadsheet formula. Times carry their offset if the clocks change."""
    zoned = table.select(cs.datetime(time_zone="*").dt.dst_offset())
    offset = "%:z" if len({each for column in zoned for each in column.drop_nulls().unique()}) > 1 else ""
    table = table.with_columns(cs.string().str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}"))
    table = table.with_columns(_plainly_numbers(column) for column in table.select(cs.numeric()))
    table.write_csv(file, datetime_format=f"%Y-%m-%d %H:%M{offset}")


def _plainly_numbers(column: pl.Series) -> pl.Series:
    """Polars takes a column for text if it starts with many empty cells, so the first is written as NaN."""
    if column.count() and not column.head(_SAMPLED_ROWS).count():
        return column.cast(pl.Float64).scatter(0, float("nan"))
    return column


def _why_kept(path: Path, written: Mapping[str, str], read: set[Path]) -> str | None:
    if path.resolve() in read:
        return "is one of this command's inputs"
    if path.name not in written or not path.is_file():
        return "was not written by Wayworks"
    digest = _summary_digest(json.loads(path.read_bytes())) if path.name == SUMMARY else _file_digest(path)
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


def _kept_hashes(folder: Path, replaced: list[str]) -> dict[str, str]:
    """Of earlier files that stay, as one does that was this command's input."""
    recorded = _recorded_hashes(folder).items()
    return {name: digest for name, digest in recorded if name not in replaced and (folder / name).is_file()}


def _recorded_hashes(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / SUMMARY).read_bytes())["files"].items())
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _summary_digest(record: Mapping[str, Any]) -> str:
    """The summary's own hash, over everything but that hash."""
    others = {name: digest for name, digest in record["files"].items() if name != SUMMARY}
    return hashlib.sha256(json.dumps({**record, "files": others}).encode()).hexdigest()


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("jax", "numba", "numpy", "polars", "scikit-learn")}
    return {"wayworks": __version__, "python": platform.python_version(), **libraries}
