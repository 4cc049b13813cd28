"""A table seen as departures, or as arrivals, under the same column names.

A row may be one movement, with a direction; a leg, which leaves one airport and lands at another; or a
rotation, in which one aircraft lands here and leaves again.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from wayworks.common.tables import Table
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.moments import DAY_MIN
from wayworks.common.tables.table import ROW
from wayworks.terminal.schedule.columns import ARRIVAL_TIMES, DATES, DEPARTURE, EACH_WAY, TIMES
from wayworks.terminal.schedule.identity import airport_code, route_ends
from wayworks.terminal.schedule.traffic import ARRIVES, DEPARTS

FAR_TIME = "far time"  # the row's other time: where a leg starts or ends, or a rotation's other half

_LONGEST_TURN_MIN = 6 * 60  # of most aircraft, and far shorter than a day less any flight
_OF_AN_AIRPORT = ("gate", "terminal")  # so that a leg, too, has two
_CLOCK = r"(?:^|[ T])(?<hour>\d{1,2}):?(?<minute>\d\d)(?::\d\d|\D|$)"
_SAYS_DEPARTURE = re.compile(f"{DEPARTURE}|^[sea]td|obt|^d(?:time|date)|abflug|salida|vertrek|起飞")


@dataclass(frozen=True)
class Movements:
    """A table, and what its rows are."""

    table: Table
    direction: pl.Series  # true where a row only arrives, false where it says that it departs, and else null
    are_rotations: bool

    @property
    def arrives(self) -> pl.Series:
        return self.direction.fill_null(False)

    def departing(self) -> Table:
        """Every row. `origin` is this airport, where a row names it."""
        table = self.table
        origin = table["origin"].set(self.arrives | self.are_rotations, None)
        return _viewed(
            table,
            {
                "origin": {"origin": origin, "airport": table["airport"]},
                "destination": _columns(table, "destination", "other_airport"),
                "date": _columns(table, "date" if any(name in table for name in DATES) else "arrival_date"),
                "carrier": _columns(table, "carrier", "arriving_carrier"),
                "seats": _columns(table, "seats", "arriving_seats"),
                FAR_TIME: _columns(table, *ARRIVAL_TIMES[:2]),
            },
        )

    def arriving(self) -> tuple[Table, pl.Series]:
        """The rows that land somewhere, and which of them are legs or rotations, with a departure too."""
        table, only = self.table, self.arrives

        def either(own: str, shared: str, also: bool = False) -> dict[str, pl.Series]:
            """A column that says nothing of arrivals serves a row that is nothing else."""
            is_departures = _SAYS_DEPARTURE.search(squashed(table.headers.get(shared, "")))
            takes = only & (not is_departures or not _filled(table, ARRIVAL_TIMES).any())
            return {own: table[own], shared: table[shared].set(~(takes | also), None)}

        whole_flight = {"carrier", "seats"} | (set() if self.are_rotations else set(EACH_WAY))
        whole_flight -= set(_OF_AN_AIRPORT)
        roles = {name: either(f"arriving_{name}", name, name in whole_flight) for name in EACH_WAY}
        roles |= {name: either(own, name) for own, name in zip(ARRIVAL_TIMES, TIMES, strict=True)}
        if self.are_rotations:
            roles |= {name: either(f"arriving_{name}", name, True) for name in _OF_AN_AIRPORT}
        if "arrival_date" in table:
            roles |= {"date_local": _columns(table, "arrival_date", *DATES[:2])}
        is_far = only & table["origin"].is_null() & table["other_airport"].is_null()
        is_far &= table["destination"].n_unique() > 1 or not only.all()
        here = table["destination"].set(is_far | self.are_rotations, None)
        roles |= {
            "origin": _columns(table, "origin", "other_airport")
            | {"destination": table["destination"].set(~is_far, None)},
            "destination": {"destination": here, "airport": table["airport"]},
            FAR_TIME: {name: table[name].set(only, None) for name in TIMES[:2]},
        }
        has_both = self.direction.is_null() & _filled(table, ARRIVAL_TIMES)
        if not self.are_rotations:
            has_both &= here.is_not_null()
        return _viewed(table, roles).where(only | has_both), has_both.filter(only | has_both)


def find_movements(table: Table, airport: str | None) -> Movements:
    """A row's direction is in a column, in a heading above it, or in which of its times it has."""
    table = _with_route_ends(table)
    direction = table.convert("direction", _arrives, pl.Boolean).fill_null(_headed_arrivals(table))
    departs, lands = _filled(table, TIMES), _filled(table, ARRIVAL_TIMES)
    are_rotations = direction.is_null().all() and lands.any() and _are_rotations(table)
    if are_rotations and re.match(DEPARTURE, squashed(table.headers.get("origin", ""))):
        # A leg's departure airport is its origin, but a rotation's is where the departure goes.
        table = _viewed(
            table, {"origin": _columns(table, "destination"), "destination": _columns(table, "origin")}
        )
    if direction.is_null().all() and not are_rotations and _is_arrivals_board(table, airport):
        return Movements(table, direction.fill_null(True), are_rotations=False)
    # Where every row has an arrival time, a missing departure time is a fault.
    is_mixed = are_rotations or not departs.any() or (departs & ~lands).any()
    only_lands = lands & ~departs & is_mixed & direction.is_null()
    return Movements(table, direction.set(only_lands, True), are_rotations)


