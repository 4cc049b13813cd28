"""Finding a table's header among the top rows, and choosing its columns by header and values together."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice, pairwise, zip_longest

from wayworks.common.errors import Choice, InputError, listed, quoted
from wayworks.common.tables.grids import HEADER_WITHIN_ROWS, Grid
from wayworks.common.tables.headers import Column, match_headers
from wayworks.common.tables.table import Reading

_SAMPLE = 24
_STARTS_AS_A_MOMENT = re.compile(r"\d{1,2}:\d\d|\d{1,4}[-/.]\d{1,2}[-/.]\d")


@dataclass(frozen=True)
class HeaderRow:
    """`positions` has, for each known column, those that fit it best."""

    grid: Grid
    row: int
    cells: list[str]
    positions: dict[str, list[int]]
    height: int = 1

    def sample(self, position: int, look_further: bool) -> list[str] | None:
        """Some distinct cells of a column. None says that its top is empty, and the rest was not seen."""
        if (cells := self.top_sample(position)) or len(self.grid.top) < HEADER_WITHIN_ROWS:
            return cells
        return self._lower_samples.get(position, []) if look_further else None

    def top_sample(self, position: int) -> list[str]:
        return self._distinct(position, self._top_data)

    @cached_property
    def _top_data(self) -> list[list[str]]:
        """The rows below that are full enough to be data, and no remark."""
        fewest = min(2, _filled(self.cells) // 3)
        return [cells for row, cells in self.grid.top if row > self.row and _filled(cells) > fewest]

    def _distinct(self, position: int, rows: Iterable[list[str]]) -> list[str]:
        texts = dict.fromkeys(cells[position].strip()[:80] for cells in rows if position < len(cells))
        return list(islice((text for text in texts if text not in ("", self.cells[position])), _SAMPLE))

    @cached_property
    def _lower_samples(self) -> dict[int, list[str]]:
        empty = [i for i, text in enumerate(self.cells) if text.strip() and not self.top_sample(i)]
        found: dict[int, list[list[str]]] = {i: [] for i in empty}
        for _, cells in self.grid.below(self.row):
            for i in empty:
                if i < len(cells) and cells[i] and len(found[i]) < 4 * _SAMPLE:
                    found[i].append(cells)
        return {i: self._distinct(i, rows) for i, rows in found.items()}

    def choice(self, column: str, positions: Sequence[int]) -> Choice:
        """The question of which of these is the column."""
        samples = tuple(next(iter(self.top_sample(i)), "") for i in positions)
        return Choice("column", tuple(self.cells[i].strip() for i in positions), column, samples)


def with_samples(choice: Choice) -> str:
    """`"Out" (such as "06:05") and "Off" (such as "06:20")`."""
    pairs = zip_longest(choice.values, choice.samples)
    return listed(
        (quoted(name) + (f" (such as {quoted(cell, 25)})" if cell else "") for name, cell in pairs), 12
    )


def find_header(
    name: str, grids: list[Grid], columns: Sequence[Column], keys: Sequence[str], reading: Reading
) -> HeaderRow:
    """The first row with the most known columns. A line such as `Date, 1 June` above it has fewer."""
    best, key_columns = [], [column for column in columns if column.name in keys]
    for grid in grids:
        keyed: list[HeaderRow] = []
        for each in _candidates(grid):
            is_data = keyed and any(map(_STARTS_AS_A_MOMENT.match, each.cells))
            if not is_data and match_headers(each.cells, key_columns, reading.columns):  # the quicker test
                found = match_headers(each.cells, columns, reading.columns)
                keyed += [replace(each, positions=found)] if found.keys() & keys else []
        if keyed:
            best.append(max(keyed, key=lambda each: len(each.positions)))
    if not best:
        raise _no_key_column(name, grids, key_columns, keys[0])
    header = max(best, key=lambda each: len(each.positions))
    rivals = [str(each.grid.sheet) for each in best if 2 * len(each.positions) > len(header.positions)]
    if header.grid.sheet and len(rivals) > 1:
        problem = f"the sheets {listed(map(quoted, rivals))} each hold a table."
        if not reading.sheet_option.startswith("--"):
            raise InputError(problem, place=name, remedy=f"Choose with {reading.sheet_option}.")
        option = reading.sheet_option[2:].replace("-", "_")
        raise InputError(problem, place=name, remedy="Choose.", choices=[Choice(option, tuple(rivals))])
    header = _by_values(header, columns, reading)
    if not header.positions.keys() & keys:
        raise _no_key_column(name, grids, key_columns, keys[0])
    return header


def _candidates(grid: Grid) -> Iterable[HeaderRow]:
    """Each row, and then each pair of rows of words in which the upper heads groups of the lower."""
    yield from (HeaderRow(grid, row, cells, {}) for row, cells in grid.top)
    for (_, upper), (row, lower) in pairwise(grid.top[:20]):
        is_grouped = 1 < _filled(upper) < len(lower) and 2 * _filled(lower) > len(lower)
        if is_grouped and not any(letter.isdigit() for cell in (*upper, *lower) for letter in cell):
            groups = accumulate(upper + [""] * (len(lower) - len(upper)), lambda left, own: own or left)
            pairs = zip(groups, lower, strict=False)
            cells = [own if group == own else f"{group} {own}".strip() for group, own in pairs]
            if sum(cell in lower[:i] for i, cell in enumerate(lower) if cell):  # the lower alone is unclear
                yield HeaderRow(grid, row, cells, {}, height=2)


def _by_values(header: HeaderRow, columns: Sequence[Column], reading: Reading) -> HeaderRow:
    found = match_headers(header.cells, columns, reading.columns, header.sample)
    for column in columns:
        if column.shown_by and column.name not in found and column.name not in reading.columns:
            taken = {i for positions in found.values() for i in positions}
            free = [i for i, text in enumerate(header.cells) if text.strip() and i not in taken]
            if shown := [i for i in free if column.shown_by(header.top_sample(i))]:
                found[column.name] = shown
    return replace(header, positions=found)


def _no_key_column(name: str, grids: list[Grid], columns: Sequence[Column], key: str) -> InputError:
    rows = (HeaderRow(grid, row, cells, {}) for grid in grids for row, cells in grid.top)
    header = max(rows, key=_worded, default=None)
    choice, among = Choice("column", column=key), "its rows."
    if header and (filled := [i for i, cell in enumerate(header.cells) if cell.strip()]):
        holds = next((column.holds for column in columns if column.name == key), None)
        likely = [i for i in filled if holds and holds(header.top_sample(i))]
        choice = header.choice(key, likely or filled)
        among = f"{listed((quoted(header.cells[i]) for i in filled), 12)}."
        among += f" Going by the values, look at {with_samples(choice)}." if likely else ""
    return InputError(
        f"no {key} column was found among {among}",
        place=name,
        remedy="Add a header row, or name the column.",
        choices=[choice],
    )


def _worded(row: HeaderRow) -> tuple[int, int]:
    """How like a header a row is."""
    return sum(cell[:1].isalpha() for cell in row.cells), _filled(row.cells)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")
