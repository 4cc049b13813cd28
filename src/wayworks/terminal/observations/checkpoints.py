"""Which series in a file of counts are checkpoints, and which of their rows are counts."""

import datetime as dt
import re

import polars as pl

from wayworks.common.errors import InputError, quoted
from wayworks.terminal.observations.places import is_total, words_of

_NEVER_PLACES = re.compile(
    r"\b(?:forecasts?|forecasted|fcst|predicted|prediction|projected|projection|expected|estimated?|"
    r"budgeted|planned|baseline|capacity|percent|percentage|pct|ratio|utili[sz]ation|variance|"
    r"difference|deviation|temperature|cumulative|ytd|mtd|yoy|prognose|prevision|kapazitat|temperatur|"
    r"vorjahr|(?:last|prior|previous|prev) (?:year|yr|month|week|day)|yesterday|year ago|load factor|"
    r"(?:queue|line) (?:length|size|time)|running (?:total|sum))\b|预测"
)
_UNITS = re.compile(r"(?i)%|° ?[cf]\b")
_MEASURES = re.compile(
    r"budget|plan|scheduled|target|goal|ly|py|(?:fy)?(?:19|20)\d\d|share|rate|diff|delta|change|growth|error|average|avg|"
    r"mean|max|min|peak|temp|rain|queues?|queuing|queueing|waiting|occupancy|alarms?|bags?|trays?|sla|soll"
)
_FILLER = {
    "pax",
    "passengers",
    "people",
    "security",
    "total",
    "count",
    "in",
    "of",
    "per",
    "hour",
    "vs",
    "c",
    "f",
}
_PLACE = re.compile(
    r"checkpoint|chkpt|security|terminal|concourse|pier|hall|gates?|lanes?|north|south|east|west|main|"
    r"central|domestic|international|[a-z]|(?:t|cp)?\d{1,2}"
)
_ENOUGH_ROWS = 12
_VALUE = pl.col("value")


def named_as_measure(name: str, names: list[str]) -> bool:
    """Such as `Forecast`, or `North budget` beside `North`. `Budget terminal` alone is a place."""
    words = words_of(name)
    if _NEVER_PLACES.search(" ".join(words)) or _UNITS.search(name):
        return True
    rest = {word for word in words if not _MEASURES.fullmatch(word)}
    places = [set(each) for each in map(words_of, names) if not any(map(_MEASURES.fullmatch, each))]
    return rest != set(words) and any(rest - _FILLER <= each for each in [set(), *places])


def unlike_counts(rows: pl.DataFrame) -> dict[str, str]:
    """The series that do not behave as counts do, beside some that do. Each comes with the reason."""
    change, pair = _VALUE.diff(), _VALUE + _VALUE.shift()
    same_time = ("place", pl.col("start").dt.weekday(), pl.col("start").dt.time())
    traits = (
        rows.filter(_VALUE > 0)
        .with_columns(repeats=(change == 0).over(same_time))
        .group_by("place", maintain_order=True)
        .agg(
            reason=pl.when(pl.len() < _ENOUGH_ROWS)
            .then(None)
            .when((_VALUE % 1 > 0).mean() > 0.5)
            .then(pl.lit("its numbers are not whole"))
            .when(((change**2 / pair).mean() < 0.15) & (_VALUE.mean() > 1.5))  # chance alone gives 1
            .then(pl.lit("it is too steady to be a count"))
            .when((pl.col("repeats").mean() > 0.9) & (pl.col("repeats").count() >= _ENOUGH_ROWS))
            .then(pl.lit("it repeats exactly from week to week")),
            enough=pl.len() >= _ENOUGH_ROWS,
        )
    )
    if traits.filter("enough", pl.col("reason").is_null()).is_empty():
        return {}
    odd = traits.drop_nulls("reason").select("place", "reason").iter_rows()
    return {name: reason for name, reason in odd if not _named_as_place(name)}


def refuse_blank_checkpoints(file: str, blank: list[str]) -> None:
    """With no count at all, nothing tells whether it is closed, or how large its share is."""
    for name in filter(_named_as_place, blank):
        if not is_total(name) and not named_as_measure(name, []):
            raise InputError(
                f"{file}: {quoted(name)} has no count at all. Give some of its counts, "
                "or remove it if it is closed."
            )


def refuse_running_totals(file: str, rows: pl.DataFrame) -> None:
    """They rise all day, and fall at most once in it, when the counter is reset."""
    hours = (pl.max("end") - pl.min("start")).dt.total_hours()
    rises, falls = (_VALUE.diff() > 0).sum(), (_VALUE.diff() < 0).sum()
    running = (hours >= 8) & (rises >= 7) & (rises >= 7 * falls) & (falls <= hours / 24 + 1)
    found = (
        rows.filter(_VALUE > 0).group_by("place", maintain_order=True).agg(running=running).filter("running")
    )
    if found.height:
        raise InputError(
            f"{file}: the counts for {quoted(found['place'][0])} rise all day, so they are running totals. "
            "Give the passengers in each interval: subtract from each count the one before it."
        )


def refuse_likely_totals(file: str, rows: pl.DataFrame) -> None:
    """A series that keeps close to the sum of the others may be last year's, or a main checkpoint."""
    others = _VALUE.sum().over("start") - _VALUE
    compared = rows.with_columns(others=others).filter(_VALUE > 0, (_VALUE > 0).sum().over("start") > 2)
    is_close = ((_VALUE - pl.col("others")).abs().sum() < 0.25 * _VALUE.sum()) & (pl.len() >= _ENOUGH_ROWS)
    for name in compared.group_by("place", maintain_order=True).agg(close=is_close).filter("close")["place"]:
        if not _named_as_place(name):
            raise InputError(
                f"{file}: {quoted(name)} keeps close to the sum of the other checkpoints, as a forecast or "
                f"a total would. Remove it or, if it is one, rename it {quoted(f'{name} checkpoint')}."
            )


def first_pending(rows: pl.DataFrame) -> dt.datetime | None:
    """Where the file ends in zeros that reach into a busy time: those are for hours still to come."""
    if (counted := rows.filter(_VALUE > 0)).is_empty():
        return None
    until, clock = counted["end"][-1], pl.col("start").dt.time().alias("clock")
    zeros = rows.filter(pl.col("start") >= until, ~pl.col("closed"))
    if zeros.is_empty():
        return None
    usual = counted.group_by(clock).agg(pl.sum("value"))
    busy = usual.filter(0.2 * _VALUE.mean() < _VALUE)["clock"]
    is_first_day = until - rows["start"][0] < dt.timedelta(days=1)
    is_long = zeros["end"][-1] - until > dt.timedelta(hours=3 if is_first_day else 24)
    return until if is_long or zeros.select(clock.is_in(busy.implode()).any()).item() else None


def _named_as_place(name: str) -> bool:
    return any(map(_PLACE.fullmatch, words_of(name)))
