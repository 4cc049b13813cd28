"""People observed in the terminal's zones."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.common.tables import Column, Reading, Source, any_order
from wayworks.common.tables.headers import folded, squashed
from wayworks.terminal.observations.places import Layout
from wayworks.terminal.observations.series import read_series

_PEOPLE = "people|persons|pax|passengers?|occupancy|occupants|headcount|count|personen|人数"
_DEVICES = re.compile(r"device|wi.?fi|wlan|bluetooth|clients|gerate|设备")
_DENSITY = re.compile(r"density|dichte|densite|密度|(?:/|per|per_) ?(?:m2|m\^2|sq)")
_LAYOUT = Layout(
    prefix="occupancy",
    value=Column(
        "occupancy",
        (
            any_order(_PEOPLE, also="total|mean|average|avg|number|no|of|observed|present"),
            any_order(
                "density|dichte|densite|密度|(?:per)?(?:m2|sqm)", also=f"{_PEOPLE}|mean|average|crowd|p"
            ),
            any_order(
                "devices|device(?=count)|clients|wifi|wlan", also=f"{_PEOPLE}|connected|total|mean|number|of"
            ),
            "value|total",
        ),
    ),
    place=Column("zone", ("(?:zone|area)(?:name|id)?", "location|place|region|bereich")),
    units="pax|people|persons?",
    other_measures=frozenset({"flights"}),
)
OCCUPANCY_COLUMNS = _LAYOUT.columns
_MOST_PER_M2 = 10


@dataclass(frozen=True)
class Occupancy:
    """Rows of `start`, `end`, `zone` (its number in the terminal) and mean `people`, or devices."""

    name: str
    rows: pl.DataFrame
    zones: int
    in_devices: bool
    note: str

    @property
    def dates(self) -> list[dt.date]:
        """The days that were observed, without any that only a stray row spills into."""
        daily = self.rows.group_by(date=pl.col("start").dt.date()).agg(pl.sum("people"))
        return daily.filter(pl.col("people") > 0.05 * pl.max("people"))["date"].sort().to_list()

    @property
    def interval_min(self) -> int:
        return self.rows.select((pl.col("end") - pl.col("start")).dt.total_minutes().mode().max()).item()

    def people(self, times: pl.Series, interval_min: int) -> np.ndarray:
        """[interval, zone]: the mean of the rows whose middle is in it, or NaN. `times` are the starts."""
        middle = pl.col("start") + (pl.col("end") - pl.col("start")) / 2
        steps = times.dt.replace_time_zone(None).to_frame("time").with_row_index("step")
        rows = self.rows.with_columns(time=middle.dt.truncate(f"{interval_min}m")).join(steps, on="time")
        cells = rows.group_by("step", "zone").agg(pl.mean("people"))
        people = np.full((len(times), self.zones), np.nan)
        people[cells["step"], cells["zone"]] = cells["people"]
        return people


def read_occupancy(
    source: Source,
    floors_m2: Mapping[str, float],
    *,
    unit: str | None,
    reading: Reading,
    labels: str | None,
    timezone: str | None,
) -> Occupancy:
    """Read people, people per square metre or devices, for some of the zones in `floors_m2`."""
    found = read_series(source, _LAYOUT, reading=reading, labels=labels, timezone=timezone, airport=None)
    if found.rows["place"].has_nulls():
        raise InputError(f"{found.name}: no column names the zones. Name it with --column zone=HEADER.")
    names = found.rows["place"].unique(maintain_order=True).to_list()
    numbers = [_zone_number(found.name, name, list(floors_m2)) for name in names]
    rows = found.rows.with_columns(zone=pl.col("place").replace_strict(names, numbers))
    unit = unit or _stated_unit(
        found.name, [found.value_header] if found.value_header else names, rows["value"]
    )
    if unit == "density" and (rows["value"] > _MOST_PER_M2).any():
        raise InputError(
            f"{found.name}: a density is over {_MOST_PER_M2} people per m². Check it, or give --unit people."
        )
    if not rows["value"].sum():
        raise InputError(f"{found.name}: nobody is in any zone. Export it again.")
    floors = np.array(list(floors_m2.values()))[rows["zone"]] if unit == "density" else 1
    rows = rows.select("start", "end", "zone", people=pl.col("value") * floors)
    return Occupancy(
        found.name,
        rows,
        len(floors_m2),
        unit == "devices",
        " ".join([found.note, *found.cautions, f"Values are taken as {unit}."]),
    )


def _zone_number(file: str, name: str, zones: list[str]) -> int:
    """A wide table's header may end in its unit."""
    plain = [squashed(zone) for zone in zones]
    for spelling in (name, re.sub(r"[(\[][^(\[]*[)\]]$", "", name)):
        if spelling in zones or squashed(spelling) in plain:
            return zones.index(spelling) if spelling in zones else plain.index(squashed(spelling))
    raise InputError(f"{file}: the terminal has no zone {quoted(name)}. {suggestion(name, zones)}")


def _stated_unit(file: str, headers: list[str], values: pl.Series) -> str:
    if all(_DENSITY.search(folded(header)) for header in headers):
        return "density"
    if all(_DEVICES.search(folded(header)) for header in headers):
        return "devices"
    if _DEVICES.search(folded(Path(file).name)):
        raise InputError(f"{file}: by its name, it may count devices. Add --unit devices, or --unit people.")
    if (values <= _MOST_PER_M2).all():
        raise InputError(
            f"{file}: its values are small enough to be densities. Add --unit density, or --unit people."
        )
    return "people"
