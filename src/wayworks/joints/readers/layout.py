"""Finding the numbers in a text file or a workbook, and which way its traces run."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.tables import Reading
from wayworks.common.tables.grids import Grid
from wayworks.common.tables.headers import match_headers, squashed
from wayworks.joints.readers.columns import MANIFEST_COLUMNS, POINT_COLUMNS
from wayworks.joints.traces.survey import LEAST_SAMPLES

NUMBER = re.compile(r"[-+\u2212]?(?:\d{1,3}(?:[ ,.'\u2019\xa0\u202f]\d{3})+|\d*)[.,]?\d+(?:[eE][-+]?\d+)?")
_FILE_NAME = re.compile(r"\.[a-zA-Z]\w{1,3}\s*$")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+(?:[eE][-+]?\d+)?")
_TIME_HEADER = re.compile(
    r"(?:time(?:stamp)?|zeit|temps|t|时间|(?=sec))(?:in)?(milli|micro|nano|[munμ])?(s|secs?|seconds?)?"
)


@dataclass(frozen=True)
class Layout:
    """One view of a file, and where its body starts."""

    name: str
    grid: Grid
    above: list[tuple[int, list[str]]]  # the rows before the first of numbers
    first_row: int
    first_cells: list[str]
    numbers_a_row: int

    def has_traces_in_rows(self, reading: Reading) -> bool:
        """Otherwise each column is a trace, as an oscilloscope writes them."""
        headers = [cells for _, cells in self.above if len(cells) >= self.numbers_a_row]
        rows = [*headers, self.first_cells]
        named = {name for cells in rows for name in match_headers(cells, POINT_COLUMNS, reading.columns)}
        if "label" in named:
            return True
        is_timed = "id" not in named and any(is_time_header(cells[0]) for cells in headers)
        return self.numbers_a_row >= LEAST_SAMPLES and not is_timed


def is_number(cell: str) -> bool:
    return len(cell) < 40 and NUMBER.fullmatch(cell.strip()) is not None


def is_time_header(cell: str) -> bool:
    return _TIME_HEADER.fullmatch(squashed(cell)) is not None


def time_unit_s(header: str, below: str) -> float | None:
    """From a time column's header, or the unit written under it."""
    for text in (squashed(header), f"t{squashed(below)}"):
        if (found := _TIME_HEADER.fullmatch(text)) and found[2]:
            return {"m": 1e-3, "milli": 1e-3, "n": 1e-9, "nano": 1e-9, None: 1}.get(found[1], 1e-6)
    return None


def is_rising(cells: list[str]) -> bool:
    """Whether these are sample numbers or times. No wave rises from its start to its end."""
    try:
        return all(a < b for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells))
    except ValueError:
        return False


def lists_files(grids: list[Grid], reading: Reading) -> bool:
    """Whether this is a manifest, and holds no samples itself."""
    chosen = {name: header for name, header in reading.columns.items() if name == "file"}
    for grid in grids:
        headers = (cells for _, cells in grid.top[:20] if len(cells) < 200)
        if any(match_headers(cells, MANIFEST_COLUMNS[:1], chosen) for cells in headers):
            rows = [cells for _, cells in grid.top if any(cells)]
            naming = sum(any(map(_FILE_NAME.search, cells)) for cells in rows)
            if 3 * naming >= len(rows) and all(sum(map(is_number, cells)) < LEAST_SAMPLES for cells in rows):
                return True
    return False


def find_layout(name: str, grids: list[Grid]) -> Layout:
    """The separator or sheet that shows the most numbers."""
    counts = [[_count(cells) for _, cells in grid.top] for grid in grids]
    scores = [sum(max(numbers - others / 2, numbers / 100) for numbers, others in rows) for rows in counts]
    if not any(scores):
        raise InputError(
            f"{name}: no samples were found. Give a trace on each row, or columns of time and amplitude. A "
            "table of labels goes in --manifest."
        )
    best = scores.index(max(scores))
    if best == 0 and len(grids) > 1 and not grids[0].sheet and _is_one_column(grids[0]):
        best = 1
    grid, rows = grids[best], counts[best]
    rivals = [each.sheet for each, score in zip(grids, scores, strict=True) if score >= LEAST_SAMPLES]
    if grid.sheet and len(rivals) > 1:
        raise InputError(
            f"{name}: the sheets {listed(map(quoted, rivals))} each hold numbers. Choose with --sheet."
        )
    seen = Counter(numbers for numbers, _ in rows)
    usual = max(seen, key=lambda numbers: (numbers * seen[numbers], numbers))
    first = next(i for i, (numbers, _) in enumerate(rows) if 2 * numbers > usual)
    return Layout(name, grid, grid.top[:first], *grid.top[first], usual)


def _is_one_column(by_commas: Grid) -> bool:
    """Of numbers with decimal commas, and not two columns, of sample numbers and whole counts."""
    rows = [cells for _, cells in by_commas.top[-20:] if cells]
    return all(_DECIMAL_COMMA.fullmatch(",".join(cells)) for cells in rows) and not is_rising(
        [cells[0] for cells in rows]
    )


def _count(cells: list[str]) -> tuple[int, int]:
    """The cells that are numbers, and the other filled ones."""
    numbers = sum(map(is_number, cells))
    return numbers, sum(map(bool, cells)) - numbers
