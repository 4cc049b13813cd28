"""Text as an oscilloscope saves it: lines about the instrument, then columns of time and of each channel."""

import numpy as np

from wayworks.common.errors import InputError, quoted
from wayworks.common.tables.notes import reads_as_note
from wayworks.joints.readers.layout import Layout, is_number, is_time_header, time_unit_s
from wayworks.joints.readers.parts import Channel
from wayworks.joints.readers.samples import SampleCells


def read_columns(layout: Layout) -> list[Channel]:
    """The channels, with a rate if a column holds times. Further columns of times or counts are left out."""
    top = layout.grid.top
    usual = next(cells for _, cells in reversed(top) if sum(map(is_number, cells)) == layout.numbers_a_row)
    places = [i for i, cell in enumerate(usual) if is_number(cell)]
    start = _first_sample_row(top, places)
    titles, units = _titles([cells for row, cells in top if row < start], places)
    table = SampleCells(layout.name, lambda i: str(places[i] + 1))
    for row, cells in layout.grid.below(start - 1):
        picked = [cells[i] if i < len(cells) else "" for i in places]
        if is_number(picked[0]) or (any(map(str.strip, cells)) and not reads_as_note(cells)):
            table.add(row, picked)
    columns = table.numbers().T

    rises = (np.diff(columns) > 0).sum(axis=1)
    clocks = [i for i, title in enumerate(titles) if is_time_header(title)] + [0] * bool(
        rises[0] > 0.9 * (len(table.rows) - 1)
    )
    gauges = [
        i for i in range(len(places)) if not (i in clocks or (clocks and rises[i] == len(table.rows) - 1))
    ]
    if not gauges:
        raise InputError(f"{layout.name}: there are times, but no amplitudes beside them. Export it again.")
    if not clocks and len(gauges) > 1 and not any(titles):
        raise InputError(
            f"{layout.name}: there is no column of times, and no header. Add a header that names each "
            "channel."
        )
    rate, unit_s, start_s = None, None, 0.0
    if clocks:
        step = _time_step(layout.name, columns[clocks[0]], table.rows)
        unit_s = time_unit_s(titles[clocks[0]], units[clocks[0]])
        rate = None if step == 1 and not unit_s else float(f"{1 / (step * (unit_s or 1)):.6g}")
        start_s = columns[clocks[0]][0] * (unit_s or 1) if rate else 0.0
    return [
        Channel(titles[i] or str(number), columns[i], rate, not unit_s, start_s)
        for number, i in enumerate(gauges, 1)
    ]


def _titles(above: list[list[str]], places: list[int]) -> tuple[list[str], list[str]]:
    """Each column's header, and what is written under it."""
    rows = [
        [cells[i].strip() for i in places]
        for cells in above
        if len(cells) > places[-1] and cells[places[-1]].strip()
    ]
    blank = [""] * len(places)
    if (
        len(rows) > 1
        and not any(title.lower().startswith("time") for title in rows[-1])
        and any(map(is_time_header, rows[-2]))
    ):
        return rows[-2], rows[-1]
    return rows[-1] if rows and not is_number(rows[-1][-1]) else blank, blank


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
            f"{name}, row {rows[worst]}: the time {quoted(f'{times[worst]:g}')} is out of step. Times must "
            "be evenly spaced, and for one blow."
        )
    return float(step)
