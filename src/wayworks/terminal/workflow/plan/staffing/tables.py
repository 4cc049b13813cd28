"""The weeks' shifts as tables: who works when, what has changed, and what is short."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.planning.shifts.duties import TIMES
from wayworks.terminal.planning.shifts.solver import gap_of
from wayworks.terminal.workflow.plan.staffing.clock import wall_times
from wayworks.terminal.workflow.plan.staffing.places import Places
from wayworks.terminal.workflow.plan.staffing.weeks import Planner

_CONTRACT = ("start", "end", "shift", "place", "staff", "break_start", "break_end")
_PUBLISHED = ("place", "shift", "start", "end", "break_start")
_MOVE = ("moves_to", "leaves", "arrives")


def shift_tables(planner: Planner) -> tuple[dict[str, Any], dict[str, Any]]:
    """By their names in a `Plan`, and then what they add to its summary."""
    weeks, places = planner.weeks, planner.places
    duties, replaced, is_call_in = (
        np.concatenate([getattr(each, name) for each in weeks])
        for name in ("duties", "replaced", "is_call_in")
    )
    rows, short = _rows(duties, places), _short(planner)
    objective, bound = (sum(getattr(each, name) for each in weeks) for name in ("objective", "bound"))
    summary: dict[str, Any] = {**_paid(duties), "gap": round(gap_of(objective, bound), 4)}
    if short.height:
        limits = dict.fromkeys(key for each in weeks for key in each.binding)
        summary["short"] = {
            "limits": list(limits) if planner.options.amend else ["the shifts that were given"],
            "gap": round(max(each.shortfall_gap or 0 for each in weeks), 4),
        }
    if len(planner.published):
        replaced["staff"] = duties["staff"]
        summary["published"] = _paid(replaced[~is_call_in])
    tables = {"shifts": _grouped(rows), "short": short if short.height else None}
    if len(planner.published) and planner.options.amend:
        after, before = (each.with_columns(is_call_in=is_call_in) for each in (rows, _rows(replaced, places)))
        changes = pl.concat(_changes(after, before, places.staff.replanning.notice_min))
        summed = changes.group_by(pl.exclude("staff"), maintain_order=True).sum()
        tables["changes"] = summed.select(changes.columns).sort("time", maintain_order=True)
    return tables, summary


def _paid(duties: np.ndarray) -> dict[str, float]:
    hours = (duties["end"] - duties["start"]) / 60
    return {
        "paid_hours": round(float(hours @ duties["staff"]), 2),
        "cost": round(float(duties["cost"] @ duties["staff"]), 2),
    }


def _rows(duties: np.ndarray, places: Places) -> pl.DataFrame:
    timezone, labels = places.model.terminal.timezone, pl.Series(places.labels)
    rows = pl.DataFrame(
        {
            **{name: wall_times(duties[name], timezone) for name in TIMES},
            "shift": pl.Series([each.name for each in places.staff.shifts]).gather(duties["shift"]),
            "place": labels.gather(duties["place"]),
            "moves_to": labels.gather(duties["to"]),
            "staff": duties["staff"].copy(),
        }
    )
    return rows.with_columns(
        pl.when(pl.col("break_start") < pl.col("break_end")).then(pl.col("break_start", "break_end")),
        pl.when(pl.col("moves_to") != pl.col("place")).then(pl.col(_MOVE)),
    )


def _grouped(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each group that works alike. The columns of moves are there only if anyone does."""
    columns = [*_CONTRACT, *_MOVE * (rows["moves_to"].count() > 0)]
    keys = [each for each in columns if each != "staff"]
    return rows.group_by(keys).agg(pl.sum("staff")).select(columns).sort(keys)


def _changes(rows: pl.DataFrame, published: pl.DataFrame, notice_min: int) -> Iterator[pl.DataFrame]:
    """Each says by what `time` some people must be told, what they then do, and their published shift."""
    rows = published.hstack(rows.select(pl.all().name.prefix("new_")))
    new = {name: pl.col(f"new_{name}") for name in published.columns}
    differs = {name: new[name].ne_missing(pl.col(name)) for name in published.columns}
    starts, ends, leaves, rests = (new[name] for name in ("start", "end", "leaves", "break_start"))
    moves, ends_at = new["moves_to"].is_not_null(), pl.coalesce(new["moves_to"], new["place"])
    moves_anew = moves & (differs["moves_to"] | differs["leaves"])
    stays_put = ~moves & ~differs["place"] & differs["moves_to"]
    phoned, break_due = starts - pl.duration(minutes=notice_min), pl.min_horizontal(rests, "break_start")
    for change, applies, *cells in (
        ("call in", new["is_call_in"], phoned, new["place"], starts, ends),
        ("start elsewhere", differs["place"], starts, ends_at, starts, ends),
        ("move", moves_anew, pl.min_horizontal(leaves, "leaves"), ends_at, leaves, ends),
        ("do not move", stays_put, "leaves", ends_at, "leaves", ends),
        ("break", differs["break_start"], break_due, "place", rests, new["break_end"]),
        ("stay on", differs["end"], "end", ends_at, "end", ends),
    ):
        own = dict(zip(("time", "to", "begins", "until"), cells, strict=True))
        table = rows.filter(applies).with_columns(**own, change=pl.lit(change))
        yield table.select("time", "change", "staff", "to", "begins", "until", *_PUBLISHED)


def _short(planner: Planner) -> pl.DataFrame:
    """The periods in which servers would be open if there were staff."""
    places, tables = planner.places, []
    for queue, lacking in (each for week in planner.weeks for each in week.lacking):
        at, times = places.numbers.index(queue.periods.place), queue.periods.times
        staff = np.ceil(lacking * places.per_server[at] - 1e-9).astype(int)
        columns = {
            "start": times[:-1],
            "end": times[1:],
            "place": places.labels[at],
            "servers": lacking,
            "staff": staff,
        }
        tables.append(pl.DataFrame(columns).filter(pl.col("servers") > 0))
    return pl.concat(tables).sort("start", maintain_order=True)
