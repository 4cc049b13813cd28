"""Which files of a folder hold traces, and naming their points."""

import os
import re
import shlex
from pathlib import Path

import polars as pl

from wayworks.common.errors import InputError, listed
from wayworks.joints.readers.instruments import SUFFIXES

_SUFFIXES = {*SUFFIXES, ".csv", ".tsv", ".txt", ".dat", ".asc", ".xlsx", ".xls", ".ods", ".npz", ".npy"}
_PROSE = re.compile(r"(?i)(?:read.?me|notes?|licen[cs]e)\.txt")


def files_in(path: Path) -> tuple[list[Path], list[str]]:
    """The file itself, or a folder's trace files with 2 before 10; and the names of what else it holds."""
    if not path.is_dir():
        return [path], []
    visible = sorted((each for each in path.iterdir() if not each.name.startswith((".", "~$"))), key=_natural)
    files = [
        each
        for each in visible
        if each.suffix.lower() in _SUFFIXES and each.is_file() and not _PROSE.fullmatch(each.name)
    ]
    if not files:
        raise InputError(f"{path}: this folder holds no trace files. Name the folder that they are in.")
    return files, [each.name for each in sorted(set(visible) - set(files))]


def is_named(path: Path, name: str) -> bool:
    """Whether this is the file's name or the end of its path, in any case. `*` stands for any text."""
    return bool(name) and (path.name.lower() == name.lower() or Path(str(path).lower()).match(name.lower()))


def unreadable(faults: dict[Path, InputError], *, any_read: bool) -> InputError:
    """The first file's fault and, if other files could be read, how to go on with those."""
    (_, fault), *others = faults.items()
    if not any_read:
        return fault
    also = f" Nor can {listed(path.name for path, _ in others)} be read." if others else ""
    options = " ".join(f"--skip {shlex.quote(path.name)}" for path in list(faults)[:9])
    return InputError(f"{fault}{also} To go on without {'them' if others else 'it'}, add {options}")


def told_apart(points: pl.DataFrame) -> pl.DataFrame:
    """Files of one name in several folders get their folders in their `source`, and in ids made from it."""
    clashing = points.filter(pl.col("path").n_unique().over("source") > 1)["path"].drop_nulls().unique()
    if clashing.is_empty():
        return points
    root = os.path.commonpath(clashing.to_list())
    folders = {path: f"{Path(path).parent.relative_to(root).as_posix()}/" for path in clashing}
    folder = pl.col("path").replace_strict(folders, default="").fill_null("")
    is_from_name = pl.col("source").str.starts_with(pl.col("id").str.split(":").list.first() + ".")
    return points.with_columns(
        source=folder + pl.col("source"), id=pl.when(is_from_name).then(folder + pl.col("id")).otherwise("id")
    )


def _natural(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower()), path.name
