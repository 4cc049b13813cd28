"""A table of labels and positions, for points that it names by file or by id."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Self

import polars as pl

from wayworks.common.tables import Reading, Source, Table, read_table
from wayworks.common.tables.values import without_number_format
from wayworks.joints.readers.columns import MANIFEST_COLUMNS, described


@dataclass(frozen=True, eq=False)
class Manifest:
    """A table of labels, groups and positions, for points that it names by file or id."""

    table: Table
    folder: Path  # that its file names start from

    @classmethod
    def read(cls, source: Source, reading: Reading) -> Self:
        table = read_table(source, MANIFEST_COLUMNS, keys=("file", "id"), reading=reading)
        key = "file" if "file" in table else "id"
        table.refuse(key, table[key].is_null(), "names no trace. Fill it in, or remove the row.")
        return cls(table, Path(source).parent if isinstance(source, str | os.PathLike) else Path())

    def files(self) -> list[Path]:
        """Each row's file. One that is not where the row says is looked for by name, in any case."""
        if "file" not in self.table:
            return []
        beside: dict[str, list[Path]] = defaultdict(list)
        for path in self.folder.iterdir():
            for name in {path.name.lower(), path.stem.lower()}:
                beside[name].append(path)
        paths = []
        for text in self.table["file"]:
            path, near = self.folder / text.replace("\\", "/"), beside[PureWindowsPath(text).name.lower()]
            paths.append(near[0] if len(near) == 1 and not path.is_file() else path)
        return paths

    def applied(self, points: pl.DataFrame) -> pl.DataFrame:
        """The points, which have a `path`, `channel` and `number`, with what the manifest says of them."""
        by_file = "file" in self.table
        row_of: list[int | None] = [None] * points.height
        for row, matches in enumerate(self._by_file(points) if by_file else self._by_id(points)):
            for point in matches:
                if row_of[point] is not None:
                    self._fail(row, "is listed twice. Keep one row for each trace.")
                row_of[point] = row
        rows = pl.Series(row_of, dtype=pl.UInt32)
        said = {name: column.gather(rows) for name, column in described(self.table).items()}
        if "id" in said:  # several channels of one row stay apart
            said["id"] = said["id"].zip_with(rows.is_unique(), said["id"] + ":" + points["channel"])
        return points.with_columns(
            column.fill_null(points[name]).alias(name) for name, column in said.items()
        )

    def _by_id(self, points: pl.DataFrame) -> list[list[int]]:
        places = _places(without_number_format(name.lower()) for name in points["id"])
        matches = [places[without_number_format(name.lower())] for name in self.table["id"]]
        for row, found in enumerate(matches):
            if len(found) != 1:
                self._fail(row, f"is the id of {len(found)} traces. Correct it, or remove the row.")
        return matches

    def _by_file(self, points: pl.DataFrame) -> list[list[int]]:
        by_path = _places(points["path"])
        by_name = _places(Path(path or "").name.lower() for path in points["path"])
        channels, matches = points.select(pl.col("channel").str.to_lowercase(), "number").rows(), []
        for row, (path, channel) in enumerate(zip(self.files(), self.table["channel"], strict=True)):
            found = by_path[str(path.resolve())] if path.is_file() else by_name[path.name.lower()]
            if not path.is_file() and len(set(points["path"].gather(found))) != 1:
                self._fail(row, "is not a file beside the manifest, or among the traces. Check its name.")
            if channel is not None and found:
                wanted = without_number_format(channel.lower())
                found = [i for i in found if channels[i][0] == wanted] or [
                    i for i in found if channels[i][1] == wanted
                ]
                if not found:
                    self._fail(row, f'has no channel "{channel}" among those read. Channels count from 1.')
            matches.append(found)
        return matches

    def _fail(self, row: int, problem: str) -> None:
        self.table.fail(
            "file" if "file" in self.table else "id",
            pl.int_range(len(self.table), eager=True) == row,
            problem,
        )


def _places(keys: Iterable[object]) -> dict[object, list[int]]:
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return places
