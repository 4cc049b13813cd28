"""What a table may say about a point, beside its samples."""

import re

import polars as pl

from wayworks.common.tables import Column, Table, read_measures
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.units import METRES, unit_of

POINT_COLUMNS = (
    Column("id", ("ids?", "(?:point|trace|test|shot|hit|record)(?:id|no|number|name)?", "name|no|number")),
    Column(
        "label", ("labels?", "(?:defect|core|true)?(?:class|label|type|result)|category|condition|defect")
    ),
    Column(
        "group",
        ("groups?(?:id)?", "(?:slab|ring|panel|specimen|pour|section)(?:id|no|number|name)?", "site|tunnel"),
    ),
    Column(
        "x",
        ("x", "x(?:m|cm|mm|pos|position|coord|coordinate)|(?:pos|position)x", "chainage|station|distance"),
    ),
    Column("y", ("y", "y(?:m|cm|mm|pos|position|coord|coordinate)|(?:pos|position)y", "height|elevation")),
    Column("rate", ("(?:sampling|sample)?rate(?:[km]?hz)?|samplingfrequency(?:[km]?hz)?|fs(?:[km]?hz)?",)),
    Column("synthetic", ("synthetic",)),
)
MANIFEST_COLUMNS = (
    Column("file", ("(?:trace)?file(?:name|path)?|path|recording",)),
    Column("channel", ("channel(?:no|number|name)?|ch",)),
    *POINT_COLUMNS[:5],
)

_UNLABELLED = r"(?i)^(?:-+|\?+|n/?a|#n/a|nan|null|unknown|unlabell?ed)$"  # "none" is a class
_CHAINAGE = r"^(?i:d?k) ?(\d+) ?\+ ?(\d{3}(?:[.,]\d+)?)$"  # K12+345 is 12,345 m


def described(table: Table) -> dict[str, pl.Series]:
    """The ids, labels, groups and positions that a table has."""
    metres = table["x"].str.replace(_CHAINAGE, "${1}${2}")
    table = table.with_texts("x", metres) if "x" in table else table
    texts = {name: table[name] for name in ("id", "label", "group") if name in table}
    return texts | {name: _metres(table, name) for name in "xy" if name in table}


def _metres(table: Table, column: str) -> pl.Series:
    return read_measures(table, column, units="m") * unit_of(table, column, METRES)[1]


def without_thousands_points(table: Table) -> Table:
    """Beside samples with decimal commas, `500.000` is half a million, unless its column shows otherwise."""
    for name in ("x", "y", "rate"):
        pointed = table[name].filter(table[name].str.contains(".", literal=True))
        if len(pointed) and pointed.str.contains(r"^-?[1-9]\d{0,2}(?:\.\d{3})+$").all():
            table = table.with_texts(name, table[name].str.replace_all(".", "", literal=True))
    return table


def rates_hz(table: Table) -> pl.Series:
    """The `rate` column, in the unit that its header names."""
    unit = re.search("[km]?hz", squashed(table.headers["rate"]))
    scale = {"khz": 1e3, "mhz": 1e6}.get(unit[0] if unit else "", 1.0)
    rates = read_measures(table, "rate", units="hz", large=scale == 1) * scale
    table.refuse("rate", (rates < 1).fill_null(True), "is not a sampling rate. Write it in Hz, like 500000.")
    return rates


def unified(names: pl.Series) -> pl.Series:
    """One spelling, the commonest, for names that differ only in case, spacing or number format."""
    names = names.str.strip_chars().str.replace(r"^(-?\d+)[.,]0+$", "${1}").replace("", None)
    is_sign = (names == "-") & (names == "+").any()
    names = names.set((names.str.contains(_UNLABELLED) & ~is_sign).fill_null(False), None)
    key = pl.first().str.to_lowercase().str.strip_chars_end(".").str.replace_all(r"(\w)[\s_-]+", "${1} ")
    return names.to_frame().select(pl.first().mode().sort().last().over(key)).to_series()
