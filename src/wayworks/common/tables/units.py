"""The unit that a column's header names, so that a number in another unit is never taken for ours."""

import re
from collections.abc import Mapping

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.tables.table import Table

SECONDS = {"s": 1.0, "sec": 1.0, "secs": 1.0, "seconds": 1.0, "ms": 1e-3, "msec": 1e-3, "milliseconds": 1e-3}
SECONDS |= {"us": 1e-6, "min": 60.0, "h": 3600.0}
METRES = {"m": 1.0, "metres": 1.0, "meters": 1.0, "mm": 1e-3, "cm": 0.01, "km": 1e3, "ft": 0.3048}


def written_unit(table: Table, column: str) -> tuple[str, bool]:
    """The letters in the header's brackets or else of the whole header, and whether there are brackets."""
    bracket = re.search(r"[(\[]\s*(?:in )?(.*?)\s*[)\]]", table.heading(column))
    return re.sub(r"[\W_]", "", bracket[1] if bracket else table.heading(column)), bool(bracket)


def unit_of(table: Table, column: str, units: Mapping[str, float]) -> tuple[str, float]:
    """The unit and its size in ours, or nothing and 1. One in brackets that is not known is refused."""
    written, in_brackets = written_unit(table, column)
    fitting = [
        unit for unit in units if (written.lower() == unit if in_brackets else written.lower().endswith(unit))
    ]
    if in_brackets and units and not fitting:
        raise InputError(
            f"{table.name}: the unit of {quoted(table.heading(column))} is not known. The choices are "
            f"{listed(units, most=12)}."
        )
    unit = max(fitting, key=len, default="")
    return unit, units.get(unit, 1.0)
