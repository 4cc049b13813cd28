"""The top of a file, as its reader sees it, before anything is known of its columns."""

from dataclasses import dataclass
from statistics import median

from wayworks.common.files import Upload, decode
from wayworks.common.tables import Reading
from wayworks.common.tables.grids import Grid
from wayworks.common.tables.reader import open_grids
from wayworks.terminal.studio.project.roles import TABLES, TOML, has_ending

_ROWS, _COLUMNS, _LETTERS, _SHEETS = 12, 40, 200, 8


@dataclass(frozen=True)
class Sheet:
    """Its rows have the numbers that errors cite."""

    name: str | None
    rows: list[tuple[int, list[str]]]


def preview(file: Upload, encoding: str | None) -> list[Sheet]:
    """Each sheet of a workbook, or a text under the separator that suits it best."""
    if has_ending(file.name, TOML):
        lines = decode(file.data, name=file.name).splitlines()[: 2 * _ROWS]
        return [Sheet(None, [(number, [line[:_LETTERS]]) for number, line in enumerate(lines, 1)])]
    if not has_ending(file.name, TABLES):
        return []
    _, grids = open_grids(file, Reading(encoding=encoding))
    if grids and grids[0].sheet is None:
        grids = [max(grids, key=lambda grid: median([len(cells) for _, cells in grid.top] or [0]))]
    return [_sheet(grid) for grid in grids[:_SHEETS]]


def _sheet(grid: Grid) -> Sheet:
    rows = [(number, [cell[:_LETTERS] for cell in cells[:_COLUMNS]]) for number, cells in grid.top[:_ROWS]]
    return Sheet(grid.sheet, rows)
