"""What a user should know of the flights that a schedule leaves out, merges or pools."""

import datetime as dt

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.terminal.schedule.airlines import carries_only_cargo
from wayworks.terminal.schedule.duplicates import find_duplicates
from wayworks.terminal.schedule.expansion import expand
from wayworks.terminal.schedule.legs import CARGO, CODESHARE, NO_TERMINAL, NO_TIME
from wayworks.terminal.schedule.scope import KEPT

_LOOKED_AT = dt.timedelta(days=366)
_NAME = pl.concat_str("carrier", "flight", separator=" ", ignore_nulls=True)


def describe_legs(legs: pl.DataFrame, first_day: dt.date | None, timezone: str | None) -> list[str]:
    """A sentence for each thing."""
    sentences = []
    if merged := _codeshares(legs, first_day or dt.date.today(), timezone):
        numbers = counted(len(merged), "flight number")
        sentences.append(
            f"Codeshares count once, so {numbers} merged into other flights: {listed(merged, 5)}."
        )
    carriers = legs.filter(pl.col("left_out") == CARGO)["carrier"].drop_nulls().unique().sort()
    if cargo := [each for each in carriers if carries_only_cargo(each)]:
        sentences.append(f"Left out, as all-cargo airlines: {listed(cargo)}.")
    if (unplaced := legs.filter(pl.col("left_out") == NO_TERMINAL)).height:
        names = listed(unplaced.select(_NAME.unique(maintain_order=True)).to_series(), 5)
        sentences.append(f"Left out, with no terminal, {counted(unplaced.height, 'row')}: {names}.")
    if len(terminals := legs.filter(KEPT)["terminal"].drop_nulls().unique().sort()) > 1:
        sentences.append(
            f"Terminals {listed(terminals)} are taken together. Choose one with --terminal-code."
        )
    return sentences


def describe_untimed_arrivals(legs: pl.DataFrame) -> list[str]:
    """Departures with no time are named by their file, with their rows."""
    label = pl.concat_str(_NAME, "from " + pl.col("far"), separator=" ", ignore_nulls=True)
    names = legs.filter(pl.col("left_out") == NO_TIME).select(label).to_series()
    return (
        [f"Left out, with no time yet, {counted(len(names), 'arrival')}: {listed(names, 5)}."]
        if len(names)
        else []
    )


def _codeshares(legs: pl.DataFrame, first_day: dt.date, timezone: str | None) -> list[str]:
    """The flights that are a codeshare duplicate on any day."""
    if legs["flight"].is_null().all():
        return []
    legs = legs.filter(KEPT).filter(pl.col("minute").is_duplicated())
    found = find_duplicates(legs, expand(legs, first_day, first_day + _LOOKED_AT, timezone))
    merged = found.filter(pl.col("reason") == CODESHARE)["leg"].unique()
    return legs[merged].select(_NAME.unique().sort()).to_series().to_list()
