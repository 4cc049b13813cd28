"""Which files of a folder hold traces, and naming their points."""

import os
import re
from pathlib import Path

import polars as pl

from wayworks.common.errors import InputError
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
