"""Text as an oscilloscope saves it: lines about the instrument, then columns of time and of each channel."""

import re

import numpy as np

from wayworks.common.errors import InputError, quoted
from wayworks.common.tables.headers import folded
from wayworks.common.tables.notes import reads_as_note
from wayworks.joints.readers.layout import Layout, is_number, is_time_header
from wayworks.joints.readers.parts import Channel
from wayworks.joints.readers.samples import SampleCells

_UNIT = re.compile(r"(?<![a-z])(milli|micro|nano|[munμ]?)(?:s|secs?|seconds?)(?![a-z])")
_UNIT_S = {"": 1, "m": 1e-3, "milli": 1e-3, "u": 1e-6, "μ": 1e-6, "micro": 1e-6, "n": 1e-9, "nano": 1e-9}


def read_columns(layout: Layout) -> list[Channel]:
    """The channels, with a rate if the first column holds times."""
    top = layout.grid.top
    usual = next(cells for _, cells in reversed(top) if sum(map(is_number, cells)) == layout.numbers_a_row)
    places = [i for i, cell in enumerate(usual) if is_number(cell)]
    start = _first_sample_row(top, places)
    headers = [
        cells for row, cells in top if row < start and len(cells) > places[-1] and cells[places[-1]].strip()
    ][-2:]
    timed = [i for i in places if any(i < len(cells) and is_time_header(cells[i]) for cells in headers)]
    places.sort(key=lambda place: place not in timed[:1])
    table = SampleCells(layout.name, lambda i: str(places[i] + 1))
    for row, cells in layout.grid.below(start - 1):
        picked = [cells[i] if i < len(cells) else "" for i in places]
        if is_number(picked[0]) or (any(map(str.strip, cells)) and not reads_as_note(cells)):
            table.add(row, picked)
    columns = table.numbers().T
    if len(columns) == 1 and (timed or (np.diff(columns[0]) > 0).all()):
        raise InputError(f"{layout.name}: there are times, but no amplitudes beside them. Export it again.")
    if len(columns) == 1 or columns.shape[1] < 2:
        return [Channel("1", columns[0], None)]

    unit = _UNIT.search(folded(" ".join(cells[places[0]] for cells in headers)))
    step = _time_step(layout.name, columns[0], table.rows)
    rate = None if step == 1 and not unit else float(f"{1 / (step * _UNIT_S[unit[1] if unit else '']):.6g}")
    titles = next(
        (cells for cells in reversed(headers) if not re.match(r"\s*[(\[]", cells[places[-1]])), None
    )
    return [
        Channel(titles[place].strip() if titles else str(number), column, rate, unit_assumed=not unit)
        for number, (place, column) in enumerate(zip(places[1:], columns[1:], strict=True), 1)
    ]


def _first_sample_row(top: list[tuple[int, list[str]]], places: list[int]) -> int:
    """The first of two in a row that start with a number, or a faulty one between them and the titles."""
    rows = [
        (row, [i < len(cells) and is_number(cells[i]) for i in places]) for row, cells in top if any(cells)
    ]
    first = next((i for i in range(len(rows)) if all(numbers[0] for _, numbers in rows[i : i + 2])), 0)
    is_faulty = (
        first >= 2
        and rows[first - 1][1][-1]
        and not any(rows[first - 2][1])
        and is_time_header(dict(top)[rows[first - 2][0]][0])
    )
    return rows[first - is_faulty][0]


def _time_step(name: str, times: np.ndarray, rows: list[int]) -> float:
    """Times are printed with few digits, so each need only lie within half a step of an even scale."""
    step = (times[-1] - times[0]) / (len(times) - 1)
    if step <= 0 or np.abs(times - times[0] - step * np.arange(len(times))).max() > 0.45 * step:
        oddness = np.abs(np.diff(times) - np.median(np.diff(times)))
        worst = int(np.argmax(oddness >= oddness.max() / 2)) + 1
        raise InputError(
            f"{name}, row {rows[worst]}: the time {quoted(f'{times[worst]:g}')} is out of step. The first "
            "column "
            "must hold evenly spaced times, for one blow. If each row is a trace, it has too few samples."
        )
    return float(step)
