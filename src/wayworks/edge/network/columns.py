"""The columns of the node and task tables, and their units."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, quoted
from wayworks.common.tables import Column, Table, read_measures
from wayworks.common.tables.units import METRES, SECONDS, unit_of, written_unit
from wayworks.common.tables.values import without_number_format
from wayworks.edge.network.places import FLAT
from wayworks.edge.settings import LIMITS

_HERTZ, _SECONDS = "(?:[kmg]?hz)?", "(?:[mu]?s|m?sec|secs|(?:milli)?seconds)?"
POSITION_COLUMNS = (
    Column("x_m", ("x(?:k?m|ft)?", "(?:pos|position)x|x(?:pos|position|coord|coordinate)|easting")),
    Column("y_m", ("y(?:k?m|ft)?", "(?:pos|position)y|y(?:pos|position|coord|coordinate)|northing")),
    Column("latitude", ("(?:site|user)?lat(?:itude)?(?:deg)?",)),
    Column("longitude", ("(?:site|user)?(?:lon|lng|long|longitude)(?:deg)?",)),
)
NODE_COLUMNS = (
    Column(
        "id",
        (
            "id",
            "(?:node|site|server|station|cell)(?:id|no|number)",
            "node|site|server|station",
            "(?:node|site)?name",
        ),
    ),
    *POSITION_COLUMNS,
    Column("bandwidth_mhz", (f"(?:bandwidth|bw|spectrum){_HERTZ}",)),
    Column("cpu_ghz", (f"(?:server|node)?(?:cpu|compute)(?:capacity|speed|frequency|freq)?{_HERTZ}",)),
    Column(
        "latency_s",
        (f"(?:backhaul|network|wan|cloud|node|roundtrip|extra)?(?:latency|rtt|delay|ping)(?:in)?{_SECONDS}",),
    ),
    Column("price", ("(?:unit)?(?:price|cost)(?:pergigacycle|pergcycle)?",)),
)
DEVICE_COLUMNS = (
    Column("id", ("id", "task(?:id|no|number)?", "(?:device|user|ue)(?:id|no|number)?", "name")),
    *POSITION_COLUMNS,
    Column(
        "cpu_ghz", (f"(?:device|local)?(?:cpu(?:speed|frequency|freq)?){_HERTZ}|(?:device|local)[kmg]hz",)
    ),
)
TASK_COLUMNS = (
    *DEVICE_COLUMNS,
    Column(
        "data_mbit", ("(?:input|task)?(?:data(?:size)?|size|input|upload)(?:[kmg]i?)?(?:bits?|bytes?|b)?",)
    ),
    Column(
        "megacycles",
        ("(?:cpu)?(?:mega|giga|[mg])cycles", "(?:cpu)?(?:cycles|workload)(?:[mg]|(?:mega|giga|[mg])cycles)?"),
    ),
    Column(
        "deadline_s",
        (f"(?:deadlines?|max(?:imum)?(?:delay|latency)|(?:delay|latency)(?:limit|budget))(?:in)?{_SECONDS}",),
    ),
    Column("energy_j", ("(?:max)?energy(?:cap|limit|budget|max)?(?:m?j|joules?)?",)),
)
DEPENDS_ON = Column(
    "depends_on",
    (
        "(?:depend(?:s|ent)?(?:up)?on|dependenc(?:y|ies)|deps?|parents?|pred(?:ecessor)?s?|prerequisites?|"
        "(?:run|start)?after|requires|waits?for|blockedby|upstream)(?:task)?(?:ids?)?",
    ),
)
TIME = Column(
    "time",
    (
        "(?:arrival|request|submit|start|release)?(?:time(?:stamp)?|datetime)(?:m?s|utc)?|"
        "(?:arrivals?|release)(?:m?s)?|seconds|t",
    ),
)
# What would change the answer, and is not in the model.
_MEMORY = Column("memory", ("(?:memory|mem|ram|storage|disk)(?:[kmgt]i?b|size|needed|required)?",))
_GPU = Column("gpu", ("(?:needs|has|num)?gpus?(?:count)?",))
UNMODELLED_OF_NODES = (
    _MEMORY,
    _GPU,
    Column("backhaul", ("backhaul(?:bandwidth|capacity|rate)?(?:[kmg]bps|[kmg]bits?)?",)),
    Column("max_tasks", ("max(?:imum)?(?:tasks|users|devices|connections)",)),
    Column(
        "availability", ("(?:is)?(?:available|availability|online|offline|down|enabled|disabled)|uptime",)
    ),
    Column("range", ("(?:coverage|range|radius|coverageradius)(?:k?m)?",)),
)
UNMODELLED_OF_TASKS = (
    _MEMORY,
    _GPU,
    Column("priority", ("priority|prio|importance|weight",)),
    Column(
        "result_size", ("(?:output|result|download|response)(?:data|size)?(?:[kmg]i?)?(?:bits?|bytes?|b)",)
    ),
    Column("placement", ("(?:allowed|pinned|required)(?:nodes?|to)|affinity|localonly|offloadable",)),
)
LOSS_COLUMNS = (
    Column("task", ("(?:task|device|user|ue)(?:id)?", "id")),
    Column("node", ("(?:node|site|server|station|cell)(?:id)?",)),
    Column("loss_db", ("(?:path)?loss(?:db)?|pldb",)),
)

_BITS = {
    f"{prefix}{word}": size * bits
    for prefix, size in {
        "": 1e-6,
        "k": 1e-3,
        "m": 1,
        "g": 1e3,
        "ki": 2**10 / 1e6,
        "mi": 2**20 / 1e6,
        "gi": 2**30 / 1e6,
    }.items()
    for word, bits in {"bit": 1, "bits": 1, "byte": 8, "bytes": 8}.items()
}
_UNITS: Mapping[str, Mapping[str, float]] = {  # each as a multiple of ours
    "x_m": METRES,
    "y_m": METRES,
    "bandwidth_mhz": {"hz": 1e-6, "khz": 1e-3, "mhz": 1, "ghz": 1e3},
    "cpu_ghz": {"hz": 1e-9, "khz": 1e-6, "mhz": 1e-3, "ghz": 1},
    "data_mbit": _BITS,
    "megacycles": {
        "megacycles": 1,
        "mcycles": 1,
        "m": 1,
        "gigacycles": 1e3,
        "gcycles": 1e3,
        "g": 1e3,
        "cycles": 1e-6,
    },
    "deadline_s": SECONDS,
    "latency_s": SECONDS,
    "energy_j": {"j": 1, "joule": 1, "joules": 1, "mj": 1e-3},
}
_RESEMBLES = {
    "deadline_s": "de.?d.?line|latency|delay|time.?(?:limit|out)|due|frist|^(?:sla|ttl|qos)(?![a-z])",
    "energy_j": "energy|joule",
    "latency_s": "latency|delay|rtt|round.?trip",
    "price": "price|cost|tariff",
    "depends_on": "depend|predecess|preced",
    "bandwidth_mhz": "band|width|mbps|mhz|spectrum",
    "cpu_ghz": "cpu|ghz|capacity|compute|mips|flops|^(?:cores|f_?max)$",
}
_TOO_LARGE_UNNAMED = {  # from here, a number with no unit is likelier to be in this other one
    "cpu_ghz": (200, "MHz"),
    "bandwidth_mhz": (2000, "kHz"),
    "data_mbit": (1000, "kB"),
    "deadline_s": (20, "ms"),
    "latency_s": (1e-9, "ms"),
    "energy_j": (100, "mJ"),
}
_NO_LIMIT = r"(?i)^\+?(?:inf(?:inity)?|∞|no limit|unlimited)$"


def read_quantity(table: Table, column: str, *, empty: float | None = None) -> pl.Series:
    """A column in our unit, whichever its header names. An empty cell takes `empty`, or else is refused."""
    if empty is None:
        table.require(column)
    elif column not in table.headers:
        return pl.repeat(empty, len(table), dtype=pl.Float64, eager=True).alias(column)
    unit, scale = _unit(table, column)
    if empty == float("inf"):
        table = table.with_texts(
            column, table[column].set(table[column].str.contains(_NO_LIMIT).fill_null(False), None)
        )
    values = (
        read_measures(table, column, units=unit or "°", large=column == "megacycles" and scale <= 1) * scale
    )
    least, most = LIMITS[column]
    if not unit and column in _TOO_LARGE_UNNAMED:
        doubtful, other = _TOO_LARGE_UNNAMED[column]
        table.refuse(
            column, values >= doubtful, f"could be in {other}. Name the unit in the header, like {column}."
        )
    if unit == "cycles":
        table.refuse(
            column, values < 0.1, "could be cycles or megacycles. Head the column megacycles, and give those."
        )
    table.refuse(
        column,
        ~values.is_between(least, most),
        f"is not from {least / scale:g} to {most / scale:g}. Correct it, or give its unit in the header, "
        f"like {column}.",
    )
    if empty is None:
        table.refuse(column, values.is_null(), "needs a number. Fill it in.")
    return values if empty is None else values.fill_null(empty)


def refuse_near_misses(table: Table, names: Iterable[str], ignored: Container[str]) -> None:
    """A limit or capacity under an unknown header would be dropped, and so change the decision."""
    for name in (each for each in names if each not in table.headers and each not in ignored):
        for header in table.unused:
            if re.search(_RESEMBLES[name], header.lower()):
                raise InputError(
                    f"{table.name}: is {quoted(header)} the {name}? If so, head it {name}, and give that "
                    f"unit. If not, add --column {name}= to ignore it."
                )


def refuse_present(table: Table, columns: Iterable[Column], remedy: str) -> None:
    """Refuse a column that would change the answer, and that cannot be honoured."""
    for name in (column.name for column in columns if column.name in table):
        raise InputError(
            f"{table.name}: {quoted(table.headers[name])} would change the answer, but {remedy} To ignore "
            f"it, add --column {name}=."
        )


def refuse_huddle(table: Table, positions: list[pl.Series]) -> None:
    """Degrees or kilometres under a bare x and y would put everything on one spot."""
    flat = [each.to_numpy() for each in positions if each.name in FLAT and not _unit(table, each.name)[0]]
    if len(flat) == 2 and 0 < np.ptp(flat, axis=1).max() < 2 and np.mod(flat, 1).any():
        raise InputError(
            f"{table.name}: as metres, all positions are within 2 m. Head the columns longitude and "
            "latitude, or x_km and y_km, or x_m and y_m."
        )


def read_ids(table: Table, column: str = "id") -> pl.Series:
    """Each row's name, or its number where the table has none."""
    if column not in table:
        return pl.int_range(1, len(table) + 1, eager=True).cast(pl.String).alias(column)
    table.refuse(column, table[column].is_null(), "needs a name. Fill it in.")
    table.refuse(column, ~table[column].is_first_distinct(), "is there twice. Give each row its own id.")
    return table[column]


def row_finder(ids: Iterable[str]) -> Callable[[str], int | None]:
    """Looks an id up as it is written, or else in any letter case and number format."""
    exact = {name: row for row, name in enumerate(ids)}
    loose = cache(lambda: {without_number_format(name.lower()): row for name, row in exact.items()})
    return lambda name: exact[name] if name in exact else loose().get(without_number_format(name.lower()))


def _unit(table: Table, column: str) -> tuple[str, float]:
    """A capital B is a byte, where the header's letter case can be trusted."""
    header, (written, in_brackets) = table.heading(column), written_unit(table, column)
    if column == "data_mbit" and (short := re.search(r"(?i)([kmg]i?)?b$", written)):
        if header.islower() or (header.isupper() and not in_brackets and "I" not in short[0]):
            raise InputError(
                f"{table.name}: {quoted(header)} could be in bits or in bytes. Head it data_mbit or "
                "data_mbyte."
            )
        return short[0], _BITS[(short[1] or "").lower() + ("byte" if short[0][-1] == "B" else "bit")]
    return unit_of(table, column, _UNITS.get(column, {}))
