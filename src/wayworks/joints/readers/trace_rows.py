"""A table with one trace on each row: optional columns about the point, then the samples."""

import re
from collections import Counter
from operator import itemgetter

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, counted, listed, quoted
from wayworks.common.tables import Reading, Table, read_flags
from wayworks.common.tables.headers import folded, match_headers
from wayworks.common.tables.notes import reads_as_note
from wayworks.common.tables.reader import settle_columns, tidied
from wayworks.common.tables.table import ROW
from wayworks.joints.readers.columns import POINT_COLUMNS, described, rates_hz, without_thousands_points
from wayworks.joints.readers.layout import Layout, is_number, is_rising
from wayworks.joints.readers.parts import Rows
from wayworks.joints.readers.samples import SampleCells, check_direction

_NUMBER_IN_HEADER = re.compile(r"(?:(?<![\w])-)?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?")
_SUMMARY = re.compile(r"(?i)(?:(?:grand |sub)?totals?|sum|mean|average|median|min|max|std|stdev):?")
_ADD_HEADER = "Add a header row, like id,label,s1,s2 and so on."


def read_trace_rows(layout: Layout, reading: Reading) -> Rows:
    """The samples are the columns whose headers differ only by a number, in that number's order."""
    row, header = _header(layout, reading)
    known = settle_columns(
        layout.name, row, header, match_headers(header, POINT_COLUMNS, reading.columns), reading
    )
    places = _sample_places(layout, header, set(known.values()))
    cells_of, about, skipped = _collect(layout, row, header, places, known)
    samples = cells_of.numbers()
    if not header:
        _check_headerless(layout.name, samples[:2000])
    cells = pl.DataFrame(about, schema={ROW: pl.Int64} | dict.fromkeys(known, pl.String), orient="row")
    cells = cells.with_columns(tidied(cells[name]) for name in known)
    table = Table(
        name=layout.name, cells=cells, headers={name: header[i].strip() for name, i in known.items()}
    )
    if cells_of.has_decimal_commas():
        table = without_thousands_points(table)
    if not known.keys() - {"id"} and ("id" not in known or is_rising(table["id"].fill_null("").to_list())):
        check_direction(
            layout.name,
            samples,
            "head the first column Time, and put the times in it. If each row is a trace, add an id column "
            "of names.",
        )
    taken = {*places, *known.values()}
    unused = [quoted(text) for i, text in enumerate(header) if text.strip() and i not in taken]
    notes = [f"{layout.name}: the columns {listed(unused)} are not used."] * bool(unused)
    notes += [f"{layout.name}: {counted(skipped, 'row')} of notes or totals skipped."] * bool(skipped)
    return Rows(
        samples.astype(np.float32),
        rates_hz(table).to_numpy() if "rate" in table else None,
        described(table),
        synthetic="synthetic" in table and read_flags(table, "synthetic").any(),
        notes=tuple(notes),
    )


def _header(layout: Layout, reading: Reading) -> tuple[int, list[str]]:
    """Its row and cells. With no header, the row is the one before the first trace."""

    def worth(cells: list[str]) -> int:
        numbered = sum(_NUMBER_IN_HEADER.search(cell) is not None for cell in cells)
        known = len(match_headers(cells, POINT_COLUMNS, reading.columns))
        wide = 2 * sum(map(bool, cells)) > layout.numbers_a_row
        return (
            wide
            + (2 * numbered > layout.numbers_a_row)
            + known * (wide or known > 1 or sum(map(bool, cells)) == 2)
        )

    numbers = list(filter(is_number, layout.first_cells))
    named = match_headers(layout.first_cells, POINT_COLUMNS, reading.columns)
    if is_rising(numbers) or (
        named and len(set(numbers)) == len(numbers) and not any(worth(c) for _, c in layout.above)
    ):
        return layout.first_row, layout.first_cells
    best = max(reversed(layout.above), key=lambda each: worth(each[1]), default=None)
    return best if best and worth(best[1]) else (layout.first_row - 1, [])