def clock_minutes(texts: pl.Series) -> pl.Series:
    """The time of day in each cell that plainly has one."""
    parts = texts.str.extract_groups(_CLOCK).struct
    hours = parts["hour"].cast(pl.Int32, strict=False)
    halved = hours % 12 + 12 * texts.str.contains(r"(?i)p\.?m").cast(pl.Int32)
    hours = halved.zip_with(texts.str.contains(r"(?i)[ap]\.?m").fill_null(False), hours)
    return hours * 60 + parts["minute"].cast(pl.Int32, strict=False)


def _are_rotations(table: Table) -> bool:
    """A rotation's aircraft leaves soon after it lands, often for where it came from, or it stays."""
    if not any(name in table for name in TIMES):
        return False
    is_twice = any(f"arriving_{name}" in table for name in EACH_WAY if name not in _OF_AN_AIRPORT)
    lands = _filled(table, ARRIVAL_TIMES)
    turns, stays = lands & _filled(table, TIMES), lands & ~_filled(table, (*TIMES, "destination"))
    is_mixed = turns.any() and 20 * stays.sum() > len(table)
    if is_twice or is_mixed or 5 * (table["origin"] == table["destination"]).sum() > len(table):
        return True
    if any(name in table and table[name].n_unique() == 1 for name in ("origin", "destination")):
        return False
    landing, leaving = (
        clock_minutes(_first(_columns(table, *names)).head(2000)) for names in (ARRIVAL_TIMES, TIMES)
    )
    ground_min = ((leaving - landing) % DAY_MIN).drop_nulls()
    return 2 * ground_min.is_between(1, _LONGEST_TURN_MIN).sum() > len(ground_min)


def _is_arrivals_board(table: Table, airport: str | None) -> bool:
    """Flights from many airports and to none, with no time that is called a departure and nothing else."""
    if any(name in table for name in ("destination", "other_airport")) or table["origin"].n_unique() < 2:
        return False
    origins = {airport_code(text) for text in table["origin"].drop_nulls().unique()}
    times = [squashed(table.headers[name]) for name in TIMES if name in table]
    return airport not in origins and (
        _filled(table, ARRIVAL_TIMES).all() or not any(map(_SAYS_DEPARTURE.search, times))
    )


def _headed_arrivals(table: Table) -> pl.Series:
    """True below a title such as `Arrivals`, and false below `Departures` if the table has both."""
    headings = {}
    for row, text in ((0, table.name.rpartition(", sheet ")[2] * (", sheet " in table.name)), *table.notes):
        found = set(re.findall(r"\b(arrival|departure)s\b", text.lower()))
        if (
            len(found) == 1
            and len(text.split()) < 7
            and not re.search(r"(?i)\b(?:no|not|excl\w*|without)\b", text)
        ):
            headings[row] = found == {"arrival"}
    if not any(headings.values()):
        return pl.Series(dtype=pl.Boolean).clear(len(table))
    above = pl.Series(list(headings)).search_sorted(table.cells[ROW])
    return pl.Series([None, *headings.values()]).gather(above)


def _with_route_ends(table: Table) -> Table:
    if "route" not in table:
        return table
    ends = [table.convert("route", lambda text, end=end: route_ends(text)[end], pl.String) for end in (0, 1)]
    names = ("origin", "destination")
    return _viewed(
        table, {name: {name: table[name], "route": end} for name, end in zip(names, ends, strict=True)}
    )


def _arrives(text: str) -> bool:
    word = squashed(text)
    if not ARRIVES.fullmatch(word) and not DEPARTS.fullmatch(word):
        raise ValueError(
            "is neither an arrival nor a departure. Write A or D, or ignore it with --column direction="
        )
    return ARRIVES.fullmatch(word) is not None


def _columns(table: Table, *names: str) -> dict[str, pl.Series]:
    return {name: table[name] for name in names}


def _first(sources: Mapping[str, pl.Series]) -> pl.Series:
    return pl.select(pl.coalesce(*sources.values())).to_series()


def _filled(table: Table, names: tuple[str, ...]) -> pl.Series:
    """Whether each row has a value in any of them. A dash is none."""
    return (
        pl.select(pl.any_horizontal(table[name].str.contains(r"\w") for name in names))
        .to_series()
        .fill_null(False)
    )


def _viewed(table: Table, roles: Mapping[str, Mapping[str, pl.Series]]) -> Table:
    """Each role takes, row by row, the first of its sources that is filled, and the header of the first."""
    headers = {name: text for name, text in table.headers.items() if name not in roles}
    columns = []
    for role, sources in roles.items():
        if filled := {name: texts for name, texts in sources.items() if texts.null_count() < len(texts)}:
            headers[role] = table.headers[next(iter(filled))]
            columns.append(_first(filled).alias(role))
    return replace(table, cells=table.cells.with_columns(columns), headers=headers)