def _sample_places(layout: Layout, header: list[str], taken: set[int]) -> list[int]:
    texts = {i: "".join(folded(text).split()) for i, text in enumerate(header) if i not in taken}
    shapes = {
        i: _NUMBER_IN_HEADER.sub("#", text) for i, text in texts.items() if _NUMBER_IN_HEADER.search(text)
    }
    shape, count = Counter(shapes.values()).most_common(1)[0] if shapes else ("", 0)
    if 2 * count <= layout.numbers_a_row:
        last = max(i for i, cell in enumerate(layout.first_cells) if cell.strip())
        named = [i for i, text in texts.items() if text]  # one name may stand over the first of the samples
        first = max(max(taken, default=-1) + 1, named[-1] if 0 < 2 * len(named) < layout.numbers_a_row else 0)
        if first >= last or (not header and not is_number(layout.first_cells[0])):
            raise InputError(f"{layout.name}: it is not clear which columns hold the samples. {_ADD_HEADER}")
        return list(range(first, last + 1))
    places = [i for i in shapes if shapes[i] == shape]
    if strays := [i for i in range(places[0], places[-1]) if i in texts and shapes.get(i) != shape]:
        raise InputError(
            f"{layout.name}: the column {quoted(header[strays[0]])} stands among the samples, but is not "
            f"named like {quoted(header[places[0]])}. Rename it, or move it."
        )
    order = {i: [float(n.replace(",", ".")) for n in _NUMBER_IN_HEADER.findall(texts[i])] for i in places}
    return sorted(places, key=order.__getitem__) if len(set(map(tuple, order.values()))) == count else places


def _collect(
    layout: Layout, header_row: int, header: list[str], places: list[int], known: dict[str, int]
) -> tuple[SampleCells, list[tuple[object, ...]], int]:
    """The samples, each row's number and known cells, and the count of notes."""
    width = max(len(header), max(places) + 1)
    pick, about, skipped = itemgetter(*places, 0), [], 0
    cells_of = SampleCells(
        layout.name, lambda i: quoted(header[places[i]]) if places[i] < len(header) else str(places[i] + 1)
    )
    for row, cells in layout.grid.below(header_row):
        if not any(map(str.strip, cells)):
            continue
        if cells == header or _is_note(cells, places, first=not about):
            skipped += 1
            continue
        if any(map(str.strip, cells[width:])) or len(cells) <= max(places):
            raise InputError(
                f"{layout.name}, row {row}: there are {len(cells):,} cells where the "
                f"{'header has' if header else 'first trace has'} {width:,}. Every trace in a table needs "
                "the same number of samples: export it again, or remove it."
            )
        cells += [""] * (width - len(cells))
        cells_of.add(row, pick(cells)[:-1])
        about.append((row, *(cells[i] for i in known.values())))
    return cells_of, about, skipped


def _is_note(cells: list[str], places: list[int], *, first: bool) -> bool:
    if len(cells) > max(places) and is_number(cells[places[0]]):
        return _SUMMARY.fullmatch(cells[0].strip()) is not None
    units = [cells[i].strip() for i in places if i < len(cells)]
    is_units = (
        first
        and len(set(units)) == 1
        and re.fullmatch(r"-|[(\[]?[^\W\d]\S{0,7}", units[0])
        and units[0].lower() not in ("nan", "na", "n/a", "null")
    )
    return bool(is_units) or reads_as_note(cells)


def _check_headerless(name: str, samples: np.ndarray) -> None:
    whole, levels = (samples == samples.round()).all(axis=0), [len(set(each)) for each in samples.T.tolist()]
    for edge, inner in ((0, 1), (-1, -2)) if len(levels) > 1 else ():
        is_code = (
            whole[edge] and levels[edge] > 1 and (whole.mean() < 0.5 or 3 * levels[edge] < levels[inner])
        )
        if is_code or (len(samples) > 8 and (np.diff(samples[:, edge]) > 0).all()):
            raise InputError(
                f"{name}: the first or last column looks like ids, times or labels, not samples. "
                f"{_ADD_HEADER}"
            )
